"""Drop capitals, raised marks, spaced letters, wrapped cells and text that is painted over."""

import json

import pytest
import typst
from reportlab.pdfbase.pdfmetrics import stringWidth

from swodes.books.cast import cast_data
from tests.documents.pdf.making import across, altered, book, column, drawn, lines, make, spelt


def dropped(capital, rest, depth, space=0):
    def draw(canvas):
        size = 16 * depth + 4
        column(canvas, [capital], y=320 - 12.5 * (depth - 1), size=size)
        left = 42 + stringWidth(capital, "Helvetica", size)
        column(canvas, rest[:1], x=left + space)
        column(canvas, rest[1:depth], x=left, y=307.5)
        column(canvas, rest[depth:], y=320 - 12.5 * depth)

    return make(draw)


@pytest.mark.parametrize("depth", [2, 3])
@pytest.mark.parametrize(("capital", "word"), [("F", "erry"), ("“F", "erry"), ("F", "ERRY"), ("A", "rmed")])
def test_a_drop_capital_opens_its_word(capital, word, depth):
    rest = [f"{word} Pilot. All stats are 2D", "except: blaster 4D,", "dodge 3D and", "search 5D."]
    assert book(dropped(capital, rest, depth)).document.text.splitlines() == [capital + rest[0], *rest[1:]]


def test_a_drop_capital_may_be_a_word():
    assert lines(dropped("A", ["guard has", "blaster 4D."], 2, space=3)) == ["A guard has", "blaster 4D."]


def test_a_large_letter_beside_a_list_opens_no_word():
    assert "BBarge" not in book(dropped("B", ["Barge", "Blaster"], 2)).document.text


@pytest.mark.parametrize("own_figures", ["true", "false"])
def test_a_note_mark_stays_on_its_line_and_out_of_the_number(own_figures):
    source = (
        "All stats are 2D except: blaster 3D+2#super[1], dodge 4D#super[12].\n\nCharacter Points: 4#super[3]"
    )
    data = typst.compile(
        f"#set super(typographic: {own_figures})\n= Toll Guard\n{source}".encode(), ignore_system_fonts=True
    )
    assert lines(data)[1:] == [
        "All stats are 2D except: blaster 3D+2^1, dodge 4D^12.",
        "Character Points: 4^3",
    ]
    (lifted,) = cast_data(data, "a.pdf").members
    assert (lifted.member.type, lifted.member.skill_points, lifted.unread) == ("", 12, ())
    assert "^" not in spelt(drawn(book(data).written()))


@pytest.mark.parametrize("words", ["OX OF ORD", "Red Eel", "DEX: 3D+1"])
@pytest.mark.parametrize("spacing", [2, 4])
def test_letters_that_are_set_wide_are_words(words, spacing):
    source = f"#text(tracking: {spacing}pt)[{words}]"
    assert lines(typst.compile(source.encode(), ignore_system_fonts=True)) == [words]


@pytest.mark.parametrize("align", ["top", "horizon", "bottom"])
def test_a_cell_that_wraps_is_one_cell(align):
    rows = [
        ["Weapon", "Damage", "Cost"],
        ["Deck Pistol", "4D", "90"],
        ["Sling", "2D", "5"],
        ["Tide Rifle", "5D", "400"],
    ]
    cells = "".join(f"[{cell}], " for row in rows for cell in row)
    source = f"#table(columns: (48pt, 60pt, 60pt), align: {align}, {cells})"
    assert lines(typst.compile(source.encode(), ignore_system_fonts=True)) == list(map("\t".join, rows))


def test_the_name_of_a_group_of_rows_is_no_wrapped_cell():
    rows = [["Weapon", "Damage"], ["Deck Pistol", "4D"], ["Rifles", ""], ["Tide Rifle", "5D"]]
    assert "Deck Pistol\t4D" in lines(make(lambda canvas: across(canvas, rows, [40, 140])))


def test_a_table_that_is_drawn_a_column_at_a_time_is_read_across():
    rows = [["Name", "Scale", "Hull"], ["Mud Barge", "Capital", "4D"], ["Red Skiff", "Speeder", "2D"]]

    def draw(canvas):
        for at, cells in enumerate(zip(*rows, strict=True)):
            column(canvas, cells, x=40 + 90 * at)

    assert lines(make(draw)) == list(map("\t".join, rows))


def pasted(left, correction, prepare=lambda canvas: None):
    def draw(canvas):
        column(canvas, ["Maneuverability: 1D", "Hull: 5D", "Shields: 2D"])
        canvas.saveState()
        canvas.setFillColorRGB(1, 1, 0.9)
        prepare(canvas)
        canvas.rect(left, 305, 100, 11.5, stroke=0, fill=1)
        canvas.restoreState()
        column(canvas, correction, x=left + 1, y=307.5)

    return make(draw)


@pytest.mark.parametrize(("left", "correction"), [(39, "Hull: 3D"), (61.5, "3D")])
def test_a_pasted_correction_hides_what_is_under_it(left, correction):
    data = pasted(left, [correction])
    assert lines(data) == ["Maneuverability: 1D", "Hull: 3D", "Shields: 2D"]
    assert lines(book(data).written()) == ["Maneuverability: +4", "Hull: 6", "Shields: +7"]
    assert spelt(drawn(book(data).written())) == "+46+7"


def test_a_record_that_also_changed_the_covered_text_gives_the_number_on_top():
    def change_both(pdf):
        record = pdf.pages[0].PieceInfo.Swodes.Private.Changes
        first, hull, last = json.loads(record.read_bytes())
        record.write(json.dumps([first, [*hull[:3], "13"], hull, last]).encode())

    assert "Hull: 6" in lines(altered(book(pasted(39, ["Hull: 3D"])).written(), change_both))


def clip_away(canvas):
    path = canvas.beginPath()
    path.rect(120, 300, 50, 50)
    canvas.clipPath(path, stroke=0)


@pytest.mark.parametrize(
    "prepare",
    [lambda canvas: canvas.setFillAlpha(0.4), lambda canvas: canvas.setBlendMode("Multiply"), clip_away],
)
def test_text_that_shows_through_a_shape_is_read(prepare):
    assert "Hull: 5D" in lines(pasted(39, [], prepare))


def test_a_number_that_ends_a_loose_line_is_no_bullet_of_the_next_column():
    left, right = (
        [f"and then the {side} column goes on at {row}" for row in "abcdefghijkl"]
        for side in ("left", "right")
    )
    left[5] = "with a pistol and a knife. Move:"

    def draw(canvas):
        column(canvas, left)
        column(canvas, ["10."], x=47 + stringWidth(left[5], "Helvetica", 10), y=320 - 12.5 * 5)
        column(canvas, right, x=220)

    assert lines(make(draw)) == [*left[:5], f"{left[5]} 10.", *left[6:], *right]


def test_a_word_that_two_wide_headings_share_is_no_running_head():
    page = "#text(size: 16pt, tracking: 4pt)[THE {}]\n\nThe {} gate is shut, and nobody answers the bell."
    source = "#pagebreak()".join(page.format(name, name.lower()) for name in ("NORTH", "SOUTH"))
    assert lines(typst.compile(source.encode(), ignore_system_fonts=True))[::2] == ["THE NORTH", "THE SOUTH"]
