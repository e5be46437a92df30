"""Using Force powers, from a sheet or from the fight page."""

from swodes.rules.difficulty import parse_difficulty
from swodes.table.powers import commands as powers
from swodes.table.rolls.options import RollOptions
from swodes.web.request_context import RequestContext
from swodes.web.routes.play.roll_form import read_roll_options
from swodes.web.routing import Routes, Who

routes = Routes()


def _step(context: RequestContext) -> int:
    return context.number("step") or 0


@routes.post("/powers/use", Who.SEATED)
def use(context: RequestContext) -> None:
    user, power, options = context.text("user"), context.text("power"), read_roll_options(context)
    context.do(
        powers.use_power, user, power, options, slowly=context.flag("slowly"), skills=context.texts("skill")
    )


@routes.post("/powers/keep-up")
def keep_up(context: RequestContext) -> None:
    context.do(powers.keep_up, context.text("user"), context.text("power"))


@routes.post("/powers/drop", Who.SEATED)
def drop(context: RequestContext) -> None:
    context.do(powers.drop_power, context.text("user"), context.text("name"))


@routes.post("/powers/remove", Who.SEATED)
def remove(context: RequestContext) -> str:
    return context.do(powers.remove_power, context.text("user"), context.text("power"))


@routes.post("/powers/dark-side")
def answer_dark_side(context: RequestContext) -> str:
    give = context.flag("give")
    options = RollOptions(faces=context.faces() if give else None)
    return context.do(powers.answer_dark_side, context.text("offer"), options, give=give)


@routes.post("/powers/uses/{id}/next", Who.SEATED)
def roll_next(context: RequestContext) -> None:
    context.do(powers.roll_next, context.text("id"))


@routes.post("/powers/uses/{id}/dismiss", Who.SEATED)
def dismiss(context: RequestContext) -> None:
    context.do(powers.dismiss, context.text("id"))


@routes.post("/powers/uses/{id}/difficulty")
def set_difficulty(context: RequestContext) -> None:
    difficulty = parse_difficulty(context.text("difficulty"), context.view.rules.difficulties)
    context.do(powers.set_difficulty, context.text("id"), _step(context), difficulty)


@routes.post("/powers/uses/{id}/rule")
def rule(context: RequestContext) -> None:
    context.do(powers.rule, context.text("id"), context.flag("works"))
