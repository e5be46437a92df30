import random
from fractions import Fraction

import pytest

from swodes import SwodesError
from swodes.rules.amounts import Amount, roll_amount
from swodes.rules.opposed import opposed_roll
from swodes.rules.rolls import NeedsAnotherDie


@pytest.mark.parametrize(("ties", "verdict"), [("initiator", "win"), ("defender", "lose"), ("tie", "tie")])
def test_ruling_a_tie_goes_as_the_house_rule_says(ties, verdict):
    assert opposed_roll(5, 7, faces=[4, 2], ties=ties).verdict == verdict
    assert opposed_roll(5, 7, faces=[5, 2], ties=ties).verdict == "win"
    assert opposed_roll(5, 7, faces=[3, 2], ties=ties).verdict == "lose"


def test_real_dice_are_shared_out_in_order():
    both = opposed_roll(5, 7, stress=True, modifier=1, against_modifier=2, faces=[9, 9, 3, 0, 4])
    assert (both.first.total, both.second.total, both.margin) == (27, 5, 22)


def test_the_opponent_is_rolled_for_when_only_one_side_has_real_dice():
    both = opposed_roll(5, 7, faces=[4], rng=random.Random(1))
    assert (both.first.faces, both.second.faces) == ((4,), (random.Random(1).randrange(10),))


def test_an_unfinished_opponents_roll_is_named():
    with pytest.raises(NeedsAnotherDie, match="opponent"):
        opposed_roll(5, 7, stress=True, faces=[4, 9])


@pytest.mark.parametrize(
    ("text", "faces", "total", "average"),
    [
        ("2D", [3, 6], 9, "7"),
        ("1D+2", [1], 3, "11/2"),
        ("1d6-1", [1], 0, "5/2"),
        ("2D x 100", [3, 6], 900, "700"),
        ("2D×1,000 credits", [1, 1], 2000, "7000"),
        ("1Dx10", [4], 40, "35"),
        ("(1D+2) * 10", [4], 60, "55"),
        ("10 x 1D", [4], 40, "35"),
        ("1D x 10 + 5", [4], 45, "40"),
        ("2D  standard\nminutes", [2, 2], 4, "7"),
    ],
)
def test_ruling_a_random_amount_stays_as_printed(text, faces, total, average):
    amount = Amount.parse(text)
    assert (roll_amount(amount, faces=faces).total, amount.average) == (total, Fraction(average))


def test_an_amount_rolls_six_sided_dice():
    assert set(roll_amount(Amount.parse("100D"), rng=random.Random(1)).faces) == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize("text", ["", "7", "2D x", "2D/0", "-1D", "1000D", "2D x 1,00", "2D10", "2D+1D"])
def test_what_is_not_an_amount_is_refused(text):
    with pytest.raises(SwodesError):
        Amount.parse(text)


@pytest.mark.parametrize(
    ("faces", "words"), [([3], "2 six-sided dice"), ([3, 7], "1 to 6"), ([0, 1], "1 to 6")]
)
def test_wrong_real_dice_for_an_amount_are_explained(faces, words):
    with pytest.raises(SwodesError, match=words):
        roll_amount(Amount.parse("2D"), faces=faces)


def test_a_divided_amount_rounds_a_half_up():
    amount = Amount.parse("1D/2 days")
    assert [roll_amount(amount, faces=[face]).total for face in range(1, 7)] == [1, 1, 2, 2, 3, 3]
    assert (str(amount), amount.unit, amount.average) == ("1D/2", "days", 2)
