"""D6 dice codes and what they become (rules 2 and 10-12)."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import MOST_DICE, check_range

LEVEL_OFFSET = 5
SKILL_POINTS_PER_CHARACTER_POINT = 3
PIPS_PER_DIE = 3
MINUS_SIGNS = "-−–"

_CODE = re.compile(r"([-+−–]?)\s*([0-9]+)\s*[DdWw]6?(?:\s*([-+−–])\s*([0-9]+))?")


def round_half_up(numerator: int, denominator: int) -> int:
    """Rule 2. Python's `round` sends halves to the even number instead."""
    return (2 * numerator + denominator) // (2 * denominator)


@dataclass(frozen=True, slots=True)
class DiceCode:
    """`4D+2` is four dice and two pips. A sign applies to the whole: `-1D+1` takes away `1D+1`."""

    dice: int
    pips: int = 0
    negative: bool = False

    @classmethod
    def parse(cls, text: str) -> "DiceCode":
        match = _CODE.fullmatch(text.strip()) if isinstance(text, str) else None
        if not match:
            raise SwodesError(f"{quoted(text)} is not a dice code. Write one like 4D, 4D+2 or -1D.")
        sign, dice, pip_sign, pips = match.groups("0")
        # Cut before int(), which refuses thousands of digits with an error of its own.
        count, extra = (int(digits.lstrip("0")[:9] or 0) for digits in (dice, pips))
        if count > MOST_DICE:
            raise SwodesError(f"{quoted(text)} is past the limit of {MOST_DICE} dice in a code.")
        check_range(extra, "number of pips")
        return cls(count, -extra if pip_sign in MINUS_SIGNS else extra, sign not in ("", "+"))

    @classmethod
    def from_pips(cls, pips: int) -> "DiceCode":
        return cls(*divmod(abs(pips), PIPS_PER_DIE), negative=pips < 0)

    @classmethod
    def from_bonus(cls, bonus: int) -> "DiceCode":
        """The code that converts to this bonus, with as many dice as fit."""
        dice = 2 * abs(bonus) // 7
        return cls(dice, abs(bonus) - cls(dice).bonus, negative=bonus < 0)

    @property
    def total_pips(self) -> int:
        size = self.dice * PIPS_PER_DIE + self.pips
        return -size if self.negative else size

    @property
    def bonus(self) -> int:
        """Rule 11. The size converts first and the sign follows, so +1D and -1D cancel."""
        size = round_half_up(7 * self.dice, 2) + self.pips
        return -size if self.negative else size

    @property
    def level(self) -> int:
        """Rule 10."""
        if self.negative:
            raise SwodesError(f"{self} is a penalty, not a level. Convert it as a bonus.")
        return self.bonus - LEVEL_OFFSET

    def __str__(self) -> str:
        return f"{'-' if self.negative else ''}{self.dice}D{f'{self.pips:+}' if self.pips else ''}"


def add_codes(codes: Iterable[DiceCode]) -> DiceCode:
    """Add in D6, carrying pips, so that rounding happens once."""
    listed = list(codes)
    return listed[0] if len(listed) == 1 else DiceCode.from_pips(sum(code.total_pips for code in listed))


def dice_in_level(score: int) -> int:
    """For a rule that counts dice: the most whose level is not above the score."""
    return max(0, 2 * (score + LEVEL_OFFSET) // 7)


def level(code: str) -> int:
    """The SWODES level of a skill or statistic: `level("4D+2")` is 11."""
    return check_range(DiceCode.parse(code).level, "level")


def bonus(code: str) -> int:
    """The SWODES bonus of a device or modifier: `bonus("1D+2")` is 6."""
    return check_range(DiceCode.parse(code).bonus, "bonus")


def skill_points(character_points: int) -> int:
    """The skill points that some Character Points become: `skill_points(5)` is 15."""
    if check_range(character_points, "number of Character Points") < 0:
        raise SwodesError("The number of Character Points cannot be negative.")
    return SKILL_POINTS_PER_CHARACTER_POINT * character_points
