import pytest

from swodes.rules.errors import SwodesError
from swodes.rules.notation import parse_level, parse_modifier


@pytest.mark.parametrize(
    ("text", "level", "code"),
    [
        ("9", 9, None),
        ("−1", -1, None),
        ("4D+2", 11, "4D+2"),
        ("4d + 2", 11, "4D+2"),
        ("4D +2", 11, "4D+2"),
        ("4d6", 9, "4D"),
        ("3W+1", 7, "3D+1"),
        ("4D+2+1D", 15, "5D+2"),
        ("4D+2 - 1D", 8, "3D+2"),
        ("3D+2+1D+1", 13, "5D"),
        ("9+1D", 13, None),
    ],
)
def test_a_level_adds_its_dice_before_it_converts(text, level, code):
    typed = parse_level(text)
    assert (typed.level, typed.code and str(typed.code)) == (level, code)


@pytest.mark.parametrize("text", ["", "lots", "4D+", "4D 2", "9 4", "4D10", "-1D", "1D-2D", "1000D", "99999"])
def test_a_bad_level_is_refused(text):
    with pytest.raises(SwodesError):
        _ = parse_level(text).level


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("", 0),
        ("+4 +7", 11),
        ("4, 7", 11),
        ("−2", -2),
        ("-1D -1D", -7),
        ("-1D-1D", -7),
        ("1D+2", 6),
        ("-1D+1", -5),
        ("-1D + 1", -5),
        ("-1D +4", 0),
        ("- 3", -3),
    ],
)
def test_modifiers_add_their_dice_first(text, value):
    assert parse_modifier(text).bonus == value


def test_a_number_after_a_single_modifier_is_its_pips():
    assert parse_modifier("-1D +1", several=False).bonus == -5


@pytest.mark.parametrize("text", ["lots", "4.5", "1000D", "99999", "9" * 5000])
def test_a_bad_modifier_is_refused(text):
    with pytest.raises(SwodesError):
        _ = parse_modifier(text).bonus
