"""A file on its way into the campaign."""

import contextlib
import hashlib
import tempfile
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from typing import IO

from swodes.files.safe import file_error
from swodes.library import jobs
from swodes.library.records import Book
from swodes.table.books.open_book import OpenBook, Work


@dataclass(kw_only=True)
class Upload(Work):
    """Its bytes wait in a file with no name, which goes with the table's process however that ends."""

    book: Book
    file: IO[bytes]
    digest: str
    request: str | None = None
    ocr: bool = False
    replaces: str = ""  # the id of the book whose pages OCR is reading
    same_as: str = ""  # the id of the book that it turned out to be
    preview: OpenBook | None = None  # holds a PDF's first pages, while the rest is read
    readers: list[OpenBook] = field(default_factory=list)

    @classmethod
    async def receive(cls, book: Book, chunks: AsyncIterator[bytes]) -> "Upload":
        digest = hashlib.sha256()
        with _disk_errors(), contextlib.ExitStack() as on_failure:
            file = on_failure.enter_context(tempfile.TemporaryFile())
            async for chunk in chunks:
                file.write(chunk)
                digest.update(chunk)
            file.flush()
            on_failure.pop_all()
        return cls(book.name, book=book, file=file, digest=digest.hexdigest())

    def parts(self) -> Iterator[bytes]:
        with _disk_errors():
            self.file.seek(0)
            yield from iter(lambda: self.file.read(jobs.PART), b"")

    async def open_reader(self) -> OpenBook:
        """A new worker that has the file. It is stopped with the upload."""
        self.readers.append(reader := OpenBook())
        await reader.send(self.parts())
        return reader

    def stop_readers(self) -> None:
        self.preview = None
        while self.readers:
            self.readers.pop().worker.close()

    def discard(self) -> None:
        self.stop_readers()
        self.file.close()


@contextlib.contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise file_error("A working file in the temporary folder", "written", error) from error
