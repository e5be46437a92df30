"""The party and the cast: the list, each sheet, and editing, importing, exporting and printing them."""

import re
from functools import partial

from starlette.responses import Response

from swodes.printing import pages
from swodes.rules.errors import SwodesError
from swodes.table.commands import editing, import_export, members, sheet_fields
from swodes.table.records.books import Book
from swodes.table.records.members import Member
from swodes.web.request_context import RequestContext, download, go_to
from swodes.web.routing import Routes, Who

routes = Routes()

_MOST_LISTED = 150


@routes.get("/cast")
def cast(context: RequestContext) -> Response:
    found = _found(context)
    party = {member_id: member for member_id, member in found.items() if member.party}
    others = [(member_id, member) for member_id, member in found.items() if not member.party]
    return context.page(
        "cast.html",
        party=party,
        cast=dict(others[:_MOST_LISTED]),
        unlisted=len(others[_MOST_LISTED:]),
        books=context.state.all(Book),
        search=context.text("search"),
        paper=_paper(context),
    )


def _found(context: RequestContext) -> dict[str, Member]:
    words, books = context.text("search").casefold().split(), context.state.all(Book)

    def matches(member: Member) -> bool:
        sheet = member.sheet
        rows = (row for part in sheet_fields.LISTS[type(sheet)] for row in getattr(sheet, part))
        about = [member.name, member.kind, getattr(sheet, "type", ""), getattr(sheet, "species", "")]
        about += [books[member.book].name if member.book in books else "", *map(editing.row_name, rows)]
        text = " ".join(about).casefold()
        return all(word in text for word in words)

    return {key: member for key, member in context.view.members.items() if not words or matches(member)}


@routes.get("/cast/import", Who.SEATED)
def import_page(context: RequestContext) -> Response:
    return context.page("import.html")


@routes.post("/cast/import", Who.SEATED)
async def import_members(context: RequestContext) -> Response:
    found = await context.table.book_service.helper.run(import_export.imported, context.text("text"))
    added = context.do(members.import_members, found, party=context.text("place") != "cast")
    return go_to(f"/cast/{added[0]}" if len(added) == 1 else "/cast" if context.seat.gm else "/")


@routes.get("/cast/export")
async def export_all(context: RequestContext) -> Response:
    packed = await context.table.book_service.helper.run(
        import_export.archive, list(context.view.members.values())
    )
    return download(packed, f"{context.table.campaign.name} characters.zip")


@routes.get("/cast/cards")
async def print_cards(context: RequestContext) -> Response:
    """The cast that the search finds."""
    sheets = [member.sheet for member in _found(context).values() if not member.party]
    return await _printed(context, partial(pages.cards, sheets), "cards")


@routes.get("/cast/blank", Who.SEATED)
async def print_blank(context: RequestContext) -> Response:
    return await _printed(context, partial(pages.sheet, None, rules=context.view.rules), "blank-sheet")


@routes.get("/reference", Who.SEATED)
async def print_reference(context: RequestContext) -> Response:
    return await _printed(context, partial(pages.reference, context.view.rules), "reference")


@routes.get("/cast/{member}", Who.SEATED)
def sheet(context: RequestContext) -> Response:
    member = _member(context)
    book = context.state.get(Book, member.book)  # a player's view names no book
    return context.page("member.html", id=context.text("member"), member=member, book=book)


@routes.get("/cast/{member}/print", Who.SEATED)
async def print_sheet(context: RequestContext) -> Response:
    member = _member(context)
    if member.character:
        job = partial(pages.sheet, member.character, rules=context.view.rules)
    else:
        job = partial(pages.cards, [member.sheet])
    return await _printed(context, job, import_export.file_stem(member))


@routes.get("/cast/{member}/export", Who.SEATED)
def export(context: RequestContext) -> Response:
    return download(
        import_export.exported(_member(context)), f"{import_export.file_stem(_member(context))}.toml"
    )


@routes.get("/cast/{member}/edit", Who.SEATED)
def edit_page(context: RequestContext) -> Response:
    member = _member(context)
    return context.page(
        "edit.html",
        id=context.text("member"),
        sheet=member.sheet,
        lists=sheet_fields.LISTS[type(member.sheet)],
        tables=editing.keyed_fields(member.sheet),
        locked=() if context.seat.gm else sheet_fields.GM_ONLY,
        fields_of=lambda record: sheet_fields.FIELDS[type(record)],
        spelt=sheet_fields.spelt,
        row_name=editing.row_name,
    )


@routes.post("/cast/{member}/edit", Who.SEATED)
def edit(context: RequestContext) -> None:
    was = context.text("was") if "was" in context.fields else None
    context.do(editing.edit_field, context.text("member"), _spot(context), context.text("value"), was)


@routes.post("/cast/{member}/add-row", Who.SEATED)
def add_row(context: RequestContext) -> None:
    context.do(editing.add_row, context.text("member"), context.text("path"), context.text("name"))


@routes.post("/cast/{member}/remove-row", Who.SEATED)
def remove_row(context: RequestContext) -> None:
    context.do(editing.remove_row, context.text("member"), _spot(context))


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


def _member(context: RequestContext) -> Member:
    return context.view.member(context.text("member"))


def _spot(context: RequestContext) -> editing.FieldPath:
    return editing.FieldPath(context.text("path"), context.text("item"))


def _paper(context: RequestContext) -> str:
    """Unless it is chosen, the usual paper where the browser's language is spoken."""
    letter = re.match(r"(?i)\w+-(?:US|CA|MX|PH)\b", context.request.headers.get("accept-language", ""))
    paper = context.text("paper") or ("letter" if letter else "a4")
    if paper not in pages.PAPERS:
        raise SwodesError(f"The paper must be {' or '.join(pages.PAPERS)}.")
    return paper


async def _printed(context: RequestContext, job: "partial[pages.Printed]", stem: str) -> Response:
    printed = await context.table.book_service.helper.run(partial(job, paper=_paper(context)))
    if printed.warnings and not context.flag("anyway"):
        return context.page("warned.html", warnings=printed.warnings)
    return download(printed.pdf, f"{stem}.pdf", "application/pdf")
