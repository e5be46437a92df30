"""A model number in the field that names a droid or a craft is no dice code."""

import pytest

from swodes.books.convert import read_book


def codes(text):
    return [finding.original for finding in read_book(text.encode(), "book.txt").findings]


@pytest.mark.parametrize(
    "field",
    [
        "Type: Dunmar 8D Smelting Operator",
        "Model: Dunmar 4D",
        "Craft: Dunmar 3D Skiff",
        "Name: Old 2D Lifter",
    ],
)
def test_a_model_number_is_left_alone(field):
    assert codes(f"{field}\nDEXTERITY 1D\n") == ["1D"]


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("Type: Thug 3D", ["3D"]),
        ("Type: Guard Dexterity 3D Knowledge 2D", ["3D", "2D"]),
        ("Type: Bard Zither 4D Juggling 3D", ["4D", "3D"]),
    ],
)
def test_a_rating_on_the_same_line_is_still_read(line, wanted):
    assert codes(line) == wanted
