"""Every dice code inside a block or a record ends up in a field, or among what is to check."""

import json
import re

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from swodes import SwodesError
from swodes.books.cast import cast_book
from swodes.books.convert import read_book
from swodes.files.character_data import to_report
from tests.cast.lifting import CREATURE, FOREMAN, FREIGHTER, SPECIES

_CODE = re.compile(r"\b[0-9]+D(?:\+[12])?")
LINES = [line for block in (FOREMAN, CREATURE, FREIGHTER, SPECIES) for line in block.split("\n")[2:]]
ODD = [
    "4D",
    "(2D)",
    "Luck: 3D",
    "or 5D if wet",
    "Damage: 4D",
    "STR+1D",
    "Hull 2D",
    "Move: 2D",
    "Credits: 2D",
    "|",
]
KEYS = [
    "dex",
    "str",
    "hull",
    "skills",
    "special",
    "weapons",
    "armor",
    "damage",
    "notes",
    "move",
    "name",
    "luck",
]


def with_own_dice(text):
    """Gives each code a number of dice that no other has, so that its converted number can be looked for."""
    dice = iter(range(100, 999, 4))
    return _CODE.sub(lambda _: f"{next(dice)}D", text)


def assert_accounted(text, name):
    book = read_book(with_own_dice(text).encode(), name)
    try:
        cast = cast_book(book)
    except SwodesError:  # taken for a converted book
        assume(False)
    for lifted in cast.members:
        shown = json.dumps([to_report(lifted.member), lifted.problems])
        for finding in book.findings:
            if lifted.start <= finding.start < lifted.end and finding.code:
                dice = int(re.search("[0-9]+", finding.code)[0])
                bonus = (7 * dice + 1) // 2
                assert re.search(
                    rf"(?<![0-9])(?:{bonus}|{bonus - 5}|{dice}D|{finding.value})(?![0-9])", shown
                )
    return cast


@settings(max_examples=150)
@given(
    st.sampled_from([FOREMAN, CREATURE, FREIGHTER, SPECIES]),
    st.lists(
        st.tuples(st.integers(0, 90), st.sampled_from(LINES + ODD), st.sampled_from(" \n,")), max_size=6
    ),
)
def test_in_a_block(block, additions):
    words = block.split(" ")
    for at, line, joint in additions:
        words.insert(at, f"{joint}{line}{joint}")
    assert_accounted(" ".join(words), "book.txt")


VALUES = st.recursive(
    st.sampled_from(LINES + ODD),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=150)
@given(
    st.sampled_from([{"dexterity": "3D", "strength": "2D"}, {"hull code": "3D", "maneuverability": "1D"}]),
    st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=4),
)
def test_in_a_record(ratings, others):
    cast = assert_accounted(json.dumps([{"name": "Ana"} | ratings | others]), "book.json")
    assert len(cast.members) == 1
