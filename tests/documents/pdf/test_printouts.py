"""A Markdown or wiki file that was printed with its marks showing is read as the file is."""

import pytest

from swodes.books.convert import read_book
from swodes.text.printout import printout_structure
from swodes.text.shown import shown_text
from swodes.text.structure import Structure
from tests.documents.pdf.making import book, make
from tests.documents.pdf.test_whole_blocks import numbers


def printed(text, *, scanned=False):
    """Returns the shown text of a printout, in which `¶` stands for the end of a full line."""
    full = frozenset(at for at, letter in enumerate(text) if letter == "¶")
    pages = Structure(text.replace("¶", "\n"), scanned=[(0, len(text))] * scanned, full_lines=full)
    return shown_text(printout_structure(pages))


def bold(shown):
    return [shown.printed[start:end] for start, end in shown.bold]


def test_only_a_tag_ends_a_line_in_a_paragraph_that_has_them():
    shown = printed("'''Scale''': Death¶Star<br />'''Maneu-¶verability''': 2D<br /¶>'''Hull''': 4D")
    assert shown.printed == "Scale: Death Star\nManeuverability: 2D\nHull: 4D"


@pytest.mark.parametrize(("left", "right"), [('"', '"'), ("'\"", '"’'), ('""', "™"), ("“", "'”")])
def test_a_wiki_s_apostrophes_are_marks_however_ocr_reads_them(left, right):
    fields = [f"{left}{label}{right}: 2D" for label in ("Maneuverability", "Hull", "Shields")]
    shown = printed("<br />".join(fields), scanned=True)
    assert shown.printed == "Maneuverability: 2D\nHull: 2D\nShields: 2D"
    assert bold(shown) == ["Maneuverability", "Hull", "Shields"]


def test_true_quotation_marks_and_apostrophes_are_kept():
    text = '"Dunmar "Wasp""\'<br />"Craft": Dunmar\'s "Wasp" skiff<br />"Type": Miners\' hauler'
    shown = printed(text, scanned=True)
    assert shown.printed == 'Dunmar "Wasp"\nCraft: Dunmar\'s "Wasp" skiff\nType: Miners\' hauler'


@pytest.mark.parametrize("name", ["“Dock Guard**", "*“Dock Guard**", "**Dock Guard*"])
def test_a_misread_star_still_makes_a_name_bold(name):
    shown = printed(f"## Guards\n{name} (night shift)\n**Dexterity** 3D\n**Strength** 2D", scanned=True)
    assert bold(shown) == ["Dock Guard", "Dexterity", "Strength"]
    assert "\nDock Guard (night shift)\n" in shown.printed


def test_a_table_s_rows_may_wrap():
    shown = printed(
        "# Bay\n\n## Crew\n| Name | DEX | KNO |¶STR |\n|---|---|---|---|\n| **Dock¶Boss** | 2D | 3D¶| 4D |\n"
    )
    assert [(shown.words(cell.start, cell.end), cell.column_header) for cell in shown.cells[-3:]] == [
        ("2D", "DEX"),
        ("3D", "KNO"),
        ("4D", "STR"),
    ]


def test_a_book_with_quoted_labels_or_a_stray_mark_is_no_printout():
    text = 'He said "Hull": and "Shields": and "Space": twice.\nSee the **note**.\n'
    assert printout_structure(Structure(text, scanned=[(0, len(text))])) is None


def test_a_short_printout_keeps_its_name():
    rows = ["### Dock Droid", "**Stats**", "DEX 3D blaster 4D", "KNO 2D", "STR 3D"]
    source = numbers(read_book("\n".join(rows).encode(), "book.md"))
    assert source[0][0] == "Dock Droid"
    assert numbers(book(make(rows))) == source


@pytest.mark.parametrize("link", ["File:Skiff.jpg | 500px]]", "|[File:Skiff.jpg |¶thumb]"])
def test_a_picture_s_link_that_lost_a_bracket_is_not_shown(link):
    shown = printed(f'"Hull": 2D<br />"Weapons": {link}\n*Laser Cannon', scanned=True)
    assert shown.printed == "Hull: 2D\nWeapons:\n*Laser Cannon"
