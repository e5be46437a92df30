"""Starting, ticking, revealing and removing countdowns and tallies. All of it is the GM's."""

import re
from dataclasses import replace

from swodes.rules.amounts import Amount
from swodes.rules.errors import OutOfDate, SwodesError, quoted
from swodes.rules.limits import check_range
from swodes.table.core.log import LoggedRoll
from swodes.table.core.state import Action
from swodes.table.countdowns.records import Countdown
from swodes.table.rolls.amounts import amount_roll
from swodes.table.rolls.options import RollOptions

LONGEST_NAME = 60

_PLAIN_LENGTH = re.compile(r"(?P<number>[0-9]{1,9})(?: (?P<unit>[^\W\d_]{2,20}))?")


def start_countdown(
    act: Action,
    name: str,
    length: str,
    *,
    tally: bool = False,
    by_round: bool = False,
    secret: bool = False,
    faces: tuple[int, ...] | None = None,
) -> str:
    """Starts a countdown, or a tally whose goal is `length`, and returns its id.

    `length` is a number or an amount, which is rolled unless `faces` gives its real dice.
    One that is in minutes, or in any unit but rounds, ticks by hand.
    """
    name = " ".join(name.split()) or ("Tally" if tally else "Countdown")
    if len(name) > LONGEST_NAME:
        raise SwodesError(f"That name is past the limit of {LONGEST_NAME} letters.")
    if not (length or tally):
        raise SwodesError("Say how long the countdown is: a number, or an amount such as 2D.")
    number, unit, roll = _read_length(act, length, faces)
    unit = "" if unit.lower() in ("round", "rounds") else unit
    countdown = Countdown(
        name=name,
        count=0 if tally else number or 0,
        tally=tally,
        goal=number if tally else None,
        unit=unit,
        by_round=by_round and not unit,
        secret=secret,
    )
    act.label = f"Started {name}"
    if roll:
        act.log("", roll, secret=secret)
    act.log(_standing(countdown), secret=secret)
    return act.add(countdown)


def change_count(act: Action, countdown_id: str, by: int) -> None:
    """Adds to the count, or takes from it."""
    countdown = _find(act, countdown_id)
    if countdown.count + by < 0:
        raise OutOfDate(f"{countdown.name} cannot go below zero.")
    changed = replace(countdown, count=check_range(countdown.count + by, "count"))
    act.label = f"{changed.name}: {changed.reading}"
    _put(act, countdown_id, changed)


def tick_round(act: Action) -> None:
    """Moves on each one that ticks by round. Call it as a round ends, after the line that logs that."""
    for countdown_id, countdown in act.all(Countdown).items():
        if countdown.by_round and not countdown.over:
            _put(
                act, countdown_id, replace(countdown, count=countdown.count + (1 if countdown.tally else -1))
            )


def set_by_round(act: Action, countdown_id: str, by_round: bool) -> None:
    countdown = _find(act, countdown_id)
    act.label = f"{countdown.name} ticks {'each round' if by_round else 'by hand'}"
    act.put(countdown_id, replace(countdown, by_round=by_round))


def reveal_countdown(act: Action, countdown_id: str) -> None:
    countdown = _find(act, countdown_id)
    if not countdown.secret:
        raise OutOfDate(f"The players can see {countdown.name} already.")
    act.label = f"Revealed {countdown.name}"
    act.put(countdown_id, replace(countdown, secret=False))
    act.log(_standing(countdown), milestone=countdown.over)


def remove_countdown(act: Action, countdown_id: str) -> None:
    act.label = f"Removed {_find(act, countdown_id).name}"
    act.delete(Countdown, countdown_id)


def _read_length(
    act: Action, length: str, faces: tuple[int, ...] | None
) -> tuple[int | None, str, LoggedRoll | None]:
    """Returns the number, its unit, and the roll that gave it if there was one."""
    plain = _PLAIN_LENGTH.fullmatch(" ".join(length.split()))
    if faces and (plain or not length):
        raise SwodesError("Real dice are for a length that is rolled, such as 2D.")
    if not length:
        return None, "", None
    if plain and int(plain["number"]):
        return check_range(int(plain["number"]), "length"), plain["unit"] or "", None
    try:
        amount = Amount.parse(length)
    except SwodesError as error:
        advice = "Give a number above zero, or an amount such as 2D."
        raise SwodesError(f"{quoted(length)} is not a length. {advice}") from error
    roll = amount_roll(act, amount, RollOptions(faces=faces))
    return check_range(max(0, roll.total), "length"), amount.unit, roll


def _find(act: Action, countdown_id: str) -> Countdown:
    if countdown := act.get(Countdown, countdown_id):
        return countdown
    raise OutOfDate("That countdown has been removed.")


def _put(act: Action, countdown_id: str, changed: Countdown) -> None:
    """Stores a new count, and announces it if it has just reached its end."""
    if changed.over and not _find(act, countdown_id).over:
        act.log(_standing(changed), secret=changed.secret, milestone=True)
    act.put(countdown_id, changed)


def _standing(countdown: Countdown) -> str:
    reached = " The goal is reached." if countdown.tally and countdown.over else ""
    return f"{countdown.name}: {countdown.reading}.{reached}"
