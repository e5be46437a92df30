"""Listening on a port, and running the table until Ctrl-C."""

import asyncio
import contextlib
import errno
import os
import socket
import sys
import threading
import webbrowser

import uvicorn

from swodes.rules.errors import SwodesError
from swodes.web.addresses import listening_address
from swodes.web.app import make_app
from swodes.web.request_context import Table

# macOS and Windows would give one port to two tables, if only one of them has --lan.
_PORTS_OVERLAP = sys.platform != "linux"


def listen(port: int, *, lan: bool = False) -> socket.socket:
    """Port 0 is any free one."""
    try:
        if port and _PORTS_OVERLAP:
            _bound(listening_address(not lan), port).close()
        listener = _bound(listening_address(lan), port)
        listener.listen(128)
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        cause = "is in use, perhaps by another table" if busy else f"cannot be used ({error.strerror})"
        raise SwodesError(f"Port {port} {cause}. Choose another with --port.") from error
    return listener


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


class _Server(uvicorn.Server):
    """Everything confirmed is on the disk already, so stopping waits for nothing."""

    table: Table

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.table.book_service.start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for server in self.servers:
            server.close()
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        self.table.book_service.close()
        if self.server_state.tasks:
            await asyncio.wait(self.server_state.tasks, timeout=1)


def serve(table: Table, listener: socket.socket, *, browser: bool) -> None:
    if browser:  # in a thread, because some browsers do not return until they close
        threading.Thread(target=webbrowser.open, args=(table.gm_link,), daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        make_server(table).run([listener])


def make_server(table: Table) -> uvicorn.Server:
    config = uvicorn.Config(
        make_app(table),
        log_level="error",
        access_log=False,  # it would print the GM's link
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=60,
    )
    server = _Server(config)
    server.table = table
    return server
