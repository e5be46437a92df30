"""Routes, each with who may use it. Unless it says otherwise, that is the GM alone."""

import enum
import inspect
from collections.abc import Awaitable, Callable
from typing import TypeVar

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from swodes.rules.errors import SwodesError, TooLate
from swodes.table.core.seat import Seat
from swodes.table.core.state import Forbidden
from swodes.table.core.storage.errors import StorageError
from swodes.web.advice import explain
from swodes.web.form import MOST_FORM, TooLarge
from swodes.web.request_context import RequestContext
from swodes.web.visitor import TooManyTries

# None confirms an action quietly, and a string confirms it with those words.
Answer = Response | str | None
Handler = Callable[[RequestContext], Answer | Awaitable[Answer]]
H = TypeVar("H", bound=Handler)

_MOST_UNSEATED_FORM = 4000
_STATUSES = {Forbidden: 403, TooLate: 409, TooLarge: 413, TooManyTries: 429, StorageError: 507}
_NOT_SAVED = "The campaign's file has a fault, so that was not done. Tell the GM."


class Who(enum.Enum):
    ANYONE = enum.auto()
    WATCHING = enum.auto()  # the seated, and the shared screen
    SEATED = enum.auto()  # the GM and admitted players
    GM = enum.auto()


class GuardedRoute(Route):
    def __init__(self, method: str, path: str, who: Who, handler: Handler) -> None:
        super().__init__(path, self._answer, methods=[method])
        self.method, self.who, self._handler = method, who, handler

    async def _answer(self, request: Request) -> Response:
        context, answers = RequestContext(request), request.app.state.table.answers
        key = (context.visitor.secrets, context.request_id, request.url.path)
        # A known request is answered even with a secret that no longer works: it may have replaced it.
        if self.method == "POST" and context.request_id and (key in answers or context.seat.admitted):
            response: Response = await answers.once(key, lambda: self._handle(context))
            return response
        return await self._handle(context)

    async def _handle(self, context: RequestContext) -> Response:
        try:
            seat = context.seat
            if context.visitor.is_screen:
                self._check_screen(seat)
            if self.who is not Who.ANYONE and not seat.admitted:
                if self.method == "GET":
                    return RedirectResponse("/join", 303)
                no_seat = "You have no seat at this table. Reload the page to join."
                raise Forbidden(context.visitor.why_turned_away() or no_seat)
            if self.who is Who.GM and not seat.gm:
                raise Forbidden("Only the GM can do that.")
            await context.read_form(MOST_FORM if seat.admitted else _MOST_UNSEATED_FORM)
            answer = self._handler(context)
            if inspect.isawaitable(answer):
                answer = await answer
        except ClientDisconnect:
            return Response(status_code=400)
        except SwodesError as error:
            status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
            names_the_file = isinstance(error, StorageError) and not context.seat.gm
            return refusal(context, _NOT_SAVED if names_the_file else explain(error), status)
        if isinstance(answer, Response):
            return answer
        return PlainTextResponse(answer) if answer else Response(status_code=204)

    def _check_screen(self, seat: Seat) -> None:
        if self.method != "GET" or self.who not in (Who.ANYONE, Who.WATCHING):
            raise Forbidden("The shared screen only shows the game.")
        if self.who is Who.WATCHING and not seat.admitted:
            raise Forbidden("The shared screen needs its link, which may be new. The GM finds it on Players.")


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
