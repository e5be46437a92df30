"""Evenings of play, as the log shows them: where the last one ended, its recap, and the log as Markdown."""

import json
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from swodes.library.records import Book
from swodes.table.core.campaign import Campaign
from swodes.table.core.log import Entry, LoggedRoll
from swodes.table.core.seat import Seat
from swodes.table.core.storage.serialisation import from_plain, to_plain
from swodes.table.journal.recap import retell
from swodes.table.journal.records import Handout, Passage
from swodes.table.rolls.view import log_of

_BREAK = 6 * 3600  # seconds of silence in the log that end an evening
_MOST_READ = 2_000  # entries; more than any evening holds
_PLAYER = Seat("player", "", admitted=True)


@dataclass(frozen=True)
class Recap:
    date: str
    lines: tuple[str, ...]


def keep_place(campaign: Campaign, place: Passage) -> None:
    """Remembers the GM's place, whose book is the adventure. It is no action, so Undo passes over it."""
    campaign.store.set("place", json.dumps(to_plain(place)))


def find_place(campaign: Campaign) -> Passage | None:
    """Returns where the GM was last reading, if that book is still there."""
    stored = campaign.store.settings.get("place")
    place = from_plain(Passage, json.loads(stored)) if stored else None
    return place if place and campaign.state.get(Book, place.book) else None


def find_adventure(campaign: Campaign) -> Passage | None:
    """Returns the GM's place in the adventure. Until one is chosen, that is a campaign's only book."""
    books = list(campaign.state.all(Book))
    return find_place(campaign) or (Passage(books[0], 0, 0) if len(books) == 1 else None)


def recap_before_play(campaign: Campaign, seat: Seat) -> Recap | None:
    """Returns the last evening's recap, until the players have seen something happen in this one."""
    latest = next(iter(log_of(campaign, _PLAYER, most=1)), "")
    under_way = latest > campaign.opened and time.time() - _seconds(latest) < _BREAK
    return None if under_way else recap_last_evening(campaign, seat)


def recap_last_evening(campaign: Campaign, seat: Seat) -> Recap | None:
    """Returns the latest evening in a few lines, from the players' log, so the GM can read it aloud."""
    log = log_of(campaign, _PLAYER, most=_MOST_READ) if seat.admitted else {}
    party = {member.name for member in campaign.state.party.values() if member.character}
    handouts = campaign.state.all(Handout).items()
    titles = {key: one.title for key, one in handouts if one.title and one.shown and one.everyone}
    for evening in _split_evenings(log.items()):
        # Shopping, training or a handout in midweek is no evening.
        if lines := retell([entry for _, entry in reversed(evening)], party, titles):
            return Recap(format_day(evening[-1][0]), lines)
    return None


def log_as_markdown(log: Iterable[tuple[str, Entry]], title: str) -> str:
    """Returns the entries as Markdown, oldest first, with a heading for each evening."""
    lines = [f"# {_escape(title)}"]
    for evening in reversed(list(_split_evenings(log))):
        lines += ["", f"## {format_day(evening[-1][0])}", ""]
        for entry_id, entry in reversed(evening):
            clock = time.strftime("%H:%M", time.localtime(_seconds(entry_id)))
            parts = [_escape(entry.text), *map(_roll_as_markdown, entry.throws)]
            parts.append(f"{_escape(entry.verdict_text)}." if entry.verdict else "")
            parts.append(f"*GM: {_escape(entry.gm_text)}*" if entry.gm_text else "")
            parts.append("*(secret)*" if entry.secret else "")
            lines.append(f"- {clock} {' '.join(filter(None, parts))}")
    return "\n".join(lines) + "\n"


def read_log_page(campaign: Campaign, seat: Seat, before: str, as_players: bool) -> dict[str, Entry]:
    """Returns some hundreds of entries, newest first, as this seat or as the players see them."""
    return log_of(campaign, _PLAYER if as_players and seat.admitted else seat, before=before, most=250)


def _split_evenings(log: Iterable[tuple[str, Entry]]) -> Iterator[list[tuple[str, Entry]]]:
    evening: list[tuple[str, Entry]] = []
    for entry_id, entry in log:
        if evening and _seconds(evening[-1][0]) - _seconds(entry_id) > _BREAK:
            yield evening
            evening = []
        evening.append((entry_id, entry))
    if evening:
        yield evening


def _roll_as_markdown(roll: LoggedRoll) -> str:
    terms = "".join(f", {label} {value:+}" for label, value in roll.terms)
    working = roll.working or (f"die {roll.die}{terms}" if roll.faces else "")
    result = f" against {roll.difficulty}: {roll.outcome}" if roll.outcome else ""
    secret = " (secret)" if roll.secret else ""
    who, label, working = map(_escape, (roll.who, roll.label, working))
    working = working and f" ({working})"
    return f"**{who}**, {label}: **{roll.total}**{working}{result}{secret}."


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&#]", r"\\\g<0>", " ".join(text.split()))


def _seconds(entry_id: str) -> float:
    """Returns when a record was made. Its id is that time, in microseconds."""
    return int(entry_id or "0", 16) / 1e6


def format_day(record_id: str) -> str:
    """Returns the day on which a record or a log entry was made."""
    day = time.localtime(_seconds(record_id))
    return time.strftime(f"%A {day.tm_mday} %B %Y", day)
