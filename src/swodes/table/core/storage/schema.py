"""The campaign file's tables, and the steps that bring an older file up to today's version.

A new campaign is made as version 1 and goes through the same steps, so old and new files cannot differ.
"""

import contextlib
import secrets
import sqlite3
from collections.abc import Callable

from swodes.table.core.storage.version_3 import to_version_3
from swodes.table.core.storage.version_4 import to_version_4

APPLICATION_ID = int.from_bytes(b"SWOD")
PASSWORD = "password "  # begins the name of each setting that holds one. No backup has these

_VERSION_1 = f"""
PRAGMA auto_vacuum = INCREMENTAL;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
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


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def _to_version_2(db: sqlite3.Connection) -> None:
    """Adds the cache, the invitation, and the key that signs players' own links."""
    db.execute("CREATE TABLE cache (file TEXT PRIMARY KEY, crc INTEGER NOT NULL, data BLOB NOT NULL)")
    settings = [(name, new_secret()) for name in ("invitation", "link_key")]
    db.executemany("INSERT INTO settings VALUES (?, ?)", settings)


# A step must not commit, so it must not use `executescript`.
MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [_to_version_2, to_version_3, to_version_4]
VERSION = 1 + len(MIGRATIONS)


def migrate(db: sqlite3.Connection) -> None:
    """Runs the steps that the file lacks. In one transaction, a kill leaves it wholly old or wholly new."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    for step in MIGRATIONS[version - 1 :]:
        step(db)
        version += 1
        db.execute(f"PRAGMA user_version = {version}")


def make_tables(db: sqlite3.Connection) -> None:
    """Gives an empty database today's tables, with no settings."""
    db.executescript(_VERSION_1)
    migrate(db)
    db.execute("DELETE FROM settings")


def empty_campaign() -> bytes:
    with contextlib.closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        make_tables(db)
        settings = {name: new_secret() for name in ("secret", "invitation", "link_key")}
        db.executemany(
            "INSERT INTO settings VALUES (?, ?)", [("id", secrets.token_hex(4)), *settings.items()]
        )
        return db.serialize()
