"""A book as read with its corrections: all that a worker hands to the table."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter, itemgetter
from typing import NamedTuple

from swodes.entries.layout import Layout
from swodes.entries.results import Cast, PrintedTable
from swodes.library.records import BookCheck, CatalogueItem
from swodes.reading.findings import Finding
from swodes.text.structure import Span, Structure

# A PDF's page with no text has no offsets, so its place is this plus its number. No text is so long.
BLANK_PAGES = 900_000_000


class Heading(NamedTuple):
    start: int
    depth: int
    title: str


@dataclass(frozen=True)
class ConvertedBook:
    """A Foundry file has a cast and no text. Pages are counted from 1."""

    structure: Structure = field(default_factory=lambda: Structure(""))
    findings: tuple[Finding, ...] = ()
    pages: tuple[Span, ...] = ((0, 0),)
    sizes: tuple[tuple[float, float], ...] = ()  # of a PDF's pages
    headings: tuple[Heading, ...] = ()
    pictures: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # the size of each, by name
    cast: Cast = field(default_factory=Cast)
    items: tuple[CatalogueItem, ...] = ()  # with no ids yet
    checks: tuple[BookCheck, ...] = ()
    tables: tuple[PrintedTable, ...] = ()  # those that are rolled on
    layout: Layout = field(default_factory=Layout)
    warnings: tuple[str, ...] = ()
    unread_pages: int = 0  # of a PDF whose first pages alone were read
    needs_ocr: bool = False
    digest: str = ""  # of a text file's words, however it was saved
    search_text: bytes = b""
    text_id: str = ""  # names its file and then, after a hyphen, the text that was read from it
    title: str = ""  # empty unless the document has a credible one

    @property
    def text(self) -> str:
        return self.structure.text

    @property
    def has_pages(self) -> bool:
        return bool(self.text or self.sizes)

    @property
    def is_plain_text(self) -> bool:
        """Whether its text is its whole file, as that of Markdown is."""
        return bool(self.digest)

    @cached_property
    def heading_depths(self) -> dict[int, int]:
        """The depth of each heading that opens a section, by its start."""
        return {heading.start: heading.depth for heading in self.headings}

    @property
    def doubts(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.doubt]

    def finding(self, finding_id: str) -> Finding | None:
        return next((finding for finding in self.findings if finding.id == finding_id), None)

    def starting_in(self, span: Span) -> tuple[Finding, ...]:
        first, last = (bisect_left(self.findings, at, key=attrgetter("start")) for at in span)
        return self.findings[first:last]

    def place_of(self, page: int) -> Span:
        """Returns the span that stands for a whole page, as in a note on it."""
        start, end = self.pages[page - 1]
        return (BLANK_PAGES + page, BLANK_PAGES + page + 1) if self.sizes and start == end else (start, end)

    def page_of(self, offset: int) -> int:
        if offset > BLANK_PAGES:
            return min(len(self.pages), offset - BLANK_PAGES)
        return min(len(self.pages), bisect_right(self.pages, offset, key=itemgetter(1)) + 1)

    def place_name(self, offset: int) -> str:
        """The nearest heading at or above the offset, or else its page."""
        heading = heading_above(self.headings, offset) if offset < BLANK_PAGES else ""
        return heading or f"page {self.page_of(offset)}"


def heading_above(headings: Sequence[Heading], offset: int) -> str:
    index = bisect_right(headings, offset, key=attrgetter("start"))
    return headings[index - 1].title if index else ""
