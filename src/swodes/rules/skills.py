"""The base game's usual skill names, and the other ways in which they are written."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

# fmt: off
SKILLS: Mapping[str, tuple[str, ...]] = {
    "dexterity": (
        "archaic guns", "blaster", "blaster artillery", "bowcaster", "bows", "brawling parry", "dodge",
        "firearms", "grenade", "lightsaber", "melee combat", "melee parry", "missile weapons", "pick pocket",
        "running", "thrown weapons", "vehicle blasters",
    ),
    "knowledge": (
        "alien species", "bureaucracy", "business", "cultures", "intimidation", "languages",
        "law enforcement", "planetary systems", "scholar", "streetwise", "survival", "tactics", "value",
        "willpower",
    ),
    "mechanical": (
        "archaic starship piloting", "astrogation", "beast riding", "capital ship gunnery",
        "capital ship piloting", "capital ship shields", "communications", "ground vehicle operation",
        "hover vehicle operation", "jet pack operation", "powersuit operation", "repulsorlift operation",
        "rocket pack operation", "sensors", "space transports", "starfighter piloting", "starship gunnery",
        "starship shields", "swoop operation", "walker operation",
    ),
    "perception": (
        "bargain", "command", "con", "forgery", "gambling", "hide", "investigation", "persuasion", "search",
        "sneak",
    ),
    "strength": ("brawling", "climbing/jumping", "lifting", "stamina", "swimming"),
    "technical": (
        "armor repair", "blaster repair", "capital ship repair", "capital ship weapon repair",
        "computer programming/repair", "demolitions", "droid programming", "droid repair", "equipment repair",
        "first aid", "ground vehicle repair", "hover vehicle repair", "lightsaber repair",
        "repulsorlift repair", "security", "space transports repair", "starfighter repair",
        "starship weapon repair", "walker repair",
    ),
}
FORCE_SKILLS = ("control", "sense", "alter")

# Each advanced skill, and the prerequisites to whose rolls it is added.
ADVANCED_SKILLS: Mapping[str, tuple[str, ...]] = {
    "medicine": ("first aid",),
    "capital ship engineering": ("capital ship repair",),
    "droid engineering": ("droid programming", "droid repair"),
    "space transports engineering": ("space transports repair",),
    "starfighter engineering": ("starfighter repair",),
}

# First-edition names and common spellings. Spacing, punctuation and a last "s" never matter.
ALIASES: Mapping[str, str] = {
    "alien races": "alien species", "aliens": "alien species", "archaic firearms": "archaic guns",
    "astronavigation": "astrogation", "bargaining": "bargain", "beast handling": "beast riding",
    "beaurocracy": "bureaucracy", "bureacracy": "bureaucracy", "brawl": "brawling",
    "brawl parry": "brawling parry",
    "capital starship gunnery": "capital ship gunnery", "capital starship piloting": "capital ship piloting",
    "capital starship repair": "capital ship repair", "capital starship shields": "capital ship shields",
    "capital ship weapons repair": "capital ship weapon repair",
    "capital starship weapon repair": "capital ship weapon repair",
    "climb": "climbing/jumping", "climbing": "climbing/jumping", "climb/jump": "climbing/jumping",
    "jump": "climbing/jumping", "jumping": "climbing/jumping", "comms": "communications",
    "computer programming": "computer programming/repair", "computer repair": "computer programming/repair",
    "computer programming and repair": "computer programming/repair",
    "computers": "computer programming/repair", "droid programming/repair": "droid programming",
    "gamble": "gambling", "heavy weapons": "vehicle blasters", "hide/sneak": "sneak",
    "intimidate": "intimidation", "lift": "lifting", "melee": "melee combat", "melee weapons": "melee combat",
    "persuade": "persuasion", "pickpocketing": "pick pocket", "sneaking": "sneak", "stealth": "sneak",
    "space transport piloting": "space transports", "space transports piloting": "space transports",
    "space transport repair": "space transports repair", "starship piloting": "starfighter piloting",
    "starship repair": "starfighter repair", "starship weapons repair": "starship weapon repair",
    "swim": "swimming", "throwing": "thrown weapons",
}

# Short for a word of any skill's name.
_SHORT = {
    "cap": "capital", "comp": "computer", "op": "operation", "ops": "operation", "prog": "programming",
    "prgm": "programming", "prgrm": "programming", "rep": "repair", "armour": "armor",
    "lightsabre": "lightsaber",
}

# First-edition skills that were later split. Whoever has one rolls it for every part.
JOINED: Mapping[str, tuple[str, ...]] = {
    "droid programming/repair": ("droid programming", "droid repair"),
    "heavy weapons": ("vehicle blasters", "blaster artillery"),
    "hide/sneak": ("hide", "sneak"),
    "starship piloting": ("starfighter piloting", "space transports"),
    "starship repair": ("starfighter repair", "space transports repair"),
}

# What books call a skill, or several, where that is not simply the end of their names. See `fitting`.
_SHIP_PILOTING = (
    "starfighter piloting", "space transports", "capital ship piloting", "archaic starship piloting",
)
_DRIVING = (
    "repulsorlift operation", "ground vehicle operation", "hover vehicle operation", "swoop operation",
    "walker operation",
)
_STEERED_WITH = {
    "swoop": "swoop operation", "walker": "walker operation", "speeder": "repulsorlift operation",
    "landspeeder": "repulsorlift operation", "speeder bike": "repulsorlift operation",
    "repulsorlift": "repulsorlift operation", "freighter": "space transports",
}
_LOOSE_NAMES: Mapping[str, tuple[str, ...]] = {
    **{
        f"{craft} {verb}": (skill,)
        for craft, skill in _STEERED_WITH.items() for verb in ("piloting", "driving", "riding", "operation")
    },
    "piloting": _SHIP_PILOTING, "pilot": _SHIP_PILOTING, "flying": _SHIP_PILOTING,
    "driving": _DRIVING, "vehicle operation": _DRIVING,
    "repulsorlift": ("repulsorlift operation",), "swoop": ("swoop operation",),
    "ship repair": ("starfighter repair", "space transports repair", "capital ship repair"),
    "vehicle repair": (
        "repulsorlift repair", "ground vehicle repair", "hover vehicle repair", "walker repair",
    ),
    "programming": ("computer programming/repair", "droid programming"),
    "slicing": ("computer programming/repair",), "hacking": ("computer programming/repair",),
    "navigation": ("astrogation",), "tracking": ("search",), "bluff": ("con",), "disguise": ("con",),
    "leadership": ("command",),
}
# fmt: on

STATISTIC_OF: Mapping[str, str] = {name: statistic for statistic, names in SKILLS.items() for name in names}

_ADVANCED_MARK = re.compile(r"\(a\)|\(advanced\)")
_WORD = re.compile(r"[^\W_]+")


def tidy(name: str) -> str:
    """A name as it is stored: lower case, singly spaced, and `skill: speciality` for a specialisation."""
    return ": ".join(" ".join(part.split()) for part in name.lower().split(":"))


def _key(name: str) -> str:
    return "".join(_SHORT.get(word, word) for word in _WORD.findall(name)).removesuffix("s")


_USUAL = {_key(name): name for name in (*STATISTIC_OF, *FORCE_SKILLS, *ADVANCED_SKILLS)} | {
    _key(alias): name for alias, name in ALIASES.items()
}
_JOINED = {_key(name): parts for name, parts in JOINED.items()}
_STATISTICS = {name[:size]: name for name in SKILLS for size in (3, 4, len(name))}


@lru_cache(maxsize=1024)
def usual_skill(name: str) -> str | None:
    """The usual name of a skill, however it is spelt; None for a custom skill or a specialisation."""
    return None if ":" in name else _USUAL.get(_key(_ADVANCED_MARK.sub("", name.lower())))


def usual_statistic(name: str) -> str | None:
    """`Dexterity` or `dex` as `dexterity`; None for anything else."""
    return _STATISTICS.get(name.strip().lower().removesuffix("."))


def split_advanced(name: str) -> tuple[str, bool]:
    """The tidied name without its `(A)`, and whether it had one."""
    bare, marks = _ADVANCED_MARK.subn("", name.lower())
    return tidy(bare), bool(marks)


@lru_cache(maxsize=1024)
def canonical(name: str) -> str:
    """What all spellings of a name share: `Blasters:Heavy Pistol` is `blaster: heavy pistol`."""
    skill, colon, speciality = split_advanced(name)[0].partition(": ")
    return (usual_skill(skill) or skill) + colon + speciality


@lru_cache(maxsize=1024)
def covered(name: str) -> tuple[str, ...]:
    """The canonical names for which a skill of this name is rolled."""
    return _JOINED.get(_key(name.lower())) or (canonical(name),)


def is_same_skill(one: str, other: str) -> bool:
    """Says whether both are one skill or its specialisations."""
    return canonical(other).partition(":")[0] in covered(one.partition(":")[0])


def ends_with(skill: str, short_name: str) -> bool:
    """Returns whether a skill's name ends with the words of a shorter one, however they are spelt."""
    return _key(short_name) in _endings(skill)


@lru_cache(maxsize=1024)
def _endings(skill: str) -> frozenset[str]:
    words = _WORD.findall(skill)
    return frozenset(_key(" ".join(words[at:])) for at in range(1, len(words)))


@cache
def _skills_by_ending() -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for skill in (*STATISTIC_OF, *ADVANCED_SKILLS):
        for ending in _endings(skill):
            found[ending] = (*found.get(ending, ()), skill)
    return found


@lru_cache(maxsize=1024)
def fitting(name: str) -> tuple[str, ...]:
    """Returns the usual skills that a short name such as `shields` may mean. A full name gives none."""
    name = tidy(name)
    if usual_skill(name) or usual_statistic(name):
        return ()
    return _LOOSE_NAMES.get(name) or _skills_by_ending().get(_key(name), ())


def is_about_steering(name: str) -> bool:
    """Returns whether a short name, such as `piloting` or `driving`, means steering whatever one is in."""
    return fitting(name) in (_SHIP_PILOTING, _DRIVING)


def is_about_driving(name: str) -> bool:
    """Returns whether a short name means steering something on the ground, and so never a starship."""
    return fitting(name) == _DRIVING


def nearest(name: str, also: Iterable[str] = ()) -> str | None:
    """The skill or statistic that a mistyped name most likely means, among the usual ones and `also`."""
    from difflib import get_close_matches

    wanted = tidy(name)[:80]
    means = {known: known for known in (*also, *STATISTIC_OF, *FORCE_SKILLS, *ADVANCED_SKILLS, *SKILLS)}
    means = {**ALIASES, **means}
    if close := get_close_matches(wanted, means, n=1, cutoff=0.75):
        return means[close[0]]
    close = [known for known in means.values() if len(wanted) > 2 and known.startswith(wanted)]
    close = close or get_close_matches(wanted, means, n=1, cutoff=0.6)
    return means[close[0]] if close else None


def suggestion(name: str, also: Iterable[str] = ()) -> str:
    """A "Did you mean" sentence to add to an error, or nothing."""
    return f" Did you mean {near}?" if (near := nearest(name, also)) else ""
