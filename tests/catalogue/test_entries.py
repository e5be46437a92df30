import tomllib
from pathlib import Path

import pytest

from swodes.books.catalogue import catalogue_data
from swodes.entries.read.price import parse_cost
from swodes.rules.character import PowerRoll
from tests.documents.samples import (
    docx,
    epub,
    ods,
    odt_table,
    paragraph,
    rtf,
    rtf_table,
    word_table,
    xls,
    xlsx,
)

CASES = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text(encoding="utf-8"))["case"]
BOOKS = {case["name"]: case["text"] for case in CASES}


def catalogue(text, name="book.txt"):
    return catalogue_data(text.encode(), name)


def listed(found):
    costs = (getattr(entry.item, "cost", None) for entry in found.items)
    return [
        f"{entry.kind}: {entry.item.name}{'' if cost is None else f' = {cost}'}"
        for entry, cost in zip(found.items, costs, strict=True)
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("case", CASES, ids=BOOKS)
def test_each_layout(case, line_end):
    found = catalogue(case["text"].replace("\n", line_end), case["name"])
    assert listed(found) == case["entries"]
    assert not found.warnings
    assert [entry.doubts for entry in found.items if entry.doubts] == []


ROWS = [["Name", "Damage", "Cost"], ["Dock Pistol", "4D", "500"]]
HTML = "<table><tr><td>Name<td>Damage<td>Cost<tr><td>Dock Pistol<td>4D<td>500</table>"
LINES = ["Dock Pistol", "Type: Blaster pistol", "Cost: 500", "Damage: 4D"]


@pytest.mark.parametrize(
    "data",
    [
        xlsx(ROWS),
        xls(ROWS),
        ods(odt_table(*ROWS)),
        docx(word_table(*ROWS)),
        docx("".join(map(paragraph, LINES))),
        rtf(rtf_table(*ROWS)),
        rtf(r"\par ".join(LINES)),
        epub(HTML),
    ],
    ids=range(8),
)
def test_each_format(data):
    (entry,) = catalogue_data(data, "book").items
    assert (entry.item.name, entry.item.damage, entry.item.cost) == ("Dock Pistol", 9, 500)


def test_the_figures_and_places_of_labelled_entries():
    text = BOOKS["labelled.txt"]
    pistol, vest, _ = catalogue(text).items
    assert (pistol.item.damage, pistol.item.ranges, pistol.line) == (13, "3-7/25/50", 6)
    assert "25 credits for power packs" in pistol.item.notes and "halved under water" in pistol.item.notes
    assert text[pistol.start : pistol.end].startswith("DOCK PISTOL") and text[: pistol.end].endswith("ter.")
    assert (vest.item.physical, vest.item.energy) == (4, 2)


def test_the_figures_of_rows_and_records():
    pistol, vest, _ = (entry.item for entry in catalogue(BOOKS["records.json"], "a.json").items)
    assert (pistol.damage, pistol.ranges, vest.physical, vest.energy) == (9, "10/30/120", 4, 1)
    pistol, knife = (entry.item for entry in catalogue(BOOKS["pasted-table.txt"]).items)
    assert (pistol.damage, knife.damage, knife.adds_strength) == (10, 4, True)


@pytest.mark.parametrize(
    ("printed", "cost", "doubtful"),
    [
        ("25,000 (new), 9,000 (used)", 25_000, False),
        ("750, 1,500 (mastercraft)", 750, False),
        ("1.5 million", 1_500_000, False),
        ("1 200 crédits", 1200, False),
        ("500.00", 500, False),
        ("Free", 0, False),
        ("Not available for sale", None, False),
        ("50-100", 50, True),
        ("2D x 100", None, True),
        ("10% of the ship", None, True),
        ("1,OOO", None, True),
        ("5OO", None, True),
        ("9" * 30, None, True),
        ("See the chart", None, True),
        ("#DIV/0!", None, True),
    ],
)
def test_prices(printed, cost, doubtful):
    found, reason = parse_cost(printed)
    assert (found, bool(reason)) == (cost, doubtful)


def test_what_cannot_be_read_is_flagged():
    text = "Net Gun\nType: Missile weapon\nSkill: Missile weapons\nCost: 80\nDamage: By net\n"
    text += "\nCost: 90\nDamage: 4D\n"
    found = catalogue(text)
    assert [doubt.label.lower() for doubt in found.items[0].doubts] == ["damage"]
    assert found.warnings == ('Line 7: "Cost: 90 Damage: 4D..." has no name, and was not listed.',)


POWERS = """\
Still Water

Control Difficulty: Very Easy. Modified by proximity. Sense Difficulty: Easy for a pool; Difficult for a sea.
Alter Difficulty: The target's control or Perception roll.
Required Powers: Calm, deep breath
This power may be kept "up".
Warning: A Jedi who uses this power on a living being gains a Dark Side Point.
Effect: The water stills, and swimmers add +2D to
their swimming rolls.

Depth

Deep water takes longer.

Control Powers

Calm

Control Difficulty: 15. Effect: She calms herself. It may not be kept "up."
"""


def test_a_power():
    water, calm = (entry.item for entry in catalogue(POWERS).items)
    assert water.rolls == (
        PowerRoll("control", "very easy", "Very Easy. Modified by proximity."),
        PowerRoll("sense", None, "Easy for a pool; Difficult for a sea."),
        PowerRoll("alter", None, "The target's control or Perception roll."),
    )
    assert (water.kept_up, water.requires) == (True, ("Calm", "deep breath"))
    assert water.dark_side == "A Jedi who uses this power on a living being gains a Dark Side Point."
    assert water.description.endswith(
        "swimmers add +7 to their swimming rolls.\nDepth\nDeep water takes longer."
    )
    assert (calm.name, calm.rolls[0].difficulty, calm.kept_up, calm.dark_side) == ("Calm", 15, False, "")


def test_powers_in_a_spreadsheet():
    text = (
        "name,controlDifficulty,senseDifficulty,requiredPowers,canKeepUp,keptUp,darkSideWarning,effect\n"
        "Still Water,10,0,None,true,false,true,Adds +1D to swimming.\n"
    )
    (power,) = (entry.item for entry in catalogue(text, "a.csv").items)
    assert power.rolls == (PowerRoll("control", 10, "10"),)
    assert (power.kept_up, power.requires, power.description) == (True, (), "Adds +4 to swimming.")
    assert power.dark_side


def test_the_rolls_of_other_layouts():
    powers = [
        entry.item for name in ("powers.md", "powers.yaml") for entry in catalogue(BOOKS[name], name).items
    ]
    assert [[(roll.skill, roll.difficulty) for roll in power.rolls] for power in powers] == [
        [("sense", "moderate")],
        [("control", "easy"), ("sense", "difficult")],
        [("control", "easy")],
        [("control", "easy"), ("sense", 15)],
        [("control", "very easy")],
    ]
    assert powers[2].kept_up and powers[3].requires == ("Calm", "Deep Breath")


def test_a_spreadsheets_own_ways_with_headers_and_numbers():
    (power,) = catalogue("NAME,CONTROLDIFFICULTY,SENSEDIFFICULTY\nCalm,1.5E+01,0.0E+00\n", "a.csv").items
    (tape,) = catalogue("Name,Cost\nGlow Tape,1.2E+03\n", "a.csv").items
    assert ([roll.difficulty for roll in power.item.rolls], tape.item.cost) == ([15], 1200)


@pytest.mark.parametrize("cost", ["1200", "1200.0", "1.200", "１２００"])
def test_a_cells_colours_and_number_format_do_not_matter(cost):
    (tape,) = catalogue(f"Name,Cost\n\x1b[32mGlow Tape\x1b[0m,{cost}\n", "a.csv").items
    assert (tape.item.name, tape.item.cost, tape.item.notes) == ("Glow Tape", 1200, "")


def test_a_chart_that_an_items_notes_announce_stays_in_them():
    lamp, rope = catalogue(
        "WORK LAMP\nType: Lamp\nCost: 20\nGame Notes: A better lamp helps more:\n"
        "BONUS\n+1\n+2\nPRICE\n20\n1,450\nYARD ROPE\nType: Rope\nCost: 5\n"
    ).items
    assert "BONUS; +1; +2; PRICE; 20; 1,450" in lamp.item.notes
    assert (rope.item.name, rope.item.notes) == ("Yard Rope", "")


def test_a_model_number_keeps_its_capitals():
    assert [one.item.name for one in catalogue("YR-9 RIFLE\nCost: 900\nDamage: 5D\n").items] == ["YR-9 Rifle"]


def test_a_heading_under_a_powers_difficulty_is_no_part_of_it():
    text = "## Calm\n\nControl Difficulty: Easy\n\n### Effect\n\nThe user stops shaking for an hour or so.\n"
    (calm,) = catalogue(text, "a.md").items
    assert [roll.text for roll in calm.item.rolls] == ["Easy"]
    assert calm.item.description == "The user stops shaking for an hour or so."


def test_a_star_on_a_header_does_not_hide_a_row_of_checks():
    (check,) = catalogue("Id*,Skill*,Difficulty*\nlock,Security,Moderate\n", "a.csv").checks
    assert (check.skill, check.difficulty) == ("security", "moderate")


@pytest.mark.parametrize("corner", ["", "Item", "Gear", "Armor"])
def test_a_table_with_a_column_for_each_item(corner):
    text = f"| {corner} | Vest | Plate |\n|-|-|-|\n| Physical | +1D | +2D |\n| Cost | 300 | 900 |"
    found = [(one.item.name, one.item.physical, one.item.cost) for one in catalogue(text, "a.md").items]
    assert found == [("Vest", 4, 300), ("Plate", 7, 900)]


@pytest.mark.parametrize("turned", [False, True])
def test_weapons_that_are_named_like_skills_are_items(turned):
    grid = [("Item", "Damage"), ("Blaster", "4D"), ("Grenade", "5D"), ("Lightsaber", "5D")]
    text = "\n".join(f"| {' | '.join(row)} |" for row in (zip(*grid, strict=True) if turned else grid))
    assert [one.item.name for one in catalogue(text, "a.md").items] == ["Blaster", "Grenade", "Lightsaber"]


LISTINGS = [
    "**Dock Pistol**\nCost: 350\nDamage: 3D+1",
    "**Slate**\nCost: 100\nAvailability: 2",
    "**Slate**\nCost: 100",
    "**Flak Coat**\nCost: 300\nGame Notes: +1D physical",
    "**Still Mind**\nControl Difficulty: Easy\nEffect: The user is calm.",
]
TABLES = [
    "| Weapon | Damage | Cost |\n|-|-|-|\n| Sleeve gun | 3D | 275 |\n| Long gun | 5D | 900 |",
    "| Armour | Physical | Energy | Cost |\n|-|-|-|-|\n| Helmet | +1D | +1 | 200 |",
    "| Item | Cost |\n|-|-|\n| Rope | 5 |\n| Lamp | 12 |",
]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("listing", LISTINGS)
def test_a_listing_and_the_table_after_it_are_read_as_each_is_alone(listing, table):
    def things(text):
        return [one.item for one in catalogue(text, "a.md").items]

    assert things(f"{listing}\n\n{table}") == things(listing) + things(table)


@pytest.mark.parametrize("listing", LISTINGS[:-1])
def test_an_item_takes_nothing_from_a_table_of_traps(listing):
    (entry,) = catalogue(f"{listing}\n\n| Trap | Damage |\n|-|-|\n| Bomb in the hold | 6D |", "a.md").items
    assert entry.item == catalogue(listing, "a.md").items[0].item


def test_a_power_keeps_the_figures_of_its_chart():
    (entry,) = catalogue(f"{LISTINGS[-1]}\n\n| Margin | Damage |\n|-|-|\n| Up to five | 3D |", "a.md").items
    assert " ".join(entry.item.description.split()) == "The user is calm. Margin Damage Up to five 6"


def test_a_sentence_under_a_figure_is_no_part_of_it():
    (entry,) = catalogue("**Slate**\nCost: 100\nAvailability: 2\nIt holds a few maps.", "a.md").items
    assert entry.item.notes == "It holds a few maps. Sold in large cities and ports (availability 2)."
