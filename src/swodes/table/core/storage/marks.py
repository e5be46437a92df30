"""The mark of a campaign file: random text that tells it from every other file, and from its earlier self.

It is the one row of a table. A transaction begins by changing it, so the mark's old page is the first in
SQLite's journal. The row also keeps the mark before, so it names that journal whether or not it was written.
"""

import re
import secrets
import sqlite3

_AT_END_OF_PAGE = re.compile(rb"(mark-[0-9a-f]{16})(mark-[0-9a-f]{16})\Z")
_LEAF_PAGE_WITH_ONE_ROW = b"\x0d\x00\x00\x00\x01"


def add_mark(sql: sqlite3.Connection) -> None:
    sql.execute("CREATE TABLE mark (previous TEXT NOT NULL, current TEXT NOT NULL)")
    sql.execute("INSERT INTO mark VALUES (?, ?)", (_new_mark(), _new_mark()))


def advance_mark(sql: sqlite3.Connection) -> None:
    sql.execute("UPDATE mark SET previous = current, current = ?", (_new_mark(),))


def replace_mark(sql: sqlite3.Connection) -> None:
    """Gives a new copy a mark that has nothing in common with that of its original."""
    sql.execute("UPDATE mark SET previous = ?, current = ?", (_new_mark(), _new_mark()))


def read_mark(sql: sqlite3.Connection) -> object:
    return sql.execute("SELECT current FROM mark").fetchall()


def marks_in(page: bytes) -> tuple[bytes, ...]:
    """Returns the previous and the current mark, if these bytes are the mark's page."""
    found = page.startswith(_LEAF_PAGE_WITH_ONE_ROW) and _AT_END_OF_PAGE.search(page)
    return found.groups() if found else ()


def _new_mark() -> str:
    return f"mark-{secrets.token_hex(8)}"
