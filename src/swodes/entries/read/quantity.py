"""Reads how many a character has of an item in its equipment."""

import re

from swodes.entries.excerpt import Excerpt, join
from swodes.entries.terms import is_weapon_name
from swodes.rules.quantities import (
    NUMBER,
    can_be_counted,
    is_plural,
    names_a_supply,
    number_of,
    singular,
    split_count,
)

# Both match in a description's shape, where a rating is masked and so is never taken for a count.
_TIMES = re.compile(
    r"(?i)(?:\A|[,;] |(?<=\)) ?)\(?(?:[x×] ?|(?:qty|quantity)[.:]? )([1-9][0-9]{0,2})\)?(?=[,;] | \(|\Z)"
)
_BARE = re.compile(rf"(?i)\A\(?({NUMBER})(?: each)?\)?(?=[,;] | \(|\Z)|(?<=\)) ?\(({NUMBER})\)\Z")
_ASIDE = re.compile(rf"(?i)(.*\S) ?\(([x×]? ?{NUMBER})\)")
_MOST_OF_A_SINGULAR = 9  # a larger number after "comlink" is its price or its range
_MOST_OF_A_PLURAL = 50


def take_quantity(name: str, description: Excerpt) -> tuple[str, Excerpt, int]:
    """Returns the name of one item, its description without the count, and the count."""
    if aside := _ASIDE.fullmatch(name):  # as in "grenades (2) (5D)"
        one, _, count = take_quantity(aside[1], Excerpt(aside[2]))
        if count > 1:
            return one, description, count
    one, count = split_count(name)
    if one != name or not can_be_counted(name):
        return one, description, count
    found = _TIMES.search(description.shape)
    if not found:
        found = _BARE.search(description.shape)
        if not found or number_of(description.group(found).text) > _most_after(name):
            return name, description, 1
    rest = join("", (description[: found.start()], description[found.end() :])).strip(" ,;")
    is_bracketed = re.fullmatch(r"\([^()]*\)", rest.shape)
    return singular(name), rest[1:-1] if is_bracketed else rest, number_of(description.group(found).text)


def _most_after(name: str) -> int:
    """Returns the largest bare number that counts this item. After a gun it is the shots that it holds."""
    if is_plural(name) or names_a_supply(name):
        return _MOST_OF_A_PLURAL
    return 0 if is_weapon_name(name) else _MOST_OF_A_SINGULAR
