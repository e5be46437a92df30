"""An encounter at a live table: Ash, run by a player, and Bo, run by the GM."""

from swodes.table.core.seat import GM
from swodes.table.fight import encounters, roster, rounds
from swodes.table.view import view_of
from tests.table import party
from tests.table.fight.arena import LoadedDice


class FightTable:
    def __init__(self, live, **ash):
        self.live = live
        self.secret = live.seat("Sam", live.add(party.character("Ash", **ash)))
        live.add(party.character("Bo"))
        self.encounter = live.do(encounters.new_encounter, "Zyx's ambush")
        self.load()

    @property
    def state(self):
        return self.live.campaign.state

    def load(self, *faces):
        """The next dice fall so, and fives follow."""
        self.live.campaign.rng = LoadedDice()
        self.live.campaign.rng.next = list(faces)

    def add(self, sheet, count=1, *, hidden=False, in_party=False):
        member = self.live.add(sheet, party_member=in_party)
        return self.live.do(rounds.add_fighters, self.encounter, member, count, hidden)

    def start(self, *faces):
        self.load(*faces)
        self.live.do(rounds.start_fight, self.encounter)

    def view(self):
        return view_of(self.state, GM).fight

    def __getitem__(self, name):
        everyone = self.live.call(roster.in_encounter, self.state, self.encounter)
        return next(fighter.id for fighter in everyone if fighter.name == name)
