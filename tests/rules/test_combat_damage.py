"""Every threshold and accumulation, for people and vehicles."""

from fractions import Fraction

import pytest

from swodes.rules.character import Vehicle
from swodes.rules.combat import vehicles, wounds
from swodes.rules.combat.damage import STUN_RESULTS, VEHICLE_RESULTS, result_odds, result_of
from swodes.rules.combat.vehicles import Damage
from swodes.rules.combat.wounds import Wounds
from swodes.rules.house import DAMAGE_MARGINS


@pytest.mark.parametrize(
    ("margins", "person", "on_stun", "vehicle"),
    [
        ((-99, -1), "none", "none", "none"),
        ((0, 3), "stunned", "stunned", "shields_hit"),
        ((4, 8), "wounded", "knocked_out", "light_damage"),
        ((9, 12), "incapacitated", "knocked_out", "heavy_damage"),
        ((13, 15), "mortally_wounded", "knocked_out", "severe_damage"),
        ((16, 99), "killed", "knocked_out", "destroyed"),
    ],
)
def test_both_ends_of_each_band_of_margin(margins, person, on_stun, vehicle):
    for margin in margins:
        assert result_of(margin) == person
        assert result_of(margin, STUN_RESULTS) == on_stun
        assert result_of(margin, VEHICLE_RESULTS) == vehicle


def test_the_thresholds_are_house_rules():
    assert result_of(19, margins={**DAMAGE_MARGINS, "killed": 20}) == "mortally_wounded"


def test_reference_figure_for_damage_13_against_resistance_6():
    assert [odds * 1100 for odds in result_odds(13, 6).values()] == [127, 162, 387, 234, 81, 109]
    assert result_odds(13, 6, results=STUN_RESULTS)["knocked_out"] == Fraction(811, 1100)


def test_ruling_damage_is_a_level_because_as_a_bonus_it_would_kill_too_often():
    assert [round(100 * result_odds(damage, 6)["killed"]) for damage in (13, 18)] == [10, 26]


def aided(hurt, total):
    return wounds.after_first_aid(hurt, wounds.first_aid_result(hurt, total))


W, T, X, M, K = "wounded", "wounded_twice", "incapacitated", "mortally_wounded", "killed"


@pytest.mark.parametrize(
    ("state", "after"),
    [("healthy", [W, X, M, K]), (W, [T, X, M, K]), (T, [X, X, M, K]), (X, [M, M, M, K]), (M, [M, K, K, K]),
     (K, [K, K, K, K])],
)  # fmt: skip
def test_wounds_add_up(state, after):
    assert [wounds.after_hit(Wounds(state), result, 6).state for result in (W, X, M, K)] == after
    for result in ("none", "stunned", "knocked_out"):
        assert wounds.after_hit(Wounds(state), result, 6).state == state


@pytest.mark.parametrize(("strength", "stuns"), [(-3, 1), (1, 1), (2, 2), (5, 2), (6, 3), (8, 3), (9, 4)])
def test_as_many_stuns_as_strength_dice_knock_out(strength, stuns):
    hurt = Wounds()
    for _ in range(stuns):
        assert not hurt.out
        hurt = wounds.after_hit(hurt, "stunned", strength)
    assert hurt.out == "knocked_out"


def test_who_can_act_and_at_what_cost():
    assert [Wounds(state).out for state in wounds.STATES] == [None, None, None, X, M, K]
    assert [Wounds(state).penalty_dice for state in ("healthy", W, T)] == [0, 1, 2]


def test_the_death_roll_must_be_below_the_rounds_elapsed():
    assert [wounds.dies(4, rounds) for rounds in (3, 4, 5)] == [False, False, True]


@pytest.mark.parametrize(
    ("hurt", "difficulty", "healed"),
    [(Wounds(stuns=2), 5, "healthy"), (Wounds(knocked_out=True), 5, "healthy"), (Wounds(W), 10, "healthy"),
     (Wounds(T, stuns=1), 10, W), (Wounds(X), 15, T), (Wounds(M, stable=True), 20, X)],
)  # fmt: skip
def test_first_aid_heals_one_step(hurt, difficulty, healed):
    assert aided(hurt, difficulty - 1) == hurt
    assert aided(hurt, difficulty) == aided(hurt, 99) == Wounds(healed)


def test_moderate_first_aid_stabilises_and_none_raises_the_dead():
    assert [aided(Wounds(M), total).dying for total in (14, 15)] == [True, False]
    assert aided(Wounds(K), 99) == Wounds(K)


L, H, S, D = VEHICLE_RESULTS[2:]


@pytest.mark.parametrize(
    ("state", "after"),
    [("undamaged", [L, H, S, D]), (L, [L, H, S, D]), (H, [S, S, S, D]), (S, [D, D, D, D]), (D, [D, D, D, D])],
)
def test_vehicle_damage_adds_up(state, after):
    ship = Vehicle("Skiff", hull=6)
    assert [vehicles.after_hit(ship, Damage(state), result).state for result in (L, H, S, D)] == after
    assert vehicles.after_hit(ship, Damage(state), "shields_hit") == Damage(state)


@pytest.mark.parametrize(
    ("shields", "source", "steps"),
    [(11, "3D", [11, 7, 4]), (11, "", [11, 7, 4]), (9, "2D+2", [9, 6, 2]), (7, "1D+3", [7, 3]),
     (7, "3D", [7, 4]), (None, "", [])],
)  # fmt: skip
def test_shields_step_down_the_bonus_scale_and_then_the_controls_ionise(shields, source, steps):
    ship, damage = Vehicle("Skiff", shields=shields, shields_source=source), Damage()
    for step in steps:
        assert vehicles.shields_left(ship, damage) == step
        assert not vehicles.ionises(ship, damage, "shields_hit")
        damage = vehicles.after_hit(ship, damage, "shields_hit")
    assert vehicles.shields_left(ship, damage) == 0
    assert vehicles.ionises(ship, damage, "shields_hit")


def test_a_difference_of_scale_converts_once():
    assert [vehicles.scale_bonus("character", name) for name in vehicles.SCALE_DICE] == [0, 7, 14, 21, 42, 84]
    assert (vehicles.scale_bonus("starfighter", "capital"), vehicles.scale_bonus("capital", "walker")) == (
        21,
        0,
    )


def test_a_scale_is_known_by_its_wording():
    texts = ("Capital ship", "Starfighter-scale", "DeathStar", "walker (speeder for its hatch)", "huge")
    assert [vehicles.scale_named(text) for text in texts] == [
        "capital",
        "starfighter",
        "death star",
        "walker",
        None,
    ]
