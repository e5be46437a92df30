"""A copy in memory of all of an open campaign but its stored files.

The table reads from it and backups are written from it, so harm to the open file reaches neither.
"""

import contextlib
import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from swodes.table.core.storage.database import Database
from swodes.table.core.storage.errors import plain_errors
from swodes.table.core.storage.schema import make_tables
from swodes.table.core.storage.soundness import reading_uri

_TABLES = ("settings", "events", "records", "log")


class Memory:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._lock = threading.RLock()  # a backup comes from another thread
        self._sql = sqlite3.connect(":memory:", uri=True, isolation_level=None, check_same_thread=False)
        self._sql.execute("PRAGMA secure_delete = ON")  # or a backup might hold an old password
        with plain_errors(db.name):
            if db.path:
                self._load(db.path)
            else:
                db.sql.backup(self._sql)

    def _load(self, path: Path) -> None:
        make_tables(self._sql)
        self._sql.execute("ATTACH ? AS file", (reading_uri(path),))
        for table in _TABLES:
            self._sql.execute(f"INSERT INTO main.{table} SELECT * FROM file.{table}")
        self._sql.execute("DETACH file")

    def close(self) -> None:
        with self._lock:
            self._sql.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock, plain_errors(self._db.name):
            return self._sql.execute(query, values).fetchall()

    def write(self, change: Callable[[sqlite3.Connection], object]) -> None:
        """Makes a change in the file, in one transaction, and once it is safe there, in memory."""
        with self._db.transaction() as sql:
            change(sql)
        with self._lock:
            change(self._sql)

    def size(self) -> int:
        return int(self.rows("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0])

    def copy_to(self, copy: sqlite3.Connection) -> None:
        # The snapshot keeps a slow disk from holding up a roll.
        with contextlib.closing(sqlite3.connect(":memory:")) as snapshot:
            with self._lock:
                self._sql.backup(snapshot)
            snapshot.backup(copy)
