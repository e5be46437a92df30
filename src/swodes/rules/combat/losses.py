"""The parts that a vehicle can lose, and what it takes to repair each."""

from dataclasses import replace
from typing import NamedTuple

from swodes.rules import skills
from swodes.rules.character import Vehicle
from swodes.rules.combat import vehicles
from swodes.rules.combat.damage import result_name
from swodes.rules.combat.vehicles import Damage
from swodes.rules.errors import SwodesError, quoted

HYPERDRIVE, SENSORS = "hyperdrive", "sensors"

_LONGEST_LOSS = 200
_REPAIR_DIFFICULTIES = {"heavy_damage": "Moderate", "severe_damage": "Difficult"}
_REPAIRED_WITH = {
    "space transports": "space transports repair",
    "ground vehicle operation": "ground vehicle repair",
    "hover vehicle operation": "hover vehicle repair",
    "repulsorlift operation": "repulsorlift repair",
    "swoop operation": "repulsorlift repair",
    "walker operation": "walker repair",
    "starfighter piloting": "starfighter repair",
    "capital ship piloting": "capital ship repair",
}
_REPAIRED_AT_SCALE = {
    "walker": "walker repair",
    "starfighter": "starfighter repair",
    "capital": "capital ship repair",
    "death star": "capital ship repair",
}


class Part(NamedTuple):
    """A part of a vehicle. Its key is a kind, which a weapon's name or the GM's words may follow."""

    key: str
    name: str
    state: str = ""  # of a damaged part, such as "Shields at +4"


def typed_loss(words: str) -> str:
    """Returns the key of a loss in the GM's own words, or nothing if there are none."""
    words = " ".join(words.split())[:_LONGEST_LOSS]
    return f"other {words}" if words else ""


def is_hull(key: str) -> bool:
    return key.startswith("hull ")


def parts_to_lose(vehicle: Vehicle, damage: Damage) -> list[Part]:
    """Returns the parts that the vehicle has, and of which something is left."""
    guns = dict.fromkeys(weapon.name for weapon in vehicle.weapons)
    left = {
        Part("maneuverability", "Maneuverability"): vehicles.maneuverability_left(vehicle, damage) > 0,
        **{Part(f"weapon {name}", name): name not in damage.weapons_out for name in guns},
        Part("shields", "Shields"): vehicles.shields_left(vehicle, damage) > 0,
        Part("speed", "Speed"): True,
        Part(HYPERDRIVE, "Hyperdrive"): vehicles.has_hyperdrive(vehicle),
        Part(SENSORS, "Sensors"): bool(vehicle.sensors),
    }
    return [part for part, is_left in left.items() if is_left and part.key not in damage.systems_out]


def damaged_parts(vehicle: Vehicle, damage: Damage) -> list[Part]:
    """Returns all that needs repair, starting with the present step of the hull's damage."""
    parts = []
    if damage.state != "undamaged":
        parts.append(Part(f"hull {damage.state}", "Hull", result_name(damage.state).capitalize()))
    if damage.shield_dice_lost:
        parts.append(Part("shields", "Shields", vehicles.shields_text(vehicle, damage).capitalize()))
    if damage.maneuver_dice_lost:
        left = vehicles.maneuverability_left(vehicle, damage)
        parts.append(Part("maneuverability", "Maneuverability", f"Maneuverability at {left:+}"))
    if steps := damage.speed_lost:
        parts.append(Part("speed", "Speed", f"Speed down {steps} step{'s' if steps > 1 else ''}"))
    parts += [Part(f"weapon {name}", name, f"{name} out") for name in damage.weapons_out]
    parts += [Part(key, key.capitalize(), f"{key.capitalize()} out") for key in damage.systems_out]
    return parts + [Part(f"other {words}", words, words) for words in damage.other_losses]


def damaged_part(vehicle: Vehicle, damage: Damage, key: str) -> Part | None:
    return next((part for part in damaged_parts(vehicle, damage) if part.key == key), None)


def with_loss(vehicle: Vehicle, damage: Damage, key: str) -> Damage:
    """Returns the damage after a part is lost. Shields, maneuverability and speed lose one step."""
    kind, _, name = key.partition(" ")
    if kind == "other" and key == typed_loss(name):
        return replace(damage, other_losses=tuple(dict.fromkeys((*damage.other_losses, name))))
    if key not in (part.key for part in parts_to_lose(vehicle, damage)):
        raise SwodesError(f"{vehicle.name} has no {quoted(name or kind)} left to lose.")
    match kind:
        case "shields":
            return replace(damage, shield_dice_lost=damage.shield_dice_lost + 1)
        case "maneuverability":
            return replace(damage, maneuver_dice_lost=damage.maneuver_dice_lost + 1)
        case "speed":
            return replace(damage, speed_lost=damage.speed_lost + 1)
        case "weapon":
            return replace(damage, weapons_out=(*damage.weapons_out, name))
    return replace(damage, systems_out=(*damage.systems_out, key))


def repaired(damage: Damage, key: str) -> Damage:
    """Returns the damage after one of its `damaged_parts` is repaired: wholly, or the hull by one step."""
    kind, _, name = key.partition(" ")
    match kind:
        case "hull":
            return replace(damage, state=vehicles.STATES[vehicles.STATES.index(damage.state) - 1])
        case "shields":
            return replace(damage, shield_dice_lost=0)
        case "maneuverability":
            return replace(damage, maneuver_dice_lost=0)
        case "speed":
            return replace(damage, speed_lost=0)
        case "weapon":
            return replace(damage, weapons_out=_without(damage.weapons_out, name))
        case "other":
            return replace(damage, other_losses=_without(damage.other_losses, name))
    return replace(damage, systems_out=_without(damage.systems_out, key))


def repair_difficulty(damage: Damage) -> str:
    """Returns the name of the difficulty of any repair, which follows the hull's present damage."""
    return _REPAIR_DIFFICULTIES.get(damage.state, "Easy")


def repair_skill(vehicle: Vehicle, key: str = "") -> str:
    """Returns the skill that repairs this part, or with no key the vehicle itself."""
    flown = skills.canonical(vehicles.piloting_skill(vehicle)).partition(":")[0]
    by_scale = _REPAIRED_AT_SCALE.get(vehicles.scale_of(vehicle), "repulsorlift repair")
    skill = _REPAIRED_WITH.get(flown, by_scale)
    if not key.startswith("weapon "):
        return skill
    if skill == "capital ship repair":
        return "capital ship weapon repair"
    return "starship weapon repair" if vehicles.is_starship(vehicle) else "blaster repair"


def _without(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(other for other in names if other != name)
