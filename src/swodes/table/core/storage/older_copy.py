"""The copy of a campaign that is kept in `Backups` before it is upgraded to today's version."""

import contextlib
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from swodes.files.safe import file_error, make_private_folder, move_into_place
from swodes.table.core.state import Change
from swodes.table.core.storage.copies import editing_copy, make_into_backup
from swodes.table.core.storage.database import Database
from swodes.table.core.storage.descriptions import Description, backups_of, describe_open
from swodes.table.core.storage.errors import damaged, plain_errors
from swodes.table.core.storage.folders import BACKUPS, BEFORE_UPGRADE, dated_path, new_draft
from swodes.table.core.storage.pruning import make_room
from swodes.table.core.storage.rewriting import Plain, rewrite_campaign
from swodes.table.core.storage.soundness import is_sound

_COPY = "The copy that is kept before an upgrade"


def keep_older_copy(db: Database, path: Path) -> None:
    """Writes a backup that the older swodes can open, unless an earlier attempt has left one."""
    with plain_errors(db.name):
        campaign = describe_open(path, db.sql)
    if not campaign:
        raise damaged(db.name)
    if any(_is_copy_of(campaign, backup) for backup in backups_of(campaign)):
        return
    folder, acted = path.parent / BACKUPS, campaign.last_change / 1e6 or time.time()
    with _draft_in(folder, path) as draft:
        make_room(campaign, path.stat().st_size)
        with plain_errors(_COPY):
            db.sql.execute("VACUUM INTO ?", (str(draft),))
        with editing_copy(draft) as copy:
            make_into_backup(copy)
            _remove_passwords(copy)
        move_into_place(draft, dated_path(folder, path.stem, acted, BEFORE_UPGRADE))


def _is_copy_of(campaign: Description, backup: Description) -> bool:
    return backup.is_from_before_upgrade and backup.changes == campaign.changes and is_sound(backup.path)


@contextlib.contextmanager
def _draft_in(folder: Path, campaign: Path) -> Iterator[Path]:
    try:
        make_private_folder(folder)
        draft = new_draft(campaign, folder)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise file_error(_COPY, "written", error) from error


def _remove_passwords(copy: sqlite3.Connection) -> None:
    """Takes the passwords out of the books' records, where they were before version 4."""

    def without(book: Plain | None) -> Plain | None:
        return book and {name: value for name, value in book.items() if name != "password"}

    def rewrite(changes: list[Change]) -> list[Change]:
        return [
            one._replace(before=without(one.before), after=without(one.after)) if one.kind == "book" else one
            for one in changes
        ]

    if copy.execute("""SELECT 1 FROM events WHERE instr(body, '"password":')""").fetchall():
        rewrite_campaign(copy, lambda latest: rewrite)
