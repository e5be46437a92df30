"""Exact chances. The stressed die repeats every 9 values at a tenth of the weight, so nothing is cut."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from swodes.rules.limits import check_range

_PERIOD = 9
_SCALE = 10**8  # makes every chance that `_near_lead` meets a whole number


@dataclass(frozen=True, slots=True)
class Contest:
    """The chances of the first roller. A tie is not yet given to either side."""

    win: Fraction
    tie: Fraction
    lose: Fraction


def chance(level: int, difficulty: int, *, stress: bool = False, modifier: int = 0) -> Fraction:
    """The chance that a roll meets the difficulty."""
    need = (
        check_range(difficulty, "difficulty")
        - check_range(level, "level")
        - check_range(modifier, "modifier")
    )
    return die_at_least(need, stress)


def fumble_chance(level: int, difficulty: int, *, stress: bool = False, modifier: int = 0) -> Fraction:
    """The chance of failing with a total of 0 or less."""
    return 1 - chance(level, min(difficulty, 1), stress=stress, modifier=modifier)


def contest(level: int, against: int, *, stress: bool = False, modifier: int = 0) -> Contest:
    """The chances of an opposed roll. The modifier belongs to the first roller."""
    gap = check_range(against, "level") - check_range(level, "level") - check_range(modifier, "modifier")
    win, hold = lead_at_least(gap + 1, stress), lead_at_least(gap, stress)
    return Contest(win, hold - win, 1 - hold)


@lru_cache(maxsize=1024)
def die_at_least(need: int, stress: bool) -> Fraction:
    if not stress:
        return Fraction(min(10, max(0, 10 - need)), 10)
    return Fraction(*_stressed_at_least(need))


@lru_cache(maxsize=1024)
def lead_at_least(lead: int, stress: bool) -> Fraction:
    """The chance that one die is at least `lead` above another."""
    if lead <= 0:
        return 1 - lead_at_least(1 - lead, stress)
    if not stress:
        room = max(0, 10 - lead)
        return Fraction(room * (room + 1), 200)
    if lead < 3 * _PERIOD:
        return _near_lead(lead)
    # Each further period costs a tenth, and adds one more equal way to share the lead between the tails.
    periods, rest = divmod(lead - _PERIOD, _PERIOD)
    first, second = _near_lead(rest + _PERIOD), 10 * _near_lead(rest + 2 * _PERIOD)
    return (first + periods * (second - first)) * Fraction(1, 10**periods)


def _stressed_at_least(need: int) -> tuple[int, int]:
    if need <= 0:  # the die is symmetric about 4.5
        above, whole = _stressed_at_least(10 - need)
        return whole - above, whole
    nines, rest = divmod(need, _PERIOD)
    return 10 - rest, 10 ** (nines + 1)


def _near_lead(lead: int) -> Fraction:
    """Sum over the second die: its middle value by value, and each tail as a geometric series."""
    low, high = -lead - _PERIOD + 1, 2 * _PERIOD
    at_least = {}
    for need in range(low, high + lead):
        above, whole = _stressed_at_least(need)
        at_least[need] = above * _SCALE // whole

    def weight(face: int) -> int:
        return at_least[face] - at_least[face + 1]

    middle = sum(weight(face) * at_least[face + lead] for face in range(1 - lead, _PERIOD))
    upper = sum(weight(face) * at_least[face + lead] for face in range(_PERIOD, high))
    lower_all = (_SCALE - at_least[1 - lead]) * _SCALE
    lower_lost = sum(weight(face) * (_SCALE - at_least[face + lead]) for face in range(low, 1 - lead))
    return Fraction(99 * (middle + lower_all) + 100 * (upper - lower_lost), 99 * _SCALE**2)
