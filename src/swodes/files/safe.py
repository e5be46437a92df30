"""Reading and writing whole files, with errors that name the file and say what to do."""

import contextlib
import errno
import itertools
import os
import stat
import sys
import time
from collections.abc import Iterable
from pathlib import Path

from swodes.rules.errors import FileExists, SwodesError
from swodes.rules.limits import MB

DRAFT = ".swodes-{}.tmp"

_CAUSES = {
    errno.ENOENT: "there is no such file or folder. Check the name",
    errno.EISDIR: "it is a folder, not a file",
    errno.EACCES: "permission is denied. Check that it is not read-only, or open in another program",
    errno.EROFS: "the disk is read-only. Choose another folder",
    errno.EFBIG: "it is too large for this disk. Choose another",
    errno.ENOSPC: "the disk is full. Free some space and try again",
}
_RENAME_WAITS = (0.01, 0.05, 0.1, 0.25, 0.5, 1.0) if sys.platform == "win32" else ()


def file_error(path: object, doing: str, error: OSError) -> SwodesError:
    cause = _CAUSES.get(error.errno or 0) or (error.strerror or str(error)).lower()
    return SwodesError(f"{path}: cannot be {doing}: {cause}.")


def read_whole(path: Path, most: int) -> bytes:
    """Returns the file's bytes, refused unread if there are more than `most`."""
    try:
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            if status.st_size <= most:
                # A pipe or device has no size to go by.
                data = file.read() if stat.S_ISREG(status.st_mode) else file.read(most + 1)
                if len(data) <= most:
                    return data
    except OSError as error:
        raise file_error(path, "read", error) from error
    raise SwodesError(f"{path}: is past the limit of {most / MB:,g} MB. Split it into smaller files.")


def identity(path: Path) -> object:
    """Returns a value that is equal for two names of one file, also where the disk ignores case."""
    with contextlib.suppress(OSError):
        status = path.stat()
        if status.st_ino:  # some network drives have no numbers
            return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise FileExists(f"{path}: already exists.")


def unused_path(path: Path) -> Path:
    """Returns this path, or if it is taken, the same with the first number that is free."""
    numbered = (path.with_stem(f"{path.stem} {number}") for number in itertools.count(2))
    return next(free for free in itertools.chain([path], numbered) if not os.path.lexists(free))


def make_private(*paths: Path) -> None:
    """Takes away what other accounts may do with the user's own files and folders, where the disk allows."""
    for path in paths if sys.platform != "win32" else ():
        with contextlib.suppress(OSError):
            mode = stat.S_IMODE(path.stat().st_mode)
            if mode & 0o077 and not mode & stat.S_ISVTX:  # a folder such as /tmp is everyone's
                path.chmod(mode & ~0o077)


def make_private_folder(folder: Path) -> None:
    """Makes a folder that only this account can open, or makes one so. Raises OSError."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    make_private(folder)


def move_into_place(draft: Path, target: Path) -> None:
    """Flushes a finished file to the disk, then renames it. Raises OSError."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    if target.exists():
        draft.chmod(stat.S_IMODE(target.stat().st_mode))
    for wait in _RENAME_WAITS:  # Windows refuses while a virus scanner or an indexer is reading either file
        with contextlib.suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(wait)
    draft.replace(target)


def write_whole(path: Path, data: bytes, *, replace: bool = False, private: bool = False) -> None:
    """Writes beside the target and renames, so that a failure leaves the old file whole."""
    if not replace:
        refuse_existing(path)
    target = Path(os.path.realpath(path))
    try:
        if path.is_dir():  # Windows would say that permission is denied
            raise OSError(errno.EISDIR, "")
        if path.exists() and not path.is_file():  # a rename would replace a device or a pipe
            path.write_bytes(data)
            return
        if target.exists() and not os.access(target, os.W_OK):  # only on Windows would the rename refuse
            raise OSError(errno.EACCES, "")
        write_by_draft(target, [data], target.parent, private=private)
    except OSError as error:
        raise file_error(path, "written", error) from error


def write_by_draft(target: Path, parts: Iterable[bytes], folder: Path, *, private: bool) -> None:
    """Writes a draft in a folder on the target's disk, and then renames it. Raises OSError."""
    draft = folder / DRAFT.format(os.urandom(6).hex())
    try:
        draft.touch(mode=0o600 if private else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            file.writelines(parts)
        move_into_place(draft, target)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
