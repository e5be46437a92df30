"""How records are written into the campaign file's tables, each with a checksum."""

import json
import sqlite3
import zlib

from swodes.table.core.state import Change

LOG = "log"  # the one kind of record that has a table of its own


def with_checksum(value: object, key: str = "") -> tuple[str, int]:
    """Returns a value as JSON, and the checksum of that JSON with its key."""
    body = json.dumps(value, separators=(",", ":"))
    return body, zlib.crc32(f"{key}{body}".encode())


def write_record(sql: sqlite3.Connection, change: Change) -> None:
    """Stores a record as the change leaves it, or deletes it."""
    kind, record_id, _, after = change
    if kind == LOG and after is None:
        sql.execute("DELETE FROM log WHERE id = ?", (record_id,))
    elif kind == LOG:
        row = (record_id, after.get("secret", False), *with_checksum(after))
        sql.execute("REPLACE INTO log VALUES (?, ?, ?, ?)", row)
    elif after is None:
        sql.execute("DELETE FROM records WHERE kind = ? AND id = ?", (kind, record_id))
    else:
        body, crc = with_checksum(after, f"{kind} {record_id}")
        sql.execute("REPLACE INTO records VALUES (?, ?, ?, ?)", (kind, record_id, body, crc))
