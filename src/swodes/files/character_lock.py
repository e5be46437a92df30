"""Keeps two commands from changing a character's file at once. A lock ends with its process."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from swodes.rules.errors import SwodesError

_PATIENCE = 30  # seconds


@contextmanager
def one_at_a_time(path: Path) -> Iterator[None]:
    """The file itself cannot be locked, as a change replaces it."""
    with ExitStack() as held:
        if not _lock_folder(path, held):
            _lock_scratch_file(path, held)
        yield


def _lock_folder(path: Path, held: ExitStack) -> bool:
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            folder = os.open(Path(os.path.realpath(path)).parent, os.O_RDONLY)
            held.callback(os.close, folder)
            fcntl.flock(folder, fcntl.LOCK_EX)
            return True
    return False


def _lock_scratch_file(path: Path, held: ExitStack) -> None:
    """Windows and some network drives cannot lock a folder, but SQLite can lock a file anywhere."""
    import sqlite3
    import tempfile

    try:
        lock = sqlite3.connect(Path(tempfile.gettempdir(), "swodes-characters.lock"), timeout=_PATIENCE)
        held.enter_context(closing(lock)).execute("BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as error:  # with nowhere to lock, the change is still written whole
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise SwodesError(
                f"{path}: another swodes command is changing a character. Try again."
            ) from error
