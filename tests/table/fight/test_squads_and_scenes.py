"""Squads, what the GM sets once for a scene, skills as actions, and the effort put into a roll."""

from dataclasses import replace

import pytest

from swodes import SwodesError
from swodes.cli.rolling import parse_roller, with_effort
from swodes.rules.combat.attack import Aim
from swodes.rules.effort import Effort
from swodes.rules.notation import Score
from swodes.table.core.log import Entry
from swodes.table.fight import actions, attacks, encounters, gm_overrides, results, rounds
from swodes.table.fight.panel import Draft, panel_view
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.odds import find_odds
from swodes.table.rolls.options import RollOptions
from tests.table.fight.arena import FREIGHTER, SNIPER, STARFIGHTER, THUG, Arena, brawl


def rolled(arena, entry_id):
    return arena.state.get(Entry, entry_id).throws[0]


def test_a_squad_is_one_target_and_its_front_is_the_first_who_stands_unhit():
    arena = brawl()
    arena.do(gm_overrides.set_wounds, arena["Thug 1"], "killed")
    assert arena.view(arena.player).squads[1].tally == "2 of 3 stand"
    arena.attack("Bo", "Thug 2")
    (target,) = panel_view(arena.state, arena.player, arena.view(arena.player), "", Draft()).attack.targets
    assert (target.squad.name, target.front.name) == ("Thug ×2", "Thug 3")


def test_five_of_them_attack_and_their_misses_stay_on_one_line_as_things_change():
    arena = Arena()
    arena.add(THUG, 6)
    arena.start()
    made = arena.do(
        attacks.group_attack,
        arena["Thug 1"],
        [arena["Bo"]],
        count=5,
        aim=Aim("medium"),
        dice=[1, 2, 7, 5, 1, 3, 4],
    )
    assert [arena.fighter(f"Thug {n}").turn.done for n in (5, 6)] == [True, False]

    def lines():
        return [text for text in arena.log(arena.player) if "Thug" in text and "fight" not in text]

    assert lines()[1:] == ["Thug ×4 miss Bo (9, 10, 11, 12 against 15)."]
    assert {one.misses for one in arena.view(arena.player).actions} == {"", lines()[1]}
    arena.do(actions.defend, arena["Bo"], dice=[9, 1])
    assert lines() == ["Thug ×5 miss Bo (9, 10, 11, 12 against 15), Bo (15 against 17)."]
    for one in made:
        arena.do(results.rule_a_hit, one)
    assert len(lines()) == 5 and not any("miss" in line for line in lines())


def test_a_hidden_squads_misses_are_the_gms_alone():
    arena = Arena()
    arena.add(SNIPER, 3, hidden=True)
    before = arena.start().sent_to_player()
    arena.do(attacks.group_attack, arena[f"{SNIPER.name} A"], [arena["Ash"]], dice=[1, 1, 1])
    assert arena.sent_to_player() == before and "Zyx Longeye ×3" in arena.log()[0]


def test_sharing_out_shots_skips_an_empty_vehicle():
    arena = brawl()
    (mule,) = arena.add(FREIGHTER, in_party=True)
    made = arena.do(attacks.group_attack, arena["Thug 1"], [mule, arena["Bo"]])
    assert {arena.action(one).target for one in made} == {arena["Bo"]}


def test_range_and_crew_level_are_set_once_and_reach_those_who_join_later():
    arena = Arena()
    wasp, _ = arena.add(STARFIGHTER, 2)
    arena.do(gm_overrides.set_crew_level, wasp, 11)
    arena.do(encounters.set_range, arena.encounter, "long")
    arena.start().add(STARFIGHTER)
    made = arena.do(attacks.group_attack, wasp, [arena["Ash"]])
    assert [(arena.terms(one)["Crew"], arena.action(one).difficulty) for one in made] == [
        (11, (("Long range", 20),))
    ] * 3
    before = arena.view(arena.player)
    arena.do(encounters.set_range, arena.encounter, "short")
    assert arena.view(arena.player) != before


def test_ambushers_take_their_first_action_first_and_no_dodge_meets_it():
    arena = Arena()
    arena.add(THUG)
    arena.do(encounters.set_surprise, arena.encounter, "foes")
    arena.start(8, 8, 1).do(actions.declare, arena["Thug"], 2)
    assert arena.turn() == arena.turn(arena.player) == "Thug"
    first = arena.attack("Thug", "Ash", 8)
    assert (arena.turn(), arena.view(arena.player).actions[0].reaction) == ("Ash", None)
    arena.do(actions.defend, arena["Ash"], dice=[8])
    second = arena.attack("Thug", "Ash", 8)
    assert [arena.action(one).hit for one in (first, second)] == [True, False]


@pytest.mark.parametrize("skill", ["search", "mechanical"])
def test_any_skill_is_an_action_in_plain_sight(skill):
    arena = Arena()
    (thug,) = arena.add(THUG)
    arena.start()
    first, second = (arena.do(rolling.act_with_skill, thug, skill) for _ in range(2))
    assert (rolled(arena, first).total, rolled(arena, second).total) == (7, 3)
    assert arena.fighter("Thug").turn.done and first in arena.sent_to_player()[1]
    with pytest.raises(SwodesError, match="not your character"):
        arena.do(rolling.act_with_skill, thug, skill, seat=arena.player)


def test_flying_with_a_custom_skill_takes_an_action():
    arena = brawl()
    (kite,) = arena.add(replace(FREIGHTER, name="Kite", skill="kite flying"))
    arena.do(encounters.board, arena["Ash"], kite, "pilot")
    arena.do(rolling.roll_from_sheet, arena.ash, "fly", seat=arena.player)
    assert arena.fighter("Ash").turn.used == 1


@pytest.mark.parametrize(
    ("effort", "level"), [(Effort(8), 18), (Effort(3, 1), 16), (Effort(2, rushed=True), 4)]
)
def test_every_route_and_the_odds_agree_on_an_effort(effort, level):
    arena, options = brawl(), RollOptions(effort=effort)
    odds = [find_odds(arena.state, arena.player, asked, Score(), effort)[0][0] for asked in ("9", "blaster")]
    found = [one.level + one.modifier for one in odds] + [with_effort(parse_roller("4D"), effort).score]
    found.append(rolled(arena, arena.do(rolling.roll_level, 9, options)).total - 5)
    found.append(rolled(arena, arena.do(rolling.roll_skill, arena.ash, "blaster", options)).total - 5)
    found.append(sum(arena.terms(arena.attack("Bo", "Thug 1", aim=Aim(effort=effort))).values()))
    assert found == [level] * 6


def test_a_rushed_force_point_rolls_the_plain_level():
    arena, options = Arena(), RollOptions(force_point=True, effort=Effort(rushed=True))
    assert rolled(arena, arena.do(rolling.roll_skill, arena.ash, "blaster", options)).total == 5 + 9


def test_a_whole_squad_is_revealed_covered_passed_and_removed_at_once():
    arena = Arena()
    first, *_ = arena.add(THUG, 3, hidden=True)
    arena.start().do(encounters.set_hidden, first, False, squad=True)
    arena.do(gm_overrides.take_cover, first, 2, squad=True)
    arena.do(rounds.end_turn, first, squad=True)
    assert [(row.cover_dice, row.done) for row in arena.view(arena.player).squads[-1].rows] == [(2, True)] * 3
    arena.do(encounters.remove_fighter, first, squad=True)
    assert len(arena.view().rows) == 2


def test_a_squads_row_opens_one_who_has_not_fallen():
    arena = brawl()
    arena.suffer("Thug 1", "wounded", attacker="Bo")
    (thugs,) = (squad for squad in arena.view().squads if squad.has(arena["Thug 1"]))
    assert thugs.next_to_act.name == "Thug 2"
