"""The GM's Players page: who can reach the table, their links, and their seats."""

import io
import sys

from starlette.responses import Response

from swodes.table.core.seat import Seat
from swodes.table.core.state import Forbidden
from swodes.table.core.storage.schema import new_secret
from swodes.table.seats import commands as seats
from swodes.web.network import Network
from swodes.web.request_context import RequestContext
from swodes.web.routing import Routes
from swodes.web.tunnel import find_cloudflared

routes = Routes()


@routes.get("/players")
def players(context: RequestContext) -> Response:
    table = context.table
    return context.page(
        "players.html",
        seats=context.state.all(Seat),
        join_links=table.join_links,
        screen_link=table.screen_link,
        player_link=table.player_link,
        network=table.network,
        addresses=table.addresses,
        own_computer=context.visitor.entrance.own_computer,
        has_cloudflared=bool(find_cloudflared()),
        platform=sys.platform,
    )


@routes.get("/players/qr.svg")
def qr_code(context: RequestContext) -> Response:
    import segno

    table, picture = context.table, io.BytesIO()
    links = [*table.join_links, *map(table.player_link, context.state.all(Seat).values())]
    link = context.text("link") if context.text("link") in links else links[0]
    segno.make(link, micro=False).save(picture, kind="svg", scale=8, light="white", omitsize=True)
    return Response(picture.getvalue(), media_type="image/svg+xml")


@routes.post("/players/lan")
async def switch_lan(context: RequestContext) -> None:
    await _network(context).allow_lan(context.flag("on"))


@routes.post("/players/online")
async def switch_online(context: RequestContext) -> None:
    if context.flag("on"):
        _network(context).go_online()
    else:
        await _network(context).go_offline()


@routes.post("/players/gm-anywhere")
def switch_gm_anywhere(context: RequestContext) -> None:
    _network(context).allow_gm_anywhere(context.flag("on"))


@routes.post("/players/invitation")
def replace_invitation(context: RequestContext) -> str:
    context.table.campaign.store.change_links({"invitation": new_secret()})
    context.table.backups.make_one_now()
    context.table.hub.notify()
    return "The invitation and the shared screen's link are new. Those who have a seat keep it."


@routes.post("/players/{seat}/admit")
def admit(context: RequestContext) -> None:
    context.do(seats.admit, context.text("seat"), context.texts("member"))


@routes.post("/players/{seat}/remove")
def remove(context: RequestContext) -> str:
    context.do(seats.remove_player, context.text("seat"))
    context.table.backups.make_one_now()
    return "Removed. To come back, they ask to join again."


@routes.post("/players/{seat}/link")
def replace_link(context: RequestContext) -> str:
    context.do(seats.replace_link, context.text("seat"))
    context.table.backups.make_one_now()
    return "The player is signed out everywhere. Send the new link."


def _network(context: RequestContext) -> Network:
    """A GM elsewhere could cut off their own connection."""
    if not context.visitor.entrance.own_computer:
        raise Forbidden("Who can reach the table is changed on the computer that runs it.")
    return context.table.network
