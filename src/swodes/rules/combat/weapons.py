"""What a weapon's sheet leaves unsaid: its skill, its reach and its difficulty."""

import re

from swodes.rules.character import Character, Vehicle, Weapon
from swodes.rules.skills import canonical

UNARMED = Weapon("Unarmed", damage=0, adds_strength=True, damage_type="physical", skill="brawling")

RANGES = {"point-blank": "Very Easy", "short": "Easy", "medium": "Moderate", "long": "Difficult"}

_CLOSE_SKILLS = ("brawling", "melee combat", "lightsaber")
_GUNNERY = {
    "starfighter": "starship gunnery",
    "capital": "capital ship gunnery",
    "death star": "capital ship gunnery",
}

# The first pattern found in a weapon's name gives its skill.
_SKILL_BY_NAME = (
    (r"lightsab", "lightsaber"),
    (r"\b(claw|bite|teeth|fang|tusk|horn|tail|talon|beak|jaw|mandible|sting|tentacle|fist)s?\b", "brawling"),
    (r"launcher|missile|rocket", "missile weapons"),
    (r"grenade|detonator", "grenade"),
    (r"bowcaster", "bowcaster"),
    (r"\b(cross|long)?bow\b", "bows"),
    (r"throwing", "thrown weapons"),
    (r"slug", "firearms"),
    (r"blaster|pistol|rifle|carbine", "blaster"),
    (r"vibro|knife|sword|blade|baton|club|staff|pike|\baxe?\b|spear", "melee combat"),
)  # fmt: skip
_NAMED_DIFFICULTY = re.compile(r"\b(very easy|easy|moderate|very difficult|difficult|heroic)\b")


def skill_of(weapon: Weapon, mounted_on: str | None = None) -> str:
    """`mounted_on` is the scale of the vehicle that carries it."""
    if weapon.skill:
        return weapon.skill
    if mounted_on:
        return _GUNNERY.get(mounted_on, "vehicle blasters")
    named = (skill for pattern, skill in _SKILL_BY_NAME if re.search(pattern, weapon.name.lower()))
    return next(named, "melee combat" if weapon.adds_strength else "blaster")


def named_weapon(name: str) -> Weapon:
    """A new weapon for a person, as its name suggests."""
    skill = skill_of(Weapon(name))
    physical = skill in ("brawling", "melee combat", "thrown weapons", "firearms", "bows")
    return Weapon(name, damage_type="physical" if physical else "energy", skill=skill)


def specialised(sheet: Character | Vehicle, skill: str, tool: str) -> str:
    """`blaster: heavy pistol`, for one who has it and holds a heavy blaster pistol; or else the skill."""
    parent, words = canonical(skill).partition(":")[0], _words(tool)
    fitting = [
        one
        for one in (sheet.skills if isinstance(sheet, Character) else sheet.crew_skills)
        if canonical(one.name).startswith(f"{parent}:") and _words(one.name.partition(":")[2]) <= words
    ]
    return max(fitting, key=lambda one: one.level).name if fitting else skill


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


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w+", text.lower().replace("-", ""))}


def _plain_skill(weapon: Weapon) -> str:
    return canonical(skill_of(weapon)).partition(":")[0]
