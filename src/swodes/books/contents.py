"""Finds the entries of a book that is read, and applies a job on them to a file, a folder or a zip."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Any, Generic, NamedTuple, TypeVar

from swodes.books.batch import read_collection
from swodes.books.convert import Book, Fixes, read_book, refuse_unmatched
from swodes.books.foundry import is_foundry
from swodes.entries.contents import Contents
from swodes.reading.findings import Finding
from swodes.rules.errors import prefix_errors

Result = TypeVar("Result")


def contents_of(book: Book) -> Contents:
    """Returns the book's entries, from which both its cast and its catalogue come."""
    return Contents(book.document.structure, book.all_findings, PurePath(book.name).stem)


class Job(NamedTuple, Generic[Result]):
    """Makes a cast or a catalogue, of a book or of the bytes of Foundry records."""

    on_book: Callable[[Book], Result]
    on_foundry: Callable[[bytes], Result]


def run_on_file(
    job: Job[Result], data: bytes, name: str, fixes: Fixes | None, reading: dict[str, Any]
) -> Result:
    """Returns the job's result for one file. `reading` goes to `read_book`."""
    result, fixed = _run(data, name, job, fixes, reading)
    with prefix_errors(name):
        refuse_unmatched(fixes, fixed)
    return result


def run_on_collection(
    job: Job[Result], data: bytes | None, name: str, fixes: Fixes | None, reading: dict[str, Any]
) -> tuple[list[tuple[str, Result]], list[str]]:
    """Returns the name and result of each book in a folder or a zip, and why any could not be read."""
    results, errors = read_collection(name, partial(_run, job=job, fixes=fixes, reading=reading), data)
    with prefix_errors(name):
        refuse_unmatched(fixes, (finding for _, (_, fixed) in results for finding in fixed))
    return [(book, result) for book, (result, _) in results], errors


def _run(
    data: bytes, name: str, job: Job[Result], fixes: Fixes | None, reading: dict[str, Any]
) -> tuple[Result, list[Finding]]:
    """Returns a file's result, and those of its findings that a fix names."""
    with prefix_errors(name):
        if is_foundry(data):
            return job.on_foundry(data), []
    book = read_book(data, name, fixes=fixes, **reading)
    return job.on_book(book), [finding for finding in book.findings if finding.id in (fixes or ())]
