"""Finds how many there are of a character or vehicle, from the prose just above its stat block."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from swodes.entries.entry import Entry
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import PROSE_WORDS
from swodes.entries.titles import NUMBERS, SMALL_WORDS, number_in

_AMOUNTS = {
    "a pair of": 2,
    "a couple of": 2,
    "a trio of": 3,
    "half a dozen": 6,
    "a dozen": 12,
    "two dozen": 24,
}
# A number after "to" or "or" ends a range, and one beside "hundred" is part of another. Neither is a count.
_COUNTED = re.compile(
    rf"(?i)(?<![\w,.–/+-])(?<!\b(?:to|or) )({'|'.join((*_AMOUNTS, *NUMBERS))}|[0-9]{{1,2}})"
    r"(?! (?:hundred|thousand|million|dozen|score)\b)(?=((?: [\w'’-]+){1,4}))"
)
# After these words a number tells what such beings do, or counts only a part of those who are here.
_IN_GENERAL = re.compile(
    r"\b(?:if|when|whenever|every|each|per|than|often|usually|between|groups? of)\b[^.:]*\Z"
    r"|\b(?:(?:squad|team|pair|patrol|flight|wave|unit|pack|band)s of|(?:hundred|thousand)(?: and)?) \Z"
)
_PLURALS = (
    ("men", "man"),
    ("ies", "y"),
    ("ves", "f"),
    ("sses", "ss"),
    ("ches", "ch"),
    ("ss", "ss"),
    ("s", ""),
)
# "Six pirates" are six of a Pirate Raider, but not of a Pirate Captain.
_RANK_AND_FILE = frozenset(
    ("raider", "rider", "thug", "grunt", "trooper", "soldier", "guard", "warrior", "crew", "gang")
)
_REACH = 400  # characters of prose


def with_head_counts(book: RatedText, entries: Sequence[Entry], start: int) -> Iterator[Entry]:
    """Yields the entries, with a count of six for the pirates under "Six pirates on speeder bikes".

    Blocks that follow each other with nothing between them share the prose above the first.
    """
    scene = ""
    for entry in entries:
        above = book.shape[max(start, entry.start - _REACH) : entry.start].strip()
        scene = "" if book.marks.get(entry.start) == "heading" and not above else above or scene
        start = max(start, entry.end)
        yield _counted_entry(entry, scene) if entry.kind in ("character", "vehicle") else entry


def _counted_entry(entry: Entry, scene: str) -> Entry:
    """Returns the entry with the count from its title, or else from the prose under or above that."""
    if entry.title.number > 1:
        return entry
    lead = " ".join(field.value.shape for field in entry.fields if field.key == "lead")
    number = _number_of(entry.title.name, lead[-_REACH:]) or _number_of(entry.title.name, scene) or 1
    return replace(entry, title=entry.title._replace(number=number))


def _number_of(name: str, prose: str) -> int:
    """Returns the number that the prose gives for those with this name, or 0 if it gives none or several."""
    words = list(map(_singular, _noun_phrase(name.removeprefix("The ").split())))
    nouns = set(words if _RANK_AND_FILE.intersection(words[-1:]) else words[-1:])
    prose = prose.lower()
    is_mentioned = any(noun[:-2] in prose for noun in nouns)
    numbers = {number for number, noun in _counted(prose) if noun in nouns} if is_mentioned else set()
    return numbers.pop() if len(numbers) == 1 else 0


def _counted(prose: str) -> Iterator[tuple[int, str]]:
    """Yields each number in the prose that counts something, with the singular of what it counts."""
    prose = " ".join(prose.split())
    for found in _COUNTED.finditer(prose):
        plural = next((word for word in _noun_phrase(found[2].split()) if word != _singular(word)), "")
        if not _IN_GENERAL.search(prose, max(0, found.start() - 40), found.start()):
            yield _AMOUNTS.get(found[1]) or number_in(found[1]) or 1, _singular(plural)


def _noun_phrase(words: list[str]) -> list[str]:
    """Returns the words before the first such as "on" or "are", in lower case."""
    lower = (word.lower().strip(",") for word in words)
    return list(takewhile(lambda word: word not in SMALL_WORDS and word not in PROSE_WORDS, lower))


def _singular(word: str) -> str:
    plural, singular = next((pair for pair in _PLURALS if word.endswith(pair[0])), ("", ""))
    return word.removesuffix(plural) + singular
