"""The shared screen sees what every player may, and does nothing."""

import re

import pytest
from playwright.sync_api import expect

from swodes.table.core.seat import SCREEN, Seat
from swodes.table.core.state import Forbidden
from swodes.table.journal.commands import mark_handouts_read
from swodes.table.journal.records import Handout
from swodes.web.app import ROUTES
from swodes.web.routing import Who
from tests.table.fight.arena import SNIPER, THUG
from tests.web.fight_table import FightTable


def television(live):
    client = live.client()
    assert client.get(live.table.screen_link).headers["location"] == "/screen"
    return client


def show(gm, text, seat="everyone", **fields):
    gm.post("/handouts", data={"text": text, "seat": seat, **fields}).raise_for_status()


def test_it_follows_the_game_and_holds_no_secret_even_in_the_gms_browser(live, gm, open_page):
    table = FightTable(live)
    table.add(THUG, 2)
    table.add(SNIPER, hidden=True)
    pages = [open_page(None, live.table.screen_link), open_page(live.gm_secret, "/screen")]
    frames = []
    pages[1].on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    pages[1].reload()
    table.start()
    show(gm, "Come alone")
    show(gm, "Zyx is your brother", seat=min(table.state.all(Seat)))
    gm.post("/countdowns", data={"countdown": "Zyx fires", "runs_for": 3, "counts": "hand", "gm_only": 1})
    gm.post("/countdowns", data={"countdown": "The door", "runs_for": 4, "counts": "hand"})
    gm.post("/roll", data={"level": 8462, "secret": 1}).raise_for_status()
    gm.post("/roll", data={"member": min(table.state.party), "skill": "dodge", "faces": "9 9 2"})
    for page in pages:
        expect(page.locator(".latest .total")).to_have_text("Total 27")
        expect(page.locator(".shown")).to_have_text("Come alone")
        expect(page.locator(".countdown")).to_contain_text("The door")
        expect(page.locator(".roll-call li > b")).to_have_text(["Ash", "Bo", "Thug ×2"])
        expect(page.locator("main :is(a, button, input), #dock")).to_have_count(0)
        assert not re.search("Zyx|8462", page.content())
    assert "Dodge" in str(frames) and not re.search("Zyx|8462|Undo", str(frames))


def test_it_has_the_handout_last_shown_to_everyone_until_that_is_taken_off(live, gm):
    screen, pat = television(live), live.client(live.seat("Pat"))

    def on_screen():
        return re.findall("Letter|Map", screen.get("/screen").text)

    show(gm, "Letter", later=1)
    assert on_screen() == []
    show(gm, "Map")
    letter, chart = live.campaign.state.all(Handout)
    gm.post(f"/handouts/{letter}/show", data={"seat": "everyone"}).raise_for_status()
    assert on_screen() == ["Letter"]
    gm.post("/undo").raise_for_status()
    assert on_screen() == ["Map"]
    gm.post("/screen/clear").raise_for_status()
    assert on_screen() == [] and "Map" in pat.get("/journal").text
    gm.post(f"/handouts/{chart}/show", data={"seat": "everyone"}).raise_for_status()
    gm.post(f"/handouts/{chart}/show", data={"seat": min(live.campaign.state.all(Seat))}).raise_for_status()
    assert on_screen() == []


def test_it_can_use_no_other_route_and_no_command(live, gm):
    before = live.call(live.campaign.snapshot)
    for client in (television(live), gm):
        for route in ROUTES:
            if route.method == "POST" or route.who in (Who.GM, Who.SEATED):
                path = re.sub(r"\{\w+\}", "1", route.path)
                assert client.request(route.method, path, params={"screen": 1}).status_code == 403, path
    assert television(live).get("/").headers["location"] == "/join"
    with pytest.raises(Forbidden):
        live.call(live.campaign.do, SCREEN, None, mark_handouts_read)
    assert live.call(live.campaign.snapshot) == before


def test_it_needs_its_link_which_the_gm_can_replace(live, gm):
    screen, old_link = television(live), live.table.screen_link
    assert live.client().get("/screen").status_code == 403
    assert screen.get("/screen").status_code == 200
    gm.post("/players/invitation").raise_for_status()
    assert [screen.get(path).status_code for path in ("/screen", old_link)] == [403, 403]
    assert screen.get("/events?once=1&screen=1").json() == {"seat": "gone"}
    assert television(live).get("/screen").status_code == 200


def test_a_long_handout_is_made_to_fit_and_a_very_long_one_turns_its_pages(live, gm, open_page):
    show(gm, "The ice sings at night. " * 70)
    page = open_page(live.gm_secret, "/screen")
    page.clock.install()
    page.reload()
    text = page.locator(".shown .written")
    assert text.evaluate("(box) => box.scrollHeight <= box.clientHeight")
    show(gm, "The ice cracks at dawn. " * 400)
    expect(page.locator(".shown[data-goes-on]")).to_be_visible()
    page.clock.fast_forward(30_000)
    turned = text.evaluate("(box) => box.scrollTop")
    gm.post("/scene", data={"stress": 1}).raise_for_status()
    gm.post("/countdowns", data={"countdown": "The door", "runs_for": 4, "counts": "hand"})
    expect(page.locator(".countdown")).to_be_visible()
    assert text.evaluate("(box) => box.scrollTop") == turned > 0
