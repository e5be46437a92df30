"""What the GM does in a chase. Its rolls take dice, points and amendments like any others."""

from swodes.table.chases import commands
from swodes.web.request_context import RequestContext
from swodes.web.routes.fight.playing import damage_level
from swodes.web.routes.fight.preparing import read_side
from swodes.web.routing import Routes

routes = Routes()


@routes.post("/chase/quarry")
def set_quarry(context: RequestContext) -> None:
    context.do(commands.set_quarry, context.text("encounter"), read_side(context))


@routes.post("/chase/terrain")
def set_terrain(context: RequestContext) -> None:
    context.do(commands.set_terrain, context.text("encounter"), context.number("terrain"))


@routes.post("/chase/roll")
def roll(context: RequestContext) -> None:
    context.do(commands.roll_chase)


@routes.post("/chase/gap")
def set_gap(context: RequestContext) -> None:
    context.do(commands.set_gap, context.text("fighter"), context.text("gap"))


@routes.post("/chase/collide")
def collide(context: RequestContext) -> None:
    context.do(commands.collide, context.text("roll"), damage_level(context.text("level")))
