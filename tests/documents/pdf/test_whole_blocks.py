"""A stat block is read the same however its page wraps it, stresses it or was misread by OCR."""

import textwrap

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from swodes.books.cast import cast_book
from swodes.books.convert import read_book
from tests.documents.pdf.making import book, column, lines, make
from tests.documents.pdf.test_scans import scan
from tests.documents.pdf.test_structure import PROSE, headings

SHIP = [
    "Ore Skiff",
    "Craft: Dunmar Ore Skiff",
    "Scale: Starfighter",
    "Maneuverability: 1D",
    "Space 5",
    "Hull: 3D",
    "Weapons:",
    "2 Laser Cannons",
    "Fire Arc: Front",
    "Skill: Starship gunnery",
    "Fire Control: 2D",
    "Damage: 4D",
]
IN_PARAGRAPHS = [
    "Dock guard (any bay's muscle): 2D except Dexterity 3D, blaster 5D, dodge 4D, Strength 3D, brawling 5D.",
    "The Fence (back room of the cantina): bargain 6D, con 5D+1, streetwise 7D, value 6D+2, forgery 4D.",
]


def numbers(read):
    members = (lifted.member for lifted in cast_book(read).members)
    parts = ("statistics", "skills", "hull", "weapons")
    return [(member.name, *(getattr(member, part, None) for part in parts)) for member in members]


def typed(paragraphs):
    return numbers(read_book("\n\n".join(paragraphs).encode(), "book.txt"))


@pytest.mark.parametrize("width", range(34, 70, 5))
def test_a_block_in_a_paragraph_is_the_same_wherever_its_lines_wrap(width):
    def page(canvas):
        y = 340
        for paragraph in IN_PARAGRAPHS:
            column(canvas, rows := textwrap.wrap(paragraph, width), y=y, font="Courier")
            y -= 12.5 * len(rows) + 2

    assert len(typed(IN_PARAGRAPHS)) == 2
    assert numbers(book(make(page))) == typed(IN_PARAGRAPHS)


@pytest.mark.parametrize("large", ["Space 5", "2 Laser Cannons"])
def test_a_large_line_inside_a_block_does_not_cut_it(large):
    rows = [*SHIP, "Craft: Dunmar Tug", "Scale: Starfighter", "Maneuverability: 2D", "Hull: 5D"]

    def page(canvas):
        for at, row in enumerate(rows):
            column(canvas, [row], y=340 - 15 * at, size=13 if row in (large, SHIP[0]) else 10)

    assert numbers(book(make(page))) == typed(rows)


@pytest.mark.parametrize(
    "row", ["the hold and the bridge", "(5,000 km range)", "• Comlink", "Long-range sen-"]
)
def test_part_of_a_sentence_or_a_list_is_no_heading(row):
    def page(canvas):
        column(canvas, ["Aboard"], y=340, size=14)
        column(canvas, [*PROSE * 3, "They search"], y=320)
        column(canvas, [row], y=220, size=14)

    assert headings(make(page)) == [(1, "Aboard")]


def test_a_book_may_set_all_its_headings_in_small_letters():
    def page(canvas):
        for y, title in ((340, "the docks"), (240, "the vault")):
            column(canvas, [title], y=y, size=14)
            column(canvas, [*PROSE, "Move: 10"], y=y - 20)

    assert headings(make(page)) == [(1, "the docks"), (1, "the vault")]


def test_a_heading_under_another_is_its_own():
    def page(canvas):
        column(canvas, ["Criminals"], y=340, size=12)
        column(canvas, ["Smuggler"], y=322, size=12)
        column(canvas, PROSE * 2, y=305)

    assert headings(make(page)) == [(1, "Criminals"), (1, "Smuggler")]


@pytest.mark.parametrize("mark", ["—", "/", "&"])
def test_a_mark_at_the_end_of_a_loose_line_does_not_join_two_columns(mark):
    left = ["the crew finds a sealed hatch behind the old"] * 8
    right = ["patrols sweep the bay and the yard at night"] * 9
    edge = 40 + stringWidth(left[0], "Helvetica", 10)

    def page(canvas):
        column(canvas, left[:4])
        canvas.drawRightString(edge - stringWidth(mark, "Helvetica", 10) - 7, 270, "and opens it with a hiss")
        canvas.drawRightString(edge, 270, mark)
        column(canvas, left[4:], y=257.5)
        column(canvas, right, x=edge + 15)

    assert lines(make(page))[-9:] == right


@pytest.mark.parametrize(
    ("label", "misread"),
    [
        ("Fire Arc:", "Fire Are:"),
        ("Skill:", "Skill;"),
        ("Fire Control:", "Fire Control;"),
        ("Damage:", "Damoge:"),
    ],
)
def test_a_misread_label_on_a_scan_keeps_its_field(label, misread):
    rows = [row.replace(label, misread) for row in SHIP]
    assert numbers(book(make(scan(rows, rows)))) == typed(SHIP)


def test_a_title_that_wraps_on_a_scan_is_whole():
    rows = ["DUNMAR ORE", "SKIFF", *SHIP[1:]]
    assert numbers(book(make(scan(rows, rows))))[0][0] == "DUNMAR ORE SKIFF"


def test_a_printout_of_markdown_is_read_as_its_source():
    rows = ["### Dock Guard", "**Dexterity** 3D, blaster 4D", "**Strength** 2D", "**Perception** 2D+1"]
    source = numbers(read_book("\n".join(rows).encode(), "book.md"))
    assert source[0][0] == "Dock Guard"
    assert numbers(book(make(rows))) == source


@pytest.mark.parametrize(("above", "wanted"), [("Type: Skiff", "Ore Skiff"), ("Scale: Walker", "Hauler")])
def test_a_heading_before_a_craft_s_ratings_opens_another_only_if_a_field_comes_again(above, wanted):
    rows = [*SHIP[:2], above, "Hauler", *SHIP[2:]]

    def page(canvas):
        for at, row in enumerate(rows):
            column(canvas, [row], y=340 - 15 * at, size=13 if row in ("Hauler", SHIP[0]) else 10)

    assert [name for name, _, _, hull, _ in numbers(book(make(page))) if hull] == [wanted]


def test_raised_dots_that_ocr_reads_as_dashes_still_part_a_block():
    rows = ["Dune Hulk: DEX 2D+1 · PER 2D · STR 5D · dodge 4D ·", "Bite STR+1D · Move 12 · Creature."]
    misread = [row.replace("+1 · ", "+1-").replace("·", "-") for row in rows]
    source = typed([" ".join(rows)])
    assert source[0][-1]
    assert numbers(book(make(scan(misread, misread)))) == source


def test_a_wrapped_title_is_whole_though_its_craft_is_misspelt():
    rows = ["DUNMARR ORE", "SKIFF", *SHIP[1:]]
    assert numbers(book(make(scan(rows, rows))))[0][0] == "DUNMARR ORE SKIFF"


def test_of_two_titles_the_one_that_the_block_repeats_is_its_name():
    rows = ["DUNMAR SKIFF", "SAND CRAWLER", *SHIP[1:]]
    (lifted,) = cast_book(book(make(scan(rows, rows)))).members
    assert lifted.member.name == "DUNMAR SKIFF"
    assert any("SAND CRAWLER" in doubt.reason for doubt in lifted.doubts)


def spread(canvas, row, y, width):
    """Draws a line from x = 40 with its spaces widened to fill the width."""
    widths = [stringWidth(word, "Helvetica", 10) for word in row.split()]
    x, space = 40, (width - sum(widths)) / (len(widths) - 1)
    for word, own in zip(row.split(), widths, strict=True):
        column(canvas, [word], x=x, y=y)
        x += own + space


def test_wide_spaces_one_above_another_do_not_part_a_paragraph():
    full = "The skiff hauls its ore from the pits to the town"
    rows = [full, "Scale: Starfighter Craft: Dunmar Works", "Skill: Starfighter Craft: Dunmar Skiffs", full]

    def page(canvas):
        for at, row in enumerate(rows):
            if row == full:
                column(canvas, [row], y=320 - 12 * at)
            else:
                spread(canvas, row, 320 - 12 * at, stringWidth(full, "Helvetica", 10))

    assert lines(make(page)) == rows


def test_a_mark_that_ends_a_loose_line_is_no_bullet_of_the_next_column():
    left = ["the guard walks up to the door of the hold at dusk"] * 9
    right = ["patrols sweep the bay and the yard at night"] * 9
    width = stringWidth(left[0], "Helvetica", 10)

    def page(canvas):
        column(canvas, left[:4])
        spread(canvas, "Hyperdrive:x2 Maneuverability:3D+1 /", 270, width)
        column(canvas, left[5:], y=257.5)
        column(canvas, right, x=55 + width)

    assert lines(make(page))[-9:] == right
