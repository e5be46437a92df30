"""Reviewing a scan whose two readings differ."""

import io
from dataclasses import replace

import pytest
from PIL import Image
from playwright.sync_api import expect

from swodes.books.convert import read_book
from swodes.library.jobs import Box
from swodes.library.records import Book
from swodes.library.review import choices_for, cutting_around
from tests.documents.pdf.making import make
from tests.documents.pdf.test_scans import scan
from tests.table.party import character
from tests.web.live_pages import button
from tests.web.test_books import upload

PRINTED = ["Hull: 3D+1", "Shields: 2D", "Damage: 5D", "", "It is rated 4D by the makers."]
MISREAD = ["Hull: 8D+1", "Shields: 2D", "Damage: 6D", "", "It is rated 4D by the makers."]


@pytest.fixture
def review(live, gm):
    """The id of a scan that its layer misreads, and the address of the review of each of its codes."""
    data = make(scan(PRINTED, MISREAD))
    book = upload(live, gm, data, "scan.pdf")
    return book, [f"/books/{book}/review?at={each.id}" for each in read_book(data, "scan.pdf").findings]


@pytest.mark.parametrize("phone", [False, True])
def test_one_key_or_tap_picks_a_reading_and_goes_to_the_next_doubt(live, open_page, review, phone):
    book, (hull, *_) = review
    page = open_page(live.gm_secret, hull, phone=phone)
    expect(page.locator(".readings button")).to_have_text(["3D+1 1", "8D+1 2"])
    page.wait_for_function("() => document.querySelector('.cutting img').naturalWidth")
    expect(page.locator(".cutting img")).to_be_in_viewport(ratio=1)
    expect(button(page, "It says 8D+1")).to_be_in_viewport(ratio=1)
    button(page, "It says 8D+1").click() if phone else page.keyboard.press("2")
    expect(page.locator(".change")).not_to_contain_text("D+1")
    expect(page.locator(".judge")).to_contain_text("Doubtful")
    assert list(live.campaign.state.get(Book, book).fixes.values()) == ["8D+1"]


def test_picking_a_reading_that_is_no_code_leaves_the_print(live, gm, open_page):
    book = upload(live, gm, make(scan(["Hull: 3D", "Shields: 20"], ["Hull: 3D", "Shields: 2D"])), "scan.pdf")
    page = open_page(live.gm_secret, f"/books/{book}/review")
    choice = page.locator(".readings button", has_text="No code: leave as printed")
    expect(choice).to_contain_text("20")
    page.keyboard.press(choice.locator("kbd").inner_text())
    expect(page.locator("#doubts")).to_contain_text("No doubts")
    assert list(live.campaign.state.get(Book, book).fixes.values()) == ["ignore"]


def test_a_doubt_is_the_only_framed_number_on_a_page(live, open_page, review):
    page = open_page(live.gm_secret, f"/books/{review[0]}")
    certain, doubt = (
        page.locator(".leaf .number:not(.doubt)").first,
        page.locator(".leaf .number.doubt").first,
    )
    expect(certain).to_have_css("border-top-color", "rgba(0, 0, 0, 0)")
    expect(certain).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(doubt).to_have_css("border-top-width", "2px")
    certain.hover()
    expect(certain).not_to_have_css("border-top-color", "rgba(0, 0, 0, 0)")


def test_only_the_gm_sees_the_ink_and_only_where_the_readings_differ(live, gm, open_page, review):
    _, (hull, shields, *_) = review
    assert 'class="cutting"' in gm.get(hull).text
    assert 'class="readings"' not in gm.get(shields).text
    ink = hull.replace("/review", "/ink")
    picture = Image.open(io.BytesIO(gm.get(ink).content)).convert("L")
    assert picture.width > 1000
    assert picture.getextrema()[0] < 80
    assert gm.get(f"{ink}&line=1").is_client_error
    player = open_page(live.seat("Pat", live.add(character())))
    assert player.evaluate("address => fetch(address).then(answer => answer.status)", ink) == 403


@pytest.mark.parametrize(
    ("line", "readings", "values"),
    [
        ("Hull: 3D", ("3D", "8D+1"), [6, 24]),
        ("Hull: 3D", ("3D", "30"), [6, None]),
        ("Shields: +1D", ("1D", "-1D"), [4, -4]),
        ("Character Points: 5", ("5", "8"), [15, 24]),
    ],
)
def test_a_reading_is_converted_as_if_it_were_printed(line, readings, values):
    (finding,) = read_book(line.encode(), "a.txt").findings
    fixes = [choice.fix for choice in choices_for(replace(finding, readings=readings))]
    picked = [read_book(line.encode(), "a.txt", fixes={finding.id: fix}).findings[0] for fix in fixes]
    assert [each.value for each in picked] == values


@pytest.mark.parametrize(
    "box", [Box(0.4, 0.5, 0.05, 0.01), Box(0, 0, 0.05, 0.01), Box(0.95, 0.99, 0.05, 0.01)]
)
def test_a_cutting_stays_on_its_page_and_marks_its_code(box):
    region, mark, _ = cutting_around(box, (600, 800))
    assert min(region) >= 0
    assert max(region.left + region.width, region.top + region.height) <= 1
    assert region.left + mark.left * region.width == pytest.approx(box.left)
    assert region.top + (mark.top + mark.height) * region.height == pytest.approx(box.top + box.height)
