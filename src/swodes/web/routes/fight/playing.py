"""The fight page, and what is done from it."""

from dataclasses import dataclass
from typing import get_args

from starlette.responses import Response

from swodes.rules.combat.attack import Aim
from swodes.rules.combat.weapons import RANGES
from swodes.rules.errors import SwodesError
from swodes.table.fight import actions, forecast, gm_overrides, hazards, results, roster, rounds
from swodes.table.fight.attack_options import AttackOption
from swodes.table.fight.controls import Controls, controls_of
from swodes.table.fight.records import Slot
from swodes.table.fight.view import FightView, Row
from swodes.web.rendering import render
from swodes.web.request_context import RequestContext, go_to
from swodes.web.routes.fight.preparing import overview
from swodes.web.routes.play.roll_form import level_of, modifier_of
from swodes.web.routing import Routes, Who

routes = Routes()


@dataclass(frozen=True)
class Panel:
    """The attack that is being chosen."""

    arm: AttackOption
    aim: Aim
    foes: list[Row]
    others: list[Row]


@routes.get("/fight", Who.SEATED)
def fight_page(context: RequestContext) -> Response:
    fight = context.view.fight
    assert fight
    actor = _actor(context, fight)
    panel = _panel(context, fight, actor) if actor and actor.arms and fight.round else None
    shown = {"fight": fight, "actor": actor, "panel": panel, "ranges": RANGES}
    secrets = _for_the_gm(context, fight, actor, panel) if context.seat.gm else {"odds": {}, "group": 1}
    return context.page("fight/round.html" if fight.round else "fight/between.html", 200, **shown, **secrets)


def _actor(context: RequestContext, fight: FightView) -> Controls | None:
    """The one picked; or else the one whose turn it is; or else the first that the seat runs."""
    wanted = (context.text("as"), fight.turn)
    if not context.seat.gm:
        return next(
            (fight.controls[one] for one in (*wanted, *fight.controls) if one in fight.controls), None
        )
    medics = [] if fight.round else [row.id for row in fight.rows if not row.vehicle and row.harm < 2]
    figure = next(filter(None, (roster.present(context.state, one) for one in (*wanted, *medics))), None)
    if figure and figure.vehicle:
        figure = roster.pilot_of(context.state, figure)
    return controls_of(context.state, figure) if figure else None


def _panel(context: RequestContext, fight: FightView, actor: Controls) -> Panel:
    arms = {arm.key: arm for arm in actor.arms}
    arm, aim = arms[actor.arm], actor.aim
    if context.text("fighter") == actor.id:  # a refresh brings what is chosen but not yet sent
        arm = arms.get(context.text("weapon"), arm)
        try:
            aim = _aim(context)
        except SwodesError:  # a number half typed
            aim = actor.aim
    me = next(row for row in fight.rows if row.id == actor.id)
    targets = [row for row in fight.rows if row is not me and row.harm < 3 and (me.hidden or not row.hidden)]
    foes = [row for row in targets if row.side != me.side and row.harm < 2 and not row.aboard]
    likely = {row.id for row in foes}
    return Panel(arm, aim, foes, [row for row in targets if row.id not in likely])


def _for_the_gm(
    context: RequestContext, fight: FightView, actor: Controls | None, panel: Panel | None
) -> dict[str, object]:
    state = context.state
    shown: dict[str, object] = {"odds": {}, "group": 1, **overview(state)}
    shown |= {
        "damage_entry": context.text("roll"),
        "damage": hazards.logged_damage(state, context.text("roll")),
    }
    if actor and panel and not actor.hindrance:
        attacker, chosen = roster.listed(state, actor.id), context.text("fighter") == actor.id
        targets = [roster.listed(state, row.id) for row in panel.foes + panel.others]
        free, sure = chosen and context.flag("free"), chosen and context.flag("sure")
        found = forecast.forecasts(state, attacker, panel.arm, panel.aim, targets, free=free, sure=sure)
        drawn = {one: render("fight/forecast.html", **vars(one)) for one in set(found.values())}
        shown["odds"] = {target_id: drawn[one] for target_id, one in found.items()}
        shown["group"] = len(actions.attacking_with(state, attacker))
    return shown


def _aim(context: RequestContext) -> Aim:
    return Aim(
        context.text("range") or Aim.range,
        context.flag("stun"),
        context.number("zone") or 0,
        context.text("added"),
        modifier_of(context.text("modifier")),
        context.number("difficulty"),
        context.number("damage"),
    )


def _slot(context: RequestContext) -> Slot:
    slots: tuple[Slot, ...] = get_args(Slot)
    for slot in slots:
        if slot == context.text("slot"):
            return slot
    raise SwodesError("There is no such roll.")


@routes.post("/fight/attack", Who.SEATED)
def attack(context: RequestContext) -> None:
    fighter, target, weapon = map(context.text, ("fighter", "target", "weapon"))
    context.do(
        actions.attack,
        fighter,
        target,
        weapon,
        _aim(context),
        free=context.flag("free"),
        sure=context.flag("sure"),
    )


@routes.post("/fight/group-attack")
def group_attack(context: RequestContext) -> None:
    fighter, targets, weapon = map(context.text, ("fighter", "target", "weapon"))
    free, sure = context.flag("free"), context.flag("sure")
    context.do(actions.group_attack, fighter, targets.split(), weapon, _aim(context), free=free, sure=sure)


@routes.post("/fight/harm")
def harm(context: RequestContext) -> Response:
    level = None if context.text("roll") else level_of(context.text("level"))
    context.do(hazards.harm, context.texts("target"), context.text("type"), level, context.text("roll"))
    return go_to("/fight")


@routes.post("/fight/defend", Who.SEATED)
def defend(context: RequestContext) -> None:
    how = context.text("how").split()
    context.do(actions.defend, context.text("fighter"), parry="parry" in how, full="full" in how)


@routes.post("/fight/first-aid", Who.SEATED)
def first_aid(context: RequestContext) -> None:
    context.do(actions.first_aid, context.text("fighter"), context.text("patient"))


@routes.post("/fight/declare", Who.SEATED)
def declare(context: RequestContext) -> None:
    context.do(actions.declare, context.text("fighter"), context.number("actions") or 0)


@routes.post("/fight/cover", Who.SEATED)
def cover(context: RequestContext) -> None:
    context.do(gm_overrides.take_cover, context.text("fighter"), context.number("cover") or 0)


@routes.post("/fight/lightsaber-combat", Who.SEATED)
def lightsaber_combat(context: RequestContext) -> None:
    context.do(actions.set_lightsaber_combat, context.text("fighter"), context.flag("on"))


@routes.post("/fight/real-dice", Who.SEATED)
def real_dice(context: RequestContext) -> None:
    context.do(actions.set_real_dice, context.text("fighter"), context.flag("on"))


@routes.post("/fight/force-point", Who.SEATED)
def force_point(context: RequestContext) -> None:
    context.do(results.force_point, context.text("fighter"))


@routes.post("/fight/end-turn", Who.SEATED)
def end_turn(context: RequestContext) -> None:
    context.do(rounds.end_turn, context.text("fighter"))


@routes.post("/fight/faces", Who.SEATED)
def faces(context: RequestContext) -> None:
    context.do(results.give_faces, context.text("deed"), _slot(context), context.faces())


@routes.post("/fight/spend", Who.SEATED)
def spend(context: RequestContext) -> None:
    context.do(results.spend, context.text("deed"), _slot(context))


@routes.post("/fight/brace", Who.SEATED)
def brace(context: RequestContext) -> None:
    context.do(results.brace, context.text("deed"))


@routes.post("/fight/accept")
def accept(context: RequestContext) -> None:
    deed, result, shown, note = map(context.text, ("deed", "result", "shown", "note"))
    context.do(results.accept, deed, result, shown=shown, overrule=context.flag("overrule"), note=note)


@routes.post("/fight/accept-all")
def accept_all(context: RequestContext) -> None:
    context.do(results.accept_all, context.texts("deed"))


@routes.post("/fight/rule-a-hit")
def rule_a_hit(context: RequestContext) -> None:
    context.do(results.rule_a_hit, context.text("deed"))


@routes.post("/fight/next-round")
def next_round(context: RequestContext) -> None:
    context.do(rounds.next_round, context.number("round") or 0, new_initiative=context.flag("initiative"))


@routes.post("/fight/pass-a-round")
def pass_a_round(context: RequestContext) -> None:
    context.do(rounds.pass_a_round)


@routes.post("/fight/end")
def end_fight(context: RequestContext) -> None:
    context.do(rounds.end_fight, stuns_wear_off=context.flag("rest"))
