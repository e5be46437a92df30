"""A character's gear and credits, the shop that the GM stocks from the books, and looting."""

from typing import Any
from urllib.parse import urlencode

from starlette.responses import RedirectResponse, Response

from swodes.printing.wording import thing_parts
from swodes.rules.errors import SwodesError
from swodes.rules.gear import belongings
from swodes.rules.named_vehicles import named_vehicles
from swodes.table.gear import commands as gear
from swodes.table.gear import view as shop
from swodes.table.members.editing import removed_from
from swodes.table.members.sheet_fields import parse_credits
from swodes.web.request_context import RequestContext, go_to
from swodes.web.routing import Routes, Who

routes = Routes()


@routes.get("/cast/shop", Who.SEATED)
def shop_page(context: RequestContext) -> Response:
    """The GM stocks the shop here. A player is led to their character's gear, or with none only browses."""
    if context.seat.gm:
        stock: dict[str, Any] = {
            "sections": shop.shop_sections(context.state),
            "resale": shop.shop_of(context.state).resale,
        }
        return context.page("members/shop.html", **stock, **_catalogue(context))
    if own := [member_id for member_id, member in context.view.members.items() if member.character]:
        return RedirectResponse(f"/cast/{own[0]}/gear?{urlencode({'q': context.text('q')})}#catalogue", 303)
    return context.page("members/shop.html", **_catalogue(context))


@routes.post("/cast/shop/sections")
def open_sections(context: RequestContext) -> None:
    context.do(gear.open_sections, dict.fromkeys(context.texts("book"), context.texts("kind")))


@routes.post("/cast/shop/offer")
def set_offer(context: RequestContext) -> None:
    context.do(gear.set_offer, context.text("item"), is_open=context.flag("open"))


@routes.post("/cast/shop/price")
def set_price(context: RequestContext) -> None:
    context.do(gear.set_price, context.text("item"), _price(context))


@routes.post("/cast/shop/resale")
def set_resale(context: RequestContext) -> None:
    context.do(gear.set_resale, context.number("percent") or 0)


@routes.get("/cast/{member}/gear", Who.SEATED)
def gear_page(context: RequestContext) -> Response:
    member_id = context.text("member")
    holds = context.see(shop.holds)
    if member_id in holds:
        takers = {key: one.name for key, one in context.view.members.items() if one.party and one.character}
        return context.page(
            "members/hold.html", id=member_id, hold=holds[member_id], takers=takers, thing_parts=thing_parts
        )
    member = context.view.member(member_id)
    if not member.character:
        raise SwodesError(f"{member.name} is a {member.kind}, and carries no gear.")
    named = named_vehicles(member.character) if context.seat.gm and member.party else {}
    return context.page(
        "members/gear.html",
        id=member_id,
        character=member.character,
        owned=belongings(member.character),
        sale_prices=context.see(shop.sale_prices, member_id),
        removed=context.see(removed_from, member_id),
        others=_others(context),
        holds=holds if member.party else {},
        vehicle_choices={key: context.see(shop.vehicle_choices, line) for key, line in named.items()},
        **_catalogue(context),
    )


@routes.post("/cast/{member}/buy", Who.SEATED)
def buy(context: RequestContext) -> str:
    price = 0 if context.flag("free") else _price(context)
    return context.do(gear.buy_item, context.text("member"), context.text("item"), price)


@routes.post("/cast/{member}/sell", Who.SEATED)
def sell(context: RequestContext) -> str:
    return context.do(
        gear.sell_item, context.text("member"), context.text("item"), _price(context), _count(context)
    )


@routes.post("/cast/{member}/give", Who.SEATED)
def give(context: RequestContext) -> str:
    return context.do(
        gear.give_item, context.text("member"), context.text("item"), context.text("to"), _count(context)
    )


@routes.post("/cast/{member}/drop", Who.SEATED)
def drop(context: RequestContext) -> str:
    return context.do(gear.drop_item, context.text("member"), context.text("item"), _count(context))


@routes.post("/cast/{member}/use", Who.SEATED)
def use(context: RequestContext) -> str:
    return context.do(gear.use_item, context.text("member"), context.text("item"))


@routes.post("/cast/{member}/hold/put", Who.SEATED)
def put_in_hold(context: RequestContext) -> str:
    member_id, key, vehicle_id = context.text("member"), context.text("item"), context.text("vehicle")
    return context.do(gear.put_in_hold, member_id, key, vehicle_id, _count(context))


@routes.post("/cast/{member}/hold/take", Who.SEATED)
def take_from_hold(context: RequestContext) -> str:
    member_id, key, vehicle_id = context.text("member"), context.text("item"), context.text("vehicle")
    return context.do(gear.take_from_hold, member_id, key, vehicle_id, _count(context))


@routes.post("/cast/{member}/hold/load", Who.SEATED)
def load_hold(context: RequestContext) -> str:
    return context.do(gear.load_hold, context.text("member"), context.text("name"))


@routes.post("/cast/{member}/hold/unload")
def unload_hold(context: RequestContext) -> str:
    return context.do(gear.unload_hold, context.text("member"), context.text("item"), _count(context))


@routes.post("/cast/{member}/give-to-party")
def give_vehicle(context: RequestContext) -> Response:
    return go_to(f"/cast/{context.do(gear.give_vehicle, context.text('member'))}")


@routes.post("/cast/{member}/choose-vehicle")
def choose_vehicle(context: RequestContext) -> str:
    return context.do(
        gear.choose_vehicle, context.text("member"), context.text("item"), context.text("vehicle")
    )


@routes.post("/cast/{member}/stow", Who.SEATED)
def stow(context: RequestContext) -> None:
    context.do(gear.stow_item, context.text("member"), context.text("item"), stowed=context.flag("stowed"))


@routes.post("/cast/{member}/credits", Who.SEATED)
def change_credits(context: RequestContext) -> str:
    member_id, amount = context.text("member"), parse_credits(context.text("amount")) or 0
    if context.text("to"):
        return context.do(gear.give_credits, member_id, amount, context.text("to"))
    return context.do(
        gear.change_credits, member_id, amount, context.text("reason"), income=context.flag("income")
    )


@routes.get("/cast/{member}/loot")
def loot_page(context: RequestContext) -> Response:
    member_id, fighter_id = context.text("member"), context.text("fighter")
    return context.page(
        "members/loot.html",
        id=member_id,
        name=context.view.member(member_id).name,
        fighter=fighter_id,
        loot=shop.loot_of(context.state, member_id, fighter_id),
        others=_others(context),
        thing_parts=thing_parts,
    )


@routes.post("/cast/{member}/loot")
def loot(context: RequestContext) -> Response | str:
    member_id, fighter_id = context.text("member"), context.text("fighter")
    keys, to_id = context.texts("item"), context.text("to")
    text = context.do(gear.loot, member_id, keys, to_id, fighter_id, every=context.flag("every"))
    return text if not fighter_id or shop.has_loot(context.state, member_id, fighter_id) else go_to("/fight")


def _catalogue(context: RequestContext) -> dict[str, Any]:
    search, kind, pages = context.text("q"), context.text("kind"), context.number("pages") or 1
    offers = context.see(shop.offers, search, kind, pages)
    return {"offers": offers, "search": search, "kind": kind, "pages": pages, "thing_parts": thing_parts}


def _others(context: RequestContext) -> dict[str, str]:
    """The names of the party's other characters."""
    party = context.view.party.items()
    return {key: one.name for key, one in party if one.kind == "character" and key != context.text("member")}


def _count(context: RequestContext) -> int:
    count = context.number("count")
    return 1 if count is None else count


def _price(context: RequestContext) -> int | None:
    return parse_credits(context.text("price"))
