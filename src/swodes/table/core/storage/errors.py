"""What can go wrong with a campaign's file, in plain words."""

import contextlib
import sqlite3
from collections.abc import Iterator

from swodes.rules.errors import SwodesError

SQLITE_ERRORS = (sqlite3.DatabaseError, UnicodeDecodeError)

_READ_ONLY = "cannot be written: it or its folder is read-only. Copy it to a folder of your own"
_CAUSES = {
    sqlite3.SQLITE_FULL: "cannot be written: the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "cannot be written: the disk is full or failing. Free some space and try again",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened for writing. Check that it and its folder are not read-only",
}


class StorageError(SwodesError):
    """The campaign file failed. The message names the file, so it is for the GM alone."""


class Damaged(StorageError):
    """The file is not a sound campaign."""


class InUse(StorageError):
    """Another table has the file open."""


def damaged(name: str) -> Damaged:
    return Damaged(
        f"{name}: is damaged, or is not a swodes campaign. It was left untouched; restore a backup instead."
    )


@contextlib.contextmanager
def plain_errors(name: str) -> Iterator[None]:
    """Turns SQLite's errors into plain ones that name the file."""
    try:
        yield
    except SQLITE_ERRORS as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            raise InUse(
                f"{name}: is already open at another table. Use that one, or stop it first."
            ) from error
        raise (StorageError(f"{name}: {_CAUSES[code]}.") if code in _CAUSES else damaged(name)) from error
