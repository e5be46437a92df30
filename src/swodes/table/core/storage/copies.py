"""Writes a copy of an open campaign: from memory, with each stored file from wherever a sound one is."""

import contextlib
import itertools
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from swodes.table.core.storage.backed_up_books import LEFT_OUT, books_folder, is_book, sound_book
from swodes.table.core.storage.database import Database
from swodes.table.core.storage.descriptions import BACKUP_TIME, UNOPENED, Description, backups_of
from swodes.table.core.storage.errors import SQLITE_ERRORS, StorageError, plain_errors
from swodes.table.core.storage.folders import BACKUPS
from swodes.table.core.storage.marks import replace_mark
from swodes.table.core.storage.memory import Memory
from swodes.table.core.storage.schema import PASSWORD, new_secret
from swodes.table.core.storage.soundness import reading
from swodes.table.core.storage.stored_files import (
    PART_QUERY,
    StoredFiles,
    delete_file,
    in_parts,
    insert_parts,
    is_sound_part,
)

LACKS = "lacks"  # a setting of a copy: words for the files that could not be read for it


class Copier:
    """Use it from a thread, and play goes on."""

    def __init__(self, campaign: Description, db: Database, memory: Memory, files: StoredFiles) -> None:
        self._campaign, self._db, self._memory, self._files = campaign, db, memory, files

    def write_backup(self, target: Path, *, with_books: bool) -> str:
        """Fills an empty file with a copy that knows it is a backup, and returns words for what it lacks."""
        with editing_copy(target) as copy:
            lacks = self._fill(copy, with_books=with_books)
            make_into_backup(copy)
            write_settings(copy, {UNOPENED: "yes"})
        return lacks

    def write_whole(self, target: Path, settings: Mapping[str, str]) -> str:
        """Fills an empty file with a copy that has these settings, and returns words for what it lacks."""
        with editing_copy(target) as copy:
            lacks = self._fill(copy, with_books=True)
            write_settings(copy, settings)
        return lacks

    def sources(self, file: str) -> Iterator[Iterator[bytes]]:
        """Yields the parts of a file from each place that may have it. They end early at any damage."""
        yield in_parts(self._files.recent.get(file, b""))
        yield self._own_parts(file)
        path = self._campaign.path
        yield _parts_in(path, file)  # what overwrote the campaign is often an older copy of it
        if is_book(file):
            yield sound_book(books_folder(path.parent / BACKUPS, self._campaign.settings), file)
        for backup in backups_of(self._campaign):
            yield _parts_in(backup.path, file)

    def _fill(self, copy: sqlite3.Connection, *, with_books: bool) -> str:
        self._memory.copy_to(copy)
        replace_mark(copy)
        sizes = dict(self._files.sizes)
        if books := [] if with_books else list(filter(is_book, sizes)):
            write_settings(copy, {LEFT_OUT: " ".join(books)})
        unread = [file for file in sizes if file not in books and not self._add(copy, file, sizes[file])]
        if self._db.is_closed:
            raise self._db.error("was closed before its copy was finished")
        if lacks := _in_words([file for file in unread if self._files.is_needed(file)]):
            write_settings(copy, {LACKS: lacks})
        return lacks

    def _add(self, copy: sqlite3.Connection, file: str, size: int) -> bool:
        for parts in self.sources(file):
            if insert_parts(copy, file, parts) == size:
                copy.execute("INSERT INTO files VALUES (?)", (file,))
                return True
            delete_file(copy, file)
        return False

    def _own_parts(self, file: str) -> Iterator[bytes]:
        with contextlib.suppress(StorageError):
            yield from self._files.parts(file)


@contextlib.contextmanager
def editing_copy(path: Path) -> Iterator[sqlite3.Connection]:
    """Opens a copy that is being written, and deletes it if that fails."""
    try:
        with plain_errors("The copy"), contextlib.closing(sqlite3.connect(path)) as copy:
            copy.isolation_level = None
            copy.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON"
            )
            yield copy
    except BaseException:
        with contextlib.suppress(OSError):
            path.unlink()
        raise


def make_into_backup(copy: sqlite3.Connection) -> None:
    """Dates a copy, and takes the GM's link and the passwords out of it."""
    write_settings(copy, {BACKUP_TIME: time.strftime("%Y-%m-%d %H:%M"), "secret": new_secret()})
    copy.execute("DELETE FROM settings WHERE instr(name, ?) = 1", (PASSWORD,))


def write_settings(sql: sqlite3.Connection, settings: Mapping[str, str]) -> None:
    sql.executemany("REPLACE INTO settings VALUES (?, ?)", settings.items())


def _parts_in(path: Path, file: str) -> Iterator[bytes]:
    with contextlib.suppress(*SQLITE_ERRORS), reading(path) as sql:
        for number in itertools.count():
            row = sql.execute(PART_QUERY, (file, number)).fetchone()
            if not (row and is_sound_part(*row)):
                return
            yield row[0]


def _in_words(files: Sequence[str]) -> str:
    """Returns words such as "1 book and 2 pictures". A file with a dash is a text that a book gives again."""
    books = sum(map(is_book, files))
    counts = {"book": books, "picture": sum("-" not in file for file in files) - books}
    return " and ".join(f"{count} {word}{'s' * (count > 1)}" for word, count in counts.items() if count)
