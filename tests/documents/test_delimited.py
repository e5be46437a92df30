import csv
import subprocess

import openpyxl
import pytest

from swodes import SwodesError
from swodes.books.convert import read_book
from tests.documents.samples import convert, warnings_of
from tests.programs import need


@pytest.mark.parametrize("name", ["a.csv", "A.TSV", "a.txt"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("top", ["", "The fleet\r\n\r\n", "The fleet|||\r\n|||\r\n"])
def test_separator_quoting_and_title_rows(name, separator, top):
    table = top + 'Name|Hull|"Shields"|{} Points\r\n"Tern, ""the old"""|{}|"{}"|{}\r\nSkua|{}||\r\n'
    table = table.replace("|", separator)
    before, after = table.format("Character", "2D", "2D", 5, "4D"), table.format("Skill", 2, "\t+7", 15, 9)
    assert convert(before, name) == after


def test_excels_separator_line():
    assert convert("sep=|\nName|Shields\nTern|2D", "a.csv") == 'sep=|\nName|Shields\nTern|"\t+7"'


def test_a_single_column():
    assert convert("Character Points\n5\n6\n", "a.csv") == "Skill Points\n15\n18\n"
    assert convert("Shields\r\n2D\r\n", "a.csv") == 'Shields\r\n"\t+7"\r\n'


@pytest.mark.parametrize(
    "text", ["blaster 4D,dodge 5D\nsearch 3D,con 4D\n", "Well,said the pilot: go.\nNo,she said.\n"]
)
def test_lines_with_commas_but_no_header_are_prose(text):
    assert read_book(text.encode(), "a.txt").is_plain_text


def test_a_cell_of_several_lines():
    table = 'Name,Notes\nTern,"Hull: {}\nShields: {}"\n'
    assert convert(table.format("4D", "2D"), "a.csv") == table.format("9", "+7")


GUNS = """Name,Damage,Fire Control,Strength
Grenade,5D/4D/3D,2D,2D/4D
Pistol,1D,+2D (SUM(A1)),2D-4D
Dart,1D/4D,"1D",4D
"""
CONVERTED_GUNS = [
    ["Grenade", "\t13/9/6", "\t+7", "\t2/9"],
    ["Pistol", -1, "\t+7 (SUM(A1))", "\t2-9"],
    ["Dart", "\t-1/9", "\t+4", 9],
]


def test_a_cell_that_a_spreadsheet_would_misread_begins_with_a_tab():
    once = convert(GUNS, "a.csv")
    assert list(csv.reader(once.splitlines()))[1:] == [list(map(str, row)) for row in CONVERTED_GUNS]
    assert convert(once, "a.csv") == once


@pytest.mark.parametrize("language", [1033, 2057], ids=["American", "British"])
def test_libreoffice_opens_no_converted_cell_as_a_date_or_a_formula(tmp_path, language):
    (tmp_path / "guns.csv").write_text(convert(GUNS, "a.csv"), encoding="utf-8")
    finds_dates = f"--infilter=CSV:44,34,76,1,,{language},false,true"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [need("soffice"), profile, "--headless", finds_dates, "--convert-to", "xlsx", "guns.csv"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    sheet = openpyxl.load_workbook(tmp_path / "guns.xlsx").active
    assert [list(row) for row in sheet.iter_rows(min_row=2, values_only=True)] == CONVERTED_GUNS


def test_a_formula_is_kept_and_named():
    table = 'Name,Hull\nTern,"=IF(A1,""4D"",0)"\n'
    assert convert(table, "a.csv") == table
    assert "B2" in warnings_of(table, "a.csv")[0]


def test_an_unclosed_quotation_mark_is_refused():
    with pytest.raises(SwodesError, match=r"a\.csv: line 2: a quotation mark"):
        convert('Name,Hull\n"Tern,4D\nSkua,3D\n', "a.csv")
