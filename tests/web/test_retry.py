"""Actions that get no answer, and windows that stay in touch, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.table.party import character
from tests.web.live import LiveTable
from tests.web.live_pages import button, latest, link


def rolled(live):
    """Oldest first."""
    entries = live.call(live.campaign.entries, secret_too=True).values()
    return [entry.throws[0].label for entry in reversed(entries) if entry.throws]


def cut(page):
    page.context.route(
        "**/*", lambda route: route.abort() if route.request.method == "POST" else route.fallback()
    )


@pytest.fixture
def phone(live, open_page):
    return open_page(live.seat("Pat", live.add(character())), phone=True)


def press(page, *names):
    for name in names:
        button(page, name).press("Enter")


def test_actions_made_during_a_cut_wait_in_sight_and_are_sent_once_and_in_order(live, phone):
    live.stop()
    press(phone, "Blaster 9", "Dodge 7", "Blaster 9", "Search 8")  # a button that waits takes no second press
    expect(phone.locator("#offline")).to_contain_text("3 changes are waiting to be sent")
    link(phone, "Journal").tap()
    live.start()
    phone.wait_for_url("**/journal")
    assert rolled(live) == ["Blaster", "Dodge", "Search"]
    expect(phone.locator("#offline")).to_be_hidden()


def test_they_outlive_their_tab_and_two_tabs_do_not_send_them_twice(live, phone):
    cut(phone)
    press(phone, "Blaster 9", "Dodge 7")
    tabs = [phone.context.new_page() for _ in range(2)]
    phone.close()
    for tab in tabs:
        tab.goto("/")
        expect(tab.locator("#offline")).to_contain_text("2 changes are waiting")
    phone.context.unroute_all()
    for tab in tabs:
        tab.wait_for_function("() => !waiting().length")
        expect(tab.locator("#offline")).to_be_hidden()
    assert rolled(live) == ["Blaster", "Dodge"]


@pytest.mark.parametrize(("choice", "after"), [("Send now", ["Blaster", "Dodge"]), ("Discard", ["Dodge"])])
def test_one_left_from_another_evening_is_sent_only_if_its_maker_says_so(live, phone, choice, after):
    cut(phone)
    press(phone, "Blaster 9")
    phone.add_init_script("const now = Date.now; Date.now = () => now() + 7 * 86400_000")
    phone.reload()
    phone.context.unroute_all()
    expect(phone.locator("#left-over")).to_contain_text("1 change from")
    press(phone, choice, "Dodge 7")
    expect(latest(phone)).to_contain_text("Dodge")
    assert rolled(live) == after


def test_a_request_that_hangs_says_so(live, phone):
    held = []
    phone.route("**/roll?*", lambda route: held.append(route), times=1)
    press(phone, "Blaster 9")
    expect(phone.locator("#offline")).to_contain_text("No answer from the table yet. 1 change is waiting")
    held[0].continue_()
    expect(phone.locator("#offline")).to_be_hidden()
    assert rolled(live) == ["Blaster"]


def test_a_waiting_action_never_lands_in_another_campaign_on_the_same_port(live, open_page, tmp_path):
    page = open_page(live.gm_secret)
    other = LiveTable(tmp_path / "Other.swodes")
    page.request.get(other.table.gm_link)
    other.stop()
    live.stop()
    button(page, "Stressed").click()
    other.port = live.port
    other.start()
    try:
        expect(page.locator("body")).to_have_attribute("data-campaign", other.table.cookie)
        page.wait_for_load_state()
        assert not other.campaign.state.stress
    finally:
        other.stop()
    live.start()
    expect(button(page, "Stressed")).to_have_attribute("aria-pressed", "true")


def test_replacing_the_gm_link_shows_the_new_one_even_if_the_answer_is_lost(live, open_page):
    old, page = live.table.gm_link, open_page(live.gm_secret, "/campaign")

    def lose_the_answer(route):
        headers = {name: route.request.headers[name] for name in ("x-request-id", "x-campaign")}
        live.client(live.gm_secret).post("/campaign/secret", headers=headers).raise_for_status()
        route.abort()

    page.route("**/campaign/secret", lose_the_answer, times=1)
    button(page, "Replace the link").click()
    expect(page.get_by_text("This is the new one")).to_be_visible()
    expect(page.get_by_text(live.table.gm_link)).to_be_visible()
    assert live.table.gm_link != old


@pytest.mark.parametrize("sockets", [True, False], ids=["sockets", "no sockets"])
def test_seven_windows_of_one_browser_all_work(live, phone, sockets):
    if not sockets:
        phone.context.add_init_script(
            "WebSocket = class extends WebSocket { constructor(url) { super(url.replace('?', 'x?')) } }"
        )
        phone.reload()
    windows = [phone, *(phone.context.new_page() for _ in range(6))]
    for window in windows[1:]:
        window.goto("/")
    ways = ["bySocket"] * 7 if sockets else ["byAsking"] * 6 + ["byStream"]
    for window, way in zip(windows, ways, strict=True):
        expect(window.locator("body")).to_have_attribute("data-connected", way)
    windows[-1].get_by_role("button", name="Blaster 9").press("Enter")
    for window in windows:
        expect(latest(window)).to_contain_text("Blaster +9")
