"""One request as a route sees it: who is asking, what they sent, and the ways to answer."""

import re
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from swodes.library.worker import Worker
from swodes.table.core.campaign import Campaign
from swodes.table.core.moments import sent_at
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, Forbidden, State
from swodes.table.view import View
from swodes.web.form import Form
from swodes.web.guide import help_for
from swodes.web.open_table import Table
from swodes.web.rendering import render
from swodes.web.visitor import Visitor

P = ParamSpec("P")
T = TypeVar("T")

STRANGER = Seat("", "")


class RequestContext(Form):
    """A player's request can reach only that seat's view and the commands. The GM's can reach everything."""

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._table: Table = request.app.state.table
        self.visitor = Visitor(request, self._table)
        self.request_id = request.headers.get("x-request-id", "")[:64] or None

    @property
    def seat(self) -> Seat:
        """Looked up each time: a player may be removed while their request waits."""
        return self.visitor.find_seat() or STRANGER

    @property
    def view(self) -> View:
        return self._table.hub.view(self.seat)

    @property
    def table(self) -> Table:
        """For the GM alone."""
        if not self.seat.gm:
            raise Forbidden("Only the GM can do that.")
        return self._table

    @property
    def state(self) -> State:
        """Everything, secrets too. For the GM alone."""
        return self.table.campaign.state

    def see(self, view: Callable[Concatenate[State, Seat, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call one of the table's view functions for this seat. That function decides what it may see."""
        assert view.__module__.startswith("swodes.table."), "Only the table decides what a seat may see."
        return view(self._table.campaign.state, self.seat, *args, **kwargs)

    def see_log(
        self, view: Callable[Concatenate[Campaign, Seat, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Like `see`, for a view function that also reads the log or a stored file."""
        assert view.__module__.startswith("swodes.table."), "Only the table decides what a seat may see."
        return view(self._table.campaign, self.seat, *args, **kwargs)

    @property
    def worker(self) -> Worker:
        """The process for short, slow jobs, such as printing."""
        return self._table.book_service.helper

    def do(self, command: Callable[Concatenate[Action, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Once for each request: a second command would be taken for a retry of the first."""
        command = sent_at(self.text("moment"), command)
        return self._table.campaign.do(self.seat, self.request_id, command, *args, **kwargs)

    def page(self, template: str, status: int = 200, /, **values: object) -> Response:
        view, url, table = self.view, self.request.url, self._table
        shared = {
            "view": view,
            "seat": view.seat,
            "parts": table.hub.parts(view.seat),
            "here": url.path + (f"?{url.query}" if url.query else ""),
            "help_page": help_for(url.path, gm=view.seat.gm),
            "campaign_key": table.cookie,
            # A file's name may give the plot away.
            "campaign_name": table.campaign.name if view.seat.gm else "",
            "home_link": table.home_link if view.seat.gm and self.visitor.entrance.own_computer else "",
            "own_link": self.visitor.own_link,
        }
        return HTMLResponse(render(template, **shared, **values), status)


def go_to(path: str) -> Response:
    """Answer an action by sending the browser to another page."""
    return Response(status_code=204, headers={"X-Go-To": path})


def download(data: bytes, name: str, media_type: str = "application/octet-stream") -> Response:
    return Response(data, media_type=media_type, headers=attachment(name))


def attachment(name: str) -> dict[str, str]:
    safe = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "-", name)
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(safe, errors='replace')}"}
