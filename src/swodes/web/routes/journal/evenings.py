"""What carries a campaign between evenings: the GM's place, the log as Markdown, and the printed pack."""

import asyncio
from functools import partial

from starlette.responses import Response

from swodes.printing.pack import print_pack
from swodes.table.books.commands import book_of
from swodes.table.books.pack import gather_pack
from swodes.table.core.log import Entry
from swodes.table.journal import evenings
from swodes.table.journal.records import Passage
from swodes.web.request_context import RequestContext, download, go_to
from swodes.web.routes.journal.passage_form import read_span
from swodes.web.routes.members.paper import print_pdf
from swodes.web.routing import Routes, Who

routes = Routes()


@routes.post("/place")
async def keep_place(context: RequestContext) -> None:
    """Keeps a place only in the adventure, so that looking up a rule changes nothing."""
    campaign = context.table.campaign
    place = await context.table.book_service.passage_at(context.text("book"), *read_span(context))
    if (adventure := evenings.find_adventure(campaign)) and adventure.book == place.book:
        evenings.keep_place(campaign, place)


@routes.post("/adventure")
def pin_adventure(context: RequestContext) -> Response:
    campaign, book_id = context.table.campaign, context.text("book")
    book_of(context.state, book_id)
    if not ((place := evenings.find_place(campaign)) and place.book == book_id):
        evenings.keep_place(campaign, Passage(book_id, 0, 0))
        context.table.hub.notify()
    return go_to("/")


@routes.get("/log.md", Who.SEATED)
async def export_log(context: RequestContext) -> Response:
    as_players = not context.seat.gm or context.text("for") == "players"
    log: dict[str, Entry] = {}
    while page := context.see_log(evenings.read_log_page, next(reversed(log), ""), as_players):
        log |= page
        await asyncio.sleep(0)  # a roll does not wait for a long log
    # The campaign's name may give the plot away.
    title = "The log" if as_players else f"{context.table.campaign.name}, the GM's log"
    text = await asyncio.to_thread(evenings.log_as_markdown, log.items(), title)
    return download(text.encode(errors="replace"), f"{title}.md", "text/markdown; charset=utf-8")


@routes.get("/pack/{book}")
async def download_pack(context: RequestContext) -> Response:
    pack = gather_pack(context.table.campaign, context.text("book"))
    return await print_pdf(context, partial(print_pack, pack), f"{pack.title} pack")
