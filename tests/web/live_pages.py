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
    page.add_locator_handler(page.locator("html:not([data-loaded])"), lambda: None)
