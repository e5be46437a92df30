"""Real dice and stale taps are handled in one way, wherever the roll is held."""

import pytest

from swodes import SwodesError
from swodes.rules.errors import TooLate
from swodes.table.core import pending
from swodes.table.core.moments import sent_at
from swodes.table.core.seat import GM
from swodes.table.core.state import Forbidden
from swodes.table.fight import actions, attacks, force_points, gm_overrides, results, roster, rounds
from swodes.table.members import commands as members
from swodes.table.powers import commands as powers
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.options import RollOptions
from swodes.table.rolls.records import Call
from swodes.table.rolls.view import log_of
from swodes.table.view import view_of
from tests.table import party
from tests.table.fight.arena import JEDI, LIFT_ID, brawl

STARTS = {
    "sheet": lambda arena: (rolling.roll_skill, arena.ash, "dodge"),
    "fight": lambda arena: (actions.defend, arena["Ash"]),
    "power": lambda arena: (powers.use_power, arena["Ash"], LIFT_ID),
}


def awaited(arena):
    """The player's rolls that wait for dice, wherever her pages show them."""
    view = view_of(arena.state, arena.player)
    shown = [one.shown for one in view.waiting_rolls]
    shown += [roll for action in view.fight.actions for roll in action.rolls]
    shown += [step.shown for use in view.powers.uses for step in use.steps]
    return [roll for roll in shown if roll.waiting and roll.mine]


@pytest.mark.parametrize("where", STARTS)
def test_real_dice_are_given_one_by_one_and_a_repeated_tap_is_no_second_die(where):
    arena = brawl(**JEDI)
    other, _ = party.seat_player(arena.campaign, "Kit", arena.bo)
    arena.do(actions.set_real_dice, arena.ash, True, seat=arena.player)
    arena.do(*STARTS[where](arena), seat=arena.player)
    (first,) = awaited(arena)
    with pytest.raises(Forbidden):
        arena.do(pending.give_faces, first.address, [1], seat=other)
    arena.do(pending.give_faces, first.address, [9], seat=arena.player)
    with pytest.raises(TooLate, match="had changed already"):
        arena.do(pending.give_faces, first.address, [9], seat=arena.player)
    arena.do(pending.give_faces, awaited(arena)[0].address, [4], seat=arena.player)
    (roll,) = next(iter(log_of(arena.campaign, other).values())).throws
    assert (roll.faces, roll.real, roll.total - roll.terms[0][1], awaited(arena)) == ((9, 4), True, 13, [])


def test_a_typed_nine_waits_for_the_next_die_and_still_opposes():
    arena = brawl()
    guard = arena.do(rolling.roll_level, 9, dice=[5])
    options = RollOptions(faces=(9,), against=guard)
    arena.do(rolling.roll_skill, arena.ash, "search", options, seat=arena.player)
    arena.do(pending.give_faces, awaited(arena)[0].address, None, seat=arena.player, dice=[2])
    contest = next(iter(log_of(arena.campaign, GM).values()))
    assert ([roll.total for roll in contest.throws], contest.verdict) == ([14, 19], "lose")


def test_the_gm_sees_a_players_waiting_roll_and_she_can_cancel_it_only_before_a_die_falls():
    arena = brawl()
    arena.do(actions.set_real_dice, arena.ash, True)
    for faces in (None, (9,)):
        arena.do(rolling.roll_skill, arena.ash, "search", RollOptions(faces=faces), seat=arena.player)
    fresh, begun = (one.shown.address.id for one in view_of(arena.state, GM).waiting_rolls)
    arena.do(rolling.cancel_waiting_roll, fresh, seat=arena.player)
    with pytest.raises(Forbidden):
        arena.do(rolling.cancel_waiting_roll, begun, seat=arena.player)
    arena.do(rolling.cancel_waiting_roll, begun)
    assert not awaited(arena)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0, 2)])
def test_rolls_that_are_cancelled_give_their_actions_back(order):
    arena = brawl()
    arena.do(actions.set_real_dice, arena.ash, True)
    before = roster.get(arena.state, arena["Ash"]).turn
    ids = [arena.do(rolling.roll_skill, arena.ash, "search", seat=arena.player) for _ in order]
    assert roster.get(arena.state, arena["Ash"]).turn.used == 3
    for at in order:
        arena.do(rolling.cancel_waiting_roll, ids[at], seat=arena.player)
    assert roster.get(arena.state, arena["Ash"]).turn == before


def test_an_action_that_still_waits_for_dice_ends_with_its_round():
    arena = brawl()
    arena.do(actions.set_real_dice, arena.ash, True)
    for name in ("search", "perception"):
        arena.do(rolling.roll_skill, arena.ash, name, seat=arena.player)
    arena.do(rounds.next_round, 1)
    assert [shown.roll.label for shown in awaited(arena)] == ["Perception"]


@pytest.mark.parametrize("answer", [actions.defend, force_points.force_point])
def test_an_answer_to_a_hit_that_has_been_settled_is_refused(answer):
    arena = brawl()
    hit = arena.attack("Thug 1", "Ash")
    arena.do(results.accept, hit, "none")
    with pytest.raises(TooLate, match="settled already"):
        arena.do(answer, arena["Ash"], answering=hit, seat=arena.player)


def test_a_waiting_roll_goes_with_its_character():
    arena = brawl()
    arena.do(rolling.roll_skill, arena.ash, "search", RollOptions(faces=(9,)), seat=arena.player)
    arena.do(members.remove_member, arena.ash)
    assert not view_of(arena.state, arena.player).waiting_rolls


TAPS = {
    **STARTS,
    "attack": lambda arena: (attacks.attack, arena["Ash"], arena["Thug 1"]),
    "declare": lambda arena: (actions.declare, arena["Ash"], 2),
    "force point": lambda arena: (force_points.force_point, arena["Ash"]),
    "end turn": lambda arena: (rounds.end_turn, arena["Ash"]),
    "cover": lambda arena: (gm_overrides.take_cover, arena["Ash"], 2),
    "call": lambda arena: (rolling.answer_call, next(iter(arena.state.all(Call))), arena.ash),
    "resist": lambda arena: (rolling.roll_from_sheet, arena.ash, "resist energy"),
}


@pytest.mark.parametrize("tap", TAPS)
def test_a_tap_from_an_earlier_round_is_refused_and_one_from_this_round_is_not(tap):
    arena = brawl(**JEDI)
    arena.do(rolling.call_for_roll, "con", [arena.ash])
    (command, *given), then = TAPS[tap](arena), view_of(arena.state, arena.player).moment
    arena.next_round()
    before = arena.campaign.snapshot()
    with pytest.raises(TooLate, match="tapped before round 2 began"):
        arena.do(sent_at(then, command), *given, seat=arena.player)
    assert arena.campaign.snapshot() == before
    arena.do(sent_at(view_of(arena.state, arena.player).moment, command), *given, seat=arena.player)
    assert arena.campaign.snapshot() != before


def test_a_tap_that_was_carried_out_gets_its_first_answer_when_it_is_sent_again_a_round_later():
    arena = brawl()
    tap = sent_at(view_of(arena.state, arena.player).moment, rolling.roll_skill)
    entry = arena.campaign.do(arena.player, "one", tap, arena.ash, "search")
    arena.next_round()
    assert arena.campaign.do(arena.player, "one", tap, arena.ash, "search") == entry


@pytest.mark.parametrize("declared", [1, 2])
def test_taps_on_a_page_that_did_not_answer_make_no_more_attacks_than_were_declared(declared):
    arena = brawl()
    arena.do(actions.declare, arena["Ash"], declared)
    for _ in range(declared):
        arena.attack("Ash", "Thug 1", 1, made=0)
    with pytest.raises(SwodesError, match="had attacked already"):
        arena.attack("Ash", "Thug 1", 1, made=0)
    assert arena.attack("Ash", "Thug 1", 1, made=declared)
