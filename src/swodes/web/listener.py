"""One listening socket and its connections. Several can serve one app, and each can start and stop alone."""

import asyncio
import errno
import os
import socket
import sys
import time
from dataclasses import dataclass, field

from starlette.types import ASGIApp
from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from uvicorn.server import ServerState

from swodes.rules.errors import SwodesError
from swodes.web.addresses import LOOPBACK

MOST_CONNECTIONS = 400

# macOS and Windows would give us a port that another program holds on every address.
_PORTS_OVERLAP = sys.platform != "linux"


class PortUnavailable(SwodesError):
    """The port is in use, or not ours to take."""


def listen(port: int, address: str = LOOPBACK) -> socket.socket:
    """Port 0 is any free one."""
    try:
        if port and _PORTS_OVERLAP and address == LOOPBACK:
            _bound("0.0.0.0", port).close()
        listening = _bound(address, port)
        listening.listen(128)
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        cause = "is in use, perhaps by another table" if busy else f"cannot be used ({error.strerror})"
        raise PortUnavailable(f"Port {port} {cause}.") from error
    return listening


def listen_preferring(port: int) -> socket.socket:
    """On that port if it is free, or else on any."""
    try:
        return listen(port if port < 2**16 else 0)
    except PortUnavailable:
        return listen(0)


def _bound(address: str, port: int) -> socket.socket:
    bound = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name == "posix":  # lets a restart have its port at once; on Windows it would share the port
            bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        bound.bind((address, port))
    except OSError:
        bound.close()
        raise
    return bound


@dataclass(eq=False)
class Connection:
    """A request finds its own in its scope's state, under "connection"."""

    transport: asyncio.Transport
    seated_requests: int = 0  # those in progress
    last_used: float = field(default_factory=time.monotonic)

    @property
    def closed(self) -> bool:
        return self.transport.is_closing() and not self.transport.get_write_buffer_size()


class Listener:
    def __init__(self, listening: socket.socket) -> None:
        self.socket = listening
        self.port: int = listening.getsockname()[1]
        self._state = ServerState()
        self._connections: list[Connection] = []
        self._server: asyncio.Server | None = None

    async def start(self, app: ASGIApp) -> None:
        config = Config(
            app,
            http=H11Protocol,
            ws=WebSocketsSansIOProtocol,
            ws_max_size=1024,  # a browser sends nothing
            ws_per_message_deflate=False,
            log_config=None,
            log_level="error",
            access_log=False,  # it would print the GM's link
            lifespan="off",
            proxy_headers=False,
            timeout_keep_alive=60,
        )
        admit = self._admit

        class Protocol(H11Protocol):
            def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
                super().connection_made(transport)
                self.app_state["connection"] = admit(transport)

        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(lambda: Protocol(config, self._state, {}), sock=self.socket)

    async def stop(self) -> None:
        """Everything confirmed is on the disk already, so this drops whatever is in progress."""
        (self._server or self.socket).close()
        await asyncio.sleep(0)  # for connections that were accepted just now
        for connection in self._connections:
            if not connection.closed:
                connection.transport.abort()
        if self._state.tasks:
            _, unfinished = await asyncio.wait(self._state.tasks, timeout=1)
            for task in unfinished:
                task.cancel()

    def _admit(self, transport: asyncio.Transport) -> Connection:
        """With too many, drop the one longest unused by a seat, so that idlers lock nobody out."""
        new = Connection(transport)
        self._connections = [held for held in self._connections if not held.closed] + [new]
        if len(self._connections) > MOST_CONNECTIONS:
            dropped = min(self._connections, key=lambda held: (held.seated_requests > 0, held.last_used))
            self._connections.remove(dropped)
            dropped.transport.abort()
        return new
