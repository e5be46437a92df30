"""Damage with no attacker, in a fight and between fights."""

import pytest

from swodes import SwodesError
from swodes.table.commands import rolling
from swodes.table.fight import actions, gm_overrides, hazards, results, rounds
from swodes.table.records.seats import GM
from swodes.table.state import Forbidden
from tests.table import party
from tests.table.fight.arena import FREIGHTER, SNIPER, Arena, brawl


def fall(arena, target, level=13, *dice):
    return arena.do(hazards.harm, [target], "physical", level, dice=dice)[0]


@pytest.mark.parametrize(
    ("kind", "armour", "result"), [("physical", 4, "wounded"), ("energy", 1, "incapacitated")]
)
def test_the_right_armour_resists_and_nothing_is_marked_until_the_gm_accepts(kind, armour, result):
    arena = Arena()
    (deed,) = arena.do(hazards.harm, [arena.ash], kind, 13, dice=[7, 4])
    assert arena.terms(deed, "damage") == {"Level": 13}
    assert arena.terms(deed, "resistance") == {"Strength": 5, "Flak vest": armour}
    assert (arena.deed(deed).proposed, arena.badges("Ash")) == (result, ())
    assert arena.view(arena.player).cards[0].headline == f"Ash takes {kind} damage"


def test_the_player_spends_on_resistance_alone_and_undo_takes_it_all_back():
    arena = Arena()
    before, first = arena.campaign.snapshot(), arena.campaign.last_action().number + 1
    deed = fall(arena, arena.ash, 18)
    assert [roll.may_spend for roll in arena.view(arena.player).cards[0].rolls] == [False, True]
    with pytest.raises(SwodesError, match="may still spend"):
        arena.do(results.accept, deed)
    with pytest.raises(Forbidden):
        arena.do(results.spend, deed, "damage", seat=arena.player)
    with pytest.raises(SwodesError, match="cannot help"):
        arena.do(results.spend, deed, "damage")
    arena.do(results.spend, deed, "resistance", seat=arena.player)
    arena.do(results.brace, deed, seat=arena.player)
    arena.do(results.accept, deed)
    assert arena.badges("Ash") == ("Wounded -4",)  # with no round to lose, nobody stays fallen
    assert arena.state.character(arena.ash).skill_points == 12
    arena.campaign.undo(GM, None, first)
    assert arena.campaign.snapshot() == before


def test_between_fights_a_force_point_joins_the_resistance_and_a_round_ends_it():
    arena = Arena()
    deed = fall(arena, arena.ash)
    arena.do(results.force_point, arena.ash, seat=arena.player)
    assert (arena.terms(deed, "resistance")["Force Point"], arena.deed(deed).proposed) == (10, "none")
    assert [row.timed for row in arena.view().rows] == [True, False]
    arena.do(rounds.pass_a_round)
    assert arena.badges("Ash") == ()


def test_a_ship_resists_with_hull_and_shields_at_its_own_scale():
    arena = Arena()
    deed = fall(arena, party.add(arena.campaign, FREIGHTER), 20)
    assert arena.terms(deed, "resistance") == {"Hull": 9, "Shields": 7}
    assert arena.deed(deed).proposed == "light_damage"
    arena.do(results.accept, deed, "heavy_damage")
    assert arena.badges("Mule") == ("Heavy damage",)


def test_in_a_fight_one_roll_serves_all_and_cannot_be_dodged():
    arena = brawl()
    deeds = arena.do(
        hazards.harm, [arena["Thug 1"], arena["Thug 2"], arena["Thug 1"]], "energy", 6, dice=[6, 4, 8]
    )
    assert [(card.result, card.reaction) for card in arena.view().cards] == [
        ("wounded", None),
        ("stunned", None),
    ]
    arena.do(results.accept_all, deeds)
    assert arena.badges("Thug 1") == ("Wounded -4", "Fallen")
    assert arena.turn() == "Ash"


@pytest.mark.parametrize("secret", [False, True])
def test_a_roll_from_the_log_stands_as_it_fell_and_keeps_its_secrets(secret):
    arena = Arena()
    entry = arena.do(
        rolling.roll_level, 11, rolling.RollOptions(modifier=2, secret=secret), "Zyx's trap", dice=[7]
    )
    (deed,) = arena.do(hazards.harm, [arena.ash], "physical", None, entry, dice=[3])
    assert [throw.total for throw in arena.deed(deed).rolls.values()] == [20, 12]
    sent = repr(arena.sent_to_player())
    assert ("Zyx" in sent, "total=20" in sent, "total=12" in sent) == (False, not secret, True)


def test_with_real_dice_the_damage_die_is_the_gms():
    arena = brawl()
    for name in ("Ash", "Thug 1"):
        arena.do(actions.set_real_dice, arena[name], True)
    deed = fall(arena, arena["Ash"])
    with pytest.raises(Forbidden):
        arena.do(results.give_faces, deed, "damage", [1], seat=arena.player)
    arena.do(results.give_faces, deed, "resistance", [2], seat=arena.player)
    arena.do(results.give_faces, deed, "damage", [3])
    assert arena.deed(deed).proposed == "wounded"


def test_harm_to_a_hidden_npc_does_not_reach_a_player():
    arena = brawl()
    arena.attack("Thug 1", "Ash", 1)
    before = arena.sent_to_player()
    deed = fall(arena, arena[SNIPER.name])
    assert arena.sent_to_player() == before
    arena.do(results.accept, deed)
    assert arena.sent_to_player() == before
    assert "Wounded -4" in arena.badges(SNIPER.name)


def test_what_cannot_be_done_changes_nothing():
    arena = brawl()
    arena.do(gm_overrides.set_wounds, arena["Thug 3"], "killed")
    ash, skill_roll = arena["Ash"], arena.do(rolling.roll_skill, arena.ash, "search")
    before = arena.campaign.snapshot()
    for words, *given in (
        ("Tick who", [], "energy", 6),
        ("physical or energy", [ash], "ion", 6),
        ("already dead", [ash, arena["Thug 3"]], "energy", 6),
        ("no longer in the fight", ["gone"], "energy", 6),
        ("cannot be dealt", [ash], "energy", None, skill_roll),
        ("cannot be dealt", [ash], "energy", None, "gone"),
    ):
        with pytest.raises(SwodesError, match=words):
            arena.do(hazards.harm, *given)
    with pytest.raises(Forbidden):
        arena.do(hazards.harm, [ash], "energy", 6, seat=arena.player)
    assert arena.campaign.snapshot() == before
