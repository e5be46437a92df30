import pytest

from swodes.text.headers import header_key
from swodes.text.parse import structure_of
from swodes.text.shown import shown_text
from swodes.text.table_records import tables_of
from swodes.text.titles import may_be_title

GRIDS = [
    [["Name", "Damage", "Cost (cr)"], ["Knife", "3D", "20"], ["Sword", "4D", "90"], ["Axe", "5D", "70"]],
    [["Item", "Damage"], ["Blaster", "4D"], ["Grenade", "5D"], ["Lightsaber", "5D"]],
    [["Name", "DEX", "STR"], ["Orlo", "3D", "2D"], ["Vess", "2D", "4D"]],
    [["Armour", "Physical", "Energy"], ["Vest", "+1D", "+1"], ["Helmet", "+2D", "+2"]],
]


def records(text, suffix=".md"):
    shown = shown_text(structure_of(text, suffix))
    (table,) = tables_of(shown)
    return [[(name, shown.words(*cell[1:3])) for name, cell in record.cells] for record in table.records()]


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("turned", [False, True])
def test_a_table_gives_the_same_records_in_either_direction(grid, turned):
    rows = zip(*grid, strict=True) if turned else grid
    text = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    assert records(text) == [list(zip(grid[0], row, strict=True)) for row in grid[1:]]


@pytest.mark.parametrize(
    ("header", "key"),
    [("Skill (attribute)", "skill"), ("Base Cost/pip", "cost"), ("Hull code", "hull"), ("Colour", "")],
)
def test_the_key_of_a_header(header, key):
    assert header_key(header) == key


def test_what_may_be_a_title():
    assert may_be_title("Dock worker (night shift)") and may_be_title("Lt. Orlo of the Ring — a smuggler")
    assert not any(map(may_be_title, ["She waits here.", "Hull: thin", "Dodge 4D", "Keeper of the"]))


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        (
            '{|\n! Name !! Hull !! Shields\n|-\n| Tug || rowspan="2" | 4D || 1D\n|-\n| Barge || 2D\n'
            "|-\n| Skiff || colspan=2 | 3D\n|}",
            ".wiki",
        ),
        (
            "<table><tr><th>Name<th>Hull<th>Shields<tr><td>Tug<td rowspan=2>4D<td>1D<tr><td>Barge<td>2D"
            '<tr><td>Skiff<td colspan="2">3D</table>',
            ".md",
        ),
    ],
)
def test_a_merged_cell_stands_in_each_place_that_it_covers(text, suffix):
    rows = [["Tug", "4D", "1D"], ["Barge", "4D", "2D"], ["Skiff", "3D", "3D"]]
    assert records(text, suffix) == [list(zip(["Name", "Hull", "Shields"], row, strict=True)) for row in rows]
