"""Finding things on a page in Playwright."""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def latest(page):
    return page.locator("#log > li").first
