"""Speed and gaps in a chase, and what helpers, preparing and rushing do to a roll."""

import pytest

from swodes import SwodesError
from swodes.rules import chases
from swodes.rules.character import Character, Vehicle
from swodes.rules.combat.condition import Combatant, Condition
from swodes.rules.combat.vehicles import Damage
from swodes.rules.dice import DiceCode
from swodes.rules.droids import is_droid
from swodes.rules.effort import Effort, rushed_level


def speed(lost=0, **details):
    return chases.speed_of(
        Combatant(Vehicle("V", details=details), Condition(damage=Damage(speed_lost=lost)))
    )


@pytest.mark.parametrize(
    ("one", "other", "edge"),
    [
        (speed(Space="8"), speed(Space="4"), 7),
        (speed(Space="7", Atmosphere="100"), speed(Space="4", Atmosphere="350; 1,000 kmh"), 4),
        (speed(1, Space="8"), speed(Space="4"), 0),
        (speed(Space="4", Atmosphere="350; 1,000 kmh"), speed(Move="1,000 km/h"), 0),
        (speed(Move="19"), chases.speed_of(Combatant(Character("C", {}, move="10/12"))), 4),
        (speed(Move="0"), chases.speed_of(Combatant(Character("C", {}))), -7),
        (speed(Space="4"), speed(Move="70"), None),
    ],
)
def test_the_faster_adds_4_or_7_whichever_side_it_is_on(one, other, edge):
    assert chases.speed_edge(one, other) == edge
    assert chases.speed_edge(other, one) == (edge and -edge)


@pytest.mark.parametrize(
    ("lead", "pursuer", "quarry", "gap"),
    [
        (1, 0, 0, "short"),
        (0, 0, 0, "medium"),
        (-1, 0, 0, "long"),
        (9, 1, 0, "long"),
        (-9, 0, 1, "short"),
        (9, 1, 1, "medium"),
    ],
)
def test_the_winner_moves_the_gap_and_whoever_misses_the_terrain_loses(lead, pursuer, quarry, gap):
    assert chases.gap_after("medium", lead, pursuer_missed=pursuer, quarry_missed=quarry) == gap


def test_helpers_and_preparing_add_their_dice_and_convert_once():
    efforts = (Effort(), Effort(2), Effort(8), Effort(doublings=3), Effort(3, 1))
    assert [effort.dice.bonus for effort in efforts] == [0, 2, 9, 11, 7]


def test_rushing_gives_the_level_of_half_the_dice():
    assert all(rushed_level(DiceCode(2 * dice).level) == DiceCode(dice).level for dice in range(1, 12))


@pytest.mark.parametrize("fields", [{"together": 0}, {"doublings": 4}, {"doublings": 1, "rushed": True}])
def test_an_impossible_effort_is_refused(fields):
    with pytest.raises(SwodesError):
        Effort(**fields)


@pytest.mark.parametrize(
    ("fields", "is_it"),
    [
        ({"type": "Protocol Droid"}, True),
        ({"species": "Droid"}, True),
        ({"type": "Droid hunter"}, False),
        ({"type": "Seller of droids", "species": "Human"}, False),
    ],
)
def test_a_droid_is_known_by_its_species_or_its_type(fields, is_it):
    assert is_droid(Character("Tin", {}, **fields)) == is_it
