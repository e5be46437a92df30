"""The play page, and what is done from it: rolls, calls, the scene and awards."""

from starlette.responses import Response

from swodes.rules.amounts import Amount
from swodes.rules.errors import SwodesError
from swodes.table import members, rolling
from swodes.table.records import Book, Entry, Seat
from swodes.table.seeing import log_of
from swodes.web.rendering import Buttons, log_html
from swodes.web.routing import Routes, Who
from swodes.web.tray import how_of, level_of
from swodes.web.visit import Visit

routes = Routes()

_LOG_PAGE = 100


@routes.get("/", Who.SEATED)
def play(visit: Visit) -> Response:
    if not visit.seat.gm:
        return visit.page("seat.html")
    return visit.page("play.html", books=visit.state.all(Book), seats=visit.state.all(Seat))


@routes.get("/log", Who.SEATED)
def log(visit: Visit) -> Response:
    entries = log_of(visit.table.campaign, visit.seat, before=visit.text("before"), most=_LOG_PAGE)
    older = min(entries) if len(entries) == _LOG_PAGE else ""
    return visit.page("log.html", entries=log_html(entries, Buttons(visit.seat.gm)), older=older)


@routes.post("/roll", Who.SEATED)
def roll(visit: Visit) -> None:
    if visit.text("member"):
        visit.do(rolling.roll_skill, visit.text("member"), visit.text("skill"), how_of(visit))
    else:
        visit.do(rolling.roll_level, level_of(visit.text("level")), how_of(visit), visit.text("note")[:200])


@routes.post("/roll/amount")
def roll_amount(visit: Visit) -> None:
    amount = Amount.parse(visit.text("amount"))
    visit.do(rolling.roll_random_amount, amount, how_of(visit), visit.text("note")[:200])


@routes.post("/log/{entry}/spend", Who.SEATED)
def spend(visit: Visit) -> None:
    visit.do(rolling.spend_on_roll, visit.text("entry"), visit.text("member"))


@routes.get("/log/{entry}")
def amend_page(visit: Visit) -> Response:
    entry = visit.state.get(Entry, visit.text("entry"))
    if not entry:
        raise SwodesError("That roll is no longer in the log.")
    return visit.page("amend.html", id=visit.text("entry"), entry=entry)


@routes.post("/log/{entry}/amend")
def amend(visit: Visit) -> str:
    visit.do(rolling.amend_throw, visit.text("entry"), visit.number("rank") or 0, how_of(visit))
    return "The roll is amended."


@routes.post("/force/{member}/end", Who.SEATED)
def end_force_point(visit: Visit) -> None:
    visit.do(rolling.end_force_point, visit.text("member"))


@routes.post("/scene")
def scene(visit: Visit) -> None:
    visit.do(rolling.set_scene, visit.flag("stress"))


@routes.post("/calls")
def call(visit: Visit) -> None:
    """With nobody named, it is for everyone."""
    everyone = [key for key, member in visit.state.party.items() if member.character]
    visit.do(rolling.call_for_roll, visit.text("skill"), visit.texts("member") or everyone, how_of(visit))


@routes.post("/calls/{call}/answer", Who.SEATED)
def answer(visit: Visit) -> None:
    visit.do(rolling.answer_call, visit.text("call"), visit.text("member"), how_of(visit))


@routes.post("/calls/{call}/withdraw")
def withdraw(visit: Visit) -> None:
    visit.do(rolling.withdraw_call, visit.text("call"))


@routes.post("/award")
def award(visit: Visit) -> str:
    amount, reason = visit.number("amount") or 0, visit.text("reason")[:200]
    return visit.do(members.award_points, visit.texts("member"), amount, visit.text("currency"), reason)
