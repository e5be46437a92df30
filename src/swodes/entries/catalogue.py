"""Draws a book's catalogue from its entries, and adds its checks and its rollable tables."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from swodes.entries.checks import find_checks
from swodes.entries.contents import Contents
from swodes.entries.entry import Entry
from swodes.entries.read.account import Account
from swodes.entries.read.item import read_item
from swodes.entries.read.power import read_power
from swodes.entries.results import Catalogue, CatalogueEntry, PrintedCheck, PrintedTable
from swodes.entries.roll_tables import find_tables
from swodes.reading.findings import Place
from swodes.text.structure import joined

Places = Callable[[int], Place]  # gives the page and line of an offset in the book's own text
Printed = TypeVar("Printed", PrintedCheck, PrintedTable)


def catalogue_of(contents: Contents, place: Places) -> Catalogue:
    """Returns every item, power, check and table, in the book's order."""
    listed = contents.of_kinds("item", "power")
    items = tuple(_listed(contents, entry, place) for entry in listed if entry.title.name)
    warnings = tuple(_nameless_warning(contents, entry, place) for entry in listed if not entry.title.name)
    checks = find_checks(
        contents.book.shown, contents.findings, joined([(one.start, one.end) for one in items])
    )
    tables = find_tables(contents.book.shown, contents.findings)
    return Catalogue(
        items=items,
        checks=tuple(_placed(check, place(check.start)) for check in checks),
        tables=tuple(_placed(table, place(table.start)) for table in tables),
        warnings=warnings,
    )


def _listed(contents: Contents, entry: Entry, place: Places) -> CatalogueEntry:
    account, (start, end) = Account(entry, contents.book.whole), contents.origins(entry)
    item = read_power(entry, account) if entry.kind == "power" else read_item(entry, account)
    at = place(start)
    return CatalogueEntry(
        item=item, start=start, end=end, page=at.page, line=at.line, doubts=account.doubts()
    )


def _placed(printed: Printed, place: Place) -> Printed:
    return replace(printed, page=place.page, line=place.line)


def _nameless_warning(contents: Contents, entry: Entry, place: Places) -> str:
    at = place(contents.origins(entry)[0])
    where = f"Page {at.page}: " if at.page else f"Line {at.line}: " if at.line else ""
    return f'{where}"{contents.opening_words(entry.start, entry.end)}..." has no name, and was not listed.'
