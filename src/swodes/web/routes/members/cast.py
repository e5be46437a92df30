"""The list of the party and the cast, and what is done to many at once: import, export, print and remove."""

from functools import partial

from starlette.responses import Response

from swodes.printing import pages
from swodes.table.core.member import Member
from swodes.table.members import commands as members
from swodes.table.members import import_export, quick
from swodes.table.members.portraits import portrait_jpeg
from swodes.table.members.view import cast_page, find_cast
from swodes.web.request_context import RequestContext, download, go_to
from swodes.web.routes.members.paper import paper_size, print_pdf
from swodes.web.routing import Routes, Who

routes = Routes()


@routes.get("/cast")
def cast(context: RequestContext) -> Response:
    search, book = context.text("search"), context.text("book")
    listed = cast_page(context.state, search, book, context.number("page") or 1)
    return context.page(
        "members/cast.html", listed=listed, search=search, book=book, paper=paper_size(context)
    )


@routes.post("/cast/remove")
def remove_chosen(context: RequestContext) -> str:
    return context.do(members.remove_members, _chosen(context))


@routes.post("/cast/place")
def place_chosen(context: RequestContext) -> None:
    context.do(members.place_members, _chosen(context), context.text("place"))


@routes.post("/cast/quick")
async def quick_npc(context: RequestContext) -> str | Response:
    typed = (context.text(field) for field in ("line", "level", "damage"))
    npc, fights = await context.worker.run(quick.read_quick_npc, *typed), context.flag("fights")
    count, encounter_id = context.number("count"), context.text("encounter")
    added = context.do(quick.add_quick_npc, npc, count, fights=fights, encounter_id=encounter_id)
    if npc.member.problems:
        return f"{added} {npc.member.problems[0]}"
    return go_to("/fight") if fights and context.flag("from_cast") else added


@routes.get("/cast/import", Who.SEATED)
def import_page(context: RequestContext) -> Response:
    return context.page("members/import.html")


@routes.post("/cast/import", Who.SEATED)
async def import_members(context: RequestContext) -> Response:
    found = await context.worker.run(import_export.read_members, context.text("text"))
    added = context.do(members.import_members, found, party=context.text("place") != "cast")
    return go_to("/" if not context.seat.gm else f"/cast/{added[0]}" if len(added) == 1 else "/cast")


@routes.post("/cast/import/zip")
async def import_archive(context: RequestContext) -> Response:
    """The body is a zip of character files."""
    packed = b"".join([part async for part in context.body(import_export.MOST_ARCHIVE)])
    found = await context.worker.run(import_export.read_archive, packed, context.text("name") or "The zip")
    context.do(members.import_party_and_cast, found)
    return go_to("/cast")


@routes.get("/cast/export")
async def export_all(context: RequestContext) -> Response:
    packed = await context.worker.run(import_export.export_archive, list(context.view.members.values()))
    return download(packed, f"{context.table.campaign.name} characters.zip")


@routes.get("/cast/cards")
async def print_cards(context: RequestContext) -> Response:
    found = _found(context)
    sheets = [member.sheet for member in found.values()]
    portraits = [context.see_log(portrait_jpeg, member_id) for member_id in found]
    return await print_pdf(context, partial(pages.cards, sheets, portraits=portraits), "cards")


@routes.get("/cast/blank", Who.SEATED)
async def print_blank(context: RequestContext) -> Response:
    return await print_pdf(context, partial(pages.sheet, None, rules=context.view.rules), "blank-sheet")


@routes.get("/reference", Who.SEATED)
async def print_reference(context: RequestContext) -> Response:
    return await print_pdf(context, partial(pages.reference, context.view.rules), "reference")


def _found(context: RequestContext) -> dict[str, Member]:
    return find_cast(context.state, context.text("search"), context.text("book"))


def _chosen(context: RequestContext) -> list[str]:
    """Those that are ticked, or with `all` everyone whom the search finds."""
    return list(_found(context)) if context.flag("all") else context.texts("member")
