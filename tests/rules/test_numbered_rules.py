"""What SWODES itself says. Each test is named after its rule."""

import random
from collections import Counter
from fractions import Fraction

import pytest

import swodes
from swodes import SwodesError
from swodes.rules.dice import DiceCode, add_codes, dice_in_level, round_half_up
from swodes.rules.difficulty import hardest_beaten, parse_difficulty
from swodes.rules.rolls import NeedsAnotherDie


def test_rule_1_level_10_never_fails_an_ordinary_task_unstressed():
    assert swodes.chance(10, 10) == 1
    assert swodes.chance(9, 10) == Fraction(9, 10)
    assert swodes.chance(10, 10, stress=True) < 1


def test_rule_1_the_scale_goes_past_10():
    assert swodes.roll(500, faces=[3]).total == 503


@pytest.mark.parametrize(
    ("above", "below", "rounded"),
    [(1, 2, 1), (5, 2, 3), (21, 2, 11), (49, 100, 0), (7, 3, 2), (8, 3, 3), (-1, 2, 0)],
)
def test_rule_2_a_half_or_more_rounds_up(above, below, rounded):
    assert round_half_up(above, below) == rounded


def test_rule_3_the_die_is_read_0_to_9():
    rng = random.Random(3)
    seen = Counter(swodes.roll(0, rng=rng).faces for _ in range(5000))
    assert set(seen) == {(face,) for face in range(10)}
    assert all(420 < count < 580 for count in seen.values())


@pytest.mark.parametrize("face", [10, -1, 11, 2.0, "3", True])
def test_rule_3_any_other_face_is_explained(face):
    with pytest.raises(SwodesError, match="read 0 to 9"):
        swodes.roll(0, faces=[face])


@pytest.mark.parametrize("face", range(10))
def test_rule_4_an_unstressed_roll_is_die_plus_level_plus_modifiers(face):
    assert swodes.roll(6, modifier=-2, faces=[face]).total == face + 4


def test_rule_4_an_unstressed_roll_is_one_die():
    with pytest.raises(SwodesError, match="one die"):
        swodes.roll(6, faces=[9, 4])


@pytest.mark.parametrize(
    ("faces", "die"),
    [
        *(([face], face) for face in range(1, 9)),
        ([9, 0], 9),
        ([9, 4], 13),
        ([9, 9, 3], 21),
        ([0, 0], 0),
        ([0, 4], -4),
        ([0, 9, 9, 3], -21),
        ([0, 9, 0], -9),
        ([9] * 500 + [1], 4501),
    ],
)
def test_rule_5_the_stressed_die_is_open_ended(faces, die):
    result = swodes.roll(2, stress=True, faces=faces)
    assert (result.faces, result.die, result.total) == (tuple(faces), die, die + 2)


@pytest.mark.parametrize(("faces", "way"), [([9], "added"), ([0], "subtracted"), ([0, 9], "subtracted")])
def test_rule_5_a_first_9_or_0_and_an_extra_9_need_another_die(faces, way):
    with pytest.raises(NeedsAnotherDie, match=way):
        swodes.roll(2, stress=True, faces=faces)


@pytest.mark.parametrize("faces", [[9, 0, 4], [0, 0, 4], [5, 4]])
def test_rule_5_any_other_face_ends_the_roll(faces):
    with pytest.raises(SwodesError, match="Too many dice"):
        swodes.roll(2, stress=True, faces=faces)


def test_rule_5_rolled_dice_follow_the_exact_odds():
    rng = random.Random(5)
    dice = [swodes.roll(0, stress=True, rng=rng).die for _ in range(20_000)]
    for need in (-9, -3, 0, 1, 5, 9, 10, 18):
        share = sum(die >= need for die in dice) / len(dice)
        assert share == pytest.approx(swodes.chance(0, need, stress=True), abs=0.008)


@pytest.mark.parametrize(
    ("level", "difficulty", "margin", "outcome"),
    [(6, 10, 1, "success"), (5, 10, 0, "success"), (4, 10, -1, "failure"), (-4, 10, -9, "failure"),
     (-5, 10, -10, "fumble"), (-8, 10, -13, "fumble"), (-5, 0, 0, "success")],
)  # fmt: skip
def test_rule_6_meeting_the_difficulty_succeeds_and_failing_at_0_fumbles(level, difficulty, margin, outcome):
    result = swodes.roll(level, difficulty=difficulty, faces=[5])
    assert (result.margin, result.outcome) == (margin, outcome)


def test_rule_6_fumbles_are_optional():
    assert swodes.roll(-5, difficulty=10, faces=[0], fumbles=False).outcome == "failure"


@pytest.mark.parametrize(
    ("total", "name"),
    [(4, None), (5, "Very Easy"), (14, "Easy"), (15, "Moderate"), (29, "Difficult"), (30, "Very Difficult"),
     (31, "Heroic")],
)  # fmt: skip
def test_rule_6_a_roll_reports_the_hardest_name_that_it_beats(total, name):
    assert hardest_beaten(total) == name


def test_rule_10_a_level_is_dice_times_3_and_a_half_plus_pips_minus_5():
    levels = [-1, 2, 6, 9, 13, 16, 20, 23, 27, 30, 34, 37, 41, 44, 48]
    for dice, level in enumerate(levels, 1):
        assert [swodes.level(f"{dice}D{pips}") for pips in ("", "+1", "+2")] == [level, level + 1, level + 2]


def test_rule_11_a_device_keeps_its_5():
    assert [swodes.bonus(code) for code in ("1D", "2D", "3D", "4D", "1D+2", "0D+2")] == [4, 7, 11, 14, 6, 2]


def test_rule_12_a_character_point_is_3_skill_points():
    assert [swodes.skill_points(points) for points in (0, 1, 5)] == [0, 3, 15]


def test_rule_13_difficulty_numbers_never_change():
    names = ("very easy", "Easy", "MODERATE", "difficult", "very-difficult", "heroic", "17")
    assert [parse_difficulty(name) for name in names] == [5, 10, 15, 20, 30, 31, 17]


def test_ruling_a_penalty_converts_its_size_and_then_takes_its_sign():
    assert [swodes.bonus(code) for code in ("-1D", "-1D+1", "+1D")] == [-4, -5, 4]


def test_ruling_penalties_in_dice_add_up_before_they_convert():
    assert [add_codes([DiceCode.parse("-1D")] * count).bonus for count in (1, 2, 3)] == [-4, -7, -11]


def test_ruling_a_level_has_the_most_dice_that_are_not_above_it():
    for score in range(-1, 60):
        dice = dice_in_level(score)
        assert DiceCode(dice).level <= score < DiceCode(dice + 1).level


@pytest.mark.parametrize(
    "code", ["", "D", "4", "4D+", "4D+2+1", "4.5D", "4D8", "1000D", "9" * 5000 + "D", "-1D"]
)
def test_a_malformed_or_oversized_level_is_refused_in_one_line(code):
    with pytest.raises(SwodesError) as refusal:
        swodes.level(code)
    assert "\n" not in str(refusal.value) and len(str(refusal.value)) < 150
