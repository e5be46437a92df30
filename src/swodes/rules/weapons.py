"""What a sheet leaves unsaid about a weapon: its skill, its reach, its difficulty and its parry."""

import re
from functools import lru_cache

from swodes.rules.character import Character, Vehicle, Weapon
from swodes.rules.checks import usual
from swodes.rules.difficulty import DIFFICULTIES
from swodes.rules.skills import canonical, fitting

UNARMED = Weapon("Unarmed", damage=0, adds_strength=True, damage_type="physical", skill="brawling")

RANGES = {"point-blank": "Very Easy", "short": "Easy", "medium": "Moderate", "long": "Difficult"}

_CLOSE_SKILLS = ("brawling", "melee combat", "lightsaber")
_PILOTING_WORDS = frozenset(("pilot", "piloting", "driving", "riding", "operation", "op"))
_USUAL_DIFFICULTIES = {"lightsaber": "Difficult", "brawling": "Very Easy"}
_NAMES = "|".join(DIFFICULTIES)
_LABELLED_DIFFICULTY = re.compile(rf"\bdiff(?:iculty)?\W{{1,3}}({_NAMES}|[0-9]{{1,2}})\b", re.IGNORECASE)
# "Difficult to conceal" and "easy to find" say nothing of how hard it is to hit with.
_NAMED_DIFFICULTY = re.compile(rf"\b({_NAMES})\b(?! to (?!hit|use|wield|attack))", re.IGNORECASE)
_EXPLOSIVE = re.compile(r"grenade|detonator|\bbombs?\b|\bmines?\b|explosive|\bcharges?\b", re.IGNORECASE)
_LAUNCHER = re.compile(
    r"launcher|mortar|thrower|projector|layer|rifle|pistol|carbine|cannon|gun\b|bow\b|knife|knives|spear",
    re.IGNORECASE,
)
_BLAST = re.compile(r"\bblast (?:radius|area)", re.IGNORECASE)

# Words in a weapon's name -> its skill, and whether its damage is energy. The first that matches wins.
_WEAPON_KINDS = (
    (r"light ?sab(?:er|re)", "lightsaber", True),
    (r"bowcaster", "bowcaster", True),
    (r"missile|rocket|torpedo|launcher|bomb", "missile weapons", False),
    (r"detonator", "grenade", True),
    (r"grenade", "grenade", False),
    (r"slug|firearm|musket|revolver|shotgun|projectile", "firearms", False),
    (r"blaster|laser|disruptor|\bion\b|pistol|rifle|carbine|cannon|repeater|hold.?out", "blaster", True),
    (r"\b(?:cross|long)?bows?\b", "bows", False),
    (r"throwing|javelin|\bsling|\bbolas?\b", "thrown weapons", False),
    (r"flame|gun\b", "blaster", True),
    (r"baton|\bprod\b|electro|welder|torch|shock", "melee combat", True),
    (
        r"vibro|knife|knives|blade|sword|dagger|\baxe?s?\b|spear|staff|club|pike|stick|whip|mace|hammer"
        r"|\bsaw\b|shiv|gaderffii|machete",
        "melee combat",
        False,
    ),
    (
        r"claw|\bbite|teeth|tooth|fang|\btail|horn|tusk|talon|beak|sting|tentacle|trampl|slam|\bjaw|fist"
        r"|kick|punch|hoof|hooves|pincer|mandible|\bgore|knuckle|\bbutt\b"
        r"|headbutt|\bram\b|\bspurs?\b|\bmaw\b|constrict|stomp",
        "brawling",
        False,
    ),
)
_GUNNERY = {
    "starfighter": "starship gunnery",
    "capital": "capital ship gunnery",
    "death star": "capital ship gunnery",
}


@lru_cache(maxsize=1024)
def weapon_skill_and_type(name: str, adds_strength: bool = False) -> tuple[str, bool]:
    """The skill that a weapon's name suggests, or none, and whether its damage is energy."""
    name = name.lower()
    skill, energy = next((kind[1:] for kind in _WEAPON_KINDS if re.search(kind[0], name)), ("", True))
    return ("melee combat", False) if adds_strength and skill in ("", "blaster") else (skill, energy)


def skill_of(weapon: Weapon, mounted_on: str | None = None) -> str:
    """The skill that attacks with the weapon. `mounted_on` is the scale of the vehicle that carries it."""
    if weapon.skill:
        return weapon.skill
    if mounted_on:
        return _GUNNERY.get(mounted_on, "vehicle blasters")
    return weapon_skill_and_type(weapon.name, weapon.adds_strength)[0] or "blaster"


def specialised(sheet: Character | Vehicle, skill: str, tool: str) -> str:
    """The sheet's best specialisation of the skill that names the tool, or else the skill itself."""
    parent, words = canonical(skill).partition(":")[0], _words(tool)
    naming = [
        one
        for one in (sheet.skills if isinstance(sheet, Character) else sheet.crew_skills)
        if canonical(one.name).startswith(f"{parent}:") and _words(one.name.partition(":")[2]) <= words
    ]
    return max(naming, key=lambda one: one.level).name if naming else skill


def loosely_named(sheet: Character, skill: str, craft: str) -> list[str]:
    """Returns the sheet's own names for a craft's piloting skill, such as "driving" or "speeder bikes"."""
    parent, craft_words = canonical(skill).partition(":")[0], _words(craft)
    found = []
    for name in (one.name for one in sheet.skills if usual(one.name) is None):
        subject = _words(name) - _PILOTING_WORDS
        if parent in fitting(name) or (subject and subject <= craft_words):
            found.append(name)
    return found


def is_close(weapon: Weapon) -> bool:
    """Whether it is for close combat, and so neither shot nor thrown."""
    return _base_skill(weapon) in _CLOSE_SKILLS


def is_lightsaber(weapon: Weapon) -> bool:
    return _base_skill(weapon) == "lightsaber"


def printed_difficulty(weapon: Weapon) -> str:
    """Returns the name or the number of the difficulty that its notes give, or else nothing."""
    text = f"{weapon.ranges} {weapon.notes}"
    printed = _LABELLED_DIFFICULTY.search(text) or _NAMED_DIFFICULTY.search(text)
    return printed[1].title() if printed else ""


def close_difficulty(weapon: Weapon, namesake: Weapon | None = None) -> str:
    """Returns its own difficulty, or else that of its namesake in a book, or else the usual one."""
    printed = printed_difficulty(weapon) or (namesake and printed_difficulty(namesake))
    return printed or _USUAL_DIFFICULTIES.get(_base_skill(weapon), "Easy")


def blast_zones(weapon: Weapon) -> tuple[int, ...]:
    """Returns the damage in each zone of its blast, if it has one. A grenade with one number has one zone."""
    innermost = weapon.stun if weapon.stun_only else weapon.damage
    if innermost is None:
        return weapon.blast
    explodes = (
        _base_skill(weapon) == "grenade" or _EXPLOSIVE.search(weapon.name) or _BLAST.search(weapon.notes)
    )
    return (innermost, *weapon.blast[1:]) if weapon.blast or (explodes and not is_close(weapon)) else ()


def is_used_up(weapon: Weapon) -> bool:
    """Whether an attack spends it, as it does a grenade. A thrown knife can be picked up again."""
    explodes = _base_skill(weapon) == "grenade" or _EXPLOSIVE.search(weapon.name)
    return bool(explodes) and not (_LAUNCHER.search(weapon.name) or weapon.adds_strength or is_close(weapon))


def parries(character: Character) -> list[str]:
    """The skills with which this character could parry."""
    held = {_base_skill(weapon) for weapon in character.weapons}
    armed = {"lightsaber": "lightsaber", "melee combat": "melee parry"}
    return [*(parry for skill, parry in armed.items() if skill in held), "brawling parry"]


def _base_skill(weapon: Weapon) -> str:
    return canonical(skill_of(weapon)).partition(":")[0]


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w+", text.lower().replace("-", ""))}
