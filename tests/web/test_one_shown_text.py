"""The Read page, the typeset PDF and search show the same text."""

import random

import lxml.html
import pytest

from swodes.library.search.book_text import unpack_passages
from swodes.library.search.in_book import find_in_book, words_in_book
from swodes.printing import text_book
from swodes.printing.pages import Printed
from swodes.reading.findings import converted_span
from swodes.text.shown import shown_text
from tests.layouts.printings import PRINTINGS
from tests.web.test_book_html import convert, outline_of, pages_of

WAYS = ["among prose", "hyphens", "soft hyphens", "one paragraph", "stray spaces", "markdown", "wiki"]
ORIGINAL = 8  # the style of the code that a typeset book prints beside an inferred number


@pytest.fixture(params=[(way, seed) for way in WAYS for seed in range(2)], ids=str)
def book(request):
    way, seed = request.param
    return PRINTINGS[way](random.Random(seed))


def shown_paragraphs(converted):
    shown = shown_text(converted.structure)
    return [converted_span(shown, converted.findings, block.start, block.end) for block in shown.blocks]


def read_paragraphs(book):
    page = lxml.html.fromstring(f"<div>{''.join(pages_of(book.data, book.name))}</div>")
    for extra in page.xpath("//*[@data-extra]"):
        extra.drop_tree()
    return [element.text_content() for element in page.xpath("//*[@data-start]")]


def typeset_paragraphs(converted, monkeypatch):
    layouts = []
    monkeypatch.setattr(
        text_book, "print_layout", lambda _, data, paper: layouts.append(data) or Printed(b"", ())
    )
    text_book.text_book(converted.structure, converted.findings, title="")
    texts = [layouts[0]["title"], *(block["text"] for block in layouts[0]["blocks"])]
    paragraphs = ("".join(words for words, style in text if style != ORIGINAL) for text in texts)
    return list(filter(None, paragraphs))


def test_the_read_page_and_the_typeset_book_give_the_same_paragraphs(book, monkeypatch):
    converted = convert(book.data, book.name)
    assert read_paragraphs(book) == typeset_paragraphs(converted, monkeypatch) == shown_paragraphs(converted)


def test_search_holds_the_words_that_are_shown(book):
    converted = convert(book.data, book.name)
    passages = (f"{entry.title} {entry.text}" for entry in unpack_passages("b", converted.search_text))
    assert " ".join(passages).split() == " ".join(shown_paragraphs(converted)).split()


def test_a_word_is_found_once_however_it_is_split_or_marked_up(book):
    converted = convert(book.data, book.name)
    for word in (word for entry in book.entries for word in entry.words):
        ((start, end),) = find_in_book(converted, word, 0).hits
        assert "".join(filter(str.isalpha, converted.text[start:end])) == word
        assert words_in_book(converted, word, (0, len(converted.text))) == [(start, end)]
    assert find_in_book(converted, "example org", 0).hits == []


def test_a_preformatted_block_keeps_its_spacing_around_a_number():
    page = lxml.html.fromstring(pages_of("```\nDamage:   4D   fore\n    Damage:  2D\n```\n")[0])
    assert page.text_content() == "Damage:   9   fore\n    Damage:  2"


def test_the_read_page_converts_a_records_key():
    assert "<b>Skill Points</b> 15" in outline_of('{"Dexterity": "3D", "Character Points": 5}', "book.json")


def test_a_merged_cell_spans_its_rows_and_columns():
    table = (
        "<table><tr><th>Ship</th><th>Hull</th><th>Crew</th><th>Guns</th></tr>"
        '<tr><td>Tern</td><td rowspan="2">4D</td><td colspan="2">None</td></tr>'
        "<tr><td>Skua</td><td></td><td>Two</td></tr></table>"
    )
    assert outline_of(table, "book.html") == table.replace("4D", "9")
