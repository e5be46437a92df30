"""One member's sheet: showing, printing, exporting, copying, placing and removing it."""

from functools import partial

from starlette.responses import Response

from swodes.books.stat_block import copy_as_block
from swodes.library.records import Book
from swodes.printing import pages
from swodes.printing.vehicle_sheet import PresentDamage
from swodes.table.core.member import Member
from swodes.table.members import commands as members
from swodes.table.members import import_export
from swodes.table.members.portraits import portrait_jpeg
from swodes.table.rolls.view import copy_sheet
from swodes.web.request_context import RequestContext, download, go_to
from swodes.web.routes.members.paper import print_pdf
from swodes.web.routing import Routes, Who

routes = Routes()


@routes.get("/cast/{member}", Who.SEATED)
def sheet(context: RequestContext) -> Response:
    member = _member(context)
    book = context.state.get(Book, member.book) if context.seat.gm else None
    member_id = context.text("member")
    copy = copy_sheet(context.state, member_id, context.text("fighter")) if context.seat.gm else None
    return context.page("members/member.html", id=member_id, member=member, book=book, copy=copy)


@routes.get("/cast/{member}/print", Who.SEATED)
async def print_sheet(context: RequestContext) -> Response:
    member = _member(context)
    portrait = context.see_log(portrait_jpeg, context.text("member"))
    if member.character:
        job = partial(pages.sheet, member.character, rules=context.view.rules, portrait=portrait)
    elif member.vehicle:
        job = partial(pages.vehicle_sheet, member.vehicle, _present_damage(context), portrait=portrait)
    else:
        job = partial(pages.cards, [member.sheet], portraits=[portrait])
    return await print_pdf(context, job, import_export.file_stem(member))


@routes.get("/cast/{member}/export", Who.SEATED)
def export(context: RequestContext) -> Response:
    member = _member(context)
    return download(import_export.export_member(member), f"{import_export.file_stem(member)}.toml")


@routes.get("/cast/{member}/stat-block", Who.SEATED)
async def stat_block(context: RequestContext) -> Response:
    member = _member(context)
    block = await context.worker.run(copy_as_block, member.sheet)
    return context.page("members/stat_block.html", id=context.text("member"), name=member.name, block=block)


@routes.post("/cast/{member}/copy")
def copy(context: RequestContext) -> str:
    copies = context.do(members.copy_member, context.text("member"), context.number("count") or 0)
    return f"{len(copies)} added to the cast."


@routes.post("/cast/{member}/place")
def place(context: RequestContext) -> None:
    context.do(members.place_member, context.text("member"), context.text("place"))


@routes.post("/cast/{member}/checked")
def checked(context: RequestContext) -> None:
    context.do(members.clear_problems, context.text("member"))


@routes.post("/cast/{member}/remove")
def remove(context: RequestContext) -> Response:
    context.do(members.remove_member, context.text("member"))
    return go_to("/cast")


def _present_damage(context: RequestContext) -> PresentDamage:
    view, member_id = context.view, context.text("member")
    standing = view.standing(member_id)
    assert standing
    return PresentDamage(
        labels=view.badges.get(member_id, ()),
        maneuverability=standing.maneuverability,
        shields=standing.shields,
        weapons_out=tuple(row.weapon.name for row in standing.weapon_rows() if row.out),
    )


def _member(context: RequestContext) -> Member:
    return context.view.member(context.text("member"))
