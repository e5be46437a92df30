"""Renames, deletes and restores the campaigns of the app's folder. None is ever destroyed.

Each of these may take long, so call it from a thread. The campaign must not be open.
"""

import contextlib
import time
from pathlib import Path, PurePosixPath

from swodes.files.safe import file_error, make_private, make_private_folder, move_into_place, unused_path
from swodes.rules.errors import SwodesError
from swodes.table.core.storage.database import Database
from swodes.table.core.storage.descriptions import UNOPENED, Description, describe, describe_all
from swodes.table.core.storage.errors import Damaged, InUse, StorageError
from swodes.table.core.storage.folders import BACKUPS, dated_path, journal_of, name_and_time, remove_drafts
from swodes.table.core.storage.store import Store
from swodes.table.features import open_campaign
from swodes.table.seats.identity import settle_identity
from swodes.web.home.folder import CampaignFolder
from swodes.web.home.ports import own_port


def rename(path: Path, new_path: Path) -> None:
    _settle(path)  # a campaign of an older swodes has its port and cookie only by its name until then
    _move(path, new_path)
    _settle(new_path)


def delete(folder: CampaignFolder, path: Path) -> Path:
    """Moves a campaign to the deleted ones, even if it is damaged, and returns where it is now."""
    try:
        Database(path).close()  # this finishes an interrupted write
    except InUse:
        raise
    except StorageError:
        pass
    remove_drafts(path)
    deleted = dated_path(folder.deleted_path, path.stem, time.time())
    _move(path, deleted)
    return deleted


def bring_back(folder: CampaignFolder, deleted: Path) -> None:
    _move(deleted, unused_path(folder.path_for(name_and_time(deleted)[0])))


def restored_in_place_of(folder: CampaignFolder, deleted: Path) -> Path | None:
    """Returns the campaign that is this deleted one at another time, unless the deleted one is damaged."""
    own = describe(deleted)
    same = (
        other for other in describe_all(file.path for file in folder.campaigns()) if own and other.owns(own)
    )
    return next((other.path for other in same if not is_damaged(deleted)), None)


def check_backup(draft: Path, name: str) -> Description:
    """Upgrades the copy of a backup, and returns what it said of itself before. `name` is its file's."""
    before = describe(draft)
    try:
        with contextlib.closing(Store(draft, is_copy=True)) as store:
            store.set(UNOPENED, "yes")
            before = before or store.description()
    except SwodesError as error:
        raise SwodesError(str(error).replace(draft.name, name)) from error
    return Description(Path(BACKUPS, PurePosixPath(name).name), before.settings, before.last_stamp)


def is_damaged(path: Path) -> bool:
    try:
        Database(path).close()
    except StorageError as error:
        return isinstance(error, Damaged)
    return False


def take_place(folder: CampaignFolder, draft: Path, original: Path) -> None:
    """Puts a backup where its campaign is, and that campaign among the deleted ones."""
    deleted = delete(folder, original)
    try:
        move_into_place(draft, original)
    except OSError:
        _move(deleted, original)
        raise


def _settle(path: Path) -> None:
    with contextlib.closing(open_campaign(path)) as campaign:
        settle_identity(campaign)
        own_port(campaign)


def _move(path: Path, target: Path) -> None:
    journal = journal_of(path)
    try:
        make_private_folder(target.parent)
        path.rename(target)
        if journal.exists():
            journal.rename(journal_of(target))
    except OSError as error:
        raise file_error(path.name, "moved", error) from error
    make_private(target, journal_of(target))
