"""A deed in words, for its card and for the log, with all that is hidden left out of the players' part."""

from dataclasses import replace

from swodes.rules.combat.damage import result_name
from swodes.rules.combat.terms import total
from swodes.table.fight.dice import waiting
from swodes.table.fight.records import FightAction, Slot
from swodes.table.fight.roster import FighterState
from swodes.table.records.rolls import Entry, LoggedRoll


def rolls_of(deed: FightAction) -> dict[Slot, LoggedRoll]:
    """Those that count. A hit that a dodge has undone keeps its damage aside, in case it hits again."""
    order: tuple[Slot, ...] = ("roll", "damage", "resistance") if deed.hit else ("roll",)
    return {slot: deed.rolls[slot] for slot in order if slot in deed.rolls}


def open_slots(deed: FightAction, actor: FighterState, target: FighterState) -> tuple[Slot, ...]:
    """The rolls that players may see. With none, they may not know of the deed at all."""
    if target.hidden or (actor.hidden and not deed.hit):
        return ()
    if actor.hidden:
        return ("resistance",)
    return tuple(slot for slot, throw in rolls_of(deed).items() if not throw.secret)


def headline(deed: FightAction, actor: FighterState, target: FighterState, *, gm: bool) -> str:
    if actor.hidden and not gm:
        return f"{target.name} is hit"
    if deed.kind == "attack":
        stun = ", on stun" if deed.plan and deed.plan.stun else ""
        return f"{actor.name} attacks {target.name} ({deed.label}{stun})"
    if deed.kind == "harm" and deed.plan:
        return f"{target.name} takes {deed.plan.damage_type} damage"
    if deed.kind == "aid":
        return f"{actor.name} gives first aid" + ("" if actor.id == target.id else f" to {target.name}")
    return f"{actor.name}: {deed.label.lower()}" + ("" if actor.id == target.id else f" in {target.name}")


def verdict(deed: FightAction) -> str:
    result = deed.result or deed.proposed
    if result in ("", "done"):
        return ""
    if result == "miss" and "roll" in deed.rolls and deed.rolls["roll"].outcome == "fumble":
        return "Fumble"
    return result_name(result).capitalize()


def difficulty_text(deed: FightAction) -> str:
    if not deed.difficulty or "roll" not in deed.rolls:
        return ""
    (label, value), *rest = deed.difficulty
    parts = [f"{label.lower()} {value}", *(f"{name.lower()} {size:+}" for name, size in rest)]
    return f"Difficulty {total(deed.difficulty)}: {', '.join(parts) if rest else label.lower()}"


def entry_for(deed: FightAction, actor: FighterState, target: FighterState) -> Entry:
    shown = open_slots(deed, actor, target)
    throws = tuple(
        throw if slot in shown else replace(throw, secret=True)
        for slot, throw in rolls_of(deed).items()
        if not waiting(throw)
    )
    ending = verdict(deed) + (", if the GM accepts" if deed.open and deed.proposed else "")
    if deed.leaves:
        ending += f": now {deed.leaves}"
    ruled = "The GM rules it a hit" if deed.ruled_a_hit else ""
    whole = _sentences(headline(deed, actor, target, gm=True), difficulty_text(deed), ruled, ending)
    if deed.kind in ("defence", "initiative") and actor.id == target.id:
        return Entry("", throws, secret=not (shown and throws), in_fight=True)  # the throw says it all
    if shown and actor.hidden:
        told = _sentences(headline(deed, actor, target, gm=False), ending)
        return Entry(told, throws, gm_text=whole, in_fight=True)
    return Entry(whole, throws, secret=not shown, in_fight=True)


def _sentences(*parts: str) -> str:
    return " ".join(f"{part}." for part in parts if part)
