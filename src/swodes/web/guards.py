"""What every request must pass, and what every response carries."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from swodes.web.addresses import Addresses

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self' {socket}; "
    "font-src 'self'; frame-src 'self'; frame-ancestors 'self'; form-action 'self'; base-uri 'none'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
    "X-Robots-Tag": "noindex",
}


class Guards:
    """Checks the Host and the Origin, and leaves the `Entrance` in the scope's state.

    `key` goes out with every answer, by which a page tells one from a proxy's or another campaign's.
    """

    def __init__(self, app: ASGIApp, addresses: Addresses, key: str) -> None:
        self.app, self._addresses, self._key = app, addresses, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        entrance = self._addresses.entrance(tuple(scope["server"]), headers)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                # To older Safaris, 'self' does not cover a WebSocket.
                socket = entrance.origin.replace("http", "ws", 1) if entrance else ""
                added = {"Content-Security-Policy": _POLICY.format(socket=socket), "X-Campaign": self._key}
                outgoing = MutableHeaders(scope=message)
                for name, value in (_HEADERS | added).items():
                    outgoing.setdefault(name, value)
            await send(message)

        reads_only = scope.get("method") in ("GET", "HEAD")  # a WebSocket has no method
        if not entrance:
            refusal = "The table does not answer to this name. Use the link that swodes gave you.", 403
        elif headers.get("origin", entrance.origin if reads_only else "") != entrance.origin:
            refusal = "This request came from another site, so the table refused it.", 403
        elif headers.get("x-campaign", self._key) != self._key:
            refusal = "Another campaign is open here now. Reload the page.", 409
        else:
            scope["state"]["entrance"] = entrance
            if entrance.secure and scope["type"] == "http":
                scope["scheme"] = "https"
            await self.app(scope, receive, send_guarded)
            return
        await refuse(scope, receive, send_guarded, *refusal)


async def refuse(scope: Scope, receive: Receive, send: Send, message: str, status: int) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close"})
    else:
        await PlainTextResponse(message, status, {"Retry-After": "1"} if status == 429 else {})(
            scope, receive, send
        )
