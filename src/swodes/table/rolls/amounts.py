"""Rolls of dice as a book prints them: for a random amount, or on a table."""

from dataclasses import replace

from swodes.rules.amounts import Amount, roll_amount
from swodes.rules.rolls import real_faces, throw
from swodes.rules.table_dice import TEN_SIDED, result_of, thrown_for
from swodes.table.core.log import LoggedRoll
from swodes.table.core.state import Action
from swodes.table.rolls.options import RollOptions


def amount_roll(act: Action, amount: Amount, options: RollOptions) -> LoggedRoll:
    """Returns a roll of the amount, with the real dice that the options hold or else with the server's."""
    rolled = roll_amount(amount, faces=options.faces, rng=act.rng)
    pips = f" {amount.code.pips:+}" if amount.code.pips else ""
    return LoggedRoll(
        who=act.seat.name,
        label=str(amount),
        faces=rolled.faces,
        die=sum(rolled.faces),
        terms=(),
        total=rolled.total,
        real=options.faces is not None,
        sides=6,
        working=amount.written(" + ".join(map(str, rolled.faces)) + pips),
    )


def table_roll(act: Action, dice: str, options: RollOptions) -> LoggedRoll:
    """Returns a roll of a table's dice. It takes a modifier, since many a table has rows that need one."""
    roll = _ten_sided_roll(act, options) if dice in TEN_SIDED else amount_roll(act, thrown_for(dice), options)
    result = result_of(dice, roll.faces)
    return replace(
        roll,
        label=dice,
        terms=options.terms(),
        total=result + sum(value for _, value in options.terms()),
        working=roll.working if result == roll.total else str(result),
    )


def _ten_sided_roll(act: Action, options: RollOptions) -> LoggedRoll:
    """Returns one throw of the die. It is never stressed, since a table has no rows beyond its faces."""
    is_real = options.faces is not None
    faces = throw(False, act.rng) if options.faces is None else real_faces(options.faces, False)
    return LoggedRoll(act.seat.name, "", faces, faces[0], (), faces[0], real=is_real, working=str(faces[0]))
