"""The campaign as a whole: its history and undo, its house rules, its backup and its size."""

import time

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, PlainTextResponse, Response

from swodes.documents.decoding import decode
from swodes.files.house import SETTINGS, rules_from_form, rules_from_toml, rules_to_toml
from swodes.rules.house import HouseRules
from swodes.rules.limits import MB
from swodes.table.core.storage.compacting import compact
from swodes.table.core.storage.copies import LACKS
from swodes.table.core.storage.descriptions import BACKUP_TIME
from swodes.table.core.storage.schema import new_secret
from swodes.table.rolls.commands import change_rules
from swodes.table.seats.identity import COPY_OF
from swodes.web.error_log import RECENT
from swodes.web.form import MOST_FORM
from swodes.web.request_context import RequestContext, attachment, download, go_to
from swodes.web.routing import Routes, Who

routes = Routes()

_HISTORY_PAGE = 50


@routes.get("/campaign")
def history(context: RequestContext) -> Response:
    campaign = context.table.campaign
    events = campaign.history(_HISTORY_PAGE, _serial(context, "before"))
    older = events[-1].number if len(events) == _HISTORY_PAGE else None
    path = campaign.store.path.resolve() if campaign.store.path else ""
    return context.page(
        "campaign.html",
        events=events,
        older=older,
        path=path,
        gm_link=context.table.gm_link,
        gm_links_elsewhere=context.table.gm_links_elsewhere,
        replaced=context.flag("replaced"),
        errors=list(RECENT),
    )


@routes.post("/undo")
def undo(context: RequestContext) -> str:
    number = _serial(context, "number")
    return context.table.campaign.undo(context.seat, context.request_id, number, alone=context.flag("alone"))


@routes.post("/redo")
def redo(context: RequestContext) -> str:
    return context.table.campaign.redo(context.seat, context.request_id, _serial(context, "number") or 0)


@routes.get("/campaign/backup")
async def backup(context: RequestContext) -> Response:
    campaign, service = context.table.campaign, context.table.book_service
    service.notice_missing()
    if (lost := service.lost_books()) and not context.flag("anyway"):
        warning = f"The backup will lack these books, which are missing or damaged: {', '.join(lost)}."
        return context.page("books/warned.html", warnings=[warning])
    copy = await service.draft_whole_backup()
    headers = attachment(f"{campaign.name} {time.strftime('%Y-%m-%d %H%M')}.swodes")
    tidy = BackgroundTask(copy.unlink, missing_ok=True)
    return FileResponse(copy, headers=headers, media_type="application/octet-stream", background=tidy)


@routes.post("/campaign/secret")
def replace_gm_link(context: RequestContext) -> Response:
    table, secret = context.table, new_secret()
    table.campaign.store.change_links({"secret": secret})
    table.backups.make_one_now()
    table.hub.notify()
    return context.visitor.remember(go_to("/campaign?replaced=1"), secret)


@routes.post("/campaign/restored")
def dismiss_backup_notice(context: RequestContext) -> None:
    for name in (BACKUP_TIME, LACKS, COPY_OF):
        context.table.campaign.store.unset(name)
    context.table.hub.notify()


@routes.get("/campaign/space")
def space(context: RequestContext) -> Response:
    store = context.table.campaign.store
    return context.page("campaign/space.html", size=store.size(), removed=store.files.removed_size())


@routes.post("/campaign/space")
async def free_space(context: RequestContext) -> str:
    store = context.table.campaign.store
    before = store.size()
    await compact(store)
    context.table.hub.notify()
    return f"The campaign went from {before / MB:,.1f} MB to {store.size() / MB:,.1f} MB."


@routes.get("/rules", Who.SEATED)
def house_rules(context: RequestContext) -> Response:
    return context.page("rules.html", settings=SETTINGS, usual=HouseRules())


@routes.post("/rules")
def save_rules(context: RequestContext) -> str:
    context.do(change_rules, rules_from_form(context.fields))
    return "The house rules are saved."


@routes.post("/rules/import")
def import_rules(context: RequestContext) -> str:
    """An empty file is the usual rules."""
    context.do(change_rules, rules_from_toml(context.text("text")))
    return "The house rules are saved."


@routes.get("/rules/export", Who.SEATED)
def export_rules(context: RequestContext) -> Response:
    return download(rules_to_toml(context.view.rules).encode(), "house-rules.toml")


@routes.post("/text", Who.SEATED)
async def file_as_text(context: RequestContext) -> Response:
    """The body is a file chosen for a text box, such as house rules or a character."""
    return PlainTextResponse(decode(b"".join([part async for part in context.body(MOST_FORM)])).text)


def _serial(context: RequestContext, name: str) -> int | None:
    text = context.text(name)
    return (int(text) if text.isdecimal() and len(text) < 18 else 0) if text else None
