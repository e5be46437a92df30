"""The fight page, and what is done from it."""

from dataclasses import dataclass
from typing import get_args

from starlette.responses import Response

from swodes.rules.combat.attack import Aim
from swodes.rules.combat.weapons import RANGES
from swodes.rules.errors import SwodesError
from swodes.table.fight import actions, forecast, hazards, roster, rounds, rulings, settling
from swodes.table.fight.arms import Arm
from swodes.table.fight.controls import Controls, controls_of
from swodes.table.fight.records import Slot
from swodes.table.fight.view import FightView, Row
from swodes.web.fight.preparing import overview
from swodes.web.rendering import render
from swodes.web.routing import Routes, Who
from swodes.web.tray import level_of, modifier_of
from swodes.web.visit import Visit, go_to

routes = Routes()


@dataclass(frozen=True)
class Panel:
    """The attack that is being chosen."""

    arm: Arm
    aim: Aim
    foes: list[Row]
    others: list[Row]


@routes.get("/fight", Who.SEATED)
def fight_page(visit: Visit) -> Response:
    fight = visit.view.fight
    assert fight
    actor = _actor(visit, fight)
    panel = _panel(visit, fight, actor) if actor and actor.arms and fight.round else None
    context = {"fight": fight, "actor": actor, "panel": panel, "ranges": RANGES}
    secrets = _for_the_gm(visit, fight, actor, panel) if visit.seat.gm else {"odds": {}, "group": 1}
    return visit.page("fight/round.html" if fight.round else "fight/between.html", 200, **context, **secrets)


def _actor(visit: Visit, fight: FightView) -> Controls | None:
    """The one picked; or else the one whose turn it is; or else the first that the seat runs."""
    wanted = (visit.text("as"), fight.turn)
    if not visit.seat.gm:
        return next(
            (fight.controls[one] for one in (*wanted, *fight.controls) if one in fight.controls), None
        )
    medics = [] if fight.round else [row.id for row in fight.rows if not row.vehicle and row.harm < 2]
    figure = next(filter(None, (roster.present(visit.state, one) for one in (*wanted, *medics))), None)
    if figure and figure.vehicle:
        figure = roster.pilot_of(visit.state, figure)
    return controls_of(visit.state, figure) if figure else None


def _panel(visit: Visit, fight: FightView, actor: Controls) -> Panel:
    arms = {arm.key: arm for arm in actor.arms}
    arm, aim = arms[actor.arm], actor.aim
    if visit.text("fighter") == actor.id:  # a refresh brings what is chosen but not yet sent
        arm = arms.get(visit.text("weapon"), arm)
        try:
            aim = _aim(visit)
        except SwodesError:  # a number half typed
            aim = actor.aim
    me = next(row for row in fight.rows if row.id == actor.id)
    targets = [row for row in fight.rows if row is not me and row.harm < 3 and (me.hidden or not row.hidden)]
    foes = [row for row in targets if row.side != me.side and row.harm < 2 and not row.aboard]
    likely = {row.id for row in foes}
    return Panel(arm, aim, foes, [row for row in targets if row.id not in likely])


def _for_the_gm(
    visit: Visit, fight: FightView, actor: Controls | None, panel: Panel | None
) -> dict[str, object]:
    state = visit.state
    context: dict[str, object] = {"odds": {}, "group": 1, **overview(state)}
    context |= {
        "damage_entry": visit.text("roll"),
        "damage": hazards.logged_damage(state, visit.text("roll")),
    }
    if actor and panel and not actor.hindrance:
        attacker, chosen = roster.listed(state, actor.id), visit.text("fighter") == actor.id
        targets = [roster.listed(state, row.id) for row in panel.foes + panel.others]
        free, sure = chosen and visit.flag("free"), chosen and visit.flag("sure")
        found = forecast.forecasts(state, attacker, panel.arm, panel.aim, targets, free=free, sure=sure)
        drawn = {one: render("fight/forecast.html", **vars(one)) for one in set(found.values())}
        context["odds"] = {target_id: drawn[one] for target_id, one in found.items()}
        context["group"] = len(actions.attacking_with(state, attacker))
    return context


def _aim(visit: Visit) -> Aim:
    return Aim(
        visit.text("range") or Aim.range,
        visit.flag("stun"),
        visit.number("zone") or 0,
        visit.text("added"),
        modifier_of(visit.text("modifier")),
        visit.number("difficulty"),
        visit.number("damage"),
    )


def _slot(visit: Visit) -> Slot:
    slots: tuple[Slot, ...] = get_args(Slot)
    for slot in slots:
        if slot == visit.text("slot"):
            return slot
    raise SwodesError("There is no such roll.")


@routes.post("/fight/attack", Who.SEATED)
def attack(visit: Visit) -> None:
    fighter, target, weapon = map(visit.text, ("fighter", "target", "weapon"))
    visit.do(
        actions.attack, fighter, target, weapon, _aim(visit), free=visit.flag("free"), sure=visit.flag("sure")
    )


@routes.post("/fight/group-attack")
def group_attack(visit: Visit) -> None:
    fighter, targets, weapon = map(visit.text, ("fighter", "target", "weapon"))
    free, sure = visit.flag("free"), visit.flag("sure")
    visit.do(actions.group_attack, fighter, targets.split(), weapon, _aim(visit), free=free, sure=sure)


@routes.post("/fight/harm")
def harm(visit: Visit) -> Response:
    level = None if visit.text("roll") else level_of(visit.text("level"))
    visit.do(hazards.harm, visit.texts("target"), visit.text("type"), level, visit.text("roll"))
    return go_to("/fight")


@routes.post("/fight/defend", Who.SEATED)
def defend(visit: Visit) -> None:
    how = visit.text("how").split()
    visit.do(actions.defend, visit.text("fighter"), parry="parry" in how, full="full" in how)


@routes.post("/fight/first-aid", Who.SEATED)
def first_aid(visit: Visit) -> None:
    visit.do(actions.first_aid, visit.text("fighter"), visit.text("patient"))


@routes.post("/fight/declare", Who.SEATED)
def declare(visit: Visit) -> None:
    visit.do(actions.declare, visit.text("fighter"), visit.number("actions") or 0)


@routes.post("/fight/cover", Who.SEATED)
def cover(visit: Visit) -> None:
    visit.do(rulings.take_cover, visit.text("fighter"), visit.number("cover") or 0)


@routes.post("/fight/lightsaber-combat", Who.SEATED)
def lightsaber_combat(visit: Visit) -> None:
    visit.do(actions.set_lightsaber_combat, visit.text("fighter"), visit.flag("on"))


@routes.post("/fight/real-dice", Who.SEATED)
def real_dice(visit: Visit) -> None:
    visit.do(actions.set_real_dice, visit.text("fighter"), visit.flag("on"))


@routes.post("/fight/force-point", Who.SEATED)
def force_point(visit: Visit) -> None:
    visit.do(settling.force_point, visit.text("fighter"))


@routes.post("/fight/end-turn", Who.SEATED)
def end_turn(visit: Visit) -> None:
    visit.do(rounds.end_turn, visit.text("fighter"))


@routes.post("/fight/faces", Who.SEATED)
def faces(visit: Visit) -> None:
    visit.do(settling.give_faces, visit.text("deed"), _slot(visit), visit.faces())


@routes.post("/fight/spend", Who.SEATED)
def spend(visit: Visit) -> None:
    visit.do(settling.spend, visit.text("deed"), _slot(visit))


@routes.post("/fight/brace", Who.SEATED)
def brace(visit: Visit) -> None:
    visit.do(settling.brace, visit.text("deed"))


@routes.post("/fight/accept")
def accept(visit: Visit) -> None:
    deed, result, shown, note = map(visit.text, ("deed", "result", "shown", "note"))
    visit.do(settling.accept, deed, result, shown=shown, overrule=visit.flag("overrule"), note=note)


@routes.post("/fight/accept-all")
def accept_all(visit: Visit) -> None:
    visit.do(settling.accept_all, visit.texts("deed"))


@routes.post("/fight/rule-a-hit")
def rule_a_hit(visit: Visit) -> None:
    visit.do(settling.rule_a_hit, visit.text("deed"))


@routes.post("/fight/next-round")
def next_round(visit: Visit) -> None:
    visit.do(rounds.next_round, visit.number("round") or 0, new_initiative=visit.flag("initiative"))


@routes.post("/fight/pass-a-round")
def pass_a_round(visit: Visit) -> None:
    visit.do(rounds.pass_a_round)


@routes.post("/fight/end")
def end_fight(visit: Visit) -> None:
    visit.do(rounds.end_fight, stuns_wear_off=visit.flag("rest"))
