"""Says what the words of an entry mean: which part a label opens, and which words are skills or weapons."""

import re
from collections.abc import Mapping
from functools import lru_cache

from swodes.entries.excerpt import CODE, LEVEL
from swodes.rules.character import STATISTICS
from swodes.rules.scales import SCALE_DICE
from swodes.rules.skills import FORCE_SKILLS, usual_skill
from swodes.rules.weapons import weapon_skill_and_type
from swodes.text.vocabulary import key_of, plain_words, spellings_of, term_of

# These are keys of fields.
OPENERS = ("type", "craft", "model", "name")
COUNT_KEYS = ("points", "counts", "force points", "dark side points", "force sensitive", "credits")
KIT_KEYS = ("equipment", "weapons", "armour")
SKILL_KEYS = (*STATISTICS, "all", "skills", "force skills")
WEAPON_KEYS = frozenset(("arc", "fire control", "damage", "range", "weapon detail"))
SHARED_WITH_WEAPONS = frozenset(("crew", "skill", "scale"))
RATED_KEYS = (*STATISTICS, "foreign", "all", "hull", "maneuverability", "shields", "fire control", "damage")
SECTION_KEYS = ("skills", "force skills", "abilities", "powers", *KIT_KEYS, "sensors", "notes", "story")
# Only a vehicle has these. In a character's block the same words are skills or prose.
VEHICLE_KEYS = frozenset(
    ("hull", "maneuverability", "shields", "fire control", "crew skill", "sensors", "sensor", "crew", "arc")
)

# These are the vocabulary's keys, which `Field.term` gives.
DAMAGE_TERMS = ("damage", "stun damage", "ion damage")
PROTECTION_TERMS = ("armour", "physical", "energy")
ROLL_TERMS = tuple(f"{skill} difficulty" for skill in FORCE_SKILLS)
PROSE_TERMS = ("game notes", "notes", "description", "effect")
LONG_TERMS = frozenset((*PROSE_TERMS, "warning"))  # their values may run to paragraphs
POWER_TERMS = frozenset((*ROLL_TERMS, "required powers", "kept up", "time to use"))

# These are common in sentences, and rare in lists of skills or belongings.
PROSE_WORDS = frozenset(
    "the is are was were has have will can if they he she it you his her their who that when as each"  # noqa: SIM905
    " le les est il elle qui der die das ist er sie el los es que".split()
)
LISTS_THINGS = re.compile(
    r"(?i)(?<![a-z])(?:gear|equipment|weapon(?:s|ry)?|armou?r[sy]?|items?|tools?|goods|inventory|explosives?"
    r"|grenades?|prices?|shop|for sale|catalog(?:ue)?)(?![a-z])"
)
DIFFICULTY = r"(?:(?:very[\s_-]+)?(?:easy|difficult)|moderate|heroic)\b"
SCALES = "|".join(SCALE_DICE)
SCALE = re.compile(rf"(?i)\b({SCALES})\b")
RANGE_OF_CODES = re.compile(rf"\(?({CODE})(?: ?(?:[/–—-]|to|bis|a)? ?({CODE}))?")

_KEPT_KEYS = (*RATED_KEYS, *VEHICLE_KEYS, *SECTION_KEYS, "skill", "skill bonuses", "scale", "range", "total")
# The field's key for each of the vocabulary's keys that has one, and then for each of its roles.
_KEY_BY_TERM = {
    **{key: key for key in _KEPT_KEYS},
    **dict.fromkeys(("passive", "scan", "search", "focus"), "sensor"),
    **dict.fromkeys(("cover", "speed", "backup shields", "orneriness"), "detail"),
    **dict.fromkeys(("background", "personality", "objectives", "quote", "connection"), "story"),
    "stun damage": "weapon detail",
    "skill points": "points",
    "statistic total": "total",
}
_KEY_BY_ROLE = {"other statistic": "foreign"} | {role: role for role in ("weapon detail", "detail", "notes")}
_LONGEST_LABEL = 56

_NOTHING = frozenset(
    ("", "none", "no", "nil", "n/a", "null", "0", "aucun", "aucune", "kein", "keine", "ninguno", "ninguna")
)
# A creature that has one of these has picked it up, whereas its "blades" or "whip" may be its own.
_MADE_WEAPON = re.compile(r"(?i)vibro|(?:knife|knives|sword|dagger|axe|staff|baton|club|spear|stick)s?\b")


@lru_cache(maxsize=4096)
def field_key(label: str) -> str:
    """Returns the part of an entry that a label, header or record key opens, or an empty string."""
    term = term_of(label) if len(label) < _LONGEST_LABEL else None
    if not term or label.lower() == "scales":
        return ""
    own = term.key if term.role in ("count", "identity", "section") else ""
    return _KEY_BY_TERM.get(term.key) or _KEY_BY_ROLE.get(term.role, own)


def any_spelling(*keys: str) -> str:
    """Returns a pattern for the vocabulary's words for these keys, in every language."""
    return rf"(?:{'|'.join(spelling.replace(' ', '[ -]') for spelling in spellings_of(*keys))})"


def is_nothing(value: str) -> bool:
    """Returns whether a value says that there is none, as `None (unarmed)` and a dash do."""
    words, _, aside = value.rstrip(" .,;").partition("(")
    is_closed = not aside or aside.endswith(")")
    is_blank = not any(letter.isalnum() or letter in "#±¤" for letter in value)
    return is_blank or (is_closed and words.strip(" -–—~").lower() in _NOTHING)


def scale_in(words: str) -> str:
    """Returns the scale that the words name, in any language, or an empty string."""
    if found := SCALE.search(words):
        return found[1].lower()
    key = key_of(words)
    return key if key in SCALE_DICE else ""


@lru_cache(maxsize=4096)
def skill_named(words: str) -> str | None:
    """Returns the usual name of a skill, in any language and however it is spelt."""
    if usual := usual_skill(words):
        return usual
    term = term_of(words) if len(words) < _LONGEST_LABEL else None
    return usual_skill(term.key) if term and term.role in ("skill", "either") else None


def lists_skills(shape: str) -> bool:
    """Returns whether the text opens with two or more of the usual skills, each with a level."""
    names = [name.strip(" ,;:(") for name in re.split(LEVEL, shape[:300])[:-1]]
    if len(names) < 2 or len(names[0]) >= 45:
        return False
    return sum(bool(skill_named(name.partition(":")[0].partition("(")[0])) for name in names) > 1


def names_skills(shape: str) -> bool:
    """Returns whether the text opens with a usual skill that has no level, as a template's lists do."""
    first = re.split("[,;:(]", shape[:80].strip(" ,;:("))[0].rstrip(". ")
    return bool(skill_named(first) or skill_named(split_at_capitals(first)[0]))


def split_at_capitals(words: str) -> list[str]:
    """Returns the names in a list that has lost its line breaks, so that only capitals part them."""
    return re.split(r"(?<=[^\s:(/)]) +(?=(?:\(A\) )?[A-Z])", words)


@lru_cache(maxsize=1024)
def is_weapon_name(name: str, *, carried: bool = False) -> bool:
    """Returns whether it is a weapon's name. With `carried`, it must be a made thing and not a limb."""
    terms = [term for word in name.split()[:8] if (term := term_of(word))]
    if any(term.role == "weapon" and term.language != "en" for term in terms):
        return True
    skill = weapon_skill_and_type(name)[0]
    if carried and skill in ("brawling", "melee combat"):
        is_limb = any(term.key == "natural weapon" for term in terms)
        return not is_limb and bool(_MADE_WEAPON.search(name))
    return bool(skill)


def label_words(label: str) -> str:
    """Returns a header or a key as notes show it: `timeToUse` is `Time To Use`."""
    words = plain_words(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label.rstrip("*")))
    return words[:1].upper() + words[1:]


def is_range_of_levels(shape: str) -> bool:
    """Returns whether a value opens with a species' least and most, such as `2D/4D`."""
    found = RANGE_OF_CODES.match(shape)
    return bool(found and found[2] and found[1][0] == found[2][0] == "#")


def missing_statistics(statistics: Mapping[str, object]) -> tuple[str, ...]:
    """Returns the statistics that are lacking. A creature has only three, and lacks none."""
    missing = tuple(name for name in STATISTICS if name not in statistics)
    return () if missing == ("knowledge", "mechanical", "technical") else missing
