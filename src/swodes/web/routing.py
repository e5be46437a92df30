"""Routes, each with who may use it. Unless it says otherwise, that is the GM alone."""

import enum
import inspect
from collections.abc import Awaitable, Callable
from typing import TypeVar

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from swodes.rules.errors import SwodesError
from swodes.table.state import Forbidden
from swodes.web.request_context import RequestContext, TooLarge

# None confirms an action quietly, and a string confirms it with those words.
Answer = Response | str | None
Handler = Callable[[RequestContext], Answer | Awaitable[Answer]]
H = TypeVar("H", bound=Handler)


class Who(enum.Enum):
    ANYONE = enum.auto()
    SEATED = enum.auto()  # the GM and admitted players
    GM = enum.auto()


class GuardedRoute(Route):
    def __init__(self, method: str, path: str, who: Who, handler: Handler) -> None:
        super().__init__(path, self._answer, methods=[method])
        self.method, self.who, self._handler = method, who, handler

    async def _answer(self, request: Request) -> Response:
        context = RequestContext(request)
        try:
            seat = context.seat
            if self.who is not Who.ANYONE and not seat.admitted:
                if self.method == "GET":
                    return RedirectResponse("/join", 303)
                raise Forbidden("You have no seat at this table. Reload the page to join.")
            if self.who is Who.GM and not seat.gm:
                raise Forbidden("Only the GM can do that.")
            await context.read_form()
            answer = self._handler(context)
            if inspect.isawaitable(answer):
                answer = await answer
        except ClientDisconnect:
            return Response(status_code=400)
        except SwodesError as error:
            status = 403 if isinstance(error, Forbidden) else 413 if isinstance(error, TooLarge) else 400
            return refusal(context, str(error), status)
        if isinstance(answer, Response):
            return answer
        return PlainTextResponse(answer) if answer else Response(status_code=204)


def refusal(context: RequestContext, message: str, status: int) -> Response:
    if context.request.method == "GET" and "text/html" in context.request.headers.get("accept", ""):
        return context.page("refused.html", status, message=message)
    return PlainTextResponse(message, status)


class Routes(list[GuardedRoute]):
    def get(self, path: str, who: Who = Who.GM) -> Callable[[H], H]:
        return self._adding("GET", path, who)

    def post(self, path: str, who: Who = Who.GM) -> Callable[[H], H]:
        return self._adding("POST", path, who)

    def _adding(self, method: str, path: str, who: Who) -> Callable[[H], H]:
        def add(handler: H) -> H:
            self.append(GuardedRoute(method, path, who, handler))
            return handler

        return add
