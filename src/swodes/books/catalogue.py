"""Lists the weapons, armour, gear, Force powers and checks of a file, a folder or a zip."""

from dataclasses import replace
from functools import partial
from typing import Any

from swodes.books.archive import is_archive
from swodes.books.batch import read_collection
from swodes.books.cast import contents_of
from swodes.books.convert import Book, Fixes, read_book, refuse_unmatched
from swodes.books.foundry import catalogue_foundry, is_foundry
from swodes.entries.contents import Contents
from swodes.entries.results import Catalogue
from swodes.reading.findings import Finding
from swodes.rules.errors import prefix_errors

_CONVERTED = "It is already converted, and an item's figures are read from dice codes. Use the original."


def catalogue_data(data: bytes, name: str, *, fixes: Fixes | None = None, **reading: Any) -> Catalogue:
    """Returns the catalogue of a book, a zip or Foundry records. `reading` goes to `read_book`."""
    if is_archive(data):
        return catalogue_collection(name, data, fixes=fixes, **reading)
    catalogue, fixed = _catalogue(data, name, fixes, reading)
    with prefix_errors(name):
        refuse_unmatched(fixes, fixed)
    return catalogue


def catalogue_collection(
    name: str, data: bytes | None = None, *, fixes: Fixes | None = None, **reading: Any
) -> Catalogue:
    """Returns one catalogue of the books in a folder or a zip. One that cannot be read gives a warning."""
    results, errors = read_collection(name, partial(_catalogue, fixes=fixes, reading=reading), data)
    with prefix_errors(name):
        refuse_unmatched(fixes, (finding for _, (_, fixed) in results for finding in fixed))
    books = [(book, catalogue) for book, (catalogue, _) in results]
    return Catalogue(
        tuple(replace(entry, book=book) for book, own in books for entry in own.items),
        tuple(replace(check, book=book) for book, own in books for check in own.checks),
        (*errors, *(f"{book}: {warning}" for book, own in books for warning in own.warnings)),
    )


def _catalogue(
    data: bytes, name: str, fixes: Fixes | None, reading: dict[str, Any]
) -> tuple[Catalogue, list[Finding]]:
    """Returns a file's catalogue, and those of its findings that a fix names."""
    with prefix_errors(name):
        if is_foundry(data):
            return catalogue_foundry(data), []
    book = read_book(data, name, fixes=fixes, **reading)
    return catalogue_book(book), [finding for finding in book.findings if finding.id in (fixes or ())]


def catalogue_book(book: Book, contents: Contents | None = None) -> Catalogue:
    """Returns the catalogue of a book that is already read. Give its `contents` if they are at hand."""
    document = book.document
    found = (contents or contents_of(book)).catalogue(document.place)
    converted = [_CONVERTED] if document.converted and found.items else []
    return replace(found, warnings=(*document.warnings, *converted, *found.warnings))
