"""Stat blocks are set apart, and only chapters are in the contents."""

import lxml.html

from swodes.printing import text_book
from swodes.printing.pages import Printed
from tests.web.test_book_html import convert, page_of

BOOK = """The Harbour

Two ships lie at the quay, and nobody watches either of them after dark.

Marsh Skiff
Craft: Orrick marsh skiff
Scale: Starfighter
Maneuverability: 1D
Hull: 3D
Weapons:

Heavy Harpoon Gun

Fire Arc: Front
Fire Control: 1D
Damage: 4D

The tide turns at midnight, and the skiff leaves with it.

Mooring Fee
10 credits
25 credits

The Marsh

Nothing grows here but reeds, and the water is never more than knee deep.
"""


def test_a_stat_block_holds_its_weapons_and_no_prose():
    (box,) = lxml.html.fromstring(page_of(BOOK, "book.txt")).find_class("stat-block")
    words = " ".join(box.text_content().split())
    assert "Marsh Skiff" in words
    assert "Heavy Harpoon Gun" in words
    assert words.endswith("Damage: 9")


def test_a_weapon_and_a_cell_are_no_chapters():
    titles = [heading.title for heading in convert(BOOK, "book.txt").headings]
    assert titles == ["The Harbour", "Marsh Skiff", "The Marsh"]


def test_the_typeset_book_sets_the_same_blocks_apart(monkeypatch):
    converted, layouts = convert(BOOK, "book.txt"), []
    monkeypatch.setattr(
        text_book, "print_layout", lambda _, data, paper: layouts.append(data) or Printed(b"", ())
    )
    text_book.text_book(converted.structure, converted.findings, title="")
    blocks = layouts[0]["blocks"]
    inside = [block["kind"] for block in blocks if block["stat_block"] is not None]
    assert inside == ["heading", "paragraph", "paragraph", "paragraph"]
    assert sum(block["kind"] == "heading" for block in blocks) == len(converted.headings)
