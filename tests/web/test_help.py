"""The guide, as the app shows it."""

from urllib.parse import urljoin

import lxml.html
import pypdfium2
from playwright.sync_api import expect

from swodes.web.guide import CONTENTS, GUIDE, TOPICS
from tests.app.running import running_app
from tests.table.party import character
from tests.web.live_pages import from_menu, link

PAGES = {path.stem for path in GUIDE.glob("*.md")} - {CONTENTS}


def test_the_contents_lead_to_every_page_and_every_link_and_picture_works_offline(live):
    stranger = live.client()
    pages = {f"/help/{name}".rstrip("/"): None for name in ("", *PAGES)}
    pages = {path: lxml.html.fromstring(stranger.get(path).raise_for_status().text) for path in pages}
    assert {href.partition("#")[0] for href in pages["/help"].xpath("//article//a/@href")} == set(pages) - {
        "/help"
    }
    for path, page in pages.items():
        for picture in page.xpath("//article//img/@src"):
            assert stranger.get(urljoin(path, picture)).headers["content-type"].startswith("image/")
        for href in page.xpath("//article//a/@href"):
            target, _, heading = urljoin(path, href).partition("#")
            assert not heading or pages[target].get_element_by_id(heading) is not None
            assert target in pages, (path, href)


def test_each_page_links_to_help_that_exists(live, gm):
    assert set(TOPICS.values()) <= PAGES
    for client, path, topic in (
        (gm, "/", "first-evening"),
        (gm, "/convert", "convert"),
        (gm, "/cast/new", "characters"),
        (live.client(), "/join", "how-to-play"),
    ):
        assert f'href="/help/{topic}"' in client.get(path).text


def test_a_player_opens_how_to_play_prints_it_on_one_page_and_goes_back(live, open_page):
    page = open_page(live.seat("Pat", live.add(character())), "/journal")
    from_menu(page, "How to play")
    expect(page.get_by_role("heading", name="How to play")).to_be_visible()
    assert [len(pypdfium2.PdfDocument(page.pdf(format=paper))) for paper in ("A4", "Letter")] == [1, 1]
    link(page, "All help").click()
    link(page, "Close help").click()
    expect(page.get_by_role("heading", name="Journal")).to_be_visible()


def test_the_home_page_has_help_too(tmp_path, open_page):
    with running_app(tmp_path) as app:
        page = open_page(None, app.link, url=app.url)
        link(page, "Help").click()
        link(page, "Close help").click()
        expect(link(page, "Help")).to_be_visible()
