"""What a campaign file or a backup says of itself: whose it is, and how recent. Nothing is changed."""

import contextlib
import os
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from swodes.table.core.storage.errors import SQLITE_ERRORS
from swodes.table.core.storage.folders import BACKUPS, BEFORE_UPGRADE, DELETED, campaign_files, name_and_time
from swodes.table.core.storage.soundness import reading

# The names of settings. A campaign has the first three once a table of version 4 has opened it.
LAST_PATH = "last path"
FIRST_KEY = "first key"  # its `key` until then, which its oldest backups still have
LINKS_CHANGED = "links changed"  # microseconds since 1970, as an event's stamp is
BACKUP_TIME = "backup"  # shown to the GM until they dismiss it
RESTORED = "restored"  # when a backup last took the campaign's place, in microseconds
UNOPENED = "unopened backup"

LAST_STAMP = "SELECT coalesce((SELECT stamp FROM events ORDER BY number DESC LIMIT 1), 0)"


@dataclass(frozen=True)
class Description:
    path: Path
    settings: Mapping[str, str]
    last_stamp: int

    @property
    def id(self) -> str:
        return self.settings["id"]

    @property
    def name(self) -> str:
        """The name that the campaign had when this file was last written."""
        if last_path := self.settings.get(LAST_PATH):
            return PureWindowsPath(last_path).stem  # this reads the path of any system
        # Elsewhere, a time is part of the name: an opened backup has one.
        return name_and_time(self.path)[0] if self.path.parent.name in (BACKUPS, DELETED) else self.path.stem

    @property
    def key(self) -> str:
        """What a campaign has in common with its backups. An older swodes gave copies the same id."""
        return self.id if LAST_PATH in self.settings else f"{self.id} {self.name}"

    @property
    def changes(self) -> tuple[int, int]:
        """The times of the last action and of the last change to a link."""
        changed = self.settings.get(LINKS_CHANGED, "")
        return self.last_stamp, int(changed) if changed.isdecimal() else 0

    @property
    def last_change(self) -> int:
        return max(self.changes)

    @property
    def is_at_last_path(self) -> bool:
        return self.settings.get(LAST_PATH) == path_text(self.path)

    @property
    def is_from_before_upgrade(self) -> bool:
        return BEFORE_UPGRADE in self.path.stem.removeprefix(name_and_time(self.path)[0])

    def owns(self, copy: "Description") -> bool:
        """Returns whether a backup, or a file that was set aside, is of this campaign."""
        return copy.key in (self.key, self.settings.get(FIRST_KEY))


def describe(path: Path) -> Description | None:
    """Returns None for a file that is too damaged to say, or is no campaign."""
    with contextlib.suppress(*SQLITE_ERRORS), reading(path) as sql:
        return describe_open(path, sql)
    return None


def describe_open(path: Path, sql: sqlite3.Connection) -> Description | None:
    settings = {str(name): str(value) for name, value in sql.execute("SELECT name, value FROM settings")}
    (stamp,) = sql.execute(LAST_STAMP).fetchone()
    return Description(path, settings, stamp) if "id" in settings and isinstance(stamp, int) else None


def describe_all(paths: Iterable[Path]) -> list[Description]:
    return list(filter(None, map(describe, paths)))


def backups_of(campaign: Description) -> list[Description]:
    """Returns the campaign's automatic backups, newest first. One that was renamed or played is none."""
    dated = (path for path in campaign_files(campaign.path.parent / BACKUPS) if name_and_time(path)[1])
    own = (copy for copy in describe_all(dated) if campaign.owns(copy) and not copy.is_at_last_path)
    return sorted(own, key=lambda backup: (backup.last_change, backup.path), reverse=True)


def path_text(path: Path) -> str:
    """Returns a file's whole path as text that can be stored."""
    return os.path.realpath(path).encode(errors="replace").decode()
