"""Help: the pages of the guide, which anyone may read, on the home page's server and on every table's."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from swodes.web.rendering import render

GUIDE = Path(__file__).parents[1] / "guide"
CONTENTS = "README"  # so named that it is also what a reader of the source sees first

# The page of the guide for each of the GM's pages, by the first of these patterns that its path matches.
TOPICS = {
    r"/convert|/books/\w+/review": "convert",
    r"/books/(new|\w+/write)": "writing",
    r"/books|/library|/journal|/handouts|/search": "adventure",
    r"/fight": "fights",
    r"/cast|/aftermath": "characters",
    r"/players": "players",
    r"/odds|/log|/rules": "rolls",
    r"/campaign": "backups",
    r"/": "first-evening",
}


class Page(NamedTuple):
    title: str
    html: Markup


def help_for(path: str, *, gm: bool) -> str:
    """Returns the address of the help for the page at that path."""
    topics = (topic for pattern, topic in TOPICS.items() if gm and re.match(pattern, path))
    return f"/help/{next(topics, 'how-to-play')}"


@cache
def _pages() -> dict[str, Page]:
    return {path.stem: _read_page(path) for path in GUIDE.glob("*.md")}


def _read_page(path: Path) -> Page:
    """Returns a page as HTML, with an id for each heading and with its links leading to other help pages."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark").enable("table")
    tokens = markdown.parse(path.read_text(encoding="utf-8"))
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            token.attrs["id"] = _anchor(following.content)
        for link in (child for child in token.children or () if child.type == "link_open"):
            link.attrs["href"] = re.sub(r"^([\w-]+)\.md", r"/help/\1", str(link.attrs["href"]))
    return Page(tokens[1].content, Markup(markdown.renderer.render(tokens, markdown.options, {})))


def _anchor(heading: str) -> str:
    """Returns the name by which a link leads to a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


async def _page(request: Request) -> Response:
    name = request.path_params.get("page", CONTENTS)
    if name not in _pages():
        raise HTTPException(404)
    return HTMLResponse(render("help.html", name=name, page=_pages()[name], is_contents=name == CONTENTS))


HELP = [
    Route("/help", _page),
    Route("/help/{page}", _page),
    Mount("/help/images", StaticFiles(directory=GUIDE / "images")),
]
