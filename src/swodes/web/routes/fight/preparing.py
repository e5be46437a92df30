"""The GM's pages around a fight: preparing an encounter, and setting anything about one fighter."""

from collections import Counter

from starlette.responses import RedirectResponse, Response

from swodes.rules.character import Vehicle
from swodes.rules.combat import vehicles, wounds
from swodes.table.fight import dice, encounters, forecast, gm_overrides, roster, rounds
from swodes.table.fight.records import Encounter, Fight
from swodes.table.fight.view import row_of
from swodes.table.state import State
from swodes.web.request_context import RequestContext, go_to
from swodes.web.routing import Routes

routes = Routes()

_MOST_LOST = 30


def overview(state: State) -> dict[str, object]:
    """The encounter being played, and each prepared one with its foes and whom it lacks of the party."""
    fight = state.get(Fight)
    prepared = {}
    for encounter_id, encounter in ({} if fight else state.all(Encounter)).items():
        figures = roster.figures(state, encounter_id)
        foes = Counter(one.who.sheet.name for one in figures if one.fighter.side == "foes")
        there = {one.fighter.member for one in figures}
        absent = [one.name for key, one in state.party.items() if one.character and key not in there]
        prepared[encounter_id] = (encounter.name, foes, absent)
    return {"running": fight.encounter if fight else "", "prepared": prepared}


@routes.post("/fight/encounters")
def new_encounter(context: RequestContext) -> Response:
    return go_to(f"/fight/encounters/{context.do(encounters.new_encounter, context.text('name'))}")


@routes.get("/fight/encounters/{id}")
def encounter_page(context: RequestContext) -> Response:
    state, encounter_id = context.state, context.text("id")
    encounter = state.get(Encounter, encounter_id)
    if encounter is None:
        return RedirectResponse("/fight", 303)
    figures = roster.figures(state, encounter_id)
    there = {figure.fighter.member for figure in figures}
    members = {
        member_id: member
        for member_id, member in context.view.members.items()
        if not member.species and not (member.party and member_id in there)
    }
    return context.page(
        "fight/encounter.html",
        id=encounter_id,
        encounter=encounter,
        running=encounters.is_running(state, encounter_id),
        figures=[(figure, row_of(state, figure, gm=True)) for figure in figures],
        crafts=[figure for figure in figures if figure.vehicle],
        members=sorted(members.items(), key=lambda pair: pair[1].name.lower()),
        danger=forecast.danger(state, encounter_id),
    )


@routes.post("/fight/encounters/{id}/rename")
def rename(context: RequestContext) -> None:
    context.do(encounters.rename_encounter, context.text("id"), context.text("name"))


@routes.post("/fight/encounters/{id}/add")
def add(context: RequestContext) -> None:
    count = context.number("count")
    context.do(
        rounds.add_fighters,
        context.text("id"),
        context.text("member"),
        1 if count is None else count,
        context.flag("hidden"),
    )


@routes.post("/fight/encounters/{id}/start")
def start(context: RequestContext) -> Response:
    context.do(rounds.start_fight, context.text("id"))
    return go_to("/fight")


@routes.post("/fight/start-or-join")
def start_or_join(context: RequestContext) -> Response:
    count = context.number("count")
    context.do(
        rounds.start_or_join, context.text("member"), 1 if count is None else count, context.flag("hidden")
    )
    return go_to("/fight")


@routes.post("/fight/encounters/{id}/delete")
def delete(context: RequestContext) -> Response:
    context.do(encounters.delete_encounter, context.text("id"))
    return go_to("/fight")


@routes.get("/fight/fighters/{id}")
def fighter_page(context: RequestContext) -> Response:
    state = context.state
    figure = roster.find(state, context.text("id"))
    if figure is None:
        return RedirectResponse("/fight", 303)
    encounter_id = figure.fighter.encounter
    prepared = encounter_id and not encounters.is_running(state, encounter_id)
    return context.page(
        "fight/fighter.html",
        figure=figure,
        row=row_of(state, figure, gm=True),
        back=f"/fight/encounters/{encounter_id}" if prepared else "/fight",
        crafts=[one for one in roster.figures(state, encounter_id) if one.vehicle],
        states=vehicles.STATES if figure.vehicle else wounds.STATES,
        steps=_steps(sheet) if isinstance(sheet := figure.who.sheet, Vehicle) else {},
        real_dice=dice.uses_real_dice(state, figure),
    )


def _steps(craft: Vehicle) -> dict[str, list[int]]:
    """What is left of its shields and its maneuverability with each die lost, down to nothing."""
    losses = [vehicles.Damage(shield_dice_lost=lost, maneuver_dice_lost=lost) for lost in range(_MOST_LOST)]
    return {
        "shield_dice": list(dict.fromkeys(vehicles.shields_left(craft, loss) for loss in losses)),
        "maneuverability_dice": list(
            dict.fromkeys(vehicles.maneuverability_left(craft, loss) for loss in losses)
        ),
    }


@routes.post("/fight/fighters/{id}/hide")
def hide(context: RequestContext) -> None:
    context.do(encounters.set_hidden, context.text("id"), context.flag("hidden"))


@routes.post("/fight/fighters/{id}/remove")
def remove(context: RequestContext) -> None:
    context.do(encounters.remove_fighter, context.text("id"))


@routes.post("/fight/fighters/{id}/board")
def board(context: RequestContext) -> None:
    role, _, craft = context.text("station").partition(" ")
    context.do(encounters.board, context.text("id"), craft, role == "pilot")


@routes.post("/fight/fighters/{id}/place")
def place(context: RequestContext) -> None:
    initiative, crew_level = context.number("initiative"), context.number("crew_level")
    context.do(
        gm_overrides.place,
        context.text("id"),
        "party" if context.text("side") == "party" else "foes",
        initiative,
        crew_level,
    )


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
