"""The files that a campaign holds, such as a handout's picture, each in parts with a checksum."""

import asyncio
import contextlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator

from swodes.rules.limits import MB
from swodes.table.core.storage.database import Database
from swodes.table.core.storage.errors import StorageError
from swodes.table.core.storage.memory import Memory

PART = 1024 * 1024
PAUSE = 0.03  # seconds between the steps of a long write: long enough for a roll to go through
PART_QUERY = "SELECT data, crc FROM parts WHERE file = ? AND number = ?"

_MOST_IN_MEMORY = 50 * MB
_SIZES = "SELECT id, (SELECT total(length(data)) FROM parts WHERE file = files.id) FROM files"
_IS_NEEDED = """
    SELECT EXISTS (
        SELECT 1 FROM records WHERE instr(body, ?1) AND kind NOT IN (SELECT value FROM json_each(?2))
    )
    OR EXISTS (SELECT 1 FROM settings WHERE instr(value, ?1))
    OR EXISTS (SELECT 1 FROM log WHERE instr(body, ?1))
"""


class StoredFiles:
    """A file is needed while any record or setting holds its id. After that, only Undo needs it."""

    def __init__(self, db: Database, memory: Memory) -> None:
        self._db, self._memory = db, memory
        self.sizes = {file: int(size) for file, size in db.rows(_SIZES)}
        self.recent: dict[str, bytes] = {}  # the latest small files, which no backup may have yet
        self.kinds_that_need_none: list[str] = []  # of records that hold a file's id only to know it again
        self._unnamed: set[str] = set()  # files of this session that nothing has named yet

    def __contains__(self, file: str) -> bool:
        return file in self.sizes

    def write(self, file: str, parts: Iterable[bytes]) -> None:
        """Stores a whole file in one transaction, in place of any that has this id."""
        with self._db.transaction() as sql:
            delete_file(sql, file)
            size = insert_parts(sql, file, parts)
            sql.execute("INSERT INTO files VALUES (?)", (file,))
        self._note_stored(file, size)

    async def add(self, file: str, parts: Iterable[bytes]) -> None:
        """Stores a file part by part, so that rolls need not wait for it. A failure leaves no part."""
        self.drop([file])
        size = 0
        try:
            for number, part in enumerate(parts):
                if number:
                    await asyncio.sleep(PAUSE)
                with self._db.transaction() as sql:
                    size += insert_parts(sql, file, [part], number)
            with self._db.transaction() as sql:
                sql.execute("INSERT INTO files VALUES (?)", (file,))
        except BaseException:
            self.drop([file])
            self._give_space_back()
            raise
        self._note_stored(file, size)

    def parts(self, file: str) -> Iterator[bytes]:
        number = 0
        while rows := self._db.rows(PART_QUERY, file, number):
            if not is_sound_part(*rows[0]):
                raise self._db.error("holds a damaged copy of this file. Add it again")
            yield rows[0][0]
            number += 1

    def read(self, file: str) -> bytes:
        return b"".join(self.parts(file))

    def drop(self, files: Iterable[str]) -> None:
        for file in files:
            with self._db.transaction() as sql:
                delete_file(sql, file)
            self.sizes.pop(file, None)
            self.recent.pop(file, None)

    def drop_unfinished(self) -> None:
        """Deletes the parts that a kill left of a file."""
        if rows := self._db.rows("SELECT DISTINCT file FROM parts WHERE file NOT IN (SELECT id FROM files)"):
            self.drop(file for (file,) in rows)
            self._give_space_back()

    def note_names(self, body: str) -> None:
        """Takes note of an event or a setting that has been stored, which may name a new file."""
        self._unnamed = {file for file in self._unnamed if file not in body}

    def is_needed(self, file: str) -> bool:
        """Returns whether more than Undo needs the file."""
        kinds = json.dumps(self.kinds_that_need_none)
        return file in self._unnamed or bool(self._memory.rows(_IS_NEEDED, file, kinds)[0][0])

    def removed_size(self) -> int:
        """Returns the bytes of the files that only Undo still needs."""
        return sum(size for file, size in self.sizes.items() if not self.is_needed(file))

    def _note_stored(self, file: str, size: int) -> None:
        self.sizes[file] = size
        self._unnamed.add(file)
        self.recent.pop(file, None)
        if size < _MOST_IN_MEMORY // 5:
            self.recent[file] = self.read(file)
        while sum(map(len, self.recent.values())) > _MOST_IN_MEMORY:
            del self.recent[next(iter(self.recent))]

    def _give_space_back(self) -> None:
        with contextlib.suppress(StorageError):
            for _ in self._db.shrinking() if self._db.shrinks_in_steps else ():
                pass


def insert_parts(sql: sqlite3.Connection, file: str, parts: Iterable[bytes], first: int = 0) -> int:
    """Stores parts of a file, numbered from `first`, and returns their size."""
    size = 0
    for number, data in enumerate(parts, first):
        sql.execute("INSERT INTO parts VALUES (?, ?, ?, ?)", (file, number, data, zlib.crc32(data)))
        size += len(data)
    return size


def delete_file(sql: sqlite3.Connection, file: str) -> None:
    sql.execute("DELETE FROM parts WHERE file = ?", (file,))
    sql.execute("DELETE FROM files WHERE id = ?", (file,))


def is_sound_part(data: object, crc: object) -> bool:
    return isinstance(data, bytes) and zlib.crc32(data) == crc


def in_parts(data: bytes) -> Iterator[bytes]:
    return (data[start : start + PART] for start in range(0, len(data), PART))
