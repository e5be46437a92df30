"""The page that edits a sheet, and its changes, which are sent one field at a time."""

from starlette.responses import Response

from swodes.rules.character_rows import row_name, rows_by_id
from swodes.table.members import editing, sheet_fields
from swodes.web.request_context import RequestContext
from swodes.web.routing import Routes, Who

routes = Routes()


@routes.get("/cast/{member}/edit", Who.SEATED)
def edit_page(context: RequestContext) -> Response:
    member = context.view.member(context.text("member"))
    sheet = member.sheet
    return context.page(
        "members/edit.html",
        id=context.text("member"),
        member=member,
        sheet=sheet,
        lists={part: rows_by_id(getattr(sheet, part)) for part in sheet_fields.LISTS[type(sheet)]},
        tables=sheet_fields.keyed_fields(sheet),
        locked=() if context.seat.gm else (*sheet_fields.GM_ONLY, *sheet_fields.GM_ONLY_IN_ROWS),
        fields_of=sheet_fields.fields_of,
        format_value=sheet_fields.format_value,
        extras_in_brief=sheet_fields.extras_in_brief,
        row_name=row_name,
        removed=context.see(editing.removed_from, context.text("member")),
    )


@routes.post("/cast/{member}/edit", Who.SEATED)
def edit(context: RequestContext) -> None:
    was = context.text("was") if "was" in context.fields else None
    place = editing.FieldPath(context.text("path"), context.text("row"))
    context.do(editing.edit_field, context.text("member"), place, context.text("value"), was)


@routes.post("/cast/{member}/add-row", Who.SEATED)
def add_row(context: RequestContext) -> None:
    context.do(editing.add_row, context.text("member"), context.text("path"), context.text("name"))


@routes.post("/cast/{member}/remove-row", Who.SEATED)
def remove_row(context: RequestContext) -> str:
    return context.do(editing.remove_row, context.text("member"), context.text("path"), context.text("row"))


@routes.post("/cast/{member}/put-back", Who.SEATED)
def put_back(context: RequestContext) -> str:
    return context.do(editing.put_back, context.text("member"), context.text("removed"))
