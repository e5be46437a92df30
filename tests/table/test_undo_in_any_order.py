"""Two people edit one sheet and one note, and the GM undoes and redoes their edits in any order."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from swodes.rules.character import Gear
from swodes.rules.character_rows import rows_by_id
from swodes.rules.errors import SwodesError
from swodes.table.core.seat import GM
from swodes.table.gear.commands import change_credits
from swodes.table.journal import commands as journal
from swodes.table.journal.records import Note
from swodes.table.members.editing import FieldPath, add_row, edit_field, remove_row
from tests.table.party import add, character, new_campaign, seat_player

START = "Day 1\n- rope\n- rope"
EDITS = ("add line", "add line", "repeat line", "cut line", "change line")
EDITS += ("add gear", "remove gear", "rename gear", "move", "pay")
PICKS = st.integers(0, 20)
STEPS = st.lists(
    st.tuples(st.sampled_from(EDITS), st.sampled_from(["GM", "Pat", "note"]), PICKS)
    | st.tuples(st.sampled_from(["flip", "flip", "flip", "back to"]), st.just("GM"), PICKS),
    min_size=4,
    max_size=24,
)


class Table:
    def __init__(self):
        self.campaign = new_campaign()
        self.ash = add(self.campaign, character(notes=START, gear=(Gear("Rope"), Gear("Rope")), credits=999))
        self.pat, _ = seat_player(self.campaign, "Pat", self.ash)
        self.note = self.campaign.do(GM, None, journal.add_note, Note(START))
        self.first = self.campaign.last_action().number + 1
        self.start, self.effects, self.seen = self.contents(), {}, {}

    def state(self):
        return self.campaign.state.character(self.ash), self.campaign.state.get(Note, self.note)

    def contents(self):
        """Counts each line, each piece of gear and each credit."""
        sheet, note = self.state()
        texts = {"sheet": sheet.notes, "note": note.text}
        lines = Counter((where, line) for where, text in texts.items() for line in text.splitlines())
        return lines + Counter(gear.name for gear in sheet.gear) + Counter(credits=sheet.credits)

    def events(self):
        return [event for event in self.campaign.history(-1) if event.number >= self.first]

    def edit(self, how, who, pick):
        seat, (sheet, note), fresh = self.pat if who == "Pat" else GM, self.state(), f"x{len(self.events())}"
        rows = list(rows_by_id(sheet.gear)) or ["none"]
        row, text = rows[pick % len(rows)], note.text if who == "note" else sheet.notes
        lines = text.splitlines()
        at = min(pick, len(lines)) if how in ("add line", "repeat line") else pick % max(1, len(lines))
        written = {"add line": [fresh], "repeat line": ["- rope"], "change line": [fresh]}.get(how, [])
        edited = "\n".join([*lines[:at], *written, *lines[at + (how in ("cut line", "change line")) :]])
        call = {
            "add gear": (add_row, self.ash, "gear", "Rope"),
            "remove gear": (remove_row, self.ash, "gear", row),
            "rename gear": (edit_field, self.ash, FieldPath("gear.name", row), f"Cord {fresh}"),
            "move": (edit_field, self.ash, FieldPath("move"), str(pick % 3 + 10)),
            "pay": (change_credits, self.ash, 10),
        }.get(how, (edit_field, self.ash, FieldPath("notes"), edited, text))
        if who == "note" and "line" in how:
            call = (journal.edit_note, self.note, edited, text, False)
        before = self.contents()
        self.campaign.do(seat, None, *call)
        effect = self.contents()
        effect.subtract(before)
        self.effects.setdefault(self.campaign.history(1)[0].number, effect)

    def flip(self, event):
        before = self.state()
        if event.status == "done":
            self.campaign.undo(GM, None, event.number, alone=True)
        else:
            self.campaign.redo(GM, None, event.number)
        assert self.state() != before, "it said that it had undone or redone something"

    def step(self, how, who, pick):
        events, before = self.events(), self.campaign.snapshot()
        done = [event for event in events if event.status == "done"]
        try:
            if how in EDITS:
                self.edit(how, who, pick)
            elif how == "flip" and events:
                self.flip(events[pick % len(events)])
            elif done:
                self.campaign.undo(GM, None, done[pick % len(done)].number)
        except SwodesError as refusal:
            assert how != "back to", "undoing an action and all since is never refused"
            assert self.campaign.snapshot() == before
            assert how in EDITS or any(f"({event.label})" in str(refusal) for event in events), refusal

    def check(self):
        standing = frozenset(event.number for event in self.events() if event.status == "done")
        assert self.seen.setdefault(standing, self.state()) == self.state(), "the same edits, the same sheet"
        expected = self.start.copy()
        for number in standing:
            expected.update(self.effects[number])
        assert self.contents() == expected, "nothing is doubled or lost"


@settings(max_examples=120, deadline=None)
@given(STEPS)
def test_undo_and_redo_do_exactly_what_they_say_or_name_the_edit_in_their_way(steps):
    table = Table()
    for step in steps:
        table.step(*step)
        table.check()


def test_lines_added_by_two_people_undo_and_redo_in_every_order():
    table = Table()
    for who in ("GM", "Pat", "note", "note"):
        table.edit("add line", who, 99)
    table.check()
    for pick in (3, 2, 3, 2, 2, 3, 2, 3, 1, 0, 1, 0, 0, 1, 0, 1):
        table.flip(table.events()[pick])
        table.check()
    assert [table.state()[0].notes, table.state()[1].text] == [f"{START}\nx0\nx1", f"{START}\nx2\nx3"]
