"""The names of all that lies beside a campaign's file: its journal, drafts, backups and deleted campaigns."""

import contextlib
import glob
import os
import re
import tempfile
import time
from pathlib import Path

from swodes.files.safe import unused_path

SUFFIX = ".swodes"
BACKUPS, DELETED = "Backups", "Deleted"
BEFORE_UPGRADE = " before upgrade"

_DATED = re.compile(rf"(?s)(.+) (\d{{4}}-\d\d-\d\d \d\d\.\d\d\.\d\d)(?:{BEFORE_UPGRADE})?(?: \d+)?")


def campaign_files(folder: Path) -> list[Path]:
    with contextlib.suppress(OSError):
        return sorted(folder.glob(f"[!.]*{SUFFIX}"))
    return []


def journal_of(path: Path) -> Path:
    """Returns where SQLite keeps a file's journal. Except on Windows, it follows a link to the file."""
    return Path(f"{path if os.name == 'nt' else os.path.realpath(path)}-journal")


def dated_path(folder: Path, name: str, seconds: float, ending: str = "") -> Path:
    """Returns a free path for a campaign as it was at that time. It is never that of a hidden file."""
    when = time.strftime("%Y-%m-%d %H.%M.%S", time.localtime(seconds))
    return unused_path(folder / f"{name.lstrip('.')} {when}{ending}{SUFFIX}")


def name_and_time(path: Path) -> tuple[str, str]:
    """Returns the campaign's name and the time in a path from `dated_path`. Any other has no time."""
    found = _DATED.fullmatch(path.stem)
    return (found[1], found[2]) if found else (path.stem, "")


def new_draft(campaign: Path, folder: Path | None = None) -> Path:
    """Makes an empty private file, which `remove_drafts` deletes if it is left. Raises OSError."""
    draft = (folder or campaign.parent) / f".{campaign.name}.{os.urandom(4).hex()}.tmp"
    draft.touch(mode=0o600, exist_ok=False)
    return draft


def remove_drafts(campaign: Path) -> None:
    """Deletes the campaign's copies that were cut short, since they hold the books and the secrets."""
    pattern = f".{glob.escape(campaign.name)}.{'[0-9a-f]' * 8}.tmp"
    for folder in (campaign.parent, campaign.parent / BACKUPS, Path(tempfile.gettempdir())):
        with contextlib.suppress(OSError):
            for draft in [*folder.glob(f"{pattern}-journal"), *folder.glob(pattern)]:
                draft.unlink()
