"""Small pictures of the first pages of the campaign's PDFs. No page ever waits for one to be drawn."""

import asyncio
import contextlib

from swodes.library import jobs
from swodes.library.records import Book
from swodes.library.worker import Worker
from swodes.rules.errors import SwodesError
from swodes.table.books.open_book import Source, Work
from swodes.table.books.shelf import Shelf


class Covers:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._worker = shelf, Worker()
        self._pictures: dict[str, bytes] = {}  # by file; empty for a book that has none
        self._to_draw: dict[str, Source] = {}  # by file; the last is drawn first, as it is shown first
        self._drawing: asyncio.Task[None] | None = None

    def close(self) -> None:
        self._worker.close()

    def of(self, book: Book) -> bytes:
        """Returns a book's cover as a JPEG, which is empty if it has none yet."""
        return self._pictures.get(book.file, b"")

    async def gather(self) -> None:
        """Loads the covers that are kept on disk, and starts drawing the rest."""
        shelf = self._shelf
        sources = {
            book.file: shelf.source(book_id)
            for book_id, book in shelf.campaign.state.all(Book).items()
            if not (book.file in self._pictures or book.file in self._to_draw or book_id in shelf.failures)
        }
        kept = await asyncio.to_thread(lambda: {file: _kept(source) for file, source in sources.items()})
        for file, picture in kept.items():
            if picture is None:
                self._to_draw[file] = sources[file]
            else:
                self._pictures[file] = picture
        if self._to_draw and (not self._drawing or self._drawing.done()):
            self._drawing = shelf.start_work(self._draw_all(), Work("The covers", is_shown=False))

    async def _draw_all(self) -> None:
        try:
            while self._to_draw:
                file, source = next(reversed(self._to_draw.items()))
                self._pictures[file] = await self._draw(source)
                self._to_draw.pop(file)
                self._shelf.notify()
        finally:
            self._worker.stop()

    async def _draw(self, source: Source) -> bytes:
        with contextlib.suppress(SwodesError):  # opening the book says what is wrong with it
            await source.files.send(self._worker, source.book)
            picture = await self._worker.run(jobs.cover, source.book, source.password)
            await asyncio.to_thread(source.readings.save, picture, "cover")
            return picture
        return b""


def _kept(source: Source) -> bytes | None:
    """Returns a book's cover, which is empty unless it is a PDF, or None if that has yet to be drawn."""
    picture: bytes | None = source.readings.load("cover")
    with contextlib.suppress(SwodesError):
        if picture is None and not source.files.opens_with(source.book.file, b"%PDF-"):
            return b""
    return picture
