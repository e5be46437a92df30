"""The plain page on which files are only converted. Review and Download answer under its address too."""

from starlette.responses import Response

from swodes.library.records import Book
from swodes.rules.errors import SwodesError
from swodes.table.books import commands as books
from swodes.table.books.history import untouched_members
from swodes.web.home.folder import CONVERTED
from swodes.web.request_context import RequestContext
from swodes.web.routes.books.pages import book_list_values
from swodes.web.routing import Routes

routes = Routes()


@routes.get("/convert")
def convert_page(context: RequestContext) -> Response:
    return context.page(
        "books/convert.html", can_clear=_is_for_converting(context), **book_list_values(context)
    )


@routes.post("/convert/clear")
def clear(context: RequestContext) -> None:
    """Takes each `book` off the list. The library keeps its file and its corrections."""
    if not _is_for_converting(context):
        raise SwodesError("These books belong to a campaign. Remove them on its Books page.")
    campaign, held = context.table.campaign, context.state.all(Book)
    asked = [book_id for book_id in context.texts("book") if book_id in held]
    context.do(books.remove_books, {book_id: untouched_members(campaign, book_id) for book_id in asked})


def _is_for_converting(context: RequestContext) -> bool:
    """The page has no Undo, so it takes books only from the campaign that the app keeps for it."""
    return bool(context.table.book_service.library) and context.table.campaign.name == CONVERTED
