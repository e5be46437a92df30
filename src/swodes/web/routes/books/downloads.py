"""Taking books away: as they came, converted, typeset, or all together in one zip."""

import asyncio
import contextlib
import tempfile
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import IO, NamedTuple

from starlette.responses import Response, StreamingResponse

from swodes.files.safe import file_error
from swodes.library import jobs
from swodes.library.records import Book
from swodes.library.titles import stem_of
from swodes.printing.text_book import text_book
from swodes.rules.errors import SwodesError
from swodes.table.books import commands as books
from swodes.web.home.folder import portable_name
from swodes.web.request_context import RequestContext, attachment, download
from swodes.web.routes.members.paper import print_pdf
from swodes.web.routing import Routes

routes = Routes()


class ConvertedFile(NamedTuple):
    stem: str
    suffix: str
    data: bytes
    warnings: list[str]


@routes.get("/books/{book}/original")
async def download_original(context: RequestContext) -> Response:
    return await original_of(context, books.book_of(context.state, context.text("book")))


async def original_of(context: RequestContext, book: Book) -> Response:
    """Answers with the file that was dropped, as a download of no known type."""
    name, parts = await context.table.book_service.original(book)
    return StreamingResponse(parts, media_type="application/octet-stream", headers=attachment(name))


@routes.get("/convert/{book}/download")
@routes.get("/books/{book}/download")
async def download_converted(context: RequestContext) -> Response:
    """Always as a download of no known type: an uploaded web page must never run as one of ours."""
    file = await _converted_file(context, context.text("book"))
    if file.warnings and not context.flag("anyway"):
        return context.page("books/warned.html", warnings=file.warnings)
    return download(file.data, file.stem + file.suffix)


@routes.get("/convert/download")
async def download_all(context: RequestContext) -> Response:
    """Answers with a zip of every converted book, or first with the warnings and all that it would lack."""
    with contextlib.ExitStack() as stack:
        try:
            spool = stack.enter_context(tempfile.TemporaryFile())
            warnings = await _pack_all(context, spool)
        except OSError as error:
            raise file_error("A working file in the temporary folder", "written", error) from error
        if warnings and not context.flag("anyway"):
            return context.page("books/warned.html", warnings=warnings)
        stack.pop_all()
    headers = attachment("Converted books.zip") | {"Content-Length": str(spool.tell())}
    return StreamingResponse(_parts_of(spool), media_type="application/zip", headers=headers)


@routes.get("/books/{book}/print")
async def download_typeset(context: RequestContext) -> Response:
    book_id = context.text("book")
    title = books.book_of(context.state, book_id).title
    converted = await context.table.book_service.converted(book_id)
    if not converted.is_plain_text:
        raise SwodesError(f"{title} keeps its own format. Only plain text and Markdown are typeset.")
    typeset = partial(text_book, converted.structure, converted.findings, title=title)
    return await print_pdf(context, typeset, title)


async def _converted_file(context: RequestContext, book_id: str) -> ConvertedFile:
    """It is named like its original, so that the two are found together, unless the GM has renamed it."""
    book = books.book_of(context.state, book_id)
    data, suffix, warnings = await context.table.book_service.run(book_id, jobs.write_book)
    stem = stem_of(book.name)
    suffix = suffix or book.name.removeprefix(stem)
    return ConvertedFile(book.own_title or stem, f".swodes{suffix}", data, warnings)


async def _pack_all(context: RequestContext, target: IO[bytes]) -> list[str]:
    """Writes the zip, and returns its warnings. A book that cannot be written is named, and left out."""
    arriving = context.table.book_service.arriving.values()
    warnings = [f"{one.name} is not ready, so it is left out." for one in arriving if not one.arrival.notice]
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for book_id, book in context.state.all(Book).items():
            try:
                file = await _converted_file(context, book_id)
            except SwodesError as error:
                warnings.append(f"{book.name} is left out. {error}")
                continue
            name = _unused_name(file, packed.namelist())
            warnings += (f"{name}: {warning}" for warning in file.warnings)
            await asyncio.to_thread(packed.writestr, name, file.data)
        if not packed.namelist():
            raise SwodesError(" ".join(["No converted file is ready to download.", *warnings]))
    return warnings


def _unused_name(file: ConvertedFile, taken: list[str]) -> str:
    """Returns a name that differs from the others even where capitals make no difference."""
    stem, folded = portable_name(file.stem) or "Book", {name.casefold() for name in taken}
    names = (f"{stem}{f' ({copy})' if copy > 1 else ''}{file.suffix}" for copy in count(1))
    return next(name for name in names if name.casefold() not in folded)


def _parts_of(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(lambda: file.read(jobs.PART), b"")
