"""Damage with no attacker, in a fight and between fights."""

import pytest

from swodes import SwodesError
from swodes.table.core import pending
from swodes.table.core.seat import GM
from swodes.table.core.state import Forbidden
from swodes.table.fight import actions, force_points, gm_overrides, results, rounds
from swodes.table.fight.harm import deal_damage
from swodes.table.rolls import commands as rolling
from tests.table import party
from tests.table.fight.arena import FREIGHTER, SNIPER, Arena, brawl
from tests.table.party import action_roll


def fall(arena, target, level=13, *dice):
    return arena.do(deal_damage, [target], "physical", level, dice=dice)[0]


@pytest.mark.parametrize(
    ("kind", "armour", "result"), [("physical", 4, "wounded"), ("energy", 1, "incapacitated")]
)
def test_the_right_armour_resists_and_nothing_is_marked_until_the_gm_accepts(kind, armour, result):
    arena = Arena()
    (action,) = arena.do(deal_damage, [arena.ash], kind, 13, dice=[7, 4])
    assert arena.terms(action, "damage") == {"Level": 13}
    assert arena.terms(action, "resistance") == {"Strength": 5, "Flak vest": armour}
    assert (arena.action(action).proposed, arena.badges("Ash")) == (result, ())
    assert arena.view(arena.player).actions[0].headline == f"Ash takes {kind} damage"


def test_the_player_spends_on_resistance_alone_and_undo_takes_it_all_back():
    arena = Arena()
    before, first = arena.campaign.snapshot(), arena.campaign.last_action().number + 1
    action = fall(arena, arena.ash, 18)
    assert [roll.may_spend for roll in arena.view(arena.player).actions[0].rolls] == [False, True]
    with pytest.raises(SwodesError, match="may still spend"):
        arena.do(results.accept, action)
    with pytest.raises(Forbidden):
        arena.do(pending.spend, action_roll(action, "damage"), seat=arena.player)
    with pytest.raises(SwodesError, match="cannot help"):
        arena.do(pending.spend, action_roll(action, "damage"))
    arena.do(pending.spend, action_roll(action, "resistance"), seat=arena.player)
    arena.do(results.brace, action, seat=arena.player)
    arena.do(results.accept, action)
    assert arena.badges("Ash") == ("Wounded -4",)  # with no round to lose, nobody stays fallen
    assert arena.state.character(arena.ash).skill_points == 12
    arena.campaign.undo(GM, None, first)
    assert arena.campaign.snapshot() == before


def test_between_fights_a_force_point_joins_the_resistance_and_a_round_ends_it():
    arena = Arena()
    action = fall(arena, arena.ash)
    arena.do(force_points.force_point, arena.ash, seat=arena.player)
    assert (arena.terms(action, "resistance")["Force Point"], arena.action(action).proposed) == (10, "none")
    assert [row.timed for row in arena.view().rows] == [True, False]
    arena.do(rounds.pass_a_round)
    assert arena.badges("Ash") == ()


def test_a_ship_resists_with_hull_and_shields_at_its_own_scale():
    arena = Arena()
    action = fall(arena, party.add(arena.campaign, FREIGHTER), 20)
    assert arena.terms(action, "resistance") == {"Hull": 9, "Shields": 7}
    assert arena.action(action).proposed == "light_damage"
    arena.do(results.accept, action, "heavy_damage")
    assert arena.badges("Mule") == ("Heavy damage",)


def test_in_a_fight_one_roll_serves_all_and_cannot_be_dodged():
    arena = brawl()
    fight_actions = arena.do(
        deal_damage, [arena["Thug 1"], arena["Thug 2"], arena["Thug 1"]], "energy", 6, dice=[6, 4, 8]
    )
    assert [(shown.result, shown.reaction) for shown in arena.view().actions] == [
        ("wounded", None),
        ("stunned", None),
    ]
    arena.do(results.accept_all, fight_actions)
    assert arena.badges("Thug 1") == ("Wounded -4", "Fallen")
    assert arena.turn() == "Ash"


@pytest.mark.parametrize("secret", [False, True])
def test_a_roll_from_the_log_stands_as_it_fell_and_keeps_its_secrets(secret):
    arena = Arena()
    entry = arena.do(
        rolling.roll_level, 11, rolling.RollOptions(modifier=2, secret=secret), "Zyx's trap", dice=[7]
    )
    (action,) = arena.do(deal_damage, [arena.ash], "physical", None, entry, dice=[3])
    assert [roll.total for roll in arena.action(action).rolls.values()] == [20, 12]
    sent = repr(arena.sent_to_player())
    assert ("Zyx" in sent, "total=20" in sent, "total=12" in sent) == (False, not secret, True)


def test_with_real_dice_the_damage_die_is_the_gms():
    arena = brawl()
    for name in ("Ash", "Thug 1"):
        arena.do(actions.set_real_dice, arena[name], True)
    action = fall(arena, arena["Ash"])
    with pytest.raises(Forbidden):
        arena.do(pending.give_faces, action_roll(action, "damage"), [1], seat=arena.player)
    arena.do(pending.give_faces, action_roll(action, "resistance"), [2], seat=arena.player)
    arena.do(pending.give_faces, action_roll(action, "damage"), [3])
    assert arena.action(action).proposed == "wounded"


def test_harm_to_a_hidden_npc_does_not_reach_a_player():
    arena = brawl()
    arena.attack("Thug 1", "Ash", 1)
    before = arena.sent_to_player()
    action = fall(arena, arena[SNIPER.name])
    assert arena.sent_to_player() == before
    arena.do(results.accept, action)
    assert arena.sent_to_player() == before
    assert "Wounded -4" in arena.badges(SNIPER.name)


def test_what_cannot_be_done_changes_nothing():
    arena = brawl()
    arena.do(gm_overrides.set_wounds, arena["Thug 3"], "killed")
    ash, skill_roll = arena["Ash"], arena.do(rolling.roll_skill, arena.ash, "search")
    before = arena.campaign.snapshot()
    for words, *given in (
        ("Choose who", [], "energy", 6),
        ("physical or energy", [ash], "ion", 6),
        ("already dead", [ash, arena["Thug 3"]], "energy", 6),
        ("no longer in the fight", ["gone"], "energy", 6),
        ("cannot be dealt", [ash], "energy", None, skill_roll),
        ("cannot be dealt", [ash], "energy", None, "gone"),
    ):
        with pytest.raises(SwodesError, match=words):
            arena.do(deal_damage, *given)
    with pytest.raises(Forbidden):
        arena.do(deal_damage, [ash], "energy", 6, seat=arena.player)
    assert arena.campaign.snapshot() == before
