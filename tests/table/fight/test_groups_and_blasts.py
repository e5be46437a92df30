"""Several fighters in one action: groups, blasts and the riders of vehicles."""

from dataclasses import replace

import pytest

from swodes import SwodesError
from swodes.rules.character import Vehicle
from swodes.rules.combat.attack import Aim
from swodes.rules.combat.vehicles import is_open
from swodes.rules.gear import belongings
from swodes.table.core import pending
from swodes.table.core.seat import GM
from swodes.table.fight import actions, attacks, encounters, force_points, forecast, gm_overrides, results
from swodes.table.fight.harm import deal_damage
from swodes.table.fight.panel import Draft, panel_view
from swodes.table.gear import commands as gear
from tests.table.fight.arena import BIKE, FREIGHTER, GRENADE, SNIPER, THUG, Arena, brawl
from tests.table.party import action_roll


def throw(arena, zones, *dice, seat=GM, **more):
    zones = {arena[name]: zone for name, zone in zones.items()}
    return arena.do(attacks.blast, arena["Ash"], zones, dice=dice, seat=seat, **more)


def keypads(arena, seat=GM):
    shown = arena.view(seat).actions
    return [(one.id, roll.address.slot) for one in shown for roll in one.rolls if roll.waiting and roll.mine]


@pytest.mark.parametrize("started", [False, True])
def test_one_npc_and_three_added_later_are_one_group(started):
    arena = Arena()
    arena.add(THUG)
    if started:
        arena.start(1, 1, 8)
    arena.add(THUG, 3, dice=[2])
    if not started:
        arena.start(1, 1, 8, 2)
    assert [(row.name, row.initiative) for row in arena.view().rows[:4]] == [
        (f"Thug {n}", 10) for n in (1, 2, 3, 4)
    ]
    assert len(arena.do(attacks.group_attack, arena["Thug 1"], [arena["Bo"]])) == 4


def test_actions_declared_for_a_group_cost_each_of_it_and_give_each_its_second_attack():
    arena = brawl()
    arena.do(actions.declare, arena["Thug 1"], 2)
    for _ in range(2):
        made = arena.do(attacks.group_attack, arena["Thug 1"], [arena["Bo"]])
        assert [arena.terms(one) for one in made] == [{"Blaster": 8, "2 actions": -4}] * 3
    arena.next_round()
    arena.do(actions.declare, arena["Thug 1"], 3, alone=True)
    assert [arena.fighter(f"Thug {n}").turn.declared for n in (1, 2, 3)] == [3, 1, 1]


def test_each_of_a_large_group_attacks_as_it_stands_and_only_the_first_results_show_their_rolls():
    arena = Arena()
    arena.add(THUG, 8)
    arena.start().do(gm_overrides.set_wounds, arena["Thug 3"], "wounded")
    arena.do(force_points.force_point, arena["Thug 4"])
    looted = arena.fighter("Thug 5")
    arena.do(gear.loot, looted.record.member, list(belongings(THUG)), arena.bo, looted.id)
    made = arena.do(attacks.group_attack, arena["Thug 1"], [arena["Ash"]], aim=Aim(modifier=9))
    assert [sum(arena.terms(one).values()) - 9 for one in made] == [8, 8, 4, 21, 2, 8, 8, 8]
    assert [len(one.rolls) for one in arena.view().actions] == [3] * 6 + [0] * 2
    assert [len(one.rolls) for one in arena.view(arena.player).actions] == [3] * 8


def test_a_blast_is_one_action_with_one_throw_and_one_damage_die():
    arena = brawl(weapons=(GRENADE,))
    arena.do(actions.defend, arena["Thug 3"], full=True, dice=[8])
    made = throw(arena, {"Thug 1": 0, "Thug 2": 2, "Thug 3": 1}, 6, 2, 3, 4, seat=arena.player)
    first, second, dodged = map(arena.action, made)
    assert [[roll.total for roll in one.rolls.values()] for one in (first, second)] == [
        [11, 15, 5],
        [11, 8, 6],
    ]
    assert (dodged.proposed, arena.fighter("Ash").turn.used) == ("miss", 1)
    arena.do(pending.spend, action_roll(made[0], "damage"), seat=arena.player)
    assert [arena.action(one).rolls["damage"].total for one in made[:2]] == [19, 12]
    assert arena.fighter("Ash").points[0] == 12
    arena.do(results.rule_a_hit, made[2])
    assert arena.action(made[2]).rolls["damage"].total == 2 + 9 + 4


def test_a_blast_with_real_dice_asks_for_each_shared_die_once():
    arena = brawl(weapons=(GRENADE,))
    arena.do(actions.set_real_dice, arena["Ash"], True)
    made = throw(arena, {"Thug 1": 0, "Thug 2": 1}, seat=arena.player)
    for slot in ("roll", "damage"):
        assert keypads(arena, arena.player) == [(made[0], slot)]
        arena.do(pending.give_faces, action_roll(made[0], slot), [7], seat=arena.player)
    assert [arena.action(one).rolls["damage"].total for one in made] == [20, 16]


def test_one_fall_on_two_people_asks_for_one_real_damage_die():
    arena = brawl()
    arena.do(actions.set_real_dice, arena["Thug 1"], True)
    made = arena.do(deal_damage, [arena["Ash"], arena["Bo"]], "physical", 9)
    assert keypads(arena) == [(made[0], "damage")]
    for face in (9, 2):
        arena.do(pending.give_faces, action_roll(made[0], "damage"), [face])
    assert ([arena.action(one).rolls["damage"].total for one in made], keypads(arena)) == ([20, 20], [])


def test_the_gm_may_catch_a_hidden_npc_in_a_blast_unseen():
    arena = brawl(weapons=(GRENADE,))
    with pytest.raises(SwodesError, match="no longer in the fight"):
        throw(arena, {"Thug 1": 0, SNIPER.name: 0}, seat=arena.player)
    with pytest.raises(SwodesError, match="Reveal first"):
        throw(arena, {SNIPER.name: 0})
    arena.do(results.accept_all, throw(arena, {SNIPER.name: 0, "Thug 1": 0}))
    assert arena.badges(SNIPER.name) and "Zyx" not in repr(arena.sent_to_player())


def test_a_stun_grenade_stuns_in_every_zone():
    arena = brawl(weapons=(replace(GRENADE, stun=13),))
    assert [arena.action(one).proposed for one in throw(arena, {"Thug 1": 0, "Thug 2": 1})] == [
        "knocked_out"
    ] * 2


@pytest.mark.parametrize(
    ("vehicle", "is_it"),
    [
        (BIKE, True),
        (Vehicle("Hauler", details={"Cover": "Full (cab), 1/2 (bed)"}), True),
        (Vehicle("Racing swoop"), True),
        (Vehicle("Armoured bike", details={"cover": "Full"}), False),
        (FREIGHTER, False),
    ],
)
def test_a_vehicle_is_open_by_its_cover_or_else_by_its_kind(vehicle, is_it):
    assert is_open(vehicle) == is_it


def test_the_rider_of_an_open_vehicle_is_an_ordinary_target_whom_its_evasion_protects():
    arena = brawl()
    (bike,) = arena.add(BIKE, in_party=True)
    arena.do(encounters.board, arena["Ash"], bike, "pilot")

    def likely_targets():
        panel = panel_view(arena.state, GM, arena.view(), arena["Thug 1"], Draft())
        return {row.name for row in panel.attack.foes}

    assert (
        likely_targets()
        == set(forecast.danger(arena.state, arena.encounter).targets)
        == {"Ash", "Bo", BIKE.name}
    )
    arena.do(gm_overrides.take_cover, arena["Ash"], 0)
    made = arena.do(attacks.group_attack, arena["Thug 1"], [arena["Ash"]], "", Aim())
    assert arena.view(arena.player).actions[0].reaction == (arena["Ash"], "evade")
    arena.do(actions.defend, arena["Ash"], dice=[9, 1])
    assert [arena.action(one).proposed for one in made] == ["miss"] * 3
    arena.do(gm_overrides.set_open, bike, False)
    assert likely_targets() == {"Bo", BIKE.name}
