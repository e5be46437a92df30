"""Undo and redo of edits to one sheet conflict only where they change the same field."""

from dataclasses import replace

import pytest

from swodes.rules.character import Weapon
from swodes.rules.character_rows import rows_by_id, rows_with_ids
from swodes.rules.errors import SwodesError
from swodes.table.core import undo
from swodes.table.core.seat import GM
from swodes.table.core.state import players_too
from swodes.table.view import view_of
from tests.table.party import add, character, new_campaign, seat_player

KNIFE, RIFLE = Weapon("Knife", 4), Weapon("Rifle", 13)


@players_too
def change_sheet(act, member_id, changes):
    act.put_sheet(member_id, replace(act.character(member_id), **changes))


class Sheet:
    def __init__(self):
        self.campaign = new_campaign()
        self.id = add(self.campaign, character(weapons=(KNIFE, RIFLE), notes="Day 1"))
        self.pat, _ = seat_player(self.campaign, "Pat", self.id)

    def edit(self, seat=GM, **changes):
        self.campaign.do(seat, None, change_sheet, self.id, changes)
        return self.campaign.last_action().number

    @property
    def now(self):
        return self.campaign.state.character(self.id)


@pytest.fixture
def sheet():
    sheet = Sheet()
    yield sheet
    assert sheet.campaign.snapshot() == sheet.campaign.replayed()


def test_redo_keeps_a_later_edit_of_another_field(sheet):
    notes = sheet.edit(notes="Day 1\nDay 2")
    sheet.campaign.undo(GM, None)
    species = sheet.edit(species="Tollan")
    sheet.campaign.redo(GM, None, notes)
    assert (sheet.now.notes, sheet.now.species) == ("Day 1\nDay 2", "Tollan")
    sheet.campaign.undo(GM, None, species)
    assert (sheet.now.notes, sheet.now.species) == ("Day 1\nDay 2", character().species)


def test_redo_of_notes_keeps_the_lines_written_since(sheet):
    notes = sheet.edit(notes="Day 1\nDay 2")
    sheet.campaign.undo(GM, None)
    sheet.edit(notes="Day 1\nOwes Bo")
    sheet.campaign.redo(GM, None, notes)
    assert sorted(sheet.now.notes.splitlines()) == ["Day 1", "Day 2", "Owes Bo"]


def test_a_removed_row_comes_back_in_its_place_beside_a_later_edit(sheet):
    removal = sheet.edit(weapons=(RIFLE,))
    (row,) = rows_by_id(sheet.now.weapons)
    sheet.edit(weapons=rows_with_ids({row: Weapon("Long rifle", 14)}))
    sheet.campaign.undo(GM, None, removal, alone=True)
    assert sheet.now.weapons == (KNIFE, Weapon("Long rifle", 14))


def test_edits_of_one_field_conflict(sheet):
    first = sheet.edit(species="Tollan")
    second = sheet.edit(species="Orrin")
    with pytest.raises(SwodesError, match=r"builds on it \(Change sheet\)"):
        sheet.campaign.undo(GM, None, first, alone=True)
    sheet.campaign.undo(GM, None, first)
    with pytest.raises(SwodesError, match="cannot be redone"):
        sheet.campaign.redo(GM, None, second)


def test_a_player_is_told_of_her_undone_edit_until_it_is_redone_or_she_has_seen_it(sheet):
    def told():
        return [edit.label for edit in view_of(sheet.campaign.state, sheet.pat).undone_edits.values()]

    own = sheet.edit(sheet.pat, notes="Day 2")
    sheet.edit(species="Tollan")
    sheet.campaign.undo(GM, None)
    assert told() == []
    sheet.campaign.undo(GM, None)
    assert told() == ["Change sheet"]
    sheet.campaign.redo(GM, None, own)
    assert told() == []
    sheet.campaign.undo(GM, None)
    sheet.campaign.do(sheet.pat, None, undo.dismiss_undone_edits)
    assert told() == []
