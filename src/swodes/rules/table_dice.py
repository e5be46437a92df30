"""The six-sided dice that a table is rolled with: a code such as `2D`, or two dice read as tens and ones."""

from collections.abc import Sequence

from swodes.rules.amounts import Amount

TENS_AND_ONES = "D66"


def thrown_for(dice: str) -> Amount:
    """Returns the dice to pick up."""
    return Amount.parse("2D" if dice == TENS_AND_ONES else dice)


def result_of(dice: str, faces: Sequence[int]) -> int:
    """Returns what these faces give on the table."""
    return 10 * faces[0] + faces[1] if dice == TENS_AND_ONES else thrown_for(dice).total(sum(faces))


def results_of(dice: str) -> Sequence[int]:
    """Returns all that the dice can give, from the lowest to the highest."""
    if dice == TENS_AND_ONES:
        return [10 * tens + ones for tens in range(1, 7) for ones in range(1, 7)]
    amount = thrown_for(dice)
    return range(amount.total(amount.code.dice), amount.total(6 * amount.code.dice) + 1)
