"""A correction to a book reaches the right sheets, and loses nothing that the GM did."""

from dataclasses import replace

import pytest

from swodes.entries.results import Cast, Lifted
from swodes.library.records import Book
from swodes.rules.character import Character, LedgerEntry, Skill, Weapon
from swodes.rules.character_rows import rows_by_id, rows_with_ids
from swodes.table.books import commands as books
from swodes.table.books.merge import merge_correction
from swodes.table.core.seat import GM
from swodes.table.core.state import Action
from tests.table.party import new_campaign

BLASTER, DODGE, CON = Skill("blaster", 9), Skill("dodge", 6), Skill("con", 4)
RIFLE = Weapon("Rifle", 13)
WAS = Character("Guard", {"strength": 2}, (BLASTER, DODGE), weapons=(RIFLE,), notes="Falls for 9.\nTired.")


def guard(start, strength, dexterity=2, name="Guard"):
    sheet = Character(name, {"strength": strength, "dexterity": dexterity})
    return Lifted(sheet, page=None, line=1, start=start, end=start + 50)


def follow(*casts, edit=None):
    """The cast, oldest first, after a book with the first of these is corrected to each of the rest."""
    campaign, before = new_campaign(), Cast(casts[0])
    book = campaign.do(GM, None, books.add_book, Book("Raid", "file"), before)
    if edit:
        campaign.do(GM, None, Action.put_sheet, next(iter(campaign.state.cast)), edit.member)
    for rank, after in enumerate(map(Cast, casts[1:])):
        campaign.do(
            GM, None, books.correct_book, book, Book("Raid", "file", {"id": str(rank)}), before, after
        )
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
    (member,) = follow((guard(0, 2),), (guard(0, 6),), (guard(0, 6, 9),), edit=guard(0, 4))
    assert member.character.statistics == {"strength": 4, "dexterity": 9}
    assert [problem.partition(":")[0] for problem in member.problems] == ["Check statistics (strength)"]


@pytest.mark.parametrize(
    ("field", "own", "now", "merged"),
    [
        ("skills", (CON, BLASTER, DODGE), (Skill("blaster", 13), DODGE), (CON, Skill("blaster", 13), DODGE)),
        ("skills", (BLASTER,), (Skill("blaster", 13), DODGE), (Skill("blaster", 13),)),
        ("skills", (BLASTER, DODGE, CON), (BLASTER,), (BLASTER, CON)),
        ("skills", (DODGE,), (BLASTER, DODGE, CON), (DODGE, CON)),
        ("statistics", {"strength": 2, "technical": 1}, {"strength": 6}, {"strength": 6, "technical": 1}),
        ("notes", "Mine.\nFalls for 9.\nTired.", "Falls for 13.\nTired.", "Mine.\nFalls for 13.\nTired."),
        (
            "weapons",
            rows_with_ids(dict.fromkeys(rows_by_id([RIFLE]), Weapon("Old Bess", 13))),
            (Weapon("Rifle", 16),),
            (Weapon("Old Bess", 16),),
        ),
    ],
)
def test_a_correction_reaches_a_sheet_that_was_edited_elsewhere(field, own, now, merged):
    sheets = (replace(WAS, **{field: value}) for value in (own, getattr(WAS, field), now))
    assert merge_correction(*sheets) == (replace(WAS, **{field: merged}), [])


def test_skill_points_never_part_from_their_ledger():
    was, now = (
        replace(WAS, skill_points=points, ledger=(LedgerEntry(points, "Start"),)) for points in (3, 6)
    )
    own = replace(was, ledger=(*was.ledger, LedgerEntry(5, "Award"), LedgerEntry(-5, "Spent")))
    merged, clashes = merge_correction(own, was, now)
    assert (merged, len(clashes)) == (own, 1)
    assert merge_correction(was, was, now) == (now, [])
