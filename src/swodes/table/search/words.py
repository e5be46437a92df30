"""How typed words match text: whatever their case, accents and apostrophes, and as the starts of words."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from itertools import pairwise

from swodes.text.structure import Span

MOST_QUERY = 200  # characters
_MOST_WORDS = 12
_EXCERPT, _LEAD = 160, 50  # characters in all, and before the first match

_APOSTROPHES = "'’‘ʼʻ`´′"
_UNSEEN = "\u00ad\u200b\u0300-\u036f"  # soft hyphens, spaces of no width, and accents typed apart
_TO_APOSTROPHE = str.maketrans(dict.fromkeys(_APOSTROPHES, "'") | dict.fromkeys("\u00ad\u200b", ""))
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_BROKEN_WORD = re.compile(r"\b\w+(?:(?:'|-\r?\n)\w+)+")
_BETWEEN_LETTERS = rf"(?:[{_APOSTROPHES}{_UNSEEN}]|-\r?\n)*"


def query_words(query: str) -> list[str]:
    return _WORD.findall(_normalise(query[:MOST_QUERY]))[:_MOST_WORDS]


def indexed_text(text: str) -> str:
    """The text for the index, followed by the unbroken spelling of each word such as "twi'lek"."""
    text = _normalise(text)
    broken = _BROKEN_WORD.findall(text) if "'" in text or "-\n" in text or "-\r" in text else ()
    return " ".join([text, *(re.sub(r"\W", "", word) for word in broken)])


def find_phrase(query: str, text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """Each place that holds the query's words in their order."""
    return _find(r"[\W_]{1,40}".join(map(_word_pattern, query_words(query))), text, start, end)


def find_words(query: str, text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The places of the whole query or, failing that, of each of its words."""
    either = "|".join(map(_word_pattern, sorted(query_words(query), key=len, reverse=True)))
    return find_phrase(query, text, start, end) or _find(either, text, start, end)


def excerpt(query: str, text: str) -> list[str]:
    """A line or two of the text around its first match, in pieces of which every second one is a match."""
    text = " ".join(text.split())
    found = find_words(query, text)
    first = found[0][0] if found else 0
    start = text.find(" ", first - _LEAD, first) + 1 if first > _LEAD and len(text) > _EXCERPT else 0
    start = start if first - start <= _EXCERPT // 2 or len(text) <= _EXCERPT else first
    end = (
        len(text)
        if len(text) <= start + _EXCERPT
        else max(text.rfind(" ", 0, start + _EXCERPT), start + _EXCERPT // 2)
    )
    edges = [start, *(edge for span in found if span[1] <= end for edge in span), end]
    pieces = [text[at:to] for at, to in pairwise(edges)]
    pieces[0] = "…" * bool(start) + pieces[0]
    pieces[-1] += "…" * (end < len(text))
    return pieces


def _find(pattern: str, text: str, start: int, end: int | None) -> list[Span]:
    if not pattern:
        return []
    matches = re.compile(rf"(?<![^\W_])(?:{pattern})", re.IGNORECASE).finditer
    return [match.span() for match in matches(text, start, len(text) if end is None else end)]


def _normalise(text: str) -> str:
    return (
        text
        if text.isascii() and "`" not in text
        else unicodedata.normalize("NFKC", text.translate(_TO_APOSTROPHE))
    )


@lru_cache(maxsize=64)
def _word_pattern(word: str) -> str:
    letters = (_without_accent(letter) for letter in word if letter != "'")
    return _BETWEEN_LETTERS.join(f"[{re.escape(letter)}{_accented().get(letter, '')}]" for letter in letters)


def _without_accent(letter: str) -> str:
    bare = unicodedata.normalize("NFD", letter.lower())[0]
    return bare if bare.isascii() else letter


@cache
def _accented() -> dict[str, str]:
    """The accented forms of each Latin letter."""
    forms = defaultdict[str, str](str)
    for letter in map(chr, [*range(0xC0, 0x250), *range(0x1E00, 0x1F00)]):
        forms[_without_accent(letter)] += letter
    return forms
