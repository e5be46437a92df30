"""What a weapon's sheet leaves unsaid: its reach, its difficulty and its parry."""

import re

from swodes.rules.character import Character, Weapon
from swodes.rules.skills import canonical
from swodes.rules.weapons import skill_of

UNARMED = Weapon("Unarmed", damage=0, adds_strength=True, damage_type="physical", skill="brawling")

RANGES = {"point-blank": "Very Easy", "short": "Easy", "medium": "Moderate", "long": "Difficult"}

_CLOSE_SKILLS = ("brawling", "melee combat", "lightsaber")
_NAMED_DIFFICULTY = re.compile(r"\b(very easy|easy|moderate|very difficult|difficult|heroic)\b")


def is_close(weapon: Weapon) -> bool:
    """Whether a person strikes with it rather than shoots or throws it."""
    return _plain_skill(weapon) in _CLOSE_SKILLS


def is_lightsaber(weapon: Weapon) -> bool:
    return _plain_skill(weapon) == "lightsaber"


def close_difficulty(weapon: Weapon) -> str:
    """The name that its notes give, or else that of point-blank range."""
    named = _NAMED_DIFFICULTY.search(f"{weapon.ranges} {weapon.notes}".lower())
    return named[0].title() if named else RANGES["point-blank"]


def parries(character: Character) -> list[str]:
    """The skills with which this character could parry."""
    held = {_plain_skill(weapon) for weapon in character.weapons}
    armed = {"lightsaber": "lightsaber", "melee combat": "melee parry"}
    return [*(parry for skill, parry in armed.items() if skill in held), "brawling parry"]


def _plain_skill(weapon: Weapon) -> str:
    return canonical(skill_of(weapon)).partition(":")[0]
