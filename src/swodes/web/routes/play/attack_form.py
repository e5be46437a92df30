"""The form that sets up an attack: its range, settings, modifier and victims."""

from contextlib import suppress
from dataclasses import replace

from swodes.rules.combat.attack import Aim
from swodes.rules.errors import SwodesError
from swodes.rules.notation import parse_modifier
from swodes.table.fight.panel import Draft
from swodes.web.request_context import RequestContext
from swodes.web.routes.play.roll_form import read_effort

_ZONE = "zone-"  # a victim's id follows


def read_draft(context: RequestContext) -> Draft:
    """Reads what is chosen but not yet sent, which each redraw brings along."""
    draft = Draft(
        attack_id=context.text("attack"),
        weapon=context.text("weapon"),
        settings_of=context.text("settings_of"),
        free=context.flag("free"),
        sure=context.flag("sure"),
    )
    with suppress(SwodesError):  # a number half typed
        draft = replace(draft, waiting=parse_modifier(context.text("waiting")).bonus)
        draft = replace(
            draft, aim=read_aim(context), zones=read_zones(context), count=context.number("count")
        )
    return draft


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
