"""Rolls from sheets, the tray and the fight page in Chromium: a choice counts once, in its moment."""

import re

import pytest
from playwright.sync_api import expect

from swodes.rules.character import Weapon
from swodes.rules.powers import LIGHTSABER_COMBAT_ID
from swodes.table.core.seat import GM
from swodes.table.fight import gm_overrides, roster, rounds
from swodes.table.fight.harm import deal_damage
from swodes.table.powers import commands as powers
from swodes.table.rolls.view import log_of
from tests.table.fight.arena import FREIGHTER, JEDI, STARFIGHTER, THUG
from tests.table.party import character
from tests.web.fight_table import FightTable
from tests.web.live_pages import button, latest
from tests.web.test_fight_in_browser import fits, press, row


def rolls(live):
    """Oldest first."""
    log = live.call(log_of, live.campaign, GM, most=100)
    return [roll for entry in reversed(log.values()) for roll in entry.throws]


def test_the_sheet_attacks_damages_and_resists_as_the_fight_would(live, open_page):
    table = FightTable(live, **JEDI)
    phone = open_page(table.secret, phone=True)
    expect(button(phone, "Roll 9 for Lightsaber, attack")).to_be_visible()
    ash = next(iter(table.state.party))
    live.do(powers.keep_up, ash, LIGHTSABER_COMBAT_ID)
    press(phone, "Roll 18 for Lightsaber, attack")
    expect(latest(phone)).to_contain_text(re.compile(r"Total 23.*Sense \+16.*3 actions −7"))
    press(phone, "Roll 24 for Lightsaber, damage")
    expect(latest(phone)).to_contain_text("Total 29")
    live.do(gm_overrides.set_wounds, ash, "wounded_twice")
    press(phone, "Roll 9 for Resist physical")
    expect(latest(phone)).to_contain_text("Total 14")
    assert fits(phone)


def test_a_damaged_ships_sheet_follows_the_fight(live, open_page):
    table = FightTable(live)
    (mule,) = table.add(FREIGHTER, in_party=True)
    table.start()
    gm = open_page(live.gm_secret, f"/cast/{live.call(roster.get, table.state, mule).key}")
    expect(button(gm, "Roll 9 for Turret, damage")).to_be_visible()
    live.do(gm_overrides.set_damage, mule, "light_damage", 1, 1, ["Turret"])
    expect(gm.locator(".counters dd")).to_have_text(["9", "+0 of +4", "+4 of +7"])
    expect(button(gm, "Roll 9 for Turret, damage")).to_have_count(0)
    expect(button(gm, "Roll 13 for Resist")).to_be_visible()


@pytest.mark.parametrize("first", ["roll", "call"])
def test_all_that_is_chosen_for_the_next_roll_serves_one_roll_and_stays_gone_after_a_reload(
    live, open_page, first
):
    gm = open_page(live.gm_secret, f"/cast/{live.add(character())}")
    tray = gm.locator("#tray")
    tray.get_by_label("Stressed").check()
    tray.get_by_label("Modifier").fill("2")
    if first == "call":
        gm.get_by_text("Call for a roll").click()
        gm.locator("#call").get_by_label("Skill").fill("blaster")
        button(gm, "Call").press("Enter")
        expect(gm.locator("#notices")).to_contain_text("stressed")
    press(gm, "Blaster 9")
    expect(latest(gm)).to_contain_text("Blaster +9")
    expect(tray.get_by_label("As the scene")).to_be_checked()
    gm.reload()
    expect(tray.get_by_label("As the scene")).to_be_checked()
    press(gm, "Dodge 7")
    expect(latest(gm)).to_contain_text("Dodge +7")
    assert [(roll.stress, len(roll.terms)) for roll in rolls(live)] == [(True, 2), (False, 1)]


def test_deal_damage_can_stun_and_forgets_the_ticks_that_were_abandoned(live, open_page):
    table = FightTable(live)
    table.add(THUG, 2)
    table.start()
    gm = open_page(live.gm_secret, "/fight")
    harm = gm.locator("#harm")
    harm.locator("summary").click()
    harm.get_by_label("Ash").check()
    harm.locator("summary").press("Enter")
    expect(harm.get_by_label("Ash")).not_to_be_checked()
    harm.locator("summary").press("Enter")
    harm.get_by_label("Bo").check()
    live.do(rounds.next_round, 1)
    expect(gm.locator("h1")).to_contain_text("Round 2")
    harm.get_by_label("Damage level").fill("9D stun damage")
    harm.get_by_label("Thug 1").check()
    press(gm, "Deal energy damage")
    expect(gm.locator(".action.open header")).to_have_text(
        [re.compile(r"Thug 1 takes stun damage\s+Knocked out")]
    )


def test_a_grenade_with_one_number_is_thrown_at_several(live, open_page):
    table = FightTable(live, weapons=(Weapon("Grenade", 13),))
    table.add(THUG, 2)
    table.start(8, 1, 6)
    phone = open_page(table.secret, "/fight", phone=True)
    for name in ("Thug 1", "Thug 2"):
        phone.get_by_role("group", name=f"Zone of {name}").get_by_label("Zone 1").check()
    press(phone, "Throw")
    expect(phone.locator(".action.open")).to_have_count(2)


@pytest.mark.parametrize("how", ["Accept all", "Heavy damage"])
def test_typed_ship_damage_goes_with_any_button_that_settles_the_hit(live, open_page, how):
    table = FightTable(live)
    wasps = table.add(STARFIGHTER, 2)
    table.start()
    live.do(deal_damage, wasps, "energy", 7)
    gm = open_page(live.gm_secret, "/fight")
    for box, loss in zip(
        gm.get_by_label("A loss in your own").all(), ("Cannon jams", "Fuel leak"), strict=True
    ):
        box.fill(loss)
    gm.reload()
    gm.locator(".action .overrule summary").first.press("Enter")
    press(gm, how)
    expect(row(gm, "Wasp 1")).to_contain_text("Cannon jams")
    if how != "Accept all":
        expect(gm.get_by_label("A loss in your own")).to_have_value("Fuel leak")
        press(gm, "Accept")
    expect(row(gm, "Wasp 2")).to_contain_text("Fuel leak")


def test_an_attack_tapped_offline_in_round_1_is_refused_in_round_2(live, open_page):
    table = FightTable(live)
    table.add(THUG)
    table.start(8, 1, 6)
    phone = open_page(table.secret, "/fight", phone=True)
    phone.context.route("**/fight/attack", lambda route: route.abort())
    press(phone, "Attack Thug")
    phone.wait_for_function("() => waiting().length")
    live.do(rounds.next_round, 1)
    phone.context.unroute_all()
    expect(phone.locator("#toast")).to_contain_text("it was tapped before round 2 began")
    assert "Attack" not in [roll.label for roll in rolls(live)]


def test_the_fight_page_has_the_secret_switch_and_a_secret_call_asks_nobody(live, open_page):
    table = FightTable(live)
    table.add(character("Adept", **JEDI))
    table.start(1, 1, 8)
    gm, player = open_page(live.gm_secret, "/fight"), live.client(table.secret)
    before = player.get("/fight").text
    gm.locator("#tray").get_by_label("Secret roll").check()
    table.load(8, 8)
    press(gm, "Use Lightsaber combat")
    expect(row(gm, "Adept")).to_contain_text("Lightsaber combat kept up")
    gm.get_by_text("Call for a roll").click()
    expect(gm.locator("#call")).to_contain_text("nobody is asked", use_inner_text=True)
    gm.locator("#call").get_by_label("Skill").fill("search")
    button(gm, "Call").press("Enter")
    expect(latest(gm)).to_contain_text(re.compile("Bo Search.*secret"))
    assert player.get("/fight").text == before


def test_what_was_chosen_for_a_roll_that_came_too_late_joins_no_later_roll(live, open_page):
    table = FightTable(live)
    table.start()
    phone = open_page(table.secret, phone=True)
    phone.context.route("**/roll?*", lambda route: route.abort())
    phone.locator("[data-opens=tray]").click()
    phone.locator("#tray").get_by_label("Modifier").fill("7")
    press(phone, "Blaster 9")
    press(phone, "Dodge 7")
    phone.wait_for_function("() => waiting().length === 2")
    live.do(rounds.next_round, 1)
    phone.context.unroute_all()
    expect(phone.locator("#toast")).to_contain_text("2 taps came too late")
    expect(phone.locator("#tray [name=modifier]")).to_have_value("")


def test_a_copys_sheet_says_whether_that_copy_rolls_in_sight(live, open_page):
    table = FightTable(live)
    table.add(THUG, 2)
    table.start()
    thug = live.call(roster.get, table.state, table["Thug 2"])
    gm = open_page(live.gm_secret, f"/cast/{thug.record.member}?fighter={thug.id}")
    expect(gm.locator("main")).to_contain_text("This copy is in sight")
    expect(gm.locator("main")).not_to_contain_text("rolls are secret")
