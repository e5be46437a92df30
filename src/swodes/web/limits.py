"""How much each visitor may ask of a table that is online.

Through a tunnel everyone has one address, so visitors are told apart by their secrets. All who have none
share one allowance, and using it up costs the players nothing.
"""

import asyncio
import math
import time
from collections import defaultdict
from dataclasses import dataclass, field

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from swodes.web.guards import refuse
from swodes.web.open_table import Table
from swodes.web.visitor import Visitor

BURST, PER_SECOND, AT_ONCE = 300, 20, 64  # requests


@dataclass
class _Allowance:
    left: float = math.inf  # capped at each request
    counted: float = field(default_factory=time.monotonic)
    in_progress: int = 0
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def take(self) -> bool:
        # One request to each pass of the event loop, so that a roll never waits behind a whole burst.
        async with self.turn:
            await asyncio.sleep(0)
        now = time.monotonic()
        self.left, self.counted = min(BURST, self.left + (now - self.counted) * PER_SECOND), now
        allowed = self.left >= 1 and self.in_progress < AT_ONCE
        self.left -= allowed
        return allowed


class Limits:
    def __init__(self, app: ASGIApp, table: Table) -> None:
        self._app, self._table = app, table
        self._allowances: defaultdict[str, _Allowance] = defaultdict(_Allowance)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        visitor = Visitor(HTTPConnection(scope), self._table)
        seat = visitor.find_seat() or visitor.linked_seat()
        allowance = self._allowances[seat.id if seat else "invited" if visitor.invited else "strangers"]
        exempt = not self._table.addresses.online or visitor.entrance.own_computer or (seat and seat.gm)
        if not (exempt or await allowance.take()):
            await refuse(scope, receive, send, "Too many requests. Wait a moment, then try again.", 429)
            return
        connection, seated = scope["state"]["connection"], bool(seat and seat.admitted)
        allowance.in_progress += 1
        connection.seated_requests += seated
        try:
            await self._app(scope, receive, send)
        finally:
            allowance.in_progress -= 1
            connection.seated_requests -= seated
            if seated:
                connection.last_used = time.monotonic()
