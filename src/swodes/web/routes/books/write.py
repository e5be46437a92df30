"""Writing an adventure: the editor, its draft and preview, and putting the draft into the book."""

import asyncio
from typing import NamedTuple

from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from swodes.library.records import Book
from swodes.printing.text_book import MOST_BOOK
from swodes.table.books.page import book_page
from swodes.web.rendering import render
from swodes.web.request_context import RequestContext, go_to
from swodes.web.routes.books.book_html import PageWriter
from swodes.web.routes.books.inline_html import Marks
from swodes.web.routes.books.places import asked_span
from swodes.web.routing import Routes

routes = Routes()

_MOST_SENT = 8 * MOST_BOOK  # two texts, of up to four bytes a letter


class Example(NamedTuple):
    """What a button of the editor inserts."""

    button: str
    text: str
    selected: str  # the words that are to be typed over first


EXAMPLES = (
    Example(
        "Stat block",
        "**Customs officer.** All stats are 6 except: blaster 9, search 13. Move: 10. Blaster pistol (9).",
        "Customs officer",
    ),
    Example("Check", "Slipping past the guard takes a Moderate sneak roll.", "Slipping past the guard"),
    Example(
        "Table",
        "| 1D | What the crate holds |\n|---|---|\n| 1-3 | Spare parts |\n| 4-5 | 2D x 10 credits |\n"
        "| 6 | A live wire, which does 9 damage |",
        "What the crate holds",
    ),
    Example(
        "Read aloud",
        "> The hatch grinds open, and cold air rolls over your boots.",
        "The hatch grinds open, and cold air rolls over your boots.",
    ),
)

# In a plain text, Markdown's marks would either show, or turn it into Markdown and so hide its headings.
PLAIN_EXAMPLES = tuple(
    example._replace(text=example.text.replace("**", "").replace("> ", "Read aloud: "))
    for example in EXAMPLES
)


@routes.get("/books/new")
def new_adventure(context: RequestContext) -> Response:
    """Leads to the editor of a book that is not there yet. Nothing is stored until something is typed."""
    return RedirectResponse(f"/books/{context.table.campaign.new_id()}/write", 303)


@routes.get("/books/{book}/write")
async def editor(context: RequestContext) -> Response:
    """With `span`, the editor opens at that place."""
    book_id, writing = context.text("book"), context.table.book_service.writing
    text = await writing.text(book_id)
    return context.page(
        "books/write.html",
        id=book_id,
        book=context.state.get(Book, book_id),
        text=text or "",
        has_draft=writing.has_draft(book_id),
        at=_asked_offset(context),
        examples=PLAIN_EXAMPLES if await writing.is_unmarked(book_id) else EXAMPLES,
    )


@routes.post("/books/{book}/draft")
async def save_draft(context: RequestContext) -> Response:
    """Keeps the change from `base` to `text`, if one is sent, and answers with the text as it then stands."""
    book_id, writing = context.text("book"), context.table.book_service.writing
    if typed := await context.json_texts(_MOST_SENT, "id", "base", "text"):
        text: str | None = await writing.save(book_id, *typed)
    else:
        text = await writing.text(book_id)
    return JSONResponse({"text": text, "isDraft": writing.has_draft(book_id)})


@routes.get("/books/{book}/write/part")
async def preview(context: RequestContext) -> Response:
    """The page of the draft that holds `span`, as the Read page would show it."""
    book_id = context.text("book")
    if not (draft := await context.table.book_service.writing.preview(book_id)):
        return HTMLResponse(render("books/preview.html", converted=None))
    page = draft.converted.page_of(min(_asked_offset(context), len(draft.converted.text)))
    shown = book_page(draft.state, book_id, draft.book, draft.converted, page)
    sections = await asyncio.to_thread(PageWriter(book_id, draft.converted, shown, Marks()).sections)
    return HTMLResponse(render("books/preview.html", converted=draft.converted, page=page, sections=sections))


@routes.post("/books/{book}/finish")
async def finish(context: RequestContext) -> Response | None:
    """Puts the draft into the book. With `span`, it leads on to that place on the Read page."""
    book_id = context.text("book")
    await context.table.book_service.writing.finish(book_id, context.request_id)
    if not context.text("span"):
        return None
    is_book = context.state.get(Book, book_id)
    return go_to(f"/books/{book_id}?span={_asked_offset(context)}" if is_book else "/books")


def _asked_offset(context: RequestContext) -> int:
    return (asked_span(context) or (0, 0))[0]
