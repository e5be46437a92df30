"""Books at the table: upload, review, correction, reading and download."""

import html
import io
import re

import pytest
from reportlab.pdfgen.canvas import Canvas

from swodes import convert_text
from swodes.table.book_service import jobs
from swodes.table.book_service.jobs import Reading
from swodes.table.commands.books import joined_fix
from swodes.table.commands.editing import FieldPath, edit_field
from swodes.table.records.books import Book
from swodes.web.routes.books import book_html

BOOK = """# Salt Flats

The guard carries 2D x 100 credits. The wall gives +1D cover, and a fall does 3D damage.

Gate Guard
DEXTERITY 3D
Blaster 4D
PERCEPTION 2D
STRENGTH 2D+2
Move: 10
"""


def upload(live, gm, data, name, **options):
    gm.post("/books", params={"name": name, **options}, content=data).raise_for_status()
    live.settle()
    return max(live.campaign.state.all(Book), default=None)


def pdf(**options):
    made = io.BytesIO()
    canvas = Canvas(made, **options)
    for line in ("Nothing here.", "A fall does 5D damage."):
        canvas.drawString(72, 700, line)
        canvas.showPage()
    canvas.save()
    return made.getvalue()


def page_of(text, markdown=True):
    findings = tuple(convert_text(text).findings)
    return str(book_html.converted_page(Reading(text, findings, ((0, len(text)),), markdown=markdown), 1))


def test_a_correction_reaches_the_download_and_the_cast_and_survives_a_restart(live, gm):
    book = upload(live, gm, BOOK.replace("\n", "\r\n").encode("utf-16"), "flats.md")
    (guard,) = live.campaign.state.cast
    live.do(edit_field, guard, FieldPath("statistics.perception"), "4")
    found = {
        finding.original: finding.id for finding in live.call(live.table.book_service.reading, book).findings
    }
    assert gm.post(f"/books/{book}/fix", data={"at": found["2D+2"], "fix": "maybe"}).status_code == 400
    gm.post(f"/books/{book}/fix", data={"at": found["2D+2"], "fix": "3D+2"}).raise_for_status()
    assert live.campaign.state.character(guard).statistics == {"dexterity": 6, "perception": 4, "strength": 8}
    live.stop()
    live.start()
    gm = live.client(live.gm_secret)
    assert "Opening the book" in gm.get(f"/books/{book}").text
    answer = gm.get(f"/books/{book}/download")
    assert "STRENGTH 8\r\n" in answer.content.decode("utf-16")
    assert "flats.swodes.md" in answer.headers["content-disposition"]
    gm.post("/undo")
    assert "STRENGTH 4\r\n" in gm.get(f"/books/{book}/download").content.decode("utf-16")
    assert live.campaign.state.character(guard).statistics["strength"] == 4


def test_a_pdf_is_read_as_its_own_pages_and_a_locked_one_asks_for_its_password(live, gm):
    assert upload(live, gm, pdf(encrypt="open sesame"), "locked.pdf") is None
    assert re.search(r"locked\.pdf.*password", gm.get("/books").text)
    book = upload(live, gm, pdf(encrypt="open sesame"), "locked.pdf", password="open sesame")
    assert "data-box" not in gm.get(f"/books/{book}?page=1").text
    assert re.search(
        r'name="level" value="13"[^>]* data-box="0\.\d+ 0\.1', gm.get(f"/books/{book}?page=2").text
    )
    assert "Page 2" in gm.get(f"/books/{book}?find=FALL").text
    assert "data-box" in gm.get(f"/books/{book}/review").text
    pictures = {gm.get(f"/books/{book}/picture?page=2&original={side}").content for side in (0, 1)}
    assert [picture[:2] for picture in pictures] == [b"\xff\xd8"] * 2
    assert gm.get(f"/books/{book}?page=3").status_code == 400


def test_an_uploaded_page_is_never_served_as_markup(live, gm):
    page = b"<html><body><p>Hull: 3D &lt;i&gt;<script>go()</script><img src=x onerror=go()></p></body></html>"
    book = upload(live, gm, page, '<b>"ship".html')
    for path in ("/", "/books", f"/books/{book}", f"/books/{book}/review"):
        assert not re.search(r'<script>go|onerror|<i>|<b>"', gm.get(path).text), path
    headers = gm.get(f"/books/{book}/download").headers
    assert headers["content-type"] == "application/octet-stream"
    assert headers["content-disposition"].startswith("attachment")


def test_a_bad_file_is_explained_and_a_retried_upload_is_one_book(live, gm):
    upload(live, gm, pdf()[:200], "cut.pdf")
    assert re.search(r"notice bad.*cut\.pdf", gm.get("/books").text, re.DOTALL)
    gm.headers["X-Request-Id"] = "same"
    for _ in range(2):
        upload(live, gm, BOOK, "flats.md")
    assert len(live.campaign.state.all(Book)) == len(live.campaign.state.cast) == 1


@pytest.mark.parametrize(
    ("earlier", "fix", "joined"),
    [
        ("8D+1", "bonus", "bonus:8D+1"),
        ("bonus", "8D+1", "bonus:8D+1"),
        ("bonus:8D+1", "level", "level:8D+1"),
        ("level", "-1D", "-1D"),
        ("ignore", "level", "level"),
        ("11", "bonus", "bonus"),
        ("level:4D", "", ""),
    ],
)
def test_a_kind_and_a_code_are_set_one_after_the_other(earlier, fix, joined):
    assert joined_fix(earlier, fix) == joined


@pytest.mark.parametrize(
    ("printed", "rolled"),
    [
        ("It pays 1D x 100 + 500 credits.", "1D x 100 + 500"),
        ("It pays (1D+2) x 1,000 credits.", "(1D+2) x 1,000"),
        ("It costs 100 x 2D credits.", "2D x 100"),
        ("Wait 2D x 1.5 hours.", "2D"),
    ],
)
def test_an_amount_takes_in_what_multiplies_it(printed, rolled):
    assert f'name="amount" value="{rolled}"' in page_of(printed)


def test_a_penalty_in_words_is_taken_off_the_next_roll():
    assert 'data-bonus="-4"' in page_of("He takes a 1D penalty to dodge.")


def test_markdown_is_formatted_and_its_numbers_are_buttons():
    page = page_of(BOOK)
    assert "<h1>Salt Flats</h1>" in page
    assert "Gate Guard<br" in page
    assert 'name="amount" value="2D x 100"' in page
    assert 'data-bonus="+4"' in page
    assert 'name="level" value="6"' in page


@pytest.mark.parametrize("markdown", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        "<script>go()</script> does 3D damage",
        "[3D damage](http://site.example/3D 'does 4D damage') ![3D damage](x)",
        '```3D damage" onclick="go()\nHull: 3D\n```',
        "| a | Damage |\n|:-:|--:|\n| <b> | 3D |",
        "a\t<b>\n\ufdd099\ufdd1 &#xFDD0;7&#xFDD1; <http://site.example>",
    ],
)
def test_a_books_own_markup_stays_text(text, markdown):
    without_buttons = re.sub(
        r'<button (?:[-a-z]+="[^"<>]*" ?)+>|</button>|<sup [^<>]*>', "", page_of(text, markdown)
    )
    tags = set(re.findall(r"<([^/>][^>]*)>", without_buttons))
    assert tags <= {"p", 'p class="line"', "pre", "br /", "table", "thead", "tbody", "tr", "th", "td"}


def test_long_text_is_cut_into_pages_that_lose_nothing():
    text = "A fall does 3D damage, and " * 3000
    reading = Reading(text, tuple(convert_text(text).findings), jobs._text_pages(text))
    pages = range(1, len(reading.pages) + 1)
    shown = "".join(
        html.unescape(re.sub("<[^>]*>", "", book_html.converted_page(reading, page))) for page in pages
    )
    assert len(pages) > 3
    assert shown == convert_text(text).text
