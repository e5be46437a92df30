"""What is done aboard a vehicle or to it, from a sheet or from the fight page."""

from swodes.rules.combat.losses import typed_loss
from swodes.table.members.sheet_fields import parse_credits
from swodes.table.ships import commands, damage
from swodes.web.request_context import RequestContext
from swodes.web.routes.play.roll_form import read_roll_options
from swodes.web.routing import Routes, Who

routes = Routes()


def _price(context: RequestContext) -> damage.Price:
    return damage.Price(parse_credits(context.text("price")) or 0, context.text("payer"))


@routes.post("/ships/station", Who.SEATED)
def take_station(context: RequestContext) -> None:
    context.do(commands.take_station, context.text("member"), context.text("ship"), context.text("station"))


@routes.post("/ships/shields", Who.SEATED)
def work_shields(context: RequestContext) -> None:
    context.do(commands.work_shields, context.text("member"), context.flag("up"), read_roll_options(context))


@routes.post("/ships/rule-shields")
def rule_shields(context: RequestContext) -> None:
    context.do(commands.rule_shields, context.text("vehicle"), context.flag("on"))


@routes.post("/ships/jump", Who.SEATED)
def jump(context: RequestContext) -> None:
    context.do(
        commands.jump, context.text("member"), read_roll_options(context), in_haste=context.flag("haste")
    )


@routes.post("/ships/repair", Who.SEATED)
def repair(context: RequestContext) -> None:
    member, vehicle, part = map(context.text, ("member", "vehicle", "part"))
    context.do(commands.repair, member, vehicle, part, read_roll_options(context), _price(context))


@routes.post("/ships/leave-attempt", Who.SEATED)
def leave_attempt(context: RequestContext) -> None:
    context.do(commands.leave_attempt, context.text("id"))


@routes.post("/ships/lose")
def lose(context: RequestContext) -> None:
    lost = [context.text("loss"), typed_loss(context.text("typed"))]
    context.do(damage.lose_parts, context.text("vehicle"), lost)


@routes.post("/ships/roll-loss")
def roll_loss(context: RequestContext) -> None:
    context.do(commands.roll_loss, context.text("vehicle"), context.text("table"), read_roll_options(context))


@routes.post("/ships/mend")
def mend(context: RequestContext) -> None:
    context.do(damage.mend, context.text("vehicle"), context.text("part"), _price(context))
