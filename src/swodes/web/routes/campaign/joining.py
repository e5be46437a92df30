"""The ways in: the GM's link, a request to join, and a player's own link."""

from urllib.parse import quote

from starlette.responses import RedirectResponse, Response

from swodes.table.core.state import Forbidden
from swodes.web.request_context import RequestContext, go_to
from swodes.web.routing import Routes, Who

routes = Routes()


@routes.get("/gm/{secret}", Who.ANYONE)
def gm_link(context: RequestContext) -> Response:
    visitor, secret = context.visitor, context.text("secret")
    if origin := visitor.gm_origin():
        return RedirectResponse(f"{origin}/gm/{quote(secret)}", 303)
    if not visitor.may_be_gm:
        raise Forbidden(
            "The GM's link works only on the computer that runs the table, unless Players there allows it."
        )
    if not ((seat := visitor.seat_for(secret)) and seat.gm):
        raise Forbidden("That is not this campaign's GM link. Start swodes again to get the right one.")
    return visitor.remember(RedirectResponse("/convert" if context.flag("convert") else "/", 303), secret)


@routes.get("/join", Who.ANYONE)
def join_page(context: RequestContext) -> Response:
    visitor = context.visitor
    if context.text("seat"):
        return _take_own_seat(context, RedirectResponse("/", 303))
    if context.seat.admitted:
        return RedirectResponse("/", 303)
    reason = "" if context.seat.id else visitor.why_turned_away()
    page = context.page("join.html", invited=visitor.invited, online=visitor.online, turned_away=reason)
    return visitor.prepare_to_join(page)


@routes.post("/join", Who.ANYONE)
def join(context: RequestContext) -> Response:
    if context.text("seat"):
        return _take_own_seat(context, go_to("/"))
    if context.visitor.find_seat():
        return go_to("/")
    context.visitor.request_seat(context.text("name"))
    return go_to("/join")


def _take_own_seat(context: RequestContext, response: Response) -> Response:
    """The field holds a player's secret, or her whole link with whatever address the table had then."""
    secret = context.text("seat").rpartition("seat=")[2]
    seat = context.visitor.seat_for(secret)
    if not seat or seat.gm:
        unknown = "That link opens no seat at this table. Ask the GM for your own link."
        raise Forbidden(context.visitor.why_shut(secret) or unknown)
    if context.seat.gm:
        raise Forbidden(f"This browser is the GM's. To see {seat.name}'s side, use a private window.")
    return context.visitor.remember(response, secret)
