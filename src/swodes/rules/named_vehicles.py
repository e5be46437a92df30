"""A vehicle that is only a line of equipment, such as "Light freighter", and the vehicles that fit it."""

import re

from swodes.rules.character import Character, Gear, Item, Vehicle
from swodes.rules.gear import belongings

# A pattern for each kind of vehicle, and the skill that pilots it.
_KINDS = {
    r"freighter|transport|yacht|shuttle|scout ?ship|(?:star|space) ?(?:ship|craft)|ship": "space transports",
    r"(?:star)?fighter|[a-z]-wing|interceptor": "starfighter piloting",
    r"swoop": "swoop operation",
    r"(?:land|air)?speeder(?: bike)?|skiff|cloud car": "repulsorlift operation",
}
_ANY_SHIP = re.compile(r"(?:star|space)? ?(?:ship|craft)")
# The kind must end the name, so that a "starship tool kit" is no ship.
_NAMED = re.compile(rf"\b({'|'.join(_KINDS)})(?= (?:of|with|named|called)\b|\Z)")
_NO_VEHICLE = re.compile(r"\b(?:toy|model of|holo\w*|for|to|from|of an?|on)\b")


def names_a_vehicle(item: Item) -> bool:
    return isinstance(item, Gear) and bool(_kind(item))


def named_vehicles(character: Character) -> dict[str, Item]:
    """Returns the lines of its equipment that name a vehicle, by their keys among its belongings."""
    return {key: item for key, item in belongings(character).items() if names_a_vehicle(item)}


def piloting_skill_for(line: Gear) -> str:
    """Returns the usual skill for the vehicle that the line names."""
    return next(skill for pattern, skill in _KINDS.items() if re.fullmatch(pattern, _kind(line)))


def likeness(line: Item, vehicle: Vehicle) -> int:
    """Returns 0 if the vehicle is not of the kind that the line names, and else more for each shared word."""
    kind = _kind(line)
    about = f"{vehicle.name} {vehicle.type} {vehicle.details.get('Craft', '')}".lower()
    shared = _words(f"{line.name} {line.notes}".lower()) & _words(about)
    is_the_model = any(re.search("[0-9]", word) for word in shared)
    is_a_ship = _ANY_SHIP.fullmatch(kind) and vehicle.skill.lower().startswith("space transports")
    return 1 + len(shared) if kind and (kind in about or is_the_model or is_a_ship) else 0


def _kind(line: Item) -> str:
    name = line.name.lower()
    found = _NAMED.search(name)
    return found[1] if found and not _NO_VEHICLE.search(name, 0, found.start()) else ""


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w[\w-]+", text))
