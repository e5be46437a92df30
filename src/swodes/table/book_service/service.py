"""The campaign's books while the table runs: each is read by a worker, and its reading kept."""

import asyncio
import contextlib
import tempfile
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from swodes.files.safe import file_error
from swodes.rules.errors import SwodesError
from swodes.table.book_service import jobs
from swodes.table.book_service.jobs import Reading
from swodes.table.book_service.worker import Worker
from swodes.table.campaign import Campaign
from swodes.table.commands import books
from swodes.table.records.books import Book
from swodes.table.records.seats import GM

T = TypeVar("T")

_PART = 2 * 1024 * 1024
_MOST_OPEN = 3  # workers that keep a book in memory


@dataclass
class Work:
    """How far the reading of a book has come."""

    name: str
    percent: int | None = None
    error: str = ""


@dataclass
class _Held:
    worker: Worker = field(default_factory=Worker)
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    read: tuple[Book, Reading] | None = None
    work: Work | None = None


class BookService:
    def __init__(self, campaign: Campaign, notify: Callable[[], None]) -> None:
        """`stir` is called when there is progress to show."""
        self.arriving: dict[str, Work] = {}  # by file
        self.helper = Worker()  # for short jobs, such as printing
        self._campaign, self._stir = campaign, notify
        self._held: defaultdict[str, _Held] = defaultdict(_Held)  # by file, the last used last
        self._tasks: set[asyncio.Task[None]] = set()
        self._requests: set[str] = set()

    def start(self) -> None:
        """Read the campaign's books in the background."""
        for book_id in self._campaign.state.all(Book):
            self.reading(book_id)

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for worker in (self.helper, *(held.worker for held in self._held.values())):
            worker.close()
        if "_folder" in vars(self):
            self._folder.cleanup()

    def scratch(self) -> Path:
        """A name for a file that is gone when the table stops."""
        with _scratch_errors():
            return Path(self._folder.name) / self._campaign.new_id()

    async def receive(self, book: Book, chunks: AsyncIterator[bytes], request: str | None, ocr: bool) -> None:
        """Take an upload and start reading it. It joins the campaign once it has been read."""
        path = self.scratch()
        try:
            with _scratch_errors(), path.open("wb") as file:
                async for chunk in chunks:
                    file.write(chunk)
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        if request in self._requests:
            path.unlink()
            return
        self._requests.update(filter(None, [request]))
        book = replace(book, file=path.name)
        work = self.arriving[book.file] = Work(book.name)
        self._start(self._add(book, path, request, ocr, work), work)

    def dismiss(self, file: str) -> None:
        """Stop reading an upload, or put away its error."""
        if self.arriving.pop(file, None) and file in self._held:
            self._held[file].worker.stop()
        self._stir()

    def ready(self, book: Book) -> Reading | None:
        read = self._held[book.file].read if book.file in self._held else None
        return read[1] if read and read[0] == book else None

    def reading(self, book_id: str) -> Reading | Work:
        """The reading if it is ready. If not, it is started."""
        book = books.book_of(self._campaign.state, book_id)
        held = self._held[book.file]
        if reading := self.ready(book):
            return reading
        if not held.work:
            held.work = Work(book.name)
            self._start(self._refresh(book_id, held), held.work)
        work = held.work
        if work.error:
            held.work = None  # the next look tries again
        return work

    async def settled(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)

    async def ask(self, book_id: str, job: Callable[..., T], *args: object) -> T:
        book = books.book_of(self._campaign.state, book_id)
        async with self._turn(book) as held:
            await self._reopened(book, held)
            return await held.worker.run(job, book, *args)

    async def correct(self, book_id: str, finding: str, fix: str, request: str | None) -> Reading:
        """An empty fix takes the correction back. A fix that cannot be read is refused unsaved."""
        async with self._turn(books.book_of(self._campaign.state, book_id)) as held:
            book = books.book_of(self._campaign.state, book_id)
            before = await self._read(book, held)
            if not any(found.id == finding for found in before.findings):
                raise SwodesError("The book has no such finding. Reload the page.")
            fixes = {**book.fixes, finding: books.joined_fix(book.fixes.get(finding, ""), fix)}
            fixes = {key: value for key, value in fixes.items() if value}
            after = await held.worker.run(jobs.reading, replace(book, fixes=fixes))
            if books.book_of(self._campaign.state, book_id) != book:
                raise SwodesError("The book changed meanwhile. Make the correction again.")
            self._campaign.do(GM, request, books.correct_book, book_id, fixes, before.cast, after.cast)
            held.read = (replace(book, fixes=fixes), after)
            return after

    async def _add(self, book: Book, path: Path, request: str | None, ocr: bool, work: Work) -> None:
        held = self._held[book.file]
        try:
            async with self._turn(book):
                reading = await held.worker.run(jobs.open_book, path, book, ocr, progress=self._shows(work))
                with _scratch_errors(), path.open("rb") as file:
                    for number, part in enumerate(iter(lambda: file.read(_PART), b"")):
                        self._campaign.store.add_part(book.file, number, part)
                        await asyncio.sleep(0.08)  # long enough for a roll to go through
                if book.file in self.arriving:
                    held.read = (book, reading)
                    self._campaign.do(GM, request, books.add_book, book, reading.cast)
                    del self.arriving[book.file]
        except SwodesError:
            held.worker.stop()
            raise
        finally:
            path.unlink(missing_ok=True)

    async def _refresh(self, book_id: str, held: _Held) -> None:
        async with self._turn(books.book_of(self._campaign.state, book_id)):
            await self._read(books.book_of(self._campaign.state, book_id), held)
        held.work = None

    async def _read(self, book: Book, held: _Held) -> Reading:
        await self._reopened(book, held)
        if not (held.read and held.read[0] == book):
            held.read = (book, await held.worker.run(jobs.reading, book))
        return held.read[1]

    async def _reopened(self, book: Book, held: _Held) -> None:
        if await held.worker.run(jobs.holds, book):
            return
        path = self.scratch()
        try:
            with _scratch_errors(), path.open("wb") as file:
                for part in self._campaign.store.parts(book.file):
                    file.write(part)
                    await asyncio.sleep(0)
            progress = self._shows(held.work) if held.work else None
            held.read = (book, await held.worker.run(jobs.open_book, path, book, progress=progress))
        finally:
            path.unlink(missing_ok=True)

    @contextlib.asynccontextmanager
    async def _turn(self, book: Book) -> AsyncIterator[_Held]:
        held = self._held[book.file] = self._held.pop(book.file, _Held())
        for other in list(self._held.values())[:-_MOST_OPEN]:
            if not other.turn.locked():
                other.worker.stop()
        async with held.turn:
            yield held

    def _shows(self, work: Work) -> Callable[[int, int], None]:
        def show(done: int, whole: int) -> None:
            work.percent = 100 * done // max(whole, 1)
            self._stir()

        return show

    def _start(self, steps: Coroutine[None, None, None], work: Work) -> None:
        async def run() -> None:
            try:
                await steps
            except SwodesError as error:
                work.error = str(error)
            self._stir()

        task = asyncio.create_task(run())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        self._stir()

    @cached_property
    def _folder(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="swodes-", ignore_cleanup_errors=True)


@contextlib.contextmanager
def _scratch_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise file_error("A working file in the temporary folder", "written", error) from error
