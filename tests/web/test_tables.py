"""Rolling on a book's tables, and pinning them."""

import re
from dataclasses import replace

import lxml.html
import pytest

from swodes.table.books.commands import roll_table
from swodes.table.books.records import BookSummary
from swodes.table.books.table_ids import tables_by_id
from swodes.table.books.view import pinned_tables, rollable_tables
from swodes.table.rolls.options import RollOptions
from tests.table.party import character
from tests.web.test_book_html import convert
from tests.web.test_books import upload

SHAFT = """## Traps of the shaft

Roll 1D each hour.

| Roll | Result |
|---|---|
| 1-2 | A loose cable. |
| 3-5 | A fall does 3D damage. |
"""
SKY = "\n## The sky\n\nRoll 2D.\n\n11-26: Rain.\n31-46: Fog.\n51-66: Hail.\n"


@pytest.fixture
def book(live, gm):
    return upload(live, gm, SHAFT + SKY, "shaft.md")


def table_id(live, title="Traps of the shaft"):
    return next(
        key for key, one in rollable_tables(live.campaign.state).items() if one.printed.title == title
    )


def marked(gm, book):
    page = lxml.html.fromstring(gm.get(f"/books/{book}").text)
    for extra in page.xpath("//*[@data-extra]"):
        extra.drop_tree()
    return [one.text_content().strip() for one in page.find_class("rolled")]


def test_a_roll_marks_its_row_and_players_learn_nothing_until_it_is_shown(live, gm, book):
    player = live.client(live.seat("Pat", live.add(character())))
    before = player.get("/events?once=1").json()
    dice = re.search(r'class="number amount[^>]*formaction="([^"]*)"', gm.get(f"/books/{book}").text)[1]
    gm.post(dice, data={"faces": "4"}).raise_for_status()
    gm.post("/tables/pin", data={"table": table_id(live), "pinned": 1}).raise_for_status()
    assert marked(gm, book) == ["3-5", "A fall does 6 damage."]
    assert player.get("/events?once=1").json() == before
    show = re.search(r'action="(/tables/show[^"]*)"', gm.get("/log").text)[1]
    gm.post(show).raise_for_status()
    assert gm.post(show).is_error
    seen = player.get("/log").text
    assert (seen.count("A fall does 6 damage."), "Traps" in seen) == (1, False)
    gm.post("/undo")
    assert "A fall" not in player.get("/log").text
    assert show in gm.get("/log").text
    gm.post("/undo")
    gm.post("/undo")
    assert marked(gm, book) == []
    assert "A fall" not in gm.get("/log").text


def test_a_roll_that_no_row_covers_says_so_and_a_modifier_moves_it(live, gm, book):
    assert live.do(roll_table, table_id(live), RollOptions(faces=(6,), modifier=-4)) == "A loose cable."
    assert live.do(roll_table, table_id(live), RollOptions(faces=(6,))) == ""
    assert "Traps of the shaft: no row covers 6." in gm.get("/log").text
    assert marked(gm, book) == []


def test_two_dice_may_be_tens_and_ones(live, gm, book):
    assert live.do(roll_table, table_id(live, "The sky"), RollOptions(faces=(3, 2))) == "Fog."
    assert marked(gm, book) == ["31-46: Fog."]


def test_a_pin_outlasts_a_correction_and_goes_with_its_book(live, gm, book):
    assert 'class="pin"' not in gm.get("/").text
    gm.post("/tables/pin", data={"table": table_id(live), "pinned": 1}).raise_for_status()
    fall = next(one for one in convert(SHAFT + SKY).findings if one.original == "3D")
    gm.post(f"/books/{book}/fix", data={"at": fall.id, "fix": "4D"})
    (pinned,) = pinned_tables(live.campaign.state)
    assert pinned.printed.rows[1].text == "A fall does 9 damage."
    assert "Roll 1D on Traps of the shaft" in gm.get("/").text
    gm.post(f"/books/{book}/remove").raise_for_status()
    assert 'class="pin"' not in gm.get("/").text
    gm.post("/undo")
    assert 'class="pin"' in gm.get("/").text


@pytest.mark.parametrize(
    "edited",
    [
        SKY + "\nSome more words.\n\n" + SHAFT,
        SHAFT.replace("Traps of the shaft", "Dangers") + SKY,
        SHAFT.replace("A loose cable", "Gas").replace("A fall", "Fire") + SKY,
        SHAFT.replace("A loose cable", "Gas").replace("A fall does 3D damage", "Dust") + "\n" + SHAFT,
    ],
)
def test_a_table_keeps_its_id_through_an_edit(edited):
    before = tables_by_id("b", convert(SHAFT + SKY).tables, {})
    after = tables_by_id("b", convert(edited).tables, before)
    assert "6 damage" in after[next(iter(before))].rows[1].text


def test_a_book_that_was_read_before_tables_were_found_gains_them(live, gm, book):
    summary = live.campaign.state.get(BookSummary, book)
    live.do(lambda act: act.put(book, replace(summary, stamp="3-0", tables=())))
    live.settle()
    assert live.campaign.state.get(BookSummary, book) == summary


def test_a_column_for_the_gm_is_never_shown(live, gm):
    rows = (
        "| 1D | Rumour | GM only |\n|---|---|---|\n| 1-3 | Rockfall. | Zqvex did it. |\n| 4-6 | Calm. | - |"
    )
    upload(live, gm, f"## Rumours\n\n{rows}\n", "rumours.md")
    player = live.client(live.seat("Pat", live.add(character())))
    live.do(roll_table, table_id(live, "Rumours"), RollOptions(faces=(2,)))
    gm.post(re.search(r'action="(/tables/show[^"]*)"', gm.get("/log").text)[1]).raise_for_status()
    assert "Zqvex" in gm.get("/log").text
    assert ("Rockfall." in player.get("/log").text, "Zqvex" in player.get("/log").text) == (True, False)


@pytest.mark.parametrize(
    ("header", "bands", "row"), [("Roll", ("0-3", "4-9"), "Rain."), ("1d10", ("1-4", "5-10"), "Fog.")]
)
def test_a_table_may_be_for_the_ten_sided_die(live, gm, header, bands, row):
    table = f"## Sky\n\n| {header} | Weather |\n|---|---|\n| {bands[0]} | Rain. |\n| {bands[1]} | Fog. |\n"
    upload(live, gm, table, "sky.md")
    assert live.do(roll_table, table_id(live, "Sky"), RollOptions(faces=(0,))) == row
    assert "/tables/show" in gm.get("/log").text
