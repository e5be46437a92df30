"""Find in one book: every place that holds the words, and the one that is shown."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from swodes.library.converted_book import ConvertedBook
from swodes.library.search.words import MOST_QUERY, excerpt, find_phrase, find_words
from swodes.reading.findings import converted_span
from swodes.text.shown import shown_text
from swodes.text.structure import Span

MOST_HITS = 2000
_LISTED = 40
_AROUND = 80  # characters


class Listed(NamedTuple):
    start: int
    page: int
    pieces: list[str]  # every second one is the words


class Found(NamedTuple):
    hits: list[Span]
    shown: int  # its position among them
    listed: list[Listed]  # the hits near the one that is shown


def find_in_book(converted: ConvertedBook, words: str, start: int) -> Found:
    """Returns the hits. The one that is shown is the first at or after `start`, going round at the end."""
    hits = list(islice(_hits(converted, words), MOST_HITS))
    index = bisect_left(hits, (start,)) % len(hits) if hits else 0
    near = hits[index // _LISTED * _LISTED :][:_LISTED]
    return Found(hits, index, [_listed(converted, words, hit) for hit in near])


def words_in_book(converted: ConvertedBook, words: str, span: Span) -> list[Span]:
    """Returns the origins of the words, together or else apart, between two origins."""
    shown = shown_text(converted.structure)
    return [shown.origin_span(*hit) for hit in find_words(words, shown.printed, *shown.span(*span))]


def _hits(converted: ConvertedBook, words: str) -> Iterator[Span]:
    shown = shown_text(converted.structure)
    # A page at a time, since one regular expression over a whole book would hold up every other thread.
    for page in converted.pages:
        start, end = shown.span(*page)
        for first, last in find_phrase(words, shown.text, start, end + MOST_QUERY):
            if first < end:
                yield shown.origin_span(first, last)


def _listed(converted: ConvertedBook, words: str, hit: Span) -> Listed:
    shown = shown_text(converted.structure)
    first, last = shown.span(*hit)
    text = converted_span(shown, converted.findings, max(0, first - _AROUND), last + _AROUND)
    if first > _AROUND:  # it may open with half a word
        text = "…" + text[len(text[: _AROUND // 2].partition(" ")[0]) :].lstrip()
    return Listed(hit[0], converted.page_of(hit[0]), excerpt(words, f"{text.rstrip()}…"))
