"""Templates, and the parts of every page that the event stream keeps fresh."""

import re
import time
import zlib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from swodes.rules.percent import percent
from swodes.table.campaign import Campaign
from swodes.table.records import Entry, Seat
from swodes.table.seeing import View
from swodes.web.sheets import groups_of, skill_names

STATIC = Path(__file__).with_name("static")

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


@cache
def _static(name: str) -> str:
    """The address changes with the content, so browsers may keep it for ever."""
    return f"/static/{name}?{zlib.crc32((STATIC / name).read_bytes()):x}"


_TEMPLATES.globals.update(static=_static, groups_of=groups_of, skill_names=skill_names)
_TEMPLATES.filters.update(
    percent=percent,
    minus=lambda number: str(number).replace("-", "−"),
    signed=lambda number: f"{number:+}".replace("-", "−"),
    cap=lambda text: text[:1].upper() + text[1:],
    stem=lambda name: re.sub(r"\.\w{2,8}$", "", name),
    clock=lambda stamp: time.strftime("%H:%M", time.localtime(stamp / 1e6)),
)


def render(template: str, /, **context: object) -> Markup:
    return Markup(_TEMPLATES.get_template(template).render(context))


def live_parts(campaign: Campaign, view: View, log: Mapping[str, Entry]) -> dict[str, Markup]:
    """By the id of the element that each fills."""
    gm = view.seat.gm
    knocking = [seat for seat in campaign.state.all(Seat).values() if not seat.admitted] if gm else []
    return {
        "log": log_html(log, view),
        "status": render("parts/status.html", view=view, last=campaign.last_action() if gm else None),
        "notices": render("parts/notices.html", view=view, knocking=knocking),
    }


def log_html(log: Mapping[str, Entry], view: View) -> Markup:
    lines, seen = [], {""}
    spend = (view.rules.spend_cost, view.rules.spend_bonus)
    can_pay = {
        member_id
        for member_id, member in view.members.items()
        if member.character and member.character.skill_points >= view.rules.spend_cost
    }
    for entry_id, entry in log.items():
        # Points are spent straight after a roll, so only a character's latest offers it.
        spendable = tuple(
            throw.member
            for throw in entry.throws
            if throw.spends < throw.spend_limit and throw.member not in seen and throw.member in can_pay
        )
        seen.update(throw.member for throw in entry.throws)
        lines.append(_entry_html(entry_id, entry, spendable, spend))
    return Markup("".join(lines) or '<li class="empty">Rolls appear here.</li>')


@lru_cache(maxsize=512)
def _entry_html(entry_id: str, entry: Entry, spendable: tuple[str, ...], spend: tuple[int, int]) -> str:
    return render("parts/entry.html", id=entry_id, entry=entry, spendable=spendable, spend=spend)
