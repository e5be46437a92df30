"""House rules: the project's rulings that a table may change."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from swodes.rules.difficulty import DIFFICULTIES

# The least margin of damage over resistance for each result. Vehicles use the same five steps.
DAMAGE_MARGINS: Mapping[str, int] = {
    "stunned": 0,
    "wounded": 4,
    "incapacitated": 9,
    "mortally_wounded": 13,
    "killed": 16,
}


@dataclass(frozen=True)
class HouseRules:
    fumbles: bool = True
    ties: Literal["initiator", "defender", "tie"] = "initiator"
    stressed_damage: bool = True
    starting_skill_levels: int = 25
    starting_skill_cap: int = 7
    starting_skill_points: int = 15
    cheapest_raise: int = 1
    statistic_cost: int = 10
    specialisation_cost: Fraction = Fraction(1, 2)
    advanced_cost: Fraction = Fraction(2)
    learn_advanced_cost: int = 6
    learn_force_cost: int = 30
    spend_cost: int = 3
    spend_bonus: int = 4
    spend_limit: int = 2
    spend_limit_defence: int = 5
    spend_with_force_point: bool = False
    difficulties: Mapping[str, int] = field(default_factory=lambda: DIFFICULTIES)
    damage_margins: Mapping[str, int] = field(default_factory=lambda: DAMAGE_MARGINS)
    shields_roll: bool = False
