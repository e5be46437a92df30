"""Damage with no attacker: a fall, a blast, ice on the hull. It is settled like any other hit."""

from collections.abc import Sequence
from dataclasses import replace

from swodes.rules.checks import Term
from swodes.rules.combat.attack import Plan
from swodes.rules.errors import SwodesError
from swodes.table.fight import actions, dice, roster
from swodes.table.fight.records import Fight, FightAction, RealDice
from swodes.table.fight.resolving import advance
from swodes.table.records.rolls import Entry, LoggedRoll
from swodes.table.records.seats import GM
from swodes.table.state import Action, State


def harm(
    act: Action, target_ids: Sequence[str], damage_type: str, level: int | None = None, entry_id: str = ""
) -> list[str]:
    """One damage roll, of a level or taken from the log, against each target's own resistance."""
    targets = [roster.seen(act, target_id) for target_id in dict.fromkeys(target_ids)]
    if not targets:
        raise SwodesError("Tick who takes the damage.")
    if damage_type not in ("physical", "energy"):
        raise SwodesError("Damage is either physical or energy.")
    damage = logged_damage(act, entry_id) if level is None else _rolled_damage(act, level)
    if damage is None:
        raise SwodesError("That roll cannot be dealt as damage. Type a damage level instead.")
    if not act.get(Fight):
        actions.tidy_deeds(act)
    plan = Plan((), (), tuple(Term(*term) for term in damage.terms), damage_type=damage_type)
    batch, made = act.new_id(), []
    act.label = f"{damage_type.capitalize()} damage to {len(targets)} targets" if targets[1:] else ""
    for target in targets:
        if target.who.gone:
            raise SwodesError(f"{target.name} is already {'destroyed' if target.vehicle else 'dead'}.")
        terms = plan.resistance(target.who)
        resisted = dice.begin(act, target, "Resistance", terms, stress=act.rules.stressed_damage)
        made.append(act.new_id())
        deed = FightAction(
            "harm", target.id, target.id, batch, "", {"damage": damage, "resistance": resisted}, plan
        )
        advance(act, made[-1], deed)
    return made


def logged_damage(state: State, entry_id: str) -> LoggedRoll | None:
    """A level's roll just as it fell, and as secret as it was."""
    entry = state.get(Entry, entry_id) if entry_id else None
    if not (entry and entry.of_a_level):
        return None
    old = entry.throws[0]
    throw = LoggedRoll(GM.name, "Damage", old.faces, old.die, old.terms, old.total, old.stress, old.real)
    return replace(throw, secret=entry.secret or old.secret)


def _rolled_damage(act: Action, level: int) -> LoggedRoll:
    throw = LoggedRoll(GM.name, "Damage", (), 0, (("Level", level),), 0, act.rules.stressed_damage)
    return throw if act.get(RealDice, GM.id) else dice.rolled(act, throw)
