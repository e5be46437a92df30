"""The chances that the odds page draws, with the D6 game's beside them."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from swodes.rules import d6
from swodes.rules.dice import DiceCode, dice_in_level
from swodes.rules.odds import chance

_MOST_D6_DICE = 40  # no table throws more, and the sum grows slow
_SPAN = 35


class Chances(NamedTuple):
    calm: Fraction
    stressed: Fraction
    d6: Fraction | None
    wild: Fraction | None


@dataclass(frozen=True)
class Odds:
    title: str
    level: int
    modifier: int
    code: DiceCode | None

    def against(self, difficulty: int) -> Chances:
        calm, stressed = (
            chance(self.level, difficulty, stress=stress, modifier=self.modifier) for stress in (False, True)
        )
        plain, wild = (
            d6.chance(self.code, difficulty, wild=wild, modifier=self.modifier) if self.code else None
            for wild in (False, True)
        )
        return Chances(calm, stressed, plain, wild)


def odds_of(title: str, level: int, modifier: int = 0, code: DiceCode | None = None) -> Odds:
    """Without a code, the D6 side is the one that converts to this level."""
    dice = dice_in_level(level)
    code = code or DiceCode(dice, level - DiceCode(dice).level)
    return Odds(title, level, modifier, code if 1 <= code.dice <= _MOST_D6_DICE else None)


def charted_difficulties(odds: Iterable[Odds]) -> range:
    """One scale for all the charts, so that they can be compared."""
    best = max((each.level + each.modifier for each in odds), default=0)
    first = 5 * max(0, min(best - 16, 9_960) // 5)
    return range(first, first + _SPAN + 1)
