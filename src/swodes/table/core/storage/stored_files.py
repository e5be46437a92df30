"""The files that a campaign holds, such as a handout's picture, each in parts with a checksum."""

import asyncio
import json
import zlib
from collections.abc import Iterable, Iterator

from swodes.table.core.storage.database import Database

PART = 1024 * 1024

_PAUSE = 0.03  # seconds between the parts that are stored: long enough for a roll to go through
_REMOVED = """
    SELECT id FROM files WHERE NOT EXISTS (
        SELECT 1 FROM records WHERE instr(body, files.id) AND kind NOT IN (SELECT value FROM json_each(?))
    )
    AND NOT EXISTS (SELECT 1 FROM log WHERE instr(body, files.id))
    AND NOT EXISTS (SELECT 1 FROM settings WHERE instr(value, files.id))
"""


class StoredFiles:
    """A file is needed while any record or setting holds its id. After that, only Undo needs it."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.kinds_that_need_none: list[str] = []  # of records that hold a file's id only to know it again
        self._unnamed: set[str] = set()  # files of this session that nothing has named yet

    def __contains__(self, file: str) -> bool:
        return bool(self._db.rows("SELECT 1 FROM files WHERE id = ?", file))

    def write(self, file: str, parts: Iterable[bytes]) -> None:
        """Stores a whole file in one transaction, in place of any that has this id."""
        with self._db.transaction():
            self.drop([file])
            for number, part in enumerate(parts):
                self._write_part(file, number, part)
            self._finish(file)

    async def add(self, file: str, parts: Iterable[bytes]) -> None:
        """Stores a file part by part, so that rolls need not wait for it. A failure leaves no part."""
        self.drop([file])
        try:
            for number, part in enumerate(parts):
                if number:
                    await asyncio.sleep(_PAUSE)
                self._write_part(file, number, part)
            self._finish(file)
        except BaseException:
            self.drop([file])
            raise

    def parts(self, file: str) -> Iterator[bytes]:
        query, number = "SELECT data, crc FROM parts WHERE file = ? AND number = ?", 0
        while rows := self._db.rows(query, file, number):
            if zlib.crc32(rows[0][0]) != rows[0][1]:
                raise self._db.error("holds a damaged copy of this file. Add it again")
            yield rows[0][0]
            number += 1

    def read(self, file: str) -> bytes:
        return b"".join(self.parts(file))

    def drop(self, files: Iterable[str]) -> None:
        rows = [(file,) for file in files]
        with self._db.transaction() as sql:
            sql.executemany("DELETE FROM parts WHERE file = ?", rows)
            sql.executemany("DELETE FROM files WHERE id = ?", rows)

    def drop_unfinished(self) -> None:
        """Deletes the parts that a kill left of a file."""
        with self._db.transaction() as sql:
            sql.execute("DELETE FROM parts WHERE file NOT IN (SELECT id FROM files)")

    def note_names(self, body: str) -> None:
        """Takes note of an event or a setting that has been stored, which may name a new file."""
        self._unnamed = {file for file in self._unnamed if file not in body}

    def removed(self) -> list[str]:
        """Returns the files that only Undo still needs."""
        rows = self._db.rows(_REMOVED, json.dumps(self.kinds_that_need_none))
        return [file for (file,) in rows if file not in self._unnamed]

    def size(self, files: Iterable[str]) -> int:
        query = "SELECT total(length(data)) FROM parts WHERE file = ?"
        return sum(int(self._db.value(query, file)) for file in files)

    def _write_part(self, file: str, number: int, data: bytes) -> None:
        with self._db.transaction() as sql:
            sql.execute("INSERT INTO parts VALUES (?, ?, ?, ?)", (file, number, data, zlib.crc32(data)))

    def _finish(self, file: str) -> None:
        with self._db.transaction() as sql:
            sql.execute("INSERT INTO files VALUES (?)", (file,))
        self._unnamed.add(file)


def in_parts(data: bytes) -> Iterator[bytes]:
    return (data[start : start + PART] for start in range(0, len(data), PART))
