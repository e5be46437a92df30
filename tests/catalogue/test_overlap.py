"""No stretch of a book belongs to two entries, so nothing of a hidden character can reach the shop."""

import random
import tomllib
from itertools import pairwise
from pathlib import Path

import pytest

from swodes.books.cast import cast_book
from swodes.books.catalogue import catalogue_book
from swodes.books.contents import contents_of
from swodes.books.convert import read_book
from tests.cast.test_styles import CASES as STYLES

LAYOUTS = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text(encoding="utf-8"))["case"]
LISTS = [case["text"] for case in LAYOUTS if case["name"].endswith((".txt", ".md"))]
BLOCKS = [text for text, _ in STYLES.values()]

TRAITORS = [
    "Masked Traitor. All stats are 2D except: blaster 6D. Move: 10. Equipment: poison ring, 600 credits.",
    "## Masked Traitor\nDEXTERITY 3D\nPERCEPTION 3D\nSTRENGTH 2D\nCapsule: He wears a poison ring.",
    "**Masked Traitor**\nType: Spy\nDEXTERITY 3D\nPERCEPTION 3D\nSTRENGTH 2D\nWeapons: poison ring (2D)",
]
ITEMS = [
    "Dock Pistol\nCost: 500\nDamage: 4D",
    "Dock Pistol\nDamage: 4D\nSkill: Blaster\nCost: 500",
    "Dock Pistol\nCost: 500\nGame Notes: It does 4D damage.",
    "Dock Pistol. Type: Blaster. Cost: 500. Damage: 4D.",
    "Model: Dock Pistol\nCost: 500\nDamage: 4D",
    "| Weapon | Damage | Cost |\n|---|---|---|\n| Dock Pistol | 4D | 500 |",
    "## Gear\n| Weapon | Damage | Cost |\n|---|---|---|\n| Dock Pistol | 4D | 500 |",
]


@pytest.mark.parametrize("gap", ["\n", "\n\n"], ids=["next line", "after a blank"])
@pytest.mark.parametrize("item", ITEMS, ids=range(len(ITEMS)))
@pytest.mark.parametrize("traitor", TRAITORS, ids=range(len(TRAITORS)))
def test_an_item_after_a_stat_block_takes_nothing_of_it(traitor, item, gap):
    book = read_book(f"{traitor}{gap}{item}\n".encode(), "a.md")
    (member,), (entry,) = cast_book(book).members, catalogue_book(book).items
    assert (member.member.name, entry.item.name, entry.item.cost) == ("Masked Traitor", "Dock Pistol", 500)
    assert "poison" not in repr(entry) and "Dock" not in repr(member)


PISTOL = "### Dock Pistol\nCost: 500\nDamage: 4D"
CALM = "### Calm\nControl Difficulty: Easy\nEffect: The user's hands stop shaking."
VEX = "**Vex Orlo.** All stats are 3D except: con 6D."


@pytest.mark.parametrize("listing", [PISTOL, CALM], ids=["item", "power"])
@pytest.mark.parametrize("order", ["{listing}\n\n{secret}\n\n{vex}", "{vex}\n\n{listing}\n\n{secret}"])
def test_a_paragraph_that_names_the_character_beside_an_entry_is_not_the_entrys(order, listing):
    text = order.format(listing=listing, vex=VEX, secret="In truth Vex works for the governor.")
    (entry,) = catalogue_book(read_book(text.encode(), "a.md")).items
    assert "governor" not in repr(entry)


def test_a_characters_subheading_over_prose_does_not_name_an_item():
    text = f"{TRAITORS[1]}\n\n### He is the heir\n\nNobody here knows it yet.\n\n{ITEMS[4]}\n"
    assert [entry.item.name for entry in catalogue_book(read_book(text.encode(), "a.md")).items] == [
        "Dock Pistol"
    ]


@pytest.mark.parametrize(
    "prices",
    [
        "| Item | Cost |\n|---|---|\n| Flare gun | 50 |\n| Lamp | 10 |",
        "Flare gun (3D), 50 credits\n\nLamp, 10 credits",
    ],
)
def test_a_price_list_after_a_stat_block_goes_to_the_shop(prices):
    book = read_book(f"{VEX}\n\n{prices}\n".encode(), "a.md")
    (vex,) = cast_book(book).members
    assert (vex.member.credits, vex.member.weapons, vex.problems) == (0, (), ())
    assert [(one.item.name, one.item.cost) for one in catalogue_book(book).items] == [
        ("Flare gun", 50),
        ("Lamp", 10),
    ]


def test_a_priced_table_under_a_characters_own_subheading_is_hers():
    book = read_book(f"{TRAITORS[1]}\n\n#{ITEMS[-1]}\n".encode(), "a.md")
    assert [weapon.name for weapon in cast_book(book).members[0].member.weapons] == ["Dock Pistol"]
    assert catalogue_book(book).items == ()


@pytest.mark.parametrize("seed", range(40))
def test_entries_never_overlap_however_pieces_of_books_are_put_together(seed):
    rng = random.Random(seed)
    pieces = (rng.choice(rng.choice([LISTS, BLOCKS, TRAITORS, ITEMS])).split("\n") for _ in range(12))
    cut = ("\n".join(lines[rng.choice([0, 0, 1, 2]) :]) for lines in pieces)
    text = "".join(piece + rng.choice([" ", "\n", "\n\n"]) for piece in cut)
    entries = contents_of(read_book(text.encode(), rng.choice(["a.txt", "a.md"]))).entries
    spans = sorted(span for entry in entries for span in entry.spans)
    assert entries
    assert [(first, second) for first, second in pairwise(spans) if first[1] > second[0]] == []
