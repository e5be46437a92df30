"""Find in one book: every place that holds the words, and the one that is shown."""

from bisect import bisect_left
from itertools import islice
from typing import NamedTuple

from swodes.library.converted_book import ConvertedBook
from swodes.library.passages import show_blocks
from swodes.library.search.words import MOST_QUERY, excerpt, find_phrase
from swodes.text.structure import Span, covers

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
    """The hit that is shown is the first at or after `start`, going round at the end."""
    structure = converted.structure
    # A page at a time, since one regular expression over a whole book would hold up every other thread.
    matches = (
        hit
        for first, last in converted.pages
        for hit in find_phrase(words, structure.text, first, last + MOST_QUERY)
        if hit[0] < last and structure.block_at(hit[0]) and not covers(structure.markup, hit[0])
    )
    hits = list(islice(matches, MOST_HITS))
    index = bisect_left(hits, (start,)) % len(hits) if hits else 0
    listed = []
    for first, last in hits[index // _LISTED * _LISTED :][:_LISTED]:
        before, after = (
            " ".join(shown.text for shown in show_blocks(structure, converted.findings, span))
            for span in ((max(0, first - _AROUND), first), (first, last + _AROUND))
        )
        lead = f"…{before.partition(' ')[2]}" if first > _AROUND else before
        listed.append(Listed(first, converted.page_of(first), excerpt(words, f"{lead} {after}…")))
    return Found(hits, index, listed)
