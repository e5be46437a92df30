"""The pages that a game is played from: the GM's Play screen, and a player's sheet and fight."""

from markupsafe import Markup
from starlette.responses import Response

from swodes.library.records import Book
from swodes.rules.weapons import RANGES
from swodes.table.fight import harm
from swodes.table.fight.forecast import Forecast
from swodes.table.fight.gm_views import overview
from swodes.table.fight.panel import panel_view
from swodes.table.journal.evenings import find_adventure, recap_before_play
from swodes.table.ships.view import post_of
from swodes.web.rendering import render_part
from swodes.web.request_context import RequestContext
from swodes.web.routes.play.attack_form import read_draft
from swodes.web.routing import Routes, Who

routes = Routes()


@routes.get("/", Who.SEATED)
def first_page(context: RequestContext) -> Response:
    if context.seat.gm:
        return _play_screen(context)
    return context.page("seat.html", recap=context.see_log(recap_before_play))


@routes.get("/fight", Who.SEATED)
def fight_page(context: RequestContext) -> Response:
    """The GM's fight is a part of the Play screen."""
    if context.seat.gm:
        return _play_screen(context)
    return context.page("fight/player.html", 200, **_fight(context))


def _play_screen(context: RequestContext) -> Response:
    state, entry_id, running = context.state, context.text("roll"), overview(context.state)
    return context.page(
        "play.html",
        200,
        **_fight(context),
        overview=running,
        damage_entry=entry_id,
        damage=harm.logged_damage(state, entry_id),
        books=state.all(Book),
        adventure=find_adventure(context.table.campaign),
        recap=None if running.running else context.see_log(recap_before_play),
    )


def _fight(context: RequestContext) -> dict[str, object]:
    """Returns what the templates of a fight need, for any seat."""
    fight = context.view.fight
    assert fight
    panel = context.see(panel_view, fight, context.text("as"), read_draft(context))
    # Targets that are alike share a forecast, and it is drawn once for them all.
    odds = panel.attack.odds if panel and panel.attack else {}
    drawn = {one: _draw_forecast(one) for one in set(odds.values())}
    return {
        "fight": fight,
        "panel": panel,
        "post": context.see(post_of, panel.row.id) if panel and fight.round else None,
        "ranges": RANGES,
        "odds": {key: drawn[odds[key]] for key in odds},
    }


def _draw_forecast(forecast: Forecast) -> Markup:
    chances = forecast.chances
    hit, results = (chances.hit, tuple(chances.results.items())) if chances else (None, ())
    return render_part("fight/forecast.html", hit=hit, results=results, problem=forecast.problem)
