"""A worker that holds one book, and the records that the campaign keeps of what it found."""

import asyncio
import json
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from swodes.documents.document import Progress
from swodes.library import jobs
from swodes.library.converted_book import ConvertedBook
from swodes.library.readings import Readings, installation
from swodes.library.records import Book, CatalogueItem
from swodes.library.worker import Worker
from swodes.rules.errors import SwodesError
from swodes.table.books.book_files import BookFiles
from swodes.table.books.item_ids import with_ids
from swodes.table.books.records import BookSummary, Catalogue
from swodes.table.books.table_ids import tables_by_id
from swodes.table.core.state import State

# Raise it when books are read differently, and each campaign reads its books again when it is opened.
_READER_VERSION = 5

T = TypeVar("T")


@dataclass
class Work:
    """How far the reading of a book has come."""

    name: str
    percent: int | None = None
    error: SwodesError | None = None
    is_shown: bool = True  # pages are told when it begins and ends

    def progress(self, notify: Callable[[], None]) -> Progress:
        def show(done: int, whole: int) -> None:
            self.percent = 100 * done // max(whole, 1)
            notify()

        return show


@dataclass(frozen=True)
class Source:
    """A book, with all that reading it takes."""

    files: BookFiles
    book: Book
    password: str | None
    progress: Progress

    @property
    def readings(self) -> Readings:
        return Readings(self.book, self.password)

    def kept_conversion(self) -> ConvertedBook | None:
        kept: tuple[str, ConvertedBook] | None = self.readings.load("conversion", installation())
        return kept[1] if kept and kept[0] == stamp_of(self.book) else None

    def kept_search_text(self) -> tuple[str, bytes] | None:
        """Returns the id of the book's text, and its passages. They outlast an upgrade that reads alike."""
        kept: tuple[str, str, bytes] | None = self.readings.load("search")
        return kept[1:] if kept and kept[0] == stamp_of(self.book) else None

    def keep(self, converted: ConvertedBook) -> None:
        stamp = stamp_of(self.book)
        self.readings.save((stamp, converted), "conversion", installation())
        self.readings.save((stamp, converted.text_id, converted.search_text), "search")


class OpenBook:
    """Hold `turn` for any series of jobs that must not be interleaved with others."""

    def __init__(self) -> None:
        self.worker, self.turn = Worker(), asyncio.Lock()
        self.last: tuple[Book, ConvertedBook] | None = None  # the latest conversion, and its record
        self.work: Work | None = None

    def has_read(self, book: Book) -> bool:
        """Returns whether the latest conversion is of this book, whatever its title was then."""
        return bool(self.last and self.last[0].titled_as(book) == book)

    async def kept(self, source: Source) -> ConvertedBook | None:
        """Returns the book's conversion if it is in memory or on disk."""
        if not (self.last and self.has_read(source.book)):
            converted = await asyncio.to_thread(source.kept_conversion)
            if not converted:
                return None
            self.last = source.book, converted
        return self.last[1]

    async def convert(self, source: Source) -> ConvertedBook:
        """Returns the book's conversion. The worker is started only if none is kept."""
        return await self.kept(source) or await self.convert_afresh(source)

    async def convert_afresh(self, source: Source) -> ConvertedBook:
        converted = await self.run(source, jobs.convert)
        self.last = source.book, converted
        await asyncio.to_thread(source.keep, converted)
        return converted

    async def run(self, source: Source, job: Callable[..., T], *args: object) -> T:
        """Runs one of `jobs` on the book, giving the worker the book first if it lacks it."""
        if not await self.worker.run(jobs.holds, source.book):
            await source.files.send(self.worker, source.book)
            await self.worker.run(jobs.open_book, source.book, source.password, progress=source.progress)
        return await self.worker.run(job, source.book, *args)


def stamp_of(book: Book) -> str:
    """Differs whenever reading the book would give another result."""
    return f"{_READER_VERSION}-{zlib.crc32(json.dumps([book.file, sorted(book.fixes.items())]).encode()):x}"


def is_summary_of(summary: BookSummary | None, book: Book, converted: ConvertedBook | None = None) -> bool:
    """Returns whether a summary is up to date. Installing OCR changes a scan's reading, but not its stamp."""
    if not (summary and summary.stamp == stamp_of(book)):
        return False
    found = (
        (
            len(converted.findings),
            len(converted.doubts),
            converted.checks,
            converted.tables,
            converted.is_plain_text,
        )
        if converted
        else None
    )
    tables = tuple(table for _, table in summary.tables)
    return found in (None, (summary.codes, summary.doubts, summary.checks, tables, summary.is_plain_text))


def found_records(
    state: State,
    book_id: str,
    book: Book,
    converted: ConvertedBook,
    digests: Iterable[str],
    earlier: Sequence[CatalogueItem] = (),
) -> tuple[BookSummary, Catalogue]:
    """Returns what the campaign keeps of a reading. Items and tables keep their ids from `state`.

    After an edit, the items in `state` are out of place, so the caller gives the `earlier` ones.
    """
    before = state.get(BookSummary, book_id)
    tables = tables_by_id(book_id, converted.tables, dict(before.tables if before else ()))
    summary = BookSummary(
        stamp_of(book),
        tuple(dict.fromkeys(filter(None, (*digests, converted.digest)))),
        len(converted.pages) if converted.has_pages else 0,
        len(converted.findings),
        len(converted.doubts),
        converted.needs_ocr,
        converted.warnings,
        converted.checks,
        tables=tuple(tables.items()),
        has_numbers=any(finding.is_swodes for finding in converted.findings),
        is_plain_text=converted.is_plain_text,
    )
    earlier = earlier or (state.get(Catalogue, book_id) or Catalogue()).items
    return summary, Catalogue(with_ids(book_id, converted.items, earlier))
