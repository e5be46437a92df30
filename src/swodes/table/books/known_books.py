"""Tells whether a dropped file is a book that the campaign or the library has, or once had."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from swodes.library.records import Book
from swodes.table.books.book_files import BookFiles
from swodes.table.books.records import BookSummary
from swodes.table.core.state import State


class Known(NamedTuple):
    book: Book
    book_id: str = ""  # the id that it has or had in this campaign


def find_known(state: State, files: BookFiles, dropped: Book, digests: Collection[str]) -> Known | None:
    """Returns the book that has any of these digests. The campaign's own comes before the library's."""

    def is_like(book: Book, its_digests: Collection[str]) -> bool:
        is_read_alike = dropped.encoding in (None, book.encoding)
        return is_read_alike and not {*book.files, *its_digests}.isdisjoint(digests)

    summaries = state.all(BookSummary)
    removed = {book_id: summary.removed for book_id, summary in summaries.items() if summary.removed}
    for book_id, book in (*state.all(Book).items(), *removed.items()):
        if is_like(book, summaries[book_id].digests if book_id in summaries else ()):
            return Known(book, book_id)
    entries = files.library.entries() if files.library else []
    alike = [entry.corrected for entry in entries if is_like(entry.book, entry.digests)]
    if not alike:
        return None
    return Known(max(alike, key=lambda book: (book.file in files, bool(book.original), len(book.fixes))))


def book_to_read(
    state: State, files: BookFiles, dropped: Book, known: Known, is_lost: bool
) -> tuple[Book, bool]:
    """Returns the known book if its file can be used, and else the dropped file with its corrections.

    With it comes whether OCR must be run, since the file that has gone was a copy that OCR had made.
    """
    if known.book.file == dropped.file or (known.book.file in files and not is_lost):
        return known.book, False
    summary = state.get(BookSummary, known.book_id)
    first_dropped = known.book.original or (summary.digests[0] if summary and summary.digests else "")
    book = replace(dropped.titled_as(known.book), name=known.book.name, fixes=known.book.fixes)
    return book, first_dropped == dropped.file


def find_ocr_copy(files: BookFiles, book: Book) -> Book | None:
    """Returns the book with the file that OCR made of it for another campaign, if the library has one."""
    for entry in files.library.books() if files.library else ():
        if entry.book.original == book.file and files.is_sound(entry.book.file):
            return replace(book, file=entry.book.file, original=book.file)
    return None
