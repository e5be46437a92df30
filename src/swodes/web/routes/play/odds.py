"""The odds page: a level, or the party in one skill, against each difficulty."""

from starlette.responses import Response

from swodes.rules.errors import SwodesError
from swodes.rules.notation import parse_modifier
from swodes.table.rolls.odds import charted_difficulties, find_odds
from swodes.web.request_context import RequestContext
from swodes.web.routes.play.roll_form import read_effort
from swodes.web.routing import Routes, Who

routes = Routes()


@routes.get("/odds", Who.SEATED)
def odds(context: RequestContext) -> Response:
    asked = context.text("of") or "9"
    try:
        modifier = parse_modifier(context.text("modifier"))
        shown, problems = context.see(find_odds, asked, modifier, read_effort(context))
    except SwodesError as error:
        shown, problems = [], [str(error)]
    scale = charted_difficulties(shown)
    return context.page(
        "odds.html",
        asked=asked,
        modifier=context.text("modifier"),
        together=context.text("together"),
        time=context.text("time"),
        charts=[(each, [each.against(difficulty) for difficulty in scale]) for each in shown],
        scale=scale,
        problems=problems,
    )
