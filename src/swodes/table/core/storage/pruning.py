"""Deletes a campaign's old backups: those past the few that are kept, and those in a new one's way."""

import contextlib
import shutil
import time
from collections.abc import Callable, Iterable

from swodes.rules.limits import MB
from swodes.table.core.storage.descriptions import RESTORED, Description, backups_of
from swodes.table.core.storage.folders import BACKUPS, name_and_time
from swodes.table.core.storage.soundness import is_sound

LATEST, EARLIER_DAYS = 3, 3  # how many are kept

_TIME_TO_TRY = 7 * 24 * 3600  # seconds after a restore for which the backups before it are kept
_ROOM_TO_PLAY = MB  # a backup leaves this much of the disk free


def prune(campaign: Description) -> None:
    """Keeps the latest sound backups, and the last of a few days. One must be up to date."""
    regular = [backup for backup in backups_of(campaign) if not backup.is_from_before_upgrade]
    sound = [backup for backup in regular if is_sound(backup.path)]
    # A rename or a new link makes a backup with no new action, which must not push out an earlier state.
    latest_actions = sorted({backup.last_stamp for backup in sound})[-LATEST:]
    of_actions = _first_of_each(sound, lambda backup: (backup.last_stamp, backup.key))
    of_days = _first_of_each(sound, lambda backup: name_and_time(backup.path)[1].split()[0])
    kept = [backup for backup in of_actions if backup.last_stamp in latest_actions]
    kept += of_days[: EARLIER_DAYS + 1]
    # The GM may have restored the wrong backup, and want to try another.
    restored = int(campaign.settings.get(RESTORED, 0))
    if time.time() < restored / 1e6 + _TIME_TO_TRY:
        kept += [backup for backup in sound if backup.last_change < restored]
    _delete(backup for backup in regular if backup not in kept)


def make_room(campaign: Description, size: int) -> bool:
    """Deletes the oldest backups until `size` fits, but never the last sound one, and none in vain.

    Returns whether it fits. Raises OSError.
    """
    lacking = size + _ROOM_TO_PLAY - shutil.disk_usage(campaign.path.parent / BACKUPS).free
    if lacking <= 0:
        return True
    backups, spare = backups_of(campaign), []
    kept = next((backup for backup in backups if is_sound(backup.path)), None)
    for backup in reversed(backups):
        if lacking > 0 and backup != kept:
            spare.append(backup)
            lacking -= backup.path.stat().st_size
    if lacking <= 0:
        _delete(spare)
    return lacking <= 0


def _first_of_each(
    backups: Iterable[Description], group: Callable[[Description], object]
) -> list[Description]:
    first: dict[object, Description] = {}
    for backup in backups:
        first.setdefault(group(backup), backup)
    return list(first.values())


def _delete(backups: Iterable[Description]) -> None:
    for backup in backups:
        with contextlib.suppress(OSError):
            backup.path.unlink()
