"""What carries a campaign between evenings: the GM's place, the log as Markdown, and the printed pack."""

import asyncio
from functools import partial

from starlette.responses import Response

from swodes.printing.pack import print_pack
from swodes.table.books.pack import gather_pack
from swodes.table.core.log import Entry
from swodes.table.journal import evenings
from swodes.web.request_context import RequestContext, download
from swodes.web.routes.journal.passage_form import read_span
from swodes.web.routes.members.paper import print_pdf
from swodes.web.routing import Routes, Who

routes = Routes()


@routes.post("/place")
async def keep_place(context: RequestContext) -> None:
    place = await context.table.book_service.passage_at(context.text("book"), *read_span(context))
    evenings.keep_place(context.table.campaign, place)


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
    pack = gather_pack(context.state, context.text("book"))
    return await print_pdf(context, partial(print_pack, pack), f"{pack.title} pack")
