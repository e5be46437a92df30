"""What is done in a fight."""

import re
from typing import Any

from starlette.responses import Response

from swodes.rules.combat.losses import typed_loss
from swodes.rules.notation import parse_level, parse_modifier
from swodes.table.core import pending
from swodes.table.fight import actions, attacks, force_points, gm_overrides, harm, results, rounds
from swodes.table.rolls.commands import act_with_skill, speaks_of_stun
from swodes.web.request_context import RequestContext, go_to
from swodes.web.routes.play.attack_form import read_aim, read_zones
from swodes.web.routes.play.roll_form import read_address, read_roll_options
from swodes.web.routing import Routes, Who

routes = Routes()

_TYPED_LOSS = "loss-"  # an action's id follows
_DAMAGE_WORDS = re.compile(r"\b(?:stun|damage)\b", re.IGNORECASE)


def _overrides(context: RequestContext) -> dict[str, Any]:
    return {"free": context.flag("free"), "sure": context.flag("sure"), "made": context.number("made")}


@routes.post("/fight/attack", Who.SEATED)
def attack(context: RequestContext) -> None:
    fighter, target, weapon = map(context.text, ("fighter", "target", "weapon"))
    aim, faces = read_aim(context), context.faces() or ()
    context.do(attacks.attack, fighter, target, weapon, aim, faces=faces, **_overrides(context))


@routes.post("/fight/group-attack")
def group_attack(context: RequestContext) -> None:
    fighter, targets, weapon = map(context.text, ("fighter", "target", "weapon"))
    context.do(
        attacks.group_attack,
        fighter,
        targets.split(),
        weapon,
        read_aim(context),
        count=context.number("count"),
        **_overrides(context),
    )


@routes.post("/fight/blast", Who.SEATED)
def blast(context: RequestContext) -> None:
    fighter, weapon = map(context.text, ("fighter", "weapon"))
    context.do(attacks.blast, fighter, read_zones(context), weapon, read_aim(context), **_overrides(context))


def damage_level(typed: str) -> int:
    """Reads a level of damage, which may be typed as its book prints it: "5D stun damage"."""
    return parse_level(_DAMAGE_WORDS.sub("", typed)).level


@routes.post("/fight/harm")
def deal_damage(context: RequestContext) -> Response:
    typed, entry_id = context.text("level"), context.text("roll")
    level = None if entry_id else damage_level(typed)
    stun = context.flag("stun") or speaks_of_stun(typed)
    context.do(harm.deal_damage, context.texts("target"), context.text("type"), level, entry_id, stun=stun)
    return go_to("/fight")


@routes.post("/fight/defend", Who.SEATED)
def defend(context: RequestContext) -> None:
    defence = context.text("how").split()
    context.do(
        actions.defend,
        context.text("fighter"),
        parry="parry" in defence,
        full="full" in defence,
        answering=context.text("deed"),
        modifier=parse_modifier(context.text("modifier")).bonus,
    )


@routes.post("/fight/first-aid", Who.SEATED)
def first_aid(context: RequestContext) -> None:
    context.do(actions.first_aid, context.text("fighter"), context.text("patient"))


@routes.post("/fight/new-day")
def new_day(context: RequestContext) -> str:
    context.do(actions.new_day)
    return "It is a new day, so first aid starts afresh."


@routes.post("/fight/skill", Who.SEATED)
def use_skill(context: RequestContext) -> None:
    context.do(act_with_skill, context.text("fighter"), context.text("skill"), read_roll_options(context))


@routes.post("/fight/declare", Who.SEATED)
def declare(context: RequestContext) -> None:
    context.do(
        actions.declare, context.text("fighter"), context.number("actions") or 0, alone=context.flag("alone")
    )


@routes.post("/fight/cover", Who.SEATED)
def cover(context: RequestContext) -> None:
    context.do(
        gm_overrides.take_cover,
        context.text("fighter"),
        context.number("cover") or 0,
        squad=context.flag("squad"),
    )


@routes.post("/fight/real-dice", Who.SEATED)
def real_dice(context: RequestContext) -> None:
    context.do(actions.set_real_dice, context.text("fighter"), context.flag("on"))


@routes.post("/fight/force-point", Who.SEATED)
def force_point(context: RequestContext) -> None:
    context.do(force_points.force_point, context.text("fighter"), context.text("deed"))


@routes.post("/fight/end-turn", Who.SEATED)
def end_turn(context: RequestContext) -> None:
    context.do(rounds.end_turn, context.text("fighter"), squad=context.flag("squad"))


@routes.post("/fight/brace", Who.SEATED)
def brace(context: RequestContext) -> None:
    context.do(results.brace, *context.texts("deed"))


@routes.post("/fight/accept")
def accept(context: RequestContext) -> None:
    action, result, shown = map(context.text, ("deed", "result", "shown"))
    losses = [key for key in (context.text("loss"), _typed_loss(context, action)) if key]
    context.do(results.accept, action, result, shown=shown, overrule=context.flag("overrule"), losses=losses)


@routes.post("/fight/last-die")
def give_last_die(context: RequestContext) -> None:
    command = results.give_last_die if context.flag("accept") else pending.give_faces
    context.do(command, read_address(context), context.faces())


@routes.post("/fight/accept-all")
def accept_all(context: RequestContext) -> None:
    actions = context.texts("deed")
    context.do(results.accept_all, actions, {action: _typed_loss(context, action) for action in actions})


def _typed_loss(context: RequestContext, action_id: str) -> str:
    return typed_loss(context.text(_TYPED_LOSS + action_id))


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
