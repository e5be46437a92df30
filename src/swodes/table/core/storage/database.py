"""The campaign file as a SQLite database: opening and locking it, transactions, copies and plain errors.

The journal is a rollback one, not a write-ahead log: even after a kill, everything confirmed is in the one
file. Nothing else in this process may open the file: closing it again would release SQLite's lock.
"""

import contextlib
import glob
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from swodes.files.safe import identity, unused_path, write_whole
from swodes.rules.errors import SwodesError
from swodes.table.core.storage.schema import APPLICATION_ID, PASSWORD, VERSION, empty_campaign

DAMAGED = "is damaged, or is not a swodes campaign. It was left untouched; open a backup instead"

_BACKUP_STEP = 256  # pages of 4 KB
_READ_ONLY = "cannot be written: it or its folder is read-only. Copy it to a folder of your own"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is already open at another table. Use that one, or stop it first",
    sqlite3.SQLITE_FULL: "cannot be written: the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "cannot be written: the disk is full or failing. Free some space and try again",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened for writing. Check that it and its folder are not read-only",
}


class StorageError(SwodesError):
    """The campaign file failed. The message names the file, so it is for the GM alone."""


class Database:
    def __init__(self, path: Path | None) -> None:
        """Opens the file, making it if need be, and locks it against other tables. None is in memory."""
        self.path = path
        self._lock = threading.RLock()  # only a backup comes from another thread
        self._fault = ""
        self._closed = False
        if path and not os.path.lexists(path):
            write_whole(path, empty_campaign())
        if path and not os.path.exists(path):  # noqa: PTH110 (Path.exists raises where it may not look)
            raise self.error("is a link to a file that has gone")
        self._full_path = path.absolute() if path else None
        with self._errors():
            # Not a URI: SQLite refuses one that names a Windows network share.
            name = self._full_path or ":memory:"
            self.sql = sqlite3.connect(name, timeout=0, isolation_level=None, check_same_thread=False)
        try:
            with self._errors():
                if not path:
                    self.sql.deserialize(empty_campaign())
                self._validate()
                self._identity = identity(path) if path else None
                self._note_written()
                self._remove_drafts()
        except BaseException:
            self.sql.close()
            raise

    def _validate(self) -> None:
        # Without fullfsync, macOS confirms a write that is only in the drive's own cache.
        self.sql.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
            "PRAGMA trusted_schema = OFF; PRAGMA secure_delete = FAST"
        )
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise self.error(DAMAGED)
        if (version := self.value("PRAGMA user_version")) > VERSION:
            raise self.error(f"is of version {version}, from a newer swodes. Upgrade swodes to open it")
        if version < 1 or self.value("PRAGMA quick_check(1)") != "ok":
            raise self.error(DAMAGED)
        if self.value("SELECT count(*) FROM settings WHERE name IN ('id', 'secret')") != 2:
            raise self.error(DAMAGED)
        self.sql.create_function("crc32", 1, zlib.crc32)
        for table in ("events", "log"):
            if self.value(f"SELECT count(*) FROM {table} WHERE crc32(CAST(body AS BLOB)) IS NOT crc"):
                raise self.error(DAMAGED)
        # This takes the lock. The write is taken back, and only there to find a read-only folder early.
        self.sql.executescript(f"BEGIN EXCLUSIVE; PRAGMA user_version = {version}; ROLLBACK")

    def close(self) -> None:
        with self._lock:
            if not self._closed:
                self.fault()  # the last chance to rescue what was confirmed
                self._closed = True
                self._remove_drafts()
                self.sql.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._errors():
            return self.sql.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        return self.rows(query, *values)[0][0]

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Opens a transaction. If it ends without an error, its changes are safe in the campaign's file."""
        with self._errors():
            if self.sql.in_transaction:
                yield self.sql
                return
            with self._writing():
                self.sql.execute("BEGIN")
                try:
                    yield self.sql
                    self.sql.execute("COMMIT")
                finally:
                    self.sql.rollback()

    def shrink(self) -> None:
        """Gives unused pages back to the disk."""
        with self._errors(), self._writing():
            self.sql.execute("VACUUM")

    def draft_backup(self) -> Path:
        """Writes a copy that knows it is a backup, for the caller to move or delete.

        Call it from a thread, and play goes on: SQLite carries each new action into the copy.
        """
        assert self._full_path

        def give_way(*_: int) -> None:
            self._lock.release()
            time.sleep(0.001)
            self._lock.acquire()
            self.sql.cursor()  # raises once the table has closed, which ends the backup

        draft = self._full_path.with_name(f".{self._full_path.name}.{os.urandom(4).hex()}.tmp")
        with self._new_copy(draft) as copy:
            self.sql.backup(copy, pages=_BACKUP_STEP, progress=give_way)
            copy.execute("REPLACE INTO settings VALUES ('backup', ?)", (time.strftime("%Y-%m-%d %H:%M"),))
            copy.execute("PRAGMA secure_delete = ON")
            copy.execute("DELETE FROM settings WHERE instr(name, ?) = 1", (PASSWORD,))
        return draft

    def fault(self) -> str:
        """Returns why nothing can be saved, if another program has replaced or moved the file."""
        with self._lock:
            if self._fault or self._closed or not (path := self._full_path):
                return self._fault
            if not os.path.exists(path) or identity(path) != self._identity:  # noqa: PTH110
                self._fault = (
                    f"{path.name} was replaced or moved by another program, such as a sync client, so the "
                    f"table has stopped saving. {self._rescue(path)}."
                )
            elif self._size_and_time() != self._written and not self._holds_last_event():
                self._fault = (
                    f"{path.name} was overwritten by another program, such as a sync client, so the table "
                    "has stopped saving. Close it, then open the file again, or a backup if it is older."
                )
            return self._fault

    def error(self, cause: str) -> StorageError:
        return StorageError(f"{self.path.name if self.path else 'The campaign'}: {cause}.")

    def _rescue(self, path: Path) -> str:
        """Copies a file that has lost its name but is still open, and returns words that say where to."""
        for folder in (path.parent, Path.home()):
            rescued = unused_path(folder / f"{path.stem} (rescued){path.suffix}")
            with contextlib.suppress(StorageError):
                with self._new_copy(rescued) as copy:
                    copy.execute("PRAGMA synchronous = FULL")
                    self.sql.backup(copy)
                return f"Everything that was confirmed is in {rescued}. Close the table and open that"
        return "No copy could be written. Close the table, then open the file again, or a backup"

    @contextlib.contextmanager
    def _new_copy(self, path: Path) -> Iterator[sqlite3.Connection]:
        try:
            with self._errors("The copy"), contextlib.closing(sqlite3.connect(path)) as copy:
                copy.isolation_level = None
                copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                yield copy
        except BaseException:
            with contextlib.suppress(OSError):
                path.unlink()
            raise

    def _remove_drafts(self) -> None:
        """Deletes backups that were cut short, since they hold the books and the secrets."""
        if path := self._full_path:
            for draft in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.tmp"):
                with contextlib.suppress(OSError):
                    draft.unlink()

    def _holds_last_event(self) -> bool:
        """Says whether the file is still ours. A sync client or a virus scanner may only touch its time."""
        with contextlib.suppress(sqlite3.DatabaseError):
            self.sql.execute("PRAGMA shrink_memory")  # so that the answer comes from the disk
            if self._last_event() == self._event:
                self._note_written()
                return True
        return False

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        if fault := self.fault():
            raise StorageError(fault)
        try:
            yield
        finally:
            self._note_written()
        if fault := self.fault():
            raise StorageError(fault)

    def _note_written(self) -> None:
        self._written, self._event = self._size_and_time(), self._last_event()

    def _last_event(self) -> object:
        return self.sql.execute("SELECT number, stamp FROM events ORDER BY number DESC LIMIT 1").fetchone()

    def _size_and_time(self) -> tuple[int, int] | None:
        with contextlib.suppress(OSError):
            if self._full_path:
                status = self._full_path.stat()
                return status.st_size, status.st_mtime_ns
        return None

    @contextlib.contextmanager
    def _errors(self, name: str = "") -> Iterator[None]:
        """Locks the file, and turns SQLite's errors into plain ones. `name` is another file to blame."""
        try:
            with self._lock:
                yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, DAMAGED)
            raise (StorageError(f"{name} {cause}.") if name else self.error(cause)) from error
