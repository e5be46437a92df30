"""Exact chances in the D6 game, to show beside the SWODES ones.

With the wild die, one die of the handful is rolled again and added for as long as it shows 6, and a wild 1
counts as 1. Such a die is worth 6 for each of its sixes plus a last face of 1 to 5, so a total is a finite
part plus a multiple of 6 whose chances form a geometric series.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise

from swodes.rules.dice import DiceCode, add_codes
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MOST_DICE
from swodes.rules.odds import Contest


def handful(*codes: DiceCode) -> DiceCode | None:
    """The sum of the codes, or None if that is no dice at all or more than the limit."""
    total = add_codes(codes)
    return total if not total.negative and 1 <= total.dice <= MOST_DICE else None


def chance(code: DiceCode, difficulty: int, *, wild: bool = False, modifier: int = 0) -> Fraction:
    """The chance that the handful, plus a flat modifier, meets the difficulty."""
    need = difficulty - modifier - code.pips - _dice(code)  # every die now counts from 0
    if not wild:
        return _at_least(_tails(code.dice, 0), need)
    return _with_sixes(_tails(code.dice - 1, 1), need, opposed=False)


def lead_at_least(code: DiceCode, against: DiceCode, lead: int, *, wild: bool = False) -> Fraction:
    """The chance that the first handful comes out at least `lead` above the second."""
    # Taking away a die is adding one and taking away 7, so the two handfuls become one.
    dice = _dice(code) + _dice(against)
    need = lead - code.pips + against.pips + 7 * against.dice - dice
    if not wild:
        return _at_least(_tails(dice, 0), need)
    return _with_sixes(_tails(dice - 2, 2), need - 1, opposed=True)  # a last face turns about 6, not 7


def contest(code: DiceCode, against: DiceCode, *, wild: bool = False, modifier: int = 0) -> Contest:
    """The chances of an opposed roll. The flat modifier belongs to the first roller."""
    win, hold = (lead_at_least(code, against, lead - modifier, wild=wild) for lead in (1, 0))
    return Contest(win, hold - win, 1 - hold)


def count_totals(dice: int) -> list[int]:
    """The ways to throw each total with plain dice, from the lowest."""
    return [above - next_up for above, next_up in pairwise((*_tails(dice, 0), 0))]


def _dice(code: DiceCode) -> int:
    if code.negative or code.dice < 1:
        raise SwodesError(f"{code} has no dice to roll.")
    return code.dice


@lru_cache(maxsize=32)
def _tails(plain: int, last_faces: int) -> tuple[int, ...]:
    """The ways to throw each total or more, with dice read 0-5 and last faces read 0-4."""
    ways = [1]
    for total in range(1, 5 * plain + 1):  # Miller's recurrence for the power of a polynomial
        steps = range(1, min(5, total) + 1)
        ways.append(sum((step * (plain + 1) - total) * ways[total - step] for step in steps) // total)
    for _ in range(last_faces):
        ways = [sum(ways[max(0, total - 4) : total + 1]) for total in range(len(ways) + 4)]
    return tuple(accumulate(reversed(ways)))[::-1]


def _at_least(tails: Sequence[int], need: int) -> Fraction:
    return Fraction(tails[max(0, need)] if need < len(tails) else 0, tails[0])


def _with_sixes(tails: Sequence[int], need: int, *, opposed: bool) -> Fraction:
    """Sum over the number of wild sixes, or when opposed over one side's sixes less the other's."""
    sure, first = -(-need // 6), (need - len(tails)) // 6 + 1
    if opposed:
        share = Fraction(5, 7)
        certain = Fraction(6, 7 * 6**sure) if sure > 0 else 1 - Fraction(1, 7 * 6**-sure)
    else:
        share, first = Fraction(5, 6), max(0, first)
        certain = Fraction(1, 6 ** max(0, sure))
    depth = max(abs(first), abs(sure))
    rest = sum(tails[need - 6 * sixes] * 6 ** (depth - abs(sixes)) for sixes in range(first, sure))
    return certain + share * Fraction(rest, tails[0] * 6**depth)
