"""The log, and what is done outside a fight: rolls, calls, the scene and awards."""

from starlette.responses import Response

from swodes.rules.amounts import Amount
from swodes.rules.errors import SwodesError
from swodes.rules.notation import parse_level
from swodes.table.core import pending, undo
from swodes.table.core.log import Entry
from swodes.table.core.settings import Secrecy
from swodes.table.fight import force_points
from swodes.table.members import commands as members
from swodes.table.members.sheet_fields import parse_credits
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.view import log_of
from swodes.web.rendering import Buttons, log_html
from swodes.web.request_context import RequestContext
from swodes.web.routes.play.roll_form import read_address, read_roll_options
from swodes.web.routing import Routes, Who

routes = Routes()

_LOG_PAGE = 100


@routes.get("/log", Who.SEATED)
def log(context: RequestContext) -> Response:
    entries = context.see_log(log_of, before=context.text("before"), most=_LOG_PAGE)
    older = min(entries) if len(entries) == _LOG_PAGE else ""
    return context.page("log.html", entries=log_html(entries, Buttons(context.seat.gm)), older=older)


@routes.post("/roll", Who.SEATED)
def roll(context: RequestContext) -> None:
    member, options = context.text("member"), read_roll_options(context)
    if context.text("roll"):
        context.do(rolling.roll_from_sheet, member, context.text("roll"), options)
    elif member:
        context.do(rolling.roll_skill, member, context.text("skill"), options)
    else:
        context.do(
            rolling.roll_level, parse_level(context.text("level")).level, options, context.text("note")
        )


@routes.post("/roll/amount")
def roll_amount(context: RequestContext) -> None:
    """The roll panel has one field for both, which it sends as `level`."""
    amount = Amount.parse(context.text("amount") or context.text("level"))
    context.do(rolling.roll_random_amount, amount, read_roll_options(context), context.text("note"))


@routes.post("/rolls/faces", Who.SEATED)
def give_faces(context: RequestContext) -> None:
    context.do(pending.give_faces, read_address(context), context.faces())


@routes.post("/rolls/cancel", Who.SEATED)
def cancel(context: RequestContext) -> None:
    context.do(rolling.cancel_waiting_roll, context.text("id"))


@routes.post("/rolls/spend", Who.SEATED)
def spend(context: RequestContext) -> None:
    context.do(pending.spend, read_address(context))


@routes.get("/log/{entry}")
def amend_page(context: RequestContext) -> Response:
    entry = context.state.get(Entry, context.text("entry"))
    if not entry:
        raise SwodesError("That roll is no longer in the log.")
    return context.page("amend.html", id=context.text("entry"), entry=entry)


@routes.post("/rolls/amend")
def amend(context: RequestContext) -> str:
    options = read_roll_options(context)
    context.do(
        pending.amend,
        read_address(context),
        modifier=options.modifier,
        difficulty=options.difficulty,
        secret=options.secret,
        secret_difficulty=options.secret_difficulty,
    )
    return "The roll is amended."


@routes.post("/force/{member}/end", Who.SEATED)
def end_force_point(context: RequestContext) -> None:
    context.do(force_points.end_force_point, context.text("member"))


@routes.post("/scene")
def scene(context: RequestContext) -> None:
    context.do(rolling.set_scene, context.flag("stress"))


@routes.post("/secrecy")
def secrecy(context: RequestContext) -> None:
    context.do(rolling.set_secrecy, Secrecy(context.flag("secret"), context.flag("secret_difficulty")))


@routes.post("/undone/dismiss", Who.SEATED)
def dismiss_undone_edits(context: RequestContext) -> None:
    context.do(undo.dismiss_undone_edits)


@routes.post("/calls")
def call(context: RequestContext) -> None:
    context.do(
        rolling.call_for_roll, context.text("skill"), context.texts("member"), read_roll_options(context)
    )


@routes.post("/calls/{call}/answer", Who.SEATED)
def answer(context: RequestContext) -> None:
    call_id, member, skill = map(context.text, ("call", "member", "skill"))
    context.do(rolling.answer_call, call_id, member, read_roll_options(context), skill)


@routes.post("/calls/{call}/withdraw")
def withdraw(context: RequestContext) -> None:
    context.do(rolling.withdraw_call, context.text("call"))


@routes.post("/award")
def award(context: RequestContext) -> str:
    currency, reason = context.text("currency"), context.text("reason")[:200]
    amount = parse_credits(context.text("amount")) if currency == "credits" else context.number("amount")
    return context.do(members.award_points, context.texts("member"), amount or 0, currency, reason)
