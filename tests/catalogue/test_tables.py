"""Rollable tables are found in every layout and format, and other numbered things are not."""

import io
import json

import pytest
from click.testing import CliRunner
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from swodes.books.catalogue import catalogue_data
from swodes.cli.catalogue import catalogue
from tests.documents import samples
from tests.documents.pdf import making

ROWS = [("1–2", "A loose cable"), ("3-5", "A fall does 3D damage"), ("6", "A sleeping guard")]
FOUND = [(1, 2, "A loose cable"), (3, 5, "A fall does 6 damage"), (6, 6, "A sleeping guard")]
GRID = [("1D", "Hazard"), *ROWS]
SIX = ["Rain", "Fog", "Hail", "Wind", "Sun", "Snow"]


def tables(data, name="book.md"):
    return catalogue_data(data.encode() if isinstance(data, str) else data, name).tables


def rows_of(table):
    return [(row.low, row.high, row.text) for row in table.rows]


def markdown(*rows):
    lines = [f"| {' | '.join(row)} |\n" for row in rows]
    return "".join([lines[0], "|---" * len(rows[0]) + "|\n", *lines[1:]])


def lines(shape, joint="\n"):
    return joint.join(shape.format(*row) for row in ROWS)


def numbered(words):
    return "".join(f"{number}. {word}\n" for number, word in enumerate(words, 1))


PRINTINGS = {
    "table.md": lambda: markdown(*GRID),
    "implied.md": lambda: markdown(("Roll", "Hazard"), *ROWS),
    "dice after.md": lambda: markdown(("Number", "Hazard"), *ROWS) + "\nRoll 1D on it each hour.\n",
    "across.md": lambda: markdown(*zip(*GRID, strict=True)),
    "folded.md": lambda: markdown(GRID[0] * 2, (*ROWS[0], *ROWS[2]), (*ROWS[1], "", "")),
    "bullets.md": lambda: "Roll 1D:\n\n" + lines("- **{}:** {}"),
    "lines.md": lambda: "Roll 1D.\n\n" + lines("{}: {}") + "\n\nThen go on.",
    "lines.txt": lambda: "Roll 1D.\n" + lines("{}. {}") + "\nThen go on.",
    "cell by cell.txt": lambda: "Roll 1D.\n\n" + lines("{}\n\n{}", "\n\n"),
    "column by column.txt": lambda: f"1D\n{lines('{0}')}\n\nResult\n{lines('{1}')}\n",
    "sentence.txt": lambda: "Roll 1D: " + lines("{}: {}", "; "),
    "brackets.txt": lambda: f"Roll 1D ({lines('{}: {}', ', ')}). Then go on.",
    "table.csv": lambda: "1D,Hazard\n" + lines("{},{}"),
    "table.wiki": lambda: "{|\n! 1D !! Hazard\n" + lines("|-\n| {} || {}") + "\n|}\n",
    "table.html": lambda: f"<p>Roll 1D.</p><table>{lines('<tr><td>{}</td><td>{}</td></tr>')}</table>",
    "table.docx": lambda: samples.docx(samples.word_table(*([samples.run(c) for c in row] for row in GRID))),
    "table.odt": lambda: samples.odt(samples.odt_table(*GRID)),
    "table.xlsx": lambda: samples.xlsx(GRID),
    "table.pdf": lambda: making.make(lambda canvas: making.across(canvas, GRID, (40, 100))),
    "records.json": lambda: json.dumps({"hazards": [{"roll": roll, "is": words} for roll, words in ROWS]}),
    "keys.yaml": lambda: "hazards:\n" + lines('  "{}": {}') + "\n",
}


@pytest.mark.parametrize("name", PRINTINGS)
def test_a_table_is_the_same_however_it_is_printed(name):
    (table,) = tables(PRINTINGS[name](), name)
    assert (table.dice, rows_of(table)) == ("1D", FOUND)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Roll 1D for the weather.\n\n" + numbered(SIX), "book.md"),
        ("Roll 1D for the weather.\n" + numbered(SIX), "book.txt"),
        ("## Random weather\n\n" + "".join(f"1. {word}\n" for word in SIX), "book.md"),
        ("<p>Roll 1D.</p><ol>" + "".join(f"<li>{word}</li>" for word in SIX) + "</ol>", "book.html"),
    ],
)
def test_a_numbered_list_is_a_table_when_it_is_rolled_on(text, name):
    (table,) = tables(text, name)
    assert rows_of(table) == [(number, number, word) for number, word in enumerate(SIX, 1)]


@pytest.mark.parametrize(
    ("results", "dice", "bands"),
    [
        (("3 or less", "4—9", "10+"), "2D", [(None, 3), (4, 9), (10, None)]),
        (("3-9", "10, 11", "12 to 18"), "3D", [(3, 9), (10, 11), (12, 18)]),
        (("11-26", "31-46", "51-66"), "D66", [(11, 26), (31, 46), (51, 66)]),
    ],
)
def test_the_results_imply_the_dice(results, dice, bands):
    (table,) = tables(markdown(("Roll", "Sky"), *zip(results, SIX, strict=False)))
    assert (table.dice, [(row.low, row.high) for row in table.rows]) == (dice, bands)


def test_two_tables_side_by_side_keep_their_own_dice_and_words():
    rows = [("1-3", "Rain", "2-6", "Cold"), ("4-6", "Fog", "7-12", "Warm")]
    sky, air = tables(markdown(("1D", "Sky", "2D", "Air"), *rows))
    assert (sky.title, sky.dice, rows_of(sky)) == ("Sky", "1D", [(1, 3, "Rain"), (4, 6, "Fog")])
    assert (air.title, air.dice, rows_of(air)) == ("Air", "2D", [(2, 6, "Cold"), (7, 12, "Warm")])


def test_tables_that_are_lined_up_with_spaces_are_told_apart():
    sky, air = tables("Roll 1D.\n\n1-2   Rain     1-3   Cold\n3-6   Fog      4-6   Warm\n", "book.txt")
    assert (rows_of(sky), rows_of(air)) == ([(1, 2, "Rain"), (3, 6, "Fog")], [(1, 3, "Cold"), (4, 6, "Warm")])


@pytest.mark.parametrize("place", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_pdfs_row_is_whole_wherever_its_result_stands_in_the_cell(place):
    doing = "comes along the corridor, and everyone must get out of its way or be knocked flat on the deck."
    texts = {
        results: f"A {name} {doing}" for results, name in (("2-4", "cart"), ("5-9", "droid"), ("10+", "sled"))
    }
    rows = [("2D", "Result"), *((results, Paragraph(text)) for results, text in texts.items())]
    file = io.BytesIO()
    SimpleDocTemplate(file).build(
        [Table(rows, colWidths=(45, 180), style=[("VALIGN", (0, 0), (-1, -1), place)])]
    )
    (table,) = tables(file.getvalue(), "book.pdf")
    assert [row.text for row in table.rows] == list(texts.values())


def test_a_pdfs_wrapped_rows_are_whole():
    rows = [
        ("1D", "Hazard"),
        ("1-2", "A loose cable swings across the walk and"),
        ("", "throws sparks over everyone."),
        ("3-5", "A hatch gives way under the heaviest of the"),
        ("", "Rebels."),
        ("6", "A guard sleeps across the door, and wakes at"),
        ("", "the least noise."),
    ]
    (table,) = tables(making.make(lambda canvas: making.across(canvas, rows, (40, 80))), "book.pdf")
    assert [row.text.split()[-1] for row in table.rows] == ["everyone.", "Rebels.", "noise."]
    assert table.page == 1


@pytest.mark.parametrize(
    "text",
    [
        numbered(SIX),
        "Roll 1D for the guards, and follow these steps:\n\n" + numbered(SIX),
        "Roll 1D for the guards. To dock:\n\n" + numbered(SIX),
        numbered(SIX) + "\nRoll 1D to see how many guards wait.",
        "The door holds for 1D rounds.\n\n" + numbered(SIX),
        "Roll 1D for the guards.\n\n" + numbered(SIX[:3]),
        markdown(("Days", "Cost"), ("1-2", "50 credits"), ("3-6", "90 credits")),
        markdown(("Roll", "Difficulty"), ("1-5", "Very Easy"), ("6-10", "Easy"), ("11-15", "Moderate")),
        "Make a search roll.\n\n"
        + markdown(("Roll", "Finds"), ("2-5", "Dust"), ("6-9", "Keys"), ("10+", "All")),
        markdown(("1d20", "Hazard"), *ROWS),
    ],
)
def test_steps_prices_and_difficulties_are_no_tables(text):
    assert tables(text) == ()


def test_the_command_lists_the_tables(tmp_path):
    book = tmp_path / "book.md"
    book.write_text("# The shaft\n\n" + markdown(*GRID), encoding="utf-8")
    rows = [{"low": low, "high": high, "text": text, "gm_text": ""} for low, high, text in FOUND]
    report = json.loads(CliRunner().invoke(catalogue, [str(book), "--json"]).stdout)
    assert report["tables"] == [{"title": "The shaft", "dice": "1D", "rows": rows, "page": None, "line": 3}]
    assert "The shaft: 1D, 3 rows, line 3" in CliRunner().invoke(catalogue, [str(book)]).stdout
