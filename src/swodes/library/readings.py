"""What has been worked out from a book, kept on disk so that no work is done twice.

Values are pickled, and loading a pickle can run code. So they are kept in the user's own cache folder, and
never in a campaign or a library, which may have come from someone else. Any of them may be deleted.
"""

import contextlib
import hashlib
import os
import pickle
import shutil
import sys
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from swodes.documents import ocr
from swodes.files.safe import make_private_folder, write_whole
from swodes.library.records import Book
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB

MOST_KEPT = 2_000 * MB


@dataclass(frozen=True)
class Readings:
    """What is kept for one book. That of a locked book is found only with its password."""

    book: Book
    password: str | None

    def load(self, *what: object) -> Any:
        """Returns the value that was saved as `what`, or None."""
        try:
            data = (path := self._path(what)).read_bytes()
            os.utime(path)
        except OSError:
            return None
        body = memoryview(data)[4:]
        return pickle.loads(body) if body and data[:4] == zlib.crc32(body).to_bytes(4) else None

    def save(self, value: object, *what: object) -> None:
        """Keeps a value. If the disk refuses it, the work is simply done again next time."""
        body, path = pickle.dumps(value, pickle.HIGHEST_PROTOCOL), self._path(what)
        with contextlib.suppress(OSError, SwodesError):
            make_private_folder(_folder())
            path.parent.mkdir(exist_ok=True)
            write_whole(path, zlib.crc32(body).to_bytes(4) + body, replace=True)

    def _path(self, what: tuple[object, ...]) -> Path:
        key = (self.book.name, self.book.encoding, self.password, ocr.is_available(), what)
        return _folder_of(self.book.file) / _digest(ascii(key))


@cache
def installation() -> str:
    """Returns a mark of this copy of swodes, for the key of any value that holds its classes."""
    package = Path(__file__).parents[1]
    files = [Path(sys.executable), *sorted(package.rglob("*.py")), *sorted(package.rglob("*.tsv"))]
    statuses = (file.stat() for file in files if file.exists())
    return _digest(str([(status.st_size, status.st_mtime_ns) for status in statuses]))


def forget(file: str) -> None:
    """Deletes all that is kept for a file."""
    shutil.rmtree(_folder_of(file), ignore_errors=True)


def trim(most: int = MOST_KEPT) -> None:
    """Deletes the values that have gone unused longest, until the rest fit in so many bytes."""
    kept = []
    for path in _folder().glob("*/*"):
        with contextlib.suppress(OSError):
            status = path.stat()
            kept.append((status.st_mtime_ns, status.st_size, path))
    for _, size, path in sorted(kept, reverse=True):
        most -= size
        if most < 0:
            with contextlib.suppress(OSError):
                path.unlink()


def _folder() -> Path:
    return Path(os.environ.get("SWODES_CACHE") or user_cache_path("swodes", appauthor=False)) / "readings"


def _folder_of(file: str) -> Path:
    return _folder() / _digest(file)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
