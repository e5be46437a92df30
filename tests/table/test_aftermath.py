"""The end of an adventure: awards, spent Force Points, rest, bacta and droid repair."""

from dataclasses import replace

import pytest

from swodes.rules import recovery
from swodes.rules.character import Skill
from swodes.rules.difficulty import DIFFICULTIES
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.table.aftermath import commands
from swodes.table.aftermath.records import Treatment
from swodes.table.aftermath.view import aftermath_view
from swodes.table.core import pending
from swodes.table.core.pending import RollAddress
from swodes.table.core.seat import GM
from swodes.table.core.settings import Secrecy
from swodes.table.core.state import Forbidden
from swodes.table.fight import actions, force_points, gm_overrides, roster
from swodes.table.fight.records import Health
from swodes.table.journal.evenings import recap_last_evening
from swodes.table.members import commands as members
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.options import RollOptions
from swodes.table.view import view_of
from tests.table import party
from tests.table.fight.arena import Arena, brawl
from tests.table.history_checks import assert_in_todays_shape, assert_undoes_and_redoes


def page(arena):
    return aftermath_view(arena.campaign, GM)


def recap(arena):
    return recap_last_evening(arena.campaign, arena.player).lines


def spend_on(arena, skill):
    arena.do(rolling.roll_skill, arena.ash, skill, RollOptions(force_point=True), seat=arena.player)
    arena.do(force_points.end_force_point, arena.ash)


def wounded(state="wounded", **ash):
    arena = Arena(**ash)
    arena.do(gm_overrides.set_wounds, arena.ash, state, stable=True)
    return arena


def wounds(arena):
    return roster.condition_of(arena.state, arena.ash).wounds


def test_points_and_credits_are_one_action():
    arena = Arena()
    arena.do(commands.award_points_and_credits, [arena.ash], 2, "character", 500)
    ash, bo = arena.state.character(arena.ash), arena.state.character(arena.bo)
    assert (ash.skill_points, ash.credits, bo.skill_points, bo.credits) == (21, 500, 15, 0)
    arena.campaign.undo(GM, None)
    assert arena.state.character(arena.ash) == party.character("Ash")


def test_each_point_is_listed_with_its_own_rolls_whichever_is_settled_first():
    arena = Arena(force_points=2)
    spend_on(arena, "dodge")
    for _ in range(60):
        arena.do(rolling.roll_skill, arena.ash, "blaster")
    spend_on(arena, "search")
    first, second = page(arena).points
    assert (first.uses, second.uses) == (("Dodge 24.",), ("Search 26.",))
    arena.do(commands.settle_spent_point, second.id, "unheroic")
    assert page(arena).points == (first,)
    with pytest.raises(OutOfDate):
        arena.do(commands.settle_spent_point, second.id, "heroic")


def test_a_point_of_a_fight_names_its_round_and_its_attack_and_goes_with_an_undo():
    arena = brawl()
    arena.do(force_points.force_point, arena["Thug 1"])
    arena.do(force_points.force_point, arena["Ash"], seat=arena.player)
    arena.attack("Ash", "Thug 2")
    (point,) = page(arena).points
    assert (point.name, point.occasion) == ("Ash", "round 1 of Zyx's ambush")
    assert "Thug 2" in point.uses[0]
    arena.campaign.undo(GM, None)
    arena.campaign.undo(GM, None)
    assert page(arena).points == ()


@pytest.mark.parametrize(
    ("deed", "held", "sensitive", "after"),
    [
        ("heroic", 0, False, 1),
        ("dramatic", 0, False, 2),
        ("unheroic", 1, False, 1),
        ("dramatic", 4, False, 5),
        ("heroic", 5, False, 5),
        ("heroic", 7, False, 7),
        ("dramatic", 5, True, 7),
    ],
)
def test_what_a_deed_returns(deed, held, sensitive, after):
    arena = Arena(force_points=held, force_sensitive=sensitive)
    told = arena.do(commands.settle_force_point, arena.ash, deed)
    ash = arena.state.character(arena.ash)
    assert (ash.force_points, ash.dark_side_points) == (after, 0)
    assert told in arena.log(arena.player)
    assert recap(arena)[0].startswith("Ash called on the Force, and it was ")


def test_an_evil_point_is_lost_and_rolls_for_the_dark_side():
    arena = Arena(dark_side_points=2)
    told = arena.do(commands.settle_force_point, arena.ash, "evil", RollOptions(faces=(2,)))
    ash = arena.state.character(arena.ash)
    assert (ash.force_points, ash.dark_side_points) == (1, 3)
    assert "turns to the dark side" in told


@pytest.mark.parametrize(
    ("state", "worsens", "worse", "improves", "better"),
    [
        ("wounded", 4, "wounded_twice", 7, "healthy"),
        ("wounded_twice", 4, "incapacitated", 7, "wounded"),
        ("incapacitated", 6, "mortally_wounded", 9, "wounded_twice"),
        ("mortally_wounded", 6, "killed", 9, "incapacitated"),
    ],
)
def test_the_totals_of_rest(state, worsens, worse, improves, better):
    difficulty = recovery.cure_difficulty("rest", state, DIFFICULTIES)
    results = [
        recovery.state_after("rest", state, total - difficulty) for total in range(worsens, improves + 1)
    ]
    assert results == [worse, state, state, better]


def test_rest_is_a_calm_roll_of_full_strength_that_counts_once_it_is_accepted():
    arena = wounded("wounded_twice")
    arena.do(rolling.set_scene, True)
    arena.do(commands.treat, arena.ash, "rest", dice=[9])
    roll = arena.state.get(Treatment, arena.ash).roll
    assert (roll.terms, roll.total, wounds(arena).state) == ((("Strength", 5),), 14, "wounded_twice")
    with pytest.raises(OutOfDate):
        arena.do(commands.treat, arena.ash, "rest")
    arena.do(commands.finish_treatment, arena.ash)
    assert "Ash rested for 3 days, and came out of it wounded." in recap(arena)
    with pytest.raises(OutOfDate):
        arena.do(commands.finish_treatment, arena.ash)


def test_a_player_rolls_her_own_real_die_and_spends_points_on_it():
    arena = wounded("incapacitated")
    arena.do(actions.set_real_dice, arena.ash, True, seat=arena.player)
    arena.do(commands.treat, arena.ash, "rest")
    with pytest.raises(SwodesError, match="waits for its dice"):
        arena.do(commands.finish_treatment, arena.ash)
    address = view_of(arena.state, arena.player).treatments[arena.ash].shown.address
    other, _ = party.seat_player(arena.campaign, "Lu", arena.bo)
    with pytest.raises(Forbidden):
        arena.do(pending.give_faces, address, [9], seat=other)
    arena.do(pending.give_faces, address, [0], seat=arena.player)
    assert view_of(arena.state, GM).treatments[arena.ash].proposed == "mortally_wounded"
    arena.do(pending.spend, RollAddress(Treatment.KIND, arena.ash), seat=arena.player)
    arena.do(commands.finish_treatment, arena.ash)
    assert (wounds(arena).state, arena.state.character(arena.ash).skill_points) == ("wounded_twice", 12)
    assert_in_todays_shape(arena.campaign)
    assert_undoes_and_redoes(arena.campaign)


def test_one_who_worsens_at_rest_is_not_dying_by_the_round_and_the_dying_cannot_rest():
    arena = wounded("incapacitated")
    arena.do(commands.treat, arena.ash, "rest", dice=[0])
    arena.do(commands.finish_treatment, arena.ash)
    assert (wounds(arena).state, wounds(arena).dying) == ("mortally_wounded", False)
    arena.do(gm_overrides.set_wounds, arena.ash, "mortally_wounded")
    with pytest.raises(SwodesError, match="dying"):
        arena.do(commands.treat, arena.ash, "rest")


@pytest.mark.parametrize(
    ("state", "time"), [("wounded", "5 hours"), ("incapacitated", "20 hours"), ("mortally_wounded", "5 days")]
)
def test_bacta_heals_wholly_in_a_rolled_time(state, time):
    arena = wounded(state)
    doctor = party.add(arena.campaign, party.character("Cy", skills=(Skill("medicine", 2, kind="advanced"),)))
    assert [helper.name for helper in page(arena).helpers["bacta"]] == ["Cy"]
    arena.do(commands.treat, arena.ash, "bacta", doctor, dice=[2])
    assert "still" in arena.do(commands.finish_treatment, arena.ash)
    arena.do(commands.treat, arena.ash, "bacta", dice=[3])
    assert (
        arena.do(commands.finish_treatment, arena.ash) == f"Ash spends {time} in bacta, and is now healthy."
    )
    assert page(arena).patients == ()


@pytest.mark.parametrize(
    ("cure", "state", "medpacs"),
    [
        ("rest", "wounded_twice", 0),
        ("bacta", "mortally_wounded", 0),
        ("bacta", "wounded_twice", 2),
        ("repair", "wounded_twice", 2),
    ],
)
def test_a_cure_that_takes_a_day_begins_a_new_one_for_medpacs(cure, state, medpacs):
    arena = wounded(state)
    treated = replace(roster.condition_of(arena.state, arena.ash), medpacs=2)
    arena.do(lambda act: act.put(arena.ash, Health(treated)))
    arena.do(commands.treat, arena.ash, cure)
    arena.do(commands.finish_treatment, arena.ash)
    assert roster.condition_of(arena.state, arena.ash).medpacs == medpacs


def test_a_droid_is_mended_a_step_at_a_time():
    arena = wounded("incapacitated", type="Protocol Droid")
    assert page(arena).patients[0].droid
    for face, state in ((9, "incapacitated"), (9, "wounded_twice")):
        options = RollOptions(modifier=int(state == "wounded_twice"))
        arena.do(commands.treat, arena.ash, "repair", arena.bo, options=options, dice=[face])
        arena.do(commands.finish_treatment, arena.ash)
        assert wounds(arena).state == state


def test_the_gm_overrules_a_result_before_the_players_are_told_of_it():
    arena = wounded("mortally_wounded")
    before = arena.sent_to_player()
    arena.do(commands.treat, arena.ash, "rest", options=RollOptions(secret=True), dice=[0])
    assert arena.sent_to_player() == before
    arena.do(commands.finish_treatment, arena.ash, "incapacitated")
    assert "killed" not in str(arena.log(arena.player))
    arena.do(commands.rule_state, arena.ash, "healthy")
    assert page(arena).patients == ()


def test_a_roll_is_dropped_when_the_wounds_change_or_its_roller_leaves():
    arena = wounded("wounded_twice")
    arena.do(commands.treat, arena.ash, "rest")
    arena.do(gm_overrides.set_wounds, arena.ash, "wounded")
    assert view_of(arena.state, GM).treatments == {}
    arena.do(gm_overrides.set_wounds, arena.ash, "wounded_twice")
    assert view_of(arena.state, GM).treatments == {}
    arena.do(commands.treat, arena.ash, "repair", arena.bo)
    arena.do(members.remove_member, arena.bo)
    assert not arena.state.all(Treatment)


def test_settling_a_point_that_is_still_in_play_ends_it():
    arena = Arena()
    arena.do(rolling.roll_skill, arena.ash, "dodge", RollOptions(force_point=True))
    arena.do(commands.settle_spent_point, page(arena).points[0].id, "heroic")
    assert not arena.fighter("Ash").combatant.force_point


def test_a_point_that_is_settled_in_secret_tells_the_players_nothing():
    arena = Arena()
    spend_on(arena, "dodge")
    arena.do(rolling.set_secrecy, Secrecy(rolls=True))
    before = arena.log(arena.player)
    arena.do(commands.settle_spent_point, page(arena).points[0].id, "evil")
    assert arena.log(arena.player) == before


@pytest.mark.parametrize("state", ["wounded", "incapacitated"])
def test_failed_first_aid_takes_no_points_after_a_rest(state):
    arena = Arena()
    arena.do(gm_overrides.set_wounds, arena.bo, "incapacitated")
    aid = arena.do(actions.first_aid, arena.ash, arena.bo, dice=[4])
    arena.do(commands.treat, arena.bo, "rest")
    arena.do(commands.finish_treatment, arena.bo, state)
    with pytest.raises(SwodesError):
        arena.do(pending.spend, party.action_roll(aid, "roll"), seat=arena.player)
    assert arena.action(aid).rolls["roll"].difficulty == 15
