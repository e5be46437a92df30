"""Opposed rolls: two rolls, and the higher total wins."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from swodes.rules.errors import SwodesError
from swodes.rules.rolls import NeedsAnotherDie, Roll, roll, take_throw

Ties = Literal["initiator", "defender", "tie"]
Verdict = Literal["win", "tie", "lose"]

_TIE_GOES: dict[Ties, Verdict] = {"initiator": "win", "defender": "lose", "tie": "tie"}


@dataclass(frozen=True, slots=True)
class OpposedRoll:
    """`margin` and `verdict` are those of the first roller, who started the action."""

    first: Roll
    second: Roll
    margin: int
    verdict: Verdict


def verdict(total: int, against: int, ties: Ties = "initiator") -> Verdict:
    """How it ends for whoever started the action."""
    if total == against:
        return _TIE_GOES[ties]
    return "win" if total > against else "lose"


def opposed_roll(
    level: int,
    against: int,
    *,
    stress: bool = False,
    modifier: int = 0,
    against_modifier: int = 0,
    faces: Iterable[int] | None = None,
    rng: random.Random | None = None,
    ties: Ties = "initiator",
) -> OpposedRoll:
    """`faces` are the first roller's real dice, then the opponent's. If those are left out, it rolls."""
    mine, theirs = (None, None) if faces is None else _share(faces, stress)
    first = roll(level, stress=stress, modifier=modifier, faces=mine, rng=rng)
    try:
        second = roll(against, stress=stress, modifier=against_modifier, faces=theirs, rng=rng)
    except NeedsAnotherDie as error:
        raise NeedsAnotherDie(f"The opponent's dice: {error}") from error
    except SwodesError as error:
        raise SwodesError(f"The opponent's roll: {error}") from error
    return OpposedRoll(first, second, first.total - second.total, verdict(first.total, second.total, ties))


def _share(faces: Iterable[int], stress: bool) -> tuple[tuple[int, ...], tuple[int, ...] | None]:
    left = iter(faces)
    return take_throw(left, stress), tuple(left) or None


def describe_lead(margin: int) -> str:
    """The words that follow "wins" or "loses"."""
    return f"by {abs(margin)}" if margin else "the tie"
