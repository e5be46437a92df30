"""Finding things on a page in Playwright, and waiting for it."""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def latest(page):
    return page.locator("#log > li").first


def wait_for_scripts(page):
    """Makes each step and each `expect` wait until the page that it finds has loaded.

    Playwright would otherwise press a button as soon as it is parsed, before the page's scripts have run.
    """
    page.add_init_script("addEventListener('load', () => (document.documentElement.dataset.loaded = ''))")
    # The handler below sees no frame, so a frame's page is hidden until then.
    page.add_init_script("""if (window.frameElement) {
        document.adoptedStyleSheets = [new CSSStyleSheet()];
        document.adoptedStyleSheets[0].replaceSync("html:not([data-loaded]) { visibility: hidden }");
    }""")
    page.add_locator_handler(page.locator("html:not([data-loaded])"), lambda: None)


def from_menu(page, name, menu="#more-pages"):
    """Follows a link of the top bar's More, or of another menu."""
    page.locator(f"{menu} > summary").click()
    link(page.locator(menu), name).click()


def adventure(page):
    """The book that is pinned on the Play screen."""
    return page.frame_locator("#adventure")


def looked_up(page):
    """The page that is open over the adventure."""
    return page.frame_locator("#over")
