"""The editor in a real browser."""

from playwright.sync_api import expect

from swodes.table.fight.records import Fighter
from tests.web.live_pages import button, latest, link
from tests.web.test_writing import cast_names, text_of, write


def test_an_adventure_is_written_tried_in_its_preview_and_read(live, open_page):
    page = open_page(live.gm_secret, "/books")
    link(page, "New adventure").click()
    box, preview = page.locator("#text"), page.locator("#preview")
    box.fill("# The Hatch\n\nThe wire does 13 damage.")
    button(page, "+ Table").click()
    expect(preview.locator("table")).to_be_visible()
    page.keyboard.press("Control+z")
    expect(box).to_have_value("# The Hatch\n\nThe wire does 13 damage.")
    button(page, "+ Stat block").click()
    page.keyboard.type("Dock Boss")
    expect(preview.locator(".stat-block")).to_contain_text("Dock Boss")
    preview.get_by_role("button", name="Roll 13").first.click()
    expect(latest(page)).to_contain_text("13")
    assert cast_names(live) == []
    button(page, "Fight Dock Boss").click()
    page.wait_for_url("**/fight**")
    assert (cast_names(live), len(live.campaign.state.all(Fighter))) == (["Dock Boss"], 1)


def test_typing_outlasts_a_cut_a_closed_tab_and_another_window(live, gm, open_page):
    book = write(live, gm, "One\n\nTwo\n\nThree")
    page = open_page(live.gm_secret, f"/books/{book}/write")
    page.route("**/draft", lambda route: route.abort())
    page.locator("#text").fill("One!\n\nTwo\n\nThree")
    expect(page.locator("#draft-fault")).to_contain_text("kept in this browser")
    page.locator("#text").fill("One!!\n\nTwo\n\nThree")
    page.goto("about:blank")
    phone = open_page(live.gm_secret, f"/books/{book}/write", phone=True)
    # The closing page may have got its first change through, so this one only adds.
    phone.locator("#text").fill(phone.locator("#text").input_value() + "\n\nFour")
    button(phone, "Preview").click()
    expect(phone.locator("#preview")).to_contain_text("Four")
    page.unroute("**/draft")
    page.goto(f"/books/{book}/write")
    expect(page.locator("#text")).to_have_value("One!!\n\nTwo\n\nThree\n\nFour")
    button(page, "Done").click()
    expect(page.locator("#book")).to_contain_text("One!!")
    assert text_of(gm, book) == "One!!\n\nTwo\n\nThree\n\nFour"
