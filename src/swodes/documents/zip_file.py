"""A zip file, read within the limits."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from swodes.documents.unsupported import LOCKED
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB, MOST_UNPACKED

MOST_MEMBERS = 50_000
DAMAGED = "is damaged or cut short. Get a fresh copy, or open it in its own program and save it again."

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, ValueError)


@contextmanager
def unzipping() -> Iterator[None]:
    """Turn any failure of the zip library into the error for a damaged file."""
    try:
        yield
    except (*_ZIP_ERRORS, KeyError, NotImplementedError, OverflowError) as error:
        raise SwodesError(DAMAGED) from error


class ZipReader:
    def __init__(self, data: bytes) -> None:
        if data.count(b"PK\x01\x02") > MOST_MEMBERS:
            raise SwodesError(f"is past the limit of {MOST_MEMBERS:,} parts. Split it into smaller files.")
        with unzipping():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.members = self._zip.infolist()
        # No more of a member is ever read than it declares, so the declared sizes can be trusted.
        if sum(member.file_size for member in self.members) > MOST_UNPACKED:
            raise SwodesError(
                f"is past the limit of {MOST_UNPACKED // MB} MB unpacked. Split it, or shrink its pictures."
            )
        if any(member.flag_bits & 1 for member in self.members):
            raise SwodesError(LOCKED)
        if any(
            member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in self.members
        ):
            raise SwodesError("is damaged, or packed in an unusual way. Unpack it, or save it again.")

    def open(self, member: zipfile.ZipInfo) -> IO[bytes]:
        return self._zip.open(member)

    def read(self, member: zipfile.ZipInfo) -> bytes:
        with unzipping(), self._zip.open(member) as file:
            return file.read(member.file_size + 1)
