"""What a campaign file holds: the events, every record as it stands, stored files and settings.

An event and its effect on the records are one transaction, so opening replays nothing.
"""

import contextlib
import json
import sqlite3
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from swodes.files.safe import file_error, move_into_place, unused_path
from swodes.table.core.state import Change
from swodes.table.core.storage.backed_up_books import LEFT_OUT, take_books_back
from swodes.table.core.storage.copies import Copier, write_settings
from swodes.table.core.storage.database import Database
from swodes.table.core.storage.descriptions import (
    LAST_PATH,
    LAST_STAMP,
    LINKS_CHANGED,
    Description,
    path_text,
)
from swodes.table.core.storage.errors import StorageError
from swodes.table.core.storage.folders import new_draft
from swodes.table.core.storage.memory import Memory
from swodes.table.core.storage.older_copy import keep_older_copy
from swodes.table.core.storage.rows import with_checksum, write_record
from swodes.table.core.storage.schema import PASSWORD, VERSION, migrate
from swodes.table.core.storage.stored_files import StoredFiles

UNDID, REDID = "Undid: ", "Redid: "  # these begin the label of an undo and of a redo
FIXED_UP_TO = "fixed up to"  # a setting: the number of the last event that was taken out of the history

# The events, with the status that they have once `FIXED_UP_TO` is counted.
_EVENTS = "SELECT number, stamp, request, iif(number <= ?, 'fixed', status) AS status, body FROM events"
_NO_RESCUE = "No copy could be written. Download a backup from Campaign before you close the table."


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
    def __init__(self, path: Path | None, *, is_copy: bool = False) -> None:
        """Opens the file, making or upgrading it if need be. None is in memory.

        A file that `is_copy` of one that is safe elsewhere is upgraded with no further copy.
        """
        self.path = path
        self.settings: dict[str, str] = {}
        self.db = Database(path, self._rescue)
        self.fault, self.transaction = self.db.fault, self.db.transaction
        try:
            if self.db.version < VERSION:
                self._upgrade(keep_copy=not is_copy)
            self.memory = Memory(self.db)
            self.files = StoredFiles(self.db, self.memory)
            self.settings = dict(self.memory.rows("SELECT * FROM settings"))
            self.records = self._read_records()
            if path and LEFT_OUT in self.settings:
                take_books_back(path, self.settings, self.files)
                self.unset(LEFT_OUT)
        except BaseException:
            self.db.close()
            raise

    def close(self) -> None:
        self.db.close()
        self.memory.close()

    def append(self, event: Event, request: str | None, *, statuses: Sequence[tuple[str, int]] = ()) -> None:
        """Writes an event and its changes to the disk. `statuses` marks earlier events undone or done."""
        body, crc = with_checksum([event.who, event.label, event.changes, event.reply])

        def write(sql: sqlite3.Connection) -> None:
            row = (event.number, event.stamp, request, event.status, body, crc)
            sql.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", row)
            sql.executemany("UPDATE events SET status = ? WHERE number = ?", statuses)
            for change in event.changes:
                write_record(sql, change)

        self.memory.write(write)
        self.files.note_names(body)

    def events(self, where: str = "1", *values: object, most: int = -1) -> list[Event]:
        """Returns events, newest first. `where` is the caller's own SQL, never a user's text."""
        query = f"SELECT number, stamp, status, body FROM ({_EVENTS}) WHERE {where} ORDER BY 1 DESC LIMIT ?"
        fixed, events = int(self.settings.get(FIXED_UP_TO, 0)), []
        for number, stamp, status, body in self.memory.rows(query, fixed, *values, most):
            who, label, changes, reply = json.loads(body)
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
        rows = self.memory.rows("SELECT body FROM log WHERE id = ?", entry_id)
        return json.loads(rows[0][0]) if rows else None

    def entries(self, *, secret_too: bool, before: str, most: int) -> dict[str, Any]:
        """Returns the log's entries by their ids, newest first."""
        query = "SELECT id, body FROM log WHERE id < ? AND secret <= ? ORDER BY id DESC LIMIT ?"
        rows = self.memory.rows(query, before or "~", secret_too, most)
        return {entry_id: json.loads(body) for entry_id, body in rows}

    def set(self, name: str, value: str) -> None:
        self.update({name: value})

    def update(self, settings: Mapping[str, str]) -> None:
        """Stores several settings in one transaction."""
        self.memory.write(lambda sql: write_settings(sql, settings))
        self.settings.update(settings)
        self.files.note_names(" ".join(settings.values()))

    def unset(self, name: str) -> None:
        if name in self.settings:
            self.memory.write(lambda sql: sql.execute("DELETE FROM settings WHERE name = ?", (name,)))
            del self.settings[name]

    def change_links(self, settings: Mapping[str, str], *, after: int = 0) -> None:
        """Stores settings that links depend on. Their time tells them from those of every older backup."""
        self.update({**settings, LINKS_CHANGED: self._next_stamp(after)})

    def size(self) -> int:
        return int(self.db.value("PRAGMA page_count") * self.db.value("PRAGMA page_size"))

    def free_size(self) -> int:
        """Returns the bytes that `shrink` would give back to the disk."""
        return int(self.db.value("PRAGMA freelist_count") * self.db.value("PRAGMA page_size"))

    def shrink(self) -> None:
        """Gives unused pages back to the disk, with no pause for play."""
        for _ in self.db.shrinking():
            pass

    def description(self) -> Description:
        return Description(self.db.path or Path(), dict(self.settings), self.memory.rows(LAST_STAMP)[0][0])

    def copier(self) -> Copier:
        return Copier(self.description(), self.db, self.memory, self.files)

    def draft_backup(self) -> Path:
        """Writes a backup with every stored file, for the caller to move or delete. Call it from a thread."""
        assert self.db.path
        with contextlib.suppress(StorageError, OSError):
            return self._draft_backup_in(self.db.path.parent)
        try:  # the campaign's own disk may be full, or gone
            return self._draft_backup_in(Path(tempfile.gettempdir()))
        except OSError as error:
            raise file_error("The backup", "written", error) from error

    def _draft_backup_in(self, folder: Path) -> Path:
        copier = self.copier()
        copier.write_backup(draft := new_draft(self.description().path, folder), with_books=True)
        return draft

    def _upgrade(self, *, keep_copy: bool) -> None:
        if keep_copy and self.db.path:
            keep_older_copy(self.db, self.db.path)
        with self.db.upgrading() as sql:
            migrate(sql)
        if self.db.rows("SELECT 1 FROM settings WHERE instr(name, ?) = 1", PASSWORD):
            with contextlib.suppress(StorageError):
                self.db.rebuild()  # or the file's unused pages might still hold the records that had them

    def _rescue(self) -> str:
        """Writes the campaign to a new file, which takes over its links. Returns words that say where."""
        if not (self.settings and (path := self.db.path)):
            return "Open it again."
        for folder in (path.parent, Path.home()):
            rescued = unused_path(folder / f"{path.stem} (rescued){path.suffix}")
            with contextlib.suppress(StorageError, OSError):
                draft = new_draft(path, folder)
                own = {LAST_PATH: path_text(rescued), LINKS_CHANGED: self._next_stamp()}
                lacks = self.copier().write_whole(draft, own if LAST_PATH in self.settings else {})
                move_into_place(draft, rescued)
                but = f", except {lacks} that could not be read" if lacks else ""
                return f"Everything that was confirmed is in {rescued}{but}. Close the table and open that."
        return _NO_RESCUE

    def _next_stamp(self, after: int = 0) -> str:
        return str(max(time.time_ns() // 1000, self.description().last_change + 1, after + 1))

    def _read_records(self) -> dict[str, dict[str, Any]]:
        records: dict[str, dict[str, Any]] = {}
        for kind, record_id, body in self.memory.rows("SELECT kind, id, body FROM records"):
            records.setdefault(kind, {})[record_id] = json.loads(body)
        return records
