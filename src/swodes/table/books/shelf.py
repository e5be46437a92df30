"""The campaign's books in their workers, with their summaries, catalogue and search text kept in step."""

import asyncio
import contextlib
import hashlib
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Sequence

from swodes.library import jobs
from swodes.library.converted_book import ConvertedBook
from swodes.library.moved_text import MovedText
from swodes.library.records import Book
from swodes.rules.errors import SwodesError
from swodes.table.books.commands import book_of
from swodes.table.books.history import lifted_members, unedited_members
from swodes.table.books.open_book import OpenBook, Work, found_records, is_todays_reader, stamp_of
from swodes.table.books.records import BookSummary
from swodes.table.books.upgrade import upgrade_book
from swodes.table.core.campaign import Campaign
from swodes.table.core.seat import GM
from swodes.table.core.storage.store import Event
from swodes.table.journal.records import Note, Passage
from swodes.table.search.campaign_search import search_of

_MOST_RUNNING = 3  # workers that hold a book
_MOST_KEPT = 8  # converted books, whose text can be read without a worker


class Library:
    def __init__(self, campaign: Campaign, notify: Callable[[], None]) -> None:
        """`notify` is called when there is progress to show."""
        self.campaign, self.notify = campaign, notify
        self.failures: dict[str, SwodesError] = {}  # of books that could not be read, by stamp
        self.tasks: set[asyncio.Task[None]] = set()
        self._search = search_of(campaign)
        self._open: dict[str, OpenBook] = {}  # by file, the last used last
        self._background = OpenBook()
        self._catching_up = False

    def start(self) -> None:
        self.campaign.watchers.append(self._changed)
        self._catch_up_soon()

    def close(self) -> None:
        if self._changed in self.campaign.watchers:
            self.campaign.watchers.remove(self._changed)
        for task in self.tasks:
            task.cancel()
        for reader in (self._background, *self._open.values()):
            reader.worker.close()
        self._search.close()

    def reader(self, book: Book) -> OpenBook:
        """The book's worker. Those that have gone unused longest are stopped."""
        reader = self._open.pop(book.file) if book.file in self._open else OpenBook()
        self._open[book.file] = reader
        running = [other for other in self._open.values() if other.worker.is_running]
        for other in running[:-_MOST_RUNNING]:
            if not other.turn.locked():
                other.worker.stop()
        for file, other in list(self._open.items())[:-_MOST_KEPT]:
            if not (other.turn.locked() or other.work):
                self._open.pop(file).worker.close()
        return reader

    @contextlib.asynccontextmanager
    async def opened(self, book_id: str) -> AsyncIterator[tuple[OpenBook, Book, ConvertedBook]]:
        """The book as it stands, in a worker that nobody else uses meanwhile."""
        while True:
            file = book_of(self.campaign.state, book_id).file
            reader = self.reader(book_of(self.campaign.state, book_id))
            async with reader.turn:
                book = book_of(self.campaign.state, book_id)
                if book.file == file and self._open.get(file) is reader:  # else it changed during the wait
                    yield reader, book, await self._convert(book_id, book, reader)
                    return

    def adopt(self, book_id: str, book: Book, converted: ConvertedBook, reader: OpenBook) -> None:
        """Keep a conversion that has just been stored, and the worker that made it."""
        reader.last, self._open[book.file] = (book, converted), reader
        self.reader(book)
        self._index(book_id, book, converted)

    def digests(self, book_id: str) -> tuple[str, ...]:
        summary = self.campaign.state.get(BookSummary, book_id)
        return summary.digests if summary else ()

    def start_work(self, steps: Coroutine[None, None, None], work: Work) -> asyncio.Task[None]:
        """Run the steps in the background. An error is left in `work`."""

        def finish(task: asyncio.Task[None]) -> None:
            self.tasks.discard(task)
            error = None if task.cancelled() else task.exception()
            if isinstance(error, SwodesError):
                work.error = error
            elif error:
                logging.getLogger("swodes").error("Reading a book failed", exc_info=error)
                work.error = SwodesError(f"swodes failed at this, through a fault of its own ({error}).")
            self.notify()

        task = asyncio.create_task(steps)
        self.tasks.add(task)
        task.add_done_callback(finish)
        self.notify()
        return task

    async def _convert(self, book_id: str, book: Book, reader: OpenBook) -> ConvertedBook:
        converted, digest = reader.converted(book), hashlib.sha256()
        if not await reader.worker.run(jobs.holds, book):
            await reader.send(self._parts(book, digest.update))
            progress = reader.work.progress(self.notify) if reader.work else None
            converted = await reader.worker.run(jobs.open_book, book, progress=progress)
        converted = converted or await reader.worker.run(jobs.convert, book)
        reader.last = (book, converted)
        if self.campaign.state.get(Book, book_id) == book:
            if not self._is_summarised(book_id, book):
                self._upgrade(book_id, book, converted, self.digests(book_id) or [digest.hexdigest()])
            self._index(book_id, book, converted)  # only now, as the upgrade needs the earlier search text
        return converted

    def _upgrade(self, book_id: str, book: Book, converted: ConvertedBook, digests: Sequence[str]) -> None:
        found = found_records(self.campaign.state, book_id, book, converted, digests)
        history = lifted_members(self.campaign, book_id), unedited_members(self.campaign, book_id)
        moved = self._moved_passages(book_id, book, converted)
        try:
            self.campaign.do(GM, None, upgrade_book, book_id, converted.cast, found, *history, moved)
        except SwodesError as error:  # on a full disk, the book can still be read
            self.failures[stamp_of(book)] = error
        else:
            self.failures.pop(stamp_of(book), None)

    def _moved_passages(self, book_id: str, book: Book, converted: ConvertedBook) -> dict[str, Passage]:
        """Returns today's place for each of the book's notes, if they were made on an earlier reading."""
        state = self.campaign.state
        places = {key: note.passage for key, note in state.all(Note).items() if note.passage}
        own = {key: passage for key, passage in places.items() if passage.book == book_id}
        stamp, _, packed = (self.campaign.store.cached(book.file) or b"").partition(b"\n")
        summary = state.get(BookSummary, book_id)
        if not (own and packed and summary) or any(map(is_todays_reader, (summary.stamp, stamp.decode()))):
            return {}
        text = MovedText(packed, converted)
        return {
            key: Passage(book_id, *text.span(old.start, old.end), old.heading) for key, old in own.items()
        }

    def _parts(self, book: Book, see: Callable[[bytes], None]) -> Iterator[bytes]:
        part = None
        for part in self.campaign.store.parts(book.file):
            see(part)
            yield part
        if part is None:
            raise SwodesError(f"The campaign holds no text for {book.name}. Add the book again.")

    def _is_summarised(self, book_id: str, book: Book) -> bool:
        summary = self.campaign.state.get(BookSummary, book_id)
        return summary is not None and summary.stamp == stamp_of(book)

    def _index(self, book_id: str, book: Book, converted: ConvertedBook) -> None:
        if self._search.stamps.get(book_id) != (stamp := stamp_of(book)):
            self._search.put_book(book_id, stamp, converted.search_text)
            with contextlib.suppress(SwodesError):  # on a full disk, the next start reads the book again
                self.campaign.store.cache(book.file, stamp.encode() + b"\n" + converted.search_text)

    def _changed(self, event: Event) -> None:
        if any(change.kind in (Book.KIND, BookSummary.KIND) for change in event.changes):
            self._catch_up_soon()

    def _catch_up_soon(self) -> None:
        if not self._catching_up and (self.campaign.state.all(Book) or self._search.stamps):
            self._catching_up = True
            self.start_work(self._catch_up(), Work("The books"))

    async def _catch_up(self) -> None:
        """Give search each book's text, and read those again whose summary or text is out of date."""
        try:
            for book_id, book in list(self._behind()):
                if self._index_from_cache(book_id, book):
                    await asyncio.sleep(0)
            while behind := next(self._behind(), None):
                await self._bring_up_to_date(*behind)
                self.notify()
            if self._search.stamps:
                await self._search.find(self.campaign.state, GM, "", 0)  # so that the first search is quick
        finally:
            self._catching_up, self._background.last = False, None
            self._background.worker.stop()
        if self._search.stamps.keys() - self.campaign.state.all(Book) or any(self._behind()):
            self._catch_up_soon()

    def _behind(self) -> Iterator[tuple[str, Book]]:
        """The newest first, since the GM is most likely to want those."""
        books = self.campaign.state.all(Book)
        self._search.keep_books(books)
        for book_id, book in reversed(list(books.items())):
            is_indexed = self._search.stamps.get(book_id) == stamp_of(book)
            if (
                not (is_indexed and self._is_summarised(book_id, book))
                and stamp_of(book) not in self.failures
            ):
                yield book_id, book

    def _index_from_cache(self, book_id: str, book: Book) -> bool:
        stamp, _, packed = (self.campaign.store.cached(book.file) or b"").partition(b"\n")
        if fresh := stamp == stamp_of(book).encode():
            self._search.put_book(book_id, stamp_of(book), packed)
        return fresh

    async def _bring_up_to_date(self, book_id: str, book: Book) -> None:
        try:
            if book.file in self._open:
                async with self.opened(book_id):
                    pass
            elif not (self._is_summarised(book_id, book) and self._index_from_cache(book_id, book)):
                await self._convert(book_id, book, self._background)
        except SwodesError as error:
            if self.campaign.state.get(Book, book_id) == book:
                self.failures[stamp_of(book)] = error
