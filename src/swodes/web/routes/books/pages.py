"""The list of books: adding one, removing one, and taking one away converted."""

import re
from collections import Counter

from starlette.responses import RedirectResponse, Response

from swodes.documents import ocr
from swodes.library import jobs
from swodes.library.records import Book
from swodes.rules.errors import EncodingNeeded, OcrNeeded, PasswordNeeded
from swodes.rules.limits import MOST_PDF
from swodes.table.books import commands as books
from swodes.table.books.history import untouched_members
from swodes.table.books.records import BookSummary, Catalogue
from swodes.table.core.member import Member
from swodes.web.request_context import RequestContext, download, go_to
from swodes.web.routing import Routes

routes = Routes()

_LACKS = {PasswordNeeded: "password", EncodingNeeded: "encoding", OcrNeeded: "ocr"}


@routes.get("/books")
def book_list(context: RequestContext) -> Response:
    """With `resume`, it leads on to that book if the campaign still has it."""
    state, service = context.state, context.table.book_service
    if resume := context.text("resume"):
        return RedirectResponse(f"/books/{resume}" if state.get(Book, resume) else "/books", 303)
    return context.page(
        "books/books.html",
        books=state.all(Book),
        summaries=state.all(BookSummary),
        catalogues=state.all(Catalogue),
        cast_sizes=Counter(member.book for member in state.all(Member).values()),
        failure=service.failure,
        uploads=service.arriving,
        lacks=lambda error: _LACKS.get(type(error), ""),
        can_ocr=ocr.is_available,
        most=MOST_PDF,
    )


@routes.post("/books")
async def upload(context: RequestContext) -> None:
    """The body is the file itself. Its name is only a label, and never a path."""
    name = " ".join(context.text("name").split())[-200:]
    book = Book(name or "Pasted text.md", "", password=_password(context), encoding=_encoding(context))
    intake = context.table.book_service.intake
    await intake.receive(book, context.body(MOST_PDF), context.request_id, context.flag("ocr"))


@routes.post("/books/retry")
def retry(context: RequestContext) -> None:
    intake = context.table.book_service.intake
    intake.retry(context.text("file"), _password(context), _encoding(context), context.flag("ocr"))


@routes.post("/books/dismiss")
def dismiss(context: RequestContext) -> None:
    context.table.book_service.intake.dismiss(context.text("file"))


@routes.post("/books/{book}/ocr")
async def read_with_ocr(context: RequestContext) -> None:
    await context.table.book_service.intake.read_with_ocr(context.text("book"))


@routes.get("/books/{book}/download")
async def download_converted(context: RequestContext) -> Response:
    """Always as a download of no known type: an uploaded web page must never run as one of ours."""
    book_id = context.text("book")
    name = books.book_of(context.state, book_id).name
    data, suffix, warnings = await context.table.book_service.run(book_id, jobs.write_book)
    if warnings and not context.flag("anyway"):
        return context.page("books/warned.html", warnings=warnings)
    stem = re.sub(r"\.\w{2,10}$", "", name)
    return download(data, f"{stem}.swodes{suffix or name.removeprefix(stem)}")


@routes.get("/books/{book}/remove")
def ask_to_remove(context: RequestContext) -> Response:
    book_id = context.text("book")
    book, members = books.book_of(context.state, book_id), books.members_of(context.state, book_id)
    untouched = untouched_members(context.table.campaign, book_id)
    kept = [member.name for member_id, member in members.items() if member_id not in untouched]
    return context.page("books/remove.html", id=book_id, book=book, untouched=len(untouched), kept=kept)


@routes.post("/books/{book}/remove")
def remove(context: RequestContext) -> Response | str:
    """With `cast`, its untouched members go too."""
    book_id = context.text("book")
    members = untouched_members(context.table.campaign, book_id) if context.flag("cast") else []
    context.do(books.remove_book, book_id, members)
    if context.flag("asked"):
        return go_to("/books")
    return (
        f"The book is removed{f', with {len(members)} of its cast' if members else ''}. Undo brings it back."
    )


def _password(context: RequestContext) -> str | None:
    return context.fields.get("password") or None  # not `text`, which would trim it


def _encoding(context: RequestContext) -> str | None:
    return context.text("encoding") or None
