"""Reads the words that a check is made of: names of skills, difficulties and numbers."""

import re
from functools import lru_cache
from typing import NamedTuple

from swodes.entries.terms import DIFFICULTY
from swodes.rules.skills import covered, fitting, usual_skill
from swodes.text.vocabulary import LONGEST_LABEL, fold, may_end_label, term_of

NUMBER = r"[1-9][0-9]?(?![0-9]|[.,/][0-9]|[ ]?(?:[Dd]\b|%)|[Dd][+0-9]|[a-z])"

_WORD = re.compile(r"\s*+(?:\([Aa]\)\s*+)?([^\W\d_]++(?:-[a-z]++)?)(\s*+/)?")
_WORD_START = re.compile(r"(?<![\w'’])(?=[^\W\d_])")
_SPECIALITY = re.compile(
    r"\s*:\s*(?:[\w-]+\s+){1,3}?(?=(?:skill\s+)?(?:roll|check|test))"
    rf"|\s*\((?![^)]*\b(?i:{DIFFICULTY}))[a-zA-Z /-]{{1,30}}\)"
)
_OR = re.compile(r"(?i)\s*,?\s+or\s+(?:an?\s+)?|\s*/\s*|\s*,\s*")
_LETTERS = re.compile(r"[^\W\d_]+")
_LONGEST_WORD = 20
_MOST_SKILLS = 4  # that one check allows
_LONGEST_LIST = 70  # characters in their names


class Skills(NamedTuple):
    """A skill and those that the book allows in its place, with the offsets of their names."""

    names: tuple[str, ...]
    start: int
    end: int


def skills_at(text: str, start: int) -> Skills | None:
    """Returns the skills whose names start at an offset."""
    names: list[str] = []
    at = end = start
    while len(names) < _MOST_SKILLS and (skill := _skill_at(text, at)):
        names += skill.names
        speciality = _SPECIALITY.match(text, skill.end)
        end = skill.end + len(speciality[0].rstrip() if speciality else "")
        if not (parting := _OR.match(text, end)):
            break
        at = parting.end()
    return Skills(tuple(dict.fromkeys(names)), start, end) if names else None


def skills_before(text: str, end: int) -> Skills | None:
    """Returns the skills whose names end at an offset, or just before the word "skill" that ends there."""
    first = max(end - _LONGEST_LIST, 0)
    end = first + len(text[first:end].rstrip().removesuffix("skill").rstrip())
    if not _may_end_skill(text[first:end]):
        return None
    for word in _WORD_START.finditer(text, first, end):
        words = text[word.start() : end]
        if (skills := skills_at(words, 0)) and skills.end == len(words):
            return Skills(skills.names, word.start(), end)
    return None


def _may_end_skill(words: str) -> bool:
    """Returns whether the words end as a skill or its speciality might, which is quick to tell."""
    last = _LETTERS.findall(words[-_LONGEST_WORD:])[-1:]
    return words.endswith(")") or any(may_end_label(fold(word)) or usual_skill(word) for word in last)


def _skill_at(text: str, start: int) -> Skills | None:
    """Returns the skill with the longest name that starts at an offset."""
    at, longest = start, None
    for _ in range(LONGEST_LABEL):
        if not (word := _WORD.match(text, at)):
            break
        if names := _usual_names(text[start : word.end(1)]):
            longest = Skills(names, start, word.end(1))
        at = word.end()
    return longest


@lru_cache(maxsize=4096)
def _usual_names(words: str) -> tuple[str, ...]:
    """Returns the usual name of a skill or statistic. A first-edition skill gives each of its parts."""
    name = " ".join(re.sub(r"\([Aa]\)", "", re.sub(r"\s*/\s*", "/", words)).split())
    term = term_of(name)
    if term and term.role == "statistic":
        return (term.key,) if not term.everyday or name.isupper() else ()
    if usual := usual_skill(name):
        return (usual, *(part for part in covered(name) if part != usual))
    return _other_names(name)


def _other_names(name: str) -> tuple[str, ...]:
    """Returns the name of a skill that is short, translated or of another game, or else nothing."""
    if " " in name and fitting(name):
        return (name.lower(),)
    term = term_of(name)
    if not term or term.role not in ("skill", "either", "other statistic") or term.key == "initiative":
        return ()
    return (name.lower(),) if term.key == "other skill" or fitting(name) else (term.key,)
