"""What every request must pass, and what every response carries."""

import time
from collections import deque

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from swodes.web.addresses import Addresses

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guards:
    def __init__(self, app: ASGIApp, addresses: Addresses) -> None:
        self.app, self._addresses = app, addresses

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope["method"], Headers(scope=scope))
        await (PlainTextResponse(refusal, 403) if refusal else self.app)(scope, receive, send_guarded)

    def _refusal(self, method: str, headers: Headers) -> str:
        host = headers.get("host", "")
        if not self._addresses.answers_to(host):
            return "The table does not answer to this name. Use the link that swodes printed."
        own = f"http://{host}"
        if headers.get("origin", own if method in ("GET", "HEAD") else "") != own:
            return "This request came from another site, so the table refused it."
        return ""


class RateLimit:
    """At most `most` tries from one address in `seconds`."""

    def __init__(self, most: int, seconds: float) -> None:
        self._most, self._seconds = most, seconds
        self._tries: deque[tuple[float, str]] = deque()

    def allows(self, address: str) -> bool:
        now = time.monotonic()
        while self._tries and self._tries[0][0] < now - self._seconds:
            self._tries.popleft()
        if sum(tried == address for _, tried in self._tries) >= self._most:
            return False
        self._tries.append((now, address))
        return True
