"""The form that sets up an attack: its range, settings, modifier and victims."""

from swodes.rules.combat.attack import Aim
from swodes.rules.errors import SwodesError
from swodes.rules.notation import parse_modifier
from swodes.table.fight.panel import Draft
from swodes.web.request_context import RequestContext
from swodes.web.routes.play.roll_form import read_effort

_ZONE = "zone-"  # a victim's id follows


def read_draft(context: RequestContext) -> Draft:
    """Reads what is chosen but not yet sent, which each redraw brings along."""
    try:
        aim, zones, count = read_aim(context), read_zones(context), context.number("count")
    except SwodesError:  # a number half typed
        aim, zones, count = None, {}, None
    attack_id, weapon, settings_of = map(context.text, ("attack", "weapon", "settings_of"))
    return Draft(
        attack_id, weapon, settings_of, aim, zones, context.flag("free"), context.flag("sure"), count
    )


def read_aim(context: RequestContext) -> Aim:
    return Aim(
        range=context.text("range") or Aim.range,
        stun=context.flag("stun"),
        zone=context.number("zone") or 0,
        added=context.text("added"),
        modifier=parse_modifier(context.text("modifier")).bonus,
        difficulty=context.number("difficulty"),
        damage=context.number("damage"),
        control=context.number("control"),
        effort=read_effort(context),
    )


def read_zones(context: RequestContext) -> dict[str, int]:
    """Reads the zone of a blast that each victim is in."""
    chosen = {name: context.number(name) for name in context.fields if name.startswith(_ZONE)}
    return {name.removeprefix(_ZONE): zone for name, zone in chosen.items() if zone is not None}
