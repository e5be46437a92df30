"""Telling a droid from a living character, since it is mended in another way."""

import re

from swodes.rules.character import Character

# The word must end its phrase: a "droid hunter" is no droid.
_DROID = re.compile(r"\b(?:droids?|astromech)\s*(?:$|[(),;/\d])", re.IGNORECASE)


def is_droid(character: Character) -> bool:
    """Says whether its species is a droid or, with no species given, whether its type or its name is."""
    if character.species:
        return "droid" in character.species.lower()
    return any(_DROID.search(words) for words in (character.type, character.name))
