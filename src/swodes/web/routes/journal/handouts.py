"""Making, showing, taking back and looking at handouts."""

from starlette.responses import PlainTextResponse, Response

from swodes.library import handout_picture
from swodes.library.passages import as_markdown
from swodes.table.journal import commands as journal
from swodes.table.journal.records import Handout
from swodes.table.journal.view import read_handout_picture
from swodes.web.request_context import RequestContext, go_to
from swodes.web.routes.journal.passage_form import read_span, render_part
from swodes.web.routing import Routes, Who

routes = Routes()


@routes.get("/handouts/passage")
async def preview_passage(context: RequestContext) -> Response:
    blocks = await context.table.book_service.passage(context.text("book"), *read_span(context))
    return PlainTextResponse(as_markdown(blocks))


@routes.get("/handouts/part")
async def preview_part(context: RequestContext) -> Response:
    return Response(await render_part(context), media_type="image/jpeg")


@routes.post("/handouts")
async def add_handout(context: RequestContext) -> str:
    of_a_picture = context.text("region") or context.text("picture")
    return await _add(context, await render_part(context) if of_a_picture else None)


@routes.post("/handouts/upload")
async def upload_handout(context: RequestContext) -> str:
    return await _add(context, await uploaded_picture(context))


async def uploaded_picture(context: RequestContext) -> bytes:
    return b"".join([part async for part in context.body(handout_picture.MOST_BYTES)])


async def _add(context: RequestContext, picture: bytes | None) -> str:
    campaign, file, seats = context.table.campaign, "", context.texts("seat")
    if picture is not None:
        encoded = await context.worker.run(handout_picture.reencode_picture, picture)
        file = await journal.store_picture(campaign, encoded)
    handout, later = Handout(context.text("title"), context.text("text"), file), context.flag("later")
    context.do(journal.add_handout, handout, seats, later=later)
    return "It is ready in the Journal." if later else "Shown."


@routes.post("/handouts/read", Who.SEATED)
def mark_read(context: RequestContext) -> Response | None:
    unread = context.view.journal.unread
    context.do(journal.mark_handouts_read)
    if context.flag("later") or not unread:
        return None
    return go_to("/journal" if unread[1:] else f"/handouts/{unread[0]}")


@routes.get("/handouts/{handout}", Who.SEATED)
def handout_page(context: RequestContext) -> Response:
    handout_id = context.text("handout")
    return context.page(
        "journal/handout.html", id=handout_id, handout=context.view.journal.handout(handout_id)
    )


@routes.get("/handouts/{handout}/picture", Who.WATCHING)
def handout_image(context: RequestContext) -> Response:
    return Response(context.see_log(read_handout_picture, context.text("handout")), media_type="image/jpeg")


@routes.post("/handouts/{handout}/show")
def show_handout(context: RequestContext) -> str:
    context.do(journal.show_handout, context.text("handout"), context.texts("seat"))
    return "Shown."


@routes.post("/handouts/{handout}/take-back")
def take_back_handout(context: RequestContext) -> str:
    context.do(journal.take_back_handout, context.text("handout"))
    return "Taken back."


@routes.post("/handouts/{handout}/remove")
def remove_handout(context: RequestContext) -> Response:
    context.do(journal.remove_handout, context.text("handout"))
    return go_to("/journal")
