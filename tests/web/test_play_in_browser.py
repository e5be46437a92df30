"""The GM's Play screen in Chromium: the adventure, the fight and the log, side by side."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from swodes.table.fight import actions, attacks, gm_overrides
from swodes.table.journal.evenings import find_adventure
from tests.table.fight.arena import THUG
from tests.table.party import character
from tests.web.fight_table import FightTable
from tests.web.live_pages import adventure, button, from_menu, latest, link, looked_up
from tests.web.test_books import upload
from tests.web.test_books_in_browser import LONG
from tests.web.test_fight_in_browser import fits, in_sight, press, row

RULES = f"# Rules\n\n{'Some rule or other. ' * 300}\n\n## Vacuum\n\nA vacuum does 4D damage each round.\n"


def top_of(locator):
    return round(locator.bounding_box()["y"])


def read_on(page):
    """Scrolls to a later passage of the adventure, and returns it once the table has the place."""
    passage = adventure(page).locator(".prose p").nth(5)
    later = f"span={passage.get_attribute('data-start')}-"
    with page.expect_response(lambda sent: "/place" in sent.url and later in sent.request.post_data):
        passage.evaluate("(node) => node.scrollIntoView()")
    return passage


def test_a_rule_opens_over_the_adventure_and_takes_neither_its_place_nor_the_pack(live, gm, open_page):
    book, rules = upload(live, gm, LONG, "road.md"), upload(live, gm, RULES, "rules.md")
    page = open_page(live.gm_secret)
    press(page.locator("#reading"), "The road")
    passage = read_on(page)
    top, place = top_of(passage), find_adventure(live.campaign)

    page.keyboard.press("/")
    page.keyboard.type("vacuum does\n")
    expect(looked_up(page).locator("mark.current")).to_be_in_viewport()
    button(looked_up(page), "Roll 9").click()
    expect(latest(page)).to_contain_text("Level +9")
    page.keyboard.press("Escape")
    expect(page.locator("#look-up")).to_be_hidden()
    assert top_of(passage) == top

    with page.expect_response("**/place"):
        page.goto(f"/books/{rules}")
    link(page, "Play").click()
    expect(passage).to_be_in_viewport()
    assert (top_of(passage), find_adventure(live.campaign)) == (top, place)
    expect(adventure(page).locator(f'[href="/pack/{book}"]')).to_have_count(1)


def test_another_adventure_is_pinned_from_its_own_menu_for_every_window(live, gm, open_page):
    gm.post("/adventure", data={"book": upload(live, gm, LONG, "road.md")}).raise_for_status()
    rules = upload(live, gm, RULES, "rules.md")
    first, second = open_page(live.gm_secret), open_page(live.gm_secret, f"/books/{rules}")
    expect(adventure(first).locator(".prose")).to_contain_text("The salt")
    second.locator("#book-menu > summary").click()
    button(second, "Run this adventure").click()
    for page in (first, second):
        expect(adventure(page).locator(".prose")).to_contain_text("Some rule")


def test_a_scene_is_run_without_leaving_the_screen(live, gm, open_page):
    phone = open_page(live.seat("Pat", live.add(character())), phone=True)
    upload(live, gm, LONG, "road.md")
    page = open_page(live.gm_secret)
    book = adventure(page)
    page.evaluate("window.neverLeft = true")
    book.get_by_role("searchbox").fill("latch")
    page.keyboard.press("Enter")
    button(book, "Call for Moderate search roll").click()
    button(phone, "Roll for Ash Verrow").tap()
    expect(latest(page)).to_contain_text("Ash Verrow Search")

    button(book, "Fight ×4 Salt Raiders").press("Enter")
    press(page, "Act as Salt Raiders ×4")
    expect(page.locator(".panel h2")).to_have_text("Salt Raiders 1")
    page.locator(".panel").get_by_label("Modifier").fill("3")
    link(page, "Edit Ash Verrow").click()
    looked_up(page).get_by_label("State").select_option("wounded")
    expect(row(page, "Ash Verrow")).to_contain_text("Wounded")
    link(looked_up(page), "Done").click()
    expect(page.locator("#look-up")).to_be_hidden()
    expect(page.locator(".panel").get_by_label("Modifier")).to_have_value("3")
    for part in ("#adventure", ".panel", "#log"):
        expect(page.locator(part)).to_be_in_viewport()
    assert page.evaluate("window.neverLeft && document.documentElement.scrollHeight === innerHeight")


def test_a_bonus_from_the_adventure_joins_the_attacks_own_modifier_once(live, gm, open_page):
    table = FightTable(live)
    table.add(THUG)
    table.start(8, 1, 6)
    upload(live, gm, "On the ice they suffer a -1D penalty to blaster. A fall does 3D damage.", "ice.txt")
    page = open_page(live.gm_secret)
    expect(page.locator(".target").first).to_contain_text("90% to hit")
    press(adventure(page), "Add -4 to the next roll")
    page.locator(".panel").get_by_label("Modifier").fill("1")
    expect(page.locator(".target").first).to_contain_text("60% to hit")
    press(page, "Attack Thug")
    expect(page.locator(".action")).to_contain_text("Modifier −3")
    press(adventure(page), "Roll 6")
    expect(latest(page).locator(".term")).to_have_text(["Level +6"])


def test_the_next_rolls_modifier_counts_in_any_fighters_odds_and_joins_a_dodge(live, open_page):
    table = FightTable(live)
    table.add(THUG)
    table.start(8, 1, 6)
    page = open_page(live.gm_secret)
    page.locator("[data-opens=tray]").click()
    page.locator("#tray").get_by_label("Modifier").fill("-1D")
    expect(page.locator(".target").first).to_contain_text("50% to hit")
    press(page, "Act as Thug")
    expect(page.locator(".target").first).to_contain_text(re.compile(r"Ash\s+40% to hit"))
    press(page, "Dodge")
    expect(page.locator(".action")).to_contain_text("Modifier −4")
    expect(page.locator(".target").first).not_to_contain_text("from Next roll")
    expect(page.locator("#tray [name=modifier]")).to_have_value("")


@pytest.mark.parametrize(("way", "chance", "term"), [("Harder", "50%", "−4"), ("Easier", "94%", "+4")])
def test_cover_counts_the_way_that_the_gm_says(live, gm, open_page, way, chance, term):
    table = FightTable(live)
    table.add(THUG)
    table.start(8, 1, 6)
    upload(live, gm, "The barrels give +1D cover.", "dock.txt")
    page = open_page(live.gm_secret)
    press(adventure(page), "Make the next roll easier or harder by 4")
    button(page, f"{way} by 4").click()
    page.reload()
    expect(page.locator(".target").first).to_contain_text(f"{chance} to hit")
    press(page, "Attack Thug")
    expect(page.locator(".action")).to_contain_text(f"Modifier {term}")
    expect(page.locator("#tray")).not_to_have_class(re.compile("filled"))


def test_a_dodge_leaves_what_makes_a_roll_harder_and_back_saves_no_half_typed_value(live, gm, open_page):
    table = FightTable(live)
    table.start(8, 1)
    upload(live, gm, "The barrels give +1D cover.", "dock.txt")
    page = open_page(live.gm_secret)
    press(adventure(page), "Make the next roll easier or harder by 4")
    button(page, "Harder by 4").click()
    press(page, "Dodge")
    expect(page.locator(".action .term")).to_have_text(["Dodge +7"])
    expect(page.locator("#hindering")).to_have_text("Harder by 4")
    link(page, "Edit Ash").click()
    for name in ("Sheet", "Edit"):
        link(looked_up(page), name).click()
    looked_up(page).locator("#skill_points").fill("3")
    page.go_back()
    link(page, "Edit Ash").click()
    for name in ("Sheet", "Edit"):
        link(looked_up(page), name).click()
    expect(looked_up(page).locator("#refused samp")).to_have_text("3")
    expect(looked_up(page).locator("#skill_points")).to_have_value("15")


def test_back_closes_a_look_up_and_a_cut_leaves_the_adventure_readable(live, gm, open_page):
    live.add(character())
    upload(live, gm, LONG, "road.md")
    page = open_page(live.gm_secret)
    number = adventure(page).get_by_label("Page", exact=True)
    expect(number).to_have_value("1")
    page.context.set_offline(True)
    link(adventure(page), "Next page").click()
    expect(page.locator("#toast")).to_contain_text("once the table answers")
    expect(number).to_have_value("1")
    page.context.set_offline(False)
    expect(number).to_have_value("2")
    link(page, "Ash Verrow").click()
    expect(button(looked_up(page), "Blaster 9")).to_be_visible()
    page.go_back()
    expect(page.locator("#look-up")).to_be_hidden()
    expect(number).to_have_value("2")


def test_a_half_written_call_outlasts_another_tab_with_its_secrecy(live, open_page):
    player = live.client(live.seat("Pat", live.add(character())))
    page = open_page(live.gm_secret)
    page.get_by_text("Call for a roll").click()
    page.locator("#call").get_by_label("Skill").fill("search")
    page.locator("#call").get_by_label("Difficulty", exact=True).fill("27")
    page.locator("#call").get_by_label("Secret difficulty").check()
    link(page, "Cast").click()
    link(page, "Play").click()
    button(page, "Call").click()
    expect(page.locator("#notices")).to_contain_text("search against 27")
    assert "search</b> (secret difficulty)" in player.get("/").text
    page.reload()
    expect(page.locator("#call").get_by_label("Skill")).to_have_value("")


def test_a_players_own_answer_stays_in_view_when_others_answer_after_her(live, gm, open_page):
    phone, bo = open_page(live.seat("Pat", live.add(character())), phone=True), live.add(character("Bo"))
    button(phone, "Blaster 9").tap()
    expect(latest(phone)).to_contain_text("Blaster")
    gm.post("/roll", data={"member": bo, "skill": "dodge"}).raise_for_status()
    expect(latest(phone)).to_contain_text("Bo Dodge")
    assert in_sight(phone, button(phone, "Spend 3 skill points for +4"))


def test_no_row_of_a_long_order_of_play_is_squeezed(live, open_page):
    table = FightTable(live)
    for number in range(12):
        (foe,) = table.add(replace(THUG, name=f"Ruffian of the {number}th dock"))
        live.do(gm_overrides.set_wounds, foe, "wounded")
    table.start()
    rows = open_page(live.gm_secret).locator("main > .order > li")
    assert (
        rows.evaluate_all("(rows) => rows.map((row) => row.scrollHeight <= row.clientHeight)") == [True] * 14
    )


def test_what_is_chosen_for_an_attack_outlasts_another_tab(live, open_page):
    table = FightTable(live)
    table.add(THUG)
    table.start(8, 1, 6)
    page = open_page(live.gm_secret)
    panel = page.locator(".panel")
    press(page, "Act as Bo")
    expect(panel.locator("h2")).to_have_text("Bo")
    panel.get_by_label("Stun", exact=True).check()
    panel.get_by_label("Medium").check()
    panel.get_by_label("Modifier").fill("2")
    expect(page.locator(".target").first).to_contain_text("60% to hit")
    from_menu(page, "Rules")
    link(page, "Play").click()
    expect(panel.get_by_label("Modifier")).to_have_value("2")
    press(page, "Attack Thug")
    expect(page.locator(".action")).to_contain_text(
        re.compile(r"Bo attacks Thug .*on stun.*Modifier \+2.*medium range", re.DOTALL)
    )


def test_only_the_chance_to_hit_shows_until_the_odds_are_asked_for(live, open_page):
    table = FightTable(live)
    table.add(THUG)
    table.start(8, 1, 6)
    page = open_page(live.gm_secret)
    assert page.locator("main").inner_text().count("%") == 1
    button(page, "Odds").click()
    page.reload()
    expect(page.locator(".target .odds").first).to_be_visible()


def test_a_volley_fits_the_screen_and_shows_each_roll_once(live, open_page):
    table = FightTable(live)
    thugs = table.add(THUG, 5)
    table.start(6, 1, 9, 8)
    page = open_page(live.gm_secret)
    table.load(*[7, 8, 3] * 5)
    live.do(attacks.group_attack, thugs[0], [table["Bo"]])
    expect(page.locator(".action.open")).to_have_count(5)
    assert in_sight(page, page.locator(".action.open").last)
    assert page.locator("body").inner_text().count("Resistance") == 5
    press(page, "Accept all")
    expect(page.locator("#log .totals:visible", has_text="Resistance")).to_have_count(5)


@pytest.mark.parametrize("npc_dice", [True, False])
def test_a_hit_with_real_dice_takes_three_taps(live, open_page, npc_dice):
    table = FightTable(live)
    (thug,) = table.add(THUG)
    table.start(8, 1, 6)
    live.do(actions.set_real_dice, table["Ash"], True)
    live.do(actions.set_real_dice, thug, npc_dice)
    gm, phone = open_page(live.gm_secret), open_page(table.secret, "/fight", phone=True)
    assert fits(phone)
    press(phone, "6 to hit Thug")
    press(phone, "2 on die 1")
    expect(gm.locator(".action.open .score").nth(1)).to_have_text("11")
    press(gm, "5 on die 1" if npc_dice else "Accept")
    expect(row(phone, "Thug").locator(".badge").first).to_have_text("Wounded")


def test_a_phone_shows_one_pane_at_a_time_and_keeps_the_place_of_the_other(live, gm, open_page):
    table = FightTable(live)
    table.start()
    upload(live, gm, LONG, "road.md")
    page = open_page(live.gm_secret, phone=True)
    button(page, "Adventure").tap()
    passage = read_on(page)
    top = top_of(passage)
    page.locator("#fight-cue").tap()
    expect(page.locator(".panel")).to_be_visible()
    expect(page.locator("#adventure")).to_be_hidden()
    button(page, "Adventure").tap()
    assert top_of(passage) == top and fits(page)


def test_a_call_answered_on_a_page_with_no_roll_panel_shows_its_result(live, gm, open_page):
    phone = open_page(live.seat("Pat", live.add(character())), "/journal", phone=True)
    expect(phone.locator("#dock")).to_have_count(0)
    gm.post("/calls", data={"skill": "search"}).raise_for_status()
    button(phone, "Roll for Ash Verrow").tap()
    expect(latest(phone)).to_contain_text("Search +8")
    expect(latest(phone)).to_be_in_viewport()


def test_secret_roll_holds_on_a_page_with_no_roll_panel(live, gm, open_page):
    player = live.client(live.seat("Pat", live.add(character())))
    gm.post("/calls", data={"skill": "search"}).raise_for_status()
    gm.post("/secrecy", data={"secret": 1}).raise_for_status()
    page = open_page(live.gm_secret, "/cast")
    button(page, "Roll for Ash Verrow").click()
    expect(latest(page)).to_contain_text(re.compile("Search.*secret"))
    assert "Total" not in player.get("/log").text
