"""Bringing an older campaign file up to today's version."""

import contextlib
import sqlite3
import subprocess
import sys

import pytest

from swodes.rules.character import Weapon
from swodes.rules.character_rows import rows_by_id
from swodes.rules.errors import SwodesError
from swodes.table.core.storage import schema
from swodes.table.features import open_campaign
from swodes.table.fight.records import Fighter
from tests.table.sample_campaign import restore_sample


@pytest.fixture
def old(tmp_path):
    return restore_sample(1, tmp_path / "old")


def contents(path):
    """Its version, and each line of its dump."""
    with contextlib.closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], set(db.iterdump())


def test_a_version_1_file_gains_the_tables_of_a_new_one_and_is_migrated_once(old, tmp_path):
    for path in (old, tmp_path / "new"):
        open_campaign(path).close()
    (version, after), (_, new) = contents(old), contents(tmp_path / "new")
    assert version == schema.VERSION
    assert {line for line in new if line.startswith("CREATE")} < after
    open_campaign(old).close()
    assert contents(old) == (version, after)


def test_a_kill_in_the_middle_leaves_it_as_it_was_and_it_migrates_next_time(old):
    script = """if True:
        import os, pathlib, sys
        from swodes.table.core.storage import schema
        from swodes.table.core.storage import store

        def die(db):
            db.execute("PRAGMA cache_size = 1")  # so that the changes reach the file
            db.execute("UPDATE events SET body = zeroblob(100000)")
            os._exit(9)

        schema.MIGRATIONS.append(die)
        store.Store(pathlib.Path(sys.argv[1]))
    """
    size, twin = old.stat().st_size, restore_sample(1, old.with_name("twin"))
    assert subprocess.run([sys.executable, "-c", script, old]).returncode == 9
    assert old.stat().st_size > size
    with (
        contextlib.closing(open_campaign(old)) as campaign,
        contextlib.closing(open_campaign(twin)) as unharmed,
    ):
        assert campaign.snapshot() == campaign.replayed() == unharmed.snapshot()
        assert campaign.store.events() == unharmed.store.events()


def test_a_damaged_old_file_is_not_migrated(old):
    old.write_bytes(damaged := old.read_bytes().replace(b'"skill_points":21', b'"skill_points":91'))
    with pytest.raises(SwodesError, match="damaged"):
        open_campaign(old)
    assert old.read_bytes() == damaged


def test_each_fighters_last_weapon_is_still_its_last_weapon(old):
    with contextlib.closing(open_campaign(old)) as campaign:
        last = {one.weapon for one in campaign.state.all(Fighter).values()}
    pistol, rifle, turret = rows_by_id(map(Weapon, ("Blaster pistol", "Needle rifle", "Turret")))
    assert last == {"", f"held {pistol}", f"held {rifle}", f"mounted {turret}"}
