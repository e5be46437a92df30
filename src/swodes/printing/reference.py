"""What goes on the GM's reference. Every figure is worked out from the rules in force."""

from fractions import Fraction
from itertools import pairwise

from swodes.rules.advancement import FIRST_LEVEL
from swodes.rules.dice import LEVEL_OFFSET, PIPS_PER_DIE, SKILL_POINTS_PER_CHARACTER_POINT, DiceCode
from swodes.rules.house import HouseRules
from swodes.rules.odds import chance, contest
from swodes.rules.percent import percent
from swodes.rules.scales import SCALE_DICE

_CHART_DICE = range(1, 16)
_ODDS_LEVELS = (-1, *range(0, 31, 2))
_LEADS = (0, 1, 2, 3, 4, 5, 7, 9, 12)
_TIES = {"initiator": "goes to whoever started it", "defender": "goes to the defender", "tie": "stands"}
_RESULTS = (
    ("stunned: {one} this round and next", "shields lose a step, or controls ionised"),
    ("wounded: falls, {one} until healed", "light damage"),
    ("incapacitated: cannot act", "heavy damage"),
    ("mortally wounded", "severe damage"),
    ("killed", "destroyed"),
)


def reference_data(rules: HouseRules) -> dict[str, object]:
    return {
        "rolls": _rolls(rules),
        "fights": _fights(rules),
        "points": _points(rules),
        "chart": [
            [
                f"{dice}D",
                *(str(code.level) for code in _codes(dice)),
                *(f"{code.bonus:+}" for code in _codes(dice)),
            ]
            for dice in _CHART_DICE
        ],
        "difficulties": [(name, str(number)) for name, number in rules.difficulties.items()],
        "odds": [
            [str(level)]
            + [
                _percent(chance(level, number, stress=stress))
                for number in rules.difficulties.values()
                for stress in (False, True)
            ]
            for level in _ODDS_LEVELS
        ],
        "opposed": [
            ["Ahead by", *map(str, _LEADS)],
            ["Wins", *(_percent(contest(lead, 0, stress=True).win) for lead in _LEADS)],
            ["Ties", *(_percent(contest(lead, 0, stress=True).tie) for lead in _LEADS)],
        ],
        "damage": _damage(rules),
    }


def _codes(dice: int) -> list[DiceCode]:
    return [DiceCode(dice, pips) for pips in range(PIPS_PER_DIE)]


def _percent(odds: Fraction) -> str:
    return percent(odds, 0).removesuffix("%")


def _penalty(dice: int) -> str:
    return str(DiceCode(dice, negative=True).bonus)


def _rolls(rules: HouseRules) -> list[tuple[str, str]]:
    fumble = " A failure with a total of 0 or less is a fumble." if rules.fumbles else ""
    return [
        ("Unstressed", "One d10, read 0 to 9, + level + modifiers."),
        (
            "Stressed",
            "1 to 8 stand. On a first 9, roll again and add; on a first 0, roll again and subtract. "
            "Go on the same way while the extra die shows 9.",
        ),
        ("Result", f"A total at or above the difficulty succeeds.{fumble}"),
        ("Opposed", f"The higher total wins. A tie {_TIES[rules.ties]}."),
        ("Force Point", f"For one round a level L counts as 2L + {LEVEL_OFFSET}. Bonuses stay."),
        ("A level on another roll", f"Counts as L + {LEVEL_OFFSET}."),
    ]


def _fights(rules: HouseRules) -> list[tuple[str, str]]:
    scales = ", ".join(
        f"{name.replace('death star', 'Death Star')} {dice}D" for name, dice in SCALE_DICE.items()
    )
    penalties = ", ".join(_penalty(dice) for dice in range(1, 6))
    die = "stressed" if rules.stressed_damage else "unstressed"
    return [
        ("Initiative", "Perception rolls."),
        ("Range", "Point-blank is Very Easy, short Easy, medium Moderate, long Difficult."),
        (
            "Cover",
            "Adds {}, {} or {} to the difficulty.".format(*(DiceCode(dice).bonus for dice in (1, 2, 4))),
        ),
        (
            "Dodge or parry",
            "Replaces the difficulty for the round. A full dodge is the only action, and adds to it.",
        ),
        (
            "Penalties",
            "Count each action after the first, each wound and each stun: "
            f"{penalties} for one to five. None affects resisting damage.",
        ),
        ("Damage", f"Against Strength + armour, or hull + shields; {die}."),
        (
            "Scale",
            f"The difference, converted as a bonus, joins the smaller side’s attack and dodge "
            f"and the larger side’s damage and resistance: {scales}.",
        ),
    ]


def _points(rules: HouseRules) -> list[tuple[str, str]]:
    force = "" if rules.spend_with_force_point else "; not with a Force Point"
    return [
        (
            "On a roll",
            f"{rules.spend_cost} points add {rules.spend_bonus}, after the roll; at most {rules.spend_limit} "
            f"times, or {rules.spend_limit_defence} to dodge, parry or resist{force}.",
        ),
        (
            "Raising by one",
            f"A skill costs its new level, and at least {rules.cheapest_raise}; a specialisation "
            f"{rules.specialisation_cost} × that, an advanced skill {rules.advanced_cost} ×. "
            f"A statistic costs {rules.statistic_cost} × its new level.",
        ),
        (
            "Learning",
            f"An advanced skill costs {rules.learn_advanced_cost} "
            f"and a Force skill {rules.learn_force_cost}. Both begin at {FIRST_LEVEL}.",
        ),
        ("A Character Point", f"Is {SKILL_POINTS_PER_CHARACTER_POINT} skill points."),
    ]


def _damage(rules: HouseRules) -> list[tuple[str, str, str]]:
    least = list(rules.damage_margins.values())
    spans = [str(low) if high == low + 1 else f"{low} to {high - 1}" for low, high in pairwise(least)]
    return [
        (span, person.format(one=_penalty(1)), vehicle)
        for span, (person, vehicle) in zip([*spans, f"{least[-1]} or more"], _RESULTS, strict=True)
    ]
