"""The library that all campaigns share: using its books, and deleting them."""

from starlette.responses import Response

from swodes.web.request_context import RequestContext, go_to
from swodes.web.routes.books.downloads import original_of
from swodes.web.routing import Routes

routes = Routes()


@routes.post("/library/use")
def use_books(context: RequestContext) -> None:
    """Adds each book whose `key` is given, or with `all`, every one that the campaign lacks."""
    service = context.table.book_service
    every = (
        [book.key for book, is_used in service.library_books() if not is_used] if context.flag("all") else []
    )
    for key in every or context.texts("key"):
        service.intake.take_from_library(service.library_entry(key))


@routes.get("/library/{key}/original")
async def download_original(context: RequestContext) -> Response:
    return await original_of(context, context.table.book_service.library_entry(context.text("key")).book)


@routes.get("/library/{key}/delete")
def ask_to_delete(context: RequestContext) -> Response:
    service = context.table.book_service
    book = service.library_entry(context.text("key")).book
    return context.page("books/delete.html", book=book, campaigns=service.campaigns_using(book))


@routes.post("/library/{key}/delete")
def delete(context: RequestContext) -> Response:
    context.table.book_service.delete_from_library(context.text("key"))
    return go_to("/books")
