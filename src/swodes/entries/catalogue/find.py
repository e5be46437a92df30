"""Gathers a book's catalogue."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter

from swodes.entries.catalogue.book_text import BookText
from swodes.entries.catalogue.labelled import labelled_listings
from swodes.entries.catalogue.powers import read_power
from swodes.entries.catalogue.results import Catalogue, CatalogueEntry
from swodes.entries.catalogue.tabular import record_listings, table_listings
from swodes.entries.catalogue.things import read_thing
from swodes.entries.checks import find_checks
from swodes.entries.source import Source
from swodes.reading.findings import Finding, Place
from swodes.text.shown import shown_text
from swodes.text.structure import Structure, joined


def find_catalogue(
    structure: Structure, findings: Sequence[Finding], place: Callable[[int], Place], title: str = ""
) -> Catalogue:
    """`title` is the name of the book's file, which may say what it lists."""
    book, source = BookText(structure, findings), Source(structure, findings)
    listings = [*labelled_listings(book), *table_listings(book, title), *record_listings(book, title)]
    entries, warnings = [], []
    for listing in sorted(listings, key=attrgetter("start")):
        at = place(listing.start)
        if not listing.name:
            where = f"Page {at.page}: " if at.page else f"Line {at.line}: " if at.line else ""
            words = book.words(listing.start, min(listing.end, listing.start + 200))[:60]
            warnings.append(f'{where}"{words}..." has no name, and was not listed.')
            continue
        item, doubts = read_power(book, listing) if listing.is_power else read_thing(book, source, listing)
        every = tuple(dict.fromkeys((*listing.doubts, *doubts)))
        entries.append(CatalogueEntry(item, listing.start, listing.end, at.page, at.line, every))
    listed = joined([(entry.start, entry.end) for entry in entries])
    checks = (
        replace(check, page=(at := place(check.start)).page, line=at.line)
        for check in find_checks(shown_text(structure), findings, listed)
    )
    return Catalogue(tuple(entries), tuple(checks), tuple(warnings))
