"""A small fight for tests, with dice that fall as they are told."""

import random

from swodes.rules.character import STATISTICS, Character, Power, PowerRoll, Skill, Vehicle, Weapon
from swodes.rules.character_rows import rows_by_id
from swodes.rules.powers import LIGHTSABER_COMBAT_ID
from swodes.table.core.seat import GM
from swodes.table.features import open_campaign
from swodes.table.fight import attacks, encounters, results, roster, rounds
from swodes.table.fight.records import FightAction
from swodes.table.rolls.view import log_of
from swodes.table.view import view_of
from tests.table import party


def npc(name, level=2, **changes):
    usual = {"skills": (Skill("blaster", 8, "dexterity"),), "weapons": (Weapon("Carbine", 13),)}
    return Character(name, dict.fromkeys(STATISTICS, level), **usual | changes)


THUG = npc("Thug", skill_points=3, force_points=1)
SNIPER = npc("Zyx Longeye", 6, weapons=(Weapon("Needle rifle", 13),), skill_points=6, force_points=1)
FREIGHTER = Vehicle(
    "Mule",
    hull=9,
    maneuverability=4,
    shields=7,
    scale="starfighter",
    skill="space transports",
    weapons=(Weapon("Turret", 9, fire_control=7),),
)
STARFIGHTER = Vehicle(
    "Wasp",
    hull=2,
    maneuverability=7,
    scale="starfighter",
    skill="starfighter piloting",
    crew_skills=(Skill("starfighter piloting", 9), Skill("starship gunnery", 6)),
    weapons=(Weapon("Twin cannon", 13, fire_control=7),),
)
BIKE = Vehicle("Sand bike", hull=2, scale="speeder", details={"cover": "1/4"})
GRENADE = Weapon("Grenade", blast=(13, 9, 6), damage_type="physical")
GRENADE_KEY = f"held {next(iter(rows_by_id([GRENADE])))}"
LIFT = Power(
    "Lift",
    (PowerRoll("alter", None, "Very Easy for a cup; Difficult for a crate."),),
    kept_up=True,
    description="A thing floats.",
)
GRIP = Power(
    "Cold grip",
    (PowerRoll("control", "easy", "Easy."), PowerRoll("alter", 12, "12.")),
    requires=("Lift", "Far sight"),
    dark_side="Whoever uses it gains a Dark Side Point.",
)
LIFT_ID, GRIP_ID = rows_by_id([LIFT, GRIP])
POWER_IDS = (LIFT_ID, GRIP_ID, LIGHTSABER_COMBAT_ID)
JEDI = {
    "skills": (
        Skill("lightsaber", 9, "dexterity"),
        Skill("control", 13, kind="force"),
        Skill("sense", 11, kind="force"),
        Skill("alter", 6, kind="force"),
    ),
    "weapons": (Weapon("Lightsaber", 13), GRENADE),
    "powers": (LIFT, GRIP),
}


class LoadedDice(random.Random):
    """The faces in `next`, and after them fives."""

    def __init__(self):
        super().__init__()
        self.next = []

    def randrange(self, *_):
        return self.next.pop(0) if self.next else 5

    def randint(self, *_):
        return self.randrange()


class Arena:
    """Ash, run by a player, and Bo, run by the GM; `add` brings the rest."""

    def __init__(self, path=None, **ash):
        self.campaign = open_campaign(path, rng=LoadedDice())
        self.ash = party.add(self.campaign, party.character("Ash", **ash))
        self.bo = party.add(self.campaign, party.character("Bo"))
        self.player, _ = party.seat_player(self.campaign, "Sam", self.ash)
        self.encounter = self.do(encounters.new_encounter, "Zyx's ambush")
        self._members = {}

    @property
    def state(self):
        return self.campaign.state

    def do(self, command, *args, seat=GM, dice=(), **kwargs):
        self.campaign.rng.next = list(dice)
        return self.campaign.do(seat, None, command, *args, **kwargs)

    def add(self, sheet, count=1, *, hidden=False, in_party=False, dice=()):
        if sheet.name not in self._members:
            self._members[sheet.name] = party.add(self.campaign, sheet, party=in_party)
        return self.do(
            rounds.add_fighters, self.encounter, self._members[sheet.name], count, hidden, dice=dice
        )

    def start(self, *dice):
        self.do(rounds.start_fight, self.encounter, dice=dice)
        return self

    def fighter(self, name):
        everyone = roster.in_encounter(self.state, self.encounter) or roster.current_fighters(self.state)
        return next(fighter for fighter in everyone if fighter.name == name)

    def __getitem__(self, name):
        return self.fighter(name).id

    def attack(self, attacker, target, *dice, **options):
        return self.do(attacks.attack, self[attacker], self[target], dice=dice, **options)

    def suffer(self, target, result, attacker="Thug 1"):
        action = self.attack(attacker, target, sure=True, free=True)
        self.do(results.accept, action, result, overrule=True)

    def next_round(self, *dice):
        self.do(rounds.next_round, self.view().round, dice=dice)

    def action(self, action_id):
        return self.state.get(FightAction, action_id)

    def terms(self, action_id, slot="roll"):
        return dict(self.action(action_id).rolls[slot].terms)

    def view(self, seat=GM):
        return view_of(self.state, seat).fight

    def badges(self, name):
        return next(row.badges for row in self.view().rows if row.name == name)

    def turn(self, seat=GM):
        view = self.view(seat)
        return next((row.name for row in view.rows if row.id == view.turn), None)

    def log(self, seat=GM):
        """The texts, newest first."""
        return [entry.text for entry in log_of(self.campaign, seat, most=1000).values() if entry.text]

    def sent_to_player(self):
        return view_of(self.state, self.player), log_of(self.campaign, self.player, most=1000)


def brawl(path=None, **ash):
    """In order of initiative: Ash, the hidden Zyx, three thugs, Bo."""
    arena = Arena(path, **ash)
    arena.add(THUG, 3)
    arena.add(SNIPER, hidden=True)
    return arena.start(8, 1, 6, 4)
