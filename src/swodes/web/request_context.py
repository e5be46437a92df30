"""One request as a route sees it: who is asking, what they sent, and the ways to answer."""

import re
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from typing import Concatenate, ParamSpec, TypeVar
from urllib.parse import quote

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import MB, check_range
from swodes.rules.rolls import parse_faces
from swodes.table.book_service.service import BookService
from swodes.table.book_service.worker import Worker
from swodes.table.campaign import Campaign
from swodes.table.commands.seats import seat_of
from swodes.table.records.seats import Seat
from swodes.table.state import Action, State
from swodes.table.views.visibility import View
from swodes.web.addresses import Addresses
from swodes.web.guards import RateLimit
from swodes.web.rendering import render
from swodes.web.stream import Hub

P = ParamSpec("P")
T = TypeVar("T")

STRANGER = Seat("", "")
MOST_FORM = MB
_COOKIE_LIFE = 400 * 24 * 3600  # the longest that browsers allow


class TooLarge(SwodesError):
    pass


@dataclass(frozen=True)
class Table:
    """What all requests share."""

    campaign: Campaign
    addresses: Addresses
    hub: Hub
    book_service: BookService
    joins: RateLimit = field(default_factory=lambda: RateLimit(10, 60))

    @property
    def cookie(self) -> str:
        # Browsers share cookies between ports, so each campaign has its own.
        return f"swodes-{self.campaign.store.settings['id']}"

    @property
    def gm_link(self) -> str:
        return f"{self.addresses.local_link}/gm/{self.campaign.store.settings['secret']}"


class RequestContext:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.table: Table = request.app.state.table
        self.secret = request.cookies.get(self.table.cookie, "")
        self.request_id = request.headers.get("x-request-id", "")[:64] or None
        self.fields = QueryParams([*request.query_params.multi_items(), *request.path_params.items()])

    def find_seat(self) -> Seat | None:
        return seat_of(self.table.campaign, self.secret)

    @property
    def seat(self) -> Seat:
        """Looked up each time: a player may be removed while their request waits."""
        return self.find_seat() or STRANGER

    @property
    def view(self) -> View:
        return self.table.hub.view(self.seat)

    @property
    def state(self) -> State:
        """Everything, secrets too. A page that players can open is made from `view` instead."""
        return self.table.campaign.state

    def see(self, view: Callable[Concatenate[State, Seat, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call one of the table's view functions for this seat. That function decides what it may see."""
        assert view.__module__.startswith("swodes.table."), "Only the table decides what a seat may see."
        return view(self.table.campaign.state, self.seat, *args, **kwargs)

    def see_log(
        self, view: Callable[Concatenate[Campaign, Seat, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Like `see`, for a view function that also reads the log or a stored file."""
        assert view.__module__.startswith("swodes.table."), "Only the table decides what a seat may see."
        return view(self.table.campaign, self.seat, *args, **kwargs)

    @property
    def worker(self) -> Worker:
        """The process for short, slow jobs, such as printing."""
        return self.table.book_service.helper

    async def body(self, most: int) -> AsyncIterator[bytes]:
        size, declared = 0, self.request.headers.get("content-length", "")
        refusal = TooLarge(f"That is past the limit of {most / MB:,g} MB. Send something smaller.")
        if declared.isdecimal() and int(declared) > most:
            raise refusal
        async for chunk in self.request.stream():
            size += len(chunk)
            if size > most:
                raise refusal
            yield chunk

    async def read_form(self) -> None:
        if self.request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
            body = b"".join([chunk async for chunk in self.body(MOST_FORM)])
            form = QueryParams(body.decode(errors="replace"))
            self.fields = QueryParams([*form.multi_items(), *self.fields.multi_items()])

    def text(self, name: str) -> str:
        """From the path, the query or the form."""
        return self.fields.get(name, "").replace("\r\n", "\n").strip()

    def texts(self, name: str) -> list[str]:
        return [text for text in self.fields.getlist(name) if text]

    def flag(self, name: str) -> bool:
        return self.text(name) not in ("", "0", "false", "off")

    def number(self, name: str) -> int | None:
        """None when it is left empty."""
        text, what = self.text(name).replace("−", "-"), name.replace("_", " ")
        if text and not re.fullmatch(r"[-+]?[0-9]{1,20}", text):
            raise SwodesError(f"The {what} must be a whole number, not {quoted(text)}.")
        return check_range(int(text), what) if text else None

    def faces(self, name: str = "faces") -> tuple[int, ...] | None:
        return parse_faces(self.text(name)) or None

    def do(self, command: Callable[Concatenate[Action, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Once for each request: a second command would be taken for a retry of the first."""
        return self.table.campaign.do(self.seat, self.request_id, command, *args, **kwargs)

    def page(self, template: str, /, status: int = 200, **values: object) -> Response:
        view, url = self.view, self.request.url
        campaign = self.table.campaign
        parts = self.table.hub.parts(view.seat)
        here = url.path + (f"?{url.query}" if url.query else "")
        shared = {
            "view": view,
            "seat": view.seat,
            "parts": parts,
            "here": here,
            "campaign_key": self.table.cookie,
        }
        title = campaign.name if view.seat.gm else ""  # a file's name may give the plot away
        return HTMLResponse(render(template, **shared, campaign_name=title, **values), status)

    def remember(self, response: Response, secret: str) -> Response:
        response.set_cookie(self.table.cookie, secret, _COOKIE_LIFE, httponly=True, samesite="lax")
        return response


def go_to(path: str) -> Response:
    """Answer an action by sending the browser to another page."""
    return Response(status_code=204, headers={"X-Go-To": path})


def download(data: bytes, name: str, media_type: str = "application/octet-stream") -> Response:
    return Response(data, media_type=media_type, headers=attachment(name))


def attachment(name: str) -> dict[str, str]:
    safe = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "-", name)
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(safe, errors='replace')}"}
