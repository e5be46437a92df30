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
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks.kills import kill_under_load
from swodes.files import safe
from swodes.rules.errors import SwodesError
from swodes.table.core.seat import GM
from swodes.table.core.storage import backups, database
from swodes.table.core.storage.stored_files import in_parts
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
        campaign.store._db.sql.execute("PRAGMA max_page_count = 1")  # no larger than it is
        with pytest.raises(SwodesError, match="disk is full"):
            campaign.do(GM, "same", members.add_member, long)
        assert campaign.snapshot() == campaign.replayed() == before
        campaign.store._db.sql.execute("PRAGMA max_page_count = 100000")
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


def test_an_upload_that_never_finished_is_dropped(path):
    with contextlib.closing(open_campaign(path)) as campaign:
        campaign.store.files._write_part("half", 0, b"...")
    with contextlib.closing(open_campaign(path)) as campaign:
        assert not list(campaign.store.files.parts("half"))


def test_a_file_that_fails_halfway_leaves_no_part(path):
    def parts():
        yield b"first"
        raise SwodesError("The disk is full.")

    with contextlib.closing(open_campaign(path)) as campaign:
        with pytest.raises(SwodesError, match="full"):
            asyncio.run(campaign.store.files.add("half", parts()))
        assert not list(campaign.store.files.parts("half"))


def test_play_goes_on_during_a_backup_and_the_copy_has_it_all(path, monkeypatch):
    with contextlib.closing(open_campaign(path)) as campaign:
        add(campaign, character("Bo", notes="x" * 3_000_000))
        rolls = []

        def roll_meanwhile(_):
            thread = threading.Thread(
                target=lambda: rolls.append(campaign.do(GM, None, rolling.roll_level, 3))
            )
            thread.start()
            thread.join(10)

        monkeypatch.setattr(database, "time", SimpleNamespace(sleep=roll_meanwhile, strftime=str))
        campaign.store.draft_backup().rename(path.with_name("copy"))
        with contextlib.closing(open_campaign(path.with_name("copy"))) as copy:
            assert len(rolls) > 3
            assert set(rolls[:-1]) <= log_of(copy, GM).keys()  # the last came after its last page
            assert copy.snapshot() == copy.replayed()


def test_closing_the_table_ends_a_backup(path, monkeypatch):
    campaign = open_campaign(path)
    add(campaign, character("Bo", notes="x" * 3_000_000))
    monkeypatch.setattr(database, "time", SimpleNamespace(sleep=lambda _: campaign.close()))
    with pytest.raises(SwodesError):
        campaign.store.draft_backup()
    open_campaign(path).close()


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


def rolls_in(path):
    with contextlib.closing(open_campaign(path)) as campaign:
        return len(log_of(campaign, GM))


@pytest.mark.skipif(os.name != "posix", reason="Windows lets nothing replace an open file")
@pytest.mark.parametrize("harm", [os.replace, lambda older, path: path.unlink()], ids=["replaced", "removed"])
@pytest.mark.parametrize("acts_again", [True, False])
def test_a_file_taken_from_under_the_table_stops_confirming_and_loses_nothing(path, harm, acts_again):
    older = Path(shutil.copy(path, path.with_name("older")))
    with contextlib.closing(open_campaign(path)) as campaign:
        campaign.do(GM, None, rolling.roll_level, 3)
        harm(older, path)
        for _ in range(2 * acts_again):
            with pytest.raises(SwodesError, match=r"stopped saving.*\(rescued\)"):
                campaign.do(GM, None, rolling.roll_level, 3)
    (rescued,) = path.parent.glob("*rescued*")
    assert rolls_in(rescued) == 4
    assert not path.exists() or rolls_in(path) == 3


@pytest.mark.skipif(os.name != "posix", reason="Windows lets nothing write to a locked file")
def test_a_file_overwritten_in_place_stops_confirming_and_is_not_written_to(path):
    older = shutil.copy(path, path.with_name("older"))
    with contextlib.closing(open_campaign(path)) as campaign:
        campaign.do(GM, None, rolling.roll_level, 3)
        subprocess.run(["cp", "-p", older, path], check=True)
        with pytest.raises(SwodesError, match=r"overwritten.*stopped saving"):
            campaign.do(GM, None, rolling.roll_level, 3)
    assert path.read_bytes() == Path(older).read_bytes()


def test_a_file_whose_time_alone_was_changed_plays_on(path):
    with contextlib.closing(open_campaign(path)) as campaign:
        os.utime(path, (1, 1))
        campaign.do(GM, None, rolling.roll_level, 3)
    assert rolls_in(path) == 4


def test_a_write_reaches_the_disk_itself_on_a_mac(path):
    with contextlib.closing(open_campaign(path)) as campaign:
        assert campaign.store._db.value("PRAGMA fullfsync") == 1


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


def test_compacting_keeps_all_that_stands_and_each_file_that_any_record_names(path):
    with contextlib.closing(open_campaign(path)) as campaign:
        store, files = campaign.store, {name: campaign.new_id() for name in ("kept", "removed", "arriving")}
        for name, file in files.items():
            asyncio.run(store.files.add(file, in_parts(name.encode() * 300_000)))
        add(campaign, character("Bo", notes=files["kept"]))
        add(campaign, character("Cy", notes=files["removed"]))
        campaign.undo(GM, None)
        first = campaign.do(GM, "again", rolling.roll_level, 3)
        before, size = campaign.snapshot(), path.stat().st_size
        assert store.removed_size() == 2_100_000
        store.compact()
        assert size - path.stat().st_size > 2_000_000
        assert campaign.do(GM, "again", rolling.roll_level, 3) == first
        assert campaign.snapshot() == campaign.replayed() == before
        assert not campaign.history()
        assert [bool(store.files.read(file)) for file in files.values()] == [True, False, True]
    with contextlib.closing(open_campaign(path)) as campaign:
        assert campaign.snapshot() == before
        assert campaign.store.files.read(files["kept"]) == b"kept" * 300_000


def test_a_backup_that_a_kill_cut_short_is_removed_at_the_next_opening(path):
    path.with_name(f".{path.name}.0123abcd.tmp").write_text("half of a book")
    open_campaign(path).close()
    assert list(path.parent.iterdir()) == [path]


def test_automatic_backups_keep_the_latest_few_and_the_last_of_some_earlier_days(path, tmp_path):
    folder = tmp_path / "Backups"
    folder.mkdir()
    old = [f"{path.stem} 2001-01-0{day} {hour}.00.00.swodes" for day in range(1, 6) for hour in (19, 20, 21)]
    anothers = f"{path.stem} 2 2001-01-01 19.00.00.swodes"
    for name in [*old, anothers]:
        (folder / name).touch()
    with contextlib.closing(open_campaign(path)) as campaign:
        backups.back_up(campaign.store, folder)
    *kept, newest = sorted(file.name for file in folder.iterdir())
    assert kept == [anothers, old[8], old[11], old[13], old[14]]
    assert rolls_in(folder / newest) == 3
