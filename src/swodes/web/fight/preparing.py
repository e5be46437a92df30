"""The GM's pages around a fight: preparing an encounter, and setting anything about one fighter."""

from collections import Counter

from starlette.responses import RedirectResponse, Response

from swodes.rules.character import Vehicle
from swodes.rules.combat import vehicles, wounds
from swodes.table.fight import dice, encounters, forecast, roster, rounds, rulings
from swodes.table.fight.records import Encounter, Fight
from swodes.table.fight.view import row_of
from swodes.table.state import State
from swodes.web.routing import Routes
from swodes.web.visit import Visit, go_to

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
def new_encounter(visit: Visit) -> Response:
    return go_to(f"/fight/encounters/{visit.do(encounters.new_encounter, visit.text('name'))}")


@routes.get("/fight/encounters/{id}")
def encounter_page(visit: Visit) -> Response:
    state, encounter_id = visit.state, visit.text("id")
    encounter = state.get(Encounter, encounter_id)
    if encounter is None:
        return RedirectResponse("/fight", 303)
    figures = roster.figures(state, encounter_id)
    there = {figure.fighter.member for figure in figures}
    members = {
        member_id: member
        for member_id, member in visit.view.members.items()
        if not member.species and not (member.party and member_id in there)
    }
    return visit.page(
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
def rename(visit: Visit) -> None:
    visit.do(encounters.rename_encounter, visit.text("id"), visit.text("name"))


@routes.post("/fight/encounters/{id}/add")
def add(visit: Visit) -> None:
    count = visit.number("count")
    visit.do(
        rounds.add_fighters,
        visit.text("id"),
        visit.text("member"),
        1 if count is None else count,
        visit.flag("hidden"),
    )


@routes.post("/fight/encounters/{id}/start")
def start(visit: Visit) -> Response:
    visit.do(rounds.start_fight, visit.text("id"))
    return go_to("/fight")


@routes.post("/fight/encounters/{id}/delete")
def delete(visit: Visit) -> Response:
    visit.do(encounters.delete_encounter, visit.text("id"))
    return go_to("/fight")


@routes.get("/fight/fighters/{id}")
def fighter_page(visit: Visit) -> Response:
    state = visit.state
    figure = roster.find(state, visit.text("id"))
    if figure is None:
        return RedirectResponse("/fight", 303)
    encounter_id = figure.fighter.encounter
    prepared = encounter_id and not encounters.is_running(state, encounter_id)
    return visit.page(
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
def hide(visit: Visit) -> None:
    visit.do(encounters.set_hidden, visit.text("id"), visit.flag("hidden"))


@routes.post("/fight/fighters/{id}/remove")
def remove(visit: Visit) -> None:
    visit.do(encounters.remove_fighter, visit.text("id"))


@routes.post("/fight/fighters/{id}/board")
def board(visit: Visit) -> None:
    role, _, craft = visit.text("station").partition(" ")
    visit.do(encounters.board, visit.text("id"), craft, role == "pilot")


@routes.post("/fight/fighters/{id}/place")
def place(visit: Visit) -> None:
    initiative, crew_level = visit.number("initiative"), visit.number("crew_level")
    visit.do(
        rulings.place,
        visit.text("id"),
        "party" if visit.text("side") == "party" else "foes",
        initiative,
        crew_level,
    )


@routes.post("/fight/fighters/{id}/reset-turn")
def reset_turn(visit: Visit) -> None:
    visit.do(rulings.reset_turn, visit.text("id"))


@routes.post("/fight/fighters/{id}/wounds")
def set_wounds(visit: Visit) -> None:
    stuns, out, stable = visit.number("stuns") or 0, visit.flag("knocked_out"), visit.flag("stable")
    visit.do(rulings.set_wounds, visit.text("id"), visit.text("state"), stuns, out, stable)


@routes.post("/fight/fighters/{id}/damage")
def set_damage(visit: Visit) -> None:
    shields, maneuver = visit.number("shield_dice") or 0, visit.number("maneuverability_dice") or 0
    visit.do(rulings.set_damage, visit.text("id"), visit.text("state"), shields, maneuver, visit.texts("out"))


@routes.post("/fight/fighters/{id}/effect")
def add_effect(visit: Visit) -> None:
    size, rounds_left = visit.number("dice") or 0, visit.number("rounds") or 0
    visit.do(rulings.add_effect, visit.text("id"), visit.text("label"), size, rounds_left)


@routes.post("/fight/fighters/{id}/end-effects")
def end_effects(visit: Visit) -> None:
    visit.do(rulings.end_effects, visit.text("id"))


@routes.post("/fight/fighters/{id}/note")
def note(visit: Visit) -> None:
    visit.do(rulings.set_note, visit.text("id"), visit.text("note"))
