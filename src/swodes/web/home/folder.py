"""The user's folder: their campaigns, the automatic backups of those, and the deleted ones."""

import contextlib
import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from swodes.files.safe import file_error, make_private, move_into_place, unused_path
from swodes.rules.errors import OutOfDate, SwodesError, quoted
from swodes.table.core.storage.descriptions import Description, describe
from swodes.table.core.storage.folders import (
    BACKUPS,
    DELETED,
    SUFFIX,
    campaign_files,
    journal_of,
    name_and_time,
)

DEMO, CONVERTED = "Demo", "Converted books"  # the campaigns that the app makes itself

_LONGEST_NAME = 80
_DRAFT = ".swodes-arriving-{}.tmp"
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
    def campaign_name(self) -> str:
        """The name of a backup or of a deleted campaign, without the time."""
        return name_and_time(self.path)[0]

    @property
    def time_in_name(self) -> str:
        return self.name.removeprefix(self.campaign_name).strip()

    @property
    def when(self) -> str:
        return time.strftime("%d %B %Y, %H:%M", time.localtime(self.changed)).lstrip("0")


class CampaignFolder:
    def __init__(self, path: Path) -> None:
        """Only for the one running app, since it removes what an earlier one left half written."""
        self.path, self.backup_path, self.deleted_path = path, path / BACKUPS, path / DELETED
        pattern = _DRAFT.format("[0-9a-f]" * 12)
        for draft in [*path.glob(pattern), *path.glob(f"{pattern}-journal")]:
            with contextlib.suppress(OSError):
                draft.unlink()
        for folder in (self.path, self.backup_path, self.deleted_path):
            files = campaign_files(folder)
            make_private(folder, *files, *map(journal_of, files))

    def campaigns(self) -> list[CampaignFile]:
        """The last played first."""
        return _files_in(self.path)

    def backups(self) -> list[CampaignFile]:
        return _files_in(self.backup_path)

    def deleted(self) -> list[CampaignFile]:
        return sorted(_files_in(self.deleted_path), key=lambda file: file.time_in_name, reverse=True)

    def originals(self, backups: Iterable[Description]) -> dict[Path, Path]:
        """Returns the campaign that each backup is of, for those whose campaign is in the folder."""
        campaigns = {file.path: describe(file.path) for file in self.campaigns()}
        found = {backup.path: _original(backup, campaigns) for backup in backups}
        return {backup: original for backup, original in found.items() if original}

    def path_for(self, name: str) -> Path:
        """Where a campaign of that name is, or would be, on any system."""
        if not (name := portable_name(name)):
            raise SwodesError("Give the campaign a name.")
        return self.path / f"{name}{SUFFIX}"

    def new_path(self, name: str, *, instead_of: Path | None = None) -> Path:
        path, others = self.path_for(name), (file for file in self.campaigns() if file.path != instead_of)
        if any(other.name.casefold() == path.stem.casefold() for other in others):
            raise SwodesError(f"There is a campaign named {quoted(path.stem)} already. Give another name.")
        return path

    @contextlib.contextmanager
    def draft(self) -> Iterator[Path]:
        """A place to write a campaign that is arriving. It is gone afterwards unless it was kept."""
        draft = self.path / _DRAFT.format(os.urandom(6).hex())
        try:
            draft.touch(mode=0o600, exist_ok=False)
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


def portable_name(name: str) -> str:
    """Returns a name that every system takes for a file. It is empty if nothing of it is left."""
    name = " ".join(_NOT_IN_A_FILE_NAME.sub("-", " ".join(name.split())).split()).strip(". ")
    name = name[:_LONGEST_NAME].encode(errors="replace")[:200].decode(errors="ignore").strip()
    device = _WINDOWS_DEVICE.match(name)
    return f"{device[0]}-{name[device.end() :]}" if device else name


def named(files: list[CampaignFile], name: str) -> Path:
    for file in files:
        if file.name == name:
            return file.path
    raise OutOfDate(f"{quoted(name)} is no longer in the folder.")


def _original(backup: Description, campaigns: Mapping[Path, Description | None]) -> Path | None:
    """Returns the backup's campaign. One that is too damaged to say which it is goes by its name."""
    owners = [one for one in campaigns.values() if one and one.owns(backup)]
    # A download from an older swodes may have any name, and then only its id tells.
    owners = owners or [one for one in campaigns.values() if one and one.id == backup.id]
    if owners:
        return max(owners, key=lambda one: (one.is_at_last_path, one.path.stem == backup.name)).path
    return next((path for path, one in campaigns.items() if not one and path.stem == backup.name), None)


def _files_in(folder: Path) -> list[CampaignFile]:
    files = []
    for path in campaign_files(folder):
        with contextlib.suppress(OSError):
            status = path.stat()
            files.append(CampaignFile(path, status.st_mtime, status.st_size))
    return sorted(files, key=lambda file: file.changed, reverse=True)
