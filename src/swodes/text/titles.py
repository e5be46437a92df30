"""Tells whether a line is a title."""

import re
from functools import lru_cache

from swodes.text.vocabulary import TERMS

_TITLE_SHAPE = re.compile(r"[\"“]?[^\W_](?:[^\n\t:;.,=|]|[.,](?=.)){1,58}(?<![-–\xad/+])")
_NOT_A_TITLE = re.compile(r"(?<![\w-])[0-9]+ ?[Dd](?![\w-])|[a-z]{3}\. |^[\W\d]*\w?$|^[0-9]+ [a-z]")
_LONG_LOWER_CASE = re.compile(r"(?<![^\s])(?!with|from|into|over|upon|without|versus)[a-z]{4}")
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
