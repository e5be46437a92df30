"""The shelf: titles, covers, and what stays in view."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from swodes.library.records import Book
from swodes.library.store import Library
from swodes.library.worker import Worker
from swodes.table.books.records import BookSummary
from tests.web.live import LiveTable
from tests.web.live_pages import button, link
from tests.web.test_books import BOOK, finding_ids, pdf, restart, upload
from tests.web.test_books_in_browser import FILLER, choose


@pytest.fixture
def live(tmp_path):
    table = LiveTable(tmp_path / "Test.swodes", library=Library.beside(tmp_path))
    yield table
    table.stop()


def title(live, book):
    live.settle()
    return live.campaign.state.get(Book, book).title


def rename(gm, book, new):
    gm.post(f"/books/{book}/rename", data={"title": new}).raise_for_status()


def test_a_new_title_is_shown_and_found_and_leaves_the_file_as_it_is(live, gm):
    book = upload(live, gm, BOOK, "flats.md")
    assert title(live, book) == "Salt Flats"
    rename(gm, book, " <u>Dune</u>\n run.pdf ")
    for path in ("/books", f"/books/{book}/review", "/search?q=guard", f"/books/{book}/remove"):
        assert "&lt;u&gt;Dune&lt;/u&gt; run.pdf" in gm.get(path).text, path
    for words in ("dune", "flats.md"):
        assert f'href="/books/{book}"' in gm.get(f"/search?q={words}&part=short").text
    converted, original = (gm.get(f"/books/{book}/{which}") for which in ("download", "original"))
    assert converted.headers["content-disposition"].endswith("run.pdf.swodes.md")
    assert "STRENGTH 4" in converted.text
    assert original.headers["content-disposition"].endswith("''flats.md")
    assert "100 letters" in gm.post(f"/books/{book}/rename", data={"title": "x" * 101}).text
    rename(gm, book, "")
    assert title(live, book) == "Salt Flats"


def test_a_rename_is_undone_alone_and_the_library_follows(live, gm):
    book = upload(live, gm, BOOK, "flats.md")
    rename(gm, book, "Dune Run")
    renaming = live.call(live.campaign.last_action)
    assert [entry.book.title for entry in live.library.books()] == ["Dune Run"]
    gm.post(f"/books/{book}/fix", data={"at": finding_ids(live, book)["4D"], "fix": "5D"}).raise_for_status()
    gm.post("/undo?alone=1", data={"number": renaming.number}).raise_for_status()
    assert (title(live, book), len(live.campaign.state.get(Book, book).fixes)) == ("Salt Flats", 1)
    assert [entry.book.title for entry in live.library.books()] == ["Salt Flats"]


def test_a_title_outlasts_a_new_reading_a_removal_and_an_edit(live, gm):
    book = upload(live, gm, BOOK, "flats.md")
    rename(gm, book, "Dune Run")
    live.do(lambda act: act.put(book, BookSummary("of an older swodes")))
    assert title(live, book) == "Dune Run"
    assert live.campaign.state.get(BookSummary, book).codes == 7
    gm.post(f"/books/{book}/remove").raise_for_status()
    assert title(live, upload(live, gm, BOOK, "again.md")) == "Dune Run"
    typed = {"id": "one", "base": BOOK, "text": BOOK.replace("Salt Flats", "Salt Pans")}
    gm.post(f"/books/{book}/draft", json=typed).raise_for_status()
    gm.post(f"/books/{book}/finish").raise_for_status()
    assert title(live, book) == "Dune Run"
    rename(gm, book, "")
    assert title(live, book) == "Salt Pans"


def test_a_book_from_before_titles_gets_one_when_it_is_read_again(live, gm):
    book = upload(live, gm, BOOK, "flats.md")
    older = Book("flats.md", live.campaign.state.get(Book, book).file)
    live.do(lambda act: [act.put(book, record) for record in (older, BookSummary("of an older swodes"))])
    assert title(live, book) == "Salt Flats"


def test_a_cover_is_drawn_once_in_the_background_and_only_for_the_gm(live, gm, monkeypatch):
    text = upload(live, gm, BOOK, "flats.md")
    book = upload(live, gm, pdf(encrypt="sesame"), "fall.pdf", password="sesame")
    address = f"/books/{book}/cover"
    assert address not in gm.get("/books").text
    live.settle()
    assert Image.open(io.BytesIO(gm.get(address).content)).width == 240
    assert gm.get(f"/books/{text}/cover").status_code == 400
    assert live.client(live.seat("Pat")).get(address).status_code == 403
    monkeypatch.delattr(Worker, "run")
    page = restart(live).get("/books").text
    assert (address in page, page.count("book-cover plain")) == (True, 1)


def stock(live, gm, count):
    for number in range(count):
        text = f"# The Long and Winding Salt Road of Caravan {number}\n\nThe gizmo is rated 3D."
        gm.post("/books", params={"name": f"{number}.md"}, content=text).raise_for_status()
    live.settle()


def test_twelve_books_fit_and_an_error_is_in_view_wherever_the_page_is(live, gm, open_page):
    stock(live, gm, 12)
    expect(open_page(live.gm_secret, "/books").locator("article").last).to_be_in_viewport(ratio=1)
    page = open_page(live.gm_secret, "/books", phone=True)
    page.locator("article").last.scroll_into_view_if_needed()
    choose(page, "cut.pdf", pdf()[:200])
    expect(page.locator("#arrivals .bad")).to_be_in_viewport(ratio=1)
    expect(page.locator("#adding")).not_to_be_in_viewport()
    page.route("**/books?*", lambda route: route.abort())
    choose(page, "slow.txt", b"A fall does 3D damage.")
    expect(page.locator("#sending")).to_be_in_viewport(ratio=1)
    page.unroute("**/books?*")
    expect(page.locator("#sending")).to_be_hidden()


def test_a_book_is_renamed_from_its_card_and_a_tap_on_its_cover_reads_it(live, gm, open_page):
    upload(live, gm, BOOK, "flats.md")
    page = open_page(live.gm_secret, "/books", phone=True)
    button(page, "More for Salt Flats").click()
    page.get_by_label("New name of Salt Flats").fill("Dune Run")
    page.keyboard.press("Enter")
    expect(link(page, "Dune Run")).to_be_visible()
    expect(page.locator(".book-more")).to_be_hidden()
    page.locator(".book-front").click(position={"x": 40, "y": 60})
    expect(page.locator("#book")).to_contain_text("Gate Guard")


@pytest.mark.parametrize("phone", [False, True])
def test_reviews_count_stays_in_view(live, gm, open_page, phone):
    text = f"{FILLER[:6000]}\n\nThe gizmo is rated 3D.\n\nThe old map simply says 5D.\n\n{FILLER[:3000]}"
    page = open_page(live.gm_secret, f"/books/{upload(live, gm, text, 'road.md')}/review", phone=phone)
    for left in ("? 2 to check", "? 1 to check", "✓ No doubts"):
        expect(page.locator("#doubts")).to_have_text(left)
        expect(page.locator(".found.current").last).to_be_in_viewport()
        expect(page.locator("#doubts")).to_be_in_viewport(ratio=1)
        if "to check" in left:  # closing a page just as it goes on to another can hang the browser
            page.keyboard.press("l")
