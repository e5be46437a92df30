"""Chases: their groups, their rolls, the range that a gap sets, and what the players are not shown."""

from dataclasses import replace

import pytest

from swodes import SwodesError
from swodes.rules.character import Skill
from swodes.rules.combat.attack import Aim
from swodes.table.chases import commands as chases
from swodes.table.core import pending
from swodes.table.core.seat import GM
from swodes.table.core.settings import Secrecy
from swodes.table.fight import actions, encounters, gm_overrides, rounds
from swodes.table.rolls.commands import set_secrecy
from swodes.table.ships.damage import lose_parts
from tests.table import party
from tests.table.fight.arena import BIKE, SNIPER, THUG, Arena

FAST_BIKE = replace(BIKE, maneuverability=4, details={"Cover": "1/4", "Move": "100"})
SKIFF = replace(BIKE, name="Skiff", details={"Cover": "1/2", "Move": "70"})


def bike_chase(terrain=None):
    """Ash flies the skiff at 5, and six thugs on bikes follow at 6, with 4 more for speed."""
    arena = Arena()
    (skiff,) = arena.add(SKIFF)
    arena.do(encounters.board, arena["Ash"], skiff, "pilot")
    arena.do(encounters.board, arena["Bo"], skiff, "passenger")
    thug, bike = (party.add(arena.campaign, sheet, party=False) for sheet in (THUG, FAST_BIKE))
    arena.do(rounds.add_fighters, arena.encounter, thug, 6, mount=bike)
    arena.do(encounters.set_range, arena.encounter, "medium")
    arena.do(chases.set_quarry, arena.encounter, "party")
    arena.do(chases.set_terrain, arena.encounter, terrain)
    return arena.start()


def gaps(arena, seat=GM):
    return {group.name: group.gap for group in arena.view(seat).chase.pursuers}


def rolls(arena, seat=GM):
    return [one.shown for one in arena.view(seat).chase.rolls]


def test_six_riders_are_one_row_and_one_group_whose_roll_has_the_bike():
    arena = bike_chase()
    assert [squad.name for squad in arena.view().squads] == ["Skiff", "Ash", "Bo", "Thug ×6"]
    arena.do(chases.roll_chase)
    assert [[value for _, value in one.roll.terms] for one in rolls(arena)] == [[5], [2, 4]]
    assert gaps(arena) == gaps(arena, arena.player) == {"Thug ×6": "short"}
    assert arena.log(arena.player)[0] == "Thug ×6 closes to short range: 11 + 4 for speed against 10."
    assert arena.fighter("Ash").turn.used == 0
    with pytest.raises(SwodesError, match="rolled already"):
        arena.do(chases.roll_chase)


def test_each_new_round_rolls_until_the_quarry_is_caught_and_undo_takes_it_back():
    arena = bike_chase()
    before = arena.campaign.snapshot()
    for gap in ("short", "point-blank", "caught", "caught"):
        arena.next_round()
        assert gaps(arena) == {"Thug ×6": gap}
    assert (arena.view(arena.player).chase.ending, rolls(arena)) == ("Caught", [])
    for _ in range(4):
        arena.campaign.undo(GM, None)
    assert arena.campaign.snapshot() == before


def test_the_gap_is_the_range_both_ways_and_the_lost_are_out_of_range():
    arena = bike_chase()
    for attacker, target, cover in (("Bo", "Thug 2", 4), ("Thug 3", "Bo", 7)):
        made = arena.attack(attacker, target, 1, aim=Aim("point-blank"))
        assert arena.action(made).difficulty == (("Medium range", 15), ("Cover", cover))
    with pytest.raises(SwodesError, match="too far for close combat"):
        arena.attack("Bo", "Thug 1", weapon="unarmed")
    arena.do(chases.set_gap, arena["Thug 4"], "lost")
    with pytest.raises(SwodesError, match="out of range"):
        arena.attack("Bo", "Thug 1")
    assert arena.action(arena.attack("Bo", "Thug 1", aim=Aim(difficulty=30))).proposed == "miss"
    assert arena.view(arena.player).chase.ending == "Got away"


def test_real_dice_points_and_amendments_each_move_the_gap_from_where_it_began():
    arena = bike_chase()
    arena.do(actions.set_real_dice, arena["Ash"], True)
    arena.next_round()
    assert (gaps(arena), arena.view(arena.player).question) == ({"Thug ×6": "medium"}, "Dice are needed")
    with pytest.raises(SwodesError, match="waits for dice"):
        arena.next_round()
    for command, more, gap in (
        (pending.give_faces, [[6]], "short"),
        (pending.spend, [], "medium"),
        (pending.spend, [], "long"),
    ):
        (own,) = rolls(arena, arena.player)
        arena.do(command, own.address, *more, seat=arena.player)
        assert gaps(arena) == {"Thug ×6": gap}
    with pytest.raises(SwodesError, match="not yours"):
        arena.do(pending.spend, rolls(arena)[1].address, seat=arena.player)
    arena.do(pending.amend, rolls(arena)[1].address, modifier=9)
    assert gaps(arena) == {"Thug ×6": "short"}
    arena.do(chases.set_gap, arena["Thug 1"], "point-blank")
    arena.do(pending.amend, rolls(arena)[1].address, modifier=-20)
    assert gaps(arena) == {"Thug ×6": "point-blank"}


def test_a_bad_miss_offers_the_gm_one_collision():
    arena = bike_chase(terrain=18)
    arena.do(chases.roll_chase, dice=[3, 1])
    assert [one.collision for one in arena.view().chase.rolls] == ["", "Sand bike 1"]
    assert gaps(arena) == {"Thug ×6": "medium"}
    crash = rolls(arena)[1].address.id
    arena.do(chases.collide, crash, 9)
    assert arena.view().actions[0].headline == "Sand bike 1 takes physical damage"
    with pytest.raises(SwodesError, match="dealt already"):
        arena.do(chases.collide, crash, 9)


def test_lost_speed_and_lost_riders_count():
    arena = bike_chase()
    arena.do(lose_parts, arena["Skiff"], ["speed"])
    arena.do(gm_overrides.set_damage, arena["Sand bike 1"], "destroyed")
    arena.do(gm_overrides.set_wounds, arena["Thug 2"], "killed")
    arena.do(chases.roll_chase)
    assert arena.log()[0] == "Thug ×4 closes to short range: 11 + 7 for speed against 10."
    assert [line for line in arena.log() if "left behind" in line] == ["Thug 1 is left behind."]
    assert [arena.fighter(f"Thug {number}").record.gap for number in (1, 3)] == ["lost", "short"]


def test_no_points_are_spent_on_a_roll_once_the_gm_has_set_the_gap():
    arena = bike_chase()
    arena.do(chases.roll_chase)
    (own,) = rolls(arena, arena.player)
    arena.do(chases.set_gap, arena["Thug 1"], "long")
    with pytest.raises(SwodesError):
        arena.do(pending.spend, own.address, seat=arena.player)
    assert arena.state.character(arena.ash).skill_points == party.character("Ash").skill_points


@pytest.mark.parametrize(
    ("skill", "level"),
    [("sand bikes", 13), ("bike riding", 13), ("driving", 13), ("piloting", 5), ("beast wrangling", 5)],
)
def test_a_loosely_named_skill_pilots_the_vehicles_that_it_names(skill, level):
    arena = Arena(skills=(Skill(skill, 13),))
    (bike,) = arena.add(BIKE)
    arena.do(encounters.board, arena["Ash"], bike, "pilot")
    arena.start()
    assert arena.action(arena.do(actions.defend, arena["Ash"])).rolls["roll"].terms[0][1] == level


def test_a_rider_has_the_vehicles_cover_until_she_steps_off():
    arena = bike_chase()
    assert arena.badges("Bo") == ("Half cover",)
    arena.do(encounters.board, arena["Bo"], "")
    assert arena.badges("Bo") == ()


def test_on_foot_each_of_the_party_pursues_and_the_slowest_of_a_quarry_rolls():
    arena = Arena()
    arena.add(THUG, 2)
    arena.start().do(gm_overrides.set_wounds, arena["Thug 2"], "wounded")
    arena.do(chases.set_quarry, arena.encounter, "foes")
    arena.do(chases.roll_chase, dice=[8, 8, 1])
    assert [(one.roll.who, one.roll.label) for one in rolls(arena)] == [
        (name, "Running") for name in ("Thug 2", "Ash", "Bo")
    ]
    assert gaps(arena) == {"Ash": "point-blank", "Bo": "short"}
    arena.do(chases.set_quarry, arena.encounter, None)
    assert (arena.view().chase, arena.fighter("Ash").record.range) == (None, "point-blank")


@pytest.mark.parametrize("quarry", ["party", "foes"])
def test_a_chase_with_one_side_hidden_gives_the_players_no_sign(quarry):
    arena = Arena()
    arena.add(SNIPER, hidden=True)
    before = arena.start().sent_to_player()
    steps = [
        (chases.set_quarry, arena.encounter, quarry),
        (chases.roll_chase,),
        (chases.set_quarry, arena.encounter, None),
    ]
    for step in steps:
        arena.do(*step)
        assert arena.sent_to_player() == before


def test_a_hidden_pursuer_changes_nothing_that_a_player_sees():
    arena = bike_chase()
    before = arena.sent_to_player()
    arena.add(SNIPER, hidden=True)
    assert (arena.sent_to_player(), gaps(arena)[SNIPER.name]) == (before, "medium")
    arena.do(chases.set_gap, arena["Thug 1"], "lost")
    before = arena.sent_to_player()
    arena.do(chases.roll_chase)
    assert (arena.sent_to_player(), len(rolls(arena))) == (before, 2)


@pytest.mark.parametrize("secrecy", [Secrecy(rolls=True), Secrecy(difficulties=True)])
def test_secret_rolls_and_terrain_show_only_where_the_gap_went(secrecy):
    arena = bike_chase(terrain=11)
    arena.do(set_secrecy, secrecy)
    arena.do(chases.roll_chase)
    assert arena.log(arena.player)[0] == "Thug ×6 closes to short range."
    assert rolls(arena, arena.player)[0].roll.difficulty == (None if secrecy.difficulties else 11)
