"""Every page, filled with the demo, passes axe-core in both themes: contrast, names, roles and focus."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from swodes.library.records import Book
from swodes.library.store import Library
from swodes.table.demo import stock_demo
from swodes.table.fight import rounds
from swodes.table.fight.records import Encounter, Fighter
from swodes.table.journal.records import Handout
from swodes.web.app import ROUTES
from swodes.web.routing import Who
from tests.app.running import running_app
from tests.web.live import LiveTable
from tests.web.live_pages import adventure
from tests.web.test_books import upload

AXE = Path(__file__).parents[2] / "build/node_modules/axe-core/axe.min.js"
NOT_PAGES = re.compile(
    r"/gm/|/events|\.svg|\.md|/pack/|/reference"
    r"|(backup|export|download|original|picture|cover|ink|cards|blank|print|passage|part)$"
)


@pytest.fixture(scope="module")
def axe():
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "run: npm install --no-save --prefix build axe-core"
        )
    return AXE.read_text(encoding="utf-8")


def find_faults(page, axe, frame=None):
    frame = frame or page
    frame.evaluate(axe)
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        for fault in frame.evaluate("axe.run({ resultTypes: ['violations'], iframes: false })")["violations"]:
            yield f"{frame.url}, {theme}: {fault['id']} at {fault['nodes'][0]['html'][:120]}"


@pytest.fixture
def live(tmp_path):
    table = LiveTable(tmp_path / "Test.swodes", library=Library.beside(tmp_path))
    yield table
    table.stop()


def test_every_page_of_the_table(live, gm, open_page, axe):
    spare = upload(live, gm, "A fall does 3D damage.", "spare.txt")
    key = live.campaign.state.get(Book, spare).key
    gm.post(f"/books/{spare}/remove").raise_for_status()
    live.call(stock_demo, live.campaign)
    live.settle()
    state = live.campaign.state
    member, handout, encounter = min(state.party), min(state.all(Handout)), min(state.all(Encounter))
    secret = live.seat("Pat", member)
    gm.post(f"/handouts/{handout}/show", data={"seat": "everyone"}).raise_for_status()
    live.do(rounds.start_fight, encounter)
    gm.post("/roll", data={"level": 9, "difficulty": "easy"}).raise_for_status()
    entry = max(live.call(live.campaign.entries, secret_too=True))
    gm.post("/calls", data={"skill": "search"}).raise_for_status()
    ids = {"member": member, "book": max(state.all(Book)), "handout": handout, "entry": entry, "key": key}
    gm.get(f"/books/{ids['book']}")
    live.settle()
    screen, phone, faults = open_page(live.gm_secret), open_page(secret, phone=True), []
    for route in ROUTES:
        if route.method == "GET" and route.who is not Who.ANYONE and not NOT_PAGES.search(route.path):
            path = route.path.format(
                **ids, id=encounter if "encounters" in route.path else min(state.all(Fighter))
            )
            for page in (screen, phone) if route.who is Who.SEATED else (screen,):
                assert page.goto(f"{path}?q=ice" if path == "/search" else path).status < 500
                faults += find_faults(page, axe)
    screen.goto("/books")
    screen.get_by_role("button", name="More for").first.click()
    faults += find_faults(screen, axe)
    screen.goto("/")
    expect(adventure(screen).locator(".prose")).to_be_visible()
    faults += find_faults(screen, axe, screen.locator("#adventure").element_handle().content_frame())
    for path in ("/join", "/nowhere", "/help", "/help/first-evening", "/help/how-to-play"):
        faults += find_faults(open_page(None, path, phone=True), axe)
    assert faults == []


def test_the_home_page(tmp_path, open_page, axe):
    with running_app(tmp_path) as app:
        assert list(find_faults(open_page(None, app.link, url=app.url), axe)) == []
