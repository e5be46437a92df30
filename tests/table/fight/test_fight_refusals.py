"""An impossible action gets a clear message and changes nothing."""

import pytest

from swodes import SwodesError
from swodes.rules.combat.attack import Aim
from swodes.rules.powers import LIGHTSABER_COMBAT_ID
from swodes.table.core import pending
from swodes.table.fight import actions, attacks, encounters, force_points, gm_overrides, results, rounds
from swodes.table.powers import commands as powers
from tests.table.fight.arena import brawl
from tests.table.party import action_roll


@pytest.fixture(scope="module")
def arena():
    arena = brawl(skill_points=2, force_points=0)
    arena.gone = arena["Thug 3"]
    arena.do(encounters.remove_fighter, arena.gone)
    arena.suffer("Thug 2", "killed")
    arena.suffer("Bo", "wounded")
    arena.do(actions.defend, arena["Ash"])
    arena.shot = arena.attack("Ash", "Thug 1", 8)
    return arena


IMPOSSIBLE = {
    "Thug 2 is dead and cannot act": lambda a: a.attack("Thug 2", "Ash"),
    "Bo has fallen": lambda a: a.attack("Bo", "Thug 1"),
    "Thug 2 is already dead": lambda a: a.attack("Ash", "Thug 2"),
    "no longer in the fight": lambda a: a.do(attacks.attack, a["Ash"], a.gone),
    "a target other than Ash": lambda a: a.attack("Ash", "Ash"),
    "cannot use that weapon": lambda a: a.attack("Ash", "Thug 1", weapon="held 0 Bazooka"),
    "past the limit": lambda a: a.attack(
        "Ash", "Thug 1", aim=Aim(modifier=-10_000, damage=99_999), sure=True
    ),
    "costs 3 skill points, and Ash has 2": lambda a: a.do(
        pending.spend, action_roll(a.shot, "damage"), seat=a.player
    ),
    "Ash has no Force Point": lambda a: a.do(force_points.force_point, a["Ash"], seat=a.player),
    "dodge already stands": lambda a: a.do(actions.defend, a["Ash"]),
    "must be the only action": lambda a: a.do(actions.defend, a["Ash"], parry=True, full=True),
    "can declare from 2": lambda a: a.do(actions.declare, a["Ash"], 1),
    "can do nothing for Thug 2": lambda a: a.do(actions.first_aid, a["Ash"], a["Thug 2"]),
    "no longer on Ash's sheet": lambda a: a.do(powers.use_power, a["Ash"], LIGHTSABER_COMBAT_ID),
    "not a result": lambda a: a.do(results.accept, a.shot, "destroyed"),
    "already settled": lambda a: a.do(results.accept, "nothing"),
    "That roll is over": lambda a: a.do(pending.give_faces, action_roll(a.shot, "roll"), [8]),
    "One roll still waits": lambda a: a.next_round(),
    "Settle that first": lambda a: a.do(rounds.end_fight),
    "Round 7 is over": lambda a: a.do(rounds.next_round, 7),
    "already on": lambda a: a.start(),
    "End it first": lambda a: a.do(encounters.delete_encounter, a.encounter),
    "would give Zyx Longeye away": lambda a: a.attack("Ash", "Zyx Longeye"),
    "party cannot be hidden": lambda a: a.do(encounters.set_hidden, a["Ash"], True),
    "only a vehicle": lambda a: a.do(encounters.board, a["Ash"], a["Bo"], "pilot"),
    "Cover is worth": lambda a: a.do(gm_overrides.take_cover, a["Ash"], 3),
    "not your character": lambda a: a.attack("Thug 1", "Bo", seat=a.player),
    "is not yours": lambda a: a.do(pending.spend, action_roll(a.shot, "resistance"), seat=a.player),
    "Only the GM can change": lambda a: a.attack("Ash", "Thug 1", aim=Aim(damage=99), seat=a.player),
    "Only the GM can do": lambda a: a.do(results.accept, a.shot, seat=a.player),
}


@pytest.mark.parametrize("words", IMPOSSIBLE)
def test_an_impossible_action_is_refused_and_changes_nothing(arena, words):
    before = arena.campaign.snapshot(), len(arena.campaign.history())
    with pytest.raises(SwodesError, match=words):
        IMPOSSIBLE[words](arena)
    assert (arena.campaign.snapshot(), len(arena.campaign.history())) == before
