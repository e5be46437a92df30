"""Automatic backups: a few copies of a campaign in `Backups` beside it, each named for its last change."""

from pathlib import Path

from swodes.files.safe import file_error, make_private, make_private_folder, move_into_place
from swodes.rules.errors import SwodesError
from swodes.table.core.storage.backed_up_books import books_folder, is_book, left_out
from swodes.table.core.storage.descriptions import Description, backups_of, describe_all
from swodes.table.core.storage.folders import BACKUPS, campaign_files, dated_path, new_draft
from swodes.table.core.storage.pruning import make_room, prune
from swodes.table.core.storage.soundness import is_sound
from swodes.table.core.storage.store import Store

_NO_ROOM = "The disk is too full for {}. Free some space."


def back_up(store: Store, *, prunes: bool = True) -> str:
    """Writes a backup, unless a sound one has the last change. Call it from a thread.

    Returns words for what the new backup lacks, if a stored file could not be read.
    """
    campaign = store.description()
    if not (store.path and campaign.last_stamp):
        return ""
    folder, backups, lacks = campaign.path.parent / BACKUPS, backups_of(campaign), ""
    try:
        make_private_folder(folder)
        make_private(*(backup.path for backup in backups))
        if not any(_is_up_to_date(backup, campaign) for backup in backups):
            lacks = _write_backup(store, campaign, folder)
        if prunes:
            prune(campaign)
        _keep_books(store, campaign, folder)
    except OSError as error:
        raise file_error("The backup", "written", error) from error
    return lacks


def _is_up_to_date(backup: Description, campaign: Description) -> bool:
    return backup.changes == campaign.changes and not backup.is_from_before_upgrade and is_sound(backup.path)


def _write_backup(store: Store, campaign: Description, folder: Path) -> str:
    pictures = sum(size for file, size in dict(store.files.sizes).items() if not is_book(file))
    if not make_room(campaign, store.memory.size() + pictures):
        raise SwodesError(_NO_ROOM.format("another"))
    draft = new_draft(campaign.path, folder)
    try:
        lacks = store.copier().write_backup(draft, with_books=False)
        if not is_sound(draft):
            raise SwodesError("It was damaged as it was written, so the disk may be failing.")
        move_into_place(draft, dated_path(folder, campaign.path.stem, campaign.last_change / 1e6))
    finally:
        draft.unlink(missing_ok=True)
    return lacks


def _keep_books(store: Store, campaign: Description, folder: Path) -> None:
    """Copies each book that a backup has left out, once, and deletes those that no backup needs now."""
    books, sizes = books_folder(folder, campaign.settings), dict(store.files.sizes)
    backups = filter(campaign.owns, describe_all(campaign_files(folder)))  # also any that the GM has renamed
    needed = {file for backup in backups for file in left_out(backup.settings)}
    held = {path.name for path in books.glob("*") if is_book(path.name)}
    for file in held - needed:
        (books / file).unlink()
    for file in (needed & sizes.keys()) - held:
        if not make_room(campaign, sizes[file]):
            raise SwodesError(_NO_ROOM.format("its books, though all else is in it"))
        make_private_folder(books.parent)
        make_private_folder(books)
        _copy_book(store, file, sizes[file], new_draft(campaign.path, folder), books)


def _copy_book(store: Store, file: str, size: int, draft: Path, books: Path) -> None:
    """Copies a book unless it is damaged, which its card on Books tells the GM."""
    try:
        for parts in store.copier().sources(file):
            with draft.open("wb") as copy:
                copy.writelines(parts)
            if draft.stat().st_size == size:
                move_into_place(draft, books / file)
                return
    finally:
        draft.unlink(missing_ok=True)
