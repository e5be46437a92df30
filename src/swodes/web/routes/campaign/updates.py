"""Three ways for a page to hear of changes: a WebSocket, an event stream, or asking now and then."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from sse_starlette import EventSourceResponse
from starlette.responses import JSONResponse, Response
from starlette.websockets import WebSocket, WebSocketDisconnect

from swodes.web.request_context import RequestContext
from swodes.web.routing import Routes, Who
from swodes.web.visitor import Visitor

routes = Routes()

_HEARTBEAT = 15  # seconds; live.js takes a longer silence for a dead connection


async def socket(websocket: WebSocket) -> None:
    """Each message is a JSON object of what changed. Actions never come this way: any message closes it."""
    visitor = Visitor(websocket, websocket.app.state.table)

    async def send_updates() -> None:
        async with contextlib.aclosing(visitor.updates()) as updates:
            async for update in updates:
                await websocket.send_json(update)

    async def send_heartbeats() -> None:
        while True:
            await asyncio.sleep(_HEARTBEAT)
            await websocket.send_json({})

    await websocket.accept()
    tasks = [asyncio.create_task(work) for work in (send_updates(), send_heartbeats(), websocket.receive())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # the other end has closed it
            await asyncio.gather(*done)
            await websocket.close()
    finally:
        for task in tasks:
            task.cancel()


@routes.get("/events", Who.ANYONE)
def events(context: RequestContext) -> Response:
    """With `once`, everything as JSON, for when a proxy holds back a stream until it ends."""
    if context.flag("once"):
        return JSONResponse(context.visitor.current())
    return EventSourceResponse(_as_events(context.visitor), ping=_HEARTBEAT, send_timeout=30)


async def _as_events(visitor: Visitor) -> AsyncIterator[dict[str, str | int]]:
    async with contextlib.aclosing(visitor.updates()) as updates:
        async for update in updates:
            for name, value in update.items():
                yield {"event": name, "data": "now" if name == "change" else str(value), "retry": 1000}
