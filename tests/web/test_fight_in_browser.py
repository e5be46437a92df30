"""Whole fights in Chromium: the GM at a laptop and a player on a phone."""

import re
from dataclasses import replace

from playwright.sync_api import expect

from swodes.library.records import Book
from swodes.rules.character import Weapon
from swodes.table.fight import attacks, gm_overrides, rounds
from tests.table.fight.arena import FREIGHTER, GRENADE, JEDI, SNIPER, STARFIGHTER, THUG
from tests.web.fight_table import FightTable
from tests.web.live_pages import looked_up


def press(page, name):
    """By keyboard, which the guard against double taps lets through however fast it comes."""
    page.get_by_role("button", name=name).first.press("Enter")


def row(page, name):
    return page.locator(".order li:not(.squad)").filter(has=page.get_by_text(name, exact=True))


def add_fighters(gm, name, count, button):
    gm.get_by_role("combobox", name="Who").select_option(label=name)
    gm.get_by_role("spinbutton", name="How many").fill(str(count))
    gm.get_by_role("button", name=button, exact=True).press("Enter")
    expect(gm.locator(".sides").get_by_role("link", name=name, include_hidden=True)).to_have_count(count)


def add_book(live, gm, text):
    gm.post("/books", params={"name": "ice.txt"}, content=text).raise_for_status()
    live.settle()
    return next(iter(live.campaign.state.all(Book)))


def fits(page):
    return page.evaluate("() => document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def test_a_blaster_fight_with_a_hidden_sniper(live, open_page):
    table = FightTable(live)
    for sheet in (THUG, SNIPER):
        live.add(sheet, party_member=False)
    gm, phone = open_page(live.gm_secret, "/fight"), open_page(table.secret, "/fight", phone=True)
    sent, player = [], live.client(table.secret)
    phone.on("requestfinished", lambda one: one.resource_type == "xhr" and sent.append(one.response()))

    gm.get_by_role("link", name="Zyx's ambush").click()
    add_fighters(looked_up(gm), "Thug", 3, "Add")
    add_fighters(looked_up(gm), SNIPER.name, 1, "Add hidden")
    expect(looked_up(gm).locator("#danger tr", has_text="Thug × 3")).to_contain_text("59%")
    table.load(8, 1, 6, 4)
    press(looked_up(gm), "Start the fight")

    # Two taps: the player's on the target, and the GM's on the wound.
    expect(phone.locator("#turn")).to_have_text("Your turn")
    expect(gm.locator(".target", has_text="Thug 2")).to_contain_text("90% to hit")
    table.load(5, 4, 7)
    phone.get_by_text("Choose one of them").tap()
    phone.get_by_role("button", name="Attack Thug 2").tap()
    gm.get_by_role("button", name="Accept").click()
    expect(row(phone, "Thug 2").locator(".badge").first).to_have_text("Wounded")
    expect(gm.locator("#turn")).to_have_text("Zyx Longeye to act")
    expect(phone.locator("#turn")).to_have_text("Thug 1 to act")

    # The GM's choices change the odds before the roll.
    gm.get_by_label("Medium").check()
    expect(gm.locator(".target", has_text="Ash").first).to_contain_text("30% to hit")
    gm.locator(".panel").get_by_label("Modifier").fill("2")
    expect(gm.locator(".target", has_text="Ash").first).to_contain_text("50% to hit")
    table.load(5, 5, 2)
    press(gm, "Attack Ash")
    expect(phone.locator(".action.open")).to_contain_text(re.compile(r"Ash is hit\s+Incapacitated\?"))
    expect(gm.locator(".action.open")).to_contain_text("player may spend points")
    phone.get_by_role("button", name="Spend 3 skill points on resistance").tap()
    expect(phone.locator(".action.open")).to_contain_text("Wounded?")
    assert fits(phone)
    phone.get_by_role("button", name="Take the hit").tap()
    expect(gm.get_by_role("button", name="Accept A")).to_be_visible()
    gm.keyboard.press("a")
    expect(row(phone, "Ash")).to_contain_text("Wounded −4")

    table.load(5, 1, 7, 5, 1, 7)
    press(gm, "All 2 attack Bo")
    expect(gm.locator(".action.open")).to_have_count(2)
    expect(gm.locator("#actions")).not_to_contain_text("Modifier")
    press(gm, "Accept all")
    expect(row(phone, "Bo")).to_contain_text("Knocked out")
    expect(phone.locator("#turn")).to_have_text("Everyone has acted")
    told = [phone.content(), player.get("/log").text, *(answer.text() for answer in list(sent))]
    assert sent and not any(re.search("Zyx|Needle", text) for text in told)

    press(gm, "Reveal Zyx Longeye")
    expect(row(phone, SNIPER.name)).to_be_visible()
    press(gm, "End the fight")
    expect(phone.get_by_role("heading", name="No fight is on")).to_be_visible()
    expect(row(phone, "Ash")).to_contain_text("Wounded −4")
    expect(gm.get_by_role("button", name="Undo")).to_have_attribute("title", "Undo: Ended the fight")
    press(gm, "Undo")
    expect(row(phone, "Thug 2").locator(".badge").first).to_have_text("Wounded")


def test_a_starfighter_against_a_freighter(live, open_page):
    table = FightTable(live)
    table.add(FREIGHTER, in_party=True), table.add(STARFIGHTER)
    gm = open_page(live.gm_secret, f"/fight/encounters/{table.encounter}", dark=True)
    phone = open_page(table.secret, "/fight", phone=True, dark=True)
    gm.get_by_label("Seat of Ash").select_option(label="Pilot of Mule")
    gm.get_by_label("Seat of Bo").select_option(label="Gunner of Mule")
    expect(gm.locator("#danger thead th")).to_have_text(["Attacker", "Mule"])
    table.load(8, 1, 6)
    press(gm, "Start the fight")

    # The pilot evades with real dice, and the stressed 9 asks for another.
    phone.locator(".panel").get_by_text("More", exact=True).tap()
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
    expect(gm.locator(".action.open")).to_contain_text("shields at +4")
    expect(phone.locator("#turn")).to_have_text("Mule is hit")
    press(phone, "Take the hit")
    expect(gm.locator(".action.open")).not_to_contain_text("pilot may evade")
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
    expect(gm.locator(".action")).to_contain_text("Modifier −20")
    expect(gm.locator(".panel").get_by_label("Modifier")).to_have_value("")
    table.load(1)
    press(gm, "Attack Wasp")
    expect(gm.locator(".panel h2")).to_have_text("Bo")

    table.load(5, 8, 5)
    press(gm, "Attack Wasp")
    expect(gm.locator(".action.open")).to_contain_text("Fire control +7")
    gm.get_by_label("A loss in your own words").fill("Cannon wrecked")
    press(gm, "Accept")
    expect(row(phone, "Wasp")).to_contain_text("Heavy damage")
    gm.get_by_role("link", name="Edit Wasp").click()
    expect(looked_up(gm).get_by_role("button", name="Repair Cannon wrecked")).to_be_visible()
    looked_up(gm).get_by_label("Twin cannon is out").check()
    expect(row(phone, "Wasp")).to_contain_text("Twin cannon out")
    assert "Cannon wrecked" not in phone.content()
    gm.goto(f"/fight/fighters/{table['Mule']}")
    expect(gm.get_by_role("combobox", name="Shields").locator("option")).to_have_text(
        ["+7 (whole)", "+4", "+0"]
    )
    gm.get_by_role("combobox", name="Shields").select_option(label="+0")
    expect(row(phone, "Mule")).to_contain_text("No shields")


def test_a_bonus_clicked_in_a_book_joins_the_next_attack_and_no_later_roll(live, open_page, gm):
    table = FightTable(live)
    table.add(THUG)
    table.start(8, 1, 6)
    book = add_book(live, gm, b"On the ice they suffer a -1D penalty to blaster.")
    page = open_page(live.gm_secret, f"/books/{book}")
    press(page, "Add -4 to the next roll")
    page.get_by_role("link", name="Play", exact=True).click()
    expect(page.locator("#tray [name=modifier]")).to_be_visible()
    press(page, "Attack Thug")
    expect(page.locator(".action")).to_contain_text("Modifier −4")
    page.goto(f"/books/{book}")
    expect(page.locator("#tray [name=modifier]")).to_have_value("")


def test_a_fall_clicked_in_a_book_and_a_blast_typed_in_a_fight(live, open_page, gm):
    table = FightTable(live)
    book = add_book(live, gm, b"Whoever slips falls for 5D damage.")
    page, phone = open_page(live.gm_secret, f"/books/{book}"), open_page(table.secret, phone=True)
    table.load(8, 5)
    press(page, "Roll 13")
    page.get_by_role("link", name="Deal this roll as damage").click()
    page.locator("#harm").get_by_label("Ash").check()
    press(page, "Deal physical damage")
    expect(page.locator(".action.open")).to_contain_text(re.compile(r"Wounded\?.*Flak vest \+4", re.DOTALL))
    phone.get_by_role("link", name="You are hit").tap()
    phone.get_by_role("button", name="Spend 3 skill points on resistance").tap()
    expect(phone.locator(".action.open")).to_contain_text("Stunned?")
    expect(phone.locator("#harm")).to_have_count(0)
    assert fits(phone)
    press(phone, "Take the hit")
    page.get_by_role("button", name="Accept A").press("Enter")
    expect(row(phone, "Ash")).to_contain_text("Stunned −4, 2 rounds")
    press(page, "A round passes")
    expect(row(phone, "Ash")).to_contain_text("Stunned −4, this round")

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


def in_sight(page, control):
    """Whether all of it is on the screen, with nothing over it."""
    return control.evaluate("""(control) => {
        const { x, y, width, height } = control.getBoundingClientRect();
        const shows = (at) => control.contains(document.elementFromPoint(x + width / 2, at));
        return shows(y + 1) && shows(y + height - 1);
    }""")


def test_no_unsent_choice_passes_to_another_fighter_weapon_or_round(live, open_page):
    table = FightTable(live)
    table.add(THUG, 2)
    table.start(8, 1, 6)
    gm = open_page(live.gm_secret, "/fight")
    panel = gm.locator(".panel")
    stun = panel.get_by_label("Stun", exact=True)

    def act_as(name):
        press(gm, f"Act as {name}")
        expect(panel.locator("h2")).to_have_text(name)

    def choose():
        stun.check()
        panel.get_by_label("Long").check()
        panel.get_by_label("Modifier").fill("3")
        panel.locator(".extras").evaluate("(more) => (more.open = true)")
        panel.get_by_label("Hits with no roll").check()
        expect(panel.locator(".target").first).to_contain_text(
            re.compile("100% to hit.*knocked out", re.DOTALL)
        )

    def expect_plain():
        expect(stun).not_to_be_checked()
        expect(panel.get_by_label("Short")).to_be_checked()
        expect(panel.get_by_label("Modifier")).to_have_value("")
        expect(panel.get_by_label("Hits with no roll")).not_to_be_checked()

    choose()
    act_as("Bo")
    expect_plain()
    choose()
    live.do(rounds.next_round, 1)
    expect_plain()

    # A setting that was sent stays with its own fighter and weapon, whatever is unticked for another.
    stun.check()
    table.load(1)
    press(gm, "Attack Thug ×2")
    expect(panel.locator("h2")).to_have_text("Ash")
    stun.check(), stun.uncheck()
    act_as("Bo")
    expect(stun).to_be_checked()
    panel.get_by_label("Weapon").select_option(label="Unarmed")
    expect(stun).not_to_be_checked()


def test_a_blast_from_a_phone_takes_a_tap_a_victim_and_leaves_no_zone_behind(live, open_page):
    grenades = replace(GRENADE, quantity=2)
    table = FightTable(live, weapons=(Weapon("Long-barrelled heavy repeating blaster pistol", 13), grenades))
    table.add(THUG, 3)
    table.start(8, 1, 6)
    phone, gm = open_page(table.secret, "/fight", phone=True), open_page(live.gm_secret, "/fight")
    assert in_sight(phone, phone.get_by_text("damage 13", exact=True)) and fits(phone)
    phone.get_by_label("Weapon").select_option(label="Grenade ×2")
    for name, zone in (("Thug 1", "Zone 1"), ("Thug 3", "Zone 3")):
        phone.get_by_role("group", name=f"Zone of {name}").get_by_label(zone).tap()
    assert fits(phone)
    phone.get_by_role("button", name="Throw").tap()
    expect(gm.locator(".action .verdict")).to_have_text([re.compile("Incapacitated"), re.compile("Wounded")])
    press(gm, "Accept all")
    press(gm, "Next round")
    expect(phone.locator("#turn")).to_have_text("Your turn")
    expect(phone.get_by_label("Outside the blast").and_(phone.locator(":checked"))).to_have_count(4)


def test_your_turn_shows_only_with_the_controls_in_sight(live, open_page):
    table = FightTable(live)
    thugs = table.add(THUG, 6)
    table.start(6, 1, 9, 8)
    phone = open_page(table.secret, "/fight", phone=True)
    table.load(*[5, 1, 8] * 6)
    live.do(attacks.group_attack, thugs[0], [table["Ash"]])
    expect(phone.locator("#turn")).to_have_text("You are hit")
    phone.locator(".action").last.scroll_into_view_if_needed()
    phone.get_by_role("button", name="Take them all").evaluate("(button) => button.click()")
    expect(phone.locator("#turn")).to_have_text("Your turn")
    phone.wait_for_function("() => scrollY === 0")
    for control in (phone.locator("#turn"), phone.get_by_role("button", name="Attack Thug ×6")):
        assert in_sight(phone, control)


def test_a_power_from_the_sheet_and_lightsaber_combat_in_a_fight(live, open_page):
    table = FightTable(live, **JEDI)
    gm, phone = open_page(live.gm_secret, "/cast"), open_page(table.secret, phone=True)
    phone.get_by_role("button", name="Use Lift").tap()
    expect(gm.locator("#notices")).to_contain_text("Very Easy for a cup")
    press(gm, "Very Easy for alter")
    expect(phone.locator(".powers")).to_contain_text("kept up")
    expect(gm.locator("#notices .action")).to_have_count(0)
    press(phone, "Drop Lift")
    expect(phone.locator(".powers")).not_to_contain_text("Drop")

    (thug,) = table.add(THUG)
    table.start(8, 1, 6)
    phone.goto("/fight")
    table.load(8, 8)
    press(phone, "Use Lightsaber combat")
    expect(row(phone, "Ash")).to_contain_text("Lightsaber combat kept up")
    phone.get_by_label("Control added to damage").select_option(label="+7 control")
    press(phone, "Attack Thug")
    expect(phone.locator(".action.open .score")).to_have_text(["23", "25", "7"])
    assert fits(phone)

    live.do(gm_overrides.set_wounds, thug, "killed")
    gm.goto("/fight")
    gm.get_by_role("link", name="Loot Thug").click()
    expect(looked_up(gm).locator("main")).to_contain_text("Carbine")


def test_the_encounters_list_narrows_as_the_gm_types(live, open_page):
    table = FightTable(live)
    for sheet in (THUG, SNIPER, STARFIGHTER):
        live.add(sheet, party_member=False)
    gm = open_page(live.gm_secret, f"/fight/encounters/{table.encounter}")
    gm.get_by_role("combobox", name="Who").select_option(label="Wasp")
    search = gm.locator("main").get_by_label("Search")
    search.press_sequentially("LÓNG")
    expect(gm.get_by_role("combobox", name="Who").locator("option")).to_have_text([SNIPER.name])
    search.press("Enter")
    expect(gm.locator(".sides").get_by_role("link", name=SNIPER.name)).to_be_visible()
