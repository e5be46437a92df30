"""A phone on another host: joining, sleeping, losing the network, and being shut out."""

import contextlib
import html
import re
import shlex
import subprocess
import sys
import time

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.programs import need
from tests.web.conftest import CHROMIUM_FLAGS
from tests.web.live_pages import button, latest, wait_for_scripts
from tests.web.netns import LAPTOP, PHONE, home_network

_GM = """if True:
    import http.cookiejar, sys, urllib.request as web
    link, path, *form = sys.argv[1:]
    url = link.partition("/gm/")[0]
    browser = web.build_opener(web.ProxyHandler({}), web.HTTPCookieProcessor(http.cookiejar.CookieJar()))
    browser.open(link)
    sent = web.Request(url + path, form[0].encode() if form else None, {"Origin": url})
    sys.stdout.buffer.write(browser.open(sent).read())
"""
_SHOW = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    """The laptop, and a browser that runs on the phone."""
    chromium, program = need("chromium"), tmp_path_factory.mktemp("phone") / "chromium"
    flags = [flag + f", EXCLUDE {LAPTOP}" * flag.startswith("--host-resolver") for flag in CHROMIUM_FLAGS]
    expect.set_options(timeout=40_000)
    with home_network() as (laptop, phone), sync_playwright() as playwright:
        program.write_text(f'#!/bin/sh\nexec {shlex.join(phone.command(chromium))} "$@"\n')
        program.chmod(0o755)
        with playwright.chromium.launch(executable_path=program, args=flags) as browser:
            yield laptop, browser


@contextlib.contextmanager
def table_on(laptop, folder, *flags):
    """Gives `gm(path, form)`, which asks as the GM on the laptop and returns the answer's text."""
    command = laptop.command(sys.executable, "-m", "swodes", "play", "--demo", "--no-browser", *flags)
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as table:
        try:
            link = next(found[0] for line in table.stdout if (found := re.search(r"http\S+/gm/\S+", line)))
            asking = laptop.command(sys.executable, "-I", "-c", _GM, link)
            yield lambda *words: html.unescape(subprocess.check_output([*asking, *words], encoding="utf-8"))
        finally:
            table.kill()


def test_a_phone_joins_sleeps_loses_the_network_and_outlives_a_restart(network, tmp_path):
    laptop, browser = network
    phone = browser.new_page(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    wait_for_scripts(phone)
    with table_on(laptop, tmp_path, "--lan") as gm:
        phone.goto(re.search(r'class="link">(.*?)<', gm("/players"))[1])
        assert phone.url == f"http://{LAPTOP}:8410/join"
        phone.get_by_label("Your name").fill("Pat")
        button(phone, "Ask to join").tap()
        expect(phone.get_by_text("Knocking, Pat")).to_be_visible()
        admit, member = re.search(r'(?s)"(/players/\w+/admit)".*?<option value="(\w+)"', gm("/")).groups()
        gm(admit, f"member={member}")
        expect(phone.locator("body")).to_have_attribute("data-seat", "admitted")
        expect(phone.locator("body")).to_have_attribute("data-connected", "bySocket")

        # Asleep, it hears nothing, and nobody tells it that its connection has died.
        laptop.ip(f"route add blackhole {PHONE}")
        phone.evaluate(_SHOW, True)
        gm("/roll", "level=1110&faces=1")
        laptop.ip(f"route delete blackhole {PHONE}")
        phone.evaluate(_SHOW, False)
        expect(latest(phone)).to_contain_text("1111")

        laptop.ip(f"route add blackhole {PHONE}")
        for statistic in ("Strength", "Knowledge"):
            phone.get_by_role("button", name=re.compile(rf"^{statistic} \d+$")).press("Enter")
        expect(phone.locator("#offline")).to_contain_text("2 changes are waiting")
        laptop.ip(f"route delete blackhole {PHONE}")
        expect(phone.locator("#offline")).to_be_hidden()
        expect(phone.locator("#log .who")).to_have_text(
            [re.compile(name) for name in ("Knowledge", "Strength", "GM")]
        )

    expect(phone.locator("#offline")).to_be_visible()
    with table_on(laptop, tmp_path, "--lan") as gm:
        gm("/roll", "level=2220&faces=2")
        expect(latest(phone)).to_contain_text("2222")


def test_the_gms_link_and_cookie_work_on_a_phone_only_while_the_gm_allows_it(network, tmp_path):
    laptop, browser = network
    with table_on(laptop, tmp_path, "--lan") as gm:
        link = re.search(r"http://127.0.0.1:8410/gm/[\w-]+", gm("/campaign"))[0].replace("127.0.0.1", LAPTOP)
        phone = browser.new_context().new_page()
        assert phone.goto(link).status == 403
        assert link not in gm("/campaign")
        gm("/players/gm-anywhere", "on=1")
        assert link in gm("/campaign")
        phone.goto(link)
        assert phone.goto(f"http://{LAPTOP}:8410/campaign").url.endswith("/campaign")
        gm("/players/gm-anywhere", "on=0")
        again = phone.context.new_page()
        assert again.goto(f"http://{LAPTOP}:8410/campaign").url.endswith("/join")


def test_phones_are_let_in_and_shut_out_with_no_restart_and_follow_the_laptops_address(network, tmp_path):
    laptop, browser = network
    link = f"http://{LAPTOP}:8410/join"
    with table_on(laptop, tmp_path) as gm:
        for allowed in (False, True, False, True):
            gm("/players/lan", f"on={allowed:d}")
            assert (link in gm("/players")) == allowed
            phone = browser.new_page()
            with contextlib.nullcontext() if allowed else pytest.raises(Error, match="REFUSED"):
                assert phone.goto(link).ok
        assert "<svg" in gm("/players/qr.svg")
        laptop.ip("address add 10.9.8.7/24 dev wlan0")
        deadline = time.monotonic() + 60
        while "http://10.9.8.7:8410/join" not in gm("/players"):
            assert time.monotonic() < deadline
