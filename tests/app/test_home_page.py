"""A first evening with the app, by keyboard alone."""

from playwright.sync_api import expect

from tests.app.running import running_app
from tests.web.conftest import browser  # noqa: F401
from tests.web.live_pages import button, link, wait_for_scripts


def test_a_campaign_is_made_backed_up_and_restored_and_the_app_is_quit(browser, tmp_path):  # noqa: F811
    expect.set_options(timeout=60_000)
    with running_app(tmp_path / "folder") as app, browser.new_context() as context:
        page, stale = context.new_page(), context.new_page()
        wait_for_scripts(page)
        page.goto(app.link)
        stale.goto(app.url)
        page.get_by_label("Name of the new campaign").fill("Friday")
        page.keyboard.press("Enter")
        page.locator("#more-pages > summary").press("Enter")
        link(page, "Campaign").press("Enter")
        with page.expect_download() as download:
            link(page, "Download a backup").press("Enter")
        download.value.save_as(tmp_path / "Last week.swodes")
        link(page, "swodes: all campaigns").press("Enter")
        page.get_by_text("Open a backup").press("Enter")
        page.get_by_label("A downloaded backup").set_input_files(tmp_path / "Last week.swodes")
        button(page, "Got it").press("Enter")
        expect(page.locator("#restored")).to_have_count(0)
        link(page, "swodes: all campaigns").press("Enter")
        expect(page.locator(".badge")).to_have_text(["Running"] * 2)
        page.get_by_text("Rename or delete Friday").press("Enter")
        page.get_by_label("New name of Friday").fill("Saga")
        page.keyboard.press("Enter")
        page.get_by_text("Rename or delete Saga").press("Enter")
        button(page, "Delete Saga").press("Enter")
        button(page, "Bring it back").press("Enter")
        expect(button(page, "Open Saga")).to_be_visible()
        button(page, "Quit").press("Enter")
        expect(page.get_by_role("heading", name="swodes has quit")).to_be_visible()
        assert app.process.wait(60) == 0

        button(stale, "Quit").press("Enter")  # this must not lie in wait for the next start
        expect(stale.locator("#toast")).to_contain_text("did not answer")
        assert stale.evaluate("waiting()") == []
