"""Books: adding one, reviewing its findings, reading it at the table, and taking it away converted."""

import asyncio
from pathlib import PurePosixPath
from urllib.parse import quote

from starlette.responses import Response

from swodes.reading.findings import Finding
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MOST_PDF
from swodes.table.book_service import jobs
from swodes.table.book_service.jobs import Reading
from swodes.table.book_service.service import Work
from swodes.table.commands import books
from swodes.table.records.books import Book
from swodes.web.request_context import RequestContext, download, go_to
from swodes.web.routes.books import book_html
from swodes.web.routing import Routes

routes = Routes()


@routes.get("/books")
def book_service(context: RequestContext) -> Response:
    held = context.state.all(Book)
    return context.page(
        "books.html",
        books=held,
        readings={book_id: context.table.book_service.ready(book) for book_id, book in held.items()},
        arriving=context.table.book_service.arriving,
        most=MOST_PDF,
    )


@routes.post("/books")
async def upload(context: RequestContext) -> None:
    """The body is the file itself."""
    name = " ".join(PurePosixPath(context.text("name").replace("\\", "/")).name.split())[-200:]
    password, encoding = context.fields.get("password") or None, context.text("encoding") or None
    book = Book(name or "Pasted text.md", "", password=password, encoding=encoding)
    await context.table.book_service.receive(
        book, context.body(MOST_PDF), context.request_id, context.flag("ocr")
    )


@routes.post("/books/dismiss")
def dismiss(context: RequestContext) -> None:
    context.table.book_service.dismiss(context.text("file"))


@routes.get("/books/{book}")
async def read(context: RequestContext) -> Response:
    book_id, book, reading = _opened(context)
    if not isinstance(reading, Reading):
        return context.page("opening.html", work=reading)
    page = _page(context, reading)
    uses = {finding.id: book_html.use_of(reading.text, finding) for finding in reading.on_page(page)}
    as_pictures = bool(reading.sizes) and not context.flag("text")
    boxes = await context.table.book_service.ask(book_id, jobs.page_boxes, page, False) if as_pictures else []
    body = "" if as_pictures else await asyncio.to_thread(book_html.converted_page, reading, page)
    return context.page(
        "read.html",
        id=book_id,
        book=book,
        reading=reading,
        page=page,
        body=body,
        as_pictures=as_pictures,
        spots=[(box, use) for box in boxes if (use := uses.get(box.id))],
        found=book_html.searched(reading, context.text("find")),
        find=context.text("find"),
    )


@routes.get("/books/{book}/review")
async def review(context: RequestContext) -> Response:
    book_id, book, reading = _opened(context)
    if not isinstance(reading, Reading):
        return context.page("opening.html", work=reading)
    doubts = reading.doubts
    if context.text("page"):
        page = _page(context, reading)
        current = next(iter(reading.on_page(page)), None)
    else:
        asked = [finding for finding in reading.findings if finding.id == context.text("at")]
        current = next(iter(asked or doubts or reading.findings), None)
        page = reading.page_of(current.start) if current else 1
    at = current.start if current else reading.pages[page - 1][0]
    return context.page(
        "review.html",
        id=book_id,
        book=book,
        reading=reading,
        page=page,
        current=current,
        doubts=_around(doubts, at),
        neighbours=_around(list(reading.findings), at),
        rows=book_html.side_by_side(reading, page),
        boxes=await context.table.book_service.ask(book_id, jobs.page_boxes, page, True)
        if reading.sizes
        else [],
        findings={finding.id: finding for finding in reading.on_page(page)},
    )


@routes.post("/books/{book}/fix")
async def fix(context: RequestContext) -> Response:
    """Once a doubt is settled, the next one comes up."""
    book_id, _, before = _opened(context)
    at = context.text("at")
    after = await context.table.book_service.correct(book_id, at, context.text("fix"), context.request_id)
    was_doubt = isinstance(before, Reading) and any(finding.id == at for finding in before.doubts)
    settled = next((finding for finding in after.findings if finding.id == at and not finding.doubt), None)
    if was_doubt and settled and (following := _around(after.doubts, settled.start)[1]):
        at = following.id
    return go_to(f"/books/{book_id}/review?at={quote(at, safe='')}")


@routes.get("/books/{book}/picture")
async def picture(context: RequestContext) -> Response:
    page, original = context.number("page") or 1, context.flag("original")
    jpeg = await context.table.book_service.ask(context.text("book"), jobs.page_picture, page, original)
    return Response(jpeg, media_type="image/jpeg")


@routes.get("/books/{book}/download")
async def converted(context: RequestContext) -> Response:
    """Always as a download of no known type: an uploaded web page must never run as one of ours."""
    name = PurePosixPath(books.book_of(context.state, context.text("book")).name)
    data, warnings = await context.table.book_service.ask(context.text("book"), jobs.written)
    if warnings and not context.flag("anyway"):
        return context.page("warned.html", warnings=warnings)
    return download(data, f"{name.stem}.swodes{name.suffix}")


@routes.post("/books/{book}/remove")
def remove(context: RequestContext) -> str:
    context.do(books.remove_book, context.text("book"))
    return "The book is removed, and its cast stays. Undo brings it back."


def _opened(context: RequestContext) -> tuple[str, Book, Reading | Work]:
    book_id = context.text("book")
    return book_id, books.book_of(context.state, book_id), context.table.book_service.reading(book_id)


def _page(context: RequestContext, reading: Reading) -> int:
    page = context.number("page") or 1
    if not 1 <= page <= len(reading.pages):
        raise SwodesError(f"The book has no page {page}: its last is {len(reading.pages)}.")
    return page


def _around(findings: list[Finding], at: int) -> tuple[Finding | None, Finding | None]:
    """The one before and the one after, going round at the ends."""
    others = [finding for finding in findings if finding.start > at]
    others += [finding for finding in findings if finding.start < at]
    return (others[-1], others[0]) if others else (None, None)
