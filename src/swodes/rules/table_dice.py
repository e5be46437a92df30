"""The dice that a table is rolled with: a code such as `2D`, tens and ones, or the ten-sided die."""

from collections.abc import Sequence

from swodes.rules.amounts import Amount

TENS_AND_ONES = "D66"
# The ways to read the ten-sided die, and what each can give.
TEN_SIDED = {"D10": range(10), "1D10": range(1, 11)}


def thrown_for(dice: str) -> Amount:
    """Returns the six-sided dice to pick up."""
    return Amount.parse("2D" if dice == TENS_AND_ONES else dice)


def result_of(dice: str, faces: Sequence[int]) -> int:
    """Returns what these faces give on the table."""
    if dice in TEN_SIDED:
        return faces[0] if faces[0] in TEN_SIDED[dice] else 10
    return 10 * faces[0] + faces[1] if dice == TENS_AND_ONES else thrown_for(dice).total(sum(faces))


def results_of(dice: str) -> Sequence[int]:
    """Returns all that the dice can give, from the lowest to the highest."""
    if dice in TEN_SIDED:
        return TEN_SIDED[dice]
    if dice == TENS_AND_ONES:
        return [10 * tens + ones for tens in range(1, 7) for ones in range(1, 7)]
    amount = thrown_for(dice)
    return range(amount.total(amount.code.dice), amount.total(6 * amount.code.dice) + 1)
