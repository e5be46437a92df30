"""Reading order, found from where the words stand."""

import pytest

from tests.documents.pdf.making import GUARD, SHIP, across, altered, book, column, lines, make

PROSE = [
    "The crew finds a sealed hatch behind",
    "old cargo while patrols sweep every",
    "landing bay and nobody in the town",
    "will say who paid for that missing",
    "freighter or why its pilot left early.",
]
MORE = [line.replace("e", "a") for line in PROSE]
THIRD = ["PERCEPTION 4D", "Con 5D, sneak 6D", "TECHNICAL 1D", "Security 2D", "Move: 10"]


@pytest.mark.parametrize("row_by_row", [False, True])
@pytest.mark.parametrize(
    "columns", [[GUARD], [GUARD, SHIP], [PROSE, MORE], [PROSE, SHIP], [SHIP, PROSE], [GUARD, SHIP, THIRD]]
)
def test_columns_are_read_one_after_another(columns, row_by_row):
    xs = [30 + at * 450 // len(columns) for at in range(len(columns))]

    def page(canvas):
        if row_by_row:
            across(canvas, zip(*columns, strict=True), xs)
        else:
            for x, texts in reversed([*zip(xs, columns, strict=True)]):
                column(canvas, texts, x)

    assert lines(make(page)) == [line for texts in columns for line in texts]


def test_a_heading_across_the_page_parts_two_sets_of_columns():
    title = "Episode Two: The Long Way Round the Moon"

    def page(canvas):
        across(canvas, zip(PROSE, MORE, strict=True), [30, 260], y=340)
        column(canvas, [title], 30, 250, size=18)
        across(canvas, zip(GUARD, SHIP, strict=True), [30, 260], y=220)

    assert lines(make(page)) == [*PROSE, *MORE, title, *GUARD, *SHIP]


def test_a_block_crosses_a_page_without_the_running_heads():
    def page(number, texts):
        def draw(canvas):
            column(canvas, ["The Long Haul"], y=380)
            column(canvas, texts)
            column(canvas, [f"Adventures {number}"], 220, 20)

        return draw

    data = make(page(1, ["DEXTERITY 3D"]), page(2, ["Dodge +1D"]), page(3, ["The end."]))
    assert lines(data) == ["DEXTERITY 3D", "Dodge +1D", "The end."]
    assert [(finding.page, finding.value) for finding in book(data).findings] == [(1, 6), (2, 9)]


def test_a_code_is_never_dropped_as_a_running_head():
    def page(canvas):
        column(canvas, ["Hull: 4D"], y=380)
        column(canvas, PROSE)

    assert len(book(make(page, page, page)).findings) == 3


def test_a_sidebar_across_the_gutter_does_not_cut_the_columns():
    aside = ["Using the cranes: a swinging crate does", "6D damage to anyone who is under it."]

    def page(canvas):
        for y, left, right in ((340, PROSE, MORE), (200, GUARD, SHIP)):
            across(canvas, zip(left, right, strict=True), [30, 260], y)
        canvas.rect(140, 225, 210, 45)
        column(canvas, aside, 150, 252)

    assert lines(make(page)) == [*PROSE, *GUARD, *MORE, *SHIP, *aside]


def test_a_panel_within_a_column_stays_under_its_heading():
    def page(canvas):
        column(canvas, [*PROSE, "The Tug"], 30, 340)
        canvas.rect(28, 195, 190, 72)
        column(canvas, SHIP, 34, 254)
        column(canvas, MORE * 3, 260, 340)

    assert lines(make(page)) == [*PROSE, "The Tug", *SHIP, *MORE * 3]


def test_text_that_wraps_round_a_panel_reads_on():
    wide = "The crew finds a sealed hatch behind old cargo while patrols sweep every bay and"

    def page(canvas):
        column(canvas, [wide, *PROSE, "", wide, wide, wide])
        canvas.rect(260, 250, 150, 66)
        column(canvas, SHIP, 266, 305)

    assert lines(make(page)) == [wide, *PROSE, wide, wide, wide, *SHIP]


def test_a_table_takes_its_meaning_from_its_headers_beside_another_column():
    rows = [("Ship", "Hull", "Shields"), ("Ore tug", "3D", "1D"), ("Cutter", "5D+2", "3D")]

    def page(canvas):
        column(canvas, PROSE, 30, 340)
        across(canvas, rows, [30, 110, 160], 265)
        column(canvas, MORE * 2, 260, 340)

    assert lines(make(page)) == [*PROSE, *map("\t".join, rows), *MORE * 2]
    assert [(each.replacement, each.doubt) for each in book(make(page)).findings] == [
        (number, None) for number in ("6", "+4", "15", "+11")
    ]


def test_headers_that_nearly_touch_or_take_two_lines_still_head_their_columns():
    def page(canvas):
        across(canvas, [("Ship", "Hull Shields", "Fire"), ("", "", "Control")], [30, 110, 190])
        across(canvas, [("Tug", "3D", "1D", "2D"), ("Barge", "2D", "2D", "1D")], [30, 110, 136, 190], 295)

    assert lines(make(page))[:2] == ["Ship\tHull\tShields\tFire Control", "Tug\t3D\t1D\t2D"]


def test_a_table_of_phrases_is_not_taken_for_columns():
    rows = [("Inner worlds", "Outer rim", "2D days out"), ("Ice moon", "Old belt", "1D days out")] * 3
    assert lines(make(lambda canvas: across(canvas, rows, [30, 160, 290]))) == [*map("\t".join, rows)]


def test_labels_and_values_set_with_tabs_are_lines():
    rows = [("DEXTERITY", "3D", "STRENGTH", "2D"), ("Blaster", "4D", "Brawling", "3D")] * 2
    found = lines(make(lambda canvas: across(canvas, rows, [30, 110, 160, 240])))
    assert found == ["DEXTERITY 3D", "Blaster 4D"] * 2 + ["STRENGTH 2D", "Brawling 3D"] * 2


def test_a_loose_line_is_not_a_table():
    rows = [("the", "vent", "does", "4D", "damage")] * 4

    def page(canvas):
        for at, row in enumerate(rows):
            x = 30
            for word in row:
                column(canvas, [word], x, 320 - 12 * at)
                x += canvas.stringWidth(word) + 12

    assert lines(make(page)) == ["the vent does 4D damage"] * 4


def test_a_raised_note_mark_is_no_part_of_a_code():
    def page(canvas):
        column(canvas, ["Hull: 4D+1"])
        column(canvas, ["2"], 40 + canvas.stringWidth("Hull: 4D+1"), 324, size=6)

    assert [finding.value for finding in book(make(page)).findings] == [10]


def test_spaces_are_found_from_the_gaps():
    def page(canvas):
        canvas.addLiteral("BT /F1 10 Tf 40 320 Td [(Hull:) -270 (4) 10 (D)] TJ ET")
        canvas.drawString(40, 307, "SHIELDS", charSpace=2)

    assert lines(make(page)) == ["Hull: 4D", "SHIELDS"]


def test_shadowed_text_is_read_once():
    def page(canvas):
        column(canvas, SHIP, 41, 319)
        column(canvas, SHIP)

    assert lines(make(page)) == SHIP


def test_an_indent_is_kept():
    def page(canvas):
        column(canvas, ["DEXTERITY 3D", "Blaster +2D"])
        column(canvas, ["Carbine +1D"], 55, 295)

    assert [finding.value for finding in book(make(page)).findings] == [6, 13, 16]


def test_an_id_depends_on_the_place_alone():
    def busier(canvas):
        column(canvas, GUARD, 260, 350)
        column(canvas, SHIP)

    ids = [{finding.id for finding in book(make(page)).findings} for page in (SHIP, busier)]
    assert len(ids[0]) == len(SHIP)
    assert ids[0] < ids[1]


def test_loose_lines_of_a_stat_block_are_not_columns():
    rows = [["DEXTERITY", "1D/3D", "KNOWLEDGE", "2D/4D"], ["MECHANICAL", "1D/3D", "PERCEPTION", "2D/4D"]]

    def page(canvas):
        for at, row in enumerate(rows):
            x = 30
            for word in row:
                column(canvas, [word], x, 320 - 12 * at)
                x += canvas.stringWidth(word) + 14

    assert lines(make(page)) == [" ".join(row) for row in rows]


def test_three_ragged_columns_drawn_row_by_row():
    wrapped = ["The herd grazes on the far plains", "and seldom comes near a town,", "unless driven."]
    columns = [wrapped * 6, ["Grazer", "Herds", wrapped[1]] * 6, ["Alone", wrapped[0], "Tame"] * 6]
    data = make(lambda canvas: across(canvas, zip(*columns, strict=True), [10, 175, 340]))
    assert lines(data) == [line for texts in columns for line in texts]


def test_headers_that_all_run_together():
    def page(canvas):
        column(canvas, ["Ship Hull Shields"])
        across(canvas, [("Tug", "3D", "1D"), ("Ark", "2D", "2D")], [40, 68, 94], 307)

    assert lines(make(page))[0] == "Ship\tHull\tShields"


def test_a_table_keeps_its_headers_on_the_next_page():
    def page(*rows):
        return lambda canvas: across(canvas, rows, [30, 110, 160])

    first = page(("Ship", "Hull", "Shields"), ("Tug", "3D", "1D"))
    findings = book(make(first, page(("Ark", "4D", "2D"), ("Yacht", "2D", "3D")))).findings
    assert [(each.replacement, each.doubt) for each in findings[2:4]] == [("9", None), ("+7", None)]


def test_a_cell_that_wraps_is_one_cell():
    rows = [
        ("Roll", "Result"),
        ("1", "Gas leaks in, and all cough for 1D"),
        ("", "rounds. They wait another 2D min-"),
        ("", "utes for help."),
        ("2", "Nothing happens."),
        ("3", "A crate falls, and does 4D"),
        ("", "damage."),
    ]
    data = make(lambda canvas: across(canvas, rows, [30, 70]))
    assert [(each.replacement, each.doubt) for each in book(data).findings] == [
        (number, None) for number in ("1D", "2D", "9")
    ]
    assert lines(data)[-2:] == ["2\tNothing happens.", "3\tA crate falls, and does 4D damage."]


def test_rows_of_values_under_one_label_stay_rows():
    rows = [("Ship", "Weapon", "Damage"), ("Tug", "Light laser cannon", "3D"), ("", "ion gun", "2D")] * 2
    assert len(lines(make(lambda canvas: across(canvas, rows, [30, 90, 200])))) == len(rows)


@pytest.mark.parametrize("rise", [0, 6, 12])
def test_a_header_of_two_lines_may_hang_be_centred_or_stand(rise):
    def page(canvas):
        across(canvas, [("Ship", "Hull")], [30, 90])
        column(canvas, ["Fire", "Control"], 140, 320 + rise)
        across(
            canvas, [("Tug", "3D", "2D"), ("Ark", "2D", "1D"), ("Gig", "1D", "3D")], [30, 90, 140], 293 + rise
        )

    assert lines(make(page))[0] == "Ship\tHull\tFire Control"
    assert [each.replacement for each in book(make(page)).findings][:2] == ["6", "+7"]


def test_a_shaded_cell_is_no_sidebar():
    def page(canvas):
        column(canvas, ["The crew finds a sealed hatch behind old cargo while patrols sweep"] * 2, 30, 355)
        for left in (26, 106, 186):
            canvas.rect(left, 303, 80, 28)
        across(canvas, [("Ship", "Hull", "Fire"), ("class", "", "Control")], [30, 110, 190])
        across(canvas, [("Tug", "3D", "2D"), ("Ark", "2D", "1D")], [30, 110, 190], 292)

    assert lines(make(page))[2:4] == ["Ship class\tHull\tFire Control", "Tug\t3D\t2D"]


def respelt(text, letter, meaning):
    """A page whose font says that one of its letters is something else."""

    def change(pdf):
        pairs = f"1 beginbfchar <{ord(letter):02x}> <{ord(meaning):04x}> endbfchar"
        table = f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange {pairs} endcmap"
        pdf.pages[0].Resources.Font.F1.ToUnicode = pdf.make_stream(table.encode())

    return book(altered(make([*PROSE, text]), change))


@pytest.mark.parametrize(
    ("text", "letter", "meaning", "value"),
    [("Hull: 4D", "4", "\uf734", 9), ("Hull: 4D+1", "+", "\uf02b", 10), ("Shields: -1D", "-", "\uf02d", -4)],
)
def test_old_style_figures_and_symbol_signs_are_read(text, letter, meaning, value):
    read = respelt(text, letter, meaning)
    assert ([finding.value for finding in read.findings], read.document.warnings) == ([value], [])
    assert not book(read.written()).findings


@pytest.mark.parametrize("letter", "-4+1H")
def test_one_unknown_glyph_is_reported_if_it_is_in_a_code(letter):
    warnings = respelt("Hull: -4D+1", letter, "\ue001").document.warnings
    assert ["fonts on page 1" in warning for warning in warnings] == [True] * (letter != "H")


GUNS = [
    ("Weapon", "Damage", "Fire control", "Cost"),
    ("Laser", "5D", "2D", "200"),
    ("Ion gun", "3D", "1D", "120"),
]


@pytest.mark.parametrize("cells", ["left", "centre", "right"])
@pytest.mark.parametrize("headers", ["left", "centre", "right"])
@pytest.mark.parametrize("corner", ["Weapon", ""])
def test_headers_head_their_columns_however_each_is_aligned(corner, headers, cells):
    rows = [(corner, *GUNS[0][1:]), *GUNS[1:], ("Torpedo", "9D", "3D", "800")]

    def page(canvas):
        canvas.setFont("Helvetica", 7)
        for number, row in enumerate(rows):
            share = {"left": 0, "centre": 0.5, "right": 1}[cells if number else headers]
            for at, cell in enumerate(row):
                room = 72 - canvas.stringWidth(cell)
                canvas.drawString(20 + 80 * at + share * room, 320 - 11 * number, cell)

    assert lines(make(page)) == ["\t".join(row).strip() for row in rows]


def test_headers_that_run_together_may_have_small_letters():
    def page(canvas):
        column(canvas, [" ".join(GUNS[0])])
        across(canvas, GUNS[1:], [40, 80, 121, 173], 307)

    assert [each.replacement for each in book(make(page)).findings] == ["13", "+7", "6", "+4"]


def test_a_header_that_is_wider_than_its_cells_stays_whole():
    def page(canvas):
        across(canvas, GUNS[:1], [40, 84, 128, 185])
        across(canvas, GUNS[1:] * 2, [40, 83, 127, 184], 307)

    assert lines(make(page))[0] == "\t".join(GUNS[0])
