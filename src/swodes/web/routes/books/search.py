"""The one search, as a page and as the list that follows the typing."""

from functools import partial
from urllib.parse import urlencode

from starlette.responses import HTMLResponse, Response

from swodes.library.search.index import SearchEntry
from swodes.library.search.words import MOST_QUERY
from swodes.table.search.campaign_search import find
from swodes.table.search.entries import MEMBER_KINDS
from swodes.web.rendering import render
from swodes.web.request_context import RequestContext
from swodes.web.routing import Routes, Who

routes = Routes()

_MOST_WHILE_TYPING, _MOST_ON_PAGE = 8, 50


@routes.get("/search", Who.SEATED)
async def search(context: RequestContext) -> Response:
    """With `part`, only the list of results: a `short` one, or the page's `long` one."""
    query, part = context.text("q")[:MOST_QUERY], context.text("part")
    results = await context.see_log(find, query, _MOST_WHILE_TYPING if part == "short" else _MOST_ON_PAGE)
    values = {
        "query": query,
        "results": results,
        "address": partial(_address, query, context.seat.gm),
        "short": part == "short",
    }
    if part:
        return HTMLResponse(render("books/search_results.html", **values))
    return context.page("books/search.html", 200, **values)


def _address(query: str, is_gm: bool, entry: SearchEntry) -> str:
    if entry.kind == "template" and not is_gm:
        return f"/cast/new?template={entry.id}"
    if entry.kind in MEMBER_KINDS or (entry.kind == "note" and not entry.book):
        return f"/cast/{entry.id}"
    if entry.kind in ("book", "handout"):
        return f"/{entry.kind}s/{entry.id}"
    if entry.kind == "journal":
        return f"/journal#note-{entry.id}"
    if entry.book and entry.end:
        return f"/books/{entry.book}?{urlencode({'span': f'{entry.start}-{entry.end}', 'mark': query})}"
    return f"/cast/shop?{urlencode({'q': entry.title})}"
