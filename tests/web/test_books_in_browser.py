"""Books in a real browser: adding, reading, finding, and using what is on the page."""

import re

import pytest
from playwright.sync_api import expect

from swodes.documents import ocr
from swodes.library.records import Book
from swodes.library.store import Library
from tests.documents.pdf.making import column, make
from tests.documents.pdf.test_scans import scan
from tests.table.party import character
from tests.web.live import LiveTable
from tests.web.live_pages import button, from_menu, latest, link
from tests.web.test_books import BOOK, named, pdf, upload

FILLER = f"{'The salt goes on for ever, and the wind goes with it. ' * 20}\n\n" * 14
LONG = f"""# The road

{FILLER}## The gate

{FILLER}The wall gives +1D to climbing. The wait is 1D/2 days. The old map simply says 5D.

Finding the latch takes a Moderate search roll. Inside, a Twi’lek watches for Salt Raiders.

**4 Salt Raiders.** All stats are 2D except: blaster 3D+2, dodge lD. Move: 10.

{FILLER}"""


def choose(page, name, data):
    page.locator("#file").set_input_files({"name": name, "mimeType": "", "buffer": data})


def test_a_bonus_joins_the_next_roll_once_and_an_amount_leaves_it_waiting(live, open_page, gm):
    page = open_page(live.gm_secret, f"/books/{upload(live, gm, LONG, 'road.md')}?find=wall")
    button(page, "Add +4 to the next roll").dblclick()
    page.locator(".prose .amount").click()
    expect(latest(page)).to_contain_text(re.compile(r"1D ?/ ?2"))
    expect(page.locator("#tray [name=modifier]")).to_have_value("+4")


@pytest.mark.parametrize("name", ["map.txt", "map.pdf"])
def test_one_tap_changes_an_inferred_numbers_kind_where_it_stands(live, open_page, gm, name):
    line = "The old map simply says 5D."
    book = upload(live, gm, pdf([line]) if name.endswith("pdf") else line, name)
    page = open_page(live.gm_secret, f"/books/{book}")
    for kind, becomes in (
        ("a bonus", "Add +18 to the next roll"),
        ("a random amount", "Roll 5D"),
        ("a level", "Roll 13"),
    ):
        button(page, f"Printed 5D. Make it {kind}").press("Enter")
        expect(button(page, becomes)).to_be_visible()
    expect(page.locator(".original")).to_have_text(
        "" if name.endswith("pdf") else "5D"
    )  # a PDF has it drawn in
    button(page, "Roll 13").click()
    expect(latest(page)).to_contain_text("Level +13")


def test_a_check_a_name_and_a_stat_block_are_used_from_the_page(live, open_page, gm):
    phone = open_page(live.seat("Pat", live.add(character())), phone=True)
    page = open_page(live.gm_secret, f"/books/{upload(live, gm, LONG, 'road.md')}?find=latch")
    button(page, "Call for Moderate search roll").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Ash Verrow 30%")
    button(page, "Call for Moderate search roll").click()
    expect(phone.locator("#notices")).to_contain_text("search")
    link(page, "Salt Raiders").first.press("Enter")
    expect(page.locator("#beside")).to_be_focused()
    notices, bar = (page.locator(part).bounding_box() for part in ("#notices", "#book-bar"))
    assert bar["y"] + bar["height"] < notices["y"] < page.viewport_size["height"]
    expect(link(page, "Salt Raiders").first).to_be_in_viewport()
    page.locator("#beside").get_by_role("button", name=re.compile("^Blaster")).press("Enter")
    expect(latest(page)).to_contain_text("Salt Raiders Blaster")
    page.keyboard.press("Escape")
    expect(page.locator("#beside")).to_be_hidden()
    expect(link(page, "Salt Raiders").first).to_be_focused()
    button(page, "Fight ×4 Salt Raiders").press("Enter")
    expect(page).to_have_url(re.compile("/fight$"))
    expect(page.locator("main")).to_contain_text("Salt Raiders 4")


def test_find_search_the_contents_and_a_sheets_links_all_land_on_their_place(live, open_page, gm):
    book = upload(live, gm, LONG, "road.md")
    page = open_page(live.gm_secret, f"/books/{book}")
    page.keyboard.press("f")
    page.keyboard.type("salt raiders\n")
    for number in (1, 2):
        expect(page.locator("#hits summary")).to_have_text(f"{number} of 2")
        expect(page.locator("mark.current")).to_be_in_viewport()
        page.keyboard.press("n")
    expect(page.locator("#hits summary")).to_have_text("1 of 2")
    link(page, "The gate").click()
    expect(page.get_by_role("heading", name="The gate")).to_be_in_viewport()
    page.goto("/odds")
    page.keyboard.press("/")
    page.keyboard.type("twi'le")
    expect(page.locator("#search-dialog .results:not([aria-busy]) mark")).to_have_text("Twi’le")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("mark.current")).to_be_in_viewport()
    sheet = f"/cast/{named(live, 'Salt Raiders')}"
    page.goto(sheet)
    link(page, "The road").click()
    expect(page.locator(".prose .marked")).to_be_in_viewport()
    expect(page.locator(".prose .marked")).to_contain_text("All stats")
    page.goto(sheet)
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".change")).to_contain_text("lD")  # and not the map's doubt, which comes first
    expect(page.locator("#doubts")).to_have_text("? 1 to check")


def test_search_keys_wait_for_the_results_of_all_that_was_typed(live, open_page, gm):
    upload(live, gm, LONG, "road.md")
    page = open_page(live.gm_secret, "/odds")
    page.keyboard.press("/")
    page.keyboard.type("t")
    expect(page.locator("#search-dialog .results:not([aria-busy]) a").first).to_be_visible()
    page.evaluate("""() => {
        const [ask, held] = [fetch, new Promise((resolve) => (window.answer = resolve))];
        window.fetch = (...request) => held.then(() => ask(...request));
    }""")
    page.keyboard.type("wi'le")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.evaluate("answer()")
    expect(page.locator("mark.current")).to_have_text("Twi’le")


def test_back_turns_the_page_back_and_then_leaves_the_book(live, open_page, gm):
    upload(live, gm, LONG, "road.md")
    page = open_page(live.gm_secret, "/books")
    link(page, "The road").click()
    link(page, "Next page").click()
    expect(page.get_by_label("Page", exact=True)).to_have_value("2")
    page.go_back()
    expect(page.get_by_label("Page", exact=True)).to_have_value("1")
    page.go_back()
    expect(page.get_by_role("heading", name="Books")).to_be_visible()


def test_a_password_is_for_one_file_a_title_is_kept_and_a_book_is_added_once(live, open_page):
    page = open_page(live.gm_secret, "/books")
    page.get_by_text("Options for the next file").click()
    page.get_by_label("PDF password").fill("sesame")
    choose(page, "locked.pdf", pdf(encrypt="sesame"))
    expect(page.get_by_role("heading", name="Locked")).to_be_visible()
    expect(page.get_by_label("PDF password")).to_have_value("")
    page.get_by_text("Paste text instead").click()
    for shown in (page.get_by_role("heading", name="Guards 1/2"), page.get_by_text("is already there")):
        page.get_by_label("Title").fill("Guards 1/2")
        page.locator("#paste textarea").fill(BOOK)
        button(page, "Convert it").press("Enter")
        expect(shown).to_be_visible()
    passwords = [live.campaign.store.settings.get(f"password {key}") for key in live.campaign.state.all(Book)]
    assert passwords == ["sesame", None]
    button(page, "More for Guards 1/2").click()
    page.get_by_role("link", name="Remove Guards 1/2").click()
    button(page, "Remove the book").click()
    expect(page.get_by_role("heading", name="Books")).to_be_visible()
    assert not live.campaign.state.cast


def test_a_two_column_pdf_gives_each_column_its_own_cast_buttons_and_text(live, open_page):
    def columns(canvas):
        for x, name, strength in ((40, "Dock Hand", "2D"), (280, "Pit Boss", "4D")):
            column(canvas, [name], x, 340, "Helvetica-Bold", 13)
            column(
                canvas,
                [
                    "DEXTERITY 3D",
                    "Blaster 3D+1, dodge 3D+2",
                    "PERCEPTION 2D+1",
                    f"STRENGTH {strength}",
                    "Move: 10",
                ],
                x,
            )
            column(
                canvas,
                [
                    "He keeps to himself, and takes no side",
                    "in any quarrel that does not pay him",
                    "more than his wages for the week.",
                ],
                x,
                240,
            )

    page = open_page(live.gm_secret, "/books")
    choose(page, "dock.pdf", make(columns))
    page.locator("article h2 a").click()
    expect(button(page, "Roll 9")).to_have_attribute("style", re.compile("left"))
    leaf = page.locator(".leaf").bounding_box()
    for control, side in (("Roll 2", 0), ("Roll 9", 1), ("Fight Dock Hand", 0), ("Fight Pit Boss", 1)):
        assert (button(page, control).bounding_box()["x"] - leaf["x"]) // (leaf["width"] / 2) == side
    button(page, "Roll 9").click()
    expect(latest(page)).to_contain_text("Level +9")
    link(page, "Pit Boss").click()
    expect(page.locator("#beside")).to_contain_text(re.compile(r"Strength\s*9"))
    from_menu(page, "As text", "#book-menu")
    expect(page.locator(".prose")).to_contain_text(
        re.compile("Dock Hand.*STRENGTH 2.*Pit Boss.*STRENGTH 9", re.DOTALL)
    )


def test_a_scan_is_offered_ocr_and_then_plays_like_any_book(live, open_page):
    if not ocr.is_available():
        pytest.skip("It needs OCR.")
    page = open_page(live.gm_secret, "/books")
    lines = ["Gate Guard", "DEXTERITY 3D", "Blaster 5D", "PERCEPTION 2D", "STRENGTH 2D+2", "Move: 10"]
    choose(page, "scan.pdf", make(scan(lines)))
    page.get_by_role("button", name="with OCR").click()
    expect(page.get_by_text("1 in its cast")).to_be_attached(timeout=120_000)
    expect(page.get_by_role("button", name="with OCR")).to_be_hidden()
    page.locator("article h2 a").click()
    button(page, "Roll 13").click()
    expect(latest(page)).to_contain_text("Level +13")
    assert len(live.campaign.state.all(Book)) == 1


def test_leaving_the_page_during_a_drop_loses_no_book(live, open_page):
    page = open_page(live.gm_secret, "/books")
    page.route("**/books?*", lambda route: route.abort())
    texts = {f"{number}.txt": f"Trap {number} does 3D damage." for number in range(3)}
    files = [{"name": name, "mimeType": "", "buffer": text.encode()} for name, text in texts.items()]
    page.locator("#file").set_input_files(files)
    expect(page.locator("#sending")).to_contain_text("Sending 0.txt, and 2 more")
    page.wait_for_function("() => dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    page.goto("/odds")
    expect(page.locator("#sending")).to_contain_text("Sending 0.txt, and 2 more")
    page.unroute("**/books?*")
    expect(page.locator("#sending")).to_be_hidden()
    page.goto("/books")
    expect(page.locator("article h2")).to_have_text(["2", "1", "0"])
    expect(page.get_by_text("already there")).to_have_count(0)


def test_a_tick_adds_a_book_of_the_library(open_page, tmp_path):
    first, second = (LiveTable(tmp_path / name, library=Library.beside(tmp_path)) for name in "ab")
    try:
        upload(first, first.client(first.gm_secret), BOOK, "flats.md")
        page = open_page(second.gm_secret, "/books", url=second.url, cookie=second.table.cookie)
        page.get_by_role("checkbox", name="Salt Flats").click()
        expect(page.locator("article h2")).to_have_text("Salt Flats")
        expect(page.get_by_role("checkbox", name="Salt Flats")).to_be_disabled()
    finally:
        first.stop()
        second.stop()
