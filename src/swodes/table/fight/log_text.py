"""An action in words, for the fight page and the log. The players' text leaves out all that is hidden."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from swodes.rules.combat.damage import result_name
from swodes.rules.purposes import Terms
from swodes.rules.terms import total
from swodes.table.core.dice import waiting
from swodes.table.core.log import Entry, LoggedRoll
from swodes.table.fight.medpacs import DROID_REPAIR
from swodes.table.fight.records import FightAction, Slot
from swodes.table.fight.roster import FighterState


class Miss(NamedTuple):
    """One of a squad's attacks that missed."""

    action: FightAction
    actor: FighterState
    target: FighterState


def rolls_of(action: FightAction) -> dict[Slot, LoggedRoll]:
    """The rolls to show. A hit that a dodge has undone keeps its damage unseen, in case it hits again."""
    order: tuple[Slot, ...] = ("roll", "damage", "resistance") if action.hit else ("roll",)
    return {slot: action.rolls[slot] for slot in order if slot in action.rolls}


def is_unseen(action: FightAction, actor: FighterState) -> bool:
    """Says whether the players are kept from seeing who acted and how. They still see whom it hits."""
    return actor.hidden or action.secret


def is_public(action: FightAction, actor: FighterState, target: FighterState) -> bool:
    """Whether players may know of the action at all."""
    return not target.hidden and (action.hit or not is_unseen(action, actor))


def public_slots(action: FightAction, actor: FighterState, target: FighterState) -> tuple[Slot, ...]:
    """The rolls that players may see."""
    if not is_public(action, actor, target):
        return ()
    return tuple(
        slot
        for slot, roll in rolls_of(action).items()
        if not roll.secret and (slot == "resistance" or not actor.hidden)
    )


def headline(action: FightAction, actor: FighterState, target: FighterState, *, gm: bool) -> str:
    if is_unseen(action, actor) and not gm and action.kind != "harm":
        return f"{target.name} is hit"
    if action.kind == "attack":
        stun = ", on stun" if action.plan and action.plan.stun else ""
        surprise = " by surprise" if action.surprise else ""
        return f"{actor.name} attacks {target.name}{surprise} ({action.label}{stun})"
    if action.kind == "harm" and action.plan:
        return f"{target.name} takes {'stun' if action.plan.stun else action.plan.damage_type} damage"
    if action.kind == "aid" and action.label == DROID_REPAIR:
        return f"{actor.name} repairs {'itself' if actor.id == target.id else target.name}"
    if action.kind == "aid":
        return f"{actor.name} gives first aid" + ("" if actor.id == target.id else f" to {target.name}")
    return f"{actor.name}: {action.label.lower()}" + ("" if actor.id == target.id else f" in {target.name}")


def public_leaves(target: FighterState, result: str, leaves: str) -> str:
    """Returns the state that a result leaves, unless it is the figure of an NPC's shields."""
    return "" if result == "shields_hit" and not target.party else leaves


def verdict(action: FightAction) -> str:
    result = action.result or action.proposed
    if result in ("", "done"):
        return ""
    if result == "miss" and "roll" in action.rolls and action.rolls["roll"].outcome == "fumble":
        return "Fumble"
    return result_name(result).capitalize()


def difficulty_text(action: FightAction) -> str:
    return difficulty_words(action.difficulty) if action.difficulty and "roll" in action.rolls else ""


def difficulty_words(difficulty: Terms) -> str:
    """Returns a difficulty with what it is made of."""
    (label, value), *rest = difficulty
    label = label.lower().replace("gm", "GM")
    parts = [f"{label} {value}", *(f"{name.lower()} {size:+}" for name, size in rest)]
    return f"Difficulty {total(difficulty)}: {', '.join(parts) if rest else label}"


def entry_for(action: FightAction, actor: FighterState, target: FighterState) -> Entry:
    """Returns the action's line in the log."""
    shown = public_slots(action, actor, target)
    rolls = tuple(
        roll if slot in shown else replace(roll, secret=True)
        for slot, roll in rolls_of(action).items()
        if not waiting(roll)
    )
    if action.kind in ("defence", "initiative") and actor.id == target.id:
        return Entry("", rolls, secret=not (shown and rolls), in_fight=True)  # the roll says it all
    whole = _told(action, actor, target, gm=True)
    if not is_public(action, actor, target):
        return Entry(whole, rolls, secret=True, in_fight=True)
    told = _told(action, actor, target, gm=False)
    return Entry(told, rolls, gm_text="" if told == whole else whole, in_fight=True)


def entry_for_misses(misses: Sequence[Miss]) -> Entry:
    """Returns the one line in the log for all the misses of a squad's attack."""
    whole, told = misses_text(misses, gm=True), misses_text(misses, gm=False)
    if not told:
        return Entry(whole, secret=True, in_fight=True)
    return Entry(told, gm_text="" if told == whole else whole, in_fight=True)


def misses_text(misses: Sequence[Miss], *, gm: bool) -> str:
    """Returns the misses that may be known, such as "Thug ×2 miss Ash (7, 9 against 10)."."""
    known = [miss for miss in misses if gm or is_public(*miss)]
    if not known:
        return ""
    totals: dict[tuple[str, str], list[str]] = {}
    for action, _, target in known:
        roll, is_told = action.rolls["roll"], gm or not action.secret_difficulty
        against = f" against {total(action.difficulty)}" if is_told else ""
        fumble = " fumbled" if is_told and roll.outcome == "fumble" else ""
        totals.setdefault((target.name, against), []).append(f"{roll.total}{fumble}")
    first = known[0].actor
    who = f"{first.combatant.sheet.name} ×{len(known)} miss" if known[1:] else f"{first.name} misses"
    whom = (f"{name} ({', '.join(rolled)}{against})" for (name, against), rolled in totals.items())
    return f"{who} {', '.join(whom)}."


def _told(action: FightAction, actor: FighterState, target: FighterState, *, gm: bool) -> str:
    ending = verdict(action) + (", if the GM accepts" if action.open and action.proposed else "")
    if leaves := action.leaves if gm else public_leaves(target, action.result, action.leaves):
        ending += f": now {leaves}"
    seen = gm or not is_unseen(action, actor)
    parts = (
        headline(action, actor, target, gm=gm),
        difficulty_text(action) if gm or (seen and not action.secret_difficulty) else "",
        "The GM rules it a hit" if seen and action.ruled_a_hit else "",
        ending,
        "Medpacs can do no more today" if action.botched else "",
    )
    return " ".join(f"{part}." for part in parts if part)
