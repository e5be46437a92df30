"""Corrections, notes, bookmarks and prices that the releases saved stay on their places.

Each release was given the same books. It misread most of them: their encodings, merged cells, formulas, drop
caps, spaced letters and wrapped cells, and an item that follows a stat block.
"""

import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pytest

from swodes.entries.results import Cast
from swodes.library import jobs
from swodes.library.converted_book import ConvertedBook
from swodes.library.records import Book
from swodes.table.books.catalogue import catalogue
from swodes.table.books.commands import members_of, name_blocks
from swodes.table.books.records import BookSummary, Catalogue
from swodes.table.books.upgrade import upgrade_book
from swodes.table.core.seat import GM
from swodes.table.gear.view import is_open, price_of, shop_of
from swodes.table.journal.records import Note
from swodes.table.rolls.view import log_of
from swodes.text.shown import shown_text
from tests.table.sample_campaign import restore_dump
from tests.table.test_book_upgrade import table

FOLDER = Path(__file__).with_name("places")
EXPECTED = tomllib.loads((FOLDER / "expected.toml").read_text(encoding="utf-8"))


class Opened(NamedTuple):
    record: Book
    converted: ConvertedBook
    notes: list
    prices: list
    offered: list
    blocks: list  # those from which its members come


def read(campaign, book):
    """Reads a stored book as a worker does, without waiting for a process to start."""
    jobs.receive_part(0, campaign.store.files.read(book.file))
    return jobs.convert(jobs.open_book(book))


def opened_books(path):
    """Opens a campaign, lets it read its books again, and returns them by name."""
    books = {}
    with table(path) as (campaign, *_):
        state, shop = campaign.state, shop_of(campaign.state)
        for book_id, book in state.all(Book).items():
            items = [item for item in catalogue(state).values() if item.book == book_id]
            books[book.name] = Opened(
                record=book,
                converted=read(campaign, book),
                notes=[note.passage for note in state.all(Note).values() if note.passage.book == book_id],
                prices=[[item.name, price_of(shop, item)] for item in items if item.id in shop.prices],
                offered=[item.name for item in items if is_open(shop, item)],
                blocks=[member.block for member in members_of(state, book_id).values()],
            )
    return books


@pytest.fixture(scope="module")
def campaigns(tmp_path_factory):
    books = {}
    for version in (1, 2):
        path = tmp_path_factory.mktemp("campaign") / "old"
        books[version] = opened_books(restore_dump(FOLDER / f"campaign-v{version}.sql", path))
    return books


def letters(text):
    return re.sub(r"\W", "", text)


def words_at(converted, passage):
    shown = shown_text(converted.structure)
    return shown.words(*shown.span(passage.start, passage.end))


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("name", EXPECTED)
def test_a_correction_stays_on_its_code(campaigns, version, name):
    book = campaigns[version][name]
    corrected = [finding for finding in book.converted.findings if finding.id in book.record.fixes]
    codes = [[finding.original, finding.code.lstrip("+")] for finding in corrected]
    assert codes == EXPECTED[name]["corrections"]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_note_or_a_bookmark_stays_on_its_words(campaigns, name):
    book = campaigns[2][name]
    for passage, words in zip(book.notes, EXPECTED[name]["notes"], strict=True):
        assert letters(words_at(book.converted, passage)) == letters(words)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_price_stays_on_its_item_whatever_that_is_called_today(campaigns, name):
    assert campaigns[2][name].prices == EXPECTED[name]["prices"]


@pytest.mark.parametrize("name", EXPECTED)
def test_players_may_browse_just_what_they_could(campaigns, name):
    assert campaigns[2][name].offered == EXPECTED[name]["offered"]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("name", ["cafe.txt", "gate.html", "pier.pdf", "traitor.txt"])
def test_a_corrected_member_stays_with_its_stat_block_whatever_that_is_called_today(campaigns, version, name):
    book = campaigns[version][name]
    assert book.blocks == list(name_blocks(book.converted.cast)) != []


def test_an_item_that_gains_text_is_taken_off_offer_and_the_gm_is_told(tmp_path):
    path = restore_dump(FOLDER / "campaign-v2.sql", tmp_path / "old")
    with table(path) as (campaign, *_):
        shop = shop_of(campaign.state)
        item = next(one for one in catalogue(campaign.state).values() if one.weapon and is_open(shop, one))
        longer = replace(item, weapon=replace(item.weapon, notes="The harbour master has bugged it"))
        found = (campaign.state.get(BookSummary, item.book), Catalogue((longer,)))
        campaign.do(GM, None, upgrade_book, item.book, Cast((), ()), found, {}, ())
        assert not is_open(shop_of(campaign.state), longer)
        told = next(iter(log_of(campaign, GM).values()))
        assert (item.name in told.text, told.secret) == (True, True)
