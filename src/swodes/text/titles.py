"""Tells whether a line is a title."""

import re
from functools import lru_cache

from swodes.text.vocabulary import TERMS

_TITLE_SHAPE = re.compile(r"[\"“]?[^\W_](?:[^\n\t:;.,=|]|[.,](?=.)){1,58}(?<![-–\xad/+])")
_NOT_A_TITLE = re.compile(r"(?<![\w-])[0-9]+ ?[Dd](?![\w-])|[a-z]{3}\. |^[\W\d]*\w?$|^[0-9]+ [a-z]")
_LONG_LOWER_CASE = re.compile(r"(?<![^\s])(?!with|from|into|over|upon|without|versus)[a-z]{4}")
_ASIDE = re.compile(r"\([^()]*\)| [—–|·-] .*")
_CODE = re.compile(r"(?<![\w-])[0-9]+D(?![\w-])")
_SMALL = "of the and a an in on for with to at or de du des la le del der von van"
_SMALL_WORDS = frozenset(_SMALL.split())
_LONGEST_TITLE = 120
_TITLE_ROLES = ("weapon", "armour", "section", "identity", "notes")


def has_title_shape(line: str) -> bool:
    """Returns whether a line is short, is no sentence and holds no label or dice code, in any letter case."""
    return bool(_TITLE_SHAPE.fullmatch(line)) and not _NOT_A_TITLE.search(line)


@lru_cache(maxsize=4096)
def is_title(line: str) -> bool:
    """Returns whether a line reads as a title: short, in title case, and no part of a stat block."""
    if _LONG_LOWER_CASE.search(line) or not has_title_shape(line):
        return False
    term = TERMS.get(line.lower())
    return not term or term.role in _TITLE_ROLES


@lru_cache(maxsize=4096)
def may_be_title(line: str) -> bool:
    """Returns whether a line could be a title where one is expected, even in sentence case."""
    words = _ASIDE.sub("", line).split()
    if not words or len(line) > _LONGEST_TITLE or line[0].islower() or line[-1] in ",;!?-":
        return False
    bare = " ".join(words)
    if ": " in bare or _CODE.search(line) or not any(map(str.isalpha, bare)) or words[-1] in _SMALL_WORDS:
        return False
    if all(not word[0].islower() or word in _SMALL_WORDS for word in words):
        return len(words) <= 10
    return len(words) <= 6 and line[-1] != "."
