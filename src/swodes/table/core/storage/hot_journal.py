"""Keeps SQLite from playing the journal of an interrupted write into a file that it does not belong to.

SQLite knows a journal only by its name. Its format is at https://www.sqlite.org/fileformat2.html.
"""

import contextlib
import shutil
import sqlite3
import struct
from pathlib import Path

from swodes.files.safe import file_error, make_private, unused_path
from swodes.table.core.storage.errors import SQLITE_ERRORS, damaged
from swodes.table.core.storage.folders import journal_of, new_draft
from swodes.table.core.storage.marks import marks_in
from swodes.table.core.storage.soundness import passed_checks, reading, refusal_to_read

_JOURNAL_HEADER = struct.Struct(">20xII")  # it ends with the sizes of a sector and of a page
_LARGEST_PAGE = 65536
_CHANGE_COUNTER = slice(24, 28)  # in a database's first page


def set_aside_stray_journal(path: Path) -> None:
    """Renames the journal beside a campaign if it is another file's. Call it before SQLite opens the file."""
    journal = journal_of(path)
    try:
        if journal.exists() and (not path.exists() or (_would_be_played(path) and not _belongs_to(path))):
            make_private(journal)
            journal.rename(unused_path(journal.with_name(f"{path.name} (stray).journal")))
    except OSError as error:
        raise file_error(path.name, "opened", error) from error


def _would_be_played(path: Path) -> bool:
    """Returns whether a write was interrupted. That is never so while a table has the file open."""
    return refusal_to_read(path) == sqlite3.SQLITE_READONLY_ROLLBACK


def _belongs_to(path: Path) -> bool:
    number, old_page = _first_page_in(journal_of(path))
    with path.open("rb") as file:
        file.seek(max(number - 1, 0) * len(old_page))
        page = file.read(len(old_page))
    if old_marks := marks_in(old_page):
        return old_marks[-1] in marks_in(page)
    # An upgrade, a rebuild and a write by an older swodes do not begin with the mark.
    with reading(path) as sql:
        alone = passed_checks(sql)
    played = _passed_checks_once_played(path)
    if not (alone or played):
        raise damaged(path.name)
    if played == alone and number == 1:
        return int.from_bytes(page[_CHANGE_COUNTER]) - int.from_bytes(old_page[_CHANGE_COUNTER]) in (0, 1)
    return played >= alone


def _first_page_in(journal: Path) -> tuple[int, bytes]:
    """Returns the number and the old content of the first page that the write changed."""
    with journal.open("rb") as file:
        header = file.read(_JOURNAL_HEADER.size).ljust(_JOURNAL_HEADER.size, b"\0")
        sector_size, page_size = _JOURNAL_HEADER.unpack(header)
        file.seek(sector_size)
        return int.from_bytes(file.read(4)), file.read(min(page_size, _LARGEST_PAGE))


def _passed_checks_once_played(path: Path) -> int:
    """Plays the journal into a copy of the file, and returns how many checks that copy passes."""
    trial = new_draft(path)
    try:
        shutil.copyfile(path, trial)
        journal_of(trial).touch(mode=0o600)
        shutil.copyfile(journal_of(path), journal_of(trial))
        with contextlib.suppress(*SQLITE_ERRORS), contextlib.closing(sqlite3.connect(trial)) as sql:
            return passed_checks(sql)
        return 0
    finally:
        journal_of(trial).unlink(missing_ok=True)
        trial.unlink()
