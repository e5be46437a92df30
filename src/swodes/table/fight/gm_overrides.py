"""Commands by which the GM sets a fighter's wounds, effects, cover and place directly."""

from collections.abc import Sequence
from dataclasses import replace

from swodes.rules.combat import vehicles, wounds
from swodes.rules.combat.attack import COVER
from swodes.rules.combat.badges import condition_labels, outward_labels
from swodes.rules.combat.condition import Condition, Effect, with_upkeep_due, with_wounds
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MOST_DICE
from swodes.table.core.moments import of_the_moment
from swodes.table.core.state import Action, players_too
from swodes.table.fight import roster
from swodes.table.fight.records import Side, Turn
from swodes.table.fight.resolving import change_condition
from swodes.table.fight.roster import FighterState
from swodes.table.fight.squads import squad_of

_LONGEST_NOTE = 500


@players_too
@of_the_moment
def take_cover(act: Action, fighter_id: str, dice: int, *, squad: bool = False) -> None:
    """Sets the cover of a fighter, or of its whole `squad` but not of their vehicles."""
    fighter = roster.get(act, fighter_id) if act.seat.gm else roster.get_own(act, fighter_id)
    if dice not in COVER:
        raise SwodesError("Cover is worth 0, 1, 2 or 4 dice.")
    for one in squad_of(act, fighter) if squad else [fighter]:
        if one.is_vehicle == fighter.is_vehicle:
            roster.change(act, one, cover_dice=dice)
    act.label = f"{fighter.name}: {COVER[dice].lower()}"


def place(act: Action, fighter_id: str, side: Side, initiative: int | None) -> None:
    fighter = roster.get(act, fighter_id)
    roster.change(act, fighter, side=side, initiative=initiative)
    act.label = f"Changed {fighter.name}'s place in the fight"


def set_crew_level(act: Action, fighter_id: str, level: int | None) -> None:
    """Sets the level of the vehicle's own crew, and of every crew of its group. None is as on the sheet."""
    vehicle = roster.get(act, fighter_id)
    roster.require_record(act, vehicle)
    if not vehicle.is_vehicle:
        raise SwodesError(f"{vehicle.name} is not a vehicle, so has no crew.")
    for one in roster.in_encounter(act, vehicle.record.encounter):
        if one.group == vehicle.group:
            roster.change(act, one, crew_level=level)
    act.label = f"Set the crew level of {vehicle.combatant.sheet.name}"


def set_open(act: Action, fighter_id: str, is_open: bool) -> None:
    """Say whether a vehicle's riders can be shot at."""
    fighter = roster.get(act, fighter_id)
    roster.change(act, fighter, open=is_open)
    act.label = f"{fighter.name} is {'open' if is_open else 'closed'}"


def reset_turn(act: Action, fighter_id: str) -> None:
    """Let the fighter act afresh this round, even after a fall."""
    fighter = roster.get(act, fighter_id)
    act.label = f"Gave {fighter.name} a fresh turn"
    act.delete(Turn, fighter_id)
    if roster.present(act, fighter_id):
        roster.put_condition(act, fighter, with_upkeep_due(fighter.combatant.condition))


def set_wounds(
    act: Action, fighter_id: str, state: str, stuns: int = 0, knocked_out: bool = False, stable: bool = False
) -> None:
    fighter = roster.get(act, fighter_id)
    if fighter.is_vehicle or state not in wounds.STATES or stuns < 0:
        raise SwodesError(f"That is not a state that {fighter.name} can be in.")
    hurt = wounds.in_state(fighter.combatant.condition.wounds, state)
    hurt = replace(hurt, stuns=stuns, knocked_out=knocked_out, stable=stable and state == "mortally_wounded")
    _override(act, fighter, with_wounds(fighter.combatant.condition, hurt))


def set_damage(
    act: Action,
    fighter_id: str,
    state: str,
    shield_dice_lost: int = 0,
    maneuver_dice_lost: int = 0,
    weapons_out: Sequence[str] = (),
) -> None:
    """Set a vehicle's damage, as the base game's damage tables give it."""
    fighter = roster.get(act, fighter_id)
    if (
        not fighter.is_vehicle
        or state not in vehicles.STATES
        or min(shield_dice_lost, maneuver_dice_lost) < 0
    ):
        raise SwodesError(f"That is not a state that {fighter.name} can be in.")
    out = tuple(dict.fromkeys(one.name for one in fighter.combatant.sheet.weapons if one.name in weapons_out))
    damage = replace(
        fighter.combatant.condition.damage,
        state=state,
        shield_dice_lost=shield_dice_lost,
        maneuver_dice_lost=maneuver_dice_lost,
        weapons_out=out,
    )
    _override(act, fighter, replace(fighter.combatant.condition, damage=damage))


def add_effect(act: Action, fighter_id: str, label: str, dice: int, rounds: int) -> None:
    fighter = roster.get(act, fighter_id)
    if not label or rounds < 1 or abs(dice) > MOST_DICE:
        raise SwodesError(f"An effect needs a name, at least one round, and at most {MOST_DICE} dice.")
    condition = fighter.combatant.condition
    _override(
        act, fighter, replace(condition, effects=(*condition.effects, Effect(label[:40], dice, rounds)))
    )


def end_effects(act: Action, fighter_id: str) -> None:
    fighter = roster.get(act, fighter_id)
    _override(act, fighter, replace(fighter.combatant.condition, effects=()))


def set_note(act: Action, fighter_id: str, note: str) -> None:
    fighter = roster.get(act, fighter_id)
    roster.put_condition(act, fighter, replace(fighter.combatant.condition, note=note[:_LONGEST_NOTE]))
    act.label = f"Changed the note on {fighter.name}"


def _override(act: Action, fighter: FighterState, condition: Condition) -> None:
    if condition != fighter.combatant.condition:
        ruled = replace(fighter.combatant, condition=condition)
        if ruled.out and not (fighter.party or roster.present(act, fighter.id)):
            # Prepared as a casualty. As itself, it would be replaced by a sound one when the fight starts.
            roster.change(act, fighter, copy=True)
        labels = condition_labels if fighter.party else outward_labels
        words = (
            "; ".join(labels(replace(ruled, condition=replace(condition, powers=())))).lower() or "unharmed"
        )
        in_sight = fighter.party or (roster.present(act, fighter.id) and not fighter.hidden)
        if in_sight and labels(ruled) != labels(fighter.combatant):
            act.log(f"The GM rules that {fighter.name} is now: {words}.")
        else:
            told = "; ".join(condition_labels(ruled)).lower() or "unharmed"
            act.log(f"The GM rules that {fighter.name} is now: {told}.", secret=True)
        change_condition(act, roster.get(act, fighter.id), condition)
