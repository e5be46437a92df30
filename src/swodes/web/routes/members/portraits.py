"""Uploading, cutting from a book, removing and fetching members' portraits."""

from starlette.responses import HTMLResponse, Response

from swodes.library import handout_picture
from swodes.table.books.page import book_page, lifted_cast
from swodes.table.members import portraits
from swodes.web.rendering import render
from swodes.web.request_context import RequestContext
from swodes.web.routes.books.places import asked_page
from swodes.web.routes.journal.handouts import uploaded_picture
from swodes.web.routes.journal.passage_form import render_part
from swodes.web.routing import Routes, Who

routes = Routes()

_KEPT = {"Cache-Control": "private, max-age=31536000, immutable"}  # another picture has another address


@routes.get("/portraits/{id}/picture", Who.WATCHING)
def portrait_image(context: RequestContext) -> Response:
    jpeg = context.see_log(portraits.read_portrait, context.text("id"))
    return Response(jpeg, media_type="image/jpeg", headers=_KEPT)


@routes.post("/cast/{member}/portrait", Who.SEATED)
async def upload_portrait(context: RequestContext) -> str:
    return await _set(context, await uploaded_picture(context))


@routes.post("/cast/{member}/portrait/remove", Who.SEATED)
def remove_portrait(context: RequestContext) -> str:
    return context.do(portraits.set_portrait, context.text("member"), "")


@routes.get("/portraits/part")
async def ask_whose(context: RequestContext) -> Response:
    """Answers with a menu of those whom a part of a page may show, with the page's own members first."""
    book_id, service = context.text("book"), context.table.book_service
    converted = await service.converted(book_id)
    state, page = context.state, asked_page(context, converted)
    shown = book_page(state, book_id, service.book(book_id), converted, page)
    start, end = shown.span
    cast = lifted_cast(state, book_id, converted)
    here = [member_id for member_id, _, block in cast if block.start < end and start < block.end]
    here += [mention.member for mention in shown.mentions]
    menu = render("members/portrait_choices.html", members=context.view.members, here=dict.fromkeys(here))
    return HTMLResponse(menu)


@routes.post("/portraits/part")
async def cut_portrait(context: RequestContext) -> str:
    return await _set(context, await render_part(context))


async def _set(context: RequestContext, picture: bytes) -> str:
    member_id = context.text("member")
    is_vehicle = bool(context.view.member(member_id).vehicle)
    jpeg = await context.worker.run(handout_picture.square_picture, picture, is_vehicle)
    file = await context.see_log(portraits.store_portrait, member_id, jpeg)
    return context.do(portraits.set_portrait, member_id, file)
