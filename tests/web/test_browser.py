"""The table in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from swodes.library.records import Book
from swodes.table.core.log import Entry
from swodes.table.demo import stock_demo
from swodes.table.fight.records import Encounter
from tests.table.party import character
from tests.web.live_pages import adventure, button, from_menu, latest, link
from tests.web.test_books import pdf, upload

ADVENTURE = """# The Toll Bridge

The parapet gives +1D to climbing. A fall does 3D damage. The toll is 2D x 10 credits.

The old map simply says 4D.

**Toll Keeper.** All stats are 2D except: blaster 3D+2, search 3D. Move: 10.
"""


def next_roll(page, **fields):
    """Fill in the tray, which on a phone is a drawer."""
    if not page.locator("#tray").is_visible():
        page.locator("[data-opens=tray]").click()
    for name, value in fields.items():
        page.locator(f"#tray [name={name}]").fill(value)


def join(open_page, gm, name, character_name):
    phone = open_page(phone=True)
    phone.get_by_label("Your name").fill(name)
    button(phone, "Ask to join").tap()
    expect(phone.get_by_text(f"Knocking, {name}")).to_be_visible()
    gm.get_by_label(f"Character for {name}").select_option(label=character_name)
    button(gm, "Admit").press("Enter")
    expect(phone.get_by_role("heading", name=character_name)).to_be_visible()
    return phone


def prepare(gm):
    link(gm, "Add an adventure").click()
    gm.locator("#file").set_input_files({"name": "toll.md", "mimeType": "", "buffer": ADVENTURE.encode()})
    gm.get_by_role("link", name="1 to check").click()
    expect(gm.locator("#doubts")).to_have_text("? 1 to check")
    expect(gm.locator(".pair:has(.current) p")).to_have_text(
        ["The old map simply says 4D.", re.compile("says 9")]
    )
    gm.keyboard.press("b")
    expect(gm.locator("#doubts")).to_have_text("✓ No doubts")
    with gm.expect_download() as download:
        link(gm, "Download the corrected book").click()
    assert re.search(r"simply says \+?14", download.value.path().read_text())

    link(gm, "Cast").click()
    button(gm, "Make that many of these: Toll Keeper").click()
    expect(link(gm, "Toll Keeper 6")).to_be_visible()
    gm.locator("#cast-search").fill("keeper 4")
    expect(gm.locator(".roster a")).to_have_text(["Toll Keeper 4"])

    link(gm, "Build a character").click()
    gm.get_by_label("Name", exact=True).fill("Mara Venn")
    gm.keyboard.press("Enter")  # a phone's Go key must not finish the character
    gm.get_by_label("Added to dexterity").fill("8")
    expect(gm.locator("#budget")).to_contain_text("at most 7 go to one statistic")
    button(gm, "Less dexterity").click()
    expect(gm.locator("#budget")).to_contain_text("14 left of 21")
    gm.locator("#build-dexterity summary").click()
    gm.get_by_label("Added to blaster", exact=True).fill("3")
    expect(gm.locator("#budget")).to_contain_text("22 left of 25")
    button(gm, "Make the character").click()
    expect(button(gm, "Blaster 12")).to_be_visible()

    gm.goto("/cast/import")
    gm.get_by_label("or paste the text").fill("Tam Orlo. All stats are 2D except: search 4D+2. Move: 10.")
    button(gm, "Add to the party").click()
    expect(button(gm, "Search 11")).to_be_visible()


def test_an_evening_from_upload_to_restart(live, open_page):
    gm = open_page(path=live.table.gm_link)
    prepare(gm)
    link(gm, "Play").click()
    pat, kit = join(open_page, gm, "Pat", "Mara Venn"), join(open_page, gm, "Kit", "Tam Orlo")

    button(pat, "Blaster 12").tap()
    for page in (gm, pat, kit):
        expect(latest(page)).to_contain_text(re.compile(r"Mara Venn Blaster.*Blaster \+12"))

    button(gm, "Stressed").click()
    expect(kit.locator("#status")).to_have_text("Stressed")
    gm.get_by_text("Call for a roll").click()
    gm.locator("#call").get_by_label("Skill").fill("search")
    gm.locator("#call").get_by_label("Difficulty", exact=True).fill("27")
    gm.locator("#call").get_by_label("Secret difficulty").check()
    gm.locator("#call").get_by_label("Tam Orlo").check()
    button(gm, "Call").click()
    next_roll(kit, faces="9")
    button(kit, "Roll for Tam Orlo").tap()
    button(kit, "4 on die 2").press("Enter")
    expect(latest(gm)).to_contain_text(re.compile("Total 24.*Failure by 3, against 27.*real dice"))
    expect(latest(kit)).to_contain_text(re.compile("Total 24.*against a secret difficulty"))
    expect(latest(kit)).not_to_contain_text(re.compile("Failure|27"))
    expect(pat.locator("#notices")).to_be_empty()

    button(latest(pat), "Oppose").tap()
    next_roll(pat, faces="5")
    button(pat, "Perception 2").tap()
    expect(latest(kit)).to_contain_text("Tam Orlo wins by 17")
    button(pat, "Spend 3 skill points for +4").first.tap()
    expect(latest(kit)).to_contain_text("Tam Orlo wins by 13")

    button(adventure(gm), "Add +4 to the next roll").click()
    next_roll(gm, faces="3")
    button(adventure(gm), "Roll 6").first.click()
    expect(latest(gm)).to_contain_text(re.compile("Total 13.*A fall does 6 damage"))
    expect(latest(pat)).to_contain_text("Total 13")
    expect(latest(pat)).not_to_contain_text("fall")
    expect(gm.locator("#tray [name=modifier]")).to_have_value("")
    button(adventure(gm), "Roll 2D x 10").click()
    expect(latest(gm)).to_contain_text(re.compile(r"Total \d+0 "))

    gm.locator("#awarding > summary").click()
    gm.get_by_label("Each gets").fill("4")
    gm.get_by_label("Counted in").select_option("character")
    button(gm, "Award").click()
    expect(latest(pat)).to_contain_text("12 skill points (4 Character Points) each")
    link(pat, "Spend points").tap()
    expect(pat.locator("#balance")).to_have_text("24")
    button(pat, "Pay 13 skill points to raise blaster to 13").tap()
    expect(pat.locator("#balance")).to_have_text("11")
    link(pat, "Back to the sheet").tap()

    live.stop()
    expect(kit.locator("#offline")).to_be_visible()
    live.start()
    pat.reload()
    button(pat, "Blaster 13").tap()
    expect(latest(kit)).to_contain_text("Blaster +13")  # with no reload
    expect(kit.locator("#offline")).to_be_hidden()
    expect(latest(gm)).to_contain_text("Blaster +13")
    for undone in ("Mara Venn: Blaster", "raised blaster"):
        expect(button(gm, "Undo")).to_have_attribute("title", re.compile(undone))
        button(gm, "Undo").press("Enter")
    expect(button(pat, "Blaster 12")).to_be_visible()

    from_menu(gm, "Players")
    button(gm, "Remove Kit").click()
    expect(kit.get_by_role("heading", name="Join the table")).to_be_visible()
    expect(kit.get_by_role("alert")).to_contain_text("The GM has removed you")


def rolls(live):
    return sum(bool(entry.get("throws")) for entry in live.call(live.campaign.snapshot)[Entry.KIND].values())


def test_a_double_tap_and_a_lost_answer_each_act_once_and_a_sleeper_misses_nothing(live, open_page, gm):
    phone = open_page(live.seat("Pat", live.add(character())), phone=True)
    button(phone, "Blaster 9").dblclick()
    expect(latest(phone)).to_contain_text("Blaster")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    phone.route("**/roll?*", lose_the_answer, times=1)
    with phone.expect_response("**/roll?*"):
        button(phone, "Dodge 7").tap()
    assert rolls(live) == 2

    show = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    phone.evaluate(show, True)
    gm.post("/award", data={"member": [*live.campaign.state.party], "amount": 7, "currency": "skill"})
    phone.evaluate(show, False)
    expect(latest(phone)).to_contain_text("7 skill points")
    expect(phone.locator(".counters dd").first).to_have_text("22")


def test_two_editors_both_keep_their_changes(live, open_page):
    ash = live.add(character(notes="Owes Bo."))
    gm = open_page(live.gm_secret, f"/cast/{ash}/edit")
    pat = open_page(live.seat("Pat", ash), f"/cast/{ash}/edit", phone=True)
    pat.locator("#notes").fill("Owes Bo.\nHas a map.")  # still typing while the GM saves
    for field, text in (("#notes", "Wanted.\nOwes Bo."), ("#move", "11"), ("#move", "12")):
        gm.locator(field).fill(text)
        gm.locator(field).blur()
    expect(pat.locator("#move")).to_have_value("12")
    pat.locator("#notes").blur()
    for page in (gm, pat):
        expect(page.locator("#notes")).to_have_value("Wanted.\nOwes Bo.\nHas a map.")
    gm.locator("#skill_points").fill("lots")
    gm.locator("#skill_points").blur()
    expect(gm.locator("#toast")).to_contain_text("whole number")
    expect(gm.locator("#skill_points")).to_have_value("15")
    pat.get_by_label("Add to gear").fill("Rope")
    pat.keyboard.press("Enter")
    expect(gm.locator("[data-path='gear.name']")).to_have_value("Rope")


def test_a_pdfs_numbers_roll_from_its_own_page_which_reopens_where_it_was_left(live, open_page, gm):
    book = upload(live, gm, pdf(), "fall.pdf")
    live.stop()
    live.start()
    page = open_page(live.gm_secret, f"/books/{book}?page=2")  # it turns up when it has been read again
    expect(button(page, "Roll 13")).to_have_attribute("style", re.compile("left"))
    leaf, spot = page.locator(".leaf").bounding_box(), button(page, "Roll 13").bounding_box()
    assert (spot["x"] - leaf["x"]) / leaf["width"] == pytest.approx(0.22, abs=0.02)
    button(page, "Roll 13").click()
    expect(latest(page)).to_contain_text("Level +13")
    for restart in (False, True):
        link(page, "Cast").click()
        if restart:
            live.stop()
            live.start()
        link(page, "Play").click()
        expect(adventure(page).get_by_label("Page", exact=True).first).to_have_value("2")


def test_calls_are_made_by_keyboard_from_the_book_and_never_fill_a_phone(live, open_page, gm):
    ash = live.add(character())
    page = open_page(live.gm_secret, f"/books/{upload(live, gm, ADVENTURE.encode(), 'toll.md')}")
    phone = open_page(live.seat("Pat", ash), phone=True)
    live.add(character("Bo"))
    expect(page.locator("#called label")).to_have_count(2)
    page.locator("#tray").get_by_label("Secret difficulty").check()
    page.locator("main").focus()
    for skill in ("search", "con", "sneak", "bargain"):
        page.keyboard.press("c")
        expect(page.locator("#call").get_by_label("Skill")).to_be_focused()
        page.keyboard.type(skill)
        page.keyboard.press("Tab")
        page.keyboard.type("27\n")
        expect(page.locator("#call")).to_be_hidden()
    expect(latest(phone)).to_have_text("The GM calls for bargain from Ash Verrow, Bo.")
    expect(phone.locator("#notices .notice:visible")).to_contain_text(["bargain (secret difficulty)"])
    expect(phone.locator("#notices .notice:visible")).to_have_count(1)
    phone.get_by_text("3 earlier calls").tap()
    button(phone.locator(".notice", has_text="search"), "Roll for Ash Verrow").tap()
    expect(latest(page)).to_contain_text(re.compile("Ash Verrow Search.*against 27"))


def test_a_second_tap_is_dropped_whatever_it_lands_on_but_steady_taps_are_not(live, open_page):
    phone = open_page(live.seat("Pat", live.add(character())), phone=True)
    tap = """([skill, at]) => {
        const click = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 });
        Object.defineProperty(click, "timeStamp", { value: at });
        document.querySelector(`[value=${skill}]`).dispatchEvent(click);
    }"""
    for tapped in (["blaster", 0], ["dodge", 300], ["strength", 600]):
        phone.evaluate(tap, tapped)
    expect(phone.locator("#log .entry .who", has_text="Ash Verrow")).to_have_count(2)
    expect(phone.locator("#log")).not_to_contain_text("Dodge")


def test_a_roll_by_keyboard_alone(live, open_page):
    page = open_page(live.seat("Pat", live.add(character())))
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.value") == "blaster":
            break
    page.keyboard.press("Enter")
    expect(latest(page)).to_contain_text("Blaster +9")
    expect(button(page, "Blaster 9")).to_be_focused()


FLAWS = """() => {
    const flaws = [];
    if (document.documentElement.scrollWidth > document.documentElement.clientWidth) flaws.push("too wide");
    const light = (colour) => {
        const [r, g, b] = colour.match(/[\\d.]+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    for (const node of document.querySelectorAll("body *:not(svg *, option, :disabled)")) {
        if (!node.checkVisibility()) continue;
        const named = node.ariaLabel || node.labels?.length || node.textContent.trim();
        if (node.matches("a, button, input, select, textarea") && !named) flaws.push(node.outerHTML);
        if (![...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim())) continue;
        if (node.matches(".die")) continue; // its facets are no plain colour, so it has a test of its own
        let behind = node;
        while (getComputedStyle(behind).backgroundColor.startsWith("rgba")) behind = behind.parentElement;
        const ratio = light(getComputedStyle(node).color) / light(getComputedStyle(behind).backgroundColor);
        if (Math.max(ratio, 1 / ratio) < 4.5) flaws.push(`faint: ${node.outerHTML.slice(0, 80)}`);
    }
    return flaws;
}"""


@pytest.mark.parametrize("phone", [True, False], ids=["390", "1280"])
def test_every_page_fits_and_can_be_read_in_light_and_dark(live, open_page, gm, phone):
    live.call(stock_demo, live.campaign)
    state = live.campaign.state
    book, member, ship = (next(iter(records)) for records in (state.all(Book), state.party, state.cast))
    live.seat("Pat", member)
    gm.get(f"/books/{book}")
    live.settle()
    for difficulty in (1, 50):
        gm.post("/roll", data={"member": member, "skill": "dodge", "difficulty": difficulty, "secret": 1})
    page = open_page(live.gm_secret, phone=phone)
    paths = ["/", "/books", f"/books/{book}", f"/books/{book}/review", "/cast", "/cast/new", f"/cast/{ship}"]
    paths += [f"/cast/{member}{more}" for more in ("", "/edit", "/raise")]
    paths += ["/fight", *(f"/fight/encounters/{key}" for key in state.all(Encounter))]
    for path in [*paths, "/odds", "/players", "/rules", "/campaign", "/log"]:
        assert page.goto(path).ok
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate(FLAWS) == [], (path, scheme)


@pytest.mark.parametrize("dark", [False, True])
def test_the_die_can_be_read_and_is_still_when_motion_is_reduced(live, gm, open_page, dark):
    page = open_page(live.gm_secret, dark=dark)
    for die, faces in (("calm", "4"), ("stressed", "0 3"), ("stressed", "9 9 2")):
        gm.post("/roll", data={"level": 5, "die": die, "faces": faces}).raise_for_status()
    expect(page.locator("#log .die")).to_have_count(6)
    assert page.evaluate("document.getAnimations().length") == 0
    page.evaluate("""() => document.querySelectorAll(".die").forEach((die) => {
        die.style.background = "var(--face)";
        die.innerHTML = `<i>${die.textContent}</i>`;
    })""")
    assert page.evaluate(FLAWS) == []
    page.emulate_media(reduced_motion="no-preference")
    page.evaluate("addEventListener('animationstart', ({ animationName }) => (window[animationName] = true))")
    gm.post("/roll", data={"level": 5, "die": "stressed", "faces": "9 1"}).raise_for_status()
    page.wait_for_function("() => window.tumble && window.flare")
