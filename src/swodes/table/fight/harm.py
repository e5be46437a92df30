"""Damage with no attacker, such as a fall or a charged fence, in a fight or between fights."""

from collections.abc import Sequence

from swodes.rules.combat.attack import plan_harm
from swodes.rules.errors import SwodesError
from swodes.rules.purposes import Term
from swodes.table.core import dice
from swodes.table.core.log import Entry, LoggedRoll
from swodes.table.core.moments import of_the_moment
from swodes.table.core.seat import GM
from swodes.table.core.state import Action, State
from swodes.table.fight import attack_options, rolling, roster
from swodes.table.fight.records import Fight, FightAction, Slot
from swodes.table.fight.resolving import advance, delete_finished_actions


@of_the_moment
def deal_damage(
    act: Action,
    target_ids: Sequence[str],
    damage_type: str,
    level: int | None = None,
    entry_id: str = "",
    *,
    stun: bool = False,
) -> list[str]:
    """Sets one roll, of a level or from the log, against the resistance of each target."""
    targets = [roster.get_visible(act, target_id) for target_id in dict.fromkeys(target_ids)]
    if not targets:
        raise SwodesError("Choose who takes the damage.")
    if damage_type not in ("physical", "energy"):
        raise SwodesError("Damage is either physical or energy.")
    damage = _damage_roll(act, level, entry_id)
    if not act.get(Fight):
        delete_finished_actions(act)
    if targets[1:]:
        act.label = f"{'Stun' if stun else damage_type.capitalize()} damage to {len(targets)} targets"
    terms, batch, made = tuple(Term(*term) for term in damage.terms), act.new_id(), []
    for target in targets:
        attack_options.require_target(target)
        plan = plan_harm(terms, damage.scale, target.combatant, damage_type, stun=stun)
        rolls: dict[Slot, LoggedRoll] = {"damage": dice.with_terms(damage, plan.damage)}
        made.append(act.new_id())
        advance(act, made[-1], FightAction("harm", target.id, target.id, batch, rolls=rolls, plan=plan))
    return made


def logged_damage(state: State, entry_id: str) -> LoggedRoll | None:
    """Returns a logged roll as a damage roll, as secret as it was, or None if it cannot be dealt."""
    entry = state.get(Entry, entry_id) if entry_id else None
    if not (entry and entry.of_a_level):
        return None
    old = entry.throws[0]
    return LoggedRoll(
        who=old.who if old.damage else GM.name,
        label=old.label if old.damage else "Damage",
        faces=old.faces,
        die=old.die,
        terms=old.terms,
        total=old.total,
        stress=old.stress,
        real=old.real,
        secret=entry.secret or old.secret,
        stun=old.stun,
        scale=old.scale,
        npc=old.npc,
    )


def _damage_roll(act: Action, level: int | None, entry_id: str) -> LoggedRoll:
    if level is not None:
        terms, stress = (Term("Level", level),), act.rules.stressed_damage
        return rolling.begin(act, None, "Damage", terms, stress=stress, secret=act.secrecy.rolls)
    if logged := logged_damage(act, entry_id):
        return logged
    raise SwodesError("That roll cannot be dealt as damage. Give a damage level instead.")
