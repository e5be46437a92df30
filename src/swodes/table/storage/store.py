"""The campaign file: SQLite, holding the events and a snapshot of every record as it stands.

An event and its effect on the snapshot are one transaction, so opening replays nothing. The journal is a
rollback one, not a write-ahead log: even after a kill, everything confirmed is in the one file.
"""

import asyncio
import contextlib
import json
import os
import secrets
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from swodes.files.safe import write_whole
from swodes.rules.errors import SwodesError
from swodes.table.records.rolls import Entry
from swodes.table.state import Change

VERSION = 1
APPLICATION_ID = int.from_bytes(b"SWOD")

PART = 1024 * 1024
_BACKUP_STEP = 256  # pages of 4 KB

_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE events (
    number INTEGER PRIMARY KEY, stamp INTEGER NOT NULL, request TEXT UNIQUE, status TEXT NOT NULL,
    body TEXT NOT NULL, crc INTEGER NOT NULL
);
CREATE TABLE records (kind TEXT, id TEXT, body TEXT NOT NULL, crc INTEGER NOT NULL, PRIMARY KEY (kind, id));
CREATE TABLE log (id TEXT PRIMARY KEY, secret INTEGER NOT NULL, body TEXT NOT NULL, crc INTEGER NOT NULL);
CREATE TABLE files (id TEXT PRIMARY KEY);
CREATE TABLE parts (
    file TEXT, number INTEGER, data BLOB NOT NULL, crc INTEGER NOT NULL, UNIQUE (file, number)
);
"""

_DAMAGED = "is damaged, or is not a swodes campaign. It was left untouched; open a backup instead"
_READ_ONLY = "cannot be written: it or its folder is read-only. Copy it to a folder of your own"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is already open at another table. Use that one, or stop it first",
    sqlite3.SQLITE_FULL: "cannot be written: the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "cannot be written: the disk is full or failing. Free some space and try again",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened for writing. Check that it and its folder are not read-only",
}


@dataclass(frozen=True)
class Event:
    """`status` is `done`, `undone`, or `fixed` for what is never undone, such as an undo."""

    number: int
    stamp: int  # microseconds since 1970; above every id made so far
    status: str
    who: str
    label: str
    changes: Sequence[Change]
    reply: Any = None


class Store:
    def __init__(self, path: Path | None) -> None:
        """Open the file, making it if need be, and hold it against other tables. None is in memory."""
        self.path = path
        self._turn = threading.RLock()  # only a backup comes from another thread
        self._unnamed: set[str] = set()  # files that no record has named yet
        if path and not os.path.lexists(path):
            write_whole(path, _empty_campaign())
        if path and not os.path.exists(path):  # noqa: PTH110 (Path.exists raises where it may not look)
            raise self._error("is a link to a file that has gone")
        with self._errors():
            # Not a URI: SQLite refuses one that names a Windows network share.
            name = path.absolute() if path else ":memory:"
            self._db = sqlite3.connect(name, timeout=0, isolation_level=None, check_same_thread=False)
        try:
            with self._errors():
                if not path:
                    self._db.deserialize(_empty_campaign())
                self._check()
                self.settings: dict[str, str] = dict(self._db.execute("SELECT * FROM settings"))
                self.records: dict[str, dict[str, Any]] = {}
                for kind, record_id, body, crc in self._db.execute("SELECT * FROM records"):
                    self.records.setdefault(kind, {})[record_id] = self._opened(
                        body, crc, key=f"{kind} {record_id}"
                    )
        except BaseException:
            self._db.close()
            raise

    def _check(self) -> None:
        self._db.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; PRAGMA trusted_schema = OFF"
        )
        if self._one("PRAGMA application_id") != APPLICATION_ID:
            raise self._error(_DAMAGED)
        if (version := self._one("PRAGMA user_version")) > VERSION:
            raise self._error(f"is of version {version}, from a newer swodes. Upgrade swodes to open it")
        if self._one("PRAGMA quick_check(1)") != "ok":
            raise self._error(_DAMAGED)
        if self._one("SELECT count(*) FROM settings WHERE name IN ('id', 'secret')") != 2:
            raise self._error(_DAMAGED)
        self._db.create_function("crc32", 1, zlib.crc32)
        for table in ("events", "log"):
            if self._one(f"SELECT count(*) FROM {table} WHERE crc32(CAST(body AS BLOB)) IS NOT crc"):
                raise self._error(_DAMAGED)
        # This takes the lock. The write is taken back, and only there to find a read-only folder early.
        self._db.executescript(f"BEGIN EXCLUSIVE; PRAGMA user_version = {VERSION}; ROLLBACK")

    def close(self) -> None:
        with self._turn:
            self._db.close()

    def append(self, event: Event, request: str | None, *, statuses: Sequence[tuple[str, int]] = ()) -> None:
        """When this returns, the event is on the disk. `statuses` marks earlier events undone or done."""
        body = _sealed([event.who, event.label, event.changes, event.reply])
        with self.transaction():
            row = (event.number, event.stamp, request, event.status, *body)
            self._db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", row)
            self._db.executemany("UPDATE events SET status = ? WHERE number = ?", statuses)
            for change in event.changes:
                self._snapshot(change)
            named = [file for file in self._unnamed if file in body[0]]
            self._db.executemany("INSERT OR IGNORE INTO files VALUES (?)", [(file,) for file in named])
        self._unnamed.difference_update(named)

    def _snapshot(self, change: Change) -> None:
        kind, record_id, _, after = change
        if kind == Entry.KIND and after is None:
            self._db.execute("DELETE FROM log WHERE id = ?", (record_id,))
        elif kind == Entry.KIND:
            row = (record_id, after.get("secret", False), *_sealed(after))
            self._db.execute("REPLACE INTO log VALUES (?, ?, ?, ?)", row)
        elif after is None:
            self._db.execute("DELETE FROM records WHERE kind = ? AND id = ?", (kind, record_id))
        else:
            sealed = _sealed(after, f"{kind} {record_id}")
            self._db.execute("REPLACE INTO records VALUES (?, ?, ?, ?)", (kind, record_id, *sealed))

    def events(self, where: str = "1", *values: object, most: int = -1) -> list[Event]:
        """Newest first. `where` is the caller's own SQL, never a user's text."""
        query = f"SELECT number, stamp, status, body, crc FROM events WHERE {where} ORDER BY 1 DESC LIMIT ?"
        events = []
        for number, stamp, status, *sealed in self._rows(query, *values, most):
            who, label, changes, reply = self._opened(*sealed)
            events.append(Event(number, stamp, status, who, label, [Change(*row) for row in changes], reply))
        return events

    def entry(self, entry_id: str) -> Any:
        rows = self._rows("SELECT body, crc FROM log WHERE id = ?", entry_id)
        return self._opened(*rows[0]) if rows else None

    def entries(self, *, secret_too: bool, before: str, most: int) -> dict[str, Any]:
        """Newest first."""
        query = "SELECT id, body, crc FROM log WHERE id < ? AND secret <= ? ORDER BY id DESC LIMIT ?"
        return {row[0]: self._opened(*row[1:]) for row in self._rows(query, before or "~", secret_too, most)}

    def set(self, name: str, value: str) -> None:
        with self.transaction():
            self._db.execute("REPLACE INTO settings VALUES (?, ?)", (name, value))
        self.settings[name] = value

    def add_part(self, file: str, number: int, data: bytes) -> None:
        """Store part of a file. It is kept once any field of any record holds its id, `file`."""
        self._unnamed.add(file)
        with self.transaction():
            self._db.execute("INSERT INTO parts VALUES (?, ?, ?, ?)", (file, number, data, zlib.crc32(data)))

    async def add_file(self, file: str, data: bytes) -> None:
        """Store a whole file part by part, so that rolls need not wait for it."""
        for number, start in enumerate(range(0, len(data) or 1, PART)):
            if number:
                await asyncio.sleep(0.02)
            self.add_part(file, number, data[start : start + PART])

    def read_file(self, file: str) -> bytes:
        return b"".join(self.parts(file))

    def parts(self, file: str) -> Iterator[bytes]:
        number = 0
        while rows := self._rows("SELECT data, crc FROM parts WHERE file = ? AND number = ?", file, number):
            if zlib.crc32(rows[0][0]) != rows[0][1]:
                raise self._error("holds a damaged copy of this file. Add it again")
            yield rows[0][0]
            number += 1

    def drop_unfinished_files(self) -> None:
        with self.transaction():
            self._db.execute("DELETE FROM parts WHERE file NOT IN (SELECT id FROM files)")

    def copy_to(self, path: Path) -> None:
        """Call it from a thread, and play goes on: SQLite carries each new action into the copy."""

        def give_way(*_: int) -> None:
            self._turn.release()
            time.sleep(0.001)
            self._turn.acquire()
            self._db.cursor()  # raises once the table has closed, which ends the backup

        with self._errors(), contextlib.closing(sqlite3.connect(path)) as copy:
            copy.execute("PRAGMA synchronous = OFF")
            self._db.backup(copy, pages=_BACKUP_STEP, progress=give_way)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        with self._errors():
            if self._db.in_transaction:
                yield
                return
            self._db.execute("BEGIN")
            try:
                yield
                self._db.execute("COMMIT")
            finally:
                self._db.rollback()

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._errors():
            return self._db.execute(query, values).fetchall()

    def _one(self, query: str) -> Any:
        return self._rows(query)[0][0]

    def _opened(self, body: object, crc: int, *, key: str = "") -> Any:
        # SQLite checks its own structure, but would not notice one digit turned into another.
        if not isinstance(body, str) or zlib.crc32(f"{key}{body}".encode()) != crc:
            raise self._error(_DAMAGED)
        return json.loads(body)

    def _error(self, cause: str) -> SwodesError:
        return SwodesError(f"{self.path.name if self.path else 'The campaign'}: {cause}.")

    @contextlib.contextmanager
    def _errors(self) -> Iterator[None]:
        """Every use of the file is inside this."""
        try:
            with self._turn:
                yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise self._error(_CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, _DAMAGED)) from error


def _sealed(value: object, key: str = "") -> tuple[str, int]:
    body = json.dumps(value, separators=(",", ":"))
    return body, zlib.crc32(f"{key}{body}".encode())


def _empty_campaign() -> bytes:
    with contextlib.closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.executescript(_SCHEMA)
        settings = {"id": secrets.token_hex(4), "secret": secrets.token_urlsafe(24)}
        db.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())
        return db.serialize()
