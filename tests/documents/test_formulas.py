"""A spreadsheet's formulas are read by their stored results."""

import re

import pytest

from swodes.books.convert import read_book
from tests.documents.samples import convert, part, sheet_of, text_of, unzipped, warnings_of, xlsx, zipped
from tests.documents.test_spreadsheets import cell, sheet

SHEET = "xl/worksheets/sheet1.xml"


def with_cells(rows, **cells):
    """Returns a workbook in which each named cell holds the given XML."""
    parts = unzipped(xlsx(rows))
    xml = parts[SHEET].decode()
    for name, inside in cells.items():
        xml = re.sub(f'<c r="{name}".*?</c>', f'<c r="{name}"{inside}</c>', xml)
    return zipped(parts | {SHEET: xml})


def ods_formula(formula, result):
    return cell(
        str(result), f'table:formula="of:={formula}" office:value-type="float" office:value="{result}"'
    )


HEADERS = ["Name", "Dexterity", "Character Points", "Credits"]
XLSX = with_cells([HEADERS, ["Ila", "3D", 0, 0]], C2="><f>9-2</f><v>7</v>", D2="><f>4*50</f><v>200</v>")
ODS = sheet(
    "".join(map(cell, HEADERS)), cell("Ila") + cell("3D") + ods_formula("9-2", 7) + ods_formula("4*50", 200)
)


@pytest.mark.parametrize("book", [XLSX, ODS], ids=["xlsx", "ods"])
def test_a_result_is_read_and_one_that_is_points_is_tripled_once(book):
    assert "Ila\t3D\t7\t200\n" in text_of(book)
    once = convert(book, "a")
    assert "Skill Points\tCredits\nIla\t6\t21\t200\n" in text_of(once)
    assert re.search(r"replaced by their converted results: \w+!C2\.", " ".join(warnings_of(book, "a")))
    assert text_of(convert(once, "a")) == text_of(once)


def test_recalculating_gives_the_tripled_points_and_other_formulas_survive():
    assert [each.value for each in sheet_of(convert(XLSX, "a"))[2]] == ["Ila", "6", "=21", "=4*50"]
    row = part(convert(ODS, "a"), "content.xml").findall(".//{*}table-row")[1]
    assert [each.values() for each in row[2:]] == [["float", "21"], ["of:=4*50", "float", "200"]]


def test_cells_that_shared_a_replaced_formula_keep_it():
    book = with_cells(
        [["Name", "Character Points", "Credits"], ["Ila", 0, 0]],
        B2='><f t="shared" ref="B2:C2" si="0">B9+1</f><v>1</v>',
        C2='><f t="shared" si="0"/><v>1</v>',
    )
    assert [each.value for each in sheet_of(convert(book, "a"))[2]] == ["Ila", "=3", "=C9+1"]


def test_a_header_that_a_formula_gives_is_renamed_with_its_numbers():
    book = with_cells([["Name", "x"], ["Ila", 2]], B1=' t="str"><f>Z1</f><v>Character Points</v>')
    assert [each.value for each in sheet_of(convert(book, "a"))["B"]] == ['="Skill Points"', 6]


def test_a_formula_that_shows_a_code_is_read_but_reported_as_left():
    book = read_book(with_cells([["Name", "Hull"], ["Tern", 0]], B2=' t="str"><f>Z1</f><v>4D</v>'), "a")
    assert [finding.value for finding in book.findings] == [9]
    assert sheet_of(book.written())["B2"].value == "=Z1"
    assert [finding.replacement for finding in book.report().findings] == ["4D"]


@pytest.mark.parametrize(
    ("book", "name"),
    [
        (xlsx([["Name", "Character Points"], ["Ila", "=9-2"]]), "a.xlsx"),
        ("Name,Character Points\nIla,=9-2\n", "a.csv"),
    ],
    ids=["xlsx", "csv"],
)
def test_a_formula_with_no_stored_result_is_named(book, name):
    assert re.search(r"no stored result: \S*B2\.", warnings_of(book, name)[0])
