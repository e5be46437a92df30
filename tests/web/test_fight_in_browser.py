"""Whole fights in Chromium: the GM at a laptop and a player on a phone."""

import re

from playwright.sync_api import expect

from tests.table.fight.arena import FREIGHTER, SNIPER, STARFIGHTER, THUG
from tests.web.fight_table import FightTable
from tests.web.test_books import upload


def press(page, name):
    """By keyboard, which the guard against double taps lets through however fast it comes."""
    page.get_by_role("button", name=name).first.press("Enter")


def row(page, name):
    return page.locator(".order li").filter(has=page.get_by_text(name, exact=True))


def enlist(gm, name, count, button):
    gm.get_by_label("Who").select_option(label=name)
    gm.get_by_label("How many").fill(str(count))
    gm.get_by_role("button", name=button, exact=True).press("Enter")
    expect(gm.locator(".sides").get_by_role("link", name=name)).to_have_count(count)


def fits(page):
    return page.evaluate("() => document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def test_a_blaster_fight_with_a_hidden_sniper(live, open_page):
    table = FightTable(live)
    for sheet in (THUG, SNIPER):
        live.add(sheet, party_member=False)
    gm, phone = open_page(live.gm_secret, "/fight"), open_page(table.secret, "/fight", phone=True)
    sent, player = [], live.client(table.secret)
    phone.on("response", lambda answer: answer.request.resource_type == "xhr" and sent.append(answer))

    gm.get_by_role("link", name="Zyx's ambush").click()
    enlist(gm, "Thug", 3, "Add")
    enlist(gm, SNIPER.name, 1, "Add hidden")
    expect(gm.locator("#danger tr", has_text="Thug × 3")).to_contain_text("59%")
    table.load(8, 1, 6, 4)
    press(gm, "Start the fight")

    # Two taps: the player's on the target, and the GM's on the wound.
    expect(phone.locator("#turn")).to_have_text("Your turn")
    expect(gm.locator(".target", has_text="Thug 2")).to_contain_text("90% to hit")
    table.load(5, 4, 7)
    phone.get_by_role("button", name="Attack Thug 2").tap()
    gm.get_by_role("button", name="Accept").click()
    expect(row(phone, "Thug 2")).to_contain_text("Wounded -4")
    expect(gm.locator("#turn")).to_have_text("Zyx Longeye to act")
    expect(phone.locator("#turn")).to_have_text("Thug 1 to act")

    # The GM's choices change the odds before the roll.
    gm.get_by_label("Medium").check()
    expect(gm.locator(".target", has_text="Ash").first).to_contain_text("30% to hit")
    gm.locator(".panel").get_by_label("Modifier").fill("2")
    expect(gm.locator(".target", has_text="Ash").first).to_contain_text("50% to hit")
    table.load(5, 5, 2)
    press(gm, "Attack Ash")
    expect(phone.locator(".deed.open")).to_contain_text(re.compile(r"Ash is hit\s+Incapacitated\?"))
    expect(gm.locator(".deed.open")).to_contain_text("player may spend points")
    phone.get_by_role("button", name="Spend 3 skill points on resistance").tap()
    expect(phone.locator(".deed.open")).to_contain_text("Wounded?")
    assert fits(phone)
    phone.get_by_role("button", name="Take the hit").tap()
    expect(gm.get_by_role("button", name="Accept A")).to_be_visible()
    gm.keyboard.press("a")
    expect(row(phone, "Ash")).to_contain_text("Wounded -4")

    table.load(5, 1, 7, 5, 1, 7)
    press(gm, "All 2 attack Bo")
    expect(gm.locator(".deed.open")).to_have_count(2)
    expect(gm.locator("#deeds")).not_to_contain_text("Modifier")
    press(gm, "Accept all")
    expect(row(phone, "Bo")).to_contain_text("Knocked out")
    expect(phone.locator("#turn")).to_have_text("Everyone has acted")
    told = [phone.content(), player.get("/log").text, *(answer.text() for answer in list(sent))]
    assert sent and not any(re.search("Zyx|Needle", text) for text in told)

    press(gm, "Reveal Zyx Longeye")
    expect(row(phone, SNIPER.name)).to_be_visible()
    press(gm, "End the fight")
    expect(phone.get_by_role("heading", name="No fight is on")).to_be_visible()
    expect(row(phone, "Ash")).to_contain_text("Wounded -4")
    expect(gm.get_by_role("button", name="Undo")).to_have_attribute("title", "Undo: Ended the fight")
    press(gm, "Undo")
    expect(row(phone, "Thug 2")).to_contain_text("Wounded -4")


def test_a_starfighter_against_a_freighter(live, open_page):
    table = FightTable(live)
    table.add(FREIGHTER, in_party=True), table.add(STARFIGHTER)
    gm = open_page(live.gm_secret, f"/fight/encounters/{table.encounter}", dark=True)
    phone = open_page(table.secret, "/fight", phone=True, dark=True)
    gm.get_by_label("Station of Ash").select_option(label="Pilot of Mule")
    gm.get_by_label("Station of Bo").select_option(label="Gunner of Mule")
    expect(gm.locator("#danger thead th")).to_have_text(["Attacker", "Mule"])
    table.load(8, 1, 6)
    press(gm, "Start the fight")

    # The pilot evades with real dice, and the stressed 9 asks for another.
    phone.get_by_text("More", exact=True).tap()
    press(phone, "Real dice")
    expect(phone.get_by_role("button", name="Real dice")).to_have_attribute("aria-pressed", "true")
    press(phone, "Evade 9")
    phone.get_by_role("button", name="9 on die 1").tap()
    assert fits(phone)
    phone.get_by_role("button", name="1 on die 2").tap()
    expect(row(gm, "Mule")).to_contain_text("Evasion 19")
    press(phone, "End turn")

    expect(gm.locator(".target", has_text="Mule").first).to_contain_text("40% to hit")
    table.load(6, 6)
    press(gm, "Attack Mule")
    phone.get_by_role("button", name="2 on die 1").tap()
    expect(gm.locator(".deed.open")).to_contain_text("shields at +4")
    press(gm, "Accept")
    expect(row(phone, "Mule")).to_contain_text("Shields at +4")
    press(phone, "Real dice")
    expect(phone.get_by_role("button", name="Real dice")).to_have_attribute("aria-pressed", "false")

    # A modifier serves one attack, and one picked out of turn hands the panel back after their last action.
    press(gm, "Act as Ash")
    expect(gm.locator(".panel h2")).to_have_text("Ash")
    press(gm, "Declare 3")
    expect(gm.locator(".declare")).to_contain_text("The next is at −7")
    gm.locator(".panel").get_by_label("Modifier").fill("-20")
    press(gm, "Attack Wasp")
    expect(gm.locator(".deed")).to_contain_text("−20 Modifier")
    expect(gm.locator(".panel").get_by_label("Modifier")).to_have_value("")
    table.load(1)
    press(gm, "Attack Wasp")
    expect(gm.locator(".panel h2")).to_have_text("Bo")

    table.load(5, 8, 5)
    press(gm, "Attack Wasp")
    expect(gm.locator(".deed.open")).to_contain_text("+7 Fire control")
    gm.get_by_label("What the book’s damage table says").fill("Cannon wrecked")
    press(gm, "Accept")
    expect(row(phone, "Wasp")).to_contain_text("Heavy damage")
    gm.get_by_role("link", name="Edit Wasp").click()
    expect(gm.get_by_label("Only you see this.")).to_have_value("Cannon wrecked")
    gm.get_by_label("Twin cannon is out").check()
    expect(row(phone, "Wasp")).to_contain_text("Twin cannon out")
    assert "Cannon wrecked" not in phone.content()
    gm.goto(f"/fight/fighters/{table['Mule']}")
    expect(gm.get_by_label("Shields").locator("option")).to_have_text(["+7 (whole)", "+4", "+0"])
    gm.get_by_label("Shields").select_option(label="+0")
    expect(row(phone, "Mule")).to_contain_text("No shields")


def test_a_bonus_clicked_in_a_book_joins_the_next_attack_and_no_later_roll(live, open_page, gm):
    table = FightTable(live)
    table.add(THUG)
    table.start(8, 1, 6)
    book = upload(live, gm, b"On the ice they suffer a -1D penalty to blaster.", "ice.txt")
    page = open_page(live.gm_secret, f"/books/{book}")
    press(page, "Add -4 to the next roll")
    page.get_by_role("link", name="Fight", exact=True).click()
    expect(page.locator(".panel").get_by_label("Modifier")).to_have_value("-4")
    press(page, "Attack Thug")
    expect(page.locator(".deed")).to_contain_text("−4 Modifier")
    page.get_by_role("link", name="Books", exact=True).click()
    expect(page.locator(".prose")).to_contain_text("On the ice")
    expect(page.locator("#tray [name=modifier]")).to_have_value("")


def test_a_fall_clicked_in_a_book_and_a_blast_typed_in_a_fight(live, open_page, gm):
    table = FightTable(live)
    book = upload(live, gm, b"Whoever slips falls for 5D damage.", "ice.txt")
    page, phone = open_page(live.gm_secret, f"/books/{book}"), open_page(table.secret, phone=True)
    table.load(8, 5)
    press(page, "Roll 13")
    page.get_by_role("link", name="Deal this roll as damage").click()
    page.locator("#harm").get_by_label("Ash").check()
    press(page, "Deal physical damage")
    expect(page.locator(".deed.open")).to_contain_text(re.compile(r"Wounded\?.*\+4 Flak vest", re.DOTALL))
    phone.get_by_role("link", name="You are hit").tap()
    phone.get_by_role("button", name="Spend 3 skill points on resistance").tap()
    expect(phone.locator(".deed.open")).to_contain_text("Stunned?")
    expect(phone.locator("#harm")).to_have_count(0)
    assert fits(phone)
    press(phone, "Take the hit")
    page.get_by_role("button", name="Accept A").press("Enter")
    expect(row(phone, "Ash")).to_contain_text("Stunned -4, 2 rounds")
    press(page, "A round passes")
    expect(row(phone, "Ash")).to_contain_text("Stunned -4, this round")

    table.add(SNIPER, hidden=True)
    table.start()
    expect(page.locator("#turn")).to_be_visible()
    page.keyboard.press("d")
    expect(page.locator("#harm").get_by_label("Damage level")).to_be_focused()
    page.keyboard.type("5D")
    for name in ("Bo", SNIPER.name):
        page.locator("#harm").get_by_label(name).check()
    press(page, "Deal energy damage")
    press(page, "Accept all")
    expect(row(page, SNIPER.name)).to_contain_text("Wounded")
    expect(row(phone, "Bo")).to_contain_text("Wounded")
    assert "Zyx" not in phone.content()
    press(page, "Undo")
    expect(row(phone, "Bo")).not_to_contain_text("Wounded")
