"""The campaign file as a SQLite database: opening and locking it, transactions, and noticing its loss.

The journal is a rollback one, not a write-ahead log: even after a kill, everything confirmed is in the one
file. Only SQLite may open the file in this process: closing it again would release SQLite's lock.
"""

import contextlib
import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from swodes.files.safe import identity, make_private, write_whole
from swodes.rules.limits import MB
from swodes.table.core.storage import marks
from swodes.table.core.storage.errors import SQLITE_ERRORS, StorageError, damaged, plain_errors
from swodes.table.core.storage.folders import journal_of, remove_drafts
from swodes.table.core.storage.hot_journal import set_aside_stray_journal
from swodes.table.core.storage.schema import APPLICATION_ID, VERSION, empty_campaign
from swodes.table.core.storage.soundness import can_be_opened

_LARGEST_STEP = 256  # pages of 4 KB that are given back in one transaction
_ROOM_FOR_A_PAGE = 8 * 4096  # moving one changes several others
_INCREMENTAL = 2  # the `auto_vacuum` of a file that can give pages back a few at a time


class Database:
    """`rescue` is called once if the file is lost. It returns words that say where the campaign is now."""

    def __init__(self, path: Path | None, rescue: Callable[[], str] = str) -> None:
        """Opens the file, making it if need be, and locks it against other tables. None is in memory."""
        self.path = path.absolute() if path else None
        self.name = path.name if path else "The campaign"
        self.is_closed = False
        self._rescue = rescue
        self._lock = threading.RLock()
        self._fault = ""
        if path:
            self._prepare(path)
        with self._errors():
            name = self.path or ":memory:"
            self.sql = sqlite3.connect(name, timeout=0, isolation_level=None, check_same_thread=False)
        try:
            with self._errors():
                if not path:
                    self.sql.deserialize(empty_campaign())
                self._validate()
                self._take_lock()
                self._identity = identity(path) if path else None
                self._note_written()
        except BaseException:
            self.sql.close()
            raise

    def _prepare(self, path: Path) -> None:
        if os.path.lexists(path) and not os.path.exists(path):  # noqa: PTH110 (Path.exists may raise)
            raise self.error("is a link to a file that has gone")
        set_aside_stray_journal(path)
        if not os.path.lexists(path):
            write_whole(path, empty_campaign(), private=True)

    def _validate(self) -> None:
        # Without fullfsync, macOS confirms a write that is only in the drive's own cache.
        self.sql.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
            f"PRAGMA secure_delete = FAST; PRAGMA journal_size_limit = {2 * MB}"
        )
        if self.value("PRAGMA application_id") == APPLICATION_ID and self.version > VERSION:
            raise self.error(f"is of version {self.version}, from a newer swodes. Upgrade swodes to open it")
        if not can_be_opened(self.sql):
            raise damaged(self.name)

    def _take_lock(self) -> None:
        # The write is taken back, and is only there to find a read-only folder early.
        self.sql.executescript(f"BEGIN EXCLUSIVE; PRAGMA user_version = {self.version}; ROLLBACK")
        if self.path:
            make_private(self.path, journal_of(self.path))
            remove_drafts(self.path)

    def close(self) -> None:
        with self._lock:
            if not self.is_closed:
                self.fault()  # the last chance to rescue what was confirmed
                self.is_closed = True
                if self.path:
                    remove_drafts(self.path)
                self.sql.close()

    @property
    def version(self) -> int:
        return int(self.value("PRAGMA user_version"))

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
            with self._writing(), self._committing():
                marks.advance_mark(self.sql)
                yield self.sql

    @contextlib.contextmanager
    def upgrading(self) -> Iterator[sqlite3.Connection]:
        """Opens a transaction that may change the tables, which may move the mark to another page."""
        with self._errors(), self._writing():
            with self._committing():
                yield self.sql
            marks.replace_mark(self.sql)

    @property
    def shrinks_in_steps(self) -> bool:
        """Whether the file was made or rebuilt by this swodes."""
        return bool(self.value("PRAGMA auto_vacuum") == _INCREMENTAL)

    def rebuild(self) -> None:
        """Writes the whole file again, with no unused page. It needs room for two copies of what is used."""
        with self._errors(), self._writing():
            self.sql.executescript(f"PRAGMA auto_vacuum = {_INCREMENTAL}; VACUUM")
            marks.replace_mark(self.sql)

    def shrinking(self) -> Iterator[None]:
        """Gives unused pages back to the disk, and yields after each step."""
        if not self.shrinks_in_steps:
            self.rebuild()
        while self.value("PRAGMA freelist_count"):
            with self.transaction() as sql:
                for _ in range(self._pages_in_a_step()):  # Python runs this statement only to its first page
                    sql.execute("PRAGMA incremental_vacuum(1)").close()
            yield

    def fault(self) -> str:
        """Returns why nothing can be saved, if another program has replaced or moved the file."""
        with self._lock:
            if not (self._fault or self.is_closed) and (harm := self._harm()):
                self._fault = (
                    f"{self.name} was {harm} by another program, such as a sync client, so the table has "
                    "stopped saving."
                )
                self._fault += f" {self._rescue()}"
            return self._fault

    def error(self, cause: str) -> StorageError:
        return StorageError(f"{self.name}: {cause}.")

    def _pages_in_a_step(self) -> int:
        """Returns how many pages to move at once, so that their journal fits on a nearly full disk."""
        with contextlib.suppress(OSError):
            return max(1, min(shutil.disk_usage(self.path or ".").free // _ROOM_FOR_A_PAGE, _LARGEST_STEP))
        return _LARGEST_STEP

    def _harm(self) -> str:
        if not self.path:
            return ""
        if not os.path.exists(self.path) or identity(self.path) != self._identity:  # noqa: PTH110
            return "replaced or moved"
        return "" if self._size_and_time() == self._written or self._holds_our_mark() else "overwritten"

    def _holds_our_mark(self) -> bool:
        """Says whether the file is still ours. A sync client or a virus scanner may only touch its time."""
        with contextlib.suppress(StorageError, *SQLITE_ERRORS):
            self.sql.execute("PRAGMA shrink_memory")  # so that the answer comes from the disk
            is_cut_short = (self._size_and_time() or (0, 0))[0] < (self._written or (0, 0))[0]
            if not is_cut_short and self._read_mark() == self._mark:
                self._note_written()
                return True
        return False

    @contextlib.contextmanager
    def _committing(self) -> Iterator[None]:
        self.sql.execute("BEGIN")
        try:
            yield
            self.sql.execute("COMMIT")
        finally:
            self.sql.rollback()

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
        self._written, self._mark = self._size_and_time(), self._read_mark()

    def _read_mark(self) -> object:
        return marks.read_mark(self.sql) if self.version == VERSION else None

    def _size_and_time(self) -> tuple[int, int] | None:
        with contextlib.suppress(OSError):
            if self.path:
                status = self.path.stat()
                return status.st_size, status.st_mtime_ns
        return None

    @contextlib.contextmanager
    def _errors(self) -> Iterator[None]:
        with plain_errors(self.name), self._lock:
            yield
