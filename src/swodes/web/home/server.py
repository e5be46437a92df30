"""The home page's own server. It listens on loopback alone, on a port that no phone or tunnel is given."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from swodes.library.store import Library
from swodes.web.addresses import Addresses
from swodes.web.guards import Guards
from swodes.web.guide import HELP
from swodes.web.home.folder import CampaignFolder
from swodes.web.home.routes import Home, routes
from swodes.web.home.tables import OpenTables
from swodes.web.listener import Listener, listen_preferring
from swodes.web.static_files import STATIC_FILES


@contextlib.asynccontextmanager
async def serving_home(path: Path, port: int, stop: asyncio.Event) -> AsyncIterator[Home]:
    """The home page answers inside this, and its Quit sets `stop`."""
    listener = Listener(listen_preferring(port))
    addresses, folder = Addresses(listener.port, listener.port), CampaignFolder(path)
    library = Library.beside(path)
    library.remove_drafts()
    tables = OpenTables(library, addresses.gm_origin)
    home = Home(folder, tables, addresses.gm_origin, secrets.token_urlsafe(24), stop)
    app = Starlette(routes=[*routes, *STATIC_FILES, *HELP], exception_handlers={500: _fault})
    app.state.home = home
    try:
        await listener.start(Guards(app, addresses, "home"))
        yield home
    finally:
        await listener.stop()
        await tables.close(*tables.addresses)


async def _fault(request: Request, error: Exception) -> Response:
    return PlainTextResponse("Something went wrong in swodes. Reload this page for the details.", 500)
