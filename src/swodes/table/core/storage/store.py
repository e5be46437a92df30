"""What a campaign file holds: the events, every record as it stands, stored files and settings.

An event and its effect on the records are one transaction, so opening replays nothing.
"""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from swodes.table.core.state import Change
from swodes.table.core.storage.database import DAMAGED, Database
from swodes.table.core.storage.rows import with_checksum, write_record
from swodes.table.core.storage.schema import PASSWORD, VERSION, migrate
from swodes.table.core.storage.stored_files import StoredFiles

UNDID, REDID = "Undid: ", "Redid: "  # these begin the label of an undo and of a redo


@dataclass(frozen=True)
class Event:
    """One stored action. Its `status` is `done`, `undone`, or `fixed` if it is never undone."""

    number: int
    stamp: int  # microseconds since 1970; above every id made so far
    status: str
    who: str
    label: str
    changes: Sequence[Change]
    reply: Any = None

    @property
    def is_undo_or_redo(self) -> bool:
        return self.status == "fixed" and self.label.startswith((UNDID, REDID))


class Store:
    def __init__(self, path: Path | None) -> None:
        """Opens the file, making or upgrading it if need be. None is in memory."""
        self.path = path
        self._db = Database(path)
        self.transaction, self.draft_backup = self._db.transaction, self._db.draft_backup
        self.fault, self.close = self._db.fault, self._db.close
        self.shrink, self.files = self._db.shrink, StoredFiles(self._db)
        try:
            self.records = self._read_records()  # first, since a damaged file must be left untouched
            if self._db.value("PRAGMA user_version") < VERSION:
                with self.transaction() as sql:
                    migrate(sql)
                self.records = self._read_records()
                if self._db.rows("SELECT 1 FROM settings WHERE instr(name, ?) = 1", PASSWORD):
                    self.shrink()  # or the file's unused pages might still hold the records that had them
            self.settings: dict[str, str] = dict(self._db.rows("SELECT * FROM settings"))
        except BaseException:
            self.close()
            raise

    def append(self, event: Event, request: str | None, *, statuses: Sequence[tuple[str, int]] = ()) -> None:
        """Writes an event and its changes to the disk. `statuses` marks earlier events undone or done."""
        body, crc = with_checksum([event.who, event.label, event.changes, event.reply])
        with self.transaction() as sql:
            row = (event.number, event.stamp, request, event.status, body, crc)
            sql.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", row)
            sql.executemany("UPDATE events SET status = ? WHERE number = ?", statuses)
            for change in event.changes:
                write_record(sql, change)
        self.files.note_names(body)

    def events(self, where: str = "1", *values: object, most: int = -1) -> list[Event]:
        """Returns events, newest first. `where` is the caller's own SQL, never a user's text."""
        query = f"SELECT number, stamp, status, body, crc FROM events WHERE {where} ORDER BY 1 DESC LIMIT ?"
        events = []
        for number, stamp, status, body, crc in self._db.rows(query, *values, most):
            who, label, changes, reply = self._checked(body, crc)
            events.append(Event(number, stamp, status, who, label, [Change(*row) for row in changes], reply))
        return events

    def changes_of(self, kind: str, record_id: str) -> list[tuple[Event, Change]]:
        """Returns each event that has changed the record, with that change, newest first."""
        opening = json.dumps([kind, record_id], separators=(",", ":")).removesuffix("]")
        return [
            (event, change)
            for event in self.events("instr(body, ?)", opening)
            for change in event.changes
            if (change.kind, change.id) == (kind, record_id)
        ]

    def entry(self, entry_id: str) -> Any:
        rows = self._db.rows("SELECT body, crc FROM log WHERE id = ?", entry_id)
        return self._checked(*rows[0]) if rows else None

    def entries(self, *, secret_too: bool, before: str, most: int) -> dict[str, Any]:
        """Returns the log's entries by their ids, newest first."""
        query = "SELECT id, body, crc FROM log WHERE id < ? AND secret <= ? ORDER BY id DESC LIMIT ?"
        rows = self._db.rows(query, before or "~", secret_too, most)
        return {entry_id: self._checked(body, crc) for entry_id, body, crc in rows}

    def set(self, name: str, value: str) -> None:
        with self.transaction() as sql:
            sql.execute("REPLACE INTO settings VALUES (?, ?)", (name, value))
        self.settings[name] = value
        self.files.note_names(value)

    def unset(self, name: str) -> None:
        if name in self.settings:
            with self.transaction() as sql:
                sql.execute("DELETE FROM settings WHERE name = ?", (name,))
            del self.settings[name]

    def size(self) -> int:
        size: int = self._db.value("PRAGMA page_count") * self._db.value("PRAGMA page_size")
        return size

    def removed_size(self) -> int:
        """Returns the bytes of stored files that only Undo still needs."""
        return self.files.size(self.files.removed())

    def free_size(self) -> int:
        """Returns the bytes that `shrink` would give back to the disk."""
        size: int = self._db.value("PRAGMA freelist_count") * self._db.value("PRAGMA page_size")
        return size

    def compact(self) -> None:
        """Drops removed files and every earlier state of a record, and shrinks the file. Undo starts afresh.

        Each event keeps the changes that still stand, so replaying the events still gives the records.
        """
        seen = set[tuple[str, str]]()
        with self.transaction() as sql:
            for event in self.events():
                standing = [
                    change._replace(before=None)
                    for change in event.changes
                    if change.after is not None and (change.kind, change.id) not in seen
                ]
                seen.update((change.kind, change.id) for change in event.changes)
                row = (*with_checksum([event.who, event.label, standing, event.reply]), event.number)
                sql.execute("UPDATE events SET status = 'fixed', body = ?, crc = ? WHERE number = ?", row)
            self.files.drop(self.files.removed())
        self.shrink()

    def _read_records(self) -> dict[str, dict[str, Any]]:
        records: dict[str, dict[str, Any]] = {}
        for kind, record_id, body, crc in self._db.rows("SELECT * FROM records"):
            records.setdefault(kind, {})[record_id] = self._checked(body, crc, key=f"{kind} {record_id}")
        return records

    def _checked(self, body: object, crc: int, *, key: str = "") -> Any:
        # SQLite checks its own structure, but would not notice one digit turned into another.
        if not isinstance(body, str) or zlib.crc32(f"{key}{body}".encode()) != crc:
            raise self._db.error(DAMAGED)
        return json.loads(body)
