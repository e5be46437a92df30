"""The shelf of books: adding, renaming and removing one."""

from collections import Counter

from starlette.responses import JSONResponse, Response

from swodes.documents import ocr
from swodes.library.records import Book
from swodes.library.titles import LONGEST_TITLE
from swodes.rules.errors import BookLost, EncodingNeeded, OcrNeeded, PasswordNeeded, SwodesError
from swodes.rules.limits import MOST_PDF
from swodes.table.books import commands as books
from swodes.table.books.history import untouched_members
from swodes.table.books.records import BookSummary, Catalogue
from swodes.table.core.member import Member
from swodes.table.journal.evenings import find_adventure
from swodes.web.request_context import RequestContext, go_to
from swodes.web.routing import Routes

routes = Routes()

_LACKS = {PasswordNeeded: "password", EncodingNeeded: "encoding", OcrNeeded: "ocr", BookLost: "file"}


@routes.get("/books")
async def book_list(context: RequestContext) -> Response:
    service = context.table.book_service
    await service.covers.gather()
    return context.page(
        "books/books.html",
        catalogues=context.state.all(Catalogue),
        cast_sizes=Counter(member.book for member in context.state.all(Member).values()),
        has_cover=service.covers.of,
        adventure=find_adventure(context.table.campaign),
        library=service.library_books(),
        drafts=service.writing.draft_names(),
        **book_list_values(context),
    )


def book_list_values(context: RequestContext) -> dict[str, object]:
    """Returns what a page needs to list the books, and to take in more."""
    service = context.table.book_service
    return {
        "books": context.state.all(Book),
        "summaries": context.state.all(BookSummary),
        "failures": service.failures,
        "uploads": service.arriving,
        "lacks": lambda error: _LACKS.get(type(error), ""),
        "can_ocr": ocr.is_available,
        "most": MOST_PDF,
        "longest_title": LONGEST_TITLE,
    }


@routes.post("/books")
async def upload(context: RequestContext) -> None:
    """The body is the file itself. Its name is only a label, and never a path."""
    name = " ".join(context.text("name").split())[-200:]
    title = " ".join(context.text("title").split())[:LONGEST_TITLE]
    book = Book(name or "Pasted text.md", "", encoding=_encoding(context), own_title=title)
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


@routes.get("/books/{book}/cover")
def cover(context: RequestContext) -> Response:
    book = books.book_of(context.state, context.text("book"))
    if jpeg := context.table.book_service.covers.of(book):
        return Response(jpeg, media_type="image/jpeg")
    raise SwodesError("That book has no picture of its cover.")


@routes.post("/books/{book}/rename")
def rename(context: RequestContext) -> str:
    context.do(books.rename_book, context.text("book"), context.text("title"))
    return f"It is now called {books.book_of(context.state, context.text('book')).title}."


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


def _password(context: RequestContext) -> str | None:
    return context.fields.get("password") or None  # not `text`, which would trim it


def _encoding(context: RequestContext) -> str | None:
    return context.text("encoding") or None
