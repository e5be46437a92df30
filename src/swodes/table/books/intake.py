"""Takes files into the campaign: stores each at once, reads it in a worker, and then adds it as a book."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from itertools import count

from swodes.books.batch import books_among
from swodes.documents import ocr
from swodes.library import jobs
from swodes.library.converted_book import ConvertedBook
from swodes.library.records import Book
from swodes.library.store import LibraryEntry
from swodes.library.titles import title_from_name
from swodes.rules.errors import (
    EncodingNeeded,
    OcrNeeded,
    PasswordNeeded,
    SwodesError,
    WorkStopped,
    prefix_errors,
)
from swodes.table.books import commands as books
from swodes.table.books.arrivals import Arrival, Upload, forget_arrival, store_arrival, stored_arrivals
from swodes.table.books.catching_up import CatchingUp
from swodes.table.books.known_books import Known, book_to_read, find_known, find_ocr_copy
from swodes.table.books.open_book import OpenBook, Source, found_records
from swodes.table.books.records import BookSummary
from swodes.table.books.shelf import Shelf
from swodes.table.core.seat import GM
from swodes.table.core.storage.errors import StorageError

_FIRST_PAGES = 8  # of a PDF, which can be read while the rest is converted
_AT_ONCE = 2
_MOST_NAMED = 100  # of the files that a zip or a folder leaves out
_CAN_BE_RETRIED = (PasswordNeeded, EncodingNeeded, OcrNeeded, StorageError, WorkStopped)


class Intake:
    def __init__(self, shelf: Shelf, catching_up: CatchingUp) -> None:
        self.uploads: dict[str, Upload] = {}  # by the id that each will have as a book
        self._shelf, self._campaign, self._files = shelf, shelf.campaign, shelf.files
        self._catching_up = catching_up
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def start(self) -> None:
        """Goes on with the files that had not been read when the table last closed."""
        for key, arrival in stored_arrivals(self._campaign.store).items():
            if self._campaign.store.events("request = ?", f"{GM.id}:{key}"):
                self.dismiss(key)
            elif key not in self.uploads:
                self._start(key, arrival)

    def close(self) -> None:
        for upload in self.uploads.values():
            upload.stop_readers()

    async def receive(
        self, book: Book, chunks: AsyncIterator[bytes], password: str | None, ocr: bool
    ) -> None:
        """Stores an upload and starts reading it. Once this has returned, the file cannot be lost."""
        file = await self._files.receive(chunks)
        self._arrive(Arrival(replace(book, file=file), ocr), password)

    def take_from_library(self, entry: LibraryEntry) -> None:
        """Adds a book of the library, unless the campaign has it."""
        held = (*self._campaign.state.all(Book).values(), *(upload.book for upload in self.uploads.values()))
        if all(book.key != entry.book.key for book in held):
            self._arrive(Arrival(entry.corrected), None)

    def pick_from_folder(self, name: str, paths: Sequence[str]) -> list[str]:
        """Returns those of a dropped folder's files that are books, and tells the GM of the rest."""
        with prefix_errors(name):
            names, others = books_among(paths)
        self._tell_left_out(name, names, others)
        return names

    def read_with_ocr(self, book_id: str) -> None:
        """Starts OCR on a book of the campaign. Its corrections, notes and cast are kept."""
        book = books.book_of(self._campaign.state, book_id)
        if all(other.arrival.replaces != book_id or other.error for other in self.uploads.values()):
            self._arrive(Arrival(book, ocr=True, replaces=book_id), self._files.password(book_id, book))

    def retry(self, key: str, password: str | None, encoding: str | None, ocr: bool) -> None:
        """Reads a refused upload again, with what it lacked."""
        if (upload := self.uploads.get(key)) and upload.error:
            old = upload.arrival
            book = replace(old.book, encoding=encoding or old.book.encoding)
            self._arrive(replace(old, book=book, ocr=ocr or old.ocr), password, key)

    def dismiss(self, key: str) -> None:
        """Stops reading an upload, or puts away what became of it."""
        if task := self._tasks.pop(key, None):
            task.cancel()
        self._finish(key, None)

    def _arrive(self, arrival: Arrival, password: str | None, key: str = "") -> None:
        key = key or self._campaign.new_id()
        if password:
            self._files.keep_password(key, password)
        store_arrival(self._campaign.store, key, arrival)
        self._start(key, arrival)

    def _start(self, key: str, arrival: Arrival) -> None:
        upload = self.uploads[key] = Upload.of(arrival)
        if not arrival.notice:
            self._tasks[key] = self._shelf.start_work(self._take(key, upload), upload)
        self._shelf.notify()

    def _finish(self, key: str, notice: Arrival | None) -> None:
        """Forgets an arrival and any file that no book has taken, or leaves a notice in its place."""
        store = self._campaign.store
        arrival = stored_arrivals(store).get(key)
        if upload := self.uploads.pop(key, None):
            upload.stop_readers()
        self._tasks.pop(key, None)
        if notice:
            self._arrive(notice, None, key)
        else:
            forget_arrival(store, key)
        if arrival and not self._campaign.state.get(BookSummary, key):
            self._files.keep_password(key, None)
        if arrival and arrival.book.file and arrival.book.file not in self._shelf.files_in_use():
            self._files.discard(arrival.book.file)
        self._shelf.notify()

    async def _take(self, key: str, upload: Upload) -> None:
        try:
            upload.is_waiting = True
            async with self._slots:
                upload.is_waiting = False
                self._shelf.notify()
                words = await self._add(key, upload)
        except _CAN_BE_RETRIED:
            raise
        except SwodesError as error:
            self._finish(key, _notice(upload.name, str(error), is_refused=True))
        else:
            self._finish(key, None)
            if words:  # nothing was left out, so they need not outlast the table
                self._start(key, _notice(upload.name, words))
        finally:
            upload.stop_readers()

    async def _add(self, key: str, upload: Upload) -> str:
        """Reads an upload into the campaign, and returns anything that the GM should be told of that."""
        digests, reader = [upload.arrival.book.file], upload.new_reader()
        known = self._recognise(upload, digests)
        if not (known or any(self._files.parts(upload.book.file))):
            raise SwodesError(f"{upload.name} is empty, or its copy has gone. Drop the book in again.")
        if not self._is_there(upload, known):
            if not known and await self._unpack(key, upload, reader):
                return ""
            converted = await self._read(key, upload, known, reader)
            # A text is known by its words too, however it was saved; and it may have come twice at once.
            read, digests = upload.book, [*digests, *filter(None, [converted.digest])]
            known = self._recognise(upload, digests)
            if not self._is_there(upload, known):
                if upload.book != read:
                    converted = await self._read(key, upload, known, reader)
                return await self._store(key, upload, known, converted, digests)
        assert known
        if self._shelf.is_lost(known.book_id):
            library = self._files.library
            (library.tell if library else self._catching_up.book_changed)(known.book.key)
            return f"{known.book.title} is back."
        same = "" if known.book.title == title_from_name(upload.name) else f", as {known.book.title}"
        return f"{upload.name} is already there{same}, so it was not added again."

    def _recognise(self, upload: Upload, digests: Sequence[str]) -> Known | None:
        """Returns the book that an upload is, if any, and makes that the one to be read."""
        state, arrival = self._campaign.state, upload.arrival
        if arrival.replaces:
            known: Known | None = Known(books.book_of(state, arrival.replaces), arrival.replaces)
        else:
            known = find_known(state, self._files, arrival.book, digests)
        if known and not upload.has_had_ocr:
            upload.book, lacks_ocr = book_to_read(
                state, self._files, arrival.book, known, self._shelf.is_lost(known.book_id)
            )
            upload.ocr |= lacks_ocr and ocr.is_available()
        if upload.ocr and (copy := find_ocr_copy(self._files, upload.book)):
            upload.book, upload.ocr, upload.has_had_ocr = copy, False, True
        return known

    def _is_there(self, upload: Upload, known: Known | None) -> bool:
        """Returns whether the campaign has this very file as a book, with any OCR that is asked for."""
        book = known and self._campaign.state.get(Book, known.book_id)
        summary = known and self._campaign.state.get(BookSummary, known.book_id)
        lacks_ocr = upload.ocr and summary and summary.needs_ocr
        return bool(book and book.file == upload.book.file and not lacks_ocr)

    def _source(self, key: str, upload: Upload, known: Known | None) -> Source:
        own = self._files.password(key, upload.book)
        password = own or (self._files.password(known.book_id, known.book) if known else None)
        return Source(self._files, upload.book, password, upload.progress(self._shelf.notify))

    async def _unpack(self, key: str, upload: Upload, reader: OpenBook) -> bool:
        """Takes each book of a zip as if it had been dropped alone. Returns False for any other file."""
        if not self._files.opens_with(upload.book.file, b"PK"):
            return False
        await self._files.send(reader.worker, upload.book)
        if not (listed := await reader.worker.run(jobs.open_archive, upload.name)):
            return False
        for done, name in enumerate(listed[0]):
            upload.progress(self._shelf.notify)(done, len(listed[0]))
            book = Book(name.rpartition("/")[2], "", encoding=upload.book.encoding)
            try:
                await reader.worker.run(jobs.pick_from_archive, name)
            except SwodesError as error:
                self._arrive(_notice(book.name, f"{upload.name}: {name}: {error}", is_refused=True), None)
                continue
            await self.receive(book, _parts_from(reader), self._files.password(key, upload.book), upload.ocr)
        self._tell_left_out(upload.name, *listed)
        return True

    def _tell_left_out(self, name: str, names: Sequence[str], others: Sequence[str]) -> None:
        words = [] if names else [f"{name} holds no book that swodes can read."]
        if others:
            more = f", and {len(others) - _MOST_NAMED} more" if others[_MOST_NAMED:] else ""
            words.append(f"Left out of {name}: {', '.join(others[:_MOST_NAMED])}{more}.")
            words.append("To have one of them read, drop it alone.")
        if words:
            self._arrive(_notice(name, " ".join(words), is_refused=not names), None)

    async def _read(self, key: str, upload: Upload, known: Known | None, reader: OpenBook) -> ConvertedBook:
        source = self._source(key, upload, known)
        converted = await reader.kept(source)
        if converted and not (upload.ocr and converted.needs_ocr):
            return converted
        if not (upload.ocr or (known and known.book_id)):
            await self._show_first_pages(upload, source)
        await self._files.send(reader.worker, upload.book)
        job = (jobs.open_book, upload.book, source.password, upload.ocr)
        book = await reader.worker.run(*job, progress=source.progress)
        if book.file != upload.book.file:
            await self._files.receive(_parts_from(reader))
            upload.book, upload.has_had_ocr = book, True
        return await reader.convert_afresh(replace(source, book=book))

    async def _show_first_pages(self, upload: Upload, source: Source) -> None:
        if not self._files.opens_with(upload.book.file, b"%PDF-"):
            return
        reader = upload.new_reader()
        await self._files.send(reader.worker, upload.book)
        if first := await reader.worker.run(
            jobs.open_first_pages, upload.book, source.password, _FIRST_PAGES
        ):
            reader.last, upload.preview = (upload.book, first), reader
            self._shelf.notify()

    async def _store(
        self, key: str, upload: Upload, known: Known | None, converted: ConvertedBook, digests: Sequence[str]
    ) -> str:
        """Makes the book that was read a part of the campaign, and returns any words for the GM."""
        campaign, reader = self._campaign, upload.readers[0]
        book = replace(upload.book, found_title=converted.title)
        book_id, words = (known and known.book_id) or key, ""
        self._files.keep_password(book_id, self._source(key, upload, known).password)
        digests = [*self._shelf.digests(book_id), *digests]
        if not campaign.state.get(Book, book_id):
            found = found_records(campaign.state, book_id, book, converted, digests)
            campaign.do(GM, key, books.add_book, book, converted.cast, found, book_id)
        elif self._shelf.is_lost(book_id):
            campaign.do(GM, key, books.replace_file, book_id, book)
            words = f"{books.book_of(campaign.state, book_id).title} is back."
        else:
            book, converted = await self._shelf.change(book_id, reader, book, digests, key)
        upload.readers.remove(reader)
        self._shelf.adopt(book, converted, reader)
        return words


def _notice(name: str, words: str, *, is_refused: bool = False) -> Arrival:
    return Arrival(Book(name, ""), notice=words, is_refused=is_refused)


async def _parts_from(reader: OpenBook) -> AsyncIterator[bytes]:
    """Yields the file that a worker holds."""
    for number in count():
        if not (part := await reader.worker.run(jobs.give_part, number)):
            return
        yield part
