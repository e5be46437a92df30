"""The GM's pages around a fight: preparing an encounter, and setting anything about one fighter."""

from starlette.responses import RedirectResponse, Response

from swodes.rules.weapons import RANGES
from swodes.table.fight import encounters, gm_overrides, rounds
from swodes.table.fight.gm_views import encounter_view, fighter_view
from swodes.table.fight.records import Side
from swodes.web.request_context import RequestContext, go_to
from swodes.web.routing import Routes

routes = Routes()


def _count(context: RequestContext) -> int:
    count = context.number("count")
    return 1 if count is None else count


def read_side(context: RequestContext) -> Side | None:
    side = context.text("side")
    return "party" if side == "party" else "foes" if side == "foes" else None


@routes.post("/fight/encounters")
def new_encounter(context: RequestContext) -> Response:
    return go_to(f"/fight/encounters/{context.do(encounters.new_encounter, context.text('name'))}")


@routes.get("/fight/encounters/{id}")
def encounter_page(context: RequestContext) -> Response:
    encounter = encounter_view(context.state, context.text("id"), context.text("q"))
    if encounter is None:
        return RedirectResponse("/fight", 303)
    return context.page("fight/encounter.html", encounter=encounter, query=context.text("q"), ranges=RANGES)


@routes.post("/fight/encounters/{id}/rename")
def rename(context: RequestContext) -> None:
    context.do(encounters.rename_encounter, context.text("id"), context.text("name"))


@routes.post("/fight/encounters/{id}/add")
def add(context: RequestContext) -> None:
    context.do(
        rounds.add_fighters,
        context.text("id"),
        context.text("member"),
        _count(context),
        context.flag("hidden"),
        context.text("mount"),
    )


@routes.post("/fight/encounters/{id}/range")
def set_range(context: RequestContext) -> None:
    context.do(encounters.set_range, context.text("id"), context.text("range"))


@routes.post("/fight/encounters/{id}/surprise")
def set_surprise(context: RequestContext) -> None:
    context.do(encounters.set_surprise, context.text("id"), read_side(context))


@routes.post("/fight/encounters/{id}/start")
def start(context: RequestContext) -> Response:
    context.do(rounds.start_fight, context.text("id"))
    return go_to("/fight")


@routes.post("/fight/start-or-join")
def start_or_join(context: RequestContext) -> Response:
    context.do(rounds.start_or_join, context.text("member"), _count(context), context.flag("hidden"))
    return go_to("/fight")


@routes.post("/fight/encounters/{id}/delete")
def delete(context: RequestContext) -> Response:
    context.do(encounters.delete_encounter, context.text("id"))
    return go_to("/fight")


@routes.get("/fight/fighters/{id}")
def fighter_page(context: RequestContext) -> Response:
    shown = fighter_view(context.state, context.text("id"))
    return context.page("fight/fighter.html", **vars(shown)) if shown else RedirectResponse("/fight", 303)


@routes.post("/fight/fighters/{id}/open")
def set_open(context: RequestContext) -> None:
    context.do(gm_overrides.set_open, context.text("id"), context.flag("on"))


@routes.post("/fight/fighters/{id}/hide")
def hide(context: RequestContext) -> None:
    context.do(encounters.set_hidden, context.text("id"), context.flag("hidden"), squad=context.flag("squad"))


@routes.post("/fight/fighters/{id}/remove")
def remove(context: RequestContext) -> None:
    context.do(encounters.remove_fighter, context.text("id"), squad=context.flag("squad"))


@routes.post("/fight/fighters/{id}/board")
def board(context: RequestContext) -> None:
    station, _, vehicle = context.text("station").partition(" ")
    context.do(encounters.board, context.text("id"), vehicle, station)


@routes.post("/fight/fighters/{id}/place")
def place(context: RequestContext) -> None:
    context.do(
        gm_overrides.place, context.text("id"), read_side(context) or "foes", context.number("initiative")
    )


@routes.post("/fight/fighters/{id}/crew")
def set_crew_level(context: RequestContext) -> None:
    context.do(gm_overrides.set_crew_level, context.text("id"), context.number("crew_level"))


@routes.post("/fight/fighters/{id}/reset-turn")
def reset_turn(context: RequestContext) -> None:
    context.do(gm_overrides.reset_turn, context.text("id"))


@routes.post("/fight/fighters/{id}/wounds")
def set_wounds(context: RequestContext) -> None:
    stuns, out, stable = context.number("stuns") or 0, context.flag("knocked_out"), context.flag("stable")
    context.do(gm_overrides.set_wounds, context.text("id"), context.text("state"), stuns, out, stable)


@routes.post("/fight/fighters/{id}/damage")
def set_damage(context: RequestContext) -> None:
    shields, maneuver = context.number("shield_dice") or 0, context.number("maneuverability_dice") or 0
    context.do(
        gm_overrides.set_damage,
        context.text("id"),
        context.text("state"),
        shields,
        maneuver,
        context.texts("out"),
    )


@routes.post("/fight/fighters/{id}/effect")
def add_effect(context: RequestContext) -> None:
    size, rounds_left = context.number("dice") or 0, context.number("rounds") or 0
    context.do(gm_overrides.add_effect, context.text("id"), context.text("label"), size, rounds_left)


@routes.post("/fight/fighters/{id}/end-effects")
def end_effects(context: RequestContext) -> None:
    context.do(gm_overrides.end_effects, context.text("id"))


@routes.post("/fight/fighters/{id}/note")
def note(context: RequestContext) -> None:
    context.do(gm_overrides.set_note, context.text("id"), context.text("note"))
