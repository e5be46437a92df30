"""The campaign as a whole: its history and undo, its house rules and its backup."""

import asyncio
import time

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

from swodes.files.house import SETTINGS, rules_from_form, rules_from_toml, rules_to_toml
from swodes.rules.house import HouseRules
from swodes.table.house import change_rules
from swodes.table.seats import new_secret
from swodes.web.routing import Routes, Who
from swodes.web.visit import Visit, attachment, download, go_to

routes = Routes()

_HISTORY_PAGE = 50


@routes.get("/campaign")
def history(visit: Visit) -> Response:
    campaign = visit.table.campaign
    events = campaign.history(_HISTORY_PAGE, _serial(visit, "before"))
    older = events[-1].number if len(events) == _HISTORY_PAGE else None
    path = campaign.store.path.resolve() if campaign.store.path else ""
    return visit.page("campaign.html", events=events, older=older, path=path, gm_link=visit.table.gm_link)


@routes.post("/undo")
def undo(visit: Visit) -> str:
    number = _serial(visit, "number")
    return visit.table.campaign.undo(visit.seat, visit.request_id, number, alone=visit.flag("alone"))


@routes.post("/redo")
def redo(visit: Visit) -> str:
    return visit.table.campaign.redo(visit.seat, visit.request_id, _serial(visit, "number") or 0)


@routes.get("/campaign/backup")
async def backup(visit: Visit) -> Response:
    campaign, copy = visit.table.campaign, visit.table.shelf.scratch()
    await asyncio.to_thread(campaign.store.copy_to, copy)
    headers = attachment(f"{campaign.name} {time.strftime('%Y-%m-%d %H%M')}.swodes")
    tidy = BackgroundTask(copy.unlink)
    return FileResponse(copy, headers=headers, media_type="application/octet-stream", background=tidy)


@routes.post("/campaign/secret")
def change_secret(visit: Visit) -> Response:
    secret = new_secret()
    visit.table.campaign.store.set("secret", secret)
    return visit.remember(go_to("/campaign"), secret)


@routes.get("/rules", Who.SEATED)
def house_rules(visit: Visit) -> Response:
    return visit.page("rules.html", settings=SETTINGS, usual=HouseRules())


@routes.post("/rules")
def save_rules(visit: Visit) -> str:
    visit.do(change_rules, rules_from_form(visit.fields))
    return "The house rules are saved."


@routes.post("/rules/import")
def import_rules(visit: Visit) -> str:
    """An empty file is the usual rules."""
    visit.do(change_rules, rules_from_toml(visit.text("text")))
    return "The house rules are saved."


@routes.get("/rules/export", Who.SEATED)
def export_rules(visit: Visit) -> Response:
    return download(rules_to_toml(visit.view.rules).encode(), "house-rules.toml")


def _serial(visit: Visit, name: str) -> int | None:
    text = visit.text(name)
    return (int(text) if text.isdecimal() and len(text) < 18 else 0) if text else None
