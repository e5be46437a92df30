"""Rewrites stored records for a migration: those that stand, and every earlier state in the events.

A rewrite sees only JSON, never the record classes, so it goes on working when those change.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from swodes.table.core.state import Change
from swodes.table.core.storage.rows import with_checksum, write_record

Plain = dict[str, Any]
# The last state that each record had, by kind and id, even if the record has been deleted since.
Latest = Mapping[tuple[str, str], Plain]
# It is given the changes of each event, oldest first, and returns what to store in their place.
Rewrite = Callable[[list[Change]], list[Change]]


def rewrite_campaign(db: sqlite3.Connection, make_rewrite: Callable[[Latest], Rewrite]) -> None:
    """Rewrites the events and then the records, which a fresh rewrite sees as one event that makes them."""
    latest = {
        (change.kind, change.id): change.after
        for _, changes in stored_events(db)
        for change in changes
        if change.after is not None
    }
    rewrite = make_rewrite(latest)
    for number, changes in stored_events(db):
        rewritten = [change for change in rewrite(changes) if change.before != change.after]
        if rewritten != changes:
            _write_changes(db, number, rewritten)
    _rewrite_records(db, make_rewrite(latest))


def stored_events(db: sqlite3.Connection) -> Iterator[tuple[int, list[Change]]]:
    """Yields each event's number and changes, oldest first. The caller may write between them."""
    for (number,) in db.execute("SELECT number FROM events ORDER BY number").fetchall():
        _, _, changes, _ = _event_body(db, number)
        yield number, [Change(*change) for change in changes]


def stored_records(db: sqlite3.Connection) -> dict[tuple[str, str], Plain]:
    """Returns every record as it stands, the log's included, by kind and id."""
    rows = db.execute("SELECT kind, id, body FROM records UNION ALL SELECT 'log', id, body FROM log")
    return {(kind, record_id): json.loads(body) for kind, record_id, body in rows}


def take_out_of_history(db: sqlite3.Connection, number: int) -> None:
    """Marks an event as one that is never undone or redone."""
    db.execute("UPDATE events SET status = 'fixed' WHERE number = ?", (number,))


def _event_body(db: sqlite3.Connection, number: int) -> Any:
    return json.loads(db.execute("SELECT body FROM events WHERE number = ?", (number,)).fetchone()[0])


def _write_changes(db: sqlite3.Connection, number: int, changes: list[Change]) -> None:
    who, label, _, reply = _event_body(db, number)
    body, crc = with_checksum([who, label, changes, reply])
    db.execute("UPDATE events SET body = ?, crc = ? WHERE number = ?", (body, crc, number))
    if not changes:
        take_out_of_history(db, number)


def _rewrite_records(db: sqlite3.Connection, rewrite: Rewrite) -> None:
    old = stored_records(db)
    made = rewrite([Change(*key, None, plain) for key, plain in old.items()])
    new = {(change.kind, change.id): change.after for change in made}
    for kind, record_id in old | new:
        before, after = old.get((kind, record_id)), new.get((kind, record_id))
        if before != after:
            write_record(db, Change(kind, record_id, before, after))
