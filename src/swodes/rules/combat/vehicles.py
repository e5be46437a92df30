"""A vehicle's damage and shields, and the scales."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from swodes.rules.character import Character, Sensor, Skill, Vehicle
from swodes.rules.checks import find_skill
from swodes.rules.dice import DiceCode
from swodes.rules.errors import SwodesError
from swodes.rules.scales import SCALE_DICE
from swodes.rules.skills import canonical

STATES = ("undamaged", "light_damage", "heavy_damage", "severe_damage", "destroyed")

# (state, new damage) -> state. For any other pair the worse of the two holds.
_ADDS_UP = {
    ("heavy_damage", "light_damage"): "severe_damage",
    ("heavy_damage", "heavy_damage"): "severe_damage",
    ("severe_damage", "light_damage"): "destroyed",
    ("severe_damage", "heavy_damage"): "destroyed",
    ("severe_damage", "severe_damage"): "destroyed",
}
_PILOTING = {
    "starfighter": "starfighter piloting",
    "capital": "capital ship piloting",
    "walker": "walker operation",
}
_PART_COVER = re.compile(r"\d ?/ ?\d|[¼½¾]|half|quarter|none")
_COVER_DICE = re.compile(r"(?P<three>3 ?/ ?4|¾|three.quarter)|(?P<half>1 ?/ ?2|½|half)|1 ?/ ?4|¼|quarter")
_OPEN_KINDS = re.compile(r"bike|swoop|skiff|\bsled|\bopen\b")
_NOTHING = re.compile(r"\W*(?:none|no|n/a)?\W*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Damage:
    state: str = "undamaged"
    shield_dice_lost: int = 0
    maneuver_dice_lost: int = 0
    weapons_out: tuple[str, ...] = ()
    speed_lost: int = 0  # in steps
    systems_out: tuple[str, ...] = ()  # the hyperdrive and the sensors
    other_losses: tuple[str, ...] = ()  # in the GM's own words


def shields_left(vehicle: Vehicle, damage: Damage) -> int:
    return _stepped_down(vehicle.shields or 0, damage.shield_dice_lost, vehicle.shields_source)


def shields_text(vehicle: Vehicle, damage: Damage) -> str:
    left = shields_left(vehicle, damage)
    return f"shields at {left:+}" if left else "no shields"


def maneuverability_left(vehicle: Vehicle, damage: Damage) -> int:
    return _stepped_down(vehicle.maneuverability or 0, damage.maneuver_dice_lost)


def ionises(vehicle: Vehicle, damage: Damage, result: str) -> bool:
    return result == "ionised" or (result == "shields_hit" and not shields_left(vehicle, damage))


def after_hit(vehicle: Vehicle, damage: Damage, result: str) -> Damage:
    if result == "none" or ionises(vehicle, damage, result):
        return damage
    if result == "shields_hit":
        return replace(damage, shield_dice_lost=damage.shield_dice_lost + 1)
    state = _ADDS_UP.get((damage.state, result)) or max(damage.state, result, key=STATES.index)
    return replace(damage, state=state)


@lru_cache(maxsize=256)
def scale_named(text: str) -> str | None:
    """The scale that a book's wording means: `Capital ship` and `Starfighter-scale` name theirs."""
    letters = re.sub("[^a-z]", "", text.lower()).replace("capitol", "capital")
    found = [(letters.find(name.replace(" ", "")), name) for name in SCALE_DICE]
    return min(((place, name) for place, name in found if place >= 0), default=(0, None))[1]


def scale_bonus(smaller: str, larger: str) -> int:
    """The difference of two scales in dice, converted once. It is 0 unless the first is the smaller."""
    return DiceCode(max(0, SCALE_DICE[larger] - SCALE_DICE[smaller])).bonus


def piloting_skill(vehicle: Vehicle) -> str:
    """Returns the skill that its sheet names, or else the usual one for its scale."""
    return vehicle.skill or _PILOTING.get(scale_of(vehicle), "repulsorlift operation")


def crew_skill(vehicle: Vehicle, name: str) -> Skill | None:
    """Returns the crew's skill. A stat block often gives only a specialisation, or the skill above it."""
    parent = canonical(name).partition(":")[0]
    related = (one for one in vehicle.crew_skills if canonical(one.name).partition(":")[0] == parent)
    exact = find_skill(Character(vehicle.name, {}, vehicle.crew_skills), name)
    return exact or next((replace(one, name=parent) for one in related), None)


def scale_of(vehicle: Vehicle) -> str:
    """Returns the scale that its sheet names, or else the one that its piloting skill suggests."""
    if named := scale_named(vehicle.scale):
        return named
    skill = vehicle.skill.lower()
    if re.search("capital|walker", skill):
        return "capital" if "capital" in skill else "walker"
    return "starfighter" if re.search("star|space", skill) or (not skill and vehicle.shields) else "speeder"


def is_open(vehicle: Vehicle) -> bool:
    """Whether its riders can be shot at: its cover is less than full or, with none given, it is a bike."""
    if cover := _printed_cover(vehicle):
        return bool(_PART_COVER.search(cover)) or "full" not in cover
    return bool(_OPEN_KINDS.search(f"{vehicle.name} {vehicle.type} {vehicle.skill}".lower()))


def cover_dice(vehicle: Vehicle) -> int:
    """Returns the dice of cover that an open vehicle gives its riders: the first that its sheet names."""
    found = _COVER_DICE.search(_printed_cover(vehicle))
    return 0 if not found else 4 if found["three"] else 2 if found["half"] else 1


def _printed_cover(vehicle: Vehicle) -> str:
    return next((text for name, text in vehicle.details.items() if name.lower() == "cover"), "").lower()


def is_starship(vehicle: Vehicle) -> bool:
    return SCALE_DICE[scale_of(vehicle)] >= SCALE_DICE["starfighter"]


def has_hyperdrive(vehicle: Vehicle) -> bool:
    """Says whether its sheet lists one. A starship whose sheet does not say is taken to have one."""
    drives = _hyperdrives(vehicle)
    return any(drives.values()) if drives else is_starship(vehicle)


def has_backup_hyperdrive(vehicle: Vehicle) -> bool:
    return any(is_there and "backup" in label for label, is_there in _hyperdrives(vehicle).items())


def usual_sensor(vehicle: Vehicle) -> Sensor | None:
    """Returns the mode whose bonus joins a sensors roll: scan, or else the first that it has."""
    scanning = (sensor for sensor in vehicle.sensors if sensor.mode.lower() == "scan")
    return next(scanning, None) or next(iter(vehicle.sensors), None)


def _hyperdrives(vehicle: Vehicle) -> dict[str, bool]:
    """Returns each label of its sheet that is about a hyperdrive, and whether it gives one."""
    details = {label.lower(): text for label, text in vehicle.details.items()}
    return {label: not _NOTHING.fullmatch(text) for label, text in details.items() if "hyper" in label}


def _stepped_down(bonus: int, dice_lost: int, source: str = "") -> int:
    """A device loses whole dice, so it goes down the bonus scale: 11, 7, 4, 0."""
    if bonus <= 0 or not dice_lost:
        return bonus
    code = DiceCode(2 * bonus // 7)
    code = replace(code, pips=bonus - code.bonus)
    with suppress(SwodesError):
        if (printed := DiceCode.parse(source)).bonus == bonus:  # else it was edited after its import
            code = printed
    return max(0, replace(code, dice=code.dice - dice_lost).bonus) if dice_lost <= code.dice else 0
