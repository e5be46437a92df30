"""An evening's main steps in Firefox and in WebKit, the engine of every iPhone's browser."""

import contextlib
import os
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from swodes.table.core.seat import Seat
from swodes.table.demo import stock_demo
from swodes.table.fight.records import Encounter
from tests.programs import need
from tests.table.party import character

_PASSING = (
    exceptions.NoSuchElementException,
    exceptions.StaleElementReferenceException,
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
    exceptions.JavascriptException,
)


@contextlib.contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = str(Path(need("firefox-esr", "firefox")).resolve())
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # so that it calls nobody
    options.set_preference("network.proxy.type", 0)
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

    def press(self, name):
        path = (
            f"//*[self::button or self::a][@aria-label='{name}' or starts-with(normalize-space(), '{name}')]"
        )
        self.until(lambda: self.driver.find_element(By.XPATH, path).send_keys(webdriver.Keys.ENTER) or True)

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
    driver.set_window_size(500, 900)
    driver.get(live.url)
    page.type("[name=name]", "Pat")
    page.press("Ask to join")
    page.shows("h1", "Knocking, Pat")
    (seat,) = live.campaign.state.all(Seat)
    gm.post(f"/players/{seat}/admit", data={"member": ash})
    page.shows("h1", "Ash Verrow")
    page.connected()
    page.press("Blaster")
    page.shows("#log", "Blaster +9")
    gm.post("/calls", data={"skill": "search", "member": ash})
    page.press("Roll for Ash Verrow")
    page.shows("#log", "Search +8")

    page.open(f"{live.url}/cast/{ash}/edit")
    live.stop()
    page.type("#notes", f"Has a map.{webdriver.Keys.TAB}")
    page.shows("#offline", "1 change is waiting")
    live.start()
    page.until(lambda: live.call(live.campaign.state.character, ash).notes == "Has a map.")
    page.until(lambda: not driver.find_element(By.ID, "offline").is_displayed())


def test_the_gm_converts_a_book_rolls_from_it_undoes_and_starts_a_fight(driver, live, tmp_path):
    page = Window(driver)
    live.call(stock_demo, live.campaign)
    driver.set_window_size(1280, 900)
    page.open(f"{live.table.gm_link}?books=1")
    (tmp_path / "toll.md").write_text("# Toll\n\nA fall does 7D damage.\n")
    page.type("#file", str(tmp_path / "toll.md"))
    page.shows("main", "toll")
    live.settle()
    page.open(f"{live.url}/books/{max(live.campaign.state.plain['book'])}")
    page.press("Roll 20")
    page.shows("#log", "Level +20")
    page.press("Undo")
    page.until(lambda: "+20" not in driver.find_element(By.ID, "log").text)
    page.open(f"{live.url}/fight/encounters/{min(live.campaign.state.all(Encounter))}")
    page.press("Start")
    page.shows("main", "Round 1")
