"""Scans, with and without a layer of OCR text."""

import io

import pikepdf
import pytest
from PIL import Image, ImageFilter, ImageOps
from reportlab.lib.utils import ImageReader

from tests.documents.pdf.making import (
    HEIGHT,
    SCALE,
    SHIP,
    WIDTH,
    book,
    changed,
    column,
    drawn,
    layer_off,
    make,
    pixels,
    spelt,
    with_pdfium,
    with_poppler,
)

PAPER = (235, 222, 190)


def scan(printed, recognised=None, *, under=False, crooked=0, font="Times-Roman"):
    """A page that is a picture, with invisible text or text hidden `under` it."""

    def original(canvas):
        canvas.setFillColorRGB(*(part / 255 for part in PAPER))
        canvas.rect(0, 0, WIDTH, HEIGHT, stroke=0, fill=1)
        canvas.setFillGray(0.1)
        column(canvas, printed, font=font, size=12)

    picture = with_pdfium(make(original), scale=3.5).rotate(crooked, fillcolor=PAPER, resample=2)
    packed = io.BytesIO()
    picture.filter(ImageFilter.GaussianBlur(0.5)).save(packed, "JPEG", quality=90)

    def page(canvas):
        if under:
            column(canvas, recognised, font=font, size=12)
        canvas.drawImage(ImageReader(packed), 0, 0, WIDTH, HEIGHT)
        if recognised and not under:
            canvas.addLiteral("3 Tr")
            column(canvas, recognised, font=font, size=12)

    return page


def small_originals(data):
    with pikepdf.open(io.BytesIO(data)) as pdf:
        (layer,) = (form for name, form in pdf.pages[0].Resources.XObject.items() if "Swodes" in name)
        inks = [picture for name, picture in layer.Resources.XObject.items() if name.startswith("/Original")]
        return [pikepdf.PdfImage(ink.SMask).as_pil_image() for ink in inks]


@pytest.mark.parametrize("render", [with_pdfium, with_poppler])
@pytest.mark.parametrize("under", [False, True])
def test_the_ink_is_covered_in_the_colour_of_the_paper(under, render):
    data = make(scan(SHIP, SHIP, under=under))
    read = book(data)
    result = read.written()
    before, after = render(data), render(result)
    assert read.document.scanned == [(0, len(read.document.text) - 1)]
    assert "OCR read page 1" in read.document.warnings[0]
    assert spelt(drawn(result)) == "+119+4+713"
    boxes = [pixels(read.document.boxes(each)[0], before, 8) for each in read.findings]
    assert changed(before, after, [(*box[:2], box[2] + 16 * SCALE, box[3]) for box in boxes]) is None
    assert all(after.crop(box).getextrema()[2][1] < PAPER[2] + 20 for box in boxes)
    assert changed(before, render(layer_off(result))) is None


@pytest.mark.parametrize("font", ["Times-Roman", "Times-Bold", "Helvetica", "Helvetica-Bold"])
def test_family_weight_and_size_are_judged_from_the_ink(font):
    letters = drawn(book(make(scan(SHIP, SHIP, font=font))).written())
    assert {letter["fontname"] for letter in letters} == {font}
    assert all(10 < letter["size"] < 13.5 for letter in letters)


def test_the_small_original_is_the_ink_and_not_what_ocr_made_of_it():
    def narrowed(canvas):
        scan(["Hull: 8D+1"])(canvas)
        canvas.addLiteral("3 Tr")
        column(canvas, ["Hull:"], font="Times-Roman", size=12)
        canvas.addLiteral("160 Tz")
        column(canvas, ["8D"], 67.7, font="Times-Roman", size=12)

    (misread,) = small_originals(book(make(narrowed), show_original=True).written())
    (whole,) = small_originals(book(make(scan(["Hull: 8D+1"], ["Hull: 8D+1"])), show_original=True).written())
    assert misread.width == pytest.approx(whole.width, abs=3)


def test_every_near_miss_is_reported_and_stays_as_printed():
    printed = ["Hull: SD", "Shields: GD+1", "Damage: &D+2"]
    read = book(make(scan(printed, printed)))
    assert [(each.replacement, bool(each.doubt)) for each in read.findings] == [
        (code, True) for code in ("SD", "GD+1", "&D+2")
    ]
    with pikepdf.open(io.BytesIO(read.written())) as pdf:
        assert len(pdf.pages[0].Annots) == 3


def test_pages_with_no_text_are_listed():
    def stamped(canvas):
        picture(canvas)
        column(canvas, ["Sold to a Mynock (order 1138)"], y=100)

    picture = scan(SHIP)
    document = book(make(picture, [], stamped, SHIP, picture)).document
    assert document.warnings == ["No text on pages 1-3, 5, so nothing there is converted."]
    assert document.needs_ocr
    assert not book(make(SHIP)).document.needs_ocr


def test_a_see_through_frame_over_the_text_is_no_scan():
    def page(canvas):
        column(canvas, SHIP)
        frame = ImageOps.expand(Image.new("RGBA", (46, 36)), 2, "navy")
        canvas.drawImage(ImageReader(frame), 0, 0, WIDTH, HEIGHT, mask="auto")

    assert book(make(page)).document.scanned == []
