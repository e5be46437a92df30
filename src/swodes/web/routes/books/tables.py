"""Rolling on a book's tables, pinning them, and showing a result to the players."""

from swodes.table.books import commands as books
from swodes.web.request_context import RequestContext
from swodes.web.routes.play.roll_form import read_roll_options
from swodes.web.routing import Routes

routes = Routes()


@routes.post("/roll/table")
def roll(context: RequestContext) -> None:
    context.do(books.roll_table, context.text("table"), read_roll_options(context))


@routes.post("/tables/pin")
def pin(context: RequestContext) -> None:
    context.do(books.pin_table, context.text("table"), context.flag("pinned"))


@routes.post("/tables/show")
def show(context: RequestContext) -> None:
    context.do(books.show_row, context.text("entry"))
