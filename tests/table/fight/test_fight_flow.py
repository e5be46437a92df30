"""A fight from its first round to the next scene."""

from collections import Counter
from fractions import Fraction

import pytest

from swodes import SwodesError
from swodes.rules.character import Skill, Weapon
from swodes.rules.combat.attack import Aim
from swodes.rules.house import HouseRules
from swodes.table.campaign import Campaign
from swodes.table.commands import members, rolling
from swodes.table.commands.house_rules import change_rules
from swodes.table.fight import (
    actions,
    attack_options,
    encounters,
    forecast,
    gm_overrides,
    member_status,
    results,
    rounds,
)
from swodes.table.records.seats import GM
from swodes.table.views.visibility import log_of
from tests.table.fight.arena import FREIGHTER, STARFIGHTER, THUG, Arena, brawl


@pytest.fixture
def arena():
    return brawl()


def test_an_attack_and_an_acceptance_make_a_wound_on_one_copy(arena):
    deed = arena.attack("Ash", "Thug 2", 5, 4, 7, seat=arena.player)
    assert (arena.deed(deed).proposed, arena.badges("Thug 2")) == ("wounded", ())
    arena.do(results.accept, deed)
    assert [arena.badges(f"Thug {number}") for number in (1, 2)] == [(), ("Wounded -4", "Fallen")]
    entry = next(iter(log_of(arena.campaign, arena.player).values()))
    assert [throw.total for throw in entry.throws] == [14, 13, 9] and entry.text.endswith("Wounded.")


def test_the_gm_can_change_a_wound_and_rule_a_miss_a_hit(arena):
    deed = arena.attack("Ash", "Thug 1", 1, aim=Aim("long"))
    assert not arena.deed(deed).open
    arena.do(results.rule_a_hit, deed)
    arena.do(results.accept, deed, "killed")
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
    assert member_status.standing_terms(arena.state, arena.ash) == [("2 actions", -4)]
    seen = [(arena.terms(arena.attack("Ash", "Thug 1")), arena.turn()) for _ in range(3)]
    assert [(sum(terms.values()), turn) for terms, turn in seen] == [
        (5, "Ash"),
        (5, "Zyx Longeye"),
        (2, "Zyx Longeye"),
    ]


def test_a_dodge_stands_for_the_round_against_shots_alone(arena):
    arena.do(actions.defend, arena["Ash"], dice=[8])
    assert arena.deed(arena.attack("Thug 1", "Ash", 1)).difficulty == (("Dodge", 15),)
    assert arena.deed(arena.attack("Thug 2", "Ash", 1, weapon="unarmed")).difficulty[0].value == 5
    arena.next_round()
    assert arena.deed(arena.attack("Thug 1", "Ash", 1)).difficulty == (("Short range", 10),)


def test_a_dodge_and_points_spent_on_it_can_undo_a_hit_that_does_not_stand_yet(arena):
    deed = arena.attack("Thug 1", "Ash", 6)
    dodge = arena.do(actions.defend, arena["Ash"], seat=arena.player, dice=[5])
    assert arena.deed(deed).open
    arena.do(results.spend, dodge, "roll", seat=arena.player)
    assert arena.deed(deed).proposed == "miss"


def test_lightsaber_combat_parries_shots():
    arena = brawl(skills=(Skill("sense", 2, kind="force"),), weapons=(Weapon("Lightsaber", 13),))
    arena.do(actions.set_lightsaber_combat, arena["Ash"], True, seat=arena.player)
    arena.do(actions.defend, arena["Ash"], parry=True, full=True, dice=[3])
    assert arena.deed(arena.attack("Thug 1", "Ash")).difficulty == (("Short range", 10), ("Full parry", 15))


def test_a_group_attacks_in_one_action_and_its_wounds_add_up(arena):
    events = len(arena.campaign.history())
    made = arena.do(actions.group_attack, arena["Thug 1"], [arena["Bo"]], dice=[5, 2, 5, 1, 5, 2, 5])
    assert [arena.deed(deed).proposed for deed in made] == ["wounded", "miss", "wounded"]
    arena.do(results.accept_all, made)
    assert arena.badges("Bo")[0] == "Wounded twice -7"
    assert len(arena.campaign.history()) == events + 2


def test_a_player_who_is_hit_may_spend_before_the_wound_stands(arena):
    deed = arena.attack("Thug 1", "Ash", 5, 8, 2)
    assert arena.sent_to_player()[0].fight_cue == "You are hit"
    with pytest.raises(SwodesError, match="may still spend"):
        arena.do(results.accept, deed)
    proposals = [arena.deed(deed).proposed]
    for _ in range(2):
        arena.do(results.spend, deed, "resistance", seat=arena.player)
        proposals.append(arena.deed(deed).proposed)
    assert proposals == ["mortally_wounded", "incapacitated", "wounded"]
    arena.do(results.brace, deed, seat=arena.player)
    with pytest.raises(SwodesError, match="just changed"):
        arena.do(results.accept, deed, shown="mortally_wounded")
    arena.do(results.accept, deed, shown="wounded")
    ash = arena.state.character(arena.ash)
    assert (ash.skill_points, [entry.points for entry in ash.ledger[-2:]]) == (9, [-3, -3])


@pytest.mark.parametrize(("slot", "most"), [("roll", 2), ("damage", 2), ("resistance", 5)])
def test_points_are_spent_twice_at_most_or_five_times_to_resist(slot, most):
    arena = brawl(skill_points=99)
    deed = arena.attack(*(("Thug 1", "Ash") if slot == "resistance" else ("Ash", "Thug 1")))
    for _ in range(most):
        arena.do(results.spend, deed, slot, seat=arena.player)
    assert arena.terms(deed, slot)["Skill points"] == 4 * most
    with pytest.raises(SwodesError, match="all the points"):
        arena.do(results.spend, deed, slot, seat=arena.player)


def test_a_force_point_lasts_the_round_and_shuts_out_skill_points(arena):
    hit = arena.attack("Thug 1", "Ash")
    arena.do(results.force_point, arena["Ash"], seat=arena.player)
    assert arena.deed(hit).rolls["resistance"].total == 5 + 15 + 1
    shot = arena.attack("Ash", "Thug 1")
    assert sum(arena.terms(shot).values()) == 23
    with pytest.raises(SwodesError, match="Force Point"):
        arena.do(results.spend, shot, "roll")
    arena.do(results.accept, shot, "none")
    arena.next_round()
    assert arena.terms(arena.attack("Ash", "Thug 1")) == {"Blaster": 9}
    assert arena.state.character(arena.ash).force_points == 0


def test_each_copy_has_its_own_points(arena):
    arena.do(results.force_point, arena["Thug 1"])
    arena.do(results.spend, arena.attack("Thug 2", "Bo", 1), "roll")
    assert [arena.figure(f"Thug {number}").points for number in (1, 2, 3)] == [(3, 0), (0, 1), (3, 1)]


def test_timed_effects_end_by_themselves(arena):
    arena.suffer("Ash", "stunned")
    arena.do(gm_overrides.add_effect, arena["Ash"], "Dazzled", -1, 1)
    costs = []
    for _ in range(3):
        costs.append(sum(value for _, value in member_status.standing_terms(arena.state, arena.ash)))
        arena.next_round()
    assert costs == [-7, -4, 0]


def test_the_dying_roll_each_round_until_first_aid_stabilises_them(arena):
    arena.suffer("Bo", "mortally_wounded")
    for _ in range(3):
        assert not any(card.open for card in arena.view().cards)
        arena.next_round(1, 1)
    (card,) = arena.view().cards
    assert card.result == "killed"
    arena.do(results.accept, card.id, "holds_on")
    arena.do(results.accept, arena.do(actions.first_aid, arena["Ash"], arena["Bo"], dice=[9, 1]))
    arena.next_round(1, 1)
    assert (arena.badges("Bo"), arena.view().cards) == (("Mortally wounded, stable",), ())


def test_real_dice_work_at_every_step():
    arena = Arena()
    arena.add(THUG, 2)
    arena.do(actions.set_real_dice, arena["Ash"], True)
    arena.do(actions.set_real_dice, arena["Thug 1"], True)

    def give(*faces):
        card, roll = next((card, roll) for card in arena.view().cards for roll in card.rolls if roll.waiting)
        for face in faces:
            arena.do(results.give_faces, card.id, roll.slot, [face])
        throw = arena.deed(card.id).rolls[roll.slot]
        assert throw.real
        return throw.label, throw.total

    arena.start()
    assert [give(9, 9, 1), give(0, 4)] == [("Initiative", 24), ("Initiative", -2)]
    arena.do(actions.defend, arena["Thug 1"])
    assert give(3) == ("Dodge", 5)
    deed = arena.attack("Ash", "Thug 1", seat=arena.player)
    assert [give(1), give(8), give(2)] == [("Attack", 10), ("Damage", 17), ("Resistance", 4)]
    arena.do(results.accept, deed)
    arena.next_round()
    assert give(6, 3) == ("Death roll", 9)
    arena.do(actions.first_aid, arena["Ash"], arena["Thug 1"])
    assert give(4) == ("First aid", 9)


def test_a_starfighter_against_a_freighter():
    arena = Arena()
    arena.add(FREIGHTER, in_party=True)
    arena.add(STARFIGHTER)
    arena.do(encounters.board, arena["Ash"], arena["Mule"], True)
    arena.do(encounters.board, arena["Bo"], arena["Mule"], False)
    arena.start().do(actions.defend, arena["Ash"], seat=arena.player, dice=[2])
    deed = arena.attack("Wasp", "Mule")
    assert arena.terms(deed) == {"Crew's starship gunnery": 6, "Fire control": 7}
    assert arena.deed(deed).difficulty == (("Evasion", 11),)
    shields = []
    for _ in range(3):
        shields.append(
            arena.terms(arena.attack("Wasp", "Mule", 1, 8, sure=True), "resistance").get("Shields")
        )
        arena.suffer("Mule", "shields_hit", "Wasp")
    assert shields == [7, 4, None]
    deed = arena.attack("Bo", "Wasp")
    assert arena.terms(deed) == {"Starship gunnery (Mechanical)": 5, "Fire control": 7, "Ionised": -4}
    arena.do(results.accept, deed, note="Stabiliser torn off")
    assert (arena.badges("Wasp")[0], arena.figure("Wasp").who.condition.note) == (
        "Light damage",
        "Stabiliser torn off",
    )
    arena.do(gm_overrides.set_damage, arena["Mule"], "heavy_damage", 2, 1, ["Turret"])
    assert attack_options.arm_of(arena.state, arena.figure("Bo")).weapon.name == "Blaster pistol"


def test_the_gm_sees_exact_chances_and_dangers(arena):
    thug, ash = arena.figure("Thug 1"), arena.figure("Ash")
    arm = attack_options.arm_of(arena.state, thug)
    odds = forecast.forecasts(arena.state, thug, arm, Aim("medium"), [ash], free=False, sure=False)[
        ash.id
    ].chances
    assert (odds.hit, odds.results["wounded"]) == (Fraction(3, 10), Fraction(387, 1100))
    danger = forecast.danger(arena.state, arena.encounter)
    threats = {name: (count, row[0].wound) for name, count, row in danger.rows}
    assert (danger.targets, threats["Thug"]) == (("Ash", "Bo"), (3, Fraction(8, 10) * Fraction(811, 1100)))


def test_wounds_and_points_carry_into_the_next_scene_and_across_a_restart(tmp_path):
    arena = brawl(tmp_path / "game.swodes")
    arena.do(results.force_point, arena["Ash"])
    for result in ("wounded", "wounded", "stunned"):
        arena.suffer("Ash", result)
    during = arena.campaign.snapshot()
    arena.do(rounds.end_fight)
    arena.campaign.close()
    arena.campaign = Campaign(tmp_path / "game.swodes", rng=arena.campaign.rng)
    assert member_status.standing_terms(arena.state, arena.ash) == [("Wounded twice", -7)]
    assert (arena.state.character(arena.ash).force_points, arena.state.stress) == (0, False)
    arena.do(results.accept, arena.do(actions.first_aid, arena.bo, arena.ash))
    assert member_status.badges(arena.state, arena.ash) == ["Wounded -4"]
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
    assert "Bo" not in [row.name for row in arena.view().rows] and not arena.view().cards


def test_a_badge_gives_the_number_that_a_roll_will_lose(arena):
    arena.suffer("Ash", "stunned")
    assert arena.badges("Ash") == ("Stunned -4, 2 rounds", "1 stun")
    arena.do(gm_overrides.set_wounds, arena["Ash"], "wounded", 1)
    arena.do(actions.declare, arena["Ash"], 2)
    badges = ["Wounded", "Stunned, 2 rounds", "2 actions", "-11 to rolls", "1 stun"]
    assert list(arena.badges("Ash")) == member_status.badges(arena.state, arena.ash) == badges
    assert arena.view(arena.player).controls[arena["Ash"]].penalty == -11
    assert arena.terms(arena.attack("Ash", "Thug 1")) == {"Blaster": 9, "Wounded, stunned, 2 actions": -11}


def test_first_aid_that_does_not_stand_yet_follows_the_patients_wounds(arena):
    arena.suffer("Bo", "wounded")
    aid = arena.do(actions.first_aid, arena["Ash"], arena["Bo"], dice=[7])
    assert (arena.deed(aid).difficulty, arena.deed(aid).proposed) == ((("Easy", 10),), "healed")
    arena.suffer("Bo", "incapacitated")
    assert (arena.deed(aid).difficulty, arena.deed(aid).proposed) == ((("Moderate", 15),), "no_help")


def test_a_round_that_passes_between_fights_ends_a_force_point():
    arena = Arena()
    arena.do(rolling.roll_skill, arena.ash, "blaster", rolling.RollOptions(force_point=True))
    arena.do(rounds.pass_a_round)
    assert rolling.terms_of(arena.state, arena.ash, "blaster") == [("Blaster", 9)]


def test_a_dodge_is_not_amended_in_the_log_where_the_fight_would_not_follow(arena):
    entry = arena.deed(arena.do(actions.defend, arena["Ash"])).entry
    with pytest.raises(SwodesError, match="fight page"):
        arena.do(rolling.amend_throw, entry, 0, rolling.RollOptions(modifier=5))


def test_a_pistol_left_on_stun_does_not_change_the_odds_of_a_turret(arena):
    arena.do(encounters.board, arena["Ash"], arena.add(FREIGHTER, in_party=True)[0], False)
    ash, thug = arena.figure("Ash"), arena.figure("Thug 1")
    turret = attack_options.arm_of(arena.state, ash)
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
    ash, foe = arena.figure("Ash"), arena.figure(target)
    arm = attack_options.arm_of(arena.state, ash)
    shown = forecast.forecasts(arena.state, ash, arm, aim, [foe], free=False, sure=False)[foe.id].chances

    def proposed(*dice):
        result = arena.deed(arena.attack("Ash", target, *dice, aim=aim)).proposed
        arena.campaign.undo(GM, None)
        return result

    assert 0 < shown.hit == Fraction(sum(proposed(die) != "miss" for die in range(10)), 10) < 1
    rolled = Counter(proposed(9, *divmod(dice, 10)) for dice in range(100))
    assert len(rolled) > 2
    assert shown.results == {result: Fraction(rolled[result], 100) for result in shown.results}


def test_an_empty_vehicle_takes_the_side_of_whoever_boards_it_first(arena):
    (mule,) = arena.add(FREIGHTER)
    arena.do(encounters.board, arena["Ash"], mule, True)
    arena.do(encounters.board, arena["Thug 1"], mule, False)
    assert arena.figure("Mule").fighter.side == "party"


def test_a_force_point_spent_from_the_sheet_is_the_fights_own(arena):
    hit = arena.attack("Thug 1", "Ash")
    arena.do(
        rolling.roll_skill, arena.ash, "search", rolling.RollOptions(force_point=True), seat=arena.player
    )
    assert arena.terms(hit, "resistance") == {"Strength": 5, "Force Point": 10, "Flak vest": 1}
