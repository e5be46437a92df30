"""The words of stat blocks. To teach the lifter another label or weapon, add it here."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from swodes.rules.character import STATISTICS
from swodes.rules.scales import SCALE_DICE
from swodes.rules.skills import STATISTIC_OF, usual_skill


def _table(spellings: Mapping[str, str]) -> dict[str, str]:
    return {label: key for key, labels in spellings.items() for label in labels.split(", ")}


# Label -> key. These are labels only where a code follows.
RATINGS = _table(
    {
        "dexterity": "dexterity, dex, dxt, geschicklichkeit",
        "knowledge": "knowledge, kno, know, knw, kn, wissen",
        "mechanical": "mechanical, mec, mech, mch, mechanik",
        "perception": "perception, per, perc, percep, prc, wahrnehmung",
        "strength": "strength, str, stärke",
        "technical": "technical, tec, tech, tch, technik",
        "hull": "hull, body strength, body, hull strength, hull code, body code, body str, hull rating",
        "maneuverability": "maneuverability, maneuver, manoeuvre, mnv, man, maneuverability code",
        "shields": "shields, shield, shield code, shields code, shield rating",
        "fire control": "fire control, fc, fire ctrl",
        "damage": "damage, dmg, combined damage, damage code",
    }
)
LABELS = RATINGS | _table(
    {
        "name": "name, character name, ship name, npc name, npc",
        "type": "type, template, template type, character type",
        "craft": "craft",
        "model": "model",
        "species": "species, race",
        "scale": "scale",
        "move": "move, movement",
        "total": "attribute dice",
        "points": "character points, cp, cps, char points, char pts, character pts",
        "force points": "force points, force point, fp, fps, force pts",
        "dark side points": "dark side points, dark side point, darkside points, dsp, dsps, dark side pts",
        "force sensitive": "force sensitive",
        "skills": "skills, key skills, notable skills, specializations, specialisations, advanced skills, "
        + ", ".join(f"{statistic} skills" for statistic in STATISTICS),
        "force skills": "force skills",
        "abilities": "special abilities, special ability, abilities, story factors, special skills, "
        "force powers, natural abilities, powers",
        "equipment": "equipment, gear, equipped with, possessions, inventory, cybernetics",
        "weapons": "weapons, weapon, armament, attacks, attack",
        "armour": "armor, armour, body armor, body armour",
        "skill": "skill",
        "crew skill": "crew skill, crew skills",
        "sensors": "sensors",
        "sensor": "passive, scan, search, focus",
        "crew": "crew",
        "range": "range, ranges, space range, atmosphere range, atmospheric range",
        "arc": "fire arc, arc",
        "weapon detail": "ammo, fire rate, rate of fire, blast radius, difficulty, stun damage",
        "detail": "length, passengers, cargo capacity, cargo, consumables, cost, hyperdrive multiplier, "
        "hyperdrive backup, hyper backup, backup hyperdrive, hyperdrive, nav computer, space, atmosphere, "
        "cover, altitude range, altitude, speed, speed code, sublight speed, backup shields, affiliation, "
        "era, source, availability, size, height, ht, weight, wt, age, sex, gender, credits, orneriness, "
        "homeworld, home planet, starfighter complement, complement, compliment, player, player name, "
        "wound status, wounds, species/gender, gender/species",
        "notes": "capsule, equipment notes, note, notes, game notes, description, physical description, "
        "background, personality, quote, a quote, objectives, motivation, appearance",
    }
)
# Labels that are skills too, so they are notes only where no code follows.
NOTES_OR_SKILLS = ("tactics", "languages")
OPENERS = ("type", "craft", "model", "name")
# What only a vehicle has. In a character's block these words are skills or prose.
VEHICLE_KEYS = frozenset(
    ("hull", "maneuverability", "shields", "fire control", "crew skill", "sensors", "sensor", "crew", "arc")
)
COUNT_KEYS = ("points", "counts", "force points", "dark side points", "force sensitive")
KIT_KEYS = ("equipment", "weapons", "armour")
SKILL_KEYS = (*STATISTICS, "all", "skills", "force skills")
WEAPON_KEYS = frozenset(("arc", "fire control", "damage", "range", "weapon detail"))
# Common in sentences, and rare in lists of skills or belongings.
_COMMON = "the is are was were has have will can if they he she it you his her their who that when as each"
PROSE_WORDS = frozenset(_COMMON.split())
_CREATURE = {"dexterity", "perception", "strength"}

SCALE = re.compile(rf"(?i)\b({'|'.join(SCALE_DICE)})\b")
ARMOUR = re.compile(
    r"(?i)armou?r|\b(?:vest|helmet|hide|shell|carapace|scales|plating|exoskeleton|skin|shield(?:s|ing)?)\b"
)
# Names that are a weapon's even with no damage given.
ARMS = re.compile(
    r"(?i)\b(?:blaster|pistol|rifle|carbine|bowcaster|lightsab(?:er|re)|grenade|thermal detonator"
    r"|vibro[ -]?\w+)s?\Z"
)

_BETWEEN_WORDS = re.compile(r"[_\-.:?]|(?<=[a-z]{2})(?=[A-Z][a-z])")
_OFTEN_MISSPELT = (*STATISTICS, "maneuverability", "shields")


def _slips(word: str) -> set[str]:
    """Two words that share one of these differ by a letter, a swap of two, or their vowels."""
    vowelless = re.sub("[aeiou]", "", word)
    return {word, *(word[:at] + word[at + 1 :] for at in range(1, len(word))), f"-{vowelless}"}


_INITIALS = {word[0] for word in _OFTEN_MISSPELT}
_SLIPS = {slip: word for word in _OFTEN_MISSPELT for slip in _slips(word)}


@lru_cache(maxsize=4096)
def key_of(label: str) -> str:
    """What a label or header means, or nothing."""
    words = label.lower() if label.islower() and label.isalpha() else plain_words(label).lower()
    if words in LABELS or not 7 <= len(words) <= 17 or " " in words or words[0] not in _INITIALS:
        return LABELS.get(words, "")
    return min((_SLIPS[slip] for slip in _SLIPS.keys() & _slips(words)), default="")


def plain_words(key: str) -> str:
    """`fire_control`, `fireControl` and `Fire-control.` are all two words."""
    return " ".join(_BETWEEN_WORDS.sub(" ", key).split())


def unbroken(skill: str) -> str:
    """Without the hyphen of a word that was broken over two lines, as in "brawling par-ry"."""
    if "-" not in skill:
        return skill
    if usual_skill(skill):
        return usual_skill(skill) or skill
    known = {word for name in STATISTIC_OF for word in name.split()}
    return " ".join(whole if (whole := word.replace("-", "")) in known else word for word in skill.split())


def respelt(skill: str) -> str:
    """A usual skill that is misspelt by one letter, spelt right."""
    if usual_skill(skill) or not 8 <= len(skill) <= 30:
        return skill
    return next((_skill_slips()[slip] for slip in sorted(_slips(skill)) if slip in _skill_slips()), skill)


@cache
def _skill_slips() -> dict[str, str]:
    return {slip: skill for skill in STATISTIC_OF for slip in _slips(skill) if slip[0] != "-"}


def one_line(text: str) -> str:
    """Without the characters that would steer a terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def missing_statistics(statistics: Mapping[str, object]) -> tuple[str, ...]:
    """A creature has only three, and lacks nothing."""
    return () if set(statistics) == _CREATURE else tuple(s for s in STATISTICS if s not in statistics)
