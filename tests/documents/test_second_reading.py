"""Checking a scan's layer of text by its ink."""

import io
import pickle
import random
import subprocess

import pytest
from PIL import ImageDraw, ImageFilter, ImageOps
from reportlab.lib.utils import ImageReader

from swodes.books.cast import cast_book
from swodes.books.convert import convert_file
from swodes.documents import ocr
from swodes.documents.ocr.second_reading import pages
from swodes.documents.ocr.second_reading.wanted import wanted_words
from swodes.documents.pdf import first_pages
from tests.documents.pdf.making import HEIGHT, SHIP, WIDTH, book, column, lines, make, with_pdfium
from tests.programs import need

SCALE = 3
PROSE = ["The crew finds a sealed hatch behind the old cargo,", "and hears a patrol go by."]
PRINTED = [
    "Salt Guard",
    "DEXTERITY 3D+1",
    "Blaster 5D, dodge 4D+2",
    "KNOWLEDGE 2D",
    "MECHANICAL 2D+2",
    "PERCEPTION 3D",
    "STRENGTH 3D",
    "Brawling 4D+1",
    "TECHNICAL 2D",
    "Character Points: 3",
    "Equipment: Pike (STR+1D), 1,500 credits",
]
LAYER = [
    "‘Salt Guard",
    "DEXTERITY 8D+1",
    "Blasler SD, dodge 4D42",
    "",
    "MECHANICAL 2D",
    "PERCEPTION",
    "STRENGTH 30",
    "Brawling 4D+1",
    "TECHNICAL 2D",
    "Character Points: 8",
    "Equipment: Pike (STR+1D), 1,500 credits",
]
# The ids that swodes 0.1.0 gave to the codes of that layer, on which campaigns have saved corrections.
RELEASED_IDS = {
    "39a323f229": "3D+1",
    "a042281319": "5D",
    "9e7be61798": "2D+2",
    "77f6692576": "3D",
    "bc49319ff0": "4D+1",
    "bbef575208": "2D",
    "7cc008bc43": "Character Points: 3",
    "821a015849": "+1D",
}
RELEASED_TILTED_IDS = {
    "1d18501bf1": "4D",
    "6f39dd4b55": "2D",
    "b206c98f9f": "5D",
    "a083a5e328": "3D",
    "7d89109c86": "1D",
}


def scan(printed, layer, *, mark=None, tilts=None, layer_size=11):
    """Returns a page that is a picture with invisible text. `mark` draws on the picture."""
    picture = with_pdfium(make(lambda canvas: column(canvas, printed, size=11)), scale=SCALE)
    if mark:
        mark(picture)
    if tilts:
        picture = picture.rotate(tilts[0], 3, center=(40 * SCALE, 80 * SCALE), fillcolor="white")
    packed = io.BytesIO()
    picture.filter(ImageFilter.GaussianBlur(0.7)).save(packed, "JPEG", quality=80)

    def page(canvas):
        canvas.drawImage(ImageReader(packed), 0, 0, WIDTH, HEIGHT)
        canvas.addLiteral("3 Tr")
        canvas.translate(40, 320)
        canvas.rotate(tilts[0] if tilts else 0)
        for at, line in enumerate(layer):
            canvas.saveState()
            canvas.translate(0, -13.75 * at)
            canvas.rotate(tilts[at] - tilts[0] if tilts else 0)
            column(canvas, [line], 0, 0, size=layer_size)
            canvas.restoreState()

    return page


def tilted_scan():
    """Its lines lie on each side of the angle up to which a page counts as straight."""
    return make(scan(SHIP, [*SHIP[:-1], "Damage: 6D"], tilts=[6.1, 5.8, 6.3, 5.9, 5.8]))


def without_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "model_folder", lambda: None)


@pytest.fixture(scope="module")
def guard():
    return book(make(scan(PRINTED, LAYER)))


def test_misread_garbled_and_dropped_words_are_mended(guard):
    assert guard.document.text.split() == " ".join(PRINTED).split()
    assert not any(each.doubt for each in guard.findings)
    assert [each.readings for each in guard.findings[:3]] == [
        ("3D+1", "8D+1"),
        ("5D", "SD"),
        ("4D+2", "4D42"),
    ]
    assert all(len(each.readings) == 2 for each in guard.findings)
    (lifted,), (typeset,) = (cast_book(each).members for each in (guard, book(make(PRINTED))))
    assert lifted.member == typeset.member


def test_a_mended_code_is_boxed_where_its_ink_is(guard):
    exact = book(make(lambda canvas: column(canvas, PRINTED, size=11)))
    for ours, theirs in zip(guard.findings, exact.findings, strict=True):
        assert guard.document.boxes(ours) == [pytest.approx(*exact.document.boxes(theirs), abs=0.008)]


def test_saved_corrections_keep_their_codes(guard):
    assert {each.id: each.original for each in guard.findings}.items() >= RELEASED_IDS.items()
    fixed = pickle.loads(pickle.dumps(guard)).corrected({next(iter(RELEASED_IDS)): "4D"}).findings[0]
    assert (fixed.value, fixed.readings) == (9, ("3D+1", "8D+1"))


def test_print_that_is_recovered_after_a_code_does_not_change_its_id(monkeypatch):
    data = make(scan(["Hull: 4D", "Damage: 6D+2 1 shot"], ["Hull: 4D", "Damage: 6D+"]))
    read = book(data)
    without_ocr(monkeypatch)
    assert read.document.text.split()[-3:] == ["6D+2", "1", "shot"]
    assert [each.id for each in read.findings] == [each.id for each in book(data).findings]


def test_straightening_keeps_the_ids_and_the_record_of_a_conversion():
    read = book(tilted_scan())
    assert lines(read.document.data) == SHIP
    assert {each.id: each.original for each in read.findings} == RELEASED_TILTED_IDS
    assert lines(read.written())[1:] == ["Hull: 9", "Shields: +4", "Fire Control: +7", "Damage: 13"]


def test_a_converted_scan_reads_as_converted_even_without_ocr(guard, monkeypatch):
    result = guard.written()
    without_ocr(monkeypatch)
    again = book(result)
    assert again.document.converted
    assert again.written() == result
    assert lines(result)[1:5] == ["DEXTERITY 7", "Blaster 13, dodge 11", "KNOWLEDGE 2", "MECHANICAL 4"]


def test_the_first_pages_have_the_findings_of_the_whole():
    data = make(scan(["Hull: 3D"], ["Hull: 8D"]), scan(["Damage: 5D"], ["Damage: SD"]))
    told = []
    whole = book(data, progress=lambda done, of: told.append(done / of))
    assert book(first_pages(data, 1)[0]).findings == whole.findings[:1]
    assert whole.document.data is data
    assert told == [0.5, 1]


def test_nothing_is_spent_on_type(monkeypatch):
    monkeypatch.setattr(pages, "read_pages", lambda *_: pytest.fail("the ink was read"))
    assert [each.readings for each in book(make(["Hull: 4D"])).findings] == [()]


def test_no_word_of_a_page_of_prose_is_read(monkeypatch):
    monkeypatch.setattr(pages.Recogniser, "read_all", lambda _, cuttings: cuttings and pytest.fail("read"))
    assert lines(make(scan(PROSE, PROSE))) == PROSE


def test_without_ocr_a_page_of_prose_is_not_said_to_be_read_twice(monkeypatch):
    without_ocr(monkeypatch)
    assert not any("were read twice" in each for each in book(make(scan(PROSE, PROSE))).document.warnings)


def test_a_dark_panel_that_a_layer_of_prose_dropped_is_read():
    def darken(picture):
        panel = [SCALE * at for at in (35, 121, 240, 158)]
        picture.paste(ImageOps.invert(picture.convert("RGB").crop(panel)), panel)

    printed = [*PROSE, "", "", "Warden. All stats 2D except: blaster", "4D+1. Pike (5D)."]
    assert [each.original for each in book(make(scan(printed, PROSE, mark=darken))).findings] == [
        "2D",
        "4D+1",
        "5D",
    ]


@pytest.mark.parametrize("kept", ["Searc!", "Sear", "Search 5", "Search 5D, hid", "Search 5D, hide 4"])
def test_a_line_that_the_layer_gives_up_inside_a_word(kept):
    printed = ["PERCEPTION 3D", "Search 5D, hide 4D+1", "STRENGTH 2D"]
    read = book(make(scan(printed, [printed[0], kept, printed[2]])))
    assert read.document.text.split() == " ".join(printed).split()
    assert not any(each.doubt for each in read.findings)


@pytest.mark.parametrize(("layer", "is_doubt"), [("Search", True), ("Search 15D", False)])
def test_a_recovered_skill_far_above_its_statistic_is_a_doubt(layer, is_doubt):
    found = book(make(scan(["PERCEPTION 3D", "Search 15D"], ["PERCEPTION 3D", layer]))).findings[-1]
    assert (found.original, bool(found.doubt)) == ("15D", is_doubt)


@pytest.mark.parametrize("figure", ["+1", "#1"])
def test_a_d_that_lies_in_the_box_of_the_next_word(figure):
    def page(canvas):
        scan(["Hull: 4D", "It adds +1D to dodge rolls."], ["Hull: 4D", f"It adds {figure}"])(canvas)
        column(
            canvas,
            [" todedge rolls."],
            canvas.stringWidth("It adds +1", "Helvetica", 11) - 3,
            -13.75,
            size=11,
        )

    assert [each.value for each in book(make(page)).findings] == [9, 4]


def test_the_rules_of_a_table_part_its_cells():
    rows = [
        ["Weapon", "Damage", "Fire Control", "Cost"],
        ["Rifle", "5D", "2D", "900"],
        ["Gun", "6D", "1D", "80"],
    ]
    lefts = [40, 92, 146, 216]

    def cells(canvas):
        for left, words in zip(lefts, zip(*rows, strict=True), strict=True):
            column(canvas, words, left, 320, size=11)

    def ruled(canvas):
        cells(canvas)
        for left in lefts[1:]:
            canvas.line(left - 6, 335, left - 6, 285)

    def page(canvas):
        canvas.drawImage(ImageReader(with_pdfium(make(ruled), scale=SCALE)), 0, 0, WIDTH, HEIGHT)
        canvas.addLiteral("3 Tr")
        for at, row in enumerate(rows):
            for left, cell in zip(lefts, row, strict=True):
                text, start = (cell, left) if left == lefts[0] else (f" | {cell}", left - 9)
                column(canvas, [text], start, 320 - 13.75 * at, size=11)

    read = book(make(page))
    assert [line.split("\t") for line in read.document.text.splitlines()] == rows
    assert [(each.value, each.doubt) for each in read.findings] == [
        (13, None),
        (7, None),
        (16, None),
        (4, None),
    ]


def test_a_code_whose_d_and_pip_are_both_garbled():
    assert lines(make(scan(["Hull: 4D", "Pike 3D+1"], ["Hull: 4D", "Pike 30+/"])))[1] == "Pike 3D+1"


def test_a_round_number_in_a_list_of_plain_numbers_is_no_doubt():
    printed = ["Charm: 2D, Command 4D", "Static: Dodge 20, Block 14, Parry 24"]
    assert [each.original for each in book(make(scan(printed, printed))).findings] == ["2D", "4D"]


def test_a_scale_of_codes_that_lost_a_bar_and_a_figure():
    scale = "1D | 1D+1 | 1D+2 | 2D | 2D+1 | 2D+2 3D | 3D+1| 3D+2"
    read = book(make(scan([scale], [scale.replace("| 2D |", "|   D |")])))
    assert [(each.kind, each.doubt) for each in read.findings] == [("level", None)] * 9


def test_a_code_that_the_ink_does_not_bear_out_is_kept_with_a_doubt():
    block = ["Mud Tug", "Scale: Starfighter", "Maneuverability: 1D"]
    read = book(make(scan([*block, "Hull: 40"], [*block, "Hull: 4D"])))
    assert (read.findings[-1].value, read.findings[-1].readings) == (9, ("4D", "40"))
    (tug,) = cast_book(read).members
    assert [doubt.reason for doubt in tug.doubts] == ["The scan was read as 4D and as 40."]


@pytest.mark.parametrize("size", [9.5, 12.5])
def test_a_layer_whose_words_are_off_their_ink(size):
    printed = ["DEXTERITY 3D+1", "Blaster 5D+1, brawling parry 4D+2, dodge 6D, running 3D+2", "KNOWLEDGE 2D"]
    layer = [line.replace("6D", "8D").replace("3D+1", "8D+1") for line in printed]
    assert lines(make(scan(printed, layer, layer_size=size))) == printed


@pytest.mark.parametrize("size", [9.5, 12.5])
@pytest.mark.parametrize("dropped", [" running 3D+2", " dodge 6D,"])
def test_a_code_dropped_from_a_line_that_is_off_its_ink_is_not_lost_in_silence(size, dropped):
    printed = ["DEXTERITY 3D+1", "Blaster 5D+1, brawling parry 4D+2, dodge 6D, running 3D+2", "KNOWLEDGE 2D"]
    read = book(make(scan(printed, [line.replace(dropped, "") for line in printed], layer_size=size)))
    is_reported = any("could not be read" in each for each in read.document.warnings)
    assert is_reported or [each.value for each in read.findings] == [7, 14, 11, 16, 8, 2]


@pytest.mark.parametrize("has_layer", [True, False])
def test_a_bar_between_cells_is_no_figure(has_layer):
    printed = ["Blaster 4D+1 | CP 28 | FP 1", "Crew: 1"]
    layer = ["Blaster 4D+1 | CP 28 | FP |", "Crew: |"] if has_layer else []
    read = book(make(scan(printed, layer)), ocr=True)
    assert [each.value for each in read.findings] == [10, 84]
    assert read.document.text.split()[-4:] == ["FP", "1", "Crew:", "1"]


@pytest.mark.parametrize(
    ("line", "is_read_again"),
    [("| Dexterity | 3D |", False), ("| Strength | Perception |", False), ("| Character Points: | |", True)],
)
def test_a_bar_after_a_label_in_a_table_may_be_a_figure_only_after_a_colon(line, is_read_again):
    words = line.split()
    assert any(words[one.word] == "|" for one in wanted_words([words])) == is_read_again


def test_a_mend_goes_to_its_own_word_where_boxes_overlap():
    def page(canvas):
        scan(["Command 3D, hide 4D"], [])(canvas)
        canvas.addLiteral("150 Tz")
        column(canvas, ["Command"], 0, 0, size=11)
        canvas.addLiteral("100 Tz")
        column(canvas, ["8D, hide 4D"], 52, 0, size=11)

    assert lines(make(page)) == ["Command 3D, hide 4D"]


def test_a_blot_on_a_code_is_reported():
    def blot(picture):
        ImageDraw.Draw(picture).ellipse([SCALE * at for at in (64, 85, 82, 95)], fill="black")

    warnings = book(make(scan(SHIP, [SHIP[0], "Hull:", *SHIP[2:]], mark=blot))).document.warnings
    assert "Some print on page 1 could not be read" in warnings[-1]


def test_drawings_rules_and_specks_are_not():
    def decorate(picture):
        pen, rng = ImageDraw.Draw(picture), random.Random(3)
        pen.rectangle([SCALE * at for at in (34, 66, 160, 142)], outline="black", width=3)
        for x in range(100, 700, 18):
            pen.line((x, 440, x + 10, 440), fill="black", width=5)
            pen.line((x + 600, 700, x + 612, 730), fill="black", width=3)
        for _ in range(40):
            x, y = rng.randrange(600, 1400), rng.randrange(100, 600)
            pen.ellipse(
                (x, y, x + rng.randrange(20, 200), y + rng.randrange(20, 90)), outline="black", width=3
            )
            pen.ellipse((x - 550, y, x - 547, y + 3), fill="black")

    document = book(make(scan(SHIP, SHIP, mark=decorate))).document
    assert document.text.splitlines() == SHIP
    assert not any("could not be read" in warning for warning in document.warnings)


def test_a_poor_scan_with_a_layer_from_tesseract():
    picture, packed = (
        with_pdfium(make(PRINTED), scale=1.5).filter(ImageFilter.GaussianBlur(0.7)),
        io.BytesIO(),
    )
    picture.rotate(0.8, 3, fillcolor="white").save(packed, "JPEG", quality=30)
    command = [need("tesseract"), "stdin", "stdout", "--dpi", "108", "pdf"]
    data = subprocess.run(command, input=packed.getvalue(), capture_output=True, check=True).stdout
    assert [each.value for each in book(data).findings] == [
        each.value for each in book(make(PRINTED)).findings
    ]


def test_without_ocr_the_numbers_are_marked_as_read_once(monkeypatch, tmp_path):
    without_ocr(monkeypatch)
    source, target = tmp_path / "scan.pdf", tmp_path / "scan.txt"
    source.write_bytes(make(scan(["Hull: 3D"], ["Hull: 8D"])))
    report = convert_file(source, target)
    assert target.read_text() == "Hull: 23 [8D?]\n"
    assert [each.readings for each in report.findings] == [()]
    assert "only once" in report.warnings[0]
    assert "[ocr]" in report.warnings[0]


def test_an_engine_that_cannot_start_leaves_the_layer_as_it_is(monkeypatch, tmp_path):
    monkeypatch.setattr("swodes.documents.ocr.models.model_folder", lambda: tmp_path)
    monkeypatch.setattr(pages, "shared_recogniser", lambda: pages.Recogniser(threads=1))
    read = book(make(scan(["Hull: 3D"], ["Hull: 8D"])))
    assert read.document.text == "Hull: 8D\n"
    assert "only once" in read.document.warnings[0]
