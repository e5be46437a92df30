"""Headings, paragraphs, lists, cells and styles, found from how a page is printed."""

from tests.documents.pdf.making import GUARD, SHIP, across, book, column, make

PROSE = ["The crew finds a sealed hatch behind the", "old cargo while patrols sweep the bay."]


def blocks(data):
    structure = book(data).document.structure
    return [(each.kind, each.depth, structure.text[each.start : each.end]) for each in structure.blocks]


def headings(data):
    return [block[1:] for block in blocks(data) if block[0] == "heading"]


def test_headings_are_ranked_by_size_and_then_weight():
    def page(canvas):
        column(canvas, ["The Long Way", "Round the Moon"], y=330, size=20)
        column(canvas, ["Episode One"], y=270, size=14)
        column(canvas, PROSE, y=250)
        column(canvas, ["Dock Guard"], y=210, font="Helvetica-Bold")
        column(canvas, GUARD, y=197)

    assert blocks(make(page)) == [
        ("heading", 1, "The Long Way\nRound the Moon"),
        ("heading", 2, "Episode One"),
        ("paragraph", 0, "\n".join(PROSE)),
        ("heading", 3, "Dock Guard"),
        ("paragraph", 0, "\n".join(GUARD)),
    ]


def test_labels_codes_and_large_prose_are_no_headings():
    def page(canvas):
        column(canvas, PROSE * 2, y=340, size=13)
        column(canvas, ["DEXTERITY 3D"], y=260, size=13)
        column(canvas, ["Equipment"], y=230, font="Helvetica-Bold")
        column(canvas, ["Special Abilities:"], y=200, font="Helvetica-Bold")
        column(canvas, PROSE * 4, y=170)

    assert headings(make(page)) == []


def test_a_bookmark_makes_a_heading_and_gives_its_depth():
    def page(canvas):
        column(canvas, ["Aftermath"], y=340, size=14)
        column(canvas, [*PROSE, "REWARDS", *PROSE], y=320)
        canvas.bookmarkPage("here")
        canvas.addOutlineEntry("Not printed", "here", 0)
        for key, title, level in (("a", "Aftermath", 1), ("b", "Rewards", 2)):
            canvas.bookmarkPage(key)
            canvas.addOutlineEntry(title, key, level)

    assert headings(make(page)) == [(2, "Aftermath"), (3, "REWARDS")]


def test_an_indent_opens_a_paragraph_and_a_page_s_end_does_not():
    def page(canvas):
        column(canvas, PROSE)
        column(canvas, PROSE[:1], 52, 295)

    assert blocks(make(page, PROSE[1:])) == [("paragraph", 0, "\n".join(PROSE))] * 2


def test_list_items_leave_out_their_marks():
    def page(canvas):
        column(canvas, ["They may:", "1. Open the hatch and"])
        column(canvas, ["run for it."], 52, 295)
        column(canvas, ["2. Wait."], 40, 282.5)
        column(canvas, ["- Quietly."], 55, 270)
        column(canvas, ["Then it ends."], 40, 257.5)

    assert [(kind, depth, " ".join(text.split())) for kind, depth, text in blocks(make(page))] == [
        ("paragraph", 0, "They may:"),
        ("item", 1, "Open the hatch and run for it."),
        ("item", 1, "Wait."),
        ("item", 2, "Quietly."),
        ("paragraph", 0, "Then it ends."),
    ]


def test_cells_have_their_headers():
    rows = [("Weapon", "Damage", "Cost"), ("Knife", "2D", "25"), ("Carbine", "5D", "900")]
    structure = book(make(lambda canvas: across(canvas, rows, [40, 140, 240]))).document.structure
    cell = structure.block_at(structure.text.index("5D"))
    assert (cell.kind, cell.row, cell.column, cell.headers) == ("cell", 2, 1, ("Damage", "Carbine"))


def test_bold_and_italic_are_found_within_a_line():
    def page(canvas):
        text = canvas.beginText(40, 320)
        for font, words in (
            ("Bold", "Fire Control: "),
            ("Roman", "2D, "),
            ("Italic", "very"),
            ("BoldItalic", " loud"),
        ):
            text.setFont(f"Times-{font}", 10)
            text.textOut(words)
        canvas.drawText(text)
        column(canvas, SHIP, y=300)

    structure = book(make(page)).document.structure
    assert [structure.text[slice(*span)] for span in structure.bold] == ["Fire Control:", "loud"]
    assert [structure.text[slice(*span)] for span in structure.italic] == ["very loud"]
