"""The library: a folder that holds each book once, with its corrections, for every campaign to use.

`Files` has the bytes, each file named by its content. `Books` has a small entry for each book. An entry
outlasts its files, so that a book which is added again has its corrections.
"""

import contextlib
import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from filelock import FileLock

from swodes.files.safe import DRAFT, file_error, write_by_draft
from swodes.library.records import Book
from swodes.rules.errors import SwodesError

VERSION = 1

_FILE_NAME = re.compile(r"[0-9a-f-]{1,100}")


@dataclass(frozen=True)
class Correction:
    fix: str  # empty if it was taken back
    time: int  # microseconds since 1970


Corrections = Mapping[str, Correction]  # by the ids of their findings


def standing(corrections: Corrections) -> dict[str, str]:
    """Returns the fixes that have not been taken back."""
    return {key: correction.fix for key, correction in corrections.items() if correction.fix}


@dataclass(frozen=True)
class LibraryEntry:
    """A book of the library."""

    book: Book  # with no fixes
    corrections: Corrections = field(default_factory=dict)
    digests: tuple[str, ...] = ()  # of the files that it was dropped as, and of a text file's words
    password: str | None = None
    campaigns: Mapping[str, str] = field(default_factory=dict)  # the names of those that use it, by id

    @property
    def corrected(self) -> Book:
        """The book with the corrections that stand."""
        return replace(self.book, fixes=standing(self.corrections))


class Library:
    """Open campaigns add themselves to `watchers`, to be told the key of each book that has changed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.watchers: list[Callable[[str], None]] = []
        self._files, self._books = path / "Files", path / "Books"
        self._listed: dict[tuple[str, int], LibraryEntry | None] = {}  # by key and time of writing

    @classmethod
    def beside(cls, folder: Path) -> "Library":
        """Returns the library of the campaigns in a folder."""
        return cls(folder / "Library")

    def tell(self, key: str) -> None:
        for watcher in self.watchers:
            watcher(key)

    def file(self, name: str) -> Path | None:
        """Returns where a file is, if the library has it. A name from a campaign is never a path."""
        return path if _FILE_NAME.fullmatch(name) and (path := self._files / name).is_file() else None

    def write_file(self, name: str, parts: Iterable[bytes]) -> None:
        """Stores a file whole or not at all, in place of any that has this name."""
        self._write(self._files / _checked(name), parts)

    def delete_file(self, name: str) -> None:
        if path := self.file(name):
            with self._errors():
                path.unlink()

    def entry(self, key: str) -> LibraryEntry | None:
        """Returns a book's entry. A damaged one counts as none, and the campaigns then write it again."""
        try:
            stored = json.loads((self._books / f"{_checked(key)}.json").read_bytes())
            if stored["version"] > VERSION:
                raise SwodesError("The library is from a newer swodes. Upgrade swodes to use it.")
            plain = stored["entry"]
            if stored["checksum"] != _checksum(plain):
                return None
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None
        except OSError as error:
            raise file_error("The library", "read", error) from error
        return LibraryEntry(
            book=Book(**plain["book"]),
            corrections={key: Correction(**one) for key, one in plain["corrections"].items()},
            digests=tuple(plain["digests"]),
            password=plain["password"],
            campaigns=plain["campaigns"],
        )

    def entries(self) -> list[LibraryEntry]:
        """Returns every entry, with those whose files have been deleted."""
        listed, earlier = {}, self._listed
        with contextlib.suppress(FileNotFoundError), os.scandir(self._books) as files:
            for file in files:
                if _FILE_NAME.fullmatch(key := file.name.removesuffix(".json")):
                    stamp = key, file.stat().st_mtime_ns
                    listed[stamp] = earlier.get(stamp) or self.entry(key)
        self._listed = listed
        return [entry for _, entry in sorted(listed.items()) if entry]

    def books(self) -> list[LibraryEntry]:
        """Returns the books that are here, by name. A scan that OCR has read stands for its original."""
        here = [entry for entry in self.entries() if self.file(entry.book.file)]
        originals = {entry.book.original for entry in here}
        shown = (entry for entry in here if entry.book.file not in originals)
        return sorted(shown, key=lambda entry: entry.book.title.casefold())

    def change(self, book: Book, edit: Callable[[LibraryEntry], LibraryEntry]) -> None:
        """Edits a book's entry, making it if need be."""
        with self._errors():
            self._make_folders()
            with FileLock(self.path / ".lock"):  # `swodes play` may use the library while the app does
                old = self.entry(book.key)
                new = edit(old or LibraryEntry(replace(book, fixes={})))
                if new != old:
                    plain = asdict(new)
                    del plain["book"]["is_written"]  # no book here is, and an older swodes would refuse it
                    stored = {"version": VERSION, "checksum": _checksum(plain), "entry": plain}
                    self._write(self._books / f"{book.key}.json", [json.dumps(stored, indent=1).encode()])
                    # Two writes may fall within one tick of the disk's clock.
                    self._listed = {at: one for at, one in self._listed.items() if at[0] != book.key}

    def remove_drafts(self) -> None:
        """Deletes the files that a kill left half written. Only the one running app may ask for this."""
        for draft in self.path.glob(DRAFT.format("*")):
            with contextlib.suppress(OSError):
                draft.unlink()

    def _write(self, path: Path, parts: Iterable[bytes]) -> None:
        with self._errors():
            self._make_folders()
            write_by_draft(path, parts, self.path, private=True)

    def _make_folders(self) -> None:
        for folder in (self.path, self._files, self._books):
            folder.mkdir(mode=0o700, exist_ok=True)

    @contextlib.contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise file_error("The library", "written", error) from error


def _checked(name: str) -> str:
    if not _FILE_NAME.fullmatch(name):
        raise SwodesError("The library has no such book.")
    return name


def _checksum(plain: object) -> int:
    return zlib.crc32(json.dumps(plain, sort_keys=True).encode())
