"""The journal page, and writing notes and bookmarks."""

from starlette.responses import Response

from swodes.library.records import Book
from swodes.table.journal import commands as journal
from swodes.table.journal.evenings import recap_last_evening
from swodes.table.journal.records import Note
from swodes.web.request_context import RequestContext
from swodes.web.routes.books.places import asked_span
from swodes.web.routes.journal.passage_form import read_span
from swodes.web.routes.play.roll_form import read_roll_options
from swodes.web.routing import Routes, Who

routes = Routes()


@routes.get("/journal", Who.SEATED)
def journal_page(context: RequestContext) -> Response:
    books = context.state.all(Book) if context.seat.gm else {}
    return context.page("journal/journal.html", books=books, recap=context.see_log(recap_last_evening))


@routes.post("/notes")
async def add_note(context: RequestContext) -> str:
    book, service = context.text("book"), context.table.book_service
    passage = await service.passage_for_note(book, *read_span(context)) if book else None
    note = Note(context.text("text"), passage, context.text("member"), context.flag("shared"))
    context.do(journal.add_note, note)
    return "Saved." if note.text else "Bookmarked."


@routes.post("/notes/{note}")
def edit_note(context: RequestContext) -> str:
    note_id, text, was = map(context.text, ("note", "text", "was"))
    context.do(journal.edit_note, note_id, text, was, context.flag("shared"))
    return "Saved."


@routes.post("/notes/{note}/calls")
def call(context: RequestContext) -> None:
    start, _ = asked_span(context, "check") or (-1, -1)
    asked, options = context.texts("member"), read_roll_options(context)
    context.do(journal.call_from_note, context.text("note"), start, asked, options)


@routes.post("/notes/{note}/remove")
def remove_note(context: RequestContext) -> str:
    context.do(journal.remove_note, context.text("note"))
    return "Removed. Undo brings it back."
