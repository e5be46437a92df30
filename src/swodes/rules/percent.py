"""A chance as people read it."""

from fractions import Fraction

from swodes.rules.dice import round_half_up


def percent(chance: Fraction, places: int = 1) -> str:
    """Never `0%` or `100%` unless that is exact."""
    steps = 10**places
    rounded = round_half_up(100 * steps * chance.numerator, chance.denominator)
    if rounded == 0 and chance > 0:
        return f"<{1 / steps:g}%"
    if rounded == 100 * steps and chance < 1:
        return f">{100 - 1 / steps:g}%"
    return f"{rounded / steps:g}%"
