"""Looks at a campaign file without changing it, and tells whether it is sound."""

import contextlib
import json
import sqlite3
import zlib
from pathlib import Path

from swodes.table.core.storage.errors import SQLITE_ERRORS
from swodes.table.core.storage.rewriting import stored_events, stored_records
from swodes.table.core.storage.schema import APPLICATION_ID

# For each table, the text that its `crc` column is the checksum of.
_CHECKSUMMED = {"events": "body", "log": "body", "records": "kind || ' ' || id || body"}


def reading(path: Path, *, with_lock: bool = False) -> contextlib.closing[sqlite3.Connection]:
    """Opens a file only to read it, so no journal is played. With no lock, a table may have it open."""
    return contextlib.closing(sqlite3.connect(reading_uri(path, with_lock=with_lock), uri=True, timeout=0))


def reading_uri(path: Path, *, with_lock: bool = False) -> str:
    uri = path.absolute().as_uri()
    if not uri.startswith("file:///"):  # SQLite takes a Windows network share only as part of the path
        uri = uri.replace("file://", "file:////", 1)
    return f"{uri}?mode=ro" if with_lock else f"{uri}?mode=ro&immutable=1"


def refusal_to_read(path: Path) -> int:
    """Returns SQLite's code for why the file cannot be read as it stands, or 0 if it can."""
    try:
        with reading(path, with_lock=True) as sql:
            sql.execute("PRAGMA user_version")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode
    return 0


def is_in_use(path: Path) -> bool:
    """Returns whether a table has the file open, or was killed in the middle of a write."""
    return refusal_to_read(path) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY_ROLLBACK)


def can_be_opened(sql: sqlite3.Connection) -> bool:
    """Returns whether this is a campaign with a sound structure, and no changed event or record."""
    sql.execute("PRAGMA trusted_schema = OFF")
    return (
        _value(sql, "PRAGMA application_id") == APPLICATION_ID
        and _value(sql, "PRAGMA user_version") != 0
        and _value(sql, "PRAGMA quick_check(1)") == "ok"
        and _value(sql, "SELECT count(*) FROM settings WHERE name IN ('id', 'secret')") == 2
        and all(_checksums_match(sql, table, text) for table, text in _CHECKSUMMED.items())
    )


def is_sound(path: Path) -> bool:
    """Returns whether a file that no table has open can be opened, with all its books and pictures."""
    with contextlib.suppress(*SQLITE_ERRORS), reading(path) as sql:
        return can_be_opened(sql) and _checksums_match(sql, "parts", "data")
    return False


def passed_checks(sql: sqlite3.Connection) -> int:
    """Returns how many of three checks the file passes. The last two find a write that is half done."""
    passed = 0
    with contextlib.suppress(*SQLITE_ERRORS, json.JSONDecodeError):
        for check in (can_be_opened, _indexes_match, _events_give_the_records):
            if not check(sql):
                break
            passed += 1
    return passed


def _checksums_match(sql: sqlite3.Connection, table: str, text: str) -> bool:
    # SQLite checks its own structure, but would not notice one digit turned into another.
    sql.create_function("crc32", 1, zlib.crc32)
    return not _value(sql, f"SELECT count(*) FROM {table} WHERE crc32(CAST({text} AS BLOB)) IS NOT crc")


def _indexes_match(sql: sqlite3.Connection) -> bool:
    return _value(sql, "PRAGMA integrity_check(1)") == "ok"


def _events_give_the_records(sql: sqlite3.Connection) -> bool:
    last = {(one.kind, one.id): one.after for _, changes in stored_events(sql) for one in changes}
    return {key: plain for key, plain in last.items() if plain is not None} == stored_records(sql)


def _value(sql: sqlite3.Connection, query: str) -> object:
    return sql.execute(query).fetchall()[0][0]
