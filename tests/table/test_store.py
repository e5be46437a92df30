"""The campaign file: kept whole, and refused untouched."""

import asyncio
import contextlib
import errno
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from benchmarks.kills import kill_under_load
from swodes.files import safe
from swodes.rules.errors import SwodesError
from swodes.table.core.seat import GM
from swodes.table.features import open_campaign
from swodes.table.members import commands as members
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.view import log_of
from tests.table.party import add, character, new_campaign


@pytest.fixture
def path(tmp_path):
    path = tmp_path / ("Friday #1%3F.swodes" if sys.platform == "win32" else "Friday #1?.swodes")
    with contextlib.closing(new_campaign(path)) as campaign:
        ash = add(campaign, character())
        for _ in range(3):
            campaign.do(GM, None, rolling.roll_skill, ash, "blaster")
    return path


def sql(path, script):
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_it_reopens_exactly_there_and_is_one_file(path):
    with contextlib.closing(open_campaign(path)) as campaign:
        assert campaign.snapshot() == campaign.replayed()
        assert [member.character for member in campaign.state.party.values()] == [character()]
        assert len(log_of(campaign, GM)) == 3
    assert list(path.parent.iterdir()) == [path]


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-5000])


def another_database(path):
    path.unlink()
    sql(path, "CREATE TABLE notes (text)")


def swap(old, new):
    return lambda path: path.write_bytes(path.read_bytes().replace(old, new))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: sql(path, "PRAGMA user_version = 99"), "version 99, from a newer swodes"),
        (cut_short, "damaged"),
        (lambda path: path.write_bytes(b""), "not a swodes campaign"),
        (lambda path: path.write_text("Blaster 4D\n" * 200), "not a swodes campaign"),
        (another_database, "not a swodes campaign"),
        (lambda path: sql(path, "DROP TABLE log"), "damaged"),
        (lambda path: sql(path, "UPDATE records SET id = 'other'"), "damaged"),
        (swap(b'"skill_points":15', b'"skill_points":75'), "damaged"),
        (swap(b'"Blaster",9', b'"Blaster",8'), "damaged"),
        (swap(b"Verrow", b"Verr\xff\xfe"), "damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_untouched(path, harm, message):
    harm(path)
    before = path.read_bytes()
    with pytest.raises(SwodesError, match=f"Friday.*{message}"):
        open_campaign(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_second_opening_is_refused_and_the_first_goes_on(path):
    with contextlib.closing(open_campaign(path)) as campaign:
        with pytest.raises(SwodesError, match="already open"):
            open_campaign(path)
        campaign.do(GM, None, rolling.roll_level, 3)
    open_campaign(path).close()


def test_a_full_disk_refuses_the_action_and_play_goes_on_once_there_is_room(path):
    with contextlib.closing(open_campaign(path)) as campaign:
        before, long = campaign.snapshot(), character(notes="x" * 100_000)
        campaign.store.db.sql.execute("PRAGMA max_page_count = 1")  # no larger than it is
        with pytest.raises(SwodesError, match="disk is full"):
            campaign.do(GM, "same", members.add_member, long)
        assert campaign.snapshot() == campaign.replayed() == before
        campaign.store.db.sql.execute("PRAGMA max_page_count = 100000")
        campaign.do(GM, "same", members.add_member, long)
        assert len(campaign.state.party) == 2


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
def test_a_write_that_the_system_cuts_short_leaves_the_old_data_whole(path):
    script = """if True:
        import os, resource, sys
        from pathlib import Path
        from swodes import SwodesError
        from tests.table.party import add, character, new_campaign
        campaign = new_campaign(Path(sys.argv[1]))
        resource.setrlimit(resource.RLIMIT_FSIZE, (os.path.getsize(sys.argv[1]) + 10_000,) * 2)
        try:
            add(campaign, character(notes="x" * 100_000))
        except SwodesError as error:
            print(error, len(campaign.state.party))
    """
    root = Path(__file__).parents[2]
    said = subprocess.check_output([sys.executable, "-c", script, path], text=True, cwd=root)
    assert "disk is full" in said
    assert said.split()[-1] == "1"
    with contextlib.closing(open_campaign(path)) as campaign:
        assert (len(campaign.state.party), len(log_of(campaign, GM))) == (1, 3)


@contextlib.contextmanager
def bound_by_permissions():
    """Root may write anywhere, so as root the test gives up that right for a moment."""
    if root := os.geteuid() == 0:
        os.seteuid(65534)
    try:
        yield
    finally:
        if root:
            os.seteuid(0)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o555, 0o666), (0o777, 0o444)])
def test_a_read_only_folder_or_file_is_refused_at_the_start(path, folder_mode, file_mode):
    with tempfile.TemporaryDirectory() as name:
        copy = Path(shutil.copy(path, name))
        copy.chmod(file_mode)
        copy.parent.chmod(folder_mode)
        with bound_by_permissions():
            with pytest.raises(SwodesError, match="read-only"):
                open_campaign(copy)
            if folder_mode == 0o555:
                with pytest.raises(SwodesError, match="read-only"):
                    open_campaign(copy.with_name("new.swodes"))
        assert copy.read_bytes() == path.read_bytes()


def test_a_file_that_fails_halfway_leaves_no_part(path):
    def parts():
        yield b"first"
        raise SwodesError("The disk is full.")

    with contextlib.closing(open_campaign(path)) as campaign:
        with pytest.raises(SwodesError, match="full"):
            asyncio.run(campaign.store.files.add("half", parts()))
        assert not list(campaign.store.files.parts("half"))


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_to_nothing_is_refused_and_makes_no_file(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "unplugged")
    with pytest.raises(SwodesError, match="link to a file that has gone"):
        open_campaign(tmp_path / "link")
    assert not (tmp_path / "unplugged").exists()


def test_kills_under_load_lose_no_confirmed_action():
    result = kill_under_load(5)
    assert result.confirmed >= 3
    assert (result.kills, result.lost, result.inconsistent, result.copies_left) == (5, 0, 0, 0)


def test_a_write_reaches_the_disk_itself_on_a_mac(path):
    with contextlib.closing(open_campaign(path)) as campaign:
        assert campaign.store.db.value("PRAGMA fullfsync") == 1


def test_a_rename_is_tried_again_while_a_virus_scanner_holds_the_file(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(errno.EACCES, "in use")] * 2, Path.replace

    def held(draft, target):
        if refusals:
            raise refusals.pop()
        replace(draft, target)

    monkeypatch.setattr(safe, "_RENAME_WAITS", (0, 0, 0))
    monkeypatch.setattr(Path, "replace", held)
    safe.write_whole(tmp_path / "a", b"new")
    refusals += [PermissionError(errno.EACCES, "in use")] * 4
    with pytest.raises(SwodesError, match="open in another program"):
        safe.write_whole(tmp_path / "a", b"newer", replace=True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_a_backup_that_a_kill_cut_short_is_removed_at_the_next_opening(path):
    path.with_name(f".{path.name}.0123abcd.tmp").write_text("half of a book")
    open_campaign(path).close()
    assert list(path.parent.iterdir()) == [path]
