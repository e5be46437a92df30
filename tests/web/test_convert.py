"""The plain page that only converts."""

import json
import re

import pytest
from playwright.sync_api import expect

from swodes.library.records import Book
from swodes.library.store import Library
from swodes.table.books.service import BookService
from tests.documents.samples import unzipped
from tests.web.live import LiveTable
from tests.web.live_pages import button, link
from tests.web.test_books import BOOK, FOUNDRY, pdf, upload
from tests.web.test_books_in_browser import choose


@pytest.fixture
def live(tmp_path):
    table = LiveTable(tmp_path / "Converted books.swodes", library=Library.beside(tmp_path))
    yield table
    table.stop()


def test_all_files_come_in_one_zip_under_safe_names_that_differ(live, gm):
    assert "No converted file" in gm.get("/convert/download").text
    for dice, name in enumerate(("trap.txt", "Trap.txt", "../trap.txt"), 3):
        upload(live, gm, f"A fall does {dice}D damage.", name)
    assert unzipped(gm.get("/convert/download").content) == {
        "trap.swodes.txt": b"A fall does 6 damage.",
        "Trap (2).swodes.txt": b"A fall does 9 damage.",
        "-trap.swodes.txt": b"A fall does 13 damage.",
    }


def test_warnings_and_what_is_left_out_come_before_the_zip(live, gm, monkeypatch):
    book, run = upload(live, gm, BOOK, "flats.md"), BookService.run
    upload(live, gm, json.dumps(FOUNDRY), "droid.json")
    upload(live, gm, pdf(encrypt="sesame"), "locked.pdf")

    async def run_with_a_warning(*arguments):
        return (*(await run(*arguments))[:2], ["One code was kept."])

    monkeypatch.setattr(BookService, "run", run_with_a_warning)
    page = gm.get("/convert/download").text
    for words in ("flats.swodes.md: One code was kept.", "droid.json is left out", "locked.pdf is not ready"):
        assert words in page
    assert list(unzipped(gm.get("/convert/download?anyway=1").content)) == ["flats.swodes.md"]
    assert re.search("(?s)One code was kept.*Back to your files", gm.get(f"/convert/{book}/download").text)


def test_only_the_apps_own_list_can_be_cleared(live, gm, tmp_path):
    books = [upload(live, gm, BOOK, "flats.md"), upload(live, gm, "Hull: 3D", "ship.txt")]
    gm.post("/convert/clear", data={"book": books}).raise_for_status()
    assert (live.campaign.state.all(Book), live.campaign.state.cast, len(live.library.books())) == ({}, {}, 2)
    game = LiveTable(tmp_path / "Friday.swodes", library=live.library)
    try:
        own = game.client(game.gm_secret)
        book = upload(game, own, BOOK, "flats.md")
        assert "Clear" not in own.get("/convert").text
        assert "belong to a campaign" in own.post("/convert/clear", data={"book": book}).text
    finally:
        game.stop()


def test_a_file_is_dropped_unlocked_checked_and_downloaded_with_no_table_in_sight(live, open_page):
    page = open_page(live.gm_secret, "/convert", phone=True)
    choose(page, "gizmo.pdf", pdf(["The gizmo is rated 3D."], encrypt="sesame"))
    page.get_by_label("Its password").fill("sesame")
    button(page, "Open it").click()
    page.get_by_role("link", name="1 to check").click()
    page.get_by_role("button", name="Level").click()
    expect(page.locator("#doubts")).to_have_text("✓ No doubts")
    expect(page).to_have_url(re.compile(r"/convert/\w+/review"))
    expect(page.locator("nav, #dock, #notices")).to_have_count(0)
    link(page, "Done").click()
    with page.expect_download() as download:
        link(page, "Download Gizmo").click()
    assert download.value.suggested_filename == "gizmo.swodes.pdf"
    expect(page.locator("nav, #dock, #notices")).to_have_count(0)
