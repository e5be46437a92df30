"""The books of a campaign's automatic backups, which share one copy of each.

A stored file that is named by its SHA-256 is a book. It is kept under that name in `Backups/Books/<id>`.
"""

import contextlib
import hashlib
import itertools
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from swodes.table.core.storage.folders import BACKUPS
from swodes.table.core.storage.stored_files import PART, StoredFiles

LEFT_OUT = "books left out"  # a setting of an automatic backup: their names, with spaces between

_BOOKS = "Books"


def is_book(file: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{64}", file))


def books_folder(backups: Path, settings: Mapping[str, str]) -> Path:
    return backups / _BOOKS / re.sub(r"\W", "-", settings["id"])


def left_out(settings: Mapping[str, str]) -> list[str]:
    return list(filter(is_book, settings.get(LEFT_OUT, "").split()))


def sound_book(folder: Path, file: str) -> Iterator[bytes]:
    """Yields a book's parts, or none if it is missing or damaged."""
    with contextlib.suppress(OSError), (folder / file).open("rb") as book:
        if hashlib.file_digest(book, "sha256").hexdigest() == file:
            book.seek(0)
            yield from iter(lambda: book.read(PART), b"")


def take_books_back(path: Path, settings: Mapping[str, str], files: StoredFiles) -> None:
    """Stores a backup's books in it again. The backup is still in `Backups`, or has been put beside it."""
    for backups in (path.parent / BACKUPS, path.parent):
        for file in left_out(settings):
            parts = sound_book(books_folder(backups, settings), file)
            if file not in files and (first := next(parts, None)):
                files.write(file, itertools.chain([first], parts))
