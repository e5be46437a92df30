"""A countdown in a fight and the end of an adventure, on the GM's screen and a player's phone."""

from playwright.sync_api import expect

from swodes.rules.combat.losses import typed_loss
from swodes.table.fight import actions, force_points, gm_overrides
from swodes.table.rolls.commands import roll_skill
from swodes.table.rolls.options import RollOptions
from swodes.table.ships.damage import lose_parts
from tests.table.fight.arena import FREIGHTER, THUG
from tests.web.fight_table import FightTable


def test_a_countdown_is_started_in_a_fight_and_shows_on_a_phone_once_it_is_revealed(live, open_page):
    table = FightTable(live)
    table.add(THUG)
    table.start()
    gm, phone = open_page(live.gm_secret, "/fight"), open_page(table.secret, "/fight", phone=True)
    gm.get_by_role("button", name="New countdown").click()
    gm.keyboard.type("<b>Reactor")
    gm.get_by_label("Length or goal").fill("2D")
    gm.get_by_label("Secret", exact=True).check()
    gm.get_by_role("button", name="Start it").click()
    expect(gm.locator("#new-countdown")).to_be_hidden()
    gm.get_by_role("button", name="One less on").press("Enter")
    expect(gm.locator(".countdown p")).to_have_text("<b>Reactor: 9 rounds left secret")
    expect(phone.locator(".countdown")).to_have_count(0)
    gm.get_by_role("button", name="Reveal <b>Reactor").press("Enter")
    expect(phone.locator(".countdown")).to_have_text("<b>Reactor: 9 rounds left")
    expect(phone.locator(".countdown")).to_be_visible()


def test_each_section_goes_once_it_is_settled(live, open_page):
    table = FightTable(live)
    ash, mule = min(table.state.party), live.add(FREIGHTER)
    live.do(roll_skill, ash, "dodge", RollOptions(force_point=True))
    live.do(force_points.end_force_point, ash)
    live.do(gm_overrides.set_wounds, ash, "wounded")
    live.do(actions.set_real_dice, ash, True)
    live.do(lose_parts, mule, [typed_loss("Landing gear")])
    gm, phone = open_page(live.gm_secret), open_page(table.secret, phone=True)
    gm.get_by_role("link", name="End of the adventure").click()
    gm.get_by_label("Points for each").fill("4")
    gm.get_by_label("Credits for each").fill("300")
    gm.get_by_role("button", name="Award").press("Enter")
    expect(phone.locator("#log")).to_contain_text("300 credits each")
    expect(gm.locator("#spent-points")).to_contain_text("Dodge 24")
    gm.get_by_role("button", name="Heroic", exact=True).press("Enter")
    gm.get_by_role("button", name="Rest 3 days").press("Enter")
    phone.get_by_role("button", name="2 on die 1").tap()
    gm.get_by_role("button", name="Accept: healthy").press("Enter")
    gm.get_by_role("button", name="Mend it all").press("Enter")
    expect(gm.locator("main h2")).to_have_text(["Points and credits"])
