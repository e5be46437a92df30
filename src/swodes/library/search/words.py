"""How typed words match text: whatever their case, accents and apostrophes, and as the starts of words."""

import re
import unicodedata
from itertools import pairwise

from swodes.text.structure import Span

MOST_QUERY = 200  # characters
_MOST_WORDS = 12
_EXCERPT, _LEAD = 160, 50  # characters in all, and before the first match

_APOSTROPHES = "'’‘ʼʻ`´′"
_UNSEEN = "\u00ad\u200b"  # soft hyphens, and spaces of no width
_TO_APOSTROPHE = str.maketrans(dict.fromkeys(_APOSTROPHES, "'") | dict.fromkeys(_UNSEEN, ""))
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_BROKEN_WORD = re.compile(r"\b\w++(?:'\w++)+")
_BETWEEN_LETTERS = "'*+"


class _Folding(dict[int, str]):
    """For `str.translate`: one character for each, so that offsets stay. What is ignored becomes `'`."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        lower = character.lower()[0]
        bare = unicodedata.normalize("NFD", lower)[0]
        is_ignored = character in _APOSTROPHES + _UNSEEN or unicodedata.combining(character)
        self[code] = "'" if is_ignored else bare if bare.isascii() else lower
        return self[code]


_FOLDED = _Folding()


def query_words(query: str) -> list[str]:
    return _WORD.findall(_normalise(query[:MOST_QUERY]))[:_MOST_WORDS]


def indexed_text(text: str) -> str:
    """The text for the index, followed by the unbroken spelling of each word such as "twi'lek"."""
    text = _normalise(text)
    broken = _BROKEN_WORD.findall(text) if "'" in text else ()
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
    before = max(0, start - 1)  # to tell whether a word begins at `start`
    folded = text[before:end].translate(_FOLDED)
    matches = re.compile(rf"(?<![^\W_])(?:{pattern})").finditer(folded, start - before)
    return [(before + match.start(), before + match.end()) for match in matches]


def _normalise(text: str) -> str:
    return (
        text
        if text.isascii() and "`" not in text
        else unicodedata.normalize("NFKC", text.translate(_TO_APOSTROPHE))
    )


def _word_pattern(word: str) -> str:
    return _BETWEEN_LETTERS.join(map(re.escape, word.translate(_FOLDED).replace("'", "")))
