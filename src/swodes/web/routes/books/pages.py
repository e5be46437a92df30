"""The list of books: adding one, removing one, and taking one away converted."""

import re
from collections import Counter
from functools import partial

from starlette.responses import JSONResponse, RedirectResponse, Response, StreamingResponse

from swodes.documents import ocr
from swodes.library import jobs
from swodes.library.records import Book
from swodes.printing.text_book import text_book
from swodes.rules.errors import BookLost, EncodingNeeded, OcrNeeded, PasswordNeeded, SwodesError
from swodes.rules.limits import MOST_PDF
from swodes.table.books import commands as books
from swodes.table.books.history import untouched_members
from swodes.table.books.records import BookSummary, Catalogue
from swodes.table.core.member import Member
from swodes.web.request_context import RequestContext, attachment, download, go_to
from swodes.web.routes.members.paper import print_pdf
from swodes.web.routing import Routes

routes = Routes()

_LACKS = {PasswordNeeded: "password", EncodingNeeded: "encoding", OcrNeeded: "ocr", BookLost: "file"}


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
        failures=service.failures,
        library=service.library_books(),
        drafts=service.writing.draft_names(),
        uploads=service.arriving,
        lacks=lambda error: _LACKS.get(type(error), ""),
        can_ocr=ocr.is_available,
        most=MOST_PDF,
    )


@routes.post("/books")
async def upload(context: RequestContext) -> None:
    """The body is the file itself. Its name is only a label, and never a path."""
    name = " ".join(context.text("name").split())[-200:]
    book = Book(name or "Pasted text.md", "", encoding=_encoding(context))
    intake = context.table.book_service.intake
    await intake.receive(book, context.body(MOST_PDF), _password(context), context.flag("ocr"))


@routes.post("/books/folder")
def pick_from_folder(context: RequestContext) -> Response:
    """Answers with those of a dropped folder's paths that the browser should send."""
    intake = context.table.book_service.intake
    return JSONResponse(intake.pick_from_folder(context.text("name"), sorted(context.texts("path"))))


@routes.post("/books/retry")
def retry(context: RequestContext) -> None:
    intake = context.table.book_service.intake
    intake.retry(context.text("file"), _password(context), _encoding(context), context.flag("ocr"))


@routes.post("/books/dismiss")
def dismiss(context: RequestContext) -> None:
    """Puts away one `file`, or with `waiting`, all those whose turn has not come."""
    intake = context.table.book_service.intake
    waiting = [key for key, upload in intake.uploads.items() if upload.is_waiting]
    for key in waiting if context.flag("waiting") else [context.text("file")]:
        intake.dismiss(key)


@routes.post("/books/{book}/ocr")
def read_with_ocr(context: RequestContext) -> None:
    context.table.book_service.intake.read_with_ocr(context.text("book"))


@routes.post("/books/{book}/unlock")
def unlock(context: RequestContext) -> None:
    context.table.book_service.unlock(context.text("book"), _password(context))


@routes.get("/books/{book}/original")
async def download_original(context: RequestContext) -> Response:
    return await original_of(context, books.book_of(context.state, context.text("book")))


async def original_of(context: RequestContext, book: Book) -> Response:
    """Answers with the file that was dropped, as a download of no known type."""
    name, parts = await context.table.book_service.original(book)
    return StreamingResponse(parts, media_type="application/octet-stream", headers=attachment(name))


@routes.get("/books/{book}/download")
async def download_converted(context: RequestContext) -> Response:
    """Always as a download of no known type: an uploaded web page must never run as one of ours."""
    book_id = context.text("book")
    name = books.book_of(context.state, book_id).name
    data, suffix, warnings = await context.table.book_service.run(book_id, jobs.write_book)
    if warnings and not context.flag("anyway"):
        return context.page("books/warned.html", warnings=warnings)
    stem = _stem(name)
    return download(data, f"{stem}.swodes{suffix or name.removeprefix(stem)}")


@routes.get("/books/{book}/print")
async def download_typeset(context: RequestContext) -> Response:
    book_id = context.text("book")
    name = books.book_of(context.state, book_id).name
    converted = await context.table.book_service.converted(book_id)
    if not converted.is_plain_text:
        raise SwodesError(f"{name} keeps its own format. Only plain text and Markdown are typeset.")
    typeset = partial(text_book, converted.structure, converted.findings, title=_stem(name))
    return await print_pdf(context, typeset, _stem(name))


@routes.get("/books/{book}/remove")
def ask_to_remove(context: RequestContext) -> Response:
    book_id = context.text("book")
    book, members = books.book_of(context.state, book_id), books.members_of(context.state, book_id)
    untouched = untouched_members(context.table.campaign, book_id)
    kept = [member.name for member_id, member in members.items() if member_id not in untouched]
    return context.page(
        "books/remove.html",
        id=book_id,
        book=book,
        untouched=len(untouched),
        kept=kept,
        has_library=bool(context.table.book_service.library),
    )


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


def _stem(name: str) -> str:
    return re.sub(r"\.\w{2,10}$", "", name)


def _password(context: RequestContext) -> str | None:
    return context.fields.get("password") or None  # not `text`, which would trim it


def _encoding(context: RequestContext) -> str | None:
    return context.text("encoding") or None
