"""SWODES numbers are read where they are ratings, and nowhere else."""

import re
from pathlib import Path

import pytest

from swodes import convert_text
from swodes.books.convert import read_book
from swodes.reading.numbers.doubts import MAY_BE_PIPS
from swodes.reading.numbers.reader import with_numbers
from swodes.reading.reader import read
from swodes.text.parse import structure_of

LINES = Path(__file__).with_name("numbers.txt").read_text(encoding="utf-8").splitlines()
CASES = [line.replace(r"\n", "\n") for line in LINES if line and not line.startswith("# ")]
PREFIXES = {"level": "", "bonus": "b ", "points": "p ", "budget": "t "}
OFFICER = "Officer. All stats are 6 except: blaster 9. Blaster pistol (9)."


def without_braces(case):
    return re.sub(r"\{(?:[a-z] )?(.*?)\??\}", r"\1", case)


def numbers_in(text):
    return [one for one in with_numbers(structure_of(text), read(text)) if one.is_swodes]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[:50])
def test_each_rating_is_found_and_no_other_number(case):
    text = marked = without_braces(case)
    for one in reversed(numbers_in(text)):
        assert one.value in (int(one.original), None)
        prefix = "" if one.original[0] == "+" else PREFIXES[one.kind]
        marked = f"{marked[: one.start]}{{{prefix}{one.original}{'?' * bool(one.doubt)}}}{marked[one.end :]}"
    assert marked == case


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[:50])
def test_converting_leaves_every_swodes_number_as_it_stands(case):
    text = without_braces(case)
    edited = [edit for one in convert_text(text).findings for edit in one.edits]
    assert not any(
        edit.start < one.end and one.start < edit.end for one in numbers_in(text) for edit in edited
    )


@pytest.mark.parametrize(
    ("more", "doubts"),
    [("", {MAY_BE_PIPS}), (', "skill points": 15', set()), (', "technical": -1', set())],
)
def test_a_record_of_bare_numbers_is_doubtful_unless_something_shows_that_it_is_swodes(more, doubts):
    record = f'[{{"name": "Guard", "dexterity": 12, "strength": 9, "perception": 6{more}}}]'
    findings = read_book(record.encode(), "a.json").all_findings
    assert [one.value for one in findings][:3] == [12, 9, 6]
    assert {one.doubt for one in findings} - {None} == doubts


@pytest.mark.parametrize(
    ("fix", "value", "written"), [("11", 11, "(11)"), ("5D", 13, "(13)"), ("ignore", None, "(9)")]
)
def test_the_user_can_overrule_a_swodes_number(fix, value, written):
    book = read_book(OFFICER.encode(), "a.md")
    assert book.findings == []
    corrected = book.corrected({book.all_findings[-1].id: fix})
    assert [one.value for one in corrected.all_findings] == [6, 9, value]
    assert corrected.written().decode() == OFFICER.replace("(9)", written)


def test_a_block_that_mixes_the_notations_casts_no_doubt_on_the_paragraph_above():
    text = "# A\n\nDamage: 13. It gives +4 to sneak.\n\n**Max.** All stats are 6 except: blaster 5D."
    numbers = [one for one in read_book(text.encode(), "a.md").all_findings if one.is_swodes]
    assert [one.value for one in numbers] == [13, 4, None]
