"""Finds tables that were copied from a PDF a column at a time: all the results, and then all the words."""

import re
from collections.abc import Iterator
from itertools import pairwise

from swodes.entries.roll_tables.listing import RESULTS, ListedRow, Listing, Words, read_bands
from swodes.text.shown import ShownText
from swodes.text.structure import Span

_COLUMN = re.compile(
    rf"(?:\n\n?{RESULTS}(?=\n)){{2,}}+(?:\s+(?P<header>[A-Z](?:[^\n.:]|(?<= of)\n){{2,40}})\s+)?"
)
_LINE = re.compile(r"[^\n]+")
# A row's words may start at each line, at each line with a label, or at each line that opens a sentence.
_ROW_BREAKS = (re.compile(r"\n"), re.compile(r"\n(?=[A-Z][^\n.:]{1,40}:)"), re.compile(r"(?<=\.)\n(?=[A-Z])"))


def listings_in_copied_columns(shown: ShownText) -> Iterator[Listing]:
    """Yields those whose words come under a header, and part into just as many rows as there are results."""
    for column in _COLUMN.finditer(shown.printed) if shown.guessed else ():
        if not column["header"]:  # it is optional only so that a long column is passed over once
            continue
        results = list(_LINE.finditer(shown.printed, column.start(), column.start("header")))
        bands, block = [read_bands(line[0]) for line in results], shown.block_at(column.end())
        if not (block and all(bands)):
            continue
        partings = (_parts(shown, (column.end(), block.end), breaks) for breaks in _ROW_BREAKS)
        if spans := next((spans for spans in partings if _are_rows(shown, spans, len(bands))), None):
            rows = [ListedRow(own, *span, (Words(*span),)) for own, span in zip(bands, spans, strict=True)]
            yield Listing(rows, results[0].start(), subject=shown.words(*column.span("header")))


def _parts(shown: ShownText, span: Span, breaks: re.Pattern[str]) -> list[Span]:
    edges = [span[0] - 1, *(found.start() for found in breaks.finditer(shown.printed, *span)), span[1]]
    return [(start + 1, end) for start, end in pairwise(edges)]


def _are_rows(shown: ShownText, spans: list[Span], count: int) -> bool:
    """Returns whether there are so many, and none is the rest of a wrapped line."""
    return len(spans) == count and not any(shown.printed[start].islower() for start, _ in spans)
