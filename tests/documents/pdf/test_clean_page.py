"""A converted scan looks as if its numbers had been printed there."""

import io
import math
import random
from dataclasses import replace

import pdfplumber
import pikepdf
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageStat
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth

from swodes.documents import ocr
from tests.documents.pdf.making import (
    HEIGHT,
    SHIP,
    WIDTH,
    altered,
    book,
    changed,
    column,
    drawn,
    make,
    spelt,
    with_pdfium,
)
from tests.documents.pdf.test_scans import scan, small_originals

FONT, SIZE, LEADING = "Times-Roman", 12, 13
LINES = [("Jumpy gypsy pilots try", "", ""), ("Hull: ", "4D+2", " at the bow"), ("Shields: ", "1D", "")]


@pytest.fixture(autouse=True)
def without_ocr(monkeypatch):
    """A second reading would mend the layers that these tests spoil on purpose."""
    monkeypatch.setattr(ocr, "model_folder", lambda: None)


def written(data, change=lambda finding: finding, **options):
    """Returns the converted file as if both readings of every code had agreed."""
    read = book(data, **options)
    return read.document.write([change(replace(each, readings=(each.code,) * 2)) for each in read.findings])


def plain(canvas):
    canvas.setFillColorRGB(0.92, 0.87, 0.75)
    canvas.rect(0, 0, WIDTH, HEIGHT, stroke=0, fill=1)
    canvas.setFillGray(0.1)


def dark(canvas):
    canvas.setFillGray(0.12)
    canvas.rect(30, 320 - 2 * LEADING - 4, 200, 3 * LEADING + 2, stroke=0, fill=1)
    canvas.setFillGray(0.95)


def shaded(canvas):
    for left in range(WIDTH):
        canvas.setFillGray(max(0.55, 1 - left / 300))
        canvas.rect(left, 0, 2, HEIGHT, stroke=0, fill=1)
    canvas.setFillGray(0)


def ruled(canvas):
    plain(canvas)
    canvas.setLineWidth(0.6)
    canvas.grid([36, 98.5, 200], [320 - 2 * LEADING - 3, 320 - LEADING - 3])


def picture_of(background, tilt, *, with_codes):
    def page(canvas):
        canvas.rotate(tilt)
        background(canvas)
        for at, (label, code, rest) in enumerate(LINES):
            column(canvas, [label + code * with_codes], y=320 - LEADING * at, font=FONT, size=SIZE)
            column(canvas, [rest], 40 + stringWidth(label + code, FONT, SIZE), 320 - LEADING * at, FONT, SIZE)

    return with_pdfium(make(page), scale=3).filter(ImageFilter.GaussianBlur(0.6))


def scanned(picture, tilt):
    def page(canvas):
        canvas.drawImage(ImageReader(picture), 0, 0, WIDTH, HEIGHT)
        canvas.rotate(tilt)
        canvas.addLiteral("3 Tr")
        for at, parts in enumerate(LINES):
            column(canvas, ["".join(parts)], y=320 - LEADING * at, font=FONT, size=SIZE)

    return make(page)


def only_paper(data):
    """Returns a converted file with its codes covered, and no numbers drawn."""

    def change(pdf):
        (layer,) = (form for name, form in pdf.pages[0].Resources.XObject.items() if "Swodes" in name)
        layer.write(b"\n".join(line for line in layer.read_bytes().splitlines() if b"/Paper" in line))

    return altered(data, change)


@pytest.mark.parametrize("tilt", [0, -3])
@pytest.mark.parametrize("background", [plain, dark, shaded, ruled])
def test_a_covered_page_is_the_page_printed_without_its_codes(background, tilt):
    printed, bare = (scanned(picture_of(background, tilt, with_codes=each), tilt) for each in (True, False))
    assert changed(with_pdfium(printed), with_pdfium(bare), by=24)
    assert changed(with_pdfium(only_paper(written(printed))), with_pdfium(bare), by=24) is None


def test_the_cover_has_the_grain_of_its_paper():
    picture = picture_of(plain, 0, with_codes=True)
    noise = Image.frombytes("L", picture.size, random.Random(1).randbytes(math.prod(picture.size)))
    grainy = ImageChops.subtract(picture, noise.point(lambda level: level // 8).convert("RGB"))
    page = with_pdfium(only_paper(written(scanned(grainy, 0))), scale=3).convert("L")
    code, margin = (ImageStat.Stat(page.crop((left, 258, left + 60, 278))) for left in (210, 900))
    assert code.mean[0] == pytest.approx(margin.mean[0], abs=3)
    assert code.stddev[0] == pytest.approx(margin.stddev[0], rel=0.5)


def test_a_number_lies_on_the_slope_of_its_line():
    letters = drawn(written(scanned(picture_of(plain, -3, with_codes=True), -3)))
    assert spelt(letters) == "11+4"
    for letter in letters:
        along, across = letter["matrix"][:2]
        assert math.degrees(math.atan2(across, along)) == pytest.approx(-3, abs=0.3)


@pytest.mark.parametrize(
    ("changes", "kept"),
    [
        ({}, False),
        ({"doubt": "The readings differ."}, True),
        ({"inferred": True}, True),
        ({"readings": ()}, True),
        ({"readings": (), "fixed": True}, False),
    ],
)
def test_only_a_number_that_may_be_wrong_keeps_its_original(changes, kept):
    result = written(make(scan(SHIP, SHIP)), lambda finding: replace(finding, **changes))
    assert len(small_originals(result)) == len(SHIP) * kept


def test_every_original_is_shown_on_request():
    assert len(small_originals(written(make(scan(SHIP, SHIP)), show_original=True))) == len(SHIP)


def test_an_original_leaves_out_the_punctuation_around_its_code():
    widths = [
        small_originals(written(make(scan([line], [line])), show_original=True))[0].width
        for line in ("Blaster pistol (4D), knife", "Blaster pistol 4D and knife")
    ]
    assert widths[0] == pytest.approx(widths[1], abs=3)


def test_a_comma_that_ocr_missed_stays_on_the_page():
    data = make(scan(["Hull: 4D, at the bow"], ["Hull: 4D  at the bow"]))
    left = 2 * (40 + stringWidth("Hull: 4D", FONT, SIZE))
    comma = (round(left) + 1, 156, round(left) + 6, 166)
    before, after = (with_pdfium(each).crop(comma).convert("L") for each in (data, only_paper(written(data))))
    assert after.getextrema()[0] == pytest.approx(before.getextrema()[0], abs=10)


def test_a_box_that_takes_in_the_next_cell_covers_only_the_code():
    def page(canvas):
        scan(["Hull: 5D           900"])(canvas)
        canvas.addLiteral("3 Tr")
        column(canvas, ["Hull:"], font=FONT, size=SIZE)
        canvas.addLiteral("400 Tz")
        column(canvas, ["5D"], 67.7, font=FONT, size=SIZE)

    read = book(data := make(page))
    (code,) = (each for each in read.findings if each.value is not None)
    result = read.document.write([replace(code, fixed=True, doubt=None)])
    assert changed(with_pdfium(data), with_pdfium(result), by=24)[2] < 2 * 90


@pytest.mark.parametrize("on_scan", [False, True])
def test_an_original_is_framed_apart_from_its_number(on_scan):
    lines = ["Anyone who falls in takes 2D+1 damage."]
    result = written(make(scan(lines, lines) if on_scan else lines))
    number = drawn(result)[0]
    with pdfplumber.open(io.BytesIO(result)) as pdf:
        (frame,) = (each for each in pdf.pages[0].rects if each["stroke"])
    assert number["text"] == "3"
    assert frame["x0"] > number["x1"]
    assert frame["y0"] > number["matrix"][5]


def frame_of(lines):
    """Returns the frame around the one original on a scan of closely set lines."""

    def text(canvas):
        for at, line in enumerate(lines):
            column(canvas, [line], y=320 - 14 * at, font=FONT, size=SIZE)

    def page(canvas):
        canvas.drawImage(ImageReader(with_pdfium(make(text), scale=3)), 0, 0, WIDTH, HEIGHT)
        canvas.addLiteral("3 Tr")
        text(canvas)

    with pdfplumber.open(io.BytesIO(written(make(page), show_original=True))) as pdf:
        (frame,) = (each for each in pdf.pages[0].rects if each["stroke"])
    return frame


def test_an_original_above_its_number_keeps_clear_of_the_line_above():
    frame = frame_of(["Jumpy gypsy pygmy pilots try", "Damage: (6D at the bow)"])
    assert 306 + 0.3 * SIZE < frame["y0"] < frame["y1"] < 320 - 0.22 * SIZE


def test_an_original_is_large_where_there_is_room():
    assert frame_of(["Jumpy gypsy pygmy pilots try", "Damage: 6D"])["height"] > 0.7 * SIZE


def test_a_scan_converts_to_the_same_pictures_each_time():
    def pictures():
        with pikepdf.open(io.BytesIO(written(make(scan(SHIP, SHIP))))) as pdf:
            (layer,) = (form for name, form in pdf.pages[0].Resources.XObject.items() if "Swodes" in name)
            return {name: each.read_raw_bytes() for name, each in layer.Resources.XObject.items()}

    assert pictures() == pictures()


def test_a_number_stands_clear_of_a_letter_that_leans_over_its_space():
    printed, _ = misplaced(["A Strength of", "5D", "or more"], [(0, 0)] * 3, "Times-Italic")
    hook = 40 + stringWidth("A Strength of", "Times-Italic", SIZE) + 0.146 * SIZE
    assert drawn(written(printed))[0]["x0"] > hook + 0.15 * SIZE


def blurred(fonts, blur):
    """Returns a scan that has a line with a code in each of the fonts."""

    def lines(canvas):
        for at, font in enumerate(fonts):
            column(canvas, [f"Damage: {3 + at % 4}D+2"], y=320 - 15 * at, font=font, size=10)

    def page(canvas):
        picture = with_pdfium(make(lines), scale=3).filter(ImageFilter.GaussianBlur(blur))
        ImageDraw.Draw(picture).rectangle((600, 100, 700, 200), "black")  # as a heading or a drawing is
        canvas.drawImage(ImageReader(picture), 0, 0, WIDTH, HEIGHT)
        canvas.addLiteral("3 Tr")
        lines(canvas)

    return make(page)


@pytest.mark.parametrize(
    ("fonts", "blur"),
    [
        (["Helvetica"] * 6, 1.7),
        (["Helvetica-Bold", "Helvetica"] * 4, 1.7),
        (["Helvetica"] * 7 + ["Times-Roman"] * 4, 0.6),
        (["Times-Roman", "Times-Bold"] * 4 + ["Helvetica"] * 4, 0.6),
    ],
)
def test_each_number_has_the_family_and_weight_of_its_own_line(fonts, blur):
    lines = {
        round(letter["matrix"][5] / 15): letter["fontname"] for letter in drawn(written(blurred(fonts, blur)))
    }
    assert list(lines.values()) == fonts


def misplaced(words, boxes, font=FONT, drop=0):
    """Returns a scan of a line, and one without its code, whose layer has its three parts out of place.

    Each of `boxes` is how many points a part's left and right edges are moved to the right.
    """
    edges = [40 + stringWidth(" ".join(words[:at]) + " " * bool(at), font, SIZE) for at in range(3)]

    def printed(shown):
        def ink(canvas):
            for at in shown:
                column(canvas, [words[at]], edges[at], font=font, size=SIZE)

        def page(canvas):
            picture = with_pdfium(make(ink), scale=3).filter(ImageFilter.GaussianBlur(0.6))
            canvas.drawImage(ImageReader(picture), 0, 0, WIDTH, HEIGHT)
            canvas.addLiteral("3 Tr")
            for word, edge, (left, right) in zip(words, edges, boxes, strict=True):
                canvas.addLiteral(f"{100 + 100 * (right - left) / stringWidth(word, font, SIZE):.1f} Tz")
                column(canvas, [word], edge + left, 320 - drop, font, SIZE)

        return make(page)

    return printed([0, 1, 2]), printed([0, 2])


@pytest.mark.parametrize(
    ("words", "boxes", "font", "drop"),
    [
        (["Blaster", "5D+1,", "dodge"], [(0, 0), (0, -4), (-3, 0)], "Helvetica", 0),
        (["Blaster", "5D+1;", "dodge"], [(0, 0), (0, -4), (-3, 0)], "Helvetica", 0),
        (["Blaster", "4D+2,", "dodge"], [(0, 0), (0, 6), (5, 0)], "Helvetica", 0),
        (["Search", "5D", "or more"], [(0, -5), (-6, 0), (0, 0)], "Helvetica", 0),
        (["A Strength of", "5D", "or more"], [(0, -1), (0, 0), (0, 0)], "Times-Italic", 0),
        (["MECHANICAL", "2D", "or more"], [(0, 0)] * 3, "Helvetica", 6),
        (["MECHANICAL", "2D", "or more"], [(0, 0)] * 3, "Helvetica", -7),
    ],
)
def test_a_box_that_is_out_of_place_covers_all_of_its_word_and_no_other(words, boxes, font, drop):
    printed, bare = misplaced(words, boxes, font, drop)
    result = written(printed)
    assert changed(with_pdfium(only_paper(result)), with_pdfium(bare), by=60) is None
    first = drawn(result)[0]
    assert first["matrix"][5] == pytest.approx(320, abs=0.6)
    assert first["x0"] > 40 + stringWidth(words[0], font, SIZE) + 2
