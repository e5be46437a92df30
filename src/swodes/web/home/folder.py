"""The user's folder: their campaigns, and the automatic backups of those."""

import contextlib
import os
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from swodes.files.safe import file_error, move_into_place, unused_path
from swodes.rules.errors import OutOfDate, SwodesError, quoted

SUFFIX = ".swodes"

_LONGEST_NAME = 80
_NOT_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", re.IGNORECASE)


@dataclass(frozen=True)
class CampaignFile:
    path: Path
    changed: float
    size: int

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def when(self) -> str:
        return time.strftime("%d %B %Y, %H:%M", time.localtime(self.changed)).lstrip("0")


class CampaignFolder:
    def __init__(self, path: Path) -> None:
        """Only for the one running app, since it removes what an earlier one left half written."""
        self.path, self.backup_path = path, path / "Backups"
        for draft in [*path.glob(".*.tmp"), *path.glob(".*.tmp-journal")]:
            with contextlib.suppress(OSError):
                draft.unlink()

    def campaigns(self) -> list[CampaignFile]:
        """The last played first."""
        return _files_in(self.path)

    def backups(self) -> list[CampaignFile]:
        return _files_in(self.backup_path)

    def path_for(self, name: str) -> Path:
        """Where a campaign of that name is, or would be, on any system."""
        name = " ".join(_NOT_IN_A_FILE_NAME.sub("-", " ".join(name.split())).split()).strip(". ")
        name = name[:_LONGEST_NAME].encode(errors="replace")[:200].decode(errors="ignore").strip()
        if not name:
            raise SwodesError("Give the campaign a name.")
        if device := _WINDOWS_DEVICE.match(name):
            name = f"{device[0]}-{name[device.end() :]}"
        return self.path / f"{name}{SUFFIX}"

    def new_path(self, name: str) -> Path:
        path = self.path_for(name)
        if any(held.name.casefold() == path.stem.casefold() for held in self.campaigns()):
            raise SwodesError(f"There is a campaign named {quoted(path.stem)} already. Give another name.")
        return path

    @contextlib.contextmanager
    def draft(self) -> Iterator[Path]:
        """A place to write a campaign that is arriving. It is gone afterwards unless it was kept."""
        draft = self.path / f".{os.urandom(6).hex()}.tmp"
        try:
            yield draft
        except OSError as error:
            raise file_error("The campaign", "copied", error) from error
        finally:
            draft.unlink(missing_ok=True)

    def keep(self, draft: Path, name: str) -> Path:
        """It never replaces a campaign."""
        path = unused_path(self.path_for(name))
        move_into_place(draft, path)
        return path


def named(files: list[CampaignFile], name: str) -> Path:
    for file in files:
        if file.name == name:
            return file.path
    raise OutOfDate(f"{quoted(name)} is no longer in the folder.")


def _files_in(folder: Path) -> list[CampaignFile]:
    files = []
    for path in folder.glob(f"[!.]*{SUFFIX}"):
        with contextlib.suppress(OSError):
            status = path.stat()
            files.append(CampaignFile(path, status.st_mtime, status.st_size))
    return sorted(files, key=lambda file: file.changed, reverse=True)
