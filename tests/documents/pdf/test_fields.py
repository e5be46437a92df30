"""Filled-in forms."""

import io

import pikepdf
import pytest

from tests.documents.pdf.making import (
    altered,
    book,
    changed,
    column,
    layer_off,
    lines,
    make,
    with_pdfium,
    with_poppler,
)

FILLED = {"DEXTERITY": "3D+1", "Blaster": "5D", "Character Points:": "5", "Move:": "10"}


def sheet(canvas):
    for at, (label, value) in enumerate(FILLED.items()):
        column(canvas, [label], 40, 325 - 20 * at)
        canvas.acroForm.textfield(
            name=label, value=value, x=130, y=320 - 20 * at, width=60, height=18, fontSize=10
        )
    notes = "Vest (+1D physical)\nHer carbine does 5D damage at any range"
    canvas.acroForm.textfield(
        name="notes", value=notes, x=40, y=150, width=150, height=70, fontSize=10, fieldFlags="multiline"
    )


def values(data):
    with pikepdf.open(io.BytesIO(data)) as pdf:
        return [str(field.V) for field in pdf.Root.AcroForm.Fields]


def test_a_value_is_read_beside_its_printed_label():
    assert lines(make(sheet))[:4] == [f"{label} {value}" for label, value in FILLED.items()]


def test_the_fields_take_the_numbers_and_stay_fields():
    result = book(make(sheet)).written()
    assert values(result) == [
        "7",
        "13",
        "15",
        "10",
        "Vest (+4 physical)\nHer carbine does 13 damage at any range",
    ]
    assert lines(result)[2] == "Skill Points: 15"
    assert book(result).written() == result


@pytest.mark.parametrize("render", [with_pdfium, with_poppler])
def test_a_field_shows_its_new_value(render):
    data = make(sheet)
    field = (262, 126, 378, 158)
    assert changed(render(data).crop(field), render(book(data).written()).crop(field), by=100)


def test_the_layer_switches_the_fields_too():
    """PDFium heeds no layers in form fields."""
    data = make(sheet)
    assert changed(with_poppler(data), with_poppler(layer_off(book(data).written()))) is None


def test_a_value_may_belong_to_a_parent_and_have_no_appearance():
    def change(pdf):
        widget = pdf.Root.AcroForm.Fields[0]
        parent = pikepdf.Dictionary(T=widget.T, V=widget.V, FT=widget.FT, Kids=[widget])
        widget.Parent = pdf.Root.AcroForm.Fields[0] = pdf.make_indirect(parent)
        del widget.T, widget.V, widget.AP

    assert values(book(altered(make(sheet), change)).written())[0] == "7"


def test_a_hidden_field_is_left_alone():
    data = altered(make(sheet), lambda pdf: setattr(pdf.Root.AcroForm.Fields[1], "F", 2))
    assert values(book(data).written())[:2] == ["7", "5D"]


def test_a_code_typed_as_a_comment_is_reported():
    def page(canvas):
        column(canvas, ["DEXTERITY"])
        canvas.textAnnotation("3D+1", Rect=(120, 315, 160, 330))

    data = altered(make(page), lambda pdf: setattr(pdf.pages[0].Annots[0], "Subtype", pikepdf.Name.FreeText))

    assert book(data).document.warnings == ["Codes typed as comments on page 1 are not converted."]


def test_a_sheet_s_panels_are_read_one_by_one():
    def page(canvas):
        for x, header in ((30, ("DEXTERITY", "3D")), (260, ("Weapon", "Damage"))):
            canvas.rect(x - 5, 240, 210, 100)
            column(canvas, header[:1], x, 320)
            column(canvas, header[1:], x + 130, 320)
            for row, pair in enumerate([("Blaster", "4D"), ("Sling", "2D")]):
                for at, value in enumerate(pair):
                    place = {"x": x + 128 * at, "y": 295 - 20 * row, "width": 60, "height": 16}
                    canvas.acroForm.textfield(name=f"{x}.{row}.{at}", value=value, fontSize=10, **place)

    skills = ["DEXTERITY 3D", "Blaster 4D", "Sling 2D"]
    assert lines(make(page)) == [*skills, "Weapon\tDamage", "Blaster\t4D", "Sling\t2D"]


def labelled(names, *, under):
    """Fields one above another at even distances, or side by side if `names` is a tuple."""

    def page(canvas):
        column(canvas, ["THE FORCE"], 40, 360)
        for at, name in enumerate(names):
            x, y = (40 + 50 * at, 320) if isinstance(names, tuple) else (40, 320 - 28 * at)
            canvas.acroForm.textfield(
                name=name, value=f"{at + 1}D", x=x, y=y, width=44, height=16, fontSize=10
            )
            column(canvas, [name], x + 4, y - 9 if under else y + 19, size=8)

    return make(page)


@pytest.mark.parametrize("names", [("Control", "Sense", "Alter"), ["Control", "Sense", "Alter"]])
def test_a_caption_under_a_field_labels_it(names):
    data = labelled(names, under=True)
    assert lines(data) == ["THE FORCE", "Control 1D", "Sense 2D", "Alter 3D"]
    assert values(book(data).written()) == ["-1", "2", "6"]


def test_a_label_over_the_next_field_is_no_caption():
    read = lines(labelled(["Control", "Sense", "Alter"], under=False))
    assert read[1:] == ["Control", "1D", "Sense", "2D", "Alter", "3D"]


def test_a_changed_field_gets_its_paper_s_colour_so_that_pdf_js_hides_the_old_value():
    def page(canvas):
        canvas.setFillColorRGB(1, 0.8, 0.6)
        canvas.rect(0, 0, 500, 400, stroke=0, fill=1)
        canvas.setFillGray(0)
        sheet(canvas)

    def clear(pdf):
        for field in pdf.Root.AcroForm.Fields:
            del field.MK

    with pikepdf.open(io.BytesIO(book(altered(make(page), clear)).written())) as pdf:
        dexterity, _, _, move, _ = pdf.Root.AcroForm.Fields
        assert list(map(float, dexterity.MK.BG)) == [1, 0.8, 0.6]
        assert "/MK" not in move
