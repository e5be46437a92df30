"""Templates, and the parts of every page that the event stream keeps fresh."""

import re
import time
import zlib
from collections.abc import Hashable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from swodes.rules.combat.attack import COVER
from swodes.rules.dice import DiceCode
from swodes.rules.percent import percent
from swodes.table.books.view import is_unshown_row, pinned_tables
from swodes.table.core.campaign import Campaign
from swodes.table.core.log import Entry
from swodes.table.core.seat import Seat
from swodes.table.journal import evenings
from swodes.table.journal.records import Note
from swodes.table.rolls.sheet import skill_names
from swodes.table.view import View

STATIC = Path(__file__).with_name("static")

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    lstrip_blocks=True,
    auto_reload=False,
)


@cache
def _static(name: str) -> str:
    """The address changes with the content, so browsers may keep it for ever."""
    return f"/static/{name}?{zlib.crc32((STATIC / name).read_bytes()):x}"


@lru_cache(maxsize=512)
def render_markdown(text: str) -> Markup:
    """A note or a handout. HTML in it stays text, and it can load no picture."""
    from markdown_it import MarkdownIt

    return Markup(MarkdownIt("js-default", {"breaks": True}).disable("image").render(text))


def _note_html(view: View, note_id: str, note: Note) -> Markup:
    """A note's text, in which the GM can tap numbers and checks."""
    from swodes.web.routes.journal.note_html import note_html  # which itself renders templates

    live = view.journal.live
    return note_html(note_id, live(note)) if live else render_markdown(note.text)


_TEMPLATES.globals.update(static=_static, note_html=_note_html, skill_names=skill_names, covers=COVER)
_TEMPLATES.filters.update(
    percent=percent,
    minus=lambda text: re.sub(r"(?<!\w)-(?=\d)", "−", str(text)),
    signed=lambda number: f"{number:+}".replace("-", "−"),
    as_bonus=lambda dice: DiceCode(abs(dice), negative=dice < 0).bonus,
    cap=lambda text: text[:1].upper() + text[1:],
    day=evenings.format_day,
    markdown=render_markdown,
    item_of=lambda key, table: table[key],
    clock=lambda stamp: time.strftime("%H:%M", time.localtime(stamp / 1e6)),
)


def render(template: str, /, **context: object) -> Markup:
    return Markup(_TEMPLATES.get_template(template).render(context))


@lru_cache(maxsize=2048)
def render_part(template: str, /, **context: Hashable) -> Markup:
    """Renders a small template once for the same values. An action changes few of a long fight's rows."""
    return render(template, **context)


_TEMPLATES.globals.update(part=render_part)


def banner_parts(campaign: Campaign, view: View) -> dict[str, Markup]:
    """By the id of the element that each fills."""
    gm = view.seat.gm
    knocking = [seat for seat in campaign.state.all(Seat).values() if not seat.admitted] if gm else []
    last, undone = (campaign.last_action(), campaign.just_undone()) if gm else (None, None)
    parts = {
        "status": _line("parts/status.html", view=view, last=last, undone=undone),
        "notices": _line("parts/notices.html", view=view, knocking=knocking),
    }
    if gm:
        parts["called"] = _line("parts/called.html", view=view)
        parts["pinned"] = _line("parts/pinned.html", tables=pinned_tables(campaign.state))
    return parts


class Buttons(NamedTuple):
    """All about a seat that decides which buttons its log has."""

    gm: bool
    can_pay: frozenset[str] = frozenset()
    spend: tuple[int, int] = (0, 0)

    @classmethod
    def of(cls, view: View) -> "Buttons":
        cost, characters = view.rules.spend_cost, {key: one.character for key, one in view.members.items()}
        can_pay = frozenset(key for key, one in characters.items() if one and one.skill_points >= cost)
        return cls(view.seat.gm, can_pay, (cost, view.rules.spend_bonus))


def log_html(log: Mapping[str, Entry], buttons: Buttons) -> Markup:
    lines, can_pay = [], buttons.can_pay
    for entry_id, entry in log.items():
        spendable = tuple(t.member in can_pay and t.spends < t.spend_limit for t in entry.throws)
        # Points are spent straight after a roll, so only a character's latest offers it.
        can_pay -= {throw.member for throw in entry.throws}
        lines.append(_entry_html(entry_id, entry, spendable, buttons.spend, buttons.gm))
    return Markup("".join(lines) or '<li class="empty">Rolls appear here.</li>')


@lru_cache(maxsize=512)
def _entry_html(key: str, entry: Entry, spendable: tuple[bool, ...], spend: tuple[int, int], gm: bool) -> str:
    return _line(
        "parts/entry.html",
        id=key,
        entry=entry,
        spendable=spendable,
        spend=spend,
        gm=gm,
        may_show=gm and is_unshown_row(entry),
    )


def _line(template: str, /, **context: object) -> Markup:
    """On one line and never empty, as an event's data should be."""
    return Markup(" ".join(str(render(template, **context)).split()) or "<!---->")
