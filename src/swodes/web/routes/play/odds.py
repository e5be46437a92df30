"""The odds page: a level, or the party in one skill, against each difficulty."""

import re

from starlette.responses import Response

from swodes.rules.dice import DiceCode
from swodes.rules.errors import SwodesError
from swodes.table.commands.rolling import terms_of
from swodes.table.views.odds import Odds, charted_difficulties, odds_of
from swodes.web.request_context import RequestContext
from swodes.web.routes.play.roll_form import level_of, modifier_of
from swodes.web.routing import Routes, Who

routes = Routes()


@routes.get("/odds", Who.SEATED)
def odds(context: RequestContext) -> Response:
    asked = context.text("of") or "9"
    try:
        shown, problems = _odds(context, asked, modifier_of(context.text("modifier")))
    except SwodesError as error:
        shown, problems = [], [str(error)]
    scale = charted_difficulties(shown)
    return context.page(
        "odds.html",
        asked=asked,
        modifier=context.text("modifier"),
        charts=[(each, [each.against(difficulty) for difficulty in scale]) for each in shown],
        scale=scale,
        problems=problems,
    )


def _odds(context: RequestContext, asked: str, modifier: int) -> tuple[list[Odds], list[str]]:
    if re.match(r"[-+−]?[0-9]", asked):
        level = level_of(asked)
        code = DiceCode.parse(asked) if "d" in asked.lower() else None
        return [odds_of(f"Level {level}", level, modifier, code)], []
    shown, problems = [], []
    for member_id, member in context.view.members.items():
        if member.party and member.character:
            try:
                (label, level), *terms = terms_of(context.state, member_id, asked)
                joined = modifier + sum(value for _, value in terms)
                shown.append(odds_of(f"{member.name}: {label} {level}", level, joined))
            except SwodesError as error:
                problems.append(str(error))
    return shown, problems if shown or problems else ["There is no character to ask about. Give a level."]
