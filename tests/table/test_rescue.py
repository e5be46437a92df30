"""A campaign whose file is taken or overwritten during play is rescued from memory."""

import os
import shutil
import subprocess

import pytest

from swodes.rules.errors import SwodesError
from swodes.table.core.seat import GM
from swodes.table.core.storage.backups import back_up
from swodes.table.core.storage.copies import LACKS
from swodes.table.seats.commands import seat_of
from swodes.table.seats.identity import settle_identity
from tests.table.harm import add_file, opened, played, posix_only, roll, snapshot
from tests.table.party import seat_player

pytestmark = posix_only


def overwrite(source, path):
    subprocess.run(["cp", "-p", source, path], check=True)


def overwrite_with(content):
    def harm(older, path):
        older.write_bytes(content)
        overwrite(older, path)

    return harm


HARMS = {
    "replaced": os.replace,
    "removed": lambda older, path: path.unlink(),
    "overwritten by an older copy": overwrite,
    "overwritten by another campaign": lambda older, path: overwrite(played(path.with_name("other")), path),
    "overwritten by text": overwrite_with(b"Blaster 4D\n" * 90_000),
    "emptied": overwrite_with(b""),
    "cut short": lambda older, path: os.truncate(path, path.stat().st_size - 20_000),
}


@pytest.fixture
def path(tmp_path):
    return played(tmp_path / "Friday.swodes")


@pytest.mark.parametrize("harm", HARMS.values(), ids=HARMS)
@pytest.mark.parametrize("acts_again", [True, False])
def test_the_rescue_and_a_download_hold_all_that_was_confirmed(path, harm, acts_again):
    older = shutil.copy(path, path.with_name("older"))
    with opened(path) as campaign:
        files = dict([add_file(campaign, 50_000), add_file(campaign, 50_000, is_book=True)])
        back_up(campaign.store)
    with opened(path) as campaign:
        files |= [add_file(campaign, 50_000)]
        roll(campaign, 40)
        confirmed, events = campaign.snapshot(), campaign.store.events()
        harm(older, path)
        written = path.exists() and subprocess.check_output(["cat", path])
        for _ in range(2 * acts_again):
            with pytest.raises(SwodesError, match=r"stopped saving.*\(rescued\).swodes\. Close"):
                roll(campaign)
        assert campaign.snapshot() == confirmed
        download = campaign.store.draft_backup().rename(path.with_name("download"))
    assert (path.exists() and path.read_bytes()) == written
    for copy in (download, *path.parent.glob("*rescued*")):
        with opened(copy) as rescued:
            assert (rescued.snapshot(), rescued.store.events()) == (confirmed, events)
            assert {file: rescued.store.files.read(file) for file in files} == files
            rescued.undo(GM, None)
    assert len(list(path.parent.glob("*rescued*"))) == 1


def test_both_say_what_they_lack(path):
    older = path.with_name("older")
    with opened(path) as campaign:
        still_there, data = add_file(campaign, 1000)
    shutil.copy(path, older)
    with opened(path) as campaign:
        for is_book in (True, False, False):
            add_file(campaign, 1000, is_book=is_book)
    with opened(path) as campaign:
        overwrite(older, path)
        assert "except 1 book and 2 pictures that could not be read" in campaign.store.fault()
        download = campaign.store.draft_backup().rename(path.with_name("download"))
    for copy in (download, path.with_stem("Friday (rescued)")):
        with opened(copy) as rescued:
            assert rescued.store.settings[LACKS] == "1 book and 2 pictures"
            assert rescued.store.files.read(still_there) == data


@pytest.mark.parametrize("order", [1, -1])
def test_the_rescue_keeps_the_players_links_whichever_file_is_opened_first(path, order):
    with opened(path) as campaign:
        settle_identity(campaign)
        seat, secret = seat_player(campaign, "Pat")
    older = shutil.copy(path, path.with_name("older"))
    with opened(path) as campaign:
        roll(campaign)
        overwrite(older, path)
    for file, expected in [(path, None), (path.with_stem("Friday (rescued)"), seat)][::order]:
        with opened(file) as campaign:
            settle_identity(campaign)
            assert seat_of(campaign, secret) == expected


def test_a_backup_of_this_very_moment_is_not_taken_for_the_file(path):
    with opened(path) as campaign:
        backup = campaign.store.draft_backup().rename(path.with_name("backup"))
        overwrite(backup, path)
        with pytest.raises(SwodesError, match="overwritten"):
            roll(campaign)
    assert snapshot(path) == snapshot(backup)


def test_a_file_whose_time_alone_was_changed_plays_on(path):
    with opened(path) as campaign:
        os.utime(path, (1, 1))
        roll(campaign)
    assert len(snapshot(path)["log"]) == 4
