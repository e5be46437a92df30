"""The party's ship on a phone, from taking a seat to repairing what a hit has cost."""

from playwright.sync_api import expect

from swodes.table.fight import rounds
from swodes.table.fight.harm import deal_damage
from tests.table.fight.arena import FREIGHTER
from tests.web.fight_table import FightTable


def test_a_player_flies_the_ship_and_repairs_the_loss_that_the_gm_tapped(live, open_page):
    table = FightTable(live)
    mule = live.add(FREIGHTER)
    phone = open_page(table.secret, phone=True)
    phone.get_by_label("Seat of Ash in Mule").select_option(label="Pilot")
    phone.get_by_role("button", name="Fly 9").tap()
    expect(phone.locator("#log .entry").first).to_contain_text("Maneuverability +4")

    live.do(rounds.add_fighters, table.encounter, mule)
    table.start()
    live.do(deal_damage, [table["Mule"]], "energy", 21)
    gm = open_page(live.gm_secret, "/fight")
    gm.get_by_role("button", name="Lose Turret").click()
    expect(phone.locator(".ship > header .badge")).to_have_text(["Light damage", "Turret out"])

    phone.get_by_text("Open Mule").press("Enter")
    phone.get_by_role("button", name="Repair Turret 5").press("Enter")
    expect(phone.locator(".ship > header .badge")).to_have_text(["Light damage"])
