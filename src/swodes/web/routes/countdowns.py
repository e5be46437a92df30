"""The GM's countdowns and tallies."""

from swodes.table.countdowns import commands
from swodes.web.request_context import RequestContext
from swodes.web.routing import Routes

routes = Routes()


@routes.post("/countdowns")
def start(context: RequestContext) -> None:
    context.do(
        commands.start_countdown,
        context.text("countdown"),
        context.text("runs_for"),
        tally=context.text("counts") == "tally",
        by_round=context.text("counts") == "rounds",
        secret=context.flag("gm_only"),
        faces=context.faces("cubes"),
    )


@routes.post("/countdowns/change")
def change(context: RequestContext) -> None:
    context.do(commands.change_count, context.text("id"), context.number("by") or 0)


@routes.post("/countdowns/by-round")
def by_round(context: RequestContext) -> None:
    context.do(commands.set_by_round, context.text("id"), context.flag("on"))


@routes.post("/countdowns/reveal")
def reveal(context: RequestContext) -> None:
    context.do(commands.reveal_countdown, context.text("id"))


@routes.post("/countdowns/remove")
def remove(context: RequestContext) -> None:
    context.do(commands.remove_countdown, context.text("id"))
