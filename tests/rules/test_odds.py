"""The exact odds: the reference figures, and icepool as an independent check."""

from fractions import Fraction

import icepool
import pytest

from swodes import SwodesError, chance, contest
from swodes.rules import d6
from swodes.rules.dice import DiceCode
from swodes.rules.odds import fumble_chance
from swodes.rules.percent import percent

# icepool has to cut its open-ended dice short, so it agrees only up to what it cut.
CUT = Fraction(1, 10**12)
PLAIN = icepool.Die(range(10))
EXTRA = PLAIN.explode([9], depth=14)
STRESSED = icepool.Die([-EXTRA, *range(1, 9), 9 + EXTRA])
WILD = icepool.d6.explode(depth=18)


def handful(code, wild):
    return (code.dice - 1) @ icepool.d6 + (WILD if wild else icepool.d6) + code.pips


def stressed_die_shows(value):
    return chance(0, value, stress=True) - chance(0, value + 1, stress=True)


def test_the_stressed_die_shows_0_and_9_once_in_100_and_is_symmetric_about_its_mean():
    assert stressed_die_shows(0) == stressed_die_shows(9) == Fraction(1, 100)
    assert all(stressed_die_shows(value) == stressed_die_shows(9 - value) for value in range(100))
    mean = sum(value * stressed_die_shows(value) for value in range(-200, 210))
    assert abs(mean - Fraction(9, 2)) < CUT


def test_reference_figures_against_a_difficulty():
    assert [str(chance(13, number, stress=True)) for number in (14, 20, 23)] == ["9/10", "3/10", "9/100"]
    assert fumble_chance(2, 10, stress=True) == Fraction(2, 25)


@pytest.mark.parametrize(
    ("level", "against", "win", "tie"), [(7, 7, "101/220", "9/110"), (13, 9, "811/1100", "27/550")]
)
def test_reference_figures_for_opposed_rolls(level, against, win, tie):
    odds = contest(level, against, stress=True)
    assert (odds.win, odds.tie, odds.lose) == (Fraction(win), Fraction(tie), 1 - odds.win - odds.tie)


def test_reference_figure_for_the_wild_die():
    assert d6.chance(DiceCode(5, 2), 20, wild=True) == Fraction(148415, 279936)


@pytest.mark.parametrize(("stress", "die"), [(False, PLAIN), (True, STRESSED)], ids=["calm", "stressed"])
def test_chances_agree_with_icepool(stress, die):
    lead = die - die
    for gap in range(-70, 71):
        assert abs(chance(3, gap + 5, stress=stress, modifier=2) - die.probability(">=", gap)) < CUT
        odds = contest(0, gap, stress=stress)
        assert abs(odds.win - lead.probability(">", gap)) < CUT
        assert abs(odds.tie - lead.probability("==", gap)) < CUT


def test_a_success_is_never_a_fumble():
    assert fumble_chance(-5, -2) == 1 - chance(-5, -2) == Fraction(3, 10)


def test_nothing_is_cut_short_at_the_limits():
    assert chance(0, 9000, stress=True) == Fraction(1, 10**1000)
    assert 0 < contest(-10_000, 10_000, stress=True).win < Fraction(1, 10**2000)
    with pytest.raises(SwodesError, match="10,000"):
        chance(0, 10_001)


@pytest.mark.parametrize("wild", [False, True])
@pytest.mark.parametrize("code", [DiceCode(1), DiceCode(2, 1), DiceCode(7, 2)], ids=str)
def test_d6_chances_agree_with_icepool(code, wild):
    total = handful(code, wild)
    for number in range(-2, 70):
        assert abs(d6.chance(code, number + 3, wild=wild, modifier=3) - total.probability(">=", number)) < CUT
    for other in (DiceCode(1), DiceCode(4, 2)):
        lead = total - handful(other, wild)
        for gap in range(-40, 60):
            odds = d6.contest(code, other, wild=wild, modifier=-gap)
            assert abs(odds.win - lead.probability(">", gap)) < CUT
            assert abs(odds.tie - lead.probability("==", gap)) < CUT


def test_d6_chances_reach_the_limit_on_dice():
    most = DiceCode(999)
    assert d6.chance(most, 3497) == Fraction(1, 2)
    odds = d6.contest(most, most, wild=True)
    assert odds.win == odds.lose > odds.tie > 0


def test_a_d6_modifier_changes_the_handful():
    assert d6.handful(DiceCode(4), DiceCode.parse("-1D+1")) == DiceCode(2, 2)
    assert d6.handful(DiceCode(1, 2), DiceCode.parse("-1D")) is None


@pytest.mark.parametrize(
    ("odds", "text"),
    [
        ("0", "0%"),
        ("1", "100%"),
        ("1/3", "33.3%"),
        ("1/400", "0.3%"),
        ("1/9999", "<0.1%"),
        ("9998/9999", ">99.9%"),
    ],
)
def test_a_percentage_is_certain_only_when_the_chance_is(odds, text):
    assert percent(Fraction(odds)) == text
