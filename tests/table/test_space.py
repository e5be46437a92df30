"""Giving a campaign's space back: what it keeps, how little room it needs, and play meanwhile."""

import asyncio
import shutil

import pytest

from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB
from swodes.table.core.seat import GM
from swodes.table.core.storage import compacting
from swodes.table.core.storage.stored_files import PART, in_parts
from swodes.table.members import commands as members
from swodes.table.rolls import commands as rolling
from tests.table.harm import add_file, leave_free, opened, played, roll, small_disk, snapshot
from tests.table.party import add, character
from tests.table.sample_campaign import restore_sample


def add_removed_file(campaign, size):
    add_file(campaign, size)
    campaign.undo(GM, None)


def test_compacting_keeps_all_that_stands_and_each_file_that_any_record_names(tmp_path):
    with opened(path := played(tmp_path / "A")) as campaign:
        store, files = campaign.store, {name: campaign.new_id() for name in ("kept", "removed", "arriving")}
        for name, file in files.items():
            asyncio.run(store.files.add(file, in_parts(name.encode() * 300_000)))
        add(campaign, character("Bo", notes=files["kept"]))
        add(campaign, character("Cy", notes=files["removed"]))
        campaign.undo(GM, None)
        first = campaign.do(GM, "again", rolling.roll_level, 3)
        before, size = campaign.snapshot(), path.stat().st_size
        assert store.files.removed_size() == 2_100_000
        asyncio.run(compacting.compact(store))
        assert size - path.stat().st_size > 2_000_000
        assert campaign.do(GM, "again", rolling.roll_level, 3) == first
        assert campaign.snapshot() == campaign.replayed() == before
        assert [bool(store.files.read(file)) for file in files.values()] == [True, False, True]
    with opened(path) as campaign:
        assert (campaign.snapshot(), campaign.history()) == (before, [])
        assert campaign.store.files.read(files["kept"]) == b"kept" * 300_000
        assert "Cy" not in str([event.changes for event in campaign.store.events()])


def test_after_every_step_the_campaign_is_whole_and_can_be_played_and_undone(tmp_path, monkeypatch):
    monkeypatch.setattr(compacting, "_BATCH_BYTES", 1)
    with opened(path := played(tmp_path / "A")) as campaign:
        add_removed_file(campaign, 100_000)
        bo = add(campaign, character("Bo"))
        campaign.do(GM, None, members.remove_member, add(campaign, character("Cy")))
        for _ in compacting._compacting(campaign.store):
            before = campaign.state.character(bo)
            campaign.do(GM, None, members.award_points, [bo], 1, "skill")
            campaign.undo(GM, None)
            assert campaign.state.character(bo) == before
            assert campaign.snapshot() == campaign.replayed()
            with pytest.raises(SwodesError, match="nothing to undo"):
                campaign.undo(GM, None)
        confirmed = campaign.snapshot()
    assert snapshot(path) == confirmed


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_it_needs_almost_no_room(tmp_path, is_upgraded):
    with small_disk(tmp_path / "disk", 60) as disk:
        with opened(path := restore_sample(2, disk / "A") if is_upgraded else disk / "A") as campaign:
            compacting.allow_shrinking(campaign.store)
            add_removed_file(campaign, 20 * MB)
            kept, data = add_file(campaign, 20 * MB)
        with opened(path) as campaign:
            leave_free(disk, 100_000)
            asyncio.run(compacting.compact(campaign.store))
            assert shutil.disk_usage(disk).free > 17 * MB
            assert campaign.store.files.read(kept) == data


def test_a_file_that_fills_the_disk_gives_it_all_back(tmp_path):
    with small_disk(tmp_path / "disk", 10) as disk, opened(path := played(disk / "A")) as campaign:
        size = path.stat().st_size
        with pytest.raises(SwodesError, match="disk is full"):
            asyncio.run(campaign.store.files.add("large", [bytes(PART)] * 20))
        assert path.stat().st_size <= size
        roll(campaign)


def test_the_space_of_a_file_that_a_kill_cut_short_or_that_was_dropped_is_given_back(tmp_path):
    size = (path := played(tmp_path / "A")).stat().st_size
    with opened(path) as campaign, campaign.store.transaction() as sql:
        sql.execute("INSERT INTO parts VALUES ('half', 0, zeroblob(2000000), 0)")
    with opened(path) as campaign:
        assert path.stat().st_size <= size
        campaign.store.files.write("refused", [bytes(2 * MB)])
        campaign.store.files.drop(["refused"])
        asyncio.run(compacting.shrink_if_worthwhile(campaign.store))
        assert path.stat().st_size <= size
