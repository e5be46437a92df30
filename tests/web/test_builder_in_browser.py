"""Building a character on a phone."""

from playwright.sync_api import expect

from tests.characters.people import TINKER
from tests.web.live_pages import button


def test_a_player_goes_from_a_template_to_a_roll_typing_only_a_name(live, open_page):
    live.add(TINKER)
    gm, phone = open_page(live.gm_secret, "/cast/new"), open_page(live.seat("Pat"), "/cast/new", phone=True)
    phone.wait_for_selector("body[data-connected]")
    assert "Tinker" not in phone.content()
    button(gm, "Offer them all").click()
    phone.get_by_role("link", name="Wandering Tinker").tap()
    expect(phone.locator("#budget")).to_contain_text("0 left of 25")
    phone.get_by_label("Name").fill("Tam")
    button(phone, "Less blaster").tap()
    expect(phone.locator("#budget")).to_contain_text("1 left of 25")
    button(phone, "More tile games").tap()
    expect(phone.locator("#budget")).to_contain_text("0 left of 25")
    button(phone, "Make the character").tap()
    phone.locator(".sheet").get_by_role("button", name="Blaster 7").tap()
    expect(phone.locator("#log > li").first).to_contain_text("Blaster")
    expect(phone.locator(".sheet header")).to_contain_text("1,250 credits")
    phone.get_by_label("Roll 6 for Hold-out blaster").press("Enter")
    for part in ("Tam", "Hold-out blaster"):
        expect(phone.locator("#log > li").first).to_contain_text(part)


def test_the_builder_survives_back_and_reload_and_odd_base_scores_wait_for_the_gm(live, open_page):
    gm, phone = open_page(live.gm_secret), open_page(live.seat("Pat"), phone=True)
    phone.get_by_role("link", name="Build a character").tap()
    phone.get_by_label("Name", exact=True).fill("Big")
    phone.get_by_label("Force-sensitive").check()
    phone.get_by_text("Another species").tap()
    phone.get_by_label("Base strength").fill("20")
    phone.get_by_label("Added to dexterity").fill("7")
    phone.reload()
    phone.go_back()
    phone.get_by_role("link", name="Build a character").tap()
    expect(phone.locator("#budget")).to_contain_text("14 left of 21")
    button(phone, "Make the character").tap()
    expect(phone.get_by_text("waits for the GM’s approval")).to_be_visible()
    assert not live.campaign.state.party
    expect(gm.locator("#notices")).to_contain_text("STR 20")
    button(gm, "Approve").click()
    expect(phone.locator(".sheet h1")).to_have_text("Big")
    (big,) = live.campaign.state.party.values()
    assert (big.character.force_sensitive, big.character.statistics["dexterity"]) == (True, 9)
    phone.goto("/cast/new")
    expect(phone.get_by_label("Name", exact=True)).to_have_value("")


def test_a_template_is_built_by_keyboard_alone(live, open_page):
    page = open_page(live.gm_secret, f"/cast/new?template={live.add(TINKER)}")
    page.get_by_label("Name").focus()
    page.keyboard.type("Tam")
    for key in ("Tab", "Tab", "Tab", "ArrowDown", "Tab", "ArrowUp"):  # past the button and the story
        page.keyboard.press(key)
    expect(page.locator("#build-dexterity .skill b")).to_contain_text(["4", "7", "9"])
    for key in ("Shift+Tab", "Shift+Tab", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".sheet h1")).to_have_text("Tam")
