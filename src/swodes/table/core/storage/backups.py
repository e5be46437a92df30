"""Automatic backups: a few copies of a campaign, each named for the time of its last action."""

import contextlib
import glob
import time
from pathlib import Path

from swodes.files.safe import file_error, move_into_place
from swodes.table.core.storage.store import Store

LATEST, EARLIER_DAYS = 3, 3  # how many are kept

_TIME = "%Y-%m-%d %H.%M.%S"
_TIME_PATTERN = "????-??-?? ??.??.??"


def back_up(store: Store, folder: Path) -> None:
    """Writes a backup, unless the latest one already has the last action. Call it from a thread."""
    assert store.path
    name, suffix = store.path.stem, store.path.suffix
    if store.fault() or not (last := store.events(most=1)):
        return
    acted = last[0].stamp / 1e6
    path = folder / f"{name} {time.strftime(_TIME, time.localtime(acted))}{suffix}"
    if path.exists() and path.stat().st_mtime > acted + 2:  # some disks keep time only to two seconds
        return
    draft = store.draft_backup()
    try:
        folder.mkdir(exist_ok=True)
        move_into_place(draft, path)
    except OSError as error:
        raise file_error("The backup", "written", error) from error
    finally:
        draft.unlink(missing_ok=True)
    for old in _surplus(sorted(folder.glob(f"{glob.escape(name)} {_TIME_PATTERN}{suffix}"), reverse=True)):
        if old != path:
            with contextlib.suppress(OSError):
                old.unlink()


def _surplus(newest_first: list[Path]) -> list[Path]:
    """Returns the backups to delete. The latest few are kept, and the last of each of a few earlier days."""
    last_of_day: dict[str, Path] = {}
    for path in newest_first:
        last_of_day.setdefault(path.stem.split()[-2], path)
    kept = {*newest_first[:LATEST], *list(last_of_day.values())[: EARLIER_DAYS + 1]}
    return [path for path in newest_first if path not in kept]
