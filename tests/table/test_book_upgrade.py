"""A book that the first release read gains a catalogue, templates and powers, and loses nothing."""

import asyncio
import contextlib
from dataclasses import replace
from pathlib import Path

import pytest

from swodes.library.records import Book
from swodes.rules.character import Vehicle, Weapon
from swodes.table.books.catalogue import catalogue
from swodes.table.books.figures import with_figures_mended
from swodes.table.books.service import BookService
from swodes.table.core.member import Member
from swodes.table.core.seat import GM
from swodes.table.features import open_campaign
from swodes.table.search.campaign_search import find
from tests.table.sample_campaign import restore_dump


@contextlib.contextmanager
def table(path):
    """The campaign, its books' service, a way to await, and the cast as it was stored."""
    with asyncio.Runner() as runner, contextlib.closing(open_campaign(path)) as campaign:
        service, stored = BookService(campaign, lambda: None), campaign.state.cast

        async def start():
            service.start()
            await service.settled()

        with contextlib.closing(service):
            runner.run(start())
            yield campaign, service, runner.run, stored


@pytest.fixture
def path(tmp_path):
    return restore_dump(Path(__file__).with_name("campaign-v1-books.sql"), tmp_path / "old")


def with_word(cast, word):
    return [member for member in cast.values() if word in member.name]


def test_it_gains_what_is_new_keeps_every_edit_and_is_not_read_again(path, monkeypatch):
    with table(path) as (campaign, _, run, stored):
        cast = campaign.state.cast
        assert cast.keys() == stored.keys()  # nobody is doubled, and the cook stays removed
        for word in ("Toll", "Raiders"):
            assert [one.sheet for one in with_word(cast, word)] == [
                one.sheet for one in with_word(stored, word)
            ]
        (scout,), (digger,), (hermit,) = (with_word(cast, word) for word in ("Scout", "Digger", "Hermit"))
        assert (scout.character.template, scout.character.credits, scout.problems) == (True, 750, ())
        assert (digger.character.template, digger.character.credits) == (True, 200)
        assert digger.character.statistics["strength"] == 11
        assert [power.name.lower() for power in hermit.character.powers] == ["still the wind", "taste water"]
        items = [(item.name, item.cost) for item in catalogue(campaign.state).values()]
        assert items == [("Brine carbine", 900), ("Salt knife", 25), ("Still the Wind", None)]
        assert campaign.last_action().label == "Removed Camp Cook"
        assert campaign.replayed() == campaign.snapshot()
    monkeypatch.setattr("swodes.library.worker.Worker._start", pytest.fail)
    with table(path) as (campaign, _, run, stored):
        assert campaign.state.cast == stored == cast
        assert [hit.entry.kind for hit in run(find(campaign, GM, "twi'lek", 9)).hits] == ["passage"]


def test_corrections_still_reach_members_whose_blocks_have_new_names(path):
    with table(path) as (campaign, service, run, _):
        (book,) = campaign.state.all(Book)
        converted = run(service.converted(book))
        for before, fix in (("Blaster ", "5D"), ("except: blaster ", "6D")):
            at = converted.text.index(before) + len(before)
            run(service.correct(book, converted.starting_in((at, at + 1))[0].id, fix, None))
        cast = campaign.state.cast
        followers = [*with_word(cast, "Toll"), *with_word(cast, "Raiders")]
        assert [one.character.skills[0].level for one in followers] == [13, 16, 16]
        assert followers[0].character.statistics == {"dexterity": 6, "perception": 5, "strength": 6}


def test_the_releases_own_actions_can_still_be_undone(path):
    with table(path) as (campaign, service, run, _):
        (book,) = campaign.state.all(Book)

        async def undo(times):
            for _ in range(times):
                campaign.undo(GM, None)
            await service.settled()

        run(undo(5))
        (keeper,) = with_word(campaign.state.cast, "Toll")
        assert keeper.character.statistics == {"dexterity": 6, "perception": 2, "strength": 4}
        converted = run(service.converted(book))
        at = converted.text.index("brawling 3D+1") + len("brawling ")
        run(service.correct(book, converted.starting_in((at, at + 1))[0].id, "5D", None))
        assert [one.character.skills[0].level for one in with_word(campaign.state.cast, "Cook")] == [13]
        run(undo(2))
        assert not campaign.state.cast
        assert not catalogue(campaign.state)


@pytest.mark.parametrize("in_party", [False, True])
def test_a_misread_figure_is_mended_and_marked_and_an_edited_one_stays(in_party):
    was = Vehicle("Barge", hull=9, shields=2, maneuverability=-1, weapons=(Weapon("Bow gun", 13),))
    now = replace(was, shields=7, maneuverability=4, weapons=(Weapon("Bow Gun", 13, fire_control=7),))
    own = Member.of(replace(was, maneuverability=11), party=in_party)
    mended = with_figures_mended(own, was, now)
    figures = (mended.vehicle.shields, mended.vehicle.maneuverability, mended.vehicle.weapons[0].fire_control)
    assert figures == ((2, 11, None) if in_party else (7, 11, 7))
    assert [problem.partition(":")[0] for problem in mended.problems] == ["Check shields, Bow gun"]
    assert with_figures_mended(own, was, was) == own
