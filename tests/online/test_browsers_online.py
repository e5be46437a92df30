"""Chromium through Caddy and a relay that holds back event streams."""

from playwright.sync_api import expect

from tests.table.party import character
from tests.web.live_pages import button, latest


def test_an_invited_player_joins_and_plays_over_a_websocket(online, open_page):
    live = online.live
    live.add(character())
    gm = open_page(path=live.table.gm_link, url=live.url)
    gm.goto("/players")
    phone = open_page(path=gm.locator("#invite .link").inner_text(), url=online.url, phone=True)
    phone.get_by_label("Your name").fill("Pat")
    button(phone, "Ask to join").tap()
    button(gm, "Admit").click()
    button(phone, "Blaster 9").tap()
    for page in (gm, phone):
        expect(latest(page)).to_contain_text("Blaster +9")
    expect(phone.locator("body")).to_have_attribute("data-connected", "bySocket")

    phone.get_by_text("Your own link").tap()
    laptop = open_page(url=online.url)
    laptop.get_by_text("I already have a seat").click()
    laptop.get_by_label("Paste your own link").fill(phone.locator(".link").inner_text())
    button(laptop, "Take my seat").click()
    expect(button(laptop, "Blaster 9")).to_be_visible()


def test_with_no_websocket_and_streams_held_back_the_page_still_follows(online, open_page):
    live, online.relay.sockets = online.live, False
    ash = live.add(character())
    phone = open_page(live.seat("Pat", ash), url=online.url, cookie=live.table.cookie, phone=True)
    expect(phone.locator("body")).to_have_attribute("data-connected", "byAsking", timeout=60_000)
    live.client(live.gm_secret).post("/award", data={"member": ash, "amount": 7, "currency": "skill"})
    expect(latest(phone)).to_contain_text("7 skill points")
    expect(phone.locator(".counters dd").first).to_have_text("22")
    expect(phone.locator("#offline")).to_be_hidden()


def test_a_proxys_own_error_page_is_not_taken_for_a_refusal(online, open_page):
    live = online.live
    secret = live.seat("Pat", live.add(character()))
    phone = open_page(secret, url=online.url, cookie=live.table.cookie, phone=True)
    live.stop()
    with phone.expect_response(lambda response: "/roll" in response.url and response.status == 502):
        button(phone, "Blaster 9").tap()
    expect(phone.locator("#offline")).to_contain_text("1 change is waiting")
    live.start()
    expect(latest(phone)).to_contain_text("Blaster +9")
    expect(phone.locator("#offline")).to_be_hidden()
