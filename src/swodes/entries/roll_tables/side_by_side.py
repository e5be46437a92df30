"""Parts the lines of a plain text in which two tables are lined up side by side with spaces."""

import re
from itertools import pairwise

from swodes.entries.roll_tables.listing import RESULTS, ListedRow, Listing, Words, comes_after, read_bands
from swodes.text.shown import ShownText
from swodes.text.structure import trimmed

_SECOND = re.compile(rf"(?<=\S) {{2,}}+(?P<results>{RESULTS})[.:)]? +(?=\S)")


def parted(shown: ShownText, listing: Listing) -> list[Listing]:
    """Returns the listing, or the two that it holds. If the second counts on from the first, they are one."""
    halves = [_halves(shown, row) for row in listing.rows]
    left, right = [own[0] for own in halves], [own[1] for own in halves if own[1:]]
    counts_up = all(_is_next(row, following) for row, following in pairwise(right))
    if len(right) < max(2, len(left) - 1) or not counts_up:
        return [listing]
    if _is_next(left[-1], right[0]):
        return [listing._replace(rows=[*left, *right])]
    if comes_after(left[-1].bands, right[0].bands):
        return [listing]
    return [listing._replace(rows=left), listing._replace(rows=right)]


def _is_next(row: ListedRow, following: ListedRow) -> bool:
    high = row.bands[-1].high
    return high is not None and following.bands[0].low == high + 1


def _halves(shown: ShownText, row: ListedRow) -> list[ListedRow]:
    """Returns a row, or the two on its line. The shown text has no runs of spaces, so it reads the book."""
    start, end, _ = row.words[0]
    found = _SECOND.search(shown.structure.text, *shown.origin_span(start, end))
    if not found or row.words[1:] or not (bands := read_bands(found["results"])):
        return [row]
    second, words = shown.span(found.start("results"), found.end())
    left = Words(*trimmed(shown.printed, start, second))
    return [row._replace(end=left.end, words=(left,)), ListedRow(bands, second, end, (Words(words, end),))]
