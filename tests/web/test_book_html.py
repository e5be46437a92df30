"""A book's page as HTML, from each kind of structure."""

import base64
import hashlib
import html
import io
import json
import re

import pytest
from PIL import Image

from swodes import convert_text
from swodes.library import jobs
from swodes.library.passages import as_markdown
from swodes.library.records import Book
from swodes.reading.runs import show_blocks
from swodes.table.books.commands import add_book
from swodes.table.books.open_book import found_records
from swodes.table.books.page import book_page
from swodes.table.core.seat import GM
from swodes.web.routes.books.book_html import PageWriter
from swodes.web.routes.books.inline_html import Marks
from tests.documents.samples import docx, run, word_table
from tests.table.party import add, character, new_campaign
from tests.web.test_books import BOOK


def convert(data, name="book.md"):
    """As a worker does it."""
    data = data.encode() if isinstance(data, str) else data
    jobs.receive_part(0, data)
    return jobs.convert(jobs.open_book(Book(name, hashlib.sha256(data).hexdigest())))


def pages_of(data, name="book.md"):
    converted, campaign, book = convert(data, name), new_campaign(), Book(name, "file")
    add(campaign, character())
    campaign.do(
        GM, None, add_book, book, converted.cast, found_records(campaign.state, "b", book, converted, ()), "b"
    )
    shown = (
        book_page(campaign.state, "b", book, converted, page + 1) for page in range(len(converted.pages))
    )
    return [
        "".join(one.html for one in PageWriter("b", converted, page, Marks()).sections()) for page in shown
    ]


def page_of(data, name="book.md"):
    (page,) = pages_of(data, name)
    return page


def outline_of(data, name="book.md"):
    """The page with only the tags of its structure, and only the book's words."""
    page = page_of(data, name)
    page = re.sub(
        r"<(button|a) [^<>]*data-extra[^<>]*>[^<>]*</\1>|</?(?:span|button|a|div)\b[^<>]*>|\n", "", page
    )
    return re.sub(r' (?!colspan|rowspan|start)[-a-z]+(?:="[^"]*")?(?=[^<>]*>)', "", page)


@pytest.mark.parametrize(
    ("printed", "rolled"),
    [
        ("It pays 1D x 100 + 500 credits.", "1D x 100 + 500"),
        ("It pays (1D+2) x 1,000 credits.", "(1D+2) x 1,000"),
        ("It costs 100 x 2D credits.", "2D x 100"),
        ("It takes 1D/2 days.", "1D / 2"),
    ],
)
def test_an_amount_takes_in_what_multiplies_or_divides_it(printed, rolled):
    (value,) = re.findall('name="amount" value="([^"]*)"', page_of(printed))
    assert value.replace(" ", "") == rolled.replace(" ", "")


def test_numbers_are_buttons_and_a_penalty_in_words_is_taken_off_the_next_roll():
    page = page_of(f"{BOOK}\nHe takes a 1D penalty to dodge.")
    for button in (
        'name="amount" value="2D x 100"',
        'data-either-way="+4"',
        'name="level" value="6"',
        'data-bonus="-4"',
    ):
        assert button in page


def test_only_an_inferred_number_shows_its_original():
    page = page_of("Hull: 4D\n\nThe old map simply says 5D.")
    assert re.findall(r'class="original[^>]*>(?:\? )?([^<]*)<', page) == ["5D"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.md", "# Dock\n\n**Hull:** 4D, *old*\n\n| Gun | Damage |\n|---|---|\n| Ion | 5D |\n"),
        ("a.wiki", "== Dock ==\n'''Hull:''' 4D, ''old''\n\n{|\n! Gun !! Damage\n|-\n| Ion || 5D\n|}\n"),
        (
            "a.html",
            "<html><body><h1>Dock</h1><p><b>Hull:</b> 4D, <i>old</i></p>"
            "<table><tr><th>Gun<th>Damage<tr><td>Ion<td>5D</table></body></html>",
        ),
        (
            "a.docx",
            docx(
                f'<w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr>{run("Dock")}</w:p>'
                f"<w:p>{run('Hull:', '<w:b/>')}{run(' 4D, ')}{run('old', '<w:i/>')}</w:p>"
                + word_table(("Gun", "Damage"), ("Ion", "5D"))
            ),
        ),
    ],
    ids=lambda value: value if len(value) < 8 else "",
)
def test_every_format_has_its_headings_styles_and_tables(name, data):
    assert outline_of(data, name) == (
        "<h2>Dock</h2><p><b>Hull:</b> 9, <i>old</i></p>"
        "<table><tr><th>Gun</th><th>Damage</th></tr><tr><td>Ion</td><td>13</td></tr></table>"
    )


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("- a\n  1. b\n  2. c\n- d", '<ul><li>a<ol start="1"><li>b</li><li>c</li></ol></li><li>d</li></ul>'),
        ("- a\n\n3. b", '<ul><li>a</li></ul><ol start="3"><li>b</li></ol>'),
        ("> Read\n>\n> aloud", "<blockquote><p>Read</p><p>aloud</p></blockquote>"),
        ("# A\n\n#### B\n\n## C", "<h2>A</h2><h3>B</h3><h3>C</h3>"),
        (
            "A hold-out gun is small, and is modi-\nfied so that it fits a boot, as a hold-\nout should.",
            "<p>A hold-out gun is small, and is modified so that it fits a boot, as a hold-out should.</p>",
        ),
        ("Type: Guard\r\nMove: 10", "<p>Type: Guard<br>Move: 10</p>"),
        (
            "The ice groans as the whole of the party\nsteps out on to it, and\nthen it holds.",
            "<p>The ice groans as the whole of the party steps out on to it, and then it holds.</p>",
        ),
        (
            "|Gun|Cost|Note|\n|-|-|-|\n|Heavy|||\n|Ion||old|",
            '<table><tr><th>Gun</th><th>Cost</th><th>Note</th></tr><tr><th colspan="3">Heavy</th></tr>'
            "<tr><td>Ion</td><td></td><td>old</td></tr></table>",
        ),
    ],
)
def test_lists_quotations_lines_and_empty_cells_keep_their_shape(text, shown):
    assert outline_of(text) == shown


def test_records_read_as_headings_and_fields():
    records = json.dumps(
        [{"name": "Skiff", "hull": "4D", "weapons": [{"name": "Ion gun", "damage": "5D"}]}] * 2
    )
    assert outline_of(records, "ships.json") == 2 * (
        "<h2>Skiff</h2><p><b>hull</b> 9</p><p>weapons</p><p><b>name</b> Ion gun</p><p><b>damage</b> 13</p>"
    )


def test_a_picture_is_shown_only_as_new_pixels_and_never_from_another_site():
    Image.new("RGB", (60, 40), "red").save(png := io.BytesIO(), "PNG")
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue() + b'SECRET').decode()}"
    page = page_of(
        f'<html><body><p>Map</p><img src="{source}"><img src="http://site.example/a.png"></body></html>',
        "a.html",
    )
    (name,) = re.findall(
        r'data-picture="([^"]*)"><img src="/books/b/picture[^>]* width="60" height="40"', page
    )
    jpeg = jobs.book_picture(Book("a.html", "file"), html.unescape(name))
    assert (page.count("<img"), jpeg[:2], b"SECRET" in jpeg) == (1, b"\xff\xd8", False)


def test_names_are_links_but_everyday_words_are_not():
    page = page_of(
        "Taldry hires two dock raiders, and a Raider from the town. One guard sleeps. "
        "Ask Ash Verrow, or the Guard.\n\n"
        "**Vess Taldry.** All stats are 3D. Move: 10.\n\n**Dock Raider.** All stats are 2D. Move: 10.\n\n"
        "**Guard.** All stats are 2D+1. Move: 10."
    )
    assert re.findall(r'data-sheet="\w+">([^<]+)<', page) == ["Taldry", "dock raiders", "Ash Verrow", "Guard"]


def test_a_stat_block_offers_a_fight_with_as_many_as_the_book_says():
    assert re.findall(r"&count=(\d+)", page_of("**4 Salt Raiders.** All stats are 2D. Move: 10.")) == ["4"]


def test_a_check_is_a_button_with_each_characters_chance():
    page = page_of("It takes a Moderate **search** roll.")
    assert re.search(r'formaction="/books/\w+/calls\?check=11"', page)
    assert "Ash Verrow 30%" in re.sub("<[^>]*>", "", page)


@pytest.mark.parametrize("name", ["book.md", "book.txt", "book.wiki"])
@pytest.mark.parametrize(
    "text",
    [
        "<script>go()</script> does 3D damage",
        "[3D damage](http://site.example/3D 'does 4D damage') ![3D damage](x)",
        '```3D damage" onclick="go()\nHull: 3D\n```',
        "| a | Damage |\n|:-:|--:|\n| <u> | 3D |",
        "a\t<x>\n&lt;x&gt; &#x3c;x> <http://site.example>",
    ],
)
def test_a_books_own_markup_stays_text(text, name):
    page = page_of(f"Notes\n\n{text}", name)
    tags = set(re.findall(r"<(\w+)", page))
    assert tags <= {"h2", "p", "br", "span", "button", "div", "table", "tr", "th", "td"}
    assert not re.search(r' (?:onclick|href|src)="', page)


@pytest.mark.parametrize("between", [" ", "\n", "\n\n", "\n\n# Fall\n\n"])
def test_long_text_is_cut_into_pages_that_lose_nothing(between):
    text = f"It has a hull of Hull: 3D, and so on.{between}" * 1200
    pages = pages_of(text)
    shown = re.sub(r"<button [^<>]*data-extra[^<>]*>[^<>]*|<[^>]*>", "", "".join(pages))
    assert len(pages) > 2
    assert re.sub(r"\s", "", html.unescape(shown)) == re.sub(r"[\s#]", "", convert_text(text).text)


def test_a_passage_holds_nothing_from_around_it_and_its_signs_stay_text():
    text = "Secret before.\n\n## The door\n\nIt has **Hull: 4D** and a <x>_mark. Secret after.\n"
    converted = convert(text)
    blocks = show_blocks(
        converted.structure, converted.findings, (text.index("##"), text.index(" Secret after"))
    )
    assert as_markdown(blocks) == "### The door\n\nIt has **Hull: 9** and a \\<x\\>\\_mark."


def test_a_correction_that_no_longer_finds_its_code_is_reported():
    convert("Hull: 4D")
    (warning,) = jobs.convert(Book("book.md", "file", {"gone": "5D"})).warnings
    assert "1 of your corrections no longer find their numbers (5D)" in warning
