"""What a front end may do with the campaign's books while the table runs."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import Concatenate, ParamSpec, TypeVar

from swodes.library import jobs
from swodes.library.converted_book import ConvertedBook
from swodes.library.records import Book
from swodes.library.worker import Worker
from swodes.reading.runs import ShownBlock, show_blocks
from swodes.rules.errors import OutOfDate, SwodesError, UnknownFinding
from swodes.table.books import commands as books
from swodes.table.books.intake import Intake
from swodes.table.books.open_book import OpenBook, Work, found_records, stamp_of
from swodes.table.books.shelf import Library
from swodes.table.books.uploads import Upload
from swodes.table.core.campaign import Campaign
from swodes.table.core.seat import GM

P = ParamSpec("P")
T = TypeVar("T")

_PATIENCE = 1.5  # seconds that a page waits for its book, before it shows progress instead


class BookService:
    def __init__(self, campaign: Campaign, notify: Callable[[], None]) -> None:
        """`notify` is called when there is progress to show."""
        self.helper = Worker()  # for short jobs, such as printing
        self._campaign, self._library = campaign, Library(campaign, notify)
        self.intake = Intake(self._library)

    @property
    def arriving(self) -> dict[str, Upload]:
        return self.intake.uploads

    def start(self) -> None:
        """Begin to catalogue and index the campaign's books in the background."""
        self._library.start()

    def close(self) -> None:
        self.intake.close()
        self._library.close()
        self.helper.close()

    async def settled(self) -> None:
        """Wait until no book is being read."""
        while self._library.tasks:
            await asyncio.wait(self._library.tasks)

    def book(self, book_id: str) -> Book:
        """A book of the campaign, or one that is still arriving."""
        upload = self.arriving.get(book_id)
        return upload.book if upload else books.book_of(self._campaign.state, book_id)

    def failure(self, book: Book) -> SwodesError | None:
        """Why the book could not be read in the background, if it could not."""
        return self._library.failures.get(stamp_of(book))

    async def converted_or_work(self, book_id: str) -> ConvertedBook | Work:
        """The book if it is ready soon, or else how far its reading has come."""
        if upload := self.arriving.get(book_id):
            return upload.preview.last[1] if upload.preview and upload.preview.last else upload
        reader = self._library.reader(book := self.book(book_id))
        held = reader.converted(book)
        # With its worker running only the corrections can differ, and a PDF needs its worker for pictures.
        if (reader.last and reader.worker.is_running and not reader.work) or (held and not held.sizes):
            return await self.converted(book_id)
        if not reader.work:
            reader.work = Work(book.name)
            await asyncio.wait(
                [self._library.start_work(self._open(book_id, reader), reader.work)], timeout=_PATIENCE
            )
        work = reader.work
        if work and work.error:
            reader.work = None  # the next look tries again
        return work or await self.converted(book_id)

    async def converted(self, book_id: str) -> ConvertedBook:
        """The book with its corrections, however long that takes."""
        if book_id in self.arriving:
            raise SwodesError("The rest of the book is still being converted. Try again in a moment.")
        book = books.book_of(self._campaign.state, book_id)
        if converted := self._library.reader(book).converted(book):
            return converted
        async with self._library.opened(book_id) as (_, _, converted):
            return converted

    async def run(
        self, book_id: str, job: Callable[Concatenate[Book, P], T], *args: P.args, **_: P.kwargs
    ) -> T:
        """Run one of `jobs` in the worker that holds the book."""
        if (upload := self.arriving.get(book_id)) and (preview := upload.preview):
            try:
                return await preview.worker.run(job, upload.book, *args)
            except SwodesError:
                if upload.preview:  # else the whole book came meanwhile, and its preview was stopped
                    raise
        async with self._library.opened(book_id) as (reader, book, _converted):
            return await reader.worker.run(job, book, *args)

    async def correct(self, book_id: str, finding_id: str, fix: str, request: str | None) -> ConvertedBook:
        """An empty fix takes the correction back. A fix that cannot be read is refused unsaved."""
        async with self._library.opened(book_id) as (reader, old, before):
            if not before.finding(finding_id):
                raise UnknownFinding("The book has no such finding.")
            fixes = {**old.fixes, finding_id: books.joined_fix(old.fixes.get(finding_id, ""), fix)}
            book = replace(old, fixes={key: value for key, value in fixes.items() if value})
            after = await reader.worker.run(jobs.convert, book)
            if books.book_of(self._campaign.state, book_id) != old:
                raise OutOfDate("The book changed meanwhile, so the correction was not made.")
            found = found_records(self._campaign.state, book_id, book, after, self._library.digests(book_id))
            self._campaign.do(GM, request, books.correct_book, book_id, book, before.cast, after.cast, found)
            if self._campaign.state.get(Book, book_id) == book:  # a retried request changes nothing
                self._library.adopt(book_id, book, after, reader)
            return after

    async def passage(self, book_id: str, start: int, end: int) -> list[ShownBlock]:
        """One span of the book, converted, with nothing from around it."""
        converted = await self.converted(book_id)
        return await asyncio.to_thread(show_blocks, converted.structure, converted.findings, (start, end))

    async def region(self, book_id: str, page: int, box: tuple[float, float, float, float]) -> bytes:
        """A JPEG of part of a converted PDF's page: its left, top, width and height, as fractions."""
        return await self.run(book_id, jobs.page_region, page, jobs.Box(*box))

    async def picture(self, book_id: str, name: str) -> bytes:
        """A picture from a text book, as a new JPEG."""
        return await self.run(book_id, jobs.book_picture, name)

    async def place_name(self, book_id: str, offset: int) -> str:
        return (await self.converted(book_id)).place_name(offset)

    async def _open(self, book_id: str, reader: OpenBook) -> None:
        async with self._library.opened(book_id):
            reader.work = None
