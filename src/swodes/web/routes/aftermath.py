"""The page for the end of an adventure, and what the GM settles on it."""

from starlette.responses import Response

from swodes.rules.combat.condition import ORDINARY_LEVEL
from swodes.rules.errors import SwodesError
from swodes.rules.notation import parse_level
from swodes.rules.recovery import SKILLS
from swodes.rules.spent_force_points import DEEDS
from swodes.table.aftermath import commands
from swodes.table.aftermath.view import aftermath_view
from swodes.table.members.sheet_fields import parse_credits
from swodes.table.rolls.options import RollOptions
from swodes.web.request_context import RequestContext
from swodes.web.routes.play.roll_form import read_roll_options
from swodes.web.routing import Routes

routes = Routes()


@routes.get("/aftermath")
def page(context: RequestContext) -> Response:
    aftermath = context.see_log(aftermath_view)
    return context.page("aftermath/page.html", aftermath=aftermath, deeds=DEEDS, hired_level=ORDINARY_LEVEL)


@routes.post("/aftermath/award")
def award(context: RequestContext) -> str:
    return context.do(
        commands.award_points_and_credits,
        context.texts("member"),
        context.number("points") or 0,
        context.text("currency"),
        parse_credits(context.text("credits")) or 0,
        context.text("reason")[:200],
    )


@routes.post("/aftermath/force-point")
def settle_force_point(context: RequestContext) -> str:
    deed, options = context.text("deed"), _six_sided_dice(context)
    if point_id := context.text("point"):
        return context.do(commands.settle_spent_point, point_id, deed, options)
    return context.do(commands.settle_force_point, context.text("member"), deed, options)


@routes.post("/aftermath/treat")
def treat(context: RequestContext) -> None:
    cure = next((cure for cure in SKILLS if cure == context.text("cure")), None)
    if cure is None:
        raise SwodesError("Choose rest, bacta or droid repair.")
    level = parse_level(context.text("level")).level if context.text("level") else ORDINARY_LEVEL
    patient, helper = context.text("patient"), context.text("helper")
    context.do(commands.treat, patient, cure, helper, level, read_roll_options(context))


@routes.post("/aftermath/finish")
def finish_treatment(context: RequestContext) -> str:
    patient, state = context.text("patient"), context.text("state")
    return context.do(commands.finish_treatment, patient, state, _six_sided_dice(context))


@routes.post("/aftermath/cancel")
def cancel_treatment(context: RequestContext) -> None:
    context.do(commands.cancel_treatment, context.text("patient"))


@routes.post("/aftermath/rule")
def rule_state(context: RequestContext) -> str:
    return context.do(commands.rule_state, context.text("member"), context.text("state"))


def _six_sided_dice(context: RequestContext) -> RollOptions:
    return RollOptions(faces=context.faces("cubes"))
