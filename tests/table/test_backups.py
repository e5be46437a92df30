"""Automatic backups, and the copy before an upgrade: what they hold, and which of them are kept."""

import contextlib
import os
import shutil
import sqlite3
import time
from types import SimpleNamespace

import pytest

from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB
from swodes.table.core import campaign as campaign_module
from swodes.table.core.storage import copies, schema
from swodes.table.core.storage.backups import back_up
from swodes.table.core.storage.descriptions import describe
from swodes.table.core.storage.rewriting import rewrite_campaign
from swodes.table.core.storage.soundness import is_sound
from swodes.table.seats.identity import settle_identity
from swodes.web import backing_up
from tests.table import harm
from tests.table.harm import add_file, change_bytes, opened, played, posix_only, roll, snapshot
from tests.table.party import add, character
from tests.table.sample_campaign import restore_sample


@contextlib.contextmanager
def at_table(path):
    with opened(path) as campaign:
        settle_identity(campaign)
        yield campaign


@pytest.fixture
def campaign(tmp_path):
    with at_table(played(tmp_path / "Friday [1].swodes")) as campaign:
        yield campaign


def backups_in(folder):
    return set((folder / "Backups").glob("*.swodes"))


def new_backup(campaign):
    """Rolls, makes a backup, and returns its path."""
    folder = campaign.store.path.parent
    roll(campaign)
    back_up(campaign.store)
    changes = campaign.store.description().changes
    (made,) = (path for path in backups_in(folder) if describe(path).changes == changes)
    return made


@pytest.fixture
def backup_on(campaign, monkeypatch):
    """`backup_on(day, hour)` makes a backup in a January to come."""

    def backup_on(day, hour):
        now = int(time.mktime((2099, 1, day, hour, 0, 0, 0, 0, -1))) * 10**9
        monkeypatch.setattr(campaign_module, "time", SimpleNamespace(time_ns=lambda: now))
        return new_backup(campaign)

    return backup_on


def test_the_latest_few_are_kept_and_the_last_of_some_earlier_days(backup_on, tmp_path):
    made = {(day, hour): backup_on(day, hour) for day in range(1, 7) for hour in (18, 19, 20, 21)}
    kept = [(3, 21), (4, 21), (5, 21), (6, 19), (6, 20), (6, 21)]
    assert backups_in(tmp_path) == {made[when] for when in kept}
    assert made[6, 21].name == "Friday [1] 2099-01-06 21.00.00.swodes"


def test_damaged_backups_do_not_push_out_a_sound_one(backup_on, tmp_path):
    sound = backup_on(1, 10)
    for hour in range(11, 16):
        change_bytes(backup_on(1, hour), b"Verrow", b"Verrox")
    newest = backup_on(1, 16)
    assert backups_in(tmp_path) == {sound, newest}


def test_changes_of_links_alone_push_out_no_earlier_state(campaign, tmp_path):
    first, second, _ = (new_backup(campaign) for _ in range(3))
    for number in range(4):
        campaign.store.change_links({"invitation": str(number)})
        back_up(campaign.store)
    (newest,) = backups_in(tmp_path) - {first, second}
    assert (first.exists(), second.exists(), describe(newest).settings["invitation"]) == (True, True, "3")


def test_an_unchanged_campaign_is_backed_up_again_only_if_its_backup_is_damaged(campaign, tmp_path):
    first = new_backup(campaign)
    back_up(campaign.store)
    assert backups_in(tmp_path) == {first}
    change_bytes(first, b"Verrow", b"Verrox")
    back_up(campaign.store)
    assert [is_sound(path) for path in backups_in(tmp_path)] == [True]


def test_a_new_campaign_leaves_the_backups_of_an_old_namesake_and_those_that_the_gm_renamed(tmp_path):
    path = played(tmp_path / "Friday.swodes")
    with at_table(path) as old:
        olds = {new_backup(old) for _ in range(3)}
    path.unlink()
    with at_table(path) as new:
        renamed = new_backup(new).rename(tmp_path / "Backups" / "Before the duel.swodes")
        for _ in range(5):
            new_backup(new)
    assert len(backups_in(tmp_path)) == 7
    assert {*olds, renamed} < backups_in(tmp_path)


def test_a_renamed_campaign_still_prunes_its_own_and_a_copy_does_not(tmp_path):
    path = played(tmp_path / "Friday.swodes")
    with at_table(path) as campaign:
        early = {new_backup(campaign) for _ in range(3)}
    path = path.rename(tmp_path / "Saga.swodes")
    with at_table(path):
        pass
    shutil.copy(path, tmp_path / "Copy.swodes")
    with at_table(tmp_path / "Copy.swodes") as copy, at_table(path) as campaign:
        copies_own = [new_backup(copy) for _ in range(5)][-3:]
        assert early < backups_in(tmp_path)
        later = {new_backup(campaign) for _ in range(3)}
    assert backups_in(tmp_path) == {*copies_own, *later}


def test_a_backup_that_was_played_where_it_lay_is_never_pruned(tmp_path):
    with at_table(path := played(tmp_path / "Friday.swodes")) as campaign:
        played_on = new_backup(campaign)
    path.rename(away := tmp_path / "away")
    with at_table(played_on) as campaign:
        roll(campaign)
    with at_table(away.rename(path)) as campaign:
        for _ in range(4):
            new_backup(campaign)
    assert played_on.exists()


@posix_only
def test_damage_to_the_open_file_reaches_no_backup(tmp_path):
    path = played(tmp_path / "Friday.swodes")
    with at_table(path) as campaign:
        file, data = add_file(campaign, 50_000)
    with at_table(path) as campaign:
        new_backup(campaign)
        change_bytes(path, b"Verrow", b"Verrox")
        change_bytes(path, data[20_000:20_010], bytes(10))
        last, confirmed = [new_backup(campaign) for _ in range(4)][-1], campaign.snapshot()
    assert not is_sound(path)
    assert all(map(is_sound, backups_in(tmp_path)))
    with opened(last) as restored:
        assert (restored.snapshot(), restored.store.files.read(file)) == (confirmed, data)


def test_backups_share_one_copy_of_a_book_and_a_restored_one_has_it_again(campaign, tmp_path):
    book, data = add_file(campaign, 3 * MB, is_book=True)
    last = [new_backup(campaign) for _ in range(3)][-1]
    assert sum(path.stat().st_size for path in (tmp_path / "Backups").rglob("*")) < 4 * MB
    for path in (shutil.copy(last, tmp_path / "Restored"), last):
        with opened(path) as restored:
            assert restored.store.files.read(book) == data


def test_a_book_leaves_the_backups_with_the_last_one_that_needs_it(campaign, tmp_path):
    book, _ = add_file(campaign, 1000, is_book=True)
    new_backup(campaign)
    campaign.store.files.drop([book])
    held = [new_backup(campaign) and any(tmp_path.rglob(book)) for _ in range(3)]
    assert held == [True, True, False]


def test_no_backup_holds_a_password_or_the_gms_link(campaign):
    campaign.store.set(f"{schema.PASSWORD}1", "zqold" * 2000)
    campaign.store.set(f"{schema.PASSWORD}1", "zqnew")
    for backup in (new_backup(campaign), campaign.store.draft_backup()):
        for secret in ("zqold", "zqnew", campaign.store.settings["secret"]):
            assert secret.encode() not in backup.read_bytes()


def test_play_goes_on_during_a_backup_and_closing_the_table_ends_it(campaign, monkeypatch):
    add_file(campaign, 1000)
    before, insert_parts = campaign.snapshot(), copies.insert_parts

    def meanwhile(happen):
        monkeypatch.setattr(copies, "insert_parts", lambda *words: happen() or insert_parts(*words))

    meanwhile(lambda: roll(campaign))
    assert snapshot(campaign.store.draft_backup()) == before != campaign.snapshot()
    meanwhile(campaign.close)
    with pytest.raises(SwodesError):
        campaign.store.draft_backup()
    assert not list(campaign.store.path.parent.glob(".*"))


@posix_only
def test_a_campaign_and_all_beside_it_are_private_even_if_they_were_not(tmp_path):
    usual = os.umask(0)
    try:
        (tmp_path / "Backups").mkdir()
        with at_table(restore_sample(2, tmp_path / "Old.swodes")) as old, at_table(tmp_path / "New") as new:
            for campaign in (old, new):
                new_backup(campaign)
                campaign.store.draft_backup()
            modes = {path.name: path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")}
    finally:
        os.umask(usual)
    assert {"Old.swodes-journal", "Books"} < modes.keys()
    assert not any(modes.values()), modes


def test_a_new_campaign_waits_seconds_for_a_backup_and_an_old_one_half_an_hour(campaign, monkeypatch):
    started = campaign.store.events("number = 1")[0].stamp / 1e6
    for age, wait in ((0, 10), (120, 120), (10**6, 1800)):
        monkeypatch.setattr(backing_up, "time", SimpleNamespace(time=lambda age=age: started + age))
        assert backing_up.seconds_to_wait(campaign.store) == pytest.approx(wait)


def test_on_a_full_disk_old_backups_make_way_but_never_the_last_and_none_in_vain(tmp_path):
    with harm.small_disk(tmp_path / "disk", 40) as disk, at_table(played(disk / "A.swodes")) as campaign:
        add_file(campaign, 3 * MB)
        _, second, third = (new_backup(campaign) for _ in range(3))
        harm.leave_free(disk, 2 * MB)
        fourth = new_backup(campaign)
        assert backups_in(disk) == {second, third, fourth}
        harm.leave_free(disk, 10 * MB)
        add_file(campaign, 6 * MB)
        harm.leave_free(disk, MB)
        with pytest.raises(SwodesError, match="too full"):
            back_up(campaign.store)
        assert backups_in(disk) == {second, third, fourth}
        assert is_sound(campaign.store.draft_backup())


def dump_without_settings(path):
    with contextlib.closing(sqlite3.connect(path)) as db:
        lines = {line for line in db.iterdump() if not line.startswith('INSERT INTO "settings"')}
        return db.execute("PRAGMA user_version").fetchone(), lines


@pytest.mark.parametrize("version", range(1, schema.VERSION))
def test_an_upgrade_keeps_one_copy_of_the_old_file_however_often_it_fails(tmp_path, monkeypatch, version):
    path = restore_sample(version, tmp_path / "Old.swodes")
    old = dump_without_settings(path)
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, lambda db: db.execute("fail")])
        for _ in range(3):
            with pytest.raises(SwodesError):
                snapshot(path)
    with at_table(path) as campaign:
        (copy,) = backups_in(tmp_path)
        for _ in range(5):
            add(campaign, character())
            back_up(campaign.store)
    assert dump_without_settings(copy) == old


def test_a_campaign_is_not_upgraded_with_no_room_for_its_copy(tmp_path):
    with harm.small_disk(tmp_path / "disk", 1) as disk:
        before = restore_sample(2, disk / "Old.swodes").read_bytes()
        harm.leave_free(disk, 20_000)
        with pytest.raises(SwodesError, match=r"before an upgrade.*disk is full"):
            snapshot(disk / "Old.swodes")
        assert ((disk / "Old.swodes").read_bytes(), list((disk / "Backups").iterdir())) == (before, [])


def test_old_backups_make_way_for_the_copy_before_an_upgrade(tmp_path):
    with harm.small_disk(tmp_path / "disk", 30) as disk:
        with contextlib.closing(sqlite3.connect(path := restore_sample(2, disk / "Old.swodes"))) as db, db:
            db.execute("INSERT INTO settings VALUES ('long', hex(zeroblob(1500000)))")
        (disk / "Backups").mkdir()
        old = [
            shutil.copy(path, disk / "Backups" / f"Old 2026-01-0{day} 19.00.00.swodes") for day in (1, 2, 3)
        ]
        harm.leave_free(disk, 2 * MB)
        assert snapshot(path)
        assert [backup.exists() for backup in old] == [False, True, True]


def test_the_copy_before_an_upgrade_holds_no_password_and_no_gm_link(tmp_path):
    path = restore_sample(2, tmp_path / "Old.swodes")

    def lock_books(changes):
        return [
            one._replace(after={**one.after, "password": "zqword"}) if one.kind == "book" else one
            for one in changes
        ]

    with contextlib.closing(sqlite3.connect(path)) as db, db:
        rewrite_campaign(db, lambda latest: lock_books)
    with opened(path) as campaign:
        assert "zqword" in campaign.store.settings.values()
        (copy,) = backups_in(tmp_path)
        assert is_sound(copy)
        for secret in ("zqword", campaign.store.settings["secret"]):
            assert secret.encode() not in copy.read_bytes()
