"""A campaign saved in any version of the format opens, and means what it meant."""

import contextlib
import dataclasses
import re
import sqlite3
import typing
from pathlib import Path

import pytest

from swodes.library.records import Book
from swodes.table.books import records as books
from swodes.table.core import member as members
from swodes.table.core import seat as seats
from swodes.table.core import undo
from swodes.table.core.seat import GM, Seat
from swodes.table.core.storage import schema
from swodes.table.core.storage.serialisation import from_plain, to_plain
from swodes.table.features import open_campaign
from swodes.table.fight import records as fight_records
from swodes.table.fight import results, rounds
from swodes.table.gear import records as gear
from swodes.table.journal import records as journal
from swodes.table.journal.view import read_handout_picture
from swodes.table.powers import records as powers
from swodes.table.rolls import records as rolls
from swodes.table.rolls.records import Call
from swodes.table.view import log_of, view_of

KINDS = {
    shape.KIND: shape
    for module in (books, gear, journal, members, powers, rolls, seats, fight_records, undo)
    for shape in vars(module).values()
    if dataclasses.is_dataclass(shape) and hasattr(shape, "KIND") and isinstance(shape, type)
}


def kept(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def fields_added_in(version):
    return set(kept(f"campaign-v{version}-fields.txt").splitlines())


@pytest.fixture
def version():
    return 1


@pytest.fixture
def campaign(tmp_path, version):
    with contextlib.closing(sqlite3.connect(tmp_path / "old")) as db:
        db.executescript(f"PRAGMA synchronous = OFF; {kept(f'campaign-v{version}.sql')}")
    with contextlib.closing(open_campaign(tmp_path / "old")) as campaign:
        yield campaign


every_version = pytest.mark.parametrize("version", range(1, schema.VERSION + 1))


def stored_fields(shape):
    """A line for each field that a record of this shape can hold, however deep."""
    if not dataclasses.is_dataclass(shape):
        return {line for part in typing.get_args(shape) for line in stored_fields(part)}
    hints, lines = typing.get_type_hints(shape), set()
    for field in dataclasses.fields(shape):
        usual = "" if field.default is dataclasses.MISSING else f" = {to_plain(field.default)!r}"
        lines |= {f"{shape.__name__}.{field.name}{usual}", *stored_fields(hints[field.name])}
    return lines


def without_empty_tables(plain):
    """A table that a later version added is written even when it is empty."""
    if not isinstance(plain, dict):
        return plain
    return {key: without_empty_tables(value) for key, value in plain.items() if value != {}}


@every_version
def test_no_stored_field_is_renamed_and_no_default_changes(version):
    """A field at its default is not written, so the defaults are part of the format too.

    A new field needs a default, or the sample would not open. Any other change needs a migration.
    """
    now = {line for shape in KINDS.values() for line in stored_fields(shape)}
    assert fields_added_in(version) - now == set()


@every_version
def test_the_sample_holds_every_kind_of_record_and_each_reads_back_as_it_was_written(campaign, version):
    snapshot = campaign.snapshot()
    shapes = {line.partition(".")[0] for line in fields_added_in(version)}
    assert {kind for kind, shape in KINDS.items() if shape.__name__ in shapes} <= snapshot.keys()
    assert snapshot == campaign.replayed()
    for kind, held in snapshot.items():
        for plain in held.values():
            assert without_empty_tables(to_plain(from_plain(KINDS[kind], plain))) == without_empty_tables(
                plain
            )


def test_its_party_cast_book_and_log_are_as_they_were(campaign):
    state = campaign.state
    (seat,) = state.all(Seat).values()
    assert state.character(seat.members[0]).skill_points == 21
    assert {member.kind for member in state.cast.values()} == {"character", "vehicle", "species"}
    assert [call.difficulty for call in state.all(Call).values()] == [17]
    (book,) = state.all(Book).values()
    assert b"".join(campaign.store.parts(book.file)) == b"A fall does 3D damage."
    assert (state.stress, state.rules.spend_bonus) == (True, 5)
    told = log_of(campaign, seat, most=100)
    assert any(throw.faces == (9, 4) and throw.total == 22 for one in told.values() for throw in one.throws)
    assert not re.search("Zyx|difficulty 17", repr((told, view_of(state, seat))))


def test_its_fight_plays_on_and_can_be_undone_to_the_start(campaign):
    fight = view_of(campaign.state, GM).fight
    badges = {row.name: row.badges for row in fight.rows}
    assert badges["Thug 2"] == ("Wounded", "Stunned, 2 rounds", "-7 to rolls", "1 stun", "Fallen")
    assert badges["Mule"] == ("Light damage", "Shields at +4", "Maneuverability at +0", "Turret out")
    assert badges["Ash"] == ("2 actions -4", "Dodge 9", "Quarter cover")
    hit, shot = (card for card in fight.actions if card.open)
    assert (hit.hidden, hit.result, hit.awaits_player) == (True, "wounded", True)
    campaign.do(GM, None, results.give_faces, shot.id, "roll", [1])
    for card in (hit, shot):
        campaign.do(GM, None, results.accept, card.id, "none")
    campaign.do(GM, None, rounds.end_fight)
    campaign.undo(GM, None, 1)
    assert campaign.snapshot().keys() == {"seat"}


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
