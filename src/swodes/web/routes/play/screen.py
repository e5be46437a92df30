"""The shared screen, for a television or a video call."""

from starlette.responses import RedirectResponse, Response

from swodes.table.journal.commands import clear_screen
from swodes.table.rolls.view import log_of
from swodes.web.request_context import RequestContext
from swodes.web.routing import Routes, Who

routes = Routes()


@routes.get("/screen", Who.WATCHING)
def screen(context: RequestContext) -> Response:
    rolled = ((key, entry) for key, entry in context.see_log(log_of).items() if entry.throws)
    latest_id, latest = next(rolled, ("", None))
    return context.page("screen.html", latest_id=latest_id, latest=latest)


@routes.get("/screen/{secret}", Who.ANYONE)
def screen_link(context: RequestContext) -> Response:
    """Moves the secret to a cookie, since everyone can read a shared screen's address."""
    return context.visitor.remember_screen(RedirectResponse("/screen", 303), context.text("secret"))


@routes.post("/screen/clear")
def clear(context: RequestContext) -> None:
    context.do(clear_screen)
