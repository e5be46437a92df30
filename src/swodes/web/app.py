"""A table as a web application: every route, behind the guards."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import WebSocketRoute

from swodes.table.core.storage.compacting import allow_shrinking, shrink_if_worthwhile
from swodes.web.error_log import keep_errors
from swodes.web.guards import Guards
from swodes.web.guide import HELP
from swodes.web.limits import Limits
from swodes.web.open_table import Table
from swodes.web.request_context import RequestContext
from swodes.web.routes import ROUTES
from swodes.web.routes.campaign.updates import socket
from swodes.web.routing import refusal
from swodes.web.static_files import STATIC_FILES

_WATCH_SECONDS = 3


def make_app(table: Table) -> Guards:
    app = Starlette(
        routes=[*ROUTES, WebSocketRoute("/socket", socket), *STATIC_FILES, *HELP],
        middleware=[Middleware(Limits, table)],
        exception_handlers={404: _not_found, 500: _fault},
    )
    app.state.table = table
    return Guards(app, table.addresses, table.cookie)


@contextlib.asynccontextmanager
async def serving(table: Table, *, lan: bool = False) -> AsyncIterator[None]:
    """The table answers inside this. Closing its campaign is left to the caller."""
    keep_errors()
    async with contextlib.AsyncExitStack() as stack:
        await asyncio.to_thread(allow_shrinking, table.campaign.store)
        await stack.enter_async_context(table.backups.running())
        stack.push_async_callback(table.network.stop)
        stack.callback(table.book_service.close)
        await table.network.start(make_app(table))
        if lan:
            await table.network.allow_lan(True)
        table.book_service.start()
        stack.callback(asyncio.create_task(_watch(table)).cancel)
        yield


async def _watch(table: Table) -> None:
    """Notices a replaced campaign file, a missing book, the computer's new addresses, and unused space."""
    told = False
    while True:
        await asyncio.sleep(_WATCH_SECONDS)
        if not told and (told := bool(table.campaign.store.fault())):
            table.hub.notify()
        table.book_service.notice_missing()
        await table.network.follow_lan()
        await shrink_if_worthwhile(table.campaign.store)


async def _not_found(request: Request, error: Exception) -> Response:
    return refusal(RequestContext(request), "There is no such page.", 404)


async def _fault(request: Request, error: Exception) -> Response:
    return PlainTextResponse("Something went wrong in swodes. The GM's Campaign page has the details.", 500)
