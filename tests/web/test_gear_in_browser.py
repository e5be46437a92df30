"""The shop, gifts, loot and the cast's list in real Chromium."""

import re

from playwright.sync_api import expect

from swodes.table.core.member import Member
from swodes.table.members import commands as members
from tests.table.party import character
from tests.table.test_gear import stock


def press(page, name):
    page.get_by_role("button", name=name, exact=True).press("Enter")


def test_the_gm_opens_the_shop_and_a_player_buys_gives_and_sells(live, open_page):
    live.do(stock)
    ash, bo = live.add(character(credits=1000)), live.add(character("Bo"))
    gm, phone = open_page(live.gm_secret, "/cast/shop"), open_page(live.seat("Pat", ash), phone=True)
    phone.get_by_role("link", name="Gear", exact=True).tap()
    expect(phone.get_by_text("nothing on offer")).to_be_visible()
    gm.get_by_label("Weapons 2").check()
    gm.get_by_label("Price of Démolition carbine").fill("800")
    gm.keyboard.press("Tab")
    phone.get_by_label("Search the catalogue").fill("carb")
    expect(phone.locator(".wares > li")).to_have_count(1)
    press(phone, "Buy for 800: Démolition carbine")
    expect(phone.locator("#balance")).to_have_text("200")
    assert "Zyx" not in phone.content()
    phone.locator("#owned summary", has_text="Démolition carbine").tap()
    press(phone, "Sell for 400")
    expect(phone.locator("#balance")).to_have_text("600")
    phone.locator("summary", has_text="Blaster pistol").tap()
    press(phone.locator("#owned"), "Give to Bo")
    expect(phone.locator("#owned")).not_to_contain_text("Blaster pistol")
    phone.locator("summary", has_text="Flak vest").tap()
    press(phone, "Drop")
    expect(phone.locator("#owned")).to_contain_text("Nothing yet")
    expect(phone.locator("#toast")).to_contain_text("Ash Verrow drops Flak vest.")
    expect(gm.locator("#log")).to_contain_text("Ash Verrow drops Flak vest.")
    phone.locator("#removed summary").tap()
    press(phone, "Put back Flak vest")
    expect(phone.locator("#owned")).to_contain_text("Flak vest")
    expect(phone.locator("#removed")).to_have_count(0)
    assert sum(one.quantity for one in live.campaign.state.character(bo).weapons) == 2


def test_the_gm_loots_in_one_tap_and_removes_several_of_a_long_cast(live, open_page):
    ash = live.add(character(weapons=()))
    thugs = [Member.of(character(f"Thug {n}", credits=5)) for n in range(160)]
    first, *_ = live.do(members.import_members, thugs, party=False)
    gm = open_page(live.gm_secret, f"/cast/{first}/loot")
    press(gm, "To Ash Verrow")
    expect(gm.get_by_text("nothing left to take")).to_be_visible()
    assert (live.campaign.state.character(ash).credits, len(live.campaign.state.character(ash).weapons)) == (
        5,
        1,
    )
    gm.goto("/cast")
    gm.get_by_role("link", name="Next").click()
    for name in ("Thug 158", "Thug 159"):
        gm.get_by_label(f"Choose {name}").check()
    press(gm, "Remove")
    expect(gm.get_by_role("heading", name="Everyone else 158")).to_be_visible()
    gm.locator("#cast-search").fill("thug 10")
    gm.get_by_label("Choose Thug 10", exact=True).check()
    gm.get_by_label(re.compile("All 12 found")).check()
    press(gm, "Remove")
    expect(gm.get_by_text("Nobody matches.").last).to_be_visible()
    assert len(live.campaign.state.cast) == 146
