"""Reading a book at the table, and its checks against the party."""

import asyncio

from starlette.responses import Response

from swodes.library.converted_book import ConvertedBook
from swodes.library.outline import contents
from swodes.library.search.in_book import MOST_HITS, Found, find_in_book, words_in_book
from swodes.table.books.checks import call_for_check, checks_of, preparation
from swodes.table.books.commands import book_of
from swodes.table.books.open_book import stamp_of
from swodes.table.books.page import book_page, can_fight, stat_block_of
from swodes.table.books.records import BookSummary
from swodes.table.journal.evenings import find_adventure
from swodes.text.structure import Span
from swodes.web.request_context import RequestContext
from swodes.web.routes.books.book_html import PageWriter
from swodes.web.routes.books.inline_html import Marks
from swodes.web.routes.books.places import asked_block, asked_page, asked_span
from swodes.web.routes.play.roll_form import read_roll_options
from swodes.web.routing import Routes

routes = Routes()

_SHORT_SPAN = 120  # characters; a longer one is marked by its blocks alone


@routes.get("/books/{book}")
async def read(context: RequestContext) -> Response:
    book_id, service = context.text("book"), context.table.book_service
    converted = await service.converted_or_work(book_id)
    if not isinstance(converted, ConvertedBook):
        return context.page("books/opening.html", work=converted)
    book, page, found = service.book(book_id), asked_page(context, converted), None
    if words := context.text("find"):
        start = (asked_span(context, "from") or converted.pages[page - 1])[0]
        found = await asyncio.to_thread(find_in_book, converted, words, start)
    marks = _marks(context, converted, found)
    if marks.target:
        page = converted.page_of(marks.target[0])
    shown = book_page(context.state, book_id, book, converted, page)
    marks = marks.within(shown.span)
    as_pictures = bool(converted.sizes) and not context.flag("text")
    boxes, sections = None, []
    if as_pictures:
        spans = [*shown.spans, *marks.words, *([marks.target] if marks.target else [])]
        wide = [(start, max(end, start + 1)) for start, end in spans]
        boxes = await service.page_boxes(book_id, page, False, wide)
    else:
        sections = await asyncio.to_thread(PageWriter(book_id, converted, shown, marks).sections)
    adventure = find_adventure(context.table.campaign)
    beside = context.view.members.get(context.text("sheet"))
    block = beside and stat_block_of(beside, book_id, converted)
    return context.page(
        "books/read.html",
        id=book_id,
        book=book,
        converted=converted,
        page=page,
        span=converted.place_of(page),
        shown=shown,
        marks=marks,
        as_pictures=as_pictures,
        boxes=boxes,
        sections=sections,
        version=stamp_of(book),
        contents=contents(converted.headings, shown.span),
        has_draft=service.writing.has_draft(book_id),
        has_checks=bool(checks_of(context.state, book_id)),
        is_adventure=bool(adventure and adventure.book == book_id),
        find=words,
        found=found,
        most_hits=MOST_HITS,
        beside_id=context.text("sheet"),
        beside=beside,
        beside_copies=(block.count if block else 1) if beside and can_fight(beside) else 0,
    )


@routes.get("/books/{book}/picture")
async def picture(context: RequestContext) -> Response:
    """A PDF's `page`, or the picture of a text book that has this `name`."""
    book_id, service = context.text("book"), context.table.book_service
    if name := context.text("name"):
        return Response(await service.picture(book_id, name), media_type="image/jpeg")
    jpeg = await service.page_picture(book_id, context.number("page") or 1, context.flag("original"))
    return Response(jpeg, media_type="image/jpeg")


@routes.get("/books/{book}/checks")
async def checks(context: RequestContext) -> Response:
    book_id = context.text("book")
    book = book_of(context.state, book_id)
    if not context.state.get(BookSummary, book_id):
        work = await context.table.book_service.converted_or_work(book_id)
        if not isinstance(work, ConvertedBook):
            return context.page("books/opening.html", work=work)
    return context.page(
        "books/checks.html", id=book_id, book=book, sections=preparation(context.state, book_id)
    )


@routes.post("/books/{book}/calls")
def call(context: RequestContext) -> None:
    start, _ = asked_span(context, "check") or (-1, -1)
    context.do(
        call_for_check, context.text("book"), start, context.texts("member"), read_roll_options(context)
    )


def _marks(context: RequestContext, converted: ConvertedBook, found: Found | None) -> Marks:
    if found and found.hits:
        return Marks(found.hits[found.shown], found.hits)
    block = asked_block(context, converted)
    span: Span | None = (block.start, block.end) if block else asked_span(context)
    if not span or span[0] == span[1]:
        return Marks(span)
    page_end = converted.pages[converted.page_of(span[0]) - 1][1]
    words = words_in_book(converted, context.text("mark"), (span[0], min(span[1], page_end)))
    if not (words or block) and span[1] - span[0] <= _SHORT_SPAN:
        words = [span]
    return Marks(words[0] if words else span, words, span)
