"""A chase from its setting up to its end, on the GM's screen and a player's phone."""

from playwright.sync_api import expect

from swodes.table.fight import actions
from tests.table.fight.arena import THUG
from tests.table.fight.test_chases import FAST_BIKE
from tests.web.fight_table import FightTable
from tests.web.test_fight_in_browser import fits, press


def test_six_riders_chase_the_party_and_a_player_rolls_her_own_die(live, open_page):
    table = FightTable(live)
    for sheet in (THUG, FAST_BIKE):
        live.add(sheet, party_member=False)
    live.do(actions.set_real_dice, table["Ash"], True)
    gm, phone = (
        open_page(live.gm_secret, f"/fight/encounters/{table.encounter}"),
        open_page(table.secret, phone=True),
    )
    gm.get_by_role("combobox", name="Who").select_option(label="Thug")
    gm.get_by_role("spinbutton", name="How many").fill("6")
    gm.get_by_label("Each on").select_option(label="Sand bike")
    press(gm, "Add")
    expect(gm.locator(".sides > .card").last.locator("> ul > li")).to_have_count(1)
    press(gm, "Party flees")
    press(gm, "Start the chase")
    expect(phone.locator("#chase [aria-current]")).to_have_text("Short")

    press(gm, "Roll the chase")
    phone.get_by_role("button", name="3 on die 1").tap()
    expect(phone.locator("#chase [aria-current]")).to_have_text("Point-blank")
    assert fits(phone)
    expect(gm.locator(".target").first).to_contain_text("Thug ×6 point-blank range")
    press(gm, "Lost")
    expect(phone.locator("#chase")).to_contain_text("Got away")
    press(gm, "End the chase")
    expect(phone.locator("#chase")).to_have_count(0)
