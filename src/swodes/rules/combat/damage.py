"""The result of each margin of damage over resistance, and its exact chance."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import pairwise

from swodes.rules.house import DAMAGE_MARGINS
from swodes.rules.odds import lead_at_least

# The same steps of margin, for each kind of target.
WOUNDS = ("none", *DAMAGE_MARGINS)
STUN_RESULTS = ("none", "stunned", *["knocked_out"] * 4)
VEHICLE_RESULTS = ("none", "shields_hit", "light_damage", "heavy_damage", "severe_damage", "destroyed")
UNSHIELDED_RESULTS = ("none", "ionised", *VEHICLE_RESULTS[2:])


def result_of(
    margin: int, results: tuple[str, ...] = WOUNDS, margins: Mapping[str, int] = DAMAGE_MARGINS
) -> str:
    return results[sum(margin >= least for least in margins.values())]


def result_odds(
    damage: int,
    resistance: int,
    *,
    stress: bool = True,
    results: tuple[str, ...] = WOUNDS,
    margins: Mapping[str, int] = DAMAGE_MARGINS,
) -> dict[str, Fraction]:
    """The chance of each result of a hit. Both levels include their bonuses."""
    return odds_by_step(lambda margin: lead_at_least(margin - damage + resistance, stress), results, margins)


def odds_by_step(
    at_least: Callable[[int], Fraction], results: tuple[str, ...], margins: Mapping[str, int]
) -> dict[str, Fraction]:
    """The chance of each result, given the chance of reaching any margin."""
    odds = dict.fromkeys(results, Fraction(0))
    reached = [Fraction(1), *map(at_least, margins.values()), Fraction(0)]
    for result, (this, worse) in zip(results, pairwise(reached), strict=True):
        odds[result] += this - worse
    return odds


def result_name(result: str) -> str:
    return "no damage" if result == "none" else result.replace("_", " ")
