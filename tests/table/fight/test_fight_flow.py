"""A fight from its first round to the next scene."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from swodes import SwodesError
from swodes.rules.character import Weapon
from swodes.rules.character_rows import rows_by_id, rows_with_ids
from swodes.rules.combat.attack import Aim
from swodes.rules.house import HouseRules
from swodes.table.core import pending
from swodes.table.core.seat import GM
from swodes.table.features import open_campaign
from swodes.table.fight import (
    actions,
    attack_options,
    attacks,
    encounters,
    force_points,
    forecast,
    gm_overrides,
    results,
    rounds,
)
from swodes.table.fight.panel import Draft, panel_view
from swodes.table.members import commands as members
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.commands import change_rules
from swodes.table.rolls.skills import best_skill
from swodes.table.rolls.view import log_of
from swodes.table.view import view_of
from tests.table.fight.arena import BIKE, FREIGHTER, SNIPER, STARFIGHTER, THUG, Arena, brawl
from tests.table.party import action_roll, logged_roll


def sheet_penalties(arena):
    return list(best_skill(arena.state, arena.ash, ["perception"])[1][1:])


@pytest.fixture
def arena():
    return brawl()


def test_an_attack_and_an_acceptance_make_a_wound_on_one_copy(arena):
    action = arena.attack("Ash", "Thug 2", 5, 4, 7, seat=arena.player)
    assert (arena.action(action).proposed, arena.badges("Thug 2")) == ("wounded", ())
    arena.do(results.accept, action)
    assert [arena.badges(f"Thug {number}") for number in (1, 2)] == [(), ("Wounded -4", "Fallen")]
    entry = next(iter(log_of(arena.campaign, arena.player).values()))
    assert [roll.total for roll in entry.throws] == [14, 13, 9] and entry.text.endswith("Wounded.")


def test_the_gm_can_change_a_wound_and_rule_a_miss_a_hit(arena):
    action = arena.attack("Ash", "Thug 1", 1, aim=Aim("long"))
    assert not arena.action(action).open
    arena.do(results.rule_a_hit, action)
    arena.do(results.accept, action, "killed")
    assert arena.badges("Thug 1") == ("Killed",)


def test_turns_follow_initiative_and_pass_over_those_who_cannot_act(arena):
    arena.suffer("Thug 2", "wounded")
    order = []
    while name := arena.turn():
        order.append(name)
        arena.do(rounds.end_turn, arena[name])
    assert order == ["Ash", "Zyx Longeye", "Thug 1", "Thug 3", "Bo"]
    arena.do(rounds.next_round, 1, new_initiative=True, dice=[1, 1, 1, 8])
    assert (arena.view().round, arena.turn(), arena.badges("Thug 2")) == (2, "Bo", ("Wounded -4",))


def test_declared_actions_cost_on_every_roll_and_the_turn_ends_with_the_last(arena):
    arena.do(actions.declare, arena["Ash"], 2, seat=arena.player)
    assert sheet_penalties(arena) == [("2 actions", -4)]
    seen = [(arena.terms(arena.attack("Ash", "Thug 1")), arena.turn()) for _ in range(3)]
    assert [(sum(terms.values()), turn) for terms, turn in seen] == [
        (5, "Ash"),
        (5, "Zyx Longeye"),
        (2, "Zyx Longeye"),
    ]


def test_a_dodge_stands_for_the_round_against_shots_alone(arena):
    arena.do(actions.defend, arena["Ash"], dice=[8])
    assert arena.action(arena.attack("Thug 1", "Ash", 1)).difficulty == (("Dodge", 15),)
    assert arena.action(arena.attack("Thug 2", "Ash", 1, weapon="unarmed")).difficulty[0].value == 5
    arena.next_round()
    assert arena.action(arena.attack("Thug 1", "Ash", 1)).difficulty == (("Short range", 10),)


def test_a_dodge_and_points_spent_on_it_can_undo_a_hit_that_does_not_stand_yet(arena):
    action = arena.attack("Thug 1", "Ash", 6)
    dodge = arena.do(actions.defend, arena["Ash"], seat=arena.player, dice=[5])
    assert arena.action(action).open
    arena.do(pending.spend, action_roll(dodge, "roll"), seat=arena.player)
    assert arena.action(action).proposed == "miss"


def test_a_group_attacks_in_one_action_and_its_wounds_add_up(arena):
    events = len(arena.campaign.history())
    made = arena.do(attacks.group_attack, arena["Thug 1"], [arena["Bo"]], dice=[5, 2, 5, 1, 5, 2, 5])
    assert [arena.action(action).proposed for action in made] == ["wounded", "miss", "wounded"]
    arena.do(results.accept_all, made)
    assert arena.badges("Bo")[0] == "Wounded twice -7"
    assert len(arena.campaign.history()) == events + 2


def test_a_player_who_is_hit_may_spend_before_the_wound_stands(arena):
    action = arena.attack("Thug 1", "Ash", 5, 8, 2)
    assert arena.sent_to_player()[0].fight_cue == "You are hit"
    with pytest.raises(SwodesError, match="may still spend"):
        arena.do(results.accept, action)
    proposals = [arena.action(action).proposed]
    for _ in range(2):
        arena.do(pending.spend, action_roll(action, "resistance"), seat=arena.player)
        proposals.append(arena.action(action).proposed)
    assert proposals == ["mortally_wounded", "incapacitated", "wounded"]
    arena.do(results.brace, action, seat=arena.player)
    with pytest.raises(SwodesError, match="just changed"):
        arena.do(results.accept, action, shown="mortally_wounded")
    arena.do(results.accept, action, shown="wounded")
    ash = arena.state.character(arena.ash)
    assert (ash.skill_points, [entry.points for entry in ash.ledger[-2:]]) == (9, [-3, -3])


@pytest.mark.parametrize(("slot", "most"), [("roll", 2), ("damage", 2), ("resistance", 5)])
def test_points_are_spent_twice_at_most_or_five_times_to_resist(slot, most):
    arena = brawl(skill_points=99)
    action = arena.attack(*(("Thug 1", "Ash") if slot == "resistance" else ("Ash", "Thug 1")))
    for _ in range(most):
        arena.do(pending.spend, action_roll(action, slot), seat=arena.player)
    assert arena.terms(action, slot)["Skill points"] == 4 * most
    with pytest.raises(SwodesError, match="all the points"):
        arena.do(pending.spend, action_roll(action, slot), seat=arena.player)


def test_a_force_point_lasts_the_round_and_shuts_out_skill_points(arena):
    hit = arena.attack("Thug 1", "Ash")
    arena.do(force_points.force_point, arena["Ash"], seat=arena.player)
    assert arena.action(hit).rolls["resistance"].total == 5 + 15 + 1
    shot = arena.attack("Ash", "Thug 1")
    assert sum(arena.terms(shot).values()) == 23
    with pytest.raises(SwodesError, match="Force Point"):
        arena.do(pending.spend, action_roll(shot, "roll"))
    arena.do(results.accept, shot, "none")
    arena.next_round()
    assert arena.terms(arena.attack("Ash", "Thug 1")) == {"Blaster": 9}
    assert arena.state.character(arena.ash).force_points == 0


def test_each_copy_has_its_own_points(arena):
    arena.do(force_points.force_point, arena["Thug 1"])
    arena.do(pending.spend, action_roll(arena.attack("Thug 2", "Bo", 1), "roll"))
    assert [arena.fighter(f"Thug {number}").points for number in (1, 2, 3)] == [(3, 0), (0, 1), (3, 1)]


def test_timed_effects_end_by_themselves(arena):
    arena.suffer("Ash", "stunned")
    arena.do(gm_overrides.add_effect, arena["Ash"], "Dazzled", -1, 1)
    costs = []
    for _ in range(3):
        costs.append(sum(value for _, value in sheet_penalties(arena)))
        arena.next_round()
    assert costs == [-7, -4, 0]


def test_the_dying_roll_each_round_until_first_aid_stabilises_them(arena):
    arena.suffer("Bo", "mortally_wounded")
    for _ in range(3):
        assert not any(shown.open for shown in arena.view().actions)
        arena.next_round(1, 1)
    (shown,) = arena.view().actions
    assert shown.result == "killed"
    arena.do(results.accept, shown.id, "holds_on")
    arena.do(results.accept, arena.do(actions.first_aid, arena["Ash"], arena["Bo"], dice=[9, 1]))
    arena.next_round(1, 1)
    assert (arena.badges("Bo"), arena.view().actions) == (("Mortally wounded, stable",), ())


def test_a_face_sent_with_an_attack_gives_what_the_same_face_gives_afterwards():
    rolls = []
    for at_once in (True, False):
        arena = brawl()
        arena.do(actions.set_real_dice, arena["Ash"], True)
        action = arena.attack("Ash", "Thug 1", seat=arena.player, faces=[9] if at_once else [])
        for face in [3] if at_once else [9, 3]:
            arena.do(pending.give_faces, action_roll(action, "roll"), [face], seat=arena.player)
        rolls.append(arena.action(action).rolls)
    assert rolls[0] == rolls[1] and rolls[0]["roll"].total == 21


def test_a_face_is_refused_once_real_dice_are_off_and_the_attack_is_not_made():
    arena = brawl()
    before = arena.campaign.snapshot()
    with pytest.raises(SwodesError, match="switched off"):
        arena.attack("Ash", "Thug 1", faces=[4])
    assert arena.campaign.snapshot() == before


@pytest.mark.parametrize(("target", "is_settled"), [("Bo", True), ("Ash", False)])
def test_the_last_die_settles_a_hit_unless_its_player_may_still_answer(target, is_settled):
    arena = brawl()
    arena.do(actions.set_real_dice, arena["Thug 1"], True)
    action = arena.attack("Thug 1", target, faces=[8])
    arena.do(results.give_last_die, action_roll(action, "damage"), [5])
    assert (arena.action(action).proposed, bool(arena.action(action).result)) == ("wounded", is_settled)


def test_effects_of_one_name_share_a_badge():
    arena = brawl()
    arena.suffer("Bo", "stunned")
    arena.next_round()
    arena.do(gm_overrides.add_effect, arena["Bo"], "Stunned", -1, 2)
    assert list(arena.badges("Bo")) == ["Stunned ×2, up to 2 rounds", "-7 to rolls", "1 stun"]


def test_real_dice_work_at_every_step():
    arena = Arena()
    arena.add(THUG, 2)
    arena.do(actions.set_real_dice, arena["Ash"], True)
    arena.do(actions.set_real_dice, arena["Thug 1"], True)

    def give(*faces):
        shown, roll = next(
            (shown, roll) for shown in arena.view().actions for roll in shown.rolls if roll.waiting
        )
        for face in faces:
            arena.do(pending.give_faces, action_roll(shown.id, roll.address.slot), [face])
        roll = arena.action(shown.id).rolls[roll.address.slot]
        assert roll.real
        return roll.label, roll.total

    arena.start()
    assert [give(9, 9, 1), give(0, 4)] == [("Initiative", 24), ("Initiative", -2)]
    arena.do(actions.defend, arena["Thug 1"])
    assert give(3) == ("Dodge", 5)
    action = arena.attack("Ash", "Thug 1", seat=arena.player)
    assert [give(1), give(8), give(2)] == [("Attack", 10), ("Damage", 17), ("Resistance", 4)]
    arena.do(results.accept, action)
    arena.next_round()
    assert give(6, 3) == ("Death roll", 9)
    arena.do(actions.first_aid, arena["Ash"], arena["Thug 1"])
    assert give(4) == ("First aid", 9)


def test_a_starfighter_against_a_freighter():
    arena = Arena()
    arena.add(FREIGHTER, in_party=True)
    arena.add(STARFIGHTER)
    arena.do(encounters.board, arena["Ash"], arena["Mule"], "pilot")
    arena.do(encounters.board, arena["Bo"], arena["Mule"], "gunner")
    arena.start().do(actions.defend, arena["Ash"], seat=arena.player, dice=[2])
    action = arena.attack("Wasp", "Mule")
    assert arena.terms(action) == {"Crew's starship gunnery": 6, "Fire control": 7}
    assert arena.action(action).difficulty == (("Evasion", 11),)
    shields = []
    for _ in range(3):
        shields.append(
            arena.terms(arena.attack("Wasp", "Mule", 1, 8, sure=True), "resistance").get("Shields")
        )
        arena.suffer("Mule", "shields_hit", "Wasp")
    assert shields == [7, 4, None]
    action = arena.attack("Bo", "Wasp")
    assert arena.terms(action) == {"Starship gunnery (Mechanical)": 5, "Fire control": 7, "Ionised": -4}
    arena.do(results.accept, action, losses=["other Stabiliser torn off"])
    assert arena.badges("Wasp") == ("Light damage", "4 actions -11", "Stabiliser torn off")
    arena.do(gm_overrides.set_damage, arena["Mule"], "heavy_damage", 2, 1, ["Turret"])
    assert attack_options.option_of(arena.state, arena.fighter("Bo")).weapon.name == "Blaster pistol"


def test_the_gm_sees_exact_chances_and_dangers(arena):
    thug, ash = arena.fighter("Thug 1"), arena.fighter("Ash")
    option = attack_options.option_of(arena.state, thug)
    odds = forecast.forecasts(arena.state, thug, option, Aim("medium"), [ash], free=False, sure=False)[
        ash.id
    ].chances
    assert (odds.hit, odds.results["wounded"]) == (Fraction(3, 10), Fraction(387, 1100))
    danger = forecast.danger(arena.state, arena.encounter)
    threats = {name: (count, row[0].wound) for name, count, row in danger.rows}
    assert (danger.targets, threats["Thug"]) == (("Ash", "Bo"), (3, Fraction(8, 10) * Fraction(811, 1100)))


def test_wounds_and_points_carry_into_the_next_scene_and_across_a_restart(tmp_path):
    arena = brawl(tmp_path / "game.swodes")
    arena.do(force_points.force_point, arena["Ash"])
    for result in ("wounded", "wounded", "stunned"):
        arena.suffer("Ash", result)
    during = arena.campaign.snapshot()
    arena.do(rounds.end_fight)
    arena.campaign.close()
    arena.campaign = open_campaign(tmp_path / "game.swodes", rng=arena.campaign.rng)
    assert sheet_penalties(arena) == [("Wounded twice", -7)]
    assert (arena.state.character(arena.ash).force_points, arena.state.stress) == (0, False)
    arena.do(results.accept, arena.do(actions.first_aid, arena.bo, arena.ash))
    assert view_of(arena.state, GM).badges[arena.ash] == ("Wounded -4",)
    for _ in range(3):
        arena.campaign.undo(GM, None)
    assert arena.campaign.snapshot() == during
    arena.campaign.close()


@pytest.mark.parametrize(("result", "later"), [("wounded", ("Wounded -4",)), ("killed", ())])
def test_a_lone_npc_keeps_its_wounds_unless_it_was_put_out(result, later):
    arena = Arena()
    arena.add(THUG)
    first, arena.encounter = arena.encounter, arena.do(encounters.new_encounter)
    arena.add(THUG)
    second, arena.encounter = arena.encounter, first
    arena.start().suffer("Thug", result, "Ash")
    arena.do(rounds.end_fight)
    arena.encounter = second
    assert arena.start().badges("Thug") == later


def test_a_casualty_can_be_prepared():
    arena = Arena()
    arena.do(gm_overrides.set_wounds, arena.add(THUG)[0], "incapacitated")
    assert arena.start().badges("Thug") == ("Incapacitated",)


def test_a_member_deleted_from_the_campaign_leaves_the_fight(arena):
    arena.attack("Thug 1", "Bo")
    arena.do(members.remove_member, arena.bo)
    assert "Bo" not in [row.name for row in arena.view().rows] and not arena.view().actions


def test_a_badge_gives_the_number_that_a_roll_will_lose(arena):
    arena.suffer("Ash", "stunned")
    assert arena.badges("Ash") == ("Stunned -4, 2 rounds", "1 stun")
    arena.do(gm_overrides.set_wounds, arena["Ash"], "wounded", 1)
    arena.do(actions.declare, arena["Ash"], 2)
    badges = ["Wounded", "Stunned, 2 rounds", "2 actions", "-11 to rolls", "1 stun"]
    assert arena.badges("Ash") == view_of(arena.state, arena.player).badges[arena.ash] == tuple(badges)
    assert arena.view(arena.player).controls[arena["Ash"]].penalty == -11
    assert arena.terms(arena.attack("Ash", "Thug 1")) == {"Blaster": 9, "Wounded, stunned, 2 actions": -11}


def test_first_aid_that_does_not_stand_yet_follows_the_patients_wounds(arena):
    arena.suffer("Bo", "wounded")
    aid = arena.do(actions.first_aid, arena["Ash"], arena["Bo"], dice=[7])
    assert (arena.action(aid).difficulty, arena.action(aid).proposed) == ((("Easy", 10),), "healed")
    arena.suffer("Bo", "incapacitated")
    assert (arena.action(aid).difficulty, arena.action(aid).proposed) == ((("Moderate", 15),), "no_help")


def test_a_round_that_passes_between_fights_ends_a_force_point():
    arena = Arena()
    arena.do(rolling.roll_skill, arena.ash, "blaster", rolling.RollOptions(force_point=True))
    arena.do(rounds.pass_a_round)
    assert list(best_skill(arena.state, arena.ash, ["blaster"])[1]) == [("Blaster", 9)]


def test_a_dodge_is_not_amended_in_the_log_where_the_fight_would_not_follow(arena):
    entry = arena.action(arena.do(actions.defend, arena["Ash"])).entry
    with pytest.raises(SwodesError, match="is over"):
        arena.do(pending.amend, logged_roll(entry), modifier=5)


def test_a_pistol_left_on_stun_does_not_change_the_odds_of_a_turret(arena):
    arena.do(encounters.board, arena["Ash"], arena.add(FREIGHTER, in_party=True)[0], "gunner")
    ash, thug = arena.fighter("Ash"), arena.fighter("Thug 1")
    turret = attack_options.option_of(arena.state, ash)
    shown = forecast.forecasts(arena.state, ash, turret, Aim(stun=True), [thug], free=False, sure=False)
    assert "killed" in shown[thug.id].chances.results


@pytest.mark.parametrize("target", ["Thug 1", "Mule"])
def test_the_odds_shown_are_those_of_the_dice_that_are_then_rolled(target):
    """With calm dice there are only 10 attacks and 100 hits to try."""
    arena = brawl(weapons=(Weapon("Launcher", 20, bonus=-2, scale="walker"),))
    arena.add(FREIGHTER)
    arena.do(change_rules, HouseRules(stressed_damage=False))
    arena.do(rolling.set_scene, False)
    arena.do(gm_overrides.set_wounds, arena["Ash"], "wounded")
    arena.do(actions.declare, arena["Ash"], 2)
    arena.do(gm_overrides.take_cover, arena[target], 1)
    arena.do(actions.defend, arena[target], dice=[4])
    aim = Aim(modifier=20, damage=-6) if target == "Thug 1" else Aim(modifier=2)
    ash, foe = arena.fighter("Ash"), arena.fighter(target)
    option = attack_options.option_of(arena.state, ash)
    shown = forecast.forecasts(arena.state, ash, option, aim, [foe], free=False, sure=False)[foe.id].chances

    def proposed(*dice):
        result = arena.action(arena.attack("Ash", target, *dice, aim=aim)).proposed
        arena.campaign.undo(GM, None)
        return result

    assert 0 < shown.hit == Fraction(sum(proposed(die) != "miss" for die in range(10)), 10) < 1
    rolled = Counter(proposed(9, *divmod(dice, 10)) for dice in range(100))
    assert len(rolled) > 2
    assert shown.results == {result: Fraction(rolled[result], 100) for result in shown.results}


def test_an_empty_vehicle_takes_the_side_of_whoever_boards_it_first(arena):
    (mule,) = arena.add(FREIGHTER)
    arena.do(encounters.board, arena["Ash"], mule, "pilot")
    arena.do(encounters.board, arena["Thug 1"], mule, "gunner")
    assert arena.fighter("Mule").record.side == "party"


def test_a_force_point_spent_from_the_sheet_is_the_fights_own(arena):
    hit = arena.attack("Thug 1", "Ash")
    arena.do(
        rolling.roll_skill, arena.ash, "search", rolling.RollOptions(force_point=True), seat=arena.player
    )
    assert arena.terms(hit, "resistance") == {"Strength": 5, "Force Point": 10, "Flak vest": 1}


@pytest.mark.parametrize(
    ("attacker", "told"),
    [("Thug 1", "Thug 1 attacks Bo (Carbine). Difficulty 10: short range"), (SNIPER.name, "Bo is hit")],
)
def test_a_result_chosen_while_dice_are_awaited_is_logged(arena, attacker, told):
    arena.do(actions.set_real_dice, arena["Thug 1"], True)
    arena.do(results.accept, arena.attack(attacker, "Bo"), "wounded")
    assert arena.log(arena.player)[0] == f"{told}. Wounded."
    assert "Zyx" not in repr(arena.sent_to_player())


@pytest.mark.parametrize("leaver", ["Thug 1", "Bo"])
def test_removing_either_side_of_an_open_hit_withdraws_it_in_the_log(arena, leaver):
    arena.attack("Thug 1", "Bo", 5, 9, 9, 5)
    assert arena.log()[0].endswith("Killed, if the GM accepts.")
    arena.do(encounters.remove_fighter, arena[leaver])
    assert arena.log()[0].endswith("Withdrawn.")
    assert arena.campaign.last_action().label == f"Took {leaver} out of the encounter"


def test_a_death_closes_the_other_hits_on_the_dead(arena):
    made = arena.do(attacks.group_attack, arena["Thug 1"], [arena["Ash"]], dice=[5, 9, 9, 5])
    arena.do(results.brace, made[0], seat=arena.player)
    arena.do(results.accept_all, made)
    shown = arena.view(arena.player)
    assert ([one.verdict for one in shown.actions], shown.question) == (["Killed", *["Already dead"] * 2], "")
    arena.next_round()


def test_a_vehicle_with_no_shields_left_is_ionised_and_never_has_them_hit(arena):
    arena.add(BIKE), arena.add(replace(FREIGHTER, shields=4))
    hit = arena.attack("Ash", BIKE.name, 5, 6, 5)
    assert arena.action(hit).proposed == "ionised"
    assert "shields_hit" not in arena.view().actions[0].results
    made = arena.do(attacks.group_attack, arena["Thug 1"], [arena["Mule"]], "", Aim(damage=34))
    arena.do(results.accept_all, made)
    assert [arena.action(one).result for one in made] == ["shields_hit", "ionised", "ionised"]


@pytest.mark.parametrize(
    ("weapon", "damage", "summary"),
    [
        (Weapon("Stun pistol", stun=13), {"Stun pistol, on stun": 13}, "stun 13"),
        (
            Weapon("Stun baton", adds_strength=True, stun=4, stun_adds_strength=True),
            {"Strength": 5, "Stun baton, on stun": 4},
            "stun 9",
        ),
    ],
)
def test_a_weapon_that_only_stuns_knocks_out_and_leaves_no_other_on_stun(weapon, damage, summary):
    arena = brawl(weapons=(weapon,))
    hit = arena.attack("Ash", "Thug 1", 8, 8, 1, aim=Aim(stun=True))
    assert (arena.terms(hit, "damage"), arena.action(hit).proposed) == (damage, "knocked_out")
    assert panel_view(arena.state, GM, arena.view(), arena["Ash"], Draft()).attack.damage == summary
    assert not arena.action(arena.attack("Ash", "Thug 2", weapon="unarmed")).plan.stun


def test_the_chosen_weapon_follows_its_row_through_edits_to_the_sheet():
    arena = brawl(weapons=(Weapon("Pistol", 9), Weapon("Rifle", 13), Weapon("Carbine", 11)))
    ash = arena.state.character(arena.ash)
    (_, _), (rifle_id, rifle), (carbine_id, carbine) = rows_by_id(ash.weapons).items()
    arena.attack("Ash", "Thug 1", weapon=f"held {carbine_id}")
    edited = rows_with_ids({rifle_id: rifle, carbine_id: replace(carbine, name="Old Faithful")})
    arena.do(lambda act: act.put_sheet(arena.ash, replace(ash, weapons=edited)))
    assert arena.action(arena.attack("Ash", "Thug 2")).label == "Old Faithful"


def test_the_recap_names_the_foes_in_sight_and_those_who_fell(arena):
    arena.suffer("Thug 2", "killed"), arena.suffer("Bo", "incapacitated")
    arena.do(gm_overrides.set_wounds, arena[SNIPER.name], "killed")
    arena.do(rounds.end_fight)
    entries = reversed(arena.campaign.entries(secret_too=True, most=100).values())
    assert [entry.text for entry in entries if entry.milestone] == [
        "A fight begins against 3 × Thug.",
        "Bo is incapacitated.",
        "The fight is over. Out of it: Bo, Thug.",
    ]


def test_a_whole_fight_runs_with_no_web_module_loaded():
    script = """
import sys
from swodes.table.fight import results, rounds
from swodes.rules.character_rows import rows_by_id, rows_with_ids
from tests.table.fight.arena import BIKE, SNIPER, brawl

arena = brawl()
for thug in ("Thug 1", "Thug 2", "Thug 3"):
    arena.do(results.accept, arena.attack("Ash", thug, 5, 8, 1))
    arena.next_round(6, 6, 6, 6, 6, 6)
arena.do(rounds.end_fight)
web = [name for name in sys.modules if name.startswith(("swodes.web", "starlette", "jinja2"))]
print(arena.log(arena.player)[0], web)
"""
    root = Path(__file__).parents[3]
    run = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, check=True)
    assert run.stdout.strip().startswith(b"The fight is over. Out of it: 3") and run.stdout.strip().endswith(
        b"[]"
    )
