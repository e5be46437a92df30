import pytest

from tests.programs import need
from tests.web.live import LiveTable
from tests.web.live_pages import wait_for_scripts

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]


@pytest.fixture
def live(tmp_path):
    table = LiveTable(tmp_path / "Test.swodes")
    yield table
    table.stop()


@pytest.fixture
def gm(live):
    return live.client(live.gm_secret)


@pytest.fixture(scope="module")
def browser():
    program = need("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser, live, pytestconfig):
    """`open_page(secret, path, phone=, dark=, url=, cookie=)`, where the last two are another table's.

    A script error or a breach of the policy fails the test.
    """
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(secret=None, path="/", *, phone=False, dark=False, url=None, cookie=None):
        url = url or live.url
        context = browser.new_context(
            base_url=url,
            ignore_https_errors=True,  # the test proxy has a certificate of its own
            viewport={"width": 390, "height": 844} if phone else {"width": 1280, "height": 800},
            has_touch=phone,
            is_mobile=phone,
            color_scheme="dark" if dark else "light",
            reduced_motion="reduce",
        )
        contexts.append(context)
        if secret:
            context.add_cookies([{"name": cookie or live.table.cookie, "value": secret, "url": url}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note)
        page.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
        wait_for_scripts(page)
        if lag := pytestconfig.getoption("lag"):
            _delay_requests(page, lag)
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def _delay_requests(page, milliseconds):
    """Makes the page lose every race with the test, so that a step which does not wait for it fails."""
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.setCacheDisabled", {"cacheDisabled": True})
    unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", {"latency": milliseconds, **unlimited})
