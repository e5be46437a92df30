"""The journal of an interrupted write is played into its own file, and into no other."""

import shutil

import pytest

from swodes.rules.errors import SwodesError
from swodes.table.core.storage.descriptions import describe
from swodes.table.core.storage.folders import journal_of
from tests.table.harm import add_file, in_another_process, opened, played, roll, snapshot
from tests.table.sample_campaign import restore_sample

# With so small a cache, the changes reach the file before the kill.
_HALF_A_WRITE = """
        sql.execute("PRAGMA cache_size = 1")
        for table in ("log", "records", "events"):
            sql.execute(f"UPDATE {table} SET body = body || hex(zeroblob({sys.argv[2]}))")
        os._exit(9)
"""
_TODAY = """
    from swodes.table.features import open_campaign
    with open_campaign(pathlib.Path(sys.argv[1])).store.transaction() as sql:"""
_OLDER = """
    import sqlite3
    with sqlite3.connect(sys.argv[1]) as sql:"""

writers = pytest.mark.parametrize("writer", [_TODAY, _OLDER], ids=["today", "an older swodes"])
sizes = pytest.mark.parametrize("size", [1000, 50_000])


def kill_in_mid_write(path, writer=_TODAY, size=50_000):
    before = path.read_bytes()
    assert in_another_process(writer + _HALF_A_WRITE, path, size).returncode == 9
    assert path.read_bytes() != before
    assert journal_of(path).read_bytes()[0]


@pytest.fixture
def path(tmp_path):
    return played(tmp_path / "Friday.swodes")


def backup(path):
    with opened(path) as campaign:
        return campaign.store.draft_backup().rename(path.with_name("other"))


def plain_copy(path):
    return shutil.copy(path, path.with_name("other"))


def another_campaign(path):
    return played(path.with_name("other"))


def older_version(path):
    return restore_sample(2, path.with_name("other"))


@writers
@sizes
@pytest.mark.parametrize("make_other", [backup, plain_copy, another_campaign, older_version])
def test_a_file_copied_over_a_killed_campaign_opens_as_it_is(path, make_other, writer, size):
    other = make_other(path)
    with opened(path) as campaign:
        add_file(campaign, 100_000)
        roll(campaign, 30)
    kill_in_mid_write(path, writer, size)
    journal = journal_of(path).read_bytes()
    shutil.copyfile(other, path)
    assert snapshot(path) == snapshot(path.with_name("other"))
    assert [stray.read_bytes() for stray in path.parent.glob("*stray*")] == [journal]


@writers
@sizes
@pytest.mark.parametrize("is_moved", [False, True])
def test_its_own_journal_is_played_wherever_the_two_are_copied(path, writer, size, is_moved):
    confirmed = snapshot(path)
    kill_in_mid_write(path, writer, size)
    if is_moved:
        path = shutil.copytree(path.parent, path.parent / "elsewhere") / path.name
    assert snapshot(path) == confirmed
    assert not [*path.parent.glob("*journal"), *path.parent.glob(".*")]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_campaign_that_an_older_swodes_was_killed_in_opens_whole(tmp_path, version):
    path, twin = (restore_sample(version, tmp_path / name) for name in ("killed", "twin"))
    kill_in_mid_write(path, _OLDER)
    assert snapshot(path) == snapshot(twin)


@writers
def test_a_new_campaign_is_not_given_the_journal_of_a_deleted_namesake(path, writer):
    kill_in_mid_write(path, writer)
    path.unlink()
    assert snapshot(path) == {}


@writers
def test_a_file_that_is_said_to_be_left_untouched_is(path, writer):
    kill_in_mid_write(path, writer)
    path.write_bytes(book := b"Blaster 4D\n" * 900)
    with pytest.raises(SwodesError, match="left untouched"):
        snapshot(path)
    assert path.read_bytes() == book


def test_the_journal_of_a_table_that_is_writing_is_left_to_it(path):
    second_table = """
    from swodes.table.features import open_campaign
    open_campaign(pathlib.Path(sys.argv[1]))
    """
    with opened(path) as campaign, campaign.store.transaction() as sql:
        sql.execute("PRAGMA cache_size = 1")
        sql.execute("INSERT INTO settings VALUES ('long', hex(zeroblob(100000)))")
        with pytest.raises(SwodesError, match="already open"):
            snapshot(path)
        assert describe(path)  # this must not release the lock
        assert "already open" in in_another_process(second_table, path).stderr
        assert journal_of(path).read_bytes()[0]
