"""The editor in real Chromium: nothing that is typed is lost, or saved in the wrong place."""

import re

import pytest
from playwright.sync_api import expect

from swodes.rules.character import Species, Vehicle, Weapon
from swodes.rules.character_rows import rows_by_id
from swodes.table.members import editing
from tests.characters.people import damage_dealt
from tests.table.party import character
from tests.web.live_pages import button, latest, link

NOTES = "Session 1\n- medpac"


@pytest.fixture
def ash(live):
    return live.add(
        character(notes=NOTES, weapons=(Weapon("Knife", 1), Weapon("Pistol", 9), Weapon("Rifle", 13)))
    )


@pytest.fixture
def pat(live, open_page, ash):
    page = open_page(live.seat("Pat", ash), "/")
    page.get_by_role("link", name="Edit", exact=True).click()
    page.wait_for_selector("body[data-connected] #editor")
    return page


@pytest.fixture
def saved(live, ash):
    return lambda: live.campaign.state.character(ash)


def field(page, path):
    """`weapons.1.damage` is the damage of the second weapon on the page."""
    part, rank, name = path.split(".")
    return page.locator(f"[data-path='{part}.{name}']").nth(int(rank))


def done(page):
    page.get_by_role("link", name="Done").click()
    expect(page.locator(".sheet")).to_be_visible()


def remove_weapon(live, ash, rank):
    row = list(rows_by_id(live.campaign.state.character(ash).weapons))[rank]
    live.do(editing.remove_row, ash, "weapons", row)


def test_a_repeated_line_survives_the_gms_edit_of_the_same_note(live, ash, pat, saved):
    pat.fill("#notes", f"{NOTES}\nSession 2\n- medpac")
    live.do(editing.edit_field, ash, editing.FieldPath("notes"), f"{NOTES}\nWanted", NOTES)
    done(pat)
    assert saved().notes == f"{NOTES}\nWanted\nSession 2\n- medpac"


def test_a_number_is_typed_on_while_rows_above_it_go_and_come_back(live, ash, pat, saved, gm):
    field(pat, "weapons.2.damage").fill("1")
    remove_weapon(live, ash, 0)
    expect(pat.get_by_label("Remove Knife")).to_have_count(0)
    pat.keyboard.type("0")
    gm.post("/undo")
    expect(pat.get_by_label("Remove Knife")).to_have_count(1)
    assert [weapon.damage for weapon in saved().weapons] == [1, 9, 13]
    pat.keyboard.type("0")
    done(pat)
    assert [weapon.damage for weapon in saved().weapons] == [1, 9, 100]


def test_text_typed_in_a_row_that_is_removed_is_shown_and_lands_nowhere(live, ash, pat, saved):
    field(pat, "weapons.1.name").fill("Old Betsy")
    remove_weapon(live, ash, 1)
    expect(pat.locator("#refused")).to_contain_text(re.compile("removed.*Old Betsy"))
    expect(field(pat, "weapons.1.name")).to_have_value("Rifle")
    assert [weapon.name for weapon in saved().weapons] == ["Knife", "Rifle"]


def test_edits_made_during_a_cut_are_sent_in_order_and_done_waits_for_them(pat, saved):
    pat.route("**/edit", lambda route: route.abort())
    field(pat, "weapons.0.name").fill("Vibro-ax")
    pat.keyboard.press("Tab")
    pat.keyboard.type("STR+3D (max 7D)")
    pat.get_by_label("Add to armour").fill("Blast vest (+1D physical, +1 energy)")
    pat.get_by_role("link", name="Done").click()
    expect(pat.locator("#offline")).to_contain_text("3 changes")
    pat.unroute("**/edit")
    expect(pat.locator(".sheet")).to_contain_text("Blast vest physical +4, energy +1")
    assert (saved().weapons[0].name, damage_dealt(saved().weapons[0], 5)) == ("Vibro-ax", 16)


def test_an_unsent_edit_is_still_shown_after_a_reload(pat, saved):
    pat.route("**/edit", lambda route: route.abort() if route.request.method == "POST" else route.continue_())
    pat.fill("#move", "12")
    pat.keyboard.press("Tab")
    pat.reload()
    expect(pat.locator("#move")).to_have_value("12")
    pat.unroute("**/edit")
    done(pat)
    assert saved().move == "12"


@pytest.mark.parametrize("leave", ["reload", "back"])
def test_what_is_being_typed_survives_leaving_the_page(pat, saved, leave):
    def leave_and_return():
        if leave == "reload":
            pat.reload()
        else:
            pat.go_back()
            pat.get_by_role("link", name="Edit", exact=True).click()

    pat.fill("#notes", f"{NOTES}\nHalf a thou")
    leave_and_return()
    expect(pat.locator("#notes")).to_have_value(f"{NOTES}\nHalf a thou")
    before = saved().weapons
    field(pat, "weapons.2.damage").fill("1")
    leave_and_return()
    expect(pat.locator("#refused samp")).to_have_text("1")
    pat.fill("#move", "3")
    pat.keyboard.press("Escape")
    expect(pat.locator("#move")).not_to_have_value("3")
    done(pat)
    assert (saved().notes, saved().weapons) == (f"{NOTES}\nHalf a thou", before) and saved().move != "3"


def test_an_edit_that_is_refused_after_the_editor_was_left_is_listed_on_return(pat):
    pat.route("**/edit", lambda route: route.abort() if route.request.method == "POST" else route.continue_())
    field(pat, "weapons.2.damage").fill("99999")
    pat.keyboard.press("Tab")
    editor = pat.url
    pat.goto("/journal")
    pat.unroute("**/edit")
    expect(pat.locator("#toast")).to_contain_text("not saved. That is past the limit")
    pat.goto(editor)
    expect(pat.locator("#refused samp")).to_have_text("99999")


def test_done_stays_to_show_a_refusal(pat):
    field(pat, "weapons.0.damage").fill("lots")
    pat.get_by_role("link", name="Done").click()
    expect(pat.locator("#refused")).to_contain_text(re.compile("Not saved: Knife, Damage.*lots"))
    expect(field(pat, "weapons.0.damage")).to_have_value("1")
    field(pat, "weapons.0.damage").fill("3")
    pat.keyboard.press("Enter")
    expect(pat.locator("#refused")).to_be_hidden()


def add_gear(page, *lines):
    for line in lines:
        page.get_by_label("Add to gear").fill(line)
        page.keyboard.press("Enter")


def cut_the_network(page):
    page.route("**/add-row*", lambda route: route.abort())
    return lambda: page.unroute("**/add-row*")


@pytest.mark.parametrize("reload", [False, True])
def test_every_item_added_during_a_cut_arrives_once(pat, saved, reload):
    mend = cut_the_network(pat)
    add_gear(pat, "Rope", "Medpac", "Medpac")
    if reload:
        pat.reload()
    expect(pat.get_by_label("Add to gear")).to_have_value("")
    pat.get_by_label("Add to gear").fill("Comlink")
    pat.get_by_role("link", name="Done").click()
    expect(pat.locator("#offline")).to_contain_text("4 changes")
    mend()
    expect(pat.locator(".sheet")).to_be_visible()
    assert [gear.name for gear in saved().gear] == ["Rope", "Medpac", "Medpac", "Comlink"]


def test_no_line_is_lost_when_several_are_refused_after_a_cut(pat, saved):
    mend = cut_the_network(pat)
    first, second = "a" * 130, "b" * 130
    add_gear(pat, first, second, "Rope")
    mend()
    expect(pat.get_by_label("Remove Rope")).to_be_visible()
    expect(pat.get_by_label("Add to gear")).to_have_value(first)
    expect(pat.locator("#refused")).to_contain_text(second)
    assert [gear.name for gear in saved().gear] == ["Rope"]


def test_lines_that_the_gm_and_a_player_add_to_the_notes_undo_and_redo_out_of_order(
    live, ash, pat, saved, open_page
):
    pat.fill("#notes", f"{NOTES}\nHas a map")
    live.do(editing.edit_field, ash, editing.FieldPath("notes"), f"{NOTES}\nWanted", NOTES)
    done(pat)
    history = open_page(live.gm_secret, "/campaign").locator(".history li")
    for rank, press, lines in [
        (1, "Undo this", ["Has a map"]),
        (0, "Undo this", []),
        (0, "Redo", ["Has a map"]),
        (1, "Redo", ["Wanted", "Has a map"]),
    ]:
        history.nth(rank).get_by_role("button", name=press).press("Enter")
        expect(history.nth(rank)).to_have_class("done" if press == "Redo" else "undone")
        assert saved().notes == "\n".join([NOTES, *lines])


def test_on_a_phone_the_gm_taps_a_level_types_over_it_and_rolls_it_afterwards(live, ash, saved, open_page):
    page = open_page(live.gm_secret, f"/cast/{ash}", phone=True)
    sheet_height = page.locator("main").bounding_box()["height"]
    expect(link(page, "Print")).to_be_hidden()
    link(page, "Edit").tap()
    page.get_by_label("Blaster, Level").tap()
    assert page.locator("main").bounding_box()["height"] < 1.3 * sheet_height
    page.keyboard.type("5D")
    done(page)
    page.get_by_role("button", name="Blaster 13").tap()
    expect(latest(page)).to_contain_text("Blaster +13")
    page.get_by_label("Print or export").tap()
    expect(link(page, "Print")).to_be_visible()


def test_the_gm_adds_a_skill_under_its_statistic_and_removes_it_there(live, ash, saved, open_page):
    card = open_page(live.gm_secret, f"/cast/{ash}/edit").locator("#part-strength")
    before = saved().skills
    card.get_by_text("Other strength skills").click()
    button(card, "Add swimming").press("Enter")
    expect(card.get_by_label("Swimming, Level")).to_have_value(str(saved().statistics["strength"]))
    button(card, "Remove swimming").press("Enter")
    expect(button(card, "Add swimming")).to_be_visible()
    assert saved().skills == before


def test_a_player_opens_a_rows_rare_fields_and_cannot_change_what_is_earned(pat, saved):
    ranges = field(pat, "weapons.1.ranges")
    expect(ranges).to_be_hidden()
    pat.get_by_label("More about Pistol").click()
    ranges.fill("3-10/30/120")
    ranges.press("Enter")
    expect(pat.locator(".brief").nth(1)).to_have_text("3-10/30/120")
    assert saved().weapons[1].ranges == "3-10/30/120"
    for label in ("Blaster, Level", "Strength", "Skill points", "Credits"):
        expect(pat.get_by_label(label, exact=True)).to_be_disabled()
    expect(pat.get_by_label("Remove blaster")).to_have_count(0)


def test_a_ships_detail_and_a_species_range_are_edited_where_they_stand(live, open_page):
    ship = live.add(Vehicle("Mule", hull=9, details={"cargo": "10 tons"}))
    folk = live.add(Species("Folk", {"strength": (2, 9)}), party_member=False)
    page = open_page(live.gm_secret)
    for member, label, text, shown in [
        (ship, "Cargo", "20 tons", "Cargo 20 tons"),
        (folk, "Strength", "2D/5D", "2 to 13"),
    ]:
        page.goto(f"/cast/{member}/edit")
        page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")
        expect(page.locator("#toast")).to_have_text("Saved.")
        done(page)
        expect(page.locator(".sheet")).to_contain_text(shown)
