"""What a converted page looks like."""

import io
from itertools import pairwise

import pikepdf
import pytest
import typst
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth

from swodes import SwodesError
from swodes.documents.pdf import PageBox, first_pages, render_page, render_region
from tests.documents.pdf.making import (
    GUARD,
    SCALE,
    SHIP,
    altered,
    book,
    changed,
    column,
    drawn,
    layer_off,
    lines,
    make,
    pixels,
    spelt,
    with_pdfium,
    with_poppler,
)

RENDERERS = pytest.mark.parametrize("render", [with_pdfium, with_poppler])
CONVERTED_SHIP = ["Maneuverability: +11", "Hull: 9", "Shields: +4", "Fire Control: +7", "Damage: 13"]


def art(canvas):
    picture = Image.merge(
        "RGB",
        [
            Image.linear_gradient("L").rotate(turn).point(lambda level: 120 + level // 2)
            for turn in (0, 90, 180)
        ],
    )
    canvas.drawImage(ImageReader(picture), 0, 0, 500, 400)
    canvas.setFillColorRGB(0.05, 0.1, 0.3)
    canvas.rect(250, 240, 200, 100, stroke=0, fill=1)


def illustrated(canvas):
    art(canvas)
    column(canvas, [*GUARD, "The old relay is rated 3D."], font="Vera")
    canvas.setFillColorRGB(1, 1, 1)
    column(canvas, SHIP, 260, font="Times-Bold")


def nested(canvas):
    canvas.beginForm("inner")
    illustrated(canvas)
    canvas.endForm()
    canvas.beginForm("outer")
    canvas.scale(0.9, 0.9)
    canvas.doForm("inner")
    canvas.endForm()
    canvas.translate(20, 10)
    canvas.doForm("outer")


def turned(angle):
    def page(canvas):
        canvas.translate(250, 200)
        canvas.rotate(angle)
        canvas.scale(0.7, 0.7)
        canvas.translate(-250, -200)
        illustrated(canvas)

    return page


def displayed(rotation):
    def change(pdf):
        pdf.pages[0].Rotate, pdf.pages[0].CropBox = rotation, [25, 35, 470, 390]

    return change


PAGES = {
    "plain": lambda: make([*GUARD, *SHIP]),
    "art": lambda: make(illustrated),
    "nested forms": lambda: make(nested),
    "cropped": lambda: altered(make(illustrated), displayed(0)),
    "turned to be upright": lambda: altered(make(turned(90)), displayed(90)),
    "upside down": lambda: altered(make(turned(180)), displayed(180)),
    "displayed sideways": lambda: altered(make(illustrated), displayed(270)),
    "aslant": lambda: make(turned(20)),
}


@RENDERERS
@pytest.mark.parametrize("kind", PAGES)
def test_only_the_findings_change_and_the_layer_switches_off(kind, render):
    data = PAGES[kind]()
    read = book(data)
    result = read.written()
    before, after = render(data), render(result)
    assert [each.value for each in read.findings if each.kind == "bonus"] == [11, 4, 7]
    boxes = [box for each in read.findings for box in read.document.boxes(each)]
    assert changed(before, after, [pixels(box, before, 8 * SCALE) for box in boxes]) is None
    for box in boxes:
        assert changed(before.crop(pixels(box, before)), after.crop(pixels(box, before)), by=40)
    assert changed(before, render(layer_off(result))) is None


@RENDERERS
def test_a_code_is_rubbed_out_without_a_patch_or_a_seam(render):
    def page(canvas):
        art(canvas)
        canvas.setFillColorRGB(1, 1, 1)
        column(canvas, ["Hull: 3D+2"], 260.3, 300.2)

    read = book(make(page))
    bare, after = render(make(art)), render(read.written())
    (old,), (new,) = (read.document.boxes(read.findings[0], converted=state) for state in (False, True))
    _, top, right, bottom = pixels(old, bare, 6)
    freed = pixels(new, bare, 2)[2], top, right, bottom
    assert right - freed[0] > 10 * SCALE
    assert changed(bare.crop(freed), after.crop(freed), by=3) is None


@pytest.mark.parametrize("font", ["Times-BoldItalic", "Helvetica", "Courier-Bold", "Vera"])
def test_a_number_has_the_font_size_and_colour_of_its_code(font):
    def page(canvas):
        canvas.setFillColorRGB(0.8, 0.2, 0)
        column(canvas, ["Hull: 4D", "Crew: 9"], font=font, size=14)

    (letter,) = drawn(book(make(page)).written())
    assert letter["text"] == "9"
    assert font in letter["fontname"]
    assert letter["size"] == pytest.approx(14, abs=0.1)
    assert letter["non_stroking_color"] == pytest.approx((0.8, 0.2, 0), abs=0.01)


@pytest.mark.parametrize(
    ("source", "font"),
    [
        ("Hull: 4D. Crew: 9.", "Libertinus"),
        ("Hull: 4D", "Times-Roman"),
        ("*Hull: 4D* and 9", "Times-Bold"),
        ("_Hull: 4D_", "Times-Italic"),
        ("`Hull: 4D`", "Courier"),
    ],
)
def test_a_figure_that_an_embedded_font_lacks_comes_from_the_nearest_standard_one(source, font):
    letter = drawn(book(typst.compile(source.encode(), ignore_system_fonts=True)).written())[0]
    assert letter["text"] == "9"
    assert font in letter["fontname"]


def test_punctuation_moves_up_to_the_number():
    letters = drawn(book(make(["A carbine (damage 4D+1), loaded."])).written())
    assert spelt(letters) == "10),"
    assert all(abs(after["x0"] - letter["x1"]) < 0.1 for letter, after in pairwise(letters))


@pytest.mark.parametrize(("show_original", "wanted"), [(False, "+113D"), (True, "+11[3D]")])
def test_a_longer_number_keeps_clear_of_its_neighbours(show_original, wanted):
    letters = drawn(book(make(["with shields 3D and more"]), show_original=show_original).written())
    assert spelt(letters) == wanted
    assert min(letter["x0"] for letter in letters) > 41 + stringWidth("with shields", "Helvetica", 10)
    assert max(letter["x1"] for letter in letters) < 39 + stringWidth("with shields 3D ", "Helvetica", 10)
    assert min(letter["size"] for letter in letters[:3]) > 8.5


def test_a_renamed_label_closes_up():
    letters = drawn(book(make(["Character Points: 5"])).written())
    assert spelt(letters) == "SkillPoints:15"
    assert all(after["x0"] - letter["x1"] < 3 for letter, after in pairwise(letters))


def test_a_code_split_over_lines_is_set_whole_with_its_comma():
    read = book(make(["DEXTERITY 3D", "Blaster 4D+", "2, dodge 4D"]))
    assert len(read.document.boxes(read.findings[1])) == 2
    assert spelt(drawn(read.written())) == "611,9"
    assert lines(read.written())[1:] == ["Blaster 11,", "dodge 9"]


def test_a_number_has_a_discreet_mark_under_it():
    read = book(make(["Hull: 4D"]))
    after = with_pdfium(read.written())
    under = after.crop(pixels(read.document.boxes(read.findings[0], converted=True)[0], after))
    assert under.crop((0, under.height - 3, *under.size)).convert("L").getextrema()[0] < 160


@pytest.mark.parametrize("code", ["The old relay is rated 3D", "Brawling SD"])
def test_a_doubt_is_marked_in_colour_and_noted(code):
    read = book(make(["STRENGTH 4D", code]))
    result = read.written()
    sure, doubtful = read.findings
    with pikepdf.open(io.BytesIO(result)) as pdf:
        (note,) = pdf.pages[0].Annots
        assert all(part in str(note.Contents) for part in (doubtful.original, doubtful.doubt, doubtful.id))
        assert pdf.Root.OCProperties.OCGs[0] == note.OC
    after = with_pdfium(result)

    def colourful(finding):
        place = pixels(read.document.boxes(finding, converted=True)[0], after)
        return after.crop(place).convert("HSV").getchannel("S").getextrema()[1] > 40

    assert colourful(doubtful)
    assert not colourful(sure)


def test_bookmarks_links_pictures_and_pages_survive():
    def first(canvas):
        illustrated(canvas)
        canvas.bookmarkPage("start")
        canvas.addOutlineEntry("Start", "start")
        canvas.linkAbsolute("back", "start", (10, 10, 50, 30))

    def inventory(data):
        with pikepdf.open(io.BytesIO(data)) as pdf, pdf.open_outline() as outline:
            pictures = [each for each in pdf.objects if isinstance(each, pikepdf.Stream) and "/Width" in each]
            links = [each.Dest[0] == pdf.pages[0].obj for each in pdf.pages[0].Annots if "/Dest" in each]
            titles = [item.title for item in outline.root]
            return len(pdf.pages), titles, links, [each.read_bytes() for each in pictures]

    data = make(first, SHIP, ["No codes."])
    assert inventory(book(data).written()) == inventory(data)


@pytest.mark.parametrize(
    "leftover", ["0.5 0 0 0.5 0 0 cm q 2 0 0 2 0 0 cm q", "Q Q 3 Tr 9 Tc 0 0 5 5 re W n"]
)
def test_the_state_that_a_page_leaves_does_not_reach_the_numbers(leftover):
    def page(canvas):
        column(canvas, SHIP)
        canvas.addLiteral(leftover)

    assert changed(*(with_pdfium(book(make(each)).written()) for each in (SHIP, page))) is None


def test_text_that_is_cropped_away_is_not_read():
    assert (
        lines(altered(make(illustrated), lambda pdf: setattr(pdf.pages[0], "CropBox", [250, 0, 500, 400])))
        == SHIP
    )


@pytest.mark.parametrize("show_original", [False, True])
@pytest.mark.parametrize("kind", ["art", "nested forms", "turned to be upright"])
def test_converting_twice_changes_nothing(kind, show_original):
    first = book(PAGES[kind](), show_original=show_original)
    again = book(result := first.written())
    assert again.document.converted
    assert not first.document.converted
    assert again.written() == result
    assert not any(finding.edits for finding in again.findings)
    assert again.document.warnings == []
    assert show_original or lines(result)[-5:] == CONVERTED_SHIP


def test_pages_added_to_a_converted_book_are_converted():
    with pikepdf.open(io.BytesIO(make(SHIP))) as more:
        joined = altered(book(make(SHIP)).written(), lambda pdf: pdf.pages.extend(more.pages))
    assert lines(book(joined).written()) == CONVERTED_SHIP * 2


def test_a_kept_code_stays_kept_and_the_user_is_told():
    data = make(SHIP)
    result = book(data, fixes={book(data).findings[1].id: "ignore"}).written()
    again = book(result)
    assert again.written() == result
    assert "convert the original" in again.document.warnings[0]


def test_a_book_with_no_codes_comes_back_as_it_was():
    data = make(["Nothing to convert."])
    assert book(data).written() == data


def test_a_page_is_pictured_as_displayed():
    data = altered(make(illustrated), displayed(90))
    assert book(data).document.sizes == [(355, 445)]
    assert Image.open(io.BytesIO(render_page(data, 1, width=710))).size == (710, 890)
    with pytest.raises(SwodesError, match="no page 2"):
        render_page(data, 2)


def test_text_in_a_layer_that_is_off_is_not_brought_to_light():
    def page(canvas):
        column(canvas, ["Hull: 4D"])
        canvas.addLiteral("/OC /Secret BDC")
        column(canvas, ["Damage: 5D"], y=200)
        canvas.addLiteral("EMC")

    def change(pdf):
        secret = pdf.make_indirect(pikepdf.Dictionary(Type=pikepdf.Name.OCG, Name="Secrets"))
        pdf.Root.OCProperties = {"/OCGs": [secret], "/D": {"/OFF": [secret]}}
        pdf.pages[0].Resources.Properties = {"/Secret": secret}

    read = book(altered(make(page), change))
    assert spelt(drawn(read.written())) == "9"
    assert "switched off" in read.document.warnings[0]


def test_a_browser_s_drawn_font_is_used_again():
    def change(pdf):
        square = pdf.make_stream(b"600 0 50 0 550 700 d1 50 0 500 700 re f")
        names = {"9": "nine", "4": "four", ":": "colon", **{letter: letter for letter in "HulD"}}
        steps = [step for letter, name in names.items() for step in (ord(letter), pikepdf.Name(f"/{name}"))]
        font = pdf.pages[0].Resources.Font.F1
        del font.BaseFont
        font.Subtype, font.FontMatrix = pikepdf.Name.Type3, [0.001, 0, 0, 0.001, 0, 0]
        font.FontBBox, font.Encoding = [0, 0, 600, 700], {"/Differences": steps}
        font.FirstChar, font.LastChar, font.Widths = 32, 126, [600] * 95
        font.CharProcs = {f"/{name}": square for name in names.values()}
        font.FontDescriptor = {"/FontName": pikepdf.Name.Blocks, "/FontBBox": [0, 0, 600, 700]}

    (letter,) = drawn(book(altered(make(["Hull: 4D", "9"]), change)).written())
    assert (letter["text"], letter["fontname"]) == ("9", "Blocks")


def test_an_inferred_number_has_its_code_small_beside_it():
    result = book(make(["Anyone who falls in takes 4D+1 damage.", "", "Hull: 4D"])).written()
    letters = drawn(result)
    assert spelt(letters) == "104D+19"
    assert all(letter["size"] < 0.7 * letters[0]["size"] for letter in letters[2:6])
    assert lines(result) == ["Anyone who falls in takes 10 damage.", "Hull: 9"]
    assert book(result).written() == result


def shadowed(texts, offset, *, line_by_line):
    def page(canvas):
        steps = [(at, layer) for at in range(len(texts)) for layer in (1, 0)]
        for at, layer in steps if line_by_line else sorted(steps, key=lambda step: -step[1]):
            canvas.setFillColorRGB(*((0.6, 0.6, 0.6) if layer else (0.8, 0, 0)))
            column(canvas, [texts[at]], 40 + layer * offset, 340 - 30 * at - layer * offset, size=16)

    return make(page)


@RENDERERS
@pytest.mark.parametrize(("offset", "line_by_line"), [(1, True), (2, True), (4, True), (2, False)])
def test_a_number_takes_its_code_s_colour_and_drop_shadow(offset, line_by_line, render):
    read = book(shadowed(["Hull: 3D+2", *"ABCDEF"], offset, line_by_line=line_by_line))
    result = read.written()
    shadow, top = drawn(result)
    assert (top["text"], top["non_stroking_color"]) == ("8", (0.8, 0, 0))
    assert shadow["non_stroking_color"] == (0.6, 0.6, 0.6)
    assert top["x0"] == pytest.approx(40 + stringWidth("Hull: ", "Helvetica", 16), abs=0.1)
    assert shadow["x0"] - top["x0"] == pytest.approx(offset, abs=0.1)
    rest = render(result).crop(((shadow["x1"] + 1) * SCALE, 30 * SCALE, 200 * SCALE, 75 * SCALE))
    assert rest.convert("L").getextrema() == (255, 255)


def test_a_span_has_a_box_on_each_of_its_lines():
    document = book(make(["The end"], ["Ore tug", "Hull: 4D"])).document
    first, second = document.span_boxes(document.text.index("tug"), document.text.index(":"))
    assert [document.text[slice(*span)] for span in document.page_spans] == [
        "The end\n",
        "Ore tug\nHull: 4D\n",
    ]
    assert (first.page, second.page) == (2, 2)
    assert first.left * 500 == pytest.approx(40 + stringWidth("Ore ", "Helvetica", 10), abs=0.5)
    assert second.width * 500 == pytest.approx(stringWidth("Hull", "Helvetica", 10), abs=0.5)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_region_shows_nothing_else_of_its_page(rotation):
    def page(canvas):
        canvas.setFillColorRGB(1, 0, 0)
        canvas.rect(0, 0, 500, 400, stroke=0, fill=1)
        canvas.setFillColorRGB(0, 0, 1)
        canvas.rect(60, 250, 120, 80, stroke=0, fill=1)

    data = altered(make(page), displayed(rotation))
    whole = with_pdfium(data)
    left, top, right, bottom = whole.getchannel("B").getbbox()
    across, down = whole.size
    region = PageBox(1, left / across, top / down, (right - left) / across, (bottom - top) / down)
    picture = Image.open(io.BytesIO(render_region(data, region, width=300)))
    assert picture.width == pytest.approx(300, abs=2)
    assert picture.height == pytest.approx(450 if rotation % 180 else 200, abs=3)
    assert picture.getchannel("R").getextrema()[1] < 30
    assert not picture.getexif()


@pytest.mark.parametrize(
    "edges", [(1, 0, 1, 1), (0.5, 0.5, 0, 0.1), (0, 0, float("nan"), 1), (0.5, 0, 1e-9, 1)]
)
def test_an_empty_region_is_refused(edges):
    with pytest.raises(SwodesError, match="That region"):
        render_region(make(SHIP), PageBox(1, *edges))


def test_the_first_pages_have_the_ids_that_they_have_in_the_whole():
    lock = pikepdf.Encryption(user="hutt", owner="jabba")
    data = altered(make(GUARD, SHIP, illustrated), lambda pdf: None, encryption=lock)
    part, count = first_pages(data, 2, "hutt")
    whole = book(data, password="hutt").findings
    assert count == 3
    assert (b"/Subtype /Image" in data, b"/Subtype /Image" in part) == (True, False)
    assert book(part, password="hutt").findings == [each for each in whole if each.page < 3]
    assert first_pages(data, 3, "hutt") == (data, 3)
