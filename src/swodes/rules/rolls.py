"""The die and the roll (rules 3-6)."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import check_range

Outcome = Literal["success", "failure", "fumble"]

_OWN_DICE = random.Random()


class NeedsAnotherDie(SwodesError):
    """Real dice were given, and the stressed roll is not over."""


@dataclass(frozen=True, slots=True)
class Roll:
    """`margin` and `outcome` are None when no difficulty was set."""

    level: int
    stress: bool
    faces: tuple[int, ...]
    die: int
    modifier: int
    total: int
    difficulty: int | None
    margin: int | None
    outcome: Outcome | None


def roll(
    level: int,
    *,
    stress: bool = False,
    modifier: int = 0,
    difficulty: int | None = None,
    faces: Iterable[int] | None = None,
    rng: random.Random | None = None,
    fumbles: bool = True,
) -> Roll:
    """Roll one die and add the level. `faces` are real dice, in the order thrown."""
    check_range(level, "level")
    check_range(modifier, "modifier")
    thrown = throw(stress, rng or _OWN_DICE) if faces is None else real_faces(faces, stress)
    die = die_value(thrown)
    total = die + level + modifier
    if difficulty is None:
        return Roll(level, stress, thrown, die, modifier, total, None, None, None)
    margin = total - check_range(difficulty, "difficulty")
    outcome = outcome_of(total, difficulty, fumbles)
    return Roll(level, stress, thrown, die, modifier, total, difficulty, margin, outcome)


def outcome_of(total: int, difficulty: int, fumbles: bool = True) -> Outcome:
    if total >= difficulty:
        return "success"
    return "fumble" if fumbles and total <= 0 else "failure"


def throw(stress: bool, rng: random.Random) -> tuple[int, ...]:
    faces = [rng.randrange(10)]
    while stress and goes_on(faces):
        faces.append(rng.randrange(10))
    return tuple(faces)


def die_value(faces: tuple[int, ...]) -> int:
    """What a finished throw is worth: extra dice subtract after a first 0 and add after a first 9."""
    return -sum(faces) if faces[0] == 0 else sum(faces)


def real_faces(faces: Iterable[int], stress: bool) -> tuple[int, ...]:
    """The faces, if they make exactly one finished throw."""
    left = iter(faces)
    thrown = take_throw(left, stress)
    if next(left, None) is not None:
        why = f"the roll ended with {_listed(thrown)}" if stress else "an unstressed roll is one die"
        raise SwodesError(f"Too many dice: {why}.")
    return thrown


def take_throw(faces: Iterator[int], stress: bool) -> tuple[int, ...]:
    """Take one finished throw from a run of real dice, and leave the rest."""
    thrown: list[int] = []
    for face in faces:
        if type(face) is not int or not 0 <= face <= 9:
            hint = " A die that shows 10 counts as 0." if face == 10 else ""
            raise SwodesError(f"{quoted(face)} is not a face: the die is read 0 to 9.{hint}")
        thrown.append(face)
        if not (stress and goes_on(thrown)):
            return tuple(thrown)
    if not thrown:
        raise NeedsAnotherDie("Roll a ten-sided die and give its face, 0 to 9.")
    direction = "subtracted" if thrown[0] == 0 else "added"
    raise NeedsAnotherDie(
        f"This stressed roll needs another die after {_listed(thrown)}, to be {direction}. "
        "Roll again and give all the faces."
    )


def parse_faces(text: str) -> tuple[int, ...]:
    """Faces as people type them: `9,9,3` or `9 9 3`."""
    words = text.replace(",", " ").split()
    for word in words:
        if not (word.isascii() and word.isdigit() and len(word) < 9):
            raise SwodesError(f"{quoted(word)} is not a face: the die is read 0 to 9.")
    return tuple(map(int, words))


def goes_on(faces: Sequence[int]) -> bool:
    """Says whether a stressed throw needs another die after these."""
    return faces[-1] == 9 or (len(faces) == 1 and faces[0] == 0)


def _listed(faces: Iterable[int]) -> str:
    return ", ".join(map(str, faces))
