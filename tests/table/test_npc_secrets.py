"""Players get an NPC's total and never its terms, and the Secret switch holds for every kind of roll."""

import re
from dataclasses import replace

import pytest

from swodes.rules.character import Skill
from swodes.rules.powers import LIGHTSABER_COMBAT_ID
from swodes.table.core import pending
from swodes.table.core.seat import GM
from swodes.table.core.settings import Secrecy
from swodes.table.fight import actions, attacks, force_points, gm_overrides, results
from swodes.table.fight.harm import deal_damage
from swodes.table.members import commands as members
from swodes.table.powers import commands as powers
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.options import RollOptions
from swodes.table.rolls.view import log_of
from tests.table.fight.arena import FREIGHTER, JEDI, THUG, brawl
from tests.table.party import action_roll


def without_ids(seen):
    return re.sub(r"[0-9a-f]{14,}", "id", repr(seen))


def test_players_see_the_same_of_two_npcs_whose_totals_are_the_same():
    """One reaches its totals by a secret power and a Force Point, and the other by plain skill and luck."""

    def play(adept):
        arena = brawl()
        plain = {"skills": (Skill("lightsaber", 45, "dexterity"),), "weapons": JEDI["weapons"][:1]}
        (npc,) = arena.add(replace(THUG, name="Adept", **JEDI if adept else plain))
        member = arena.fighter("Adept").key
        arena.do(members.place_member, member, "known")
        if adept:
            arena.do(rolling.set_secrecy, Secrecy(rolls=True))
            arena.do(powers.keep_up, npc, LIGHTSABER_COMBAT_ID)
            arena.do(rolling.set_secrecy, Secrecy())
            arena.do(force_points.force_point, npc)
        arena.do(rolling.roll_skill, member, "lightsaber", dice=[2 if adept else 5])
        shot = arena.do(actions.defend, npc, parry=True, dice=[2 if adept else 5])
        assert arena.action(shot).rolls["roll"].total == 46
        return without_ids(arena.sent_to_player())

    assert play(adept=True) == play(adept=False)


def test_no_term_of_an_npc_reaches_a_player_from_any_roll_badge_or_ruling():
    arena = brawl()
    (npc,), (ship,) = arena.add(replace(THUG, name="Adept", **JEDI)), arena.add(FREIGHTER)
    arena.do(gm_overrides.set_wounds, npc, "wounded")
    arena.do(powers.use_power, npc, LIGHTSABER_COMBAT_ID, dice=[8, 8])
    arena.do(actions.declare, npc, 4)
    arena.do(results.accept, arena.attack("Adept", "Bo"), "none")
    arena.do(results.accept, arena.do(deal_damage, [ship], "energy", 6)[0], "shields_hit")
    arena.do(gm_overrides.set_damage, ship, "light_damage", 1, 1)
    hit = arena.attack("Thug 1", "Ash")
    arena.do(pending.spend, action_roll(hit, "roll"))
    view, log = arena.sent_to_player()
    rolls = [roll for entry in log.values() for roll in entry.throws]
    rolls += [shown.roll for action in view.fight.actions for shown in action.rolls]
    npcs = [roll for roll in rolls if roll.who not in ("Ash", "Bo")]
    assert {roll.label for roll in npcs} == {
        "Initiative",
        "Control",
        "Sense",
        "Attack",
        "Damage",
        "Resistance",
    }
    assert not any(roll.terms or roll.faces or roll.die or roll.spends for roll in npcs)
    assert all(roll.terms for roll in rolls if roll not in npcs)
    words = " ".join([*(entry.text for entry in log.values()), *(str(row.badges) for row in view.fight.rows)])
    assert not re.search(r"[-+][0-9]|actions", words)
    assert "4 actions" in arena.badges("Adept")


SECRET_ROLLS = {
    "call": lambda arena: (rolling.call_for_roll, "search", [], RollOptions(difficulty=15)),
    "call for one": lambda arena: (rolling.call_for_roll, "search", [arena.ash]),
    "dodge": lambda arena: (actions.defend, arena["Thug 1"]),
    "power": lambda arena: (powers.use_power, arena["Adept"], LIGHTSABER_COMBAT_ID),
    "first aid": lambda arena: (actions.first_aid, arena["Thug 1"], arena["Thug 2"]),
    "miss": lambda arena: (attacks.attack, arena["Thug 1"], arena["Ash"]),
}


@pytest.mark.parametrize("kind", SECRET_ROLLS)
def test_a_roll_made_with_the_secret_switch_on_does_not_stir_a_players_screen(kind):
    arena = brawl()
    arena.add(replace(THUG, name="Adept", **JEDI))
    arena.do(gm_overrides.set_wounds, arena["Thug 2"], "wounded")
    arena.do(actions.declare, arena["Thug 1"], 2)  # so that its turn does not pass
    arena.do(rolling.set_secrecy, Secrecy(rolls=True))
    before, logged = arena.sent_to_player(), log_of(arena.campaign, GM, most=99).keys()
    arena.do(*SECRET_ROLLS[kind](arena), dice=[1] if kind == "miss" else [])
    assert arena.sent_to_player() == before
    assert any(entry.throws for key, entry in log_of(arena.campaign, GM).items() if key not in logged)


def test_a_secret_call_rolls_for_each_against_the_difficulty():
    arena = brawl()
    options = RollOptions(difficulty=12, modifier=-1, secret=True)
    arena.do(rolling.call_for_roll, "search", [], options, dice=[5, 4])
    rolls = [entry.throws[0] for entry in log_of(arena.campaign, GM, most=2).values()]
    assert [(roll.who, roll.outcome) for roll in rolls] == [("Bo", "failure"), ("Ash", "success")]


def test_a_secret_hit_shows_the_player_her_own_roll_and_lets_her_dodge():
    arena = brawl()
    arena.do(rolling.set_secrecy, Secrecy(rolls=True))
    arena.attack("Thug 1", "Ash")
    (shown,) = arena.view(arena.player).actions
    assert (shown.headline, [roll.roll.label for roll in shown.rolls]) == ("Ash is hit", ["Resistance"])
    assert shown.reaction == (arena["Ash"], "dodge")


def test_a_secret_dodge_is_not_given_away_by_the_difficulty_of_an_attack_on_it():
    arena = brawl()
    arena.do(rolling.set_secrecy, Secrecy(rolls=True))
    arena.do(actions.defend, arena["Thug 1"], dice=[9, 9, 9, 8])
    arena.do(attacks.attack, arena["Ash"], arena["Thug 1"], seat=arena.player)
    assert "Difficulty 37: dodge" in repr(log_of(arena.campaign, GM))
    assert arena.view(arena.player).actions[0].verdict == "Miss"
    assert not re.search(r"\b37\b", without_ids(arena.sent_to_player()))


def test_an_effect_that_the_gm_gives_an_npc_is_one_of_its_terms():
    arena = brawl()
    before = arena.sent_to_player()
    arena.do(gm_overrides.add_effect, arena["Thug 1"], "Sabotaged", -1, 2)
    assert arena.sent_to_player() == before


def test_the_secret_difficulty_switch_covers_a_powers_own_difficulties():
    arena = brawl()
    (adept,) = arena.add(replace(THUG, name="Adept", **JEDI))
    arena.do(rolling.set_secrecy, Secrecy(difficulties=True))
    arena.do(powers.use_power, adept, LIGHTSABER_COMBAT_ID, dice=[1, 1])
    assert not re.search("fail|difficulty=[0-9]", repr(arena.sent_to_player()[1]).lower())
