"""An evening's main steps in Firefox and in WebKit, the engine of every iPhone's browser.

Each control is tapped with a touch pointer. WebKitGTK's driver passes that on as a mouse, and its window
is never narrower than 447 pixels.
"""

import contextlib
import os
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from swodes.table.core.seat import Seat
from swodes.table.demo import stock_demo
from swodes.table.fight import actions
from swodes.table.fight.records import FightAction
from tests.programs import need
from tests.table.fight.arena import THUG
from tests.table.party import character
from tests.web.fight_table import FightTable

_PASSING = (
    exceptions.NoSuchElementException,
    exceptions.StaleElementReferenceException,
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
    exceptions.JavascriptException,
    exceptions.MoveTargetOutOfBoundsException,
)
PHONE, LAPTOP = (390, 844), (1280, 800)
_BRING_UNDER_FINGER = """
    const [control] = arguments;
    control.scrollIntoView({ block: "center" });
    const [{ x, y, width, height }] = control.getClientRects();
    return control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
"""


@contextlib.contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = str(Path(need("firefox-esr", "firefox")).resolve())
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # so that it calls nobody
    options.set_preference("network.proxy.type", 0)
    for pointers in ("ui.primaryPointerCapabilities", "ui.allPointerCapabilities"):
        options.set_preference(pointers, 1)  # coarse, with no hover
    options.enable_bidi = True  # for a viewport that is narrower than any window
    with webdriver.Firefox(options, webdriver.FirefoxService(need("geckodriver"))) as driver:
        yield driver


@contextlib.contextmanager
def webkit():
    program = need("WebKitWebDriver")
    command = [need("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(program, env=environment)
            with webdriver.WebKitGTK(options=webdriver.WebKitGTKOptions(), service=service) as driver:
                yield driver
        finally:
            screen.terminate()


class Window:
    """Each step waits until the page lets it be taken."""

    def __init__(self, driver):
        self.driver = driver

    def until(self, step):
        return WebDriverWait(self.driver, 60, 0.1, _PASSING).until(lambda _: self.has_loaded() and step())

    def has_loaded(self):
        return self.driver.execute_script("return document.readyState") == "complete"

    def shows(self, selector, text):
        script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent).join()"
        self.until(lambda: text in " ".join(str(self.driver.execute_script(script, selector)).split()))

    def connected(self):
        self.until(lambda: self.driver.execute_script("return document.body.dataset.connected") == "bySocket")

    def open(self, address):
        self.driver.get(address)
        self.connected()

    def resize(self, width, height):
        self.driver.switch_to.default_content()
        if isinstance(self.driver, webdriver.Firefox):
            size = {"width": width, "height": height}
            self.driver.browsing_context.set_viewport(
                context=self.driver.current_window_handle, viewport=size
            )
        else:
            self.driver.set_window_size(width, height)

    def fits(self):
        page = "document.documentElement"
        return self.driver.execute_script(f"return {page}.scrollWidth <= {page}.clientWidth")

    def tap(self, name):
        control = "self::button or self::a or self::summary"
        path = f"//*[{control}][@aria-label='{name}' or starts-with(normalize-space(), '{name}')]"
        self.until(lambda: any(map(self._tap_if_in_reach, self.driver.find_elements(By.XPATH, path))))

    def _tap_if_in_reach(self, control):
        if not self.driver.execute_script(_BRING_UNDER_FINGER, control):
            return False
        finger = ActionBuilder(self.driver, mouse=PointerInput("touch", "finger"), duration=0)
        finger.pointer_action.move_to(control).pointer_down().pointer_up()
        finger.perform()
        return True

    @contextlib.contextmanager
    def inside(self, frame):
        """Takes steps in one of the Play screen's frames, once it has a page."""
        self.until(lambda: self.driver.execute_script(f"return {frame}.contentDocument.title"))
        self.driver.switch_to.frame(frame)
        yield
        self.driver.switch_to.default_content()

    def type(self, selector, text):
        self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector).send_keys(text) or True)


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("SE_OFFLINE", "SE_AVOID_STATS"):
            patch.setenv(name, "true")
        with request.param() as driver:
            yield driver


def test_a_player_joins_rolls_edits_and_loses_nothing_to_a_cut(driver, live, gm):
    page, ash = Window(driver), live.add(character())
    page.resize(*PHONE)
    driver.get(live.url)
    page.type("[name=name]", "Pat")
    page.tap("Ask to join")
    page.shows("h1", "Knocking, Pat")
    (seat,) = live.campaign.state.all(Seat)
    gm.post(f"/players/{seat}/admit", data={"member": ash})
    page.shows("h1", "Ash Verrow")
    page.connected()
    page.tap("Blaster")
    page.shows("#log", "Blaster +9")
    gm.post("/calls", data={"skill": "search", "member": ash})
    page.tap("Roll for Ash Verrow")
    page.shows("#log", "Search +8")

    page.open(f"{live.url}/cast/{ash}/edit")
    live.stop()
    page.type("#notes", f"Has a map.{webdriver.Keys.TAB}")
    page.shows("#offline", "1 change is waiting")
    live.start()
    page.until(lambda: live.call(live.campaign.state.character, ash).notes == "Has a map.")
    page.until(lambda: not driver.find_element(By.ID, "offline").is_displayed())


def test_a_player_wounds_a_foe_with_real_dice_and_the_shared_screen_shows_it(driver, live, gm):
    page, table = Window(driver), FightTable(live)
    table.add(THUG)
    table.start(8, 1, 6)
    live.do(actions.set_real_dice, table["Ash"], True)
    page.resize(*PHONE)
    page.open(live.table.player_link(*table.state.all(Seat).values()))
    page.tap("Your turn")
    page.tap("6 to hit Thug")
    page.tap("2 on die 1")
    page.shows(".action.open", "Wounded?")
    assert page.fits()
    page.tap("More")
    page.tap("How to play")
    page.shows("h1", "How to play")
    page.resize(*LAPTOP)
    page.open(live.table.screen_link)
    gm.post("/fight/accept-all", data={"deed": [*table.state.all(FightAction)]}).raise_for_status()
    page.shows(".roll-call", "Thug Wounded")


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_gm_adds_a_book_runs_it_looks_up_a_sheet_and_starts_a_fight(driver, live, tmp_path, size):
    page = Window(driver)
    live.call(stock_demo, live.campaign)
    page.resize(*size)
    page.open(live.table.gm_link)
    page.tap("Books")
    (tmp_path / "toll.md").write_text("# Toll\n\nA fall does 7D damage.\n")
    page.type("#file", str(tmp_path / "toll.md"))
    page.shows("main", "Toll")
    live.settle()
    page.open(f"{live.url}/books")
    page.tap("Run this adventure: Toll")
    if size == PHONE:
        page.tap("Adventure")
    with page.inside("adventure"):
        page.tap("Roll 20")
    page.shows("#log", "Level +20")
    page.tap("Undo")
    page.until(lambda: "+20" not in driver.find_element(By.ID, "log").text)
    if size == PHONE:
        page.tap("Party and fight")
    page.tap("Bram Okoro")
    with page.inside("over"):
        page.tap("Blaster")
    page.shows("#log", "Blaster +13")
    page.tap("Back to the adventure")
    page.tap("Start The loading dock")
    page.shows("main", "Round 1")
    assert page.fits()
