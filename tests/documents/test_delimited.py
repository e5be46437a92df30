import pytest

from swodes import SwodesError
from swodes.books.convert import read_book
from tests.documents.samples import convert, warnings_of


@pytest.mark.parametrize("name", ["a.csv", "A.TSV", "a.txt"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("top", ["", "The fleet\r\n\r\n", "The fleet|||\r\n|||\r\n"])
def test_separator_quoting_and_title_rows(name, separator, top):
    table = top + 'Name|Hull|"Shields"|{} Points\r\n"Tern, ""the old"""|{}|"{}"|{}\r\nSkua|{}||\r\n'
    table = table.replace("|", separator)
    before, after = table.format("Character", "2D", "2D", 5, "4D"), table.format("Skill", 2, "+7", 15, 9)
    assert convert(before, name) == after


def test_excels_separator_line():
    assert convert("sep=|\nName|Shields\nTern|2D", "a.csv") == "sep=|\nName|Shields\nTern|+7"


def test_a_single_column():
    assert convert("Character Points\n5\n6\n", "a.csv") == "Skill Points\n15\n18\n"
    assert "A2 (+7)" in warnings_of("Shields\r\n2D\r\n1D\r\n", "a.csv")[0]


@pytest.mark.parametrize(
    "text", ["blaster 4D,dodge 5D\nsearch 3D,con 4D\n", "Well,said the pilot: go.\nNo,she said.\n"]
)
def test_lines_with_commas_but_no_header_are_prose(text):
    assert read_book(text.encode(), "a.txt").is_plain_text


def test_a_cell_of_several_lines():
    table = 'Name,Notes\nTern,"Hull: {}\nShields: {}"\n'
    assert convert(table.format("4D", "2D"), "a.csv") == table.format("9", "+7")


def test_cells_that_a_spreadsheet_would_misread_are_named():
    table = "Name,Damage,Fire Control\nPistol,1D,2D\n\nGrenade,5D/4D/3D,\n"
    assert convert(table, "a.csv") == "Name,Damage,Fire Control\nPistol,-1,+7\n\nGrenade,13/9/6,\n"
    (warning,) = warnings_of(table, "a.csv")
    assert "C2 (+7), B4 (13/9/6)." in warning
    assert "B2" not in warning


def test_text_never_becomes_a_formula():
    table = "Name,Fire Control\nGun,2D (SUM(A1))\n"
    assert convert(table, "a.csv") == "Name,Fire Control\nGun, +7 (SUM(A1))\n"
    assert "B2" in warnings_of(table, "a.csv")[0]


def test_a_formula_is_kept_and_named():
    table = 'Name,Hull\nTern,"=IF(A1,""4D"",0)"\n'
    assert convert(table, "a.csv") == table
    assert "B2" in warnings_of(table, "a.csv")[0]


def test_an_unclosed_quotation_mark_is_refused():
    with pytest.raises(SwodesError, match=r"a\.csv: line 2: a quotation mark"):
        convert('Name,Hull\n"Tern,4D\nSkua,3D\n', "a.csv")
