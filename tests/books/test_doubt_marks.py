"""A doubt shows in the converted file."""

import json

import pypdfium2
import pytest
import yaml

from swodes import convert_file, convert_text
from swodes.books.convert import read_book
from tests.documents import samples
from tests.documents.pdf.making import make

SENTENCE = "Hull: 4D. The gizmo is rated 3D."
FILES = {
    "a.txt": SENTENCE.encode(),
    "a.md": f"# Gizmos\n\n{SENTENCE}".encode(),
    "a.html": f"<html><p>{SENTENCE}</p></html>".encode(),
    "a.docx": samples.docx(samples.paragraph(SENTENCE)),
    "a.odt": samples.odt(f"<text:p>{SENTENCE}</text:p>"),
    "a.rtf": samples.rtf(SENTENCE),
    "a.epub": samples.epub(f"<p>{SENTENCE}</p>"),
    "a.xlsx": samples.xlsx([["Name", "Notes"], ["Tern", SENTENCE]]),
    "a.ods": samples.ods(samples.odt_table(["Name", "Notes"], ["Tern", SENTENCE])),
    "a.csv": f"Name,Notes\nTern,{SENTENCE}\n".encode(),
    "a.json": json.dumps({"notes": SENTENCE}).encode(),
    "a.yaml": yaml.dump({"notes": SENTENCE}).encode(),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("bare_numbers", "number"), [(False, "6 [3D?]"), (True, "6")])
def test_each_format_shows_a_doubt_unless_bare_numbers_are_asked_for(name, bare_numbers, number):
    once = samples.convert(FILES[name], name, bare_numbers=bare_numbers)
    again = read_book(once, name)
    assert f"Hull: 9. The gizmo is rated {number}." in again.document.text
    assert again.findings == []


@pytest.mark.parametrize(
    ("given", "want"),
    [
        ("It is rated 2D-4D now.", "It is rated 2-9 [2D-4D?] now."),
        ("Hull: lOD+l", "Hull: 31 [lOD+l?]"),
        ("Armor -lD physical", "Armor -4 [-lD?] physical"),
        ("Attribute Dice: l2D", "Statistic Total: 12 [l2D?]"),
        ("It is rated 3D(or so).", "It is rated 6 [3D?] (or so)."),
        ("See [[Hull 3D|rated 3D]].", "See [[Hull 3D|rated 6 [3D?]]]."),
        ("See [rated 3D](hull-3D).", "See [rated 6 [3D?]](hull-3D)."),
        ("DEXTERITY 3D, dodge SD", "DEXTERITY 6, dodge SD"),
    ],
)
def test_the_mark_holds_the_code_as_printed(given, want):
    assert convert_text(given).text == want
    assert convert_text(want).text == want


def test_the_mark_of_a_sum_has_one_minus_sign():
    assert convert_text("Total 4D+2-1D.").text == "Total 11-4 [4D+2-1D?]."


def test_a_shown_original_gains_only_the_question_mark():
    assert convert_text(SENTENCE, show_original=True).text == "Hull: 9 [4D]. The gizmo is rated 6 [3D?]."


def test_a_settled_doubt_has_no_mark():
    doubt = convert_text(SENTENCE).findings[1]
    assert convert_text(SENTENCE, fixes={doubt.id: "level"}).text.endswith("rated 6.")


def test_points_that_stay_under_a_renamed_header_are_marked():
    once = samples.convert("Name,Character Points\nIla,5 or 6 left\nOdo,2\n", "a.csv")
    assert once == "Name,Skill Points\nIla,5 or 6 [CP?] left\nOdo,6\n"
    assert samples.convert(once, "a.csv") == once


def test_a_marked_value_leaves_yaml_whole():
    converted = samples.convert("ship: {hull: lD, shields: 2D}\n", "a.yaml")
    assert yaml.safe_load(converted) == {"ship": {"hull": "-1 [lD?]", "shields": "+7"}}


@pytest.mark.parametrize(
    ("source", "target", "number"),
    [("a.pdf", "b.pdf", "6"), ("a.txt", "b.pdf", "6"), ("a.pdf", "b.txt", "6 [3D?]")],
)
def test_a_pdf_has_a_frame_instead_and_its_text_alone_has_the_mark(tmp_path, source, target, number):
    (tmp_path / source).write_bytes(FILES.get(source) or make([SENTENCE]))
    report = convert_file(tmp_path / source, tmp_path / target)
    assert report.findings[1].replacement == number
    data = (tmp_path / target).read_bytes()
    shown = (
        pypdfium2.PdfDocument(data)[0].get_textpage().get_text_range() if target == "b.pdf" else data.decode()
    )
    assert "gizmo" in shown
    assert ("?]" in shown) == ("?]" in number)
