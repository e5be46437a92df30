"""Which campaign a file is, when a table opens it: the same as before, a restored backup, or a second copy.

A campaign's id, cookie, port and links stay with it through a rename and a restore. A copy of a campaign
that still exists is a new campaign, with none of them.
"""

import contextlib
import hashlib
import json
import secrets
import time
import zlib
from collections.abc import Mapping
from pathlib import Path

from swodes.files.safe import identity
from swodes.table.core.campaign import Campaign
from swodes.table.core.seat import GM, Seat
from swodes.table.core.storage.descriptions import (
    BACKUP_TIME,
    FIRST_KEY,
    LAST_PATH,
    RESTORED,
    UNOPENED,
    Description,
    describe_all,
    path_text,
)
from swodes.table.core.storage.errors import SQLITE_ERRORS
from swodes.table.core.storage.folders import BACKUPS, DELETED, campaign_files
from swodes.table.core.storage.schema import new_secret
from swodes.table.core.storage.serialisation import from_plain
from swodes.table.core.storage.soundness import can_be_opened, is_in_use, reading
from swodes.table.seats.commands import replace_every_link, take_seats

COOKIE, PORT = "cookie", "port"  # settings
COPY_OF = "copy of"  # a setting: the name of the original, shown to the GM until they dismiss it

_KEPT_BY_A_RESTORE = ("id", COOKIE, PORT, FIRST_KEY, "link_key", "invitation")


def settle_identity(campaign: Campaign) -> None:
    """Gives a campaign the identity and the links that it is to be played with. Call it before serving."""
    store, own = campaign.store, campaign.store.description()
    is_backup, later = _is_unopened_backup(own), _latest_copy(own)
    changed = {} if LAST_PATH in own.settings else {COOKIE: _cookie_name(own), FIRST_KEY: own.key}
    has_later_id = later and later.id != own.id  # an older swodes gave copies one id, and this one lost it
    if not has_later_id and (original := _original(own, is_backup)):
        # Copies that an older swodes played side by side each have players already.
        is_played = not (is_backup or LAST_PATH in own.settings)
        changed |= {"id": secrets.token_hex(4)} if is_played else _as_new_campaign(campaign, original)
    elif later:
        changed |= _take_links(campaign, later)
    elif is_backup:
        changed["secret"] = new_secret()
    if changed or not own.is_at_last_path:
        store.change_links(
            {**changed, LAST_PATH: path_text(own.path)}, after=later.last_change if later else 0
        )
    store.unset(UNOPENED)


def _is_unopened_backup(own: Description) -> bool:
    if UNOPENED in own.settings or LAST_PATH in own.settings:
        return UNOPENED in own.settings
    # An older swodes only dated a backup, to the minute, and the date stayed when it was played on.
    last_played = time.strftime("%Y-%m-%d %H:%M", time.localtime(own.last_stamp / 1e6))
    return own.settings.get(BACKUP_TIME, "") >= last_played


def _cookie_name(own: Description) -> str:
    """Returns the name that an older swodes gave this file's cookie, so that its players keep theirs."""
    key = own.settings["link_key"].encode()
    return (
        f"swodes-{own.id}-{hashlib.blake2s(path_text(own.path).encode(), key=key, digest_size=4).hexdigest()}"
    )


def _original(own: Description, is_backup: bool) -> Description | None:
    """Returns another file, in the same folder or where this one was, with a better right to the id."""
    paths = [*campaign_files(own.path.parent), *map(Path, filter(None, [own.settings.get(LAST_PATH)]))]
    for other in describe_all(path for path in paths if identity(path) != identity(own.path)):
        if other.id != own.id or _is_unopened_backup(other):
            continue
        if other.is_at_last_path:
            comes_first = not own.is_at_last_path or is_backup or other.changes[1] > own.changes[1]
        else:
            comes_first = is_backup and not own.is_at_last_path and other.name != own.path.stem
        if comes_first and _can_be_played(other.path):
            return other
    return None


def _can_be_played(path: Path) -> bool:
    if is_in_use(path):
        return True
    with contextlib.suppress(*SQLITE_ERRORS), reading(path) as sql:
        return can_be_opened(sql)
    return False


def _as_new_campaign(campaign: Campaign, original: Description) -> dict[str, str]:
    """Signs every player out, and returns the settings of a campaign that shares nothing with another."""
    campaign.do(GM, None, replace_every_link)
    new_id = secrets.token_hex(4)
    return {
        **{name: new_secret() for name in ("secret", "link_key", "invitation")},
        "id": new_id,
        COOKIE: f"swodes-{new_id}-{secrets.token_hex(4)}",
        PORT: "",
        FIRST_KEY: "",
        COPY_OF: original.path.stem,
    }


def _latest_copy(own: Description) -> Description | None:
    """Returns the newest file that holds this campaign as it was later, if there is one."""
    folders = (own.path.parent / name for name in ("", BACKUPS, DELETED))
    copies = describe_all(path for folder in folders for path in campaign_files(folder))
    later = (copy for copy in copies if copy.last_change > own.last_change and _is_same_campaign(own, copy))
    readable = (copy for copy in later if _seats_in(copy.path) is not None)
    return max(readable, key=lambda copy: copy.last_change, default=None)


def _is_same_campaign(own: Description, copy: Description) -> bool:
    if LAST_PATH in own.settings:
        return own.owns(copy)
    first_id = copy.settings.get(FIRST_KEY, copy.id).partition(" ")[0]
    return first_id == own.id and copy.name == own.name


def _take_links(campaign: Campaign, later: Description) -> Mapping[str, str]:
    """Gives a restored campaign the players that it had later, and returns the settings for their links."""
    campaign.do(GM, None, take_seats, _seats_in(later.path) or [])
    kept = {name: later.settings[name] for name in _KEPT_BY_A_RESTORE if name in later.settings}
    return {**kept, "secret": new_secret(), RESTORED: str(time.time_ns() // 1000)}


def _seats_in(path: Path) -> list[Seat] | None:
    """Returns the seats in another file, or None if they are damaged."""
    with contextlib.suppress(*SQLITE_ERRORS), reading(path) as sql:
        rows = sql.execute("SELECT id, body, crc FROM records WHERE kind = ?", (Seat.KIND,)).fetchall()
        if all(zlib.crc32(f"{Seat.KIND} {key}{body}".encode()) == crc for key, body, crc in rows):
            return [from_plain(Seat, json.loads(body)) for _, body, _ in rows]
    return None
