"""Handouts, notes and evenings through the pages, with a GM's screen and two phones."""

import io

import pypdfium2
import pytest
import typst
from PIL import Image
from playwright.sync_api import expect

from swodes.library.records import Book
from swodes.table.core.seat import Seat
from swodes.table.journal.commands import add_note
from swodes.table.journal.records import Handout, Note
from tests.table.party import character

BOOK = """# The Vault

The door hums. A fall does 3D damage. Behind it waits the zqtraitor.

## The Stair

A Moderate sneak roll passes the guard.

**Door Guard.** All stats are 2D except: blaster 4D. Move: 10.
"""
PAGE = b"""#set page(width: 200pt, height: 200pt, margin: 0pt)
#place(rect(width: 100%, height: 50%, fill: rgb(0, 0, 255)))
#place(bottom, rect(width: 100%, height: 50%, fill: rgb(255, 0, 0))[Hull: 4D])"""


def add_book(live, gm, name="vault.md", content=BOOK):
    gm.post(f"/books?name={name}", content=content).raise_for_status()
    live.settle()
    return max(live.campaign.state.all(Book))


@pytest.fixture
def pat(live):
    return live.seat("Pat", live.add(character()))


def test_selected_words_reach_one_phone_and_can_be_taken_back(live, gm, pat, open_page):
    kit = live.seat("Kit")
    screen = open_page(live.gm_secret, f"/books/{add_book(live, gm)}")
    phone, other = open_page(pat, phone=True), open_page(kit, "/journal", phone=True)
    screen.get_by_text("The door hums").evaluate("""(block) => {
        const last = block.lastChild;
        getSelection().setBaseAndExtent(block.firstChild, 0, last, last.data.indexOf("Behind"));
    }""")
    screen.get_by_role("button", name="Show players").click()
    dialog = screen.locator("#handout-dialog")
    dialog.get_by_label("Pat").check()
    dialog.get_by_role("button", name="Show").click()
    phone.get_by_role("button", name="Look").click()
    expect(phone.locator("article")).to_have_text("The door hums. A fall does 6 damage.")
    assert "zqtraitor" not in phone.content()
    assert "door hums" not in live.client(kit).get("/journal").text
    expect(other.locator("#unread-handouts")).to_have_count(0)
    screen.goto(phone.url)
    screen.get_by_role("button", name="Take back").click()
    expect(phone.locator("article")).to_have_count(0)


@pytest.mark.parametrize("first", ["Show", "Keep for later"])
def test_a_handout_for_one_player_stays_hers_while_it_is_not_shown(live, pat, open_page, first):
    kit = live.client(live.seat("Kit"))
    screen = open_page(live.gm_secret, "/journal")
    screen.get_by_role("button", name="New handout").click()
    dialog = screen.locator("#handout-dialog")
    dialog.get_by_label("Text").fill("The baron lies.")
    dialog.get_by_label("Pat").check()
    dialog.get_by_role("button", name=first).press("Enter")
    screen.get_by_role("link", name="The baron lies.").click()
    if first == "Show":
        screen.get_by_role("button", name="Take back").press("Enter")
    expect(screen.get_by_text("Not shown (for Pat).")).to_be_visible()
    assert "baron" not in live.client(pat).get("/journal").text
    screen.reload()
    screen.get_by_role("button", name="Show", exact=True).press("Enter")
    expect(screen.get_by_text("Shown to Pat.")).to_be_visible()
    assert "baron" in live.client(pat).get("/journal").text
    assert "baron" not in kit.get("/journal").text


def test_entries_and_edits_made_during_a_cut_all_arrive_once(live, open_page):
    note = live.do(add_note, Note("Day 1"))
    screen = open_page(live.gm_secret, "/journal")
    screen.route("**/notes**", lambda route: route.abort())
    screen.locator(f"#note-{note} summary").click()
    for form, text in [
        (f"#note-{note}", "Day 1\nRain"),
        (f"#note-{note}", "Day 1\nRain, then snow"),
        ("#new-entry", "Day 2"),
        ("#new-entry", "Day 3"),
    ]:
        screen.locator(f"{form} textarea").fill(text)
        screen.locator(form).get_by_role("button", name="Save").press("Enter")
    screen.unroute("**/notes**")
    expect(screen.locator(".written")).to_have_count(3)
    texts = [note.text for note in live.campaign.state.all(Note).values()]
    assert texts == ["Day 1\nRain, then snow", "Day 2", "Day 3"]


def test_a_dragged_region_of_a_pdf_is_all_that_is_sent(live, gm, pat, open_page):
    screen = open_page(live.gm_secret, f"/books/{add_book(live, gm, 'map.pdf', typst.compile(PAGE))}")
    picture = screen.locator(".leaf img")
    screen.wait_for_function("() => document.querySelector('.leaf img').naturalWidth")
    box = picture.bounding_box()
    screen.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + 0.1 * box["height"])
    screen.mouse.down()
    screen.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + 0.4 * box["height"])
    screen.mouse.up()
    screen.get_by_role("button", name="Show players").click()
    screen.locator("#handout-dialog").get_by_role("button", name="Show").click()
    expect(screen.locator("#handout-dialog")).to_be_hidden()
    (handout,) = live.campaign.state.all(Handout)
    sent = Image.open(io.BytesIO(live.client(pat).get(f"/handouts/{handout}/picture").content))
    (_, most_red), _, (least_blue, _) = sent.getextrema()
    assert most_red < 10
    assert least_blue > 240
    assert sent.width / sent.height == pytest.approx(2, abs=0.05)


def test_an_uploaded_picture_is_served_to_its_players_alone(live, gm, pat):
    (seat,) = live.campaign.state.all(Seat)
    Image.new("RGB", (30, 20)).save(data := io.BytesIO(), "PNG")
    assert gm.post("/handouts/upload", content=b"<script>").status_code == 400
    gm.post(f"/handouts/upload?seat={seat}&seat=everyone", content=data.getvalue()).raise_for_status()
    path = f"/handouts/{max(live.campaign.state.all(Handout))}/picture"
    assert live.client(live.seat("Kit")).get(path).status_code == 403
    answer = live.client(pat).get(path)
    assert (answer.headers["content-type"], answer.headers["cache-control"]) == ("image/jpeg", "no-store")
    live.stop()
    live.start()
    assert live.client(pat).get(path).content == answer.content


def test_a_note_stands_by_its_passage_and_the_play_screen_opens_at_the_place(live, gm, open_page):
    screen = open_page(live.gm_secret, f"/books/{add_book(live, gm)}")
    with screen.expect_response("**/place"):
        screen.get_by_text("The door hums").click(position={"x": 5, "y": 5})
        screen.get_by_role("button", name="Note", exact=True).click()
        screen.keyboard.type("It is **locked**")
        screen.locator("#note-dialog").get_by_role("button", name="Save").click()
    expect(screen.locator("#book .note strong")).to_have_text("locked")
    assert [note.passage.heading for note in live.campaign.state.all(Note).values()] == ["The Vault"]
    screen.goto("/")
    expect(screen.frame_locator("#adventure").locator("#book .note")).to_be_visible()


def test_markdown_stays_text(live, gm, pat):
    text = "<script>alert(1)</script> [go](javascript:alert(1)) ![x](/static/die.svg) *fine*"
    gm.post("/notes", data={"text": text, "shared": 1}).raise_for_status()
    note = live.client(pat).get("/journal").text.partition('class="written"')[2].partition("</div>")[0]
    assert "&lt;script&gt;" in note
    assert "<em>fine</em>" in note
    assert not any(markup in note for markup in ("<script", 'href="javascript', "<img"))


def test_the_pack_holds_the_checks_the_cast_and_the_reference(live, gm, pat):
    pdf = pypdfium2.PdfDocument(gm.get(f"/pack/{add_book(live, gm)}").content)
    checks, cards, reference = (page.get_textpage().get_text_range() for page in pdf)
    assert "Moderate sneak" in checks
    assert "Door Guard" in cards
    assert "Mortally wounded" in reference


def test_secret_roll_holds_in_a_second_window_and_a_call_takes_the_tray(live, pat, open_page):
    first, second, phone = open_page(live.gm_secret), open_page(live.gm_secret), open_page(pat, phone=True)
    first.locator("#tray").get_by_label("Secret roll").check()
    expect(second.locator("#tray").get_by_label("Secret roll")).to_be_checked()
    second.fill("#free-roll input", "8462")
    second.keyboard.press("Enter")
    expect(first.locator("#log > .secret")).to_contain_text("8462")
    first.locator("#tray").get_by_label("Modifier").fill("-1D")
    first.locator("#tray").get_by_label("Stressed").check()
    first.fill("#free-roll input", "1D/2 days")
    first.get_by_label("Roll it as an amount").click()
    expect(first.locator("#log")).to_contain_text("1D/2")
    first.locator("#tray").get_by_label("Secret roll").uncheck()
    expect(second.locator("#tray").get_by_label("Secret roll")).not_to_be_checked()
    first.get_by_text("Call for a roll").click()
    first.locator("#call").get_by_label("Skill").fill("search")
    first.keyboard.press("Enter")
    expect(phone.locator("#notices")).to_contain_text("search −4, stressed")
    expect(first.locator("#tray").get_by_label("Modifier")).to_have_value("")
    assert "8462" not in phone.content()
