"""A correction to a book reaches the right sheets, and loses nothing that the GM did."""

import pytest

from swodes.entries.lifted import Cast, Lifted
from swodes.rules.character import Character
from swodes.table.commands import books
from swodes.table.commands.editing import FieldPath, edit_field
from swodes.table.records.books import Book
from swodes.table.records.seats import GM
from tests.table.party import new_campaign


def guard(start, strength, dexterity=2, name="Guard"):
    sheet = Character(name, {"strength": strength, "dexterity": dexterity})
    return Lifted(sheet, page=None, line=1, start=start, end=start + 50)


def follow(*casts, edit=None):
    """The cast, oldest first, after a book with the first of these is corrected to each of the rest."""
    campaign, before = new_campaign(), Cast(casts[0])
    book = campaign.do(GM, None, books.add_book, Book("Raid", "file"), before)
    if edit:
        campaign.do(
            GM, None, edit_field, next(iter(campaign.state.cast)), FieldPath("statistics.strength"), edit
        )
    for rank, after in enumerate(map(Cast, casts[1:])):
        campaign.do(GM, None, books.correct_book, book, {"finding": str(rank)}, before, after)
        before = after
    return list(campaign.state.cast.values())


@pytest.mark.parametrize(
    ("casts", "strengths", "warned"),
    [
        ([(guard(100, 6),), (guard(0, 2), guard(100, 6)), (guard(0, 2), guard(100, 7))], [7, 2], [0, 0]),
        ([(guard(0, 2), guard(100, 6)), (guard(100, 6),), (guard(100, 7),)], [2, 7], [1, 0]),
        ([(guard(0, 2),), (guard(0, 3, name="Gate Guard"),)], [3], [0]),
    ],
    ids=["a namesake appears", "a namesake goes", "the name changes"],
)
def test_each_sheet_follows_its_own_stat_block(casts, strengths, warned):
    cast = follow(*casts)
    assert [member.character.statistics["strength"] for member in cast] == strengths
    assert [len(member.problems) for member in cast] == warned


def test_the_warning_of_a_clash_outlasts_the_next_correction():
    (member,) = follow((guard(0, 2),), (guard(0, 6),), (guard(0, 6, 9),), edit="4")
    assert member.character.statistics["strength"] == 4
    assert [problem[:16] for problem in member.problems] == ["Check statistics"]
