"""Random amounts, such as `2D minutes`. They stay in six-sided dice, as printed."""

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from swodes.rules.d6 import count_totals
from swodes.rules.dice import DiceCode, round_half_up
from swodes.rules.errors import SwodesError, quoted

_NUMBER = r"[0-9]{1,3}(?:,[0-9]{3}){1,3}|[0-9]{1,12}"
_AMOUNT = re.compile(
    rf"""(?:(?P<before>{_NUMBER})\ ?[x×*]\ ?)?
    (?P<open>\(\ ?)?(?P<code>[0-9]+\ ?[DW]6?(?:\ ?[-+−–]\ ?[0-9]+)?)(?(open)\ ?\))
    (?:\ ?[/÷]\ ?(?P<divisor>[1-9][0-9]{{0,5}}))?
    (?:\ ?(?:[x×*]|times)\ ?(?P<after>{_NUMBER})(?:\ ?\+\ ?(?P<plus>{_NUMBER}))?)?
    (?P<unit>\ ?%|(?:\ (?!x\b|times\ )[^\W\d_]+)*)""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Amount:
    """(dice + pips) / divisor x times + plus."""

    code: DiceCode
    times: int = 1
    plus: int = 0
    unit: str = ""
    divisor: int = 1

    @classmethod
    def parse(cls, text: str) -> "Amount":
        match = _AMOUNT.fullmatch(" ".join(text.split()))
        if not match:
            raise SwodesError(f"{quoted(text)} is not an amount. Write one like 2D, 1D+2 or 2Dx100.")
        before, after, plus = (
            int((match[part] or unsaid).replace(",", ""))
            for part, unsaid in (("before", "1"), ("after", "1"), ("plus", "0"))
        )
        return cls(
            DiceCode.parse(match["code"]),
            before * after,
            plus,
            match["unit"].strip(),
            int(match["divisor"] or 1),
        )

    @property
    def average(self) -> Fraction:
        if self.divisor == 1:
            return (Fraction(7 * self.code.dice, 2) + self.code.pips) * self.times + self.plus
        ways = list(enumerate(count_totals(self.code.dice), self.code.dice))
        return Fraction(sum(count * self.total(rolled) for rolled, count in ways), 6**self.code.dice)

    def total(self, rolled: int) -> int:
        """The amount for this sum of faces. A half rounds up, as everywhere in SWODES."""
        return round_half_up((rolled + self.code.pips) * self.times, self.divisor) + self.plus

    def __str__(self) -> str:
        return self.written(str(self.code))

    def written(self, dice: str) -> str:
        """The whole sum, around a code or a list of faces."""
        scaled = (f"/{self.divisor}" if self.divisor != 1 else "") + (
            f" x {self.times:,}" if self.times != 1 else ""
        )
        if scaled:
            dice = (f"({dice})" if set(dice) & set("+- ") else dice) + scaled
        return f"{dice} + {self.plus:,}" if self.plus else dice


@dataclass(frozen=True, slots=True)
class AmountRoll:
    amount: Amount
    faces: tuple[int, ...]
    total: int


def roll_amount(
    amount: Amount, *, faces: Iterable[int] | None = None, rng: random.Random | None = None
) -> AmountRoll:
    """`faces` are real six-sided dice."""
    dice = amount.code.dice
    if faces is None:
        rng = rng or random.Random()
        faces = [rng.randint(1, 6) for _ in range(dice)]
    thrown = tuple(faces)
    for face in thrown:
        if type(face) is not int or not 1 <= face <= 6:
            raise SwodesError(f"{quoted(face)} is not a face: an amount takes six-sided dice, read 1 to 6.")
    if len(thrown) != dice:
        wanted = "1 six-sided die" if dice == 1 else f"{dice} six-sided dice"
        raise SwodesError(f"{amount.code} takes {wanted}, not {len(thrown)}.")
    return AmountRoll(amount, thrown, amount.total(sum(thrown)))
