"""The one vocabulary of labels, read from `vocabulary.tsv`, and the one repair of their misspellings."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple, cast

from swodes.rules.skills import ADVANCED_SKILLS, ALIASES, FORCE_SKILLS, STATISTIC_OF

Role = Literal[
    "statistic",
    "other statistic",  # of another D6 game, such as Reflexes
    "all",  # "All stats are 2D"
    "skill",
    "general",  # skills or statistics as a class
    "damage",
    "body",  # what resists damage, or a rider
    "weapon",
    "device",  # its code joins another roll
    "armour",
    "either",  # a skill on a character, and a device on a ship
    "budget",
    # No dice code belongs to the rest.
    "count",
    "identity",
    "section",
    "weapon detail",
    "power detail",
    "detail",
    "notes",
]

LONGEST_LABEL = 5  # words


class Term(NamedTuple):
    """What a label means."""

    key: str
    role: Role
    language: str = "en"
    everyday: bool = False  # also a common word, as in "1D per round"


_BETWEEN_WORDS = re.compile(r"[_\-.:?/'’]|(?<=[a-z]{2})(?=[A-Z][a-z])")
_SHORT_BUT_OFTEN_MISSPELT = ("shields", "sensors", "damage", "passive", "control", "gunnery")
_MISSPELT_ROLES = ("statistic", "skill", "damage", "body", "device", "either")
_PLURAL_ROLES = ("weapon", "skill", "armour")


def plain_words(label: str) -> str:
    """Returns a key or label as spaced words: `fire_control` and `fireControl` are both two."""
    is_plain = label.islower() and label.replace(" ", "").isalpha()
    return " ".join((label if is_plain else _BETWEEN_WORDS.sub(" ", label)).split())


def fold(text: str) -> str:
    """Returns the text in lower case, with no accents, ligatures or soft hyphens."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().replace("œ", "oe").replace("\xad", ""))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _rows() -> Iterator[tuple[str, Term]]:
    for name in (*STATISTIC_OF, *FORCE_SKILLS, *ADVANCED_SKILLS, *ALIASES):
        yield name, Term(ALIASES.get(name, name), "skill")
    for line in Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines():
        if line and line[0] != "#":
            role, key, language, *listed = line.split("\t")
            own = [key] if language == "en" else []
            for spelling in (*own, *(listed[0].split(", ") if listed else ())):
                yield spelling, Term(key, cast(Role, role), language, spelling[-1] == "?")


# Each folded spelling and its meaning. Of two rows with one spelling, the later holds.
TERMS: Mapping[str, Term] = {fold(plain_words(spelling)): term for spelling, term in _rows()}


@lru_cache(maxsize=8192)
def term_of(label: str) -> Term | None:
    """Returns the meaning of a whole label, header or record key, however it is spelt or misspelt."""
    term = _look_up(fold(plain_words(label)))
    return term or (_look_up(fold(plain_words(label.replace("-", "")))) if "-" in label else None)


def key_of(label: str) -> str:
    """Returns the canonical key of a whole label, or an empty string."""
    term = term_of(label)
    return term.key if term else ""


def term_ending(words: Sequence[str]) -> tuple[Term, int] | None:
    """Returns the longest label that these folded words end with, and its number of words."""
    for count in range(min(LONGEST_LABEL, len(words)), 0, -1):
        if term := _look_up(" ".join(words[-count:])):
            return term, count
    return None


@lru_cache(maxsize=16384)
def may_end_label(word: str) -> bool:
    """Returns whether some label ends with this folded word, more quickly than `term_ending` could."""
    known = _last_words()
    return word in known or word.removesuffix("s") in known or _respell_word(word) in known


@lru_cache(maxsize=16384)
def may_start_label(word: str) -> bool:
    """Returns whether some label starts with this folded word."""
    known = _first_words()
    return word in known or word.removesuffix("s") in known or _respell_word(word) in known


def keys_with(*roles: Role) -> frozenset[str]:
    """Returns the keys of all terms that have one of these roles."""
    return frozenset(term.key for term in TERMS.values() if term.role in roles)


def spellings_of(*keys: str) -> list[str]:
    """Returns the folded spellings of these keys, the longest first."""
    return sorted((spelling for spelling, term in TERMS.items() if term.key in keys), key=len, reverse=True)


@lru_cache(maxsize=16384)
def _look_up(phrase: str) -> Term | None:
    if term := TERMS.get(phrase):
        return term
    if phrase.endswith("s") and (term := TERMS.get(phrase[:-1])) and term.role in _PLURAL_ROLES:
        return term
    if term := TERMS.get(" ".join(map(_respell_word, phrase.split()))):
        return term
    if (
        " " in phrase and 16 <= len(phrase) <= 30 and phrase.partition(" ")[0] in label_words()
    ):  # a long skill's name, with a slip in a short word
        return next((_skills_by_slip()[slip] for slip in _slips(phrase) if slip in _skills_by_slip()), None)
    return None


@lru_cache(maxsize=16384)
def _respell_word(word: str) -> str:
    if not 6 <= len(word) <= 20 or word in label_words():
        return word
    meant = min((_by_slip()[slip] for slip in _slips(word) if slip in _by_slip()), default=word)
    # "Damaged" and "sensory" are other words, not slips.
    return word if word.endswith(("ed", "er", "ory")) and not meant.endswith(word[-2:]) else meant


def _slips(word: str) -> list[str]:
    """Returns forms that two words share if they differ by a letter, a swap or (if long) their vowels."""
    slips = [word, *(word[:at] + word[at + 1 :] for at in range(1, len(word)))]
    return [*slips, "-" + re.sub("[aeiou]", "", word)] if len(word) > 11 else slips


@cache
def label_words() -> frozenset[str]:
    """Returns every folded word that is part of some label."""
    return frozenset(word for spelling in TERMS for word in spelling.split())


@cache
def _first_words() -> frozenset[str]:
    return frozenset(spelling.partition(" ")[0] for spelling in TERMS)


@cache
def _last_words() -> frozenset[str]:
    return frozenset(spelling.rpartition(" ")[2] for spelling in TERMS)


@cache
def _skills_by_slip() -> dict[str, Term]:
    names = (name for name in STATISTIC_OF if " " in name and len(name) > 16)
    return {slip: Term(name, "skill") for name in names for slip in _slips(name)[:-1]}


@cache
def _by_slip() -> dict[str, str]:
    words = {
        word
        for spelling, term in TERMS.items()
        if term.role in _MISSPELT_ROLES and term.language == "en" and term.key != "other skill"
        for word in spelling.split()
        if len(word) >= 8 or word in _SHORT_BUT_OFTEN_MISSPELT
    }
    return {slip: word for word in sorted(words, reverse=True) for slip in _slips(word)}
