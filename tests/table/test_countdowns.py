"""Countdowns and tallies."""

import pytest

from swodes.rules.errors import SwodesError
from swodes.table.core.seat import GM
from swodes.table.core.state import Forbidden
from swodes.table.countdowns import commands
from swodes.table.countdowns.records import Countdown
from swodes.table.fight import rounds
from swodes.table.view import view_of
from tests.table.fight.arena import Arena


@pytest.fixture
def arena():
    return Arena()


def readings(arena, seat=GM):
    return [countdown.reading for _, countdown in view_of(arena.state, seat).countdowns]


def test_a_round_ticks_only_those_that_go_by_round_and_its_undo_takes_the_tick_back(arena):
    arena.do(commands.start_countdown, "Reactor", "2 rounds", by_round=True)
    arena.do(commands.start_countdown, "Air", "2")
    arena.do(commands.start_countdown, "Patrol", "2D minutes", by_round=True, dice=[3, 4])
    arena.do(commands.start_countdown, "Held out", "", tally=True, by_round=True)
    arena.do(rounds.pass_a_round)
    after_one = ["1 round left", "2 left", "7 minutes left", "1"]
    assert readings(arena, arena.player) == after_one
    arena.do(rounds.pass_a_round)
    assert arena.log(arena.player)[0] == "Reactor: time is up."
    arena.campaign.undo(GM, None)
    assert (readings(arena), arena.log()[0]) == (after_one, "A round passes.")
    for _ in range(3):
        arena.do(rounds.pass_a_round)
    assert readings(arena)[0] == "time is up"
    assert arena.log().count("Reactor: time is up.") == 1


def test_the_next_round_of_a_fight_ticks_them_too(arena):
    arena.do(commands.start_countdown, "Reactor", "3", by_round=True)
    arena.start().next_round()
    assert readings(arena) == ["2 rounds left"]


def test_a_tally_is_announced_once_at_its_goal(arena):
    tally = arena.do(commands.start_countdown, "Generator", "2", tally=True)
    with pytest.raises(SwodesError, match="below zero"):
        arena.do(commands.change_count, tally, -1)
    for _ in range(3):
        arena.do(commands.change_count, tally, 1)
    assert arena.log(arena.player)[:2] == ["Generator: 2 of 2. The goal is reached.", "Generator: 0 of 2."]


def test_a_secret_one_shows_a_player_nothing_until_it_is_revealed(arena):
    before = arena.sent_to_player()
    bomb = arena.do(commands.start_countdown, "Bomb", "2D", by_round=True, secret=True, faces=(1, 1))
    arena.do(commands.tick_round)
    arena.do(commands.set_by_round, bomb, False)
    arena.do(commands.change_count, bomb, -1)
    assert arena.log()[0] == "Bomb: time is up."
    assert arena.sent_to_player() == before
    arena.do(commands.reveal_countdown, bomb)
    assert arena.log(arena.player)[0] == "Bomb: time is up."
    assert readings(arena, arena.player) == ["time is up"]
    assert bomb not in str(arena.sent_to_player())
    arena.do(commands.remove_countdown, bomb)
    assert readings(arena) == []


@pytest.mark.parametrize("length", ["", "0", "-2", "soon", "1.5", "999999999"])
def test_a_bad_length_is_refused(arena, length):
    with pytest.raises(SwodesError, match=r"length|how long"):
        arena.do(commands.start_countdown, "Reactor", length)
    assert not arena.state.all(Countdown)


def test_a_player_cannot_change_one(arena):
    reactor = arena.do(commands.start_countdown, "Reactor", "3")
    with pytest.raises(Forbidden):
        arena.do(commands.change_count, reactor, 1, seat=arena.player)
