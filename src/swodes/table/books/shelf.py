"""The campaign's books in their workers. Opening one brings all that hangs on its reading up to date."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from dataclasses import replace

from swodes.library import readings
from swodes.library.converted_book import ConvertedBook
from swodes.library.records import Book
from swodes.library.store import Library
from swodes.library.worker import OWN_FAULT
from swodes.rules.errors import BookLost, OutOfDate, PasswordNeeded, SwodesError
from swodes.table.books import commands as books
from swodes.table.books import sharing
from swodes.table.books.book_files import BookFiles
from swodes.table.books.history import lifted_members, unedited_members
from swodes.table.books.note_places import move_notes, move_reading_place
from swodes.table.books.open_book import OpenBook, Source, Work, found_records, is_summary_of, stamp_of
from swodes.table.books.records import BookSummary
from swodes.table.books.upgrade import upgrade_book
from swodes.table.core.campaign import Campaign
from swodes.table.core.seat import GM
from swodes.table.search.campaign_search import search_of

_MOST_RUNNING = 3  # workers that hold a book
_MOST_KEPT = 8  # converted books in memory


class Shelf:
    def __init__(self, campaign: Campaign, library: Library | None, notify: Callable[[], None]) -> None:
        """`notify` is called when there is progress to show."""
        self.campaign, self.library, self.notify = campaign, library, notify
        self.files = BookFiles(campaign, library)
        self.failures: dict[str, SwodesError] = {}  # why a book cannot be read, by its id
        self.tasks: set[asyncio.Task[None]] = set()
        self.search = search_of(campaign)
        self._open: dict[str, OpenBook] = {}  # by the book's key, the last used last

    def close(self) -> None:
        for task in self.tasks:
            task.cancel()
        for reader in self._open.values():
            reader.worker.close()
        self.search.close()

    def reader(self, book: Book) -> OpenBook:
        """Returns the book's worker. Those that have gone unused longest are stopped."""
        reader = self._open.pop(book.key) if book.key in self._open else OpenBook()
        self._open[book.key] = reader
        running = [other for other in self._open.values() if other.worker.is_running]
        for other in running[:-_MOST_RUNNING]:
            if not other.turn.locked():
                other.worker.stop()
        for key, other in list(self._open.items())[:-_MOST_KEPT]:
            if not (other.turn.locked() or other.work):
                self._open.pop(key).worker.close()
        return reader

    def source(self, book_id: str) -> Source:
        """Returns the book as it stands, with all that reading it takes. It refuses one that is lost."""
        book = books.book_of(self.campaign.state, book_id)
        if self.is_lost(book_id):
            raise BookLost(str(self.failures[book_id]))

        def show(done: int, whole: int) -> None:
            if (reader := self._open.get(book.key)) and reader.work:
                reader.work.progress(self.notify)(done, whole)

        return Source(self.files, book, self.files.password(book_id, book), show)

    @contextlib.asynccontextmanager
    async def opened(self, book_id: str) -> AsyncIterator[tuple[OpenBook, Source, ConvertedBook]]:
        """Gives the book, brought up to date, with a worker that nobody else uses meanwhile."""
        while True:
            key = self.source(book_id).book.key
            reader = self.reader(self.source(book_id).book)
            async with reader.turn:
                # It may have changed during the wait.
                if self.source(book_id).book.key == key and self._open.get(key) is reader:
                    try:
                        if opened := await self._brought_up_to_date(book_id, reader):
                            yield reader, *opened
                            return
                    except (BookLost, PasswordNeeded) as error:
                        self.note_failure(book_id, error)
                        raise

    def adopt(self, book: Book, converted: ConvertedBook, reader: OpenBook) -> None:
        """Keeps a conversion that has just been stored, and the worker that made it."""
        if (other := self._open.get(book.key)) and other is not reader:
            reader.worker.close()
        else:
            reader.last, self._open[book.key] = (book, converted), reader
            self.reader(book)

    async def change(
        self, book_id: str, reader: OpenBook, read: Book, digests: Sequence[str], request: str
    ) -> tuple[Book, ConvertedBook]:
        """Gives a book the file that OCR has made of it. `read` names that file, and `reader` holds it."""
        async with self.opened(book_id) as (_, source, before):
            book = replace(source.book, file=read.file, original=read.original)
            after = await reader.convert(replace(source, book=book))
            book = replace(book, found_title=after.title)
            self.store_change(book_id, source.book, book, (before, after), request, digests)
            move_reading_place(self.campaign, book_id, before, after)
        return book, after

    def store_change(
        self,
        book_id: str,
        old: Book,
        new: Book,
        conversions: tuple[ConvertedBook, ConvertedBook],
        request: str | None,
        digests: Sequence[str] = (),
        *,
        is_shared: bool = False,
    ) -> None:
        """Stores a book with other corrections or another file. `conversions` are of the old and the new."""
        state, (before, after) = self.campaign.state, conversions
        if state.get(Book, book_id) != old:
            raise OutOfDate(f"{old.title} was changed meanwhile, so that was not done.")
        found = found_records(state, book_id, new, after, [*self.digests(book_id), *digests])
        change = (book_id, new, before.cast, after.cast, found)
        self.campaign.do(GM, request, books.take_corrections if is_shared else books.correct_book, *change)
        if state.get(Book, book_id) == new:  # a retried request changes nothing
            self.index(book_id, new, after.text_id, after.search_text)

    def digests(self, book_id: str) -> tuple[str, ...]:
        summary = self.campaign.state.get(BookSummary, book_id)
        return summary.digests if summary else ()

    def files_in_use(self) -> set[str]:
        return {file for book in self.campaign.state.all(Book).values() for file in book.files}

    def is_lost(self, book_id: str) -> bool:
        """Returns whether the book's file has been found missing or damaged."""
        return isinstance(self.failures.get(book_id), BookLost)

    def start_work(self, steps: Coroutine[None, None, None], work: Work) -> asyncio.Task[None]:
        """Runs the steps in the background. An error is left in `work`."""

        def finish(task: asyncio.Task[None]) -> None:
            self.tasks.discard(task)
            error = None if task.cancelled() else task.exception()
            if isinstance(error, SwodesError):
                work.error = error
            elif error:
                logging.getLogger("swodes").error("Reading a book failed", exc_info=error)
                work.error = SwodesError(OWN_FAULT)
            if work.is_shown:
                self.notify()

        task = asyncio.create_task(steps)
        self.tasks.add(task)
        task.add_done_callback(finish)
        if work.is_shown:
            self.notify()
        return task

    def note_failure(self, book_id: str, error: SwodesError) -> None:
        if book := self.campaign.state.get(Book, book_id):
            if isinstance(error, BookLost) and not self.is_lost(book_id) and book.file in self.files:
                # Pages may have been drawn from the damaged file.
                self.reader(book).worker.stop()
                readings.forget(book.file)
            self.failures[book_id] = error
            self.notify()

    async def _brought_up_to_date(
        self, book_id: str, reader: OpenBook
    ) -> tuple[Source, ConvertedBook] | None:
        """Reads a book, and stores whatever that changes. Returns None if the book changed meanwhile."""
        source = self.source(book_id)
        self.files.require(source.book)
        converted = await reader.convert(source)
        if self.campaign.state.get(Book, book_id) != source.book:
            return None
        try:
            if not is_summary_of(self.campaign.state.get(BookSummary, book_id), source.book, converted):
                self._upgrade(book_id, source.book, converted)
                source = replace(source, book=books.book_of(self.campaign.state, book_id))
            await move_notes(self.campaign, self.files, book_id, source.book, converted)
            source, converted = await self._with_shared_corrections(book_id, reader, source, converted)
        except OutOfDate:
            return None
        except (BookLost, PasswordNeeded):
            raise
        except SwodesError as error:  # on a full disk, the book can still be read
            self.failures[book_id] = error
        else:
            if not self.is_lost(book_id):
                self.failures.pop(book_id, None)
        self.index(book_id, source.book, converted.text_id, converted.search_text)
        return source, converted

    def _upgrade(self, book_id: str, book: Book, converted: ConvertedBook) -> None:
        found = found_records(
            self.campaign.state, book_id, book, converted, self.digests(book_id) or [book.file]
        )
        history = lifted_members(self.campaign, book_id), unedited_members(self.campaign, book_id)
        self.campaign.do(GM, None, upgrade_book, book_id, converted.cast, found, *history, converted.title)

    async def _with_shared_corrections(
        self, book_id: str, reader: OpenBook, source: Source, converted: ConvertedBook
    ) -> tuple[Source, ConvertedBook]:
        """Takes in the corrections that other campaigns have made. The book's cast follows them."""
        if agreed := self.corrections_to_take(book_id, source.book):
            old, source = source.book, replace(source, book=replace(source.book, fixes=agreed.fixes))
            before, converted = converted, await reader.convert(source)
            self.store_change(book_id, old, source.book, (before, converted), None, is_shared=True)
            sharing.remember(self.campaign, book_id, agreed)
        return source, converted

    def corrections_to_take(self, book_id: str, book: Book) -> sharing.Shared | None:
        """Gives the library the campaign's corrections, and returns them all if it has any in return."""
        if not self.library or book.is_written:
            return None
        agreed = sharing.share(self.campaign, self.library, book_id, book)
        if agreed.fixes != book.fixes:
            return agreed
        sharing.remember(self.campaign, book_id, agreed)
        return None

    def index(self, book_id: str, book: Book, text_id: str, search_text: bytes) -> None:
        if self.search.stamps.get(book_id) != (stamp := f"{stamp_of(book)} {text_id}"):
            self.search.put_book(book_id, stamp, search_text)
