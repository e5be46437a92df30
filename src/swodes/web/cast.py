"""The party and the cast: the list, each sheet, and editing, importing, exporting and printing them."""

import re
from functools import partial

from starlette.responses import Response

from swodes.printing import pages
from swodes.rules.errors import SwodesError
from swodes.table import editing, exchange, fields, members
from swodes.table.records import Book, Member
from swodes.web.routing import Routes, Who
from swodes.web.visit import Visit, download, go_to

routes = Routes()

_MOST_LISTED = 150


@routes.get("/cast")
def cast(visit: Visit) -> Response:
    found = _found(visit)
    party = {member_id: member for member_id, member in found.items() if member.party}
    others = [(member_id, member) for member_id, member in found.items() if not member.party]
    return visit.page(
        "cast.html",
        party=party,
        cast=dict(others[:_MOST_LISTED]),
        unlisted=len(others[_MOST_LISTED:]),
        books=visit.state.all(Book),
        search=visit.text("search"),
        paper=_paper(visit),
    )


def _found(visit: Visit) -> dict[str, Member]:
    words, books = visit.text("search").casefold().split(), visit.state.all(Book)

    def matches(member: Member) -> bool:
        sheet = member.sheet
        rows = (row for part in fields.LISTS[type(sheet)] for row in getattr(sheet, part))
        about = [member.name, member.kind, getattr(sheet, "type", ""), getattr(sheet, "species", "")]
        about += [books[member.book].name if member.book in books else "", *map(editing.row_name, rows)]
        text = " ".join(about).casefold()
        return all(word in text for word in words)

    return {key: member for key, member in visit.view.members.items() if not words or matches(member)}


@routes.get("/cast/import", Who.SEATED)
def import_page(visit: Visit) -> Response:
    return visit.page("import.html")


@routes.post("/cast/import", Who.SEATED)
async def import_members(visit: Visit) -> Response:
    found = await visit.table.shelf.helper.run(exchange.imported, visit.text("text"))
    added = visit.do(members.import_members, found, party=visit.text("place") != "cast")
    return go_to(f"/cast/{added[0]}" if len(added) == 1 else "/cast" if visit.seat.gm else "/")


@routes.get("/cast/export")
async def export_all(visit: Visit) -> Response:
    packed = await visit.table.shelf.helper.run(exchange.archive, list(visit.view.members.values()))
    return download(packed, f"{visit.table.campaign.name} characters.zip")


@routes.get("/cast/cards")
async def print_cards(visit: Visit) -> Response:
    """The cast that the search finds."""
    sheets = [member.sheet for member in _found(visit).values() if not member.party]
    return await _printed(visit, partial(pages.cards, sheets), "cards")


@routes.get("/cast/blank", Who.SEATED)
async def print_blank(visit: Visit) -> Response:
    return await _printed(visit, partial(pages.sheet, None, rules=visit.view.rules), "blank-sheet")


@routes.get("/reference", Who.SEATED)
async def print_reference(visit: Visit) -> Response:
    return await _printed(visit, partial(pages.reference, visit.view.rules), "reference")


@routes.get("/cast/{member}", Who.SEATED)
def sheet(visit: Visit) -> Response:
    member = _member(visit)
    book = visit.state.get(Book, member.book)  # a player's view names no book
    return visit.page("member.html", id=visit.text("member"), member=member, book=book)


@routes.get("/cast/{member}/print", Who.SEATED)
async def print_sheet(visit: Visit) -> Response:
    member = _member(visit)
    if member.character:
        job = partial(pages.sheet, member.character, rules=visit.view.rules)
    else:
        job = partial(pages.cards, [member.sheet])
    return await _printed(visit, job, exchange.file_stem(member))


@routes.get("/cast/{member}/export", Who.SEATED)
def export(visit: Visit) -> Response:
    return download(exchange.exported(_member(visit)), f"{exchange.file_stem(_member(visit))}.toml")


@routes.get("/cast/{member}/edit", Who.SEATED)
def edit_page(visit: Visit) -> Response:
    member = _member(visit)
    return visit.page(
        "edit.html",
        id=visit.text("member"),
        sheet=member.sheet,
        lists=fields.LISTS[type(member.sheet)],
        tables=editing.keyed_fields(member.sheet),
        locked=() if visit.seat.gm else fields.GM_ONLY,
        fields_of=lambda record: fields.FIELDS[type(record)],
        spelt=fields.spelt,
        row_name=editing.row_name,
    )


@routes.post("/cast/{member}/edit", Who.SEATED)
def edit(visit: Visit) -> None:
    was = visit.text("was") if "was" in visit.fields else None
    visit.do(editing.edit_field, visit.text("member"), _spot(visit), visit.text("value"), was)


@routes.post("/cast/{member}/add-row", Who.SEATED)
def add_row(visit: Visit) -> None:
    visit.do(editing.add_row, visit.text("member"), visit.text("path"), visit.text("name"))


@routes.post("/cast/{member}/remove-row", Who.SEATED)
def remove_row(visit: Visit) -> None:
    visit.do(editing.remove_row, visit.text("member"), _spot(visit))


@routes.post("/cast/{member}/copy")
def copy(visit: Visit) -> str:
    copies = visit.do(members.copy_member, visit.text("member"), visit.number("count") or 0)
    return f"{len(copies)} added to the cast."


@routes.post("/cast/{member}/place")
def place(visit: Visit) -> None:
    visit.do(members.place_member, visit.text("member"), visit.text("place"))


@routes.post("/cast/{member}/checked")
def checked(visit: Visit) -> None:
    visit.do(members.clear_problems, visit.text("member"))


@routes.post("/cast/{member}/remove")
def remove(visit: Visit) -> Response:
    visit.do(members.remove_member, visit.text("member"))
    return go_to("/cast")


def _member(visit: Visit) -> Member:
    return visit.view.member(visit.text("member"))


def _spot(visit: Visit) -> editing.Spot:
    return editing.Spot(visit.text("path"), visit.text("item"))


def _paper(visit: Visit) -> str:
    """Unless it is chosen, the usual paper where the browser's language is spoken."""
    letter = re.match(r"(?i)\w+-(?:US|CA|MX|PH)\b", visit.request.headers.get("accept-language", ""))
    paper = visit.text("paper") or ("letter" if letter else "a4")
    if paper not in pages.PAPERS:
        raise SwodesError(f"The paper must be {' or '.join(pages.PAPERS)}.")
    return paper


async def _printed(visit: Visit, job: "partial[pages.Printed]", stem: str) -> Response:
    printed = await visit.table.shelf.helper.run(partial(job, paper=_paper(visit)))
    if printed.warnings and not visit.flag("anyway"):
        return visit.page("warned.html", warnings=printed.warnings)
    return download(printed.pdf, f"{stem}.pdf", "application/pdf")
