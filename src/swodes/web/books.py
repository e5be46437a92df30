"""Books: adding one, reviewing its findings, reading it at the table, and taking it away converted."""

import asyncio
from pathlib import PurePosixPath
from urllib.parse import quote

from starlette.responses import Response

from swodes.reading.findings import Finding
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MOST_PDF
from swodes.table import books, jobs
from swodes.table.jobs import Reading
from swodes.table.records import Book
from swodes.table.shelf import Work
from swodes.web import prose
from swodes.web.routing import Routes
from swodes.web.visit import Visit, download, go_to

routes = Routes()


@routes.get("/books")
def shelf(visit: Visit) -> Response:
    held = visit.state.all(Book)
    return visit.page(
        "books.html",
        books=held,
        readings={book_id: visit.table.shelf.ready(book) for book_id, book in held.items()},
        arriving=visit.table.shelf.arriving,
        most=MOST_PDF,
    )


@routes.post("/books")
async def upload(visit: Visit) -> None:
    """The body is the file itself."""
    name = " ".join(PurePosixPath(visit.text("name").replace("\\", "/")).name.split())[-200:]
    password, encoding = visit.fields.get("password") or None, visit.text("encoding") or None
    book = Book(name or "Pasted text.md", "", password=password, encoding=encoding)
    await visit.table.shelf.receive(book, visit.body(MOST_PDF), visit.request_id, visit.flag("ocr"))


@routes.post("/books/dismiss")
def dismiss(visit: Visit) -> None:
    visit.table.shelf.dismiss(visit.text("file"))


@routes.get("/books/{book}")
async def read(visit: Visit) -> Response:
    book_id, book, reading = _opened(visit)
    if not isinstance(reading, Reading):
        return visit.page("opening.html", work=reading)
    page = _page(visit, reading)
    uses = {finding.id: prose.use_of(reading.text, finding) for finding in reading.on_page(page)}
    as_pictures = bool(reading.sizes) and not visit.flag("text")
    boxes = await visit.table.shelf.ask(book_id, jobs.page_boxes, page, False) if as_pictures else []
    body = "" if as_pictures else await asyncio.to_thread(prose.converted_page, reading, page)
    return visit.page(
        "read.html",
        id=book_id,
        book=book,
        reading=reading,
        page=page,
        body=body,
        as_pictures=as_pictures,
        spots=[(box, use) for box in boxes if (use := uses.get(box.id))],
        found=prose.searched(reading, visit.text("find")),
        find=visit.text("find"),
    )


@routes.get("/books/{book}/review")
async def review(visit: Visit) -> Response:
    book_id, book, reading = _opened(visit)
    if not isinstance(reading, Reading):
        return visit.page("opening.html", work=reading)
    doubts = reading.doubts
    if visit.text("page"):
        page = _page(visit, reading)
        current = next(iter(reading.on_page(page)), None)
    else:
        asked = [finding for finding in reading.findings if finding.id == visit.text("at")]
        current = next(iter(asked or doubts or reading.findings), None)
        page = reading.page_of(current.start) if current else 1
    at = current.start if current else reading.pages[page - 1][0]
    return visit.page(
        "review.html",
        id=book_id,
        book=book,
        reading=reading,
        page=page,
        current=current,
        doubts=_around(doubts, at),
        neighbours=_around(list(reading.findings), at),
        rows=prose.side_by_side(reading, page),
        boxes=await visit.table.shelf.ask(book_id, jobs.page_boxes, page, True) if reading.sizes else [],
        findings={finding.id: finding for finding in reading.on_page(page)},
    )


@routes.post("/books/{book}/fix")
async def fix(visit: Visit) -> Response:
    """Once a doubt is settled, the next one comes up."""
    book_id, _, before = _opened(visit)
    at = visit.text("at")
    after = await visit.table.shelf.correct(book_id, at, visit.text("fix"), visit.request_id)
    was_doubt = isinstance(before, Reading) and any(finding.id == at for finding in before.doubts)
    settled = next((finding for finding in after.findings if finding.id == at and not finding.doubt), None)
    if was_doubt and settled and (following := _around(after.doubts, settled.start)[1]):
        at = following.id
    return go_to(f"/books/{book_id}/review?at={quote(at, safe='')}")


@routes.get("/books/{book}/picture")
async def picture(visit: Visit) -> Response:
    page, original = visit.number("page") or 1, visit.flag("original")
    jpeg = await visit.table.shelf.ask(visit.text("book"), jobs.page_picture, page, original)
    return Response(jpeg, media_type="image/jpeg")


@routes.get("/books/{book}/download")
async def converted(visit: Visit) -> Response:
    """Always as a download of no known type: an uploaded web page must never run as one of ours."""
    name = PurePosixPath(books.book_of(visit.state, visit.text("book")).name)
    data, warnings = await visit.table.shelf.ask(visit.text("book"), jobs.written)
    if warnings and not visit.flag("anyway"):
        return visit.page("warned.html", warnings=warnings)
    return download(data, f"{name.stem}.swodes{name.suffix}")


@routes.post("/books/{book}/remove")
def remove(visit: Visit) -> str:
    visit.do(books.remove_book, visit.text("book"))
    return "The book is removed, and its cast stays. Undo brings it back."


def _opened(visit: Visit) -> tuple[str, Book, Reading | Work]:
    book_id = visit.text("book")
    return book_id, books.book_of(visit.state, book_id), visit.table.shelf.reading(book_id)


def _page(visit: Visit, reading: Reading) -> int:
    page = visit.number("page") or 1
    if not 1 <= page <= len(reading.pages):
        raise SwodesError(f"The book has no page {page}: its last is {len(reading.pages)}.")
    return page


def _around(findings: list[Finding], at: int) -> tuple[Finding | None, Finding | None]:
    """The one before and the one after, going round at the ends."""
    others = [finding for finding in findings if finding.start > at]
    others += [finding for finding in findings if finding.start < at]
    return (others[-1], others[0]) if others else (None, None)
