"""The ways in: the GM's link, a player's knock, and the event stream of a seat."""

import io

from sse_starlette import EventSourceResponse
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from swodes.rules.errors import SwodesError
from swodes.table.commands import seats
from swodes.table.records.seats import GM, Seat
from swodes.table.state import Forbidden
from swodes.web.request_context import RequestContext, go_to
from swodes.web.routing import Routes, Who

routes = Routes()


@routes.get("/gm/{secret}", Who.ANYONE)
def gm_link(context: RequestContext) -> Response:
    if not seats.is_gm_secret(context.table.campaign, context.text("secret")):
        raise Forbidden("That is not this campaign's GM link. Use the one that swodes printed at its start.")
    return context.remember(RedirectResponse("/", 303), context.text("secret"))


@routes.get("/join", Who.ANYONE)
def join_page(context: RequestContext) -> Response:
    if context.seat.admitted:
        return RedirectResponse("/", 303)
    page = context.page("join.html")
    # The secret comes before the knock, so that a knock sent twice makes one seat.
    return page if _has_secret(context) else context.remember(page, seats.new_secret())


@routes.post("/join", Who.ANYONE)
def join(context: RequestContext) -> Response:
    if context.find_seat():
        return go_to("/")
    if not context.table.joins.allows(context.request.client.host if context.request.client else ""):
        return PlainTextResponse("Too many tries to join. Wait a minute, then try again.", 429)
    if not _has_secret(context):
        raise SwodesError("The table needs a cookie to keep your seat. Allow cookies, then reload the page.")
    context.table.campaign.do(GM, None, seats.request_seat, context.text("name"), context.secret)
    return go_to("/join")


def _has_secret(context: RequestContext) -> bool:
    return len(context.secret) >= len(seats.new_secret())


@routes.get("/events", Who.ANYONE)
def events(context: RequestContext) -> Response:
    return EventSourceResponse(context.table.hub.events(context.find_seat), send_timeout=30)


@routes.get("/players")
def players(context: RequestContext) -> Response:
    return context.page("players.html", seats=context.state.all(Seat), addresses=context.table.addresses)


@routes.get("/players/qr.svg")
def qr_code(context: RequestContext) -> Response:
    import segno

    links, picture = context.table.addresses.join_links, io.BytesIO()
    link = context.text("link") if context.text("link") in links else links[0]
    segno.make(link, micro=False).save(picture, kind="svg", scale=8, light="white")
    return Response(picture.getvalue(), media_type="image/svg+xml")


@routes.post("/players/{seat}/admit")
def admit(context: RequestContext) -> None:
    context.do(seats.admit, context.text("seat"), context.texts("member"))


@routes.post("/players/{seat}/remove")
def remove(context: RequestContext) -> None:
    context.do(seats.remove_player, context.text("seat"))
