"""The ways in: the GM's link, a player's knock, and the event stream of a seat."""

import io

from sse_starlette import EventSourceResponse
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from swodes.rules.errors import SwodesError
from swodes.table import seats
from swodes.table.records import GM, Seat
from swodes.table.state import Forbidden
from swodes.web.routing import Routes, Who
from swodes.web.visit import Visit, go_to

routes = Routes()


@routes.get("/gm/{secret}", Who.ANYONE)
def gm_link(visit: Visit) -> Response:
    if not seats.is_gm_secret(visit.table.campaign, visit.text("secret")):
        raise Forbidden("That is not this campaign's GM link. Use the one that swodes printed at its start.")
    return visit.remember(RedirectResponse("/", 303), visit.text("secret"))


@routes.get("/join", Who.ANYONE)
def join_page(visit: Visit) -> Response:
    if visit.seat.admitted:
        return RedirectResponse("/", 303)
    page = visit.page("join.html")
    # The secret comes before the knock, so that a knock sent twice makes one seat.
    return page if _has_secret(visit) else visit.remember(page, seats.new_secret())


@routes.post("/join", Who.ANYONE)
def join(visit: Visit) -> Response:
    if visit.find_seat():
        return go_to("/")
    if not visit.table.joins.allows(visit.request.client.host if visit.request.client else ""):
        return PlainTextResponse("Too many tries to join. Wait a minute, then try again.", 429)
    if not _has_secret(visit):
        raise SwodesError("The table needs a cookie to keep your seat. Allow cookies, then reload the page.")
    visit.table.campaign.do(GM, None, seats.knock, visit.text("name"), visit.secret)
    return go_to("/join")


def _has_secret(visit: Visit) -> bool:
    return len(visit.secret) >= len(seats.new_secret())


@routes.get("/events", Who.ANYONE)
def events(visit: Visit) -> Response:
    return EventSourceResponse(visit.table.hub.events(visit.find_seat), send_timeout=30)


@routes.get("/players")
def players(visit: Visit) -> Response:
    return visit.page("players.html", seats=visit.state.all(Seat), addresses=visit.table.addresses)


@routes.get("/players/qr.svg")
def qr_code(visit: Visit) -> Response:
    import segno

    links, picture = visit.table.addresses.join_links, io.BytesIO()
    link = visit.text("link") if visit.text("link") in links else links[0]
    segno.make(link, micro=False).save(picture, kind="svg", scale=8, light="white")
    return Response(picture.getvalue(), media_type="image/svg+xml")


@routes.post("/players/{seat}/admit")
def admit(visit: Visit) -> None:
    visit.do(seats.admit, visit.text("seat"), visit.texts("member"))


@routes.post("/players/{seat}/remove")
def remove(visit: Visit) -> None:
    visit.do(seats.remove_player, visit.text("seat"))
