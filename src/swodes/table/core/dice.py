"""What happens to one roll: its dice fall, by the server's hand or a player's, and its terms change."""

import random
from collections.abc import Iterable
from dataclasses import replace

from swodes.rules.errors import SwodesError, quoted
from swodes.rules.house import HouseRules
from swodes.rules.limits import check_range
from swodes.rules.rolls import die_value, goes_on, outcome_of, real_faces
from swodes.rules.terms import total
from swodes.table.core.log import LoggedRoll

SPENT = "Skill points"  # the label of the term that they buy

_DEATH_DICE = 2  # the only six-sided dice that are awaited


def new_roll(
    who: str, label: str, terms: Iterable[tuple[str, int]], *, stress: bool, sides: int = 10
) -> LoggedRoll:
    """Returns a roll whose dice have not fallen yet."""
    terms = tuple(terms)
    check_range(total(terms), "level with its modifiers")
    return LoggedRoll(who=who, label=label, faces=(), die=0, terms=terms, total=0, stress=stress, sides=sides)


def waiting(roll: LoggedRoll) -> bool:
    """Says whether the roll needs another die. A random amount is always rolled whole."""
    return not roll.working and _needs_more(roll, roll.faces)


def rolled(roll: LoggedRoll, rng: random.Random) -> LoggedRoll:
    """Rolls the dice that are still needed. Real dice that have fallen stand."""
    faces = roll.faces
    while _needs_more(roll, faces):
        faces += (rng.randint(1, 6) if roll.sides == 6 else rng.randrange(10),)
    return _fallen(roll, faces, real=roll.real)


def with_faces(roll: LoggedRoll, faces: Iterable[int]) -> LoggedRoll:
    """Gives the roll real dice, in the order thrown. It may still need more."""
    for face in faces:
        if not waiting(roll):
            why = "that roll is over" if roll.stress or roll.sides == 6 else "an unstressed roll is one die"
            raise SwodesError(f"Too many dice: {why}.")
        if roll.sides == 10:
            real_faces([face], stress=False)
        elif not 1 <= face <= 6:
            raise SwodesError(
                f"{quoted(face)} is not a face: a death roll takes six-sided dice, read 1 to 6."
            )
        roll = _fallen(roll, (*roll.faces, face), real=True)
    return roll


def with_terms(roll: LoggedRoll, terms: Iterable[tuple[str, int]]) -> LoggedRoll:
    listed = tuple(terms)
    return replace(roll, terms=listed, total=roll.die + total(listed))


def with_dice_of(source: LoggedRoll, terms: Iterable[tuple[str, int]]) -> LoggedRoll:
    """Returns a roll with these terms, and with the dice and the spent points of `source`."""
    spent = (term for term in source.terms if term[0] == SPENT)
    return with_terms(source, (*(term for term in terms if term[0] != SPENT), *spent))


def with_spend(roll: LoggedRoll, rules: HouseRules) -> LoggedRoll:
    """Returns the roll after one more spend of skill points. All its spends make one term."""
    bought = rules.spend_bonus + total(term for term in roll.terms if term[0] == SPENT)
    terms = (*(term for term in roll.terms if term[0] != SPENT), (SPENT, bought))
    return replace(with_terms(roll, terms), spends=roll.spends + 1)


def against(roll: LoggedRoll, difficulty: int | None, rules: HouseRules) -> LoggedRoll:
    """Returns the roll with that difficulty and, once its dice have fallen, its outcome."""
    if difficulty is None or waiting(roll):
        return replace(roll, difficulty=difficulty, outcome=None)
    return replace(roll, difficulty=difficulty, outcome=outcome_of(roll.total, difficulty, rules.fumbles))


def _needs_more(roll: LoggedRoll, faces: tuple[int, ...]) -> bool:
    if roll.sides == 6:
        return len(faces) < _DEATH_DICE
    return not faces or (roll.stress and goes_on(faces))


def _fallen(roll: LoggedRoll, faces: tuple[int, ...], *, real: bool) -> LoggedRoll:
    die = sum(faces) if roll.sides == 6 else die_value(faces)
    return replace(roll, faces=faces, die=die, total=die + total(roll.terms), real=real)
