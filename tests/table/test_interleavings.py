"""Three seats edit and trade from stale pages, while answers get lost, the GM undoes, and the table restarts.

Each weapon carries its own number in `ranges`, and whatever is typed for it carries that number too.
"""

import itertools
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from swodes.files.character import from_toml, to_toml
from swodes.rules.character import Weapon
from swodes.rules.character_rows import rows_by_id
from swodes.rules.credits import unexplained_credits
from swodes.rules.errors import SwodesError
from swodes.table.core.seat import GM
from swodes.table.gear import commands as gear
from swodes.table.members.editing import FieldPath, edit_field, remove_row
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.view import log_of
from swodes.table.view import view_of
from tests.table.party import add, character, new_campaign, seat_player

SEATS, PICKS, DELIVERY = (
    st.integers(0, 2),
    st.integers(0, 50),
    st.sampled_from(["sent", "sent", "lost", "cut"]),
)
NOTES = "Session 1\n- medpac"


@dataclass
class Request:
    id: str
    call: tuple
    lines: tuple = ()  # that it adds to Ash's notes
    paid: int = 0
    is_edit: bool = False
    event: int = 0  # once the table has saved it


class Client:
    """A page: the sheets as it last saw them, and what it has still to send."""

    def __init__(self, seat):
        self.seat, self.sheets, self.outbox = seat, {}, []


class Evening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "evening.swodes")
        self.campaign = new_campaign(self.path)
        self.ash, self.bo = (self.add_character(name, first) for name, first in (("Ash", 1), ("Bo", 4)))
        self.spy = add(self.campaign, character("Zyx"), party=False)
        players = (seat_player(self.campaign, name, self.ash, self.bo)[0] for name in ("Pat", "Kim"))
        self.clients = [Client(seat) for seat in (GM, *players)]
        self.start, self.first = self.sheets(), self.campaign.last_action().number + 1
        self.count, self.saved = itertools.count(1), []
        for seat in range(3):
            self.reconnect(seat)

    def add_character(self, name, first):
        weapons = tuple(Weapon("Knife", 1000 * tag, ranges=str(tag)) for tag in range(first, first + 3))
        return add(self.campaign, character(name, weapons=weapons, notes=NOTES, credits=100))

    def sheets(self):
        return {one: self.campaign.state.character(one) for one in (self.ash, self.bo)}

    def events(self, status):
        return [
            one.number
            for one in self.campaign.history(999)
            if one.status == status and one.number >= self.first
        ]

    def send(self, seat, delivery, *call, **about):
        """Its answer may be `lost`, or with the network `cut` it only joins the outbox."""
        client = self.clients[seat]
        client.outbox.append(Request(str(next(self.count)), call, **about))
        if delivery == "lost":
            self.deliver(client, client.outbox[0])
        elif delivery == "sent":
            self.flush(client)

    def flush(self, client):
        while client.outbox:
            self.deliver(client, client.outbox.pop(0))

    def deliver(self, client, request):
        before, last = self.campaign.snapshot(), self.campaign.history(1)
        try:
            self.campaign.do(client.seat, request.id, *request.call)
        except SwodesError:
            assert not request.lines, "a note is never refused"
            assert not request.event, "a retry gets its first answer"
            assert self.campaign.snapshot() == before
            return
        if request.event:
            assert self.campaign.snapshot() == before, "a retry changes nothing"
        elif (now := self.campaign.history(1))[0].number != last[0].number:
            request.event = now[0].number
            self.saved.append((client.seat, request))

    def weapon(self, seat, pick):
        """One that the seat's page shows: its owner, its identity and itself."""
        sheets = self.clients[seat].sheets
        shown = [(one, *row) for one in sheets for row in rows_by_id(sheets[one].weapons).items()]
        return shown[pick % len(shown)] if shown else (self.ash, "gone", Weapon("Gone", 0, ranges="0"))

    @rule(seat=SEATS)
    def reconnect(self, seat):
        client = self.clients[seat]
        self.flush(client)
        view = view_of(self.campaign.state, client.seat)
        client.sheets = {one: view.member(one).character for one in (self.ash, self.bo)}

    @rule(seat=SEATS, delivery=DELIVERY, at=PICKS)
    def add_to_notes(self, seat, delivery, at):
        was, added = self.clients[seat].sheets[self.ash].notes, (f"Line {next(self.count)}", "- medpac")
        lines = was.split("\n")
        text = "\n".join([*lines[:at], *added, *lines[at:]])
        self.send(
            seat, delivery, edit_field, self.ash, FieldPath("notes"), text, was, lines=added, is_edit=True
        )

    @rule(seat=SEATS, delivery=DELIVERY, pick=PICKS, field=st.sampled_from(["name", "damage"]))
    def edit_weapon(self, seat, delivery, pick, field):
        owner, row, weapon = self.weapon(seat, pick)
        number = 1000 * int(weapon.ranges) + next(self.count)
        text, was = f"Knife x{number}" if field == "name" else str(number), str(getattr(weapon, field))
        place = FieldPath(f"weapons.{field}", row)
        self.send(seat, delivery, edit_field, owner, place, text, was, is_edit=True)

    @rule(seat=SEATS, delivery=DELIVERY, pick=PICKS)
    def remove_weapon(self, seat, delivery, pick):
        owner, row, _ = self.weapon(seat, pick)
        self.send(seat, delivery, remove_row, owner, "weapons", row, is_edit=True)

    @rule(seat=SEATS, delivery=DELIVERY, pick=PICKS)
    def give_weapon(self, seat, delivery, pick):
        owner, row, _ = self.weapon(seat, pick)
        self.send(
            seat,
            delivery,
            gear.give_item,
            owner,
            f"weapons.{row}",
            self.bo if owner == self.ash else self.ash,
        )

    @rule(seat=SEATS, delivery=DELIVERY, amount=st.sampled_from([10, 60]), back=st.booleans())
    def give_credits(self, seat, delivery, amount, back):
        giver, taker = (self.bo, self.ash) if back else (self.ash, self.bo)
        self.send(seat, delivery, gear.give_credits, giver, amount, taker)

    @rule(seat=SEATS, delivery=DELIVERY)
    def pay(self, seat, delivery):
        self.send(seat, delivery, gear.change_credits, self.ash, 10, paid=10)

    @rule(seat=SEATS, delivery=DELIVERY)
    def roll(self, seat, delivery):
        self.send(seat, delivery, rolling.roll_skill, self.ash if seat else self.spy, "dodge")

    @rule(pick=PICKS, alone=st.booleans())
    def undo(self, pick, alone):
        if done := self.events("done"):
            request = str(next(self.count))
            try:
                for _ in range(2):
                    self.campaign.undo(GM, request, done[pick % len(done)], alone=alone)
            except SwodesError:
                assert alone, "undoing an action and all since is never refused"

    @rule(pick=PICKS)
    def redo(self, pick):
        if undone := self.events("undone"):
            with suppress(SwodesError):
                self.campaign.redo(GM, None, undone[pick % len(undone)])

    @rule()
    def restart(self):
        before = self.campaign.snapshot()
        self.campaign.close()
        self.campaign = new_campaign(self.path)
        assert self.campaign.snapshot() == before == self.campaign.replayed()

    def standing(self):
        done = self.events("done")
        return [request for _, request in self.saved if request.event in done]

    @invariant()
    def every_line_that_was_added_is_there_until_it_is_undone(self):
        lines = Counter(self.sheets()[self.ash].notes.split("\n"))
        added = [request.lines[0] for request in self.standing() if request.lines]
        assert sorted(line for line in lines.elements() if line.startswith("Line")) == sorted(added)
        assert lines["- medpac"] >= 1 + len(added)

    @invariant()
    def each_edit_is_on_its_own_weapon_and_no_weapon_is_doubled(self):
        weapons = [weapon for sheet in self.sheets().values() for weapon in sheet.weapons]
        for weapon in weapons:
            assert str(weapon.damage)[0] == weapon.ranges
            assert weapon.name == "Knife" or weapon.name.startswith(f"Knife x{weapon.ranges}")
        removed = sum(request.call[0] is remove_row for request in self.standing())
        assert len(weapons) == len({weapon.ranges for weapon in weapons}) == 6 - removed

    @invariant()
    def no_money_is_made_or_lost(self):
        sheets = self.sheets().values()
        assert sum(sheet.credits for sheet in sheets) == 200 - sum(
            request.paid for request in self.standing()
        )
        assert not any(
            sheet.credits < 0 or (sheet.credit_ledger and unexplained_credits(sheet)) for sheet in sheets
        )

    @invariant()
    def players_see_no_secret_and_hear_of_each_edit_that_is_undone(self):
        undone = self.events("undone")
        for seat in (client.seat for client in self.clients[1:]):
            view = view_of(self.campaign.state, seat)
            assert "Zyx" not in repr((view, log_of(self.campaign, seat)))
            own = {
                str(one.event) for by, one in self.saved if by == seat and one.is_edit and one.event in undone
            }
            assert own <= view.undone_edits.keys()

    def teardown(self):
        try:
            assert all(from_toml(to_toml(sheet)) == sheet for sheet in self.sheets().values())
            if done := self.events("done"):
                self.campaign.undo(GM, None, done[-1])
            assert self.sheets() == self.start
        finally:
            self.campaign.close()
            self.folder.cleanup()


Evening.TestCase.settings = settings(max_examples=30, stateful_step_count=30)
TestEvening = Evening.TestCase


@pytest.mark.parametrize(
    "steps",
    [
        [("give_weapon", 1, "sent", 0), ("undo", 0, False), ("remove_weapon", 0, "sent", 0), ("redo", 0)],
        [("edit_weapon", 1, "sent", 0, "damage"), ("undo", 0, False)],
        [("edit_weapon", 0, "sent", 1, "name"), ("give_weapon", 2, "sent", 0), ("undo", 1, True)],
    ],
    ids=["a gift is redone after the item has gone", "a number is undone", "a namesake's renaming is undone"],
)
def test_orders_that_are_easy_to_get_wrong(steps):
    evening = Evening()
    for name, *arguments in steps:
        getattr(evening, name)(*arguments)
        evening.each_edit_is_on_its_own_weapon_and_no_weapon_is_doubled()
        evening.players_see_no_secret_and_hear_of_each_edit_that_is_undone()
    evening.teardown()
