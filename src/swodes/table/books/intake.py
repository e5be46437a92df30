"""Takes uploads into the campaign: reads each in a worker, and stores it once it has been read."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Iterable
from dataclasses import replace
from itertools import count

from swodes.library import jobs
from swodes.library.converted_book import ConvertedBook
from swodes.library.records import Book
from swodes.rules.errors import EncodingNeeded, OcrNeeded, PasswordNeeded, SwodesError
from swodes.table.books import commands as books
from swodes.table.books.open_book import OpenBook, found_records
from swodes.table.books.records import BookSummary
from swodes.table.books.shelf import Library
from swodes.table.books.uploads import Upload
from swodes.table.core.seat import GM

_FIRST_PAGES = 8  # of a PDF, which can be read while the rest is converted
_AT_ONCE = 2
_MOST_WAITING = 40  # each holds a file open, and a process may have only so many
_PAUSE = 0.04  # seconds between the parts that are stored: long enough for a roll to go through


class Intake:
    def __init__(self, library: Library) -> None:
        self.uploads: dict[str, Upload] = {}  # by the id that each will have as a book
        self._library, self._campaign = library, library.campaign
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._requests: set[str] = set()

    def close(self) -> None:
        for book_id in list(self.uploads):
            self.dismiss(book_id)

    async def receive(self, book: Book, chunks: AsyncIterator[bytes], request: str | None, ocr: bool) -> None:
        """Take an upload and start reading it. It joins the campaign once it has been read."""
        while len(waiting := [task for task in self._tasks.values() if not task.done()]) >= _MOST_WAITING:
            await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED)
        upload = await Upload.receive(book, chunks)
        if request in self._requests:
            upload.discard()
            return
        self._requests.update(filter(None, [request]))
        upload.request, upload.ocr = request, ocr
        self._start(self._campaign.new_id(), upload)

    async def read_with_ocr(self, book_id: str) -> None:
        """Start OCR on a book of the campaign. Its corrections and its cast are kept."""
        book = books.book_of(self._campaign.state, book_id)
        upload = await Upload.receive(book, _in_turn(self._campaign.store.parts(book.file)))
        if any(other.replaces == book_id and not other.error for other in self.uploads.values()):
            upload.discard()
            return
        upload.ocr, upload.replaces = True, book_id
        self._start(self._campaign.new_id(), upload)

    def retry(self, book_id: str, password: str | None, encoding: str | None, ocr: bool) -> None:
        """Read a refused upload again, with what it lacked."""
        if (upload := self.uploads.get(book_id)) and upload.error and not upload.file.closed:
            book = upload.book
            upload.book = replace(
                book, password=password or book.password, encoding=encoding or book.encoding
            )
            upload.ocr, upload.error, upload.percent = ocr or upload.ocr, None, None
            self._start(book_id, upload)

    def dismiss(self, book_id: str) -> None:
        """Stop reading an upload, or put away what became of it."""
        if task := self._tasks.pop(book_id, None):
            task.cancel()
        if upload := self.uploads.pop(book_id, None):
            upload.discard()
        self._library.notify()

    def _start(self, book_id: str, upload: Upload, *, in_archive: bool = False) -> asyncio.Task[None]:
        self.uploads[book_id] = upload
        self._tasks[book_id] = self._library.start_work(
            self._take(book_id, upload, in_archive=in_archive), upload
        )
        return self._tasks[book_id]

    async def _take(self, book_id: str, upload: Upload, *, in_archive: bool = False) -> None:
        try:
            async with contextlib.nullcontext() if in_archive else self._slots:
                if not self._is_there(upload, upload.digest):
                    reader = await upload.open_reader()
                    if not in_archive and (names := await reader.worker.run(jobs.open_archive, upload.name)):
                        await self._unpack(upload, reader, names)
                    else:
                        await self._add(book_id, upload, reader)
        except SwodesError as error:
            if not isinstance(error, PasswordNeeded | EncodingNeeded | OcrNeeded):  # no retry can help
                upload.discard()
            raise
        finally:
            upload.stop_readers()
        upload.discard()
        if not upload.same_as:
            del self.uploads[book_id], self._tasks[book_id]

    async def _unpack(self, archive: Upload, reader: OpenBook, names: list[str]) -> None:
        """Take each book of a zip in turn, as if it had been uploaded alone."""
        for done, name in enumerate(names):
            archive.percent = 100 * done // len(names)
            book, book_id = replace(archive.book, name=name.rpartition("/")[2]), self._campaign.new_id()
            try:
                await reader.worker.run(jobs.pick_from_archive, name)
            except SwodesError as error:
                self.uploads[book_id] = upload = await Upload.receive(book, _in_turn(()))
                upload.error = SwodesError(f"{archive.name}: {name}: {error}")
                upload.discard()
                continue
            upload = await Upload.receive(book, _parts_from(reader))
            upload.ocr = archive.ocr
            await asyncio.wait([self._start(book_id, upload, in_archive=True)])

    async def _add(self, book_id: str, upload: Upload, reader: OpenBook) -> None:
        book = upload.book = replace(upload.book, file=self._campaign.new_id())
        if not upload.ocr and (first := await reader.worker.run(jobs.open_first_pages, book, _FIRST_PAGES)):
            reader.last, upload.preview = (book, first), reader
            self._library.notify()
            reader = await upload.open_reader()
        progress = upload.progress(self._library.notify)
        converted = await reader.worker.run(jobs.open_book, book, upload.ocr, progress=progress)
        if self._is_there(upload, converted.digest):
            return
        numbers = count()
        async for part in _parts_from(reader):
            await asyncio.sleep(_PAUSE)
            self._campaign.store.add_part(book.file, next(numbers), part)
        if upload.replaces:
            book_id, book, converted = await self._replace(upload, reader)
        elif self._is_there(upload, upload.digest, converted.digest):  # it came twice at once
            return
        else:
            found = found_records(self._campaign.state, book_id, book, converted, [upload.digest])
            self._campaign.do(GM, upload.request, books.add_book, book, converted.cast, found, book_id)
        upload.readers.remove(reader)
        self._library.adopt(book_id, book, converted, reader)

    async def _replace(self, upload: Upload, reader: OpenBook) -> tuple[str, Book, ConvertedBook]:
        book_id, state = upload.replaces, self._campaign.state
        async with self._library.opened(book_id) as (_, old, before):
            book = replace(old, file=upload.book.file)
            after = await reader.worker.run(jobs.convert, book)
            found = found_records(self._campaign.state, book_id, book, after, self._library.digests(book_id))
            if books.book_of(state, book_id) != old:
                raise SwodesError(f"{old.name} was changed while OCR ran. Start OCR again.")
            self._campaign.do(
                GM, upload.request, books.correct_book, book_id, book, before.cast, after.cast, found
            )
        return book_id, book, after

    def _is_there(self, upload: Upload, *digests: str) -> bool:
        """Whether the campaign has this book already. One that lacks the OCR now asked for gets it."""
        state = self._campaign.state
        for book_id in books.books_like(state, digests) if not upload.replaces else ():
            book, summary = state.get(Book, book_id), state.get(BookSummary, book_id)
            if book and summary and upload.ocr and summary.needs_ocr:
                upload.replaces = book_id
                break
            if book and upload.book.encoding in (None, book.encoding):
                upload.same_as = book_id
                break
        return bool(upload.same_as)


async def _in_turn(parts: Iterable[bytes]) -> AsyncIterator[bytes]:
    for part in parts:
        yield part
        await asyncio.sleep(0)


async def _parts_from(reader: OpenBook) -> AsyncIterator[bytes]:
    """The file that a worker holds. An empty file is one empty part."""
    for number in count():
        if not (part := await reader.worker.run(jobs.give_part, number)) and number:
            return
        yield part
