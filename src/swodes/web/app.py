"""The web application: every route, behind the guards."""

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Scope

from swodes.table.book_service.service import BookService
from swodes.table.campaign import Campaign
from swodes.web.addresses import Addresses
from swodes.web.guards import Guards
from swodes.web.rendering import STATIC
from swodes.web.request_context import RequestContext, Table
from swodes.web.routes import ROUTES
from swodes.web.routing import refusal
from swodes.web.stream import Hub

_MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}


class _Static(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "max-age=31536000, immutable"
        # Python asks Windows' registry, where a script may be "text/plain"; no browser would then run it.
        if media_type := _MEDIA_TYPES.get(path.rpartition(".")[2]):
            response.headers["Content-Type"] = f"{media_type}; charset=utf-8"
        return response


def make_table(campaign: Campaign, addresses: Addresses) -> Table:
    hub = Hub(campaign)
    return Table(campaign, addresses, hub, BookService(campaign, hub.notify))


def make_app(table: Table) -> ASGIApp:
    app = Starlette(
        routes=[*ROUTES, Mount("/static", _Static(directory=STATIC))],
        exception_handlers={404: _not_found, 500: _fault},
    )
    app.state.table = table
    return Guards(app, table.addresses)


async def _not_found(request: Request, error: Exception) -> Response:
    return refusal(RequestContext(request), "There is no such page.", 404)


async def _fault(request: Request, error: Exception) -> Response:
    message = "Something went wrong in swodes. The window that runs the table has the details."
    return Response(message, 500, media_type="text/plain")
