"""Which books a command reads from files, folders and zips, and where each result goes."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, TypeVar

from swodes.files.safe import identity, read_whole
from swodes.rules.errors import SwodesError, prefix_errors
from swodes.rules.limits import MOST_PDF

if TYPE_CHECKING:
    from swodes.books.archive import Archive

Result = TypeVar("Result")

STANDARD = "-"
FOUNDRY_PACK = (
    "is a Foundry VTT pack folder, which only Foundry can open. In Foundry, import its entries, "
    "right-click each one and choose Export Data; or unpack it with `fvtt package unpack`."
)
# What is picked from a folder. The last is not read, but the user should hear what to save it as.
_DOCUMENTS = {
    *(".txt", ".text", ".md", ".markdown", ".wiki", ".mediawiki", ".wikitext", ".rst", ".adoc"),
    *(".pdf", ".docx", ".docm", ".odt", ".rtf", ".epub", ".html", ".htm", ".xhtml"),
    *(".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".json", ".jsonl", ".yaml", ".yml", ".doc"),
}
_PICTURES = {".png", ".jpg", ".jpeg", ".heic", ".heif"}


@dataclass(frozen=True, slots=True)
class Source:
    path: Path | None  # None is standard input; for a book in a zip, the zip
    inside: Path  # its name within an output folder
    member: str = ""  # its name within the zip

    @property
    def name(self) -> str:
        return "standard input" if self.path is None else str(self.path / self.member)

    def read(self) -> bytes:
        """The bytes of any but standard input."""
        assert self.path
        if not self.member:
            return read_whole(self.path, MOST_PDF)
        return _read_member(_open_archive(self.path), self.member, self.name)

    def target(self, folder: Path | None, suffix: str = "") -> Path:
        """Its own name in another folder, so that links between pages still work; else NAME.swodes.EXT.

        With no folder, a zip's books go in NAME.swodes beside it. `suffix` is that of the result's format.
        """
        own = self.path or self.inside
        if folder is None and self.member:
            path = own.with_suffix(".swodes") / self.member
        else:
            path = own if folder is None else folder / self.inside
        if identity(path) == identity(own) and self.path is not None:
            path = path.with_name(f"{path.stem}.swodes{path.suffix or suffix}")
        return path.with_suffix(suffix) if changes_format(path.name, suffix) else path


def changes_format(name: str, suffix: str) -> bool:
    """Whether a file of this name, whose result has this suffix, comes back in another format."""
    return bool(suffix) and PurePath(name).suffix.lower() in (".xls", *_PICTURES)


def is_collection(name: str) -> bool:
    """Whether a name is that of a folder, or of a zip of books."""
    return os.path.isdir(name) or _is_zip(Path(name))  # noqa: PTH112 - Path.is_dir may raise


def gather(names: Sequence[str], output: Path | None) -> tuple[list[Source], list[str]]:
    """Each named file, and each book in a named folder or zip, once; and the files passed over."""
    sources: dict[object, Source] = {}
    passed: list[str] = []
    for name in names:
        path = Path(name)
        if name == STANDARD:
            sources[name] = Source(None, Path("standard-input.txt"))
        elif not is_collection(name):
            sources.setdefault(identity(path), Source(path, Path(path.name)))
        else:
            found = list(_in_zip(path) if _is_zip(path) else _in_folder(path, output))
            with prefix_errors(name):
                books = set(_pick_books([source.name for source in found]))
            for source in found:
                if source.name in books or (not source.member and os.path.isdir(source.name)):  # noqa: PTH112
                    sources.setdefault(identity(Path(source.name)), source)
                else:
                    passed.append(source.name)
    return list(sources.values()), passed


def _pick_books(names: Sequence[str]) -> list[str]:
    """Those of a folder's or a zip's files that are books. Beside other books, a picture is only artwork."""
    suffixes = [PurePath(name).suffix.lower() for name in names]
    wanted = _DOCUMENTS if _DOCUMENTS.intersection(suffixes) else {*_PICTURES, ".db"}  # an old Foundry pack
    books = [name for name, suffix in zip(names, suffixes, strict=True) if suffix in wanted]
    if not books and any(PurePath(name).name.startswith("MANIFEST-") for name in names):
        raise SwodesError(FOUNDRY_PACK)
    return books


def books_in_archive(archive: "Archive") -> tuple[list[str], list[str]]:
    """The names of a zip's books, and of its other files."""
    return books_among(archive.names)


def books_among(paths: Sequence[str]) -> tuple[list[str], list[str]]:
    """Returns the books among the paths of a zip's or a folder's files, and the other files."""
    from swodes.books.archive import check_book_count

    names = [name for name in paths if not any(map(_is_hidden, name.split("/")))]
    books = _pick_books(names)
    check_book_count(len(books))
    return books, sorted(set(names) - set(books))


def read_collection(
    name: str, job: Callable[[bytes, str], Result], data: bytes | None = None
) -> tuple[list[tuple[str, Result]], list[str]]:
    """Run a job on the bytes and name of each book in a folder or a zip, or in `data`, a zip's bytes.

    Returns each book's name and result, and the error of each that failed. If all fail, one is raised.
    """
    results, errors = [], []
    for book, read in _books(name, data):
        try:
            results.append((book, job(read(), book)))
        except SwodesError as error:
            errors.append(error)
    if not results:
        raise errors[0] if errors else SwodesError(f"{name}: holds no documents.")
    return results, list(map(str, errors))


def _books(name: str, data: bytes | None) -> list[tuple[str, Callable[[], bytes]]]:
    if data is None:
        return [(source.name, source.read) for source in gather([name], None)[0]]
    from swodes.books.archive import Archive

    with prefix_errors(name):
        archive = Archive(data)
        members = books_in_archive(archive)[0]
    return [(f"{name}/{each}", partial(_read_member, archive, each, f"{name}/{each}")) for each in members]


def _read_member(archive: "Archive", member: str, name: str) -> bytes:
    with prefix_errors(name):
        return archive.read(member)


def _is_zip(path: Path) -> bool:
    if path.suffix.lower() in _DOCUMENTS or not os.path.isfile(path):  # noqa: PTH113 - Path.is_file may raise
        return False
    from swodes.books.archive import is_archive

    return is_archive(path)


def _open_archive(path: Path) -> "Archive":
    state = path.stat()
    return _archive_as_of(path, state.st_mtime_ns, state.st_size)


@lru_cache(maxsize=1)
def _archive_as_of(path: Path, *_state: int) -> "Archive":
    """A zip's books are read one after another, so only the last zip is kept open."""
    from swodes.books.archive import Archive

    data = read_whole(path, MOST_PDF)
    with prefix_errors(path):
        return Archive(data)


def _in_zip(path: Path) -> Iterator[Source]:
    archive = _open_archive(path)
    with prefix_errors(path):
        books, others = books_in_archive(archive)
    return (Source(path, Path(member), member) for member in (*books, *others))


def _in_folder(top: Path, output: Path | None) -> Iterator[Source]:
    results = output and identity(output)
    unreadable: list[OSError] = []
    for folder, folders, files in os.walk(top, onerror=unreadable.append):
        kept = (name for name in folders if not _is_hidden(name) and identity(Path(folder, name)) != results)
        folders[:] = sorted(kept)
        for path in (Path(folder, name) for name in sorted(files) if not _is_hidden(name)):
            yield Source(path, path.relative_to(top))
    # Reading one fails in its turn, with the reason.
    yield from (Source(path := Path(error.filename), path.relative_to(top)) for error in unreadable)


def _is_hidden(name: str) -> bool:
    """Hidden files, Office's lock files, a Mac's additions to a zip, and the results of an earlier run."""
    return name.startswith((".", "~$")) or name == "__MACOSX" or "swodes" in name.split(".")[1:]
