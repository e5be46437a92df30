"""Where the bytes of a campaign's books are: in the app's library, or else in the campaign's own file."""

import asyncio
import contextlib
import hashlib
import tempfile
from collections.abc import AsyncIterator, Iterable, Iterator
from pathlib import Path

from swodes.documents.decoding import decode
from swodes.files.safe import file_error
from swodes.library import jobs, readings
from swodes.library.records import Book, damaged, missing
from swodes.library.store import Library
from swodes.library.worker import Worker
from swodes.rules.errors import SwodesError
from swodes.table.core.campaign import Campaign
from swodes.table.core.storage.schema import PASSWORD
from swodes.table.core.storage.stored_files import PART


class BookFiles:
    """Dropped files go to the library if there is one. A campaign holds what was written at its table."""

    def __init__(self, campaign: Campaign, library: Library | None) -> None:
        self.library, self._store = library, campaign.store
        self._storing = asyncio.Lock()

    def __contains__(self, file: str) -> bool:
        return bool(self._in_library(file)) or file in self._store.files

    def require(self, book: Book) -> None:
        if book.file not in self:
            raise missing(book)

    def parts(self, file: str) -> Iterator[bytes]:
        path = self._in_library(file)
        return parts_of(path) if path else self._store.files.parts(file)

    def text(self, book: Book) -> str:
        """Returns the text of a book that is plain text."""
        self.require(book)
        return decode(b"".join(self.parts(book.file)), "utf-8" if book.is_written else book.encoding).text

    def opens_with(self, file: str, start: bytes) -> bool:
        """Returns whether a file's first bytes are these."""
        return next(self.parts(file), b"").startswith(start)

    def is_sound(self, file: str) -> bool:
        """Returns whether a book's file is there, and is what its name says. Call it from a thread."""
        return has_digest(self.parts(file), file)

    async def send(self, worker: Worker, book: Book) -> None:
        """Gives a worker the book's file."""
        self.require(book)
        if path := self._in_library(book.file):
            await worker.run(jobs.receive_file, path)
            return
        await worker.run(jobs.receive_part, 0, b"")
        for number, part in enumerate(_checked(book, self.parts(book.file)), 1):
            await worker.run(jobs.receive_part, number, part)

    async def receive(self, chunks: AsyncIterator[bytes]) -> str:
        """Stores a book's file safely, and returns its name. It takes the place of a damaged copy."""
        digest = hashlib.sha256()
        # A file with no name goes with the table's process, however that ends.
        with _temporary_errors(), tempfile.TemporaryFile() as spool:
            async for chunk in chunks:
                spool.write(chunk)
                digest.update(chunk)
            spool.seek(0)
            file = digest.hexdigest()
            async with self._storing:
                if not (file in self and await asyncio.to_thread(self.is_sound, file)):
                    await self._put(file, iter(lambda: spool.read(PART), b""))
        return file

    async def put_once(self, file: str, parts: Iterable[bytes]) -> None:
        """Stores a file under a name of the caller's, unless it is there already."""
        if file not in self:
            async with self._storing:
                await self._put(file, parts)

    async def _put(self, file: str, parts: Iterable[bytes]) -> None:
        if self.library:
            await asyncio.to_thread(self.library.write_file, file, parts)
        else:
            await self._store.files.add(file, parts)

    def discard(self, file: str) -> None:
        """Deletes a file that was dropped in, unless a book or anything else has come to need it."""
        is_named = any(file in value for value in self._store.settings.values())
        if is_named or self._store.events("instr(body, ?)", file, most=1):
            return
        if not self.library:
            self._store.files.drop([file])
        elif any(file in entry.book.files for entry in self.library.entries()):
            return
        else:
            self.library.delete_file(file)
        readings.forget(file)

    def password(self, book_id: str, book: Book) -> str | None:
        """Returns a locked book's password. The library may know one that a backup has left out."""
        own = self._store.settings.get(PASSWORD + book_id)
        entry = self.library.entry(book.key) if self.library and not (own or book.is_written) else None
        return entry.password if entry else own

    def keep_password(self, book_id: str, password: str | None) -> None:
        if password:
            self._store.set(PASSWORD + book_id, password)
        else:
            self._store.unset(PASSWORD + book_id)

    def _in_library(self, file: str) -> Path | None:
        return self.library.file(file) if self.library else None


def parts_of(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            yield from iter(lambda: file.read(PART), b"")
    except OSError as error:
        raise file_error("A book of the library", "read", error) from error


def has_digest(parts: Iterable[bytes], expected: str) -> bool:
    """Returns whether the parts can be read, and have this SHA-256."""
    digest = hashlib.sha256()
    try:
        for part in parts:
            digest.update(part)
    except SwodesError:
        return False
    return digest.hexdigest() == expected


def _checked(book: Book, parts: Iterable[bytes]) -> Iterator[bytes]:
    try:
        yield from parts
    except SwodesError as error:
        raise damaged(book) from error


@contextlib.contextmanager
def _temporary_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise file_error("A working file in the temporary folder", "written", error) from error
