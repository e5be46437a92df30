"""Lists the weapons, armour, gear, Force powers, checks and tables of a file, a folder or a zip."""

from dataclasses import replace
from typing import Any

from swodes.books.archive import is_archive
from swodes.books.contents import Job, contents_of, run_on_collection, run_on_file
from swodes.books.convert import Book, Fixes
from swodes.books.foundry import catalogue_foundry
from swodes.entries.catalogue import catalogue_of
from swodes.entries.contents import Contents
from swodes.entries.results import Catalogue


def catalogue_data(data: bytes, name: str, *, fixes: Fixes | None = None, **reading: Any) -> Catalogue:
    """Returns the catalogue of a book, a zip or Foundry records. `reading` goes to `read_book`."""
    if is_archive(data):
        return catalogue_collection(name, data, fixes=fixes, **reading)
    return run_on_file(Job(catalogue_book, catalogue_foundry), data, name, fixes, reading)


def catalogue_collection(
    name: str, data: bytes | None = None, *, fixes: Fixes | None = None, **reading: Any
) -> Catalogue:
    """Returns one catalogue of the books in a folder or a zip. One that cannot be read gives a warning."""
    books, errors = run_on_collection(Job(catalogue_book, catalogue_foundry), data, name, fixes, reading)
    return Catalogue(
        tuple(replace(entry, book=book) for book, own in books for entry in own.items),
        tuple(replace(check, book=book) for book, own in books for check in own.checks),
        (*errors, *(f"{book}: {warning}" for book, own in books for warning in own.warnings)),
        tuple(replace(table, book=book) for book, own in books for table in own.tables),
    )


def catalogue_book(book: Book, contents: Contents | None = None) -> Catalogue:
    """Returns the catalogue of a book that is already read. Give its `contents` if they are at hand."""
    document = book.document
    found = catalogue_of(contents or contents_of(book), document.place)
    return replace(found, warnings=(*document.warnings, *found.warnings))
