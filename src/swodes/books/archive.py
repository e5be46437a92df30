"""A zip file of books, read within the limits."""

import io
import re
import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from swodes.documents.zip_file import ZipReader, unzipping
from swodes.rules.errors import SwodesError

MOST_BOOKS = 1_000

# A zip that holds one of these is a single document.
_DOCUMENT_PARTS = {
    "mimetype",
    "[content_types].xml",
    "meta-inf/container.xml",
    "content.xml",
    "index/document.iwa",
}
_DOCUMENT_PARTS |= {"word/document.xml", "xl/workbook.xml"}
_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*]')


def is_archive(file: bytes | Path) -> bool:
    """Whether it is a zip of other files, and not a Word file, an e-book or the like."""
    try:
        with io.BytesIO(file) if isinstance(file, bytes) else file.open("rb") as stream:
            if stream.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
                return False
            return _DOCUMENT_PARTS.isdisjoint(name.lower() for name in zipfile.ZipFile(stream).namelist())
    except (OSError, ValueError, zipfile.BadZipFile, NotImplementedError, OverflowError):
        return False  # reading it as a document gives the reason


class Archive:
    """Members go by safe relative names, which cannot lead out of a folder."""

    def __init__(self, data: bytes) -> None:
        self._zip = ZipReader(data)
        self._members: dict[str, zipfile.ZipInfo] = {}
        for member in sorted(self._zip.members, key=lambda member: member.filename):
            parts = [part for part in re.split(r"[/\\]", member.filename) if part.strip(". ")]
            if parts and not member.is_dir():
                path = PurePosixPath(*(_UNSAFE.sub("_", part) for part in parts))
                self._members[_free_name(path, self._members)] = member
        self.names = list(self._members)

    def read(self, name: str) -> bytes:
        return self._zip.read(self._members[name])

    def repacked(self, results: Mapping[str, tuple[str, bytes]]) -> bytes:
        """The zip with some members replaced, each by a suffix (or none, to keep its own) and bytes."""
        output = io.BytesIO()
        with unzipping(), zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as packed:
            taken = dict(self._members)
            for name, member in self._members.items():
                suffix, data = results.get(name, ("", None))
                if suffix and (path := PurePosixPath(name)).suffix.lower() != suffix:
                    name = _free_name(path.with_suffix(suffix), taken)
                    taken[name] = member
                entry = zipfile.ZipInfo(name, member.date_time)
                entry.compress_type = zipfile.ZIP_DEFLATED
                with packed.open(entry, "w") as target:
                    shutil.copyfileobj(self._zip.open(member) if data is None else io.BytesIO(data), target)
        return output.getvalue()


def check_book_count(count: int) -> None:
    if count > MOST_BOOKS:
        raise SwodesError(f"is past the limit of {MOST_BOOKS:,} books at once. Split it into smaller parts.")


def _free_name(path: PurePosixPath, taken: Mapping[str, object]) -> str:
    name = str(path)
    return name if name not in taken else str(path.with_stem(f"{path.stem} ({len(taken)})"))
