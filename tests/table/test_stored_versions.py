"""A campaign saved in any version of the format opens, and means what it meant."""

import contextlib
import re

import pytest

from swodes.library.records import Book
from swodes.table.core import pending
from swodes.table.core.seat import GM, Seat
from swodes.table.core.storage import schema
from swodes.table.features import open_campaign
from swodes.table.fight import results, rounds
from swodes.table.journal import records as journal
from swodes.table.journal.view import read_handout_picture
from swodes.table.rolls.records import Call
from swodes.table.rolls.view import log_of
from swodes.table.view import view_of
from tests.table.history_checks import assert_in_todays_shape, assert_undoes_and_redoes
from tests.table.party import action_roll
from tests.table.sample_campaign import KINDS, fields_added_in, fields_of_today, restore_sample

# The fields of earlier versions that a migration takes away or changes.
MIGRATED = {"Fighter.lightsaber_combat = False", "Book.password = None"}


@pytest.fixture
def version():
    return 1


@pytest.fixture
def campaign(tmp_path, version):
    with contextlib.closing(open_campaign(restore_sample(version, tmp_path / "old"))) as campaign:
        yield campaign


every_version = pytest.mark.parametrize("version", range(1, schema.VERSION + 1))


def test_no_stored_field_and_no_default_changes_without_a_migration():
    """A field at its default is not written, so the defaults are part of the format too.

    Until today's version is released, `python -m tests.table.sample_campaign` adds new fields to it.
    """
    listed = set().union(*map(fields_added_in, range(1, schema.VERSION + 1)))
    assert listed - MIGRATED == fields_of_today()


@every_version
def test_the_sample_holds_every_kind_of_record_that_it_added_and_opens_in_todays_shape(campaign, version):
    shapes = {line.partition(".")[0] for line in fields_added_in(version)}
    stored = {change.kind for event in campaign.store.events() for change in event.changes}
    assert {kind for kind, shape in KINDS.items() if shape.__name__ in shapes} <= stored
    assert_in_todays_shape(campaign)


@every_version
def test_the_sample_undoes_to_its_start_and_redoes(campaign):
    assert "member" not in assert_undoes_and_redoes(campaign)


def test_its_party_cast_book_and_log_are_as_they_were(campaign):
    state = campaign.state
    (seat,) = state.all(Seat).values()
    assert state.character(seat.members[0]).skill_points == 21
    assert {member.kind for member in state.cast.values()} == {"character", "vehicle", "species"}
    assert [call.difficulty for call in state.all(Call).values()] == [17]
    (book,) = state.all(Book).values()
    assert campaign.store.files.read(book.file) == b"A fall does 3D damage."
    assert (state.stress, state.rules.spend_bonus) == (True, 5)
    told = log_of(campaign, seat, most=100)
    assert any(throw.faces == (9, 4) and throw.total == 22 for one in told.values() for throw in one.throws)
    npcs = [throw for one in told.values() for throw in one.throws if throw.who.startswith("Thug")]
    assert npcs
    assert not any(throw.terms or throw.faces for throw in npcs)
    assert not re.search("Zyx|difficulty 17", repr((told, view_of(state, seat))))


def test_its_fight_plays_on_and_can_be_undone_to_the_start(campaign):
    fight = view_of(campaign.state, GM).fight
    badges = {row.name: row.badges for row in fight.rows}
    assert badges["Thug 2"] == ("Wounded", "Stunned, 2 rounds", "-7 to rolls", "1 stun", "Fallen")
    assert badges["Mule"] == ("Light damage", "Shields at +4", "Maneuverability at +0", "Turret out")
    assert badges["Ash"] == ("2 actions -4", "Dodge 9", "Quarter cover")
    hit, shot = (card for card in fight.actions if card.open)
    assert (hit.hidden, hit.result, hit.awaits_player) == (True, "wounded", True)
    campaign.do(GM, None, pending.give_faces, action_roll(shot.id, "roll"), [1])
    for card in (hit, shot):
        campaign.do(GM, None, results.accept, card.id, "none")
    campaign.do(GM, None, rounds.end_fight)
    campaign.undo(GM, None, 1)
    assert campaign.snapshot().keys() == {"seat", "log"}


@pytest.mark.parametrize("version", [2])
def test_its_credits_powers_notes_and_handouts_are_as_they_were(campaign):
    state = campaign.state
    (seat,) = state.all(Seat).values()
    ash = state.character(seat.members[0])
    assert ash.credits == 745
    assert [(weapon.name, weapon.damage) for weapon in ash.weapons][1] == ("Dock Pistol", 10)
    assert [(power.name, power.kept_up) for power in ash.powers] == [("Steady Breath", True)]
    assert [(call.modifier, call.difficulty) for call in state.all(Call).values()] == [(-4, 15)]
    (handout,) = state.all(journal.Handout)
    assert read_handout_picture(campaign, seat, handout).startswith(b"\xff\xd8")
    assert "Zyx" in repr(view_of(state, GM).journal)
    assert "We set out." in repr(view_of(state, seat).journal)
    assert "Zyx" not in repr(view_of(state, seat))
