"""What a front end may do with the campaign's books while the table runs."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from swodes.books.batch import changes_format
from swodes.library import jobs, readings
from swodes.library.converted_book import ConvertedBook
from swodes.library.records import Book, damaged
from swodes.library.store import Library, LibraryEntry
from swodes.library.worker import Worker
from swodes.reading.runs import ShownBlock, show_blocks
from swodes.rules.errors import SwodesError, UnknownFinding
from swodes.table.books import commands as books
from swodes.table.books.arrivals import Upload
from swodes.table.books.catching_up import CatchingUp
from swodes.table.books.covers import Covers
from swodes.table.books.intake import Intake
from swodes.table.books.moving import pack_books_into
from swodes.table.books.note_places import keep_text
from swodes.table.books.open_book import OpenBook, Work, stamp_of
from swodes.table.books.shelf import Shelf
from swodes.table.books.writing import Writing
from swodes.table.core.campaign import Campaign
from swodes.table.journal.records import Passage
from swodes.text.structure import Span

P = ParamSpec("P")
T = TypeVar("T")

_PATIENCE = 1.5  # seconds that a page waits for its book, before it shows progress instead


class LibraryBook(NamedTuple):
    book: Book
    is_used: bool  # by this campaign


class BookService:
    def __init__(
        self, campaign: Campaign, notify: Callable[[], None], library: Library | None = None
    ) -> None:
        """`notify` is called when there is progress to show. With no library, books are in the campaign."""
        self.helper = Worker()  # for short jobs, such as printing
        self.library = library
        self._campaign, self._shelf = campaign, Shelf(campaign, library, notify)
        self._catching_up = CatchingUp(self._shelf)
        self.intake = Intake(self._shelf, self._catching_up)
        self.writing = Writing(self._shelf)
        self.covers = Covers(self._shelf)
        self.notice_missing = self._catching_up.notice_missing
        self._next_pages: list[tuple[str, int]] = []  # to draw before they are asked for, the likeliest last
        self._drawing: asyncio.Task[None] | None = None

    @property
    def arriving(self) -> dict[str, Upload]:
        return self.intake.uploads

    @property
    def failures(self) -> dict[str, SwodesError]:
        """Why each book that cannot be read cannot, by its id."""
        return self._shelf.failures

    def start(self) -> None:
        """Begin to catalogue and index the campaign's books in the background."""
        self._catching_up.start()
        self.intake.start()

    def close(self) -> None:
        self._catching_up.close()
        self._shelf.close()
        self.intake.close()
        self.writing.close()
        self.covers.close()
        self.helper.close()

    async def settled(self) -> None:
        """Wait until no book is being read."""
        while self._shelf.tasks:
            await asyncio.wait(self._shelf.tasks)

    def book(self, book_id: str) -> Book:
        """A book of the campaign, or one that is still arriving."""
        upload = self.arriving.get(book_id)
        return upload.book if upload else books.book_of(self._campaign.state, book_id)

    def lost_books(self) -> list[str]:
        """Returns the names of the books whose files are missing or damaged."""
        held = self._campaign.state.all(Book)
        return [book.name for book_id, book in held.items() if self._shelf.is_lost(book_id)]

    def unlock(self, book_id: str, password: str | None) -> None:
        """Tries a book again with this password."""
        books.book_of(self._campaign.state, book_id)
        self._shelf.files.keep_password(book_id, password)
        self._catching_up.look_over(book_id)

    def library_books(self) -> list[LibraryBook]:
        arriving = (upload.book.file for upload in self.arriving.values())
        used = {*self._shelf.files_in_use(), *arriving}
        entries = self.library.books() if self.library else []
        held = {book.key: book for book in self._campaign.state.all(Book).values()}
        listed = (entry.book.titled_as(held.get(entry.book.key, entry.book)) for entry in entries)
        return [LibraryBook(book, not used.isdisjoint(book.files)) for book in listed]

    def library_entry(self, key: str) -> LibraryEntry:
        entry = self.library.entry(key) if self.library else None
        if not (entry and entry.book.file in self._shelf.files):
            raise SwodesError("That book is no longer in the library.")
        return entry

    def campaigns_using(self, book: Book) -> list[str]:
        """Returns the names of the campaigns that use a book of the library, with its OCR or without."""
        return sorted(
            {name for entry in self._entries_with_files_of(book) for name in entry.campaigns.values()}
        )

    def delete_from_library(self, key: str) -> None:
        """Deletes a book's files for good. Its corrections stay, in case it is added again."""
        book = self.library_entry(key).book
        if not self.library or LibraryBook(book, is_used=False) not in self.library_books():
            raise SwodesError("Remove the book from this campaign first.")
        for file in book.files:
            self.library.delete_file(file)
            readings.forget(file)
        for entry in self._entries_with_files_of(book):
            self.library.tell(entry.book.key)

    async def original(self, book: Book) -> tuple[str, Iterator[bytes]]:
        """Returns the name and parts of the dropped file, or of its OCR copy if only that is kept."""
        files = self._shelf.files
        files.require(book)
        file = book.original if book.original in files else book.file
        if not await asyncio.to_thread(files.is_sound, file):
            raise damaged(book)
        is_pdf = files.opens_with(file, b"%PDF-")
        return book.name + (".pdf" if is_pdf and changes_format(book.name, ".pdf") else ""), files.parts(file)

    async def draft_whole_backup(self) -> Path:
        """Writes a backup that opens alone, with its books, for the caller to move or delete."""
        copy = await asyncio.to_thread(self._campaign.store.draft_backup)
        try:
            if self.library:
                await asyncio.to_thread(pack_books_into, copy, self.library)
        except BaseException:
            copy.unlink(missing_ok=True)
            raise
        return copy

    async def converted_or_work(self, book_id: str) -> ConvertedBook | Work:
        """The book if it is ready soon, or else how far its reading has come."""
        if upload := self.arriving.get(book_id):
            return upload.preview.last[1] if upload.preview and upload.preview.last else upload
        book = self.book(book_id)
        if self._shelf.is_lost(book_id):
            return Work(book.title, error=self.failures[book_id])
        reader = self._shelf.reader(book)
        # Once it has been read only the corrections can differ, and those take no time.
        if reader.last and not reader.work and (reader.has_read(book) or reader.worker.is_running):
            return await self.converted(book_id)
        if not reader.work:
            reader.work = Work(book.title)
            opening = self._shelf.start_work(self._open(book_id, reader), reader.work)
            await asyncio.wait([opening], timeout=_PATIENCE)
        work = reader.work
        if work and work.error:
            reader.work = None  # the next look tries again
        return work or await self.converted(book_id)

    async def converted(self, book_id: str) -> ConvertedBook:
        """The book with its corrections, however long that takes."""
        if book_id in self.arriving:
            raise SwodesError("The rest of the book is still being converted. Try again in a moment.")
        book = self._shelf.source(book_id).book
        reader = self._shelf.reader(book)
        if reader.last and reader.has_read(book) and not self._catching_up.is_waiting(book_id):
            return reader.last[1]
        async with self._shelf.opened(book_id) as (_, _, converted):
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
        async with self._shelf.opened(book_id) as (reader, source, _converted):
            return await reader.run(source, job, *args)

    async def page_picture(self, book_id: str, page: int, original: bool) -> bytes:
        """Returns a JPEG of a PDF's page. The pages on either side are then drawn in the background."""
        jpeg = await self._run_once(book_id, jobs.page_picture, page, original)
        if not (original or book_id in self.arriving):
            last = len((await self.converted(book_id)).pages)
            self._next_pages = [(book_id, other) for other in (page - 1, page + 1) if 1 <= other <= last]
            if not self._drawing or self._drawing.done():
                self._drawing = self._shelf.start_work(self._draw_next_pages(), Work("", is_shown=False))
        return jpeg

    async def page_boxes(
        self, book_id: str, page: int, original: bool, spans: Sequence[Span] = ()
    ) -> jobs.PageBoxes:
        return await self._run_once(book_id, jobs.page_boxes, page, original, tuple(spans))

    async def correct(self, book_id: str, finding_id: str, fix: str, request: str | None) -> ConvertedBook:
        """An empty fix takes the correction back. A fix that cannot be read is refused unsaved."""
        async with self._shelf.opened(book_id) as (reader, source, before):
            if not (finding := before.finding(finding_id)):
                raise UnknownFinding("That number is no longer in the book.")
            old = source.book
            # A converted number with its code beside it, as in "6 [3D?]", takes a new kind from that code.
            kept_code = finding.code if finding.is_swodes else ""
            earlier = old.fixes.get(finding_id, kept_code)
            fixes = {**old.fixes, finding_id: books.joined_fix(earlier, fix)}
            book = replace(old, fixes={key: value for key, value in fixes.items() if value})
            after = await reader.convert(replace(source, book=book))
            self._shelf.store_change(book_id, old, book, (before, after), request)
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

    async def passage_at(self, book_id: str, start: int, end: int) -> Passage:
        converted = await self.converted(book_id)
        return Passage(book_id, start, end, converted.place_name(start))

    async def passage_for_note(self, book_id: str, start: int, end: int) -> Passage:
        """Returns a passage that can be found again if the book comes to be read differently."""
        converted = await self.converted(book_id)
        await keep_text(self._shelf.files, self.book(book_id), converted)
        return Passage(book_id, start, end, converted.place_name(start), converted.text_id)

    def _entries_with_files_of(self, book: Book) -> list[LibraryEntry]:
        entries = self.library.entries() if self.library else []
        return [entry for entry in entries if entry.book.file in book.files]

    async def _open(self, book_id: str, reader: OpenBook) -> None:
        async with self._shelf.opened(book_id):
            reader.work = None

    async def _run_once(self, book_id: str, job: Callable[..., T], *args: object) -> T:
        """Runs a job on a page, unless its result is kept on disk."""
        if book_id in self.arriving:
            return await self.run(book_id, job, *args)
        source = self._shelf.source(book_id)
        what = (job.__name__, args, stamp_of(source.book), readings.installation())
        result: T | None = await asyncio.to_thread(source.readings.load, *what)
        if result is None:
            result = await self.run(book_id, job, *args)
            if self._campaign.state.get(Book, book_id) == source.book:
                await asyncio.to_thread(source.readings.save, result, *what)
        return result

    async def _draw_next_pages(self) -> None:
        while self._next_pages:
            book_id, page = self._next_pages.pop()
            await self.run(book_id, jobs.page_boxes, page, False)  # this readies the worker too
            await self._run_once(book_id, jobs.page_picture, page, False)
