"""Lifts the cast of a file, a folder or a zip."""

from dataclasses import replace
from typing import Any

from swodes.books.archive import is_archive
from swodes.books.contents import Job, contents_of, run_on_collection, run_on_file
from swodes.books.convert import Book, Fixes
from swodes.books.foundry import cast_foundry
from swodes.entries.cast import cast_of
from swodes.entries.contents import Contents
from swodes.entries.results import Cast


def cast_data(data: bytes, name: str, *, fixes: Fixes | None = None, **reading: Any) -> Cast:
    """Returns the cast of any book, or of Foundry records. `reading` has the options of `read_book`."""
    if is_archive(data):
        return cast_collection(name, data, fixes=fixes, **reading)
    return run_on_file(Job(cast_book, cast_foundry), data, name, fixes, reading)


def cast_collection(
    name: str, data: bytes | None = None, *, fixes: Fixes | None = None, **reading: Any
) -> Cast:
    """Returns one cast of all the books in a folder or a zip. One that cannot be read gives a warning."""
    casts, errors = run_on_collection(Job(cast_book, cast_foundry), data, name, fixes, reading)
    return Cast(
        tuple(replace(one, book=book) for book, cast in casts for one in cast.members),
        (*errors, *(f"{book}: {warning}" for book, cast in casts for warning in cast.warnings)),
    )


def cast_book(book: Book, contents: Contents | None = None) -> Cast:
    """Returns the cast of a book that is already read. Give its `contents` if they are at hand."""
    cast = cast_of(contents or contents_of(book))
    return replace(cast, warnings=(*book.document.warnings, *cast.warnings))
