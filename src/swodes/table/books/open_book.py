"""A worker that holds one book, and the records that the campaign keeps of what it found."""

import asyncio
import json
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from swodes.documents.document import Progress
from swodes.library import jobs
from swodes.library.converted_book import ConvertedBook
from swodes.library.records import Book
from swodes.library.worker import Worker
from swodes.rules.errors import SwodesError
from swodes.table.books.item_ids import with_ids
from swodes.table.books.records import BookSummary, Catalogue
from swodes.table.core.state import State

# Raise it when books are read differently, and each campaign reads its books again when it is opened.
_READER_VERSION = 2


@dataclass
class Work:
    """How far the reading of a book has come."""

    name: str
    percent: int | None = None
    error: SwodesError | None = None

    def progress(self, notify: Callable[[], None]) -> Progress:
        def show(done: int, whole: int) -> None:
            self.percent = 100 * done // max(whole, 1)
            notify()

        return show


class OpenBook:
    """Hold `turn` for any series of jobs that must not be interleaved with others."""

    def __init__(self) -> None:
        self.worker, self.turn = Worker(), asyncio.Lock()
        self.last: tuple[Book, ConvertedBook] | None = None  # the latest conversion, and its record
        self.work: Work | None = None

    def converted(self, book: Book) -> ConvertedBook | None:
        return self.last[1] if self.last and self.last[0] == book else None

    async def send(self, parts: Iterable[bytes]) -> None:
        """Hand the worker a file through its pipe, so that no copy of it is ever left on the disk."""
        await self.worker.run(jobs.receive_part, 0, b"")
        for number, part in enumerate(parts, 1):
            await self.worker.run(jobs.receive_part, number, part)


def stamp_of(book: Book) -> str:
    """Differs whenever reading the book would give another result."""
    return f"{_READER_VERSION}-{zlib.crc32(json.dumps([book.file, sorted(book.fixes.items())]).encode()):x}"


def is_todays_reader(stamp: str) -> bool:
    return stamp.startswith(f"{_READER_VERSION}-")


def found_records(
    state: State, book_id: str, book: Book, converted: ConvertedBook, digests: Iterable[str]
) -> tuple[BookSummary, Catalogue]:
    """Returns what the campaign keeps of a reading. Items keep the ids that they have in `state`."""
    summary = BookSummary(
        stamp_of(book),
        tuple(dict.fromkeys(filter(None, (*digests, converted.digest)))),
        len(converted.pages) if converted.has_pages else 0,
        len(converted.findings),
        len(converted.doubts),
        converted.needs_ocr,
        converted.warnings,
        converted.checks,
    )
    earlier = state.get(Catalogue, book_id)
    return summary, Catalogue(with_ids(book_id, converted.items, earlier.items if earlier else ()))
