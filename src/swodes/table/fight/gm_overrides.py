"""The GM's hand: whatever a fight has worked out can be set otherwise."""

from collections.abc import Sequence
from dataclasses import replace

from swodes.rules.combat import vehicles, wounds
from swodes.rules.combat.attack import COVER
from swodes.rules.combat.badges import condition_labels
from swodes.rules.combat.condition import Condition, Effect, with_wounds
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MOST_DICE
from swodes.table.fight import roster
from swodes.table.fight.records import Side, Turn
from swodes.table.fight.resolving import change_condition
from swodes.table.fight.roster import FighterState
from swodes.table.state import Action, players_too

_LONGEST_NOTE = 500


@players_too
def take_cover(act: Action, fighter_id: str, dice: int) -> None:
    figure = roster.listed(act, fighter_id) if act.seat.gm else roster.own(act, fighter_id)
    if dice not in COVER:
        raise SwodesError("Cover is worth 0, 1, 2 or 4 dice.")
    roster.change(act, figure, cover_dice=dice)
    act.label = f"{figure.name}: {COVER[dice].lower()}"


def place(act: Action, fighter_id: str, side: Side, initiative: int | None, crew_level: int | None) -> None:
    figure = roster.listed(act, fighter_id)
    roster.change(act, figure, side=side, initiative=initiative, crew_level=crew_level)
    act.label = f"Changed {figure.name}'s place in the fight"


def reset_turn(act: Action, fighter_id: str) -> None:
    """It may act afresh this round, even after a fall."""
    act.label = f"Gave {roster.listed(act, fighter_id).name} a fresh turn"
    act.delete(Turn, fighter_id)


def set_wounds(
    act: Action, fighter_id: str, state: str, stuns: int = 0, knocked_out: bool = False, stable: bool = False
) -> None:
    figure = roster.listed(act, fighter_id)
    if figure.vehicle or state not in wounds.STATES or stuns < 0:
        raise SwodesError(f"That is not a state that {figure.name} can be in.")
    hurt = wounds.in_state(figure.who.condition.wounds, state)
    hurt = replace(hurt, stuns=stuns, knocked_out=knocked_out, stable=stable and state == "mortally_wounded")
    _rule(act, figure, with_wounds(figure.who.condition, hurt))


def set_damage(
    act: Action,
    fighter_id: str,
    state: str,
    shield_dice_lost: int = 0,
    maneuver_dice_lost: int = 0,
    weapons_out: Sequence[str] = (),
) -> None:
    """What the base game's damage tables say is entered here."""
    figure = roster.listed(act, fighter_id)
    if not figure.vehicle or state not in vehicles.STATES or min(shield_dice_lost, maneuver_dice_lost) < 0:
        raise SwodesError(f"That is not a state that {figure.name} can be in.")
    out = tuple(dict.fromkeys(one.name for one in figure.who.sheet.weapons if one.name in weapons_out))
    damage = vehicles.Damage(state, shield_dice_lost, maneuver_dice_lost, out)
    _rule(act, figure, replace(figure.who.condition, damage=damage))


def add_effect(act: Action, fighter_id: str, label: str, dice: int, rounds: int) -> None:
    figure = roster.listed(act, fighter_id)
    if not label or rounds < 1 or abs(dice) > MOST_DICE:
        raise SwodesError(f"An effect needs a name, at least one round, and at most {MOST_DICE} dice.")
    condition = figure.who.condition
    _rule(act, figure, replace(condition, effects=(*condition.effects, Effect(label[:40], dice, rounds))))


def end_effects(act: Action, fighter_id: str) -> None:
    figure = roster.listed(act, fighter_id)
    _rule(act, figure, replace(figure.who.condition, effects=()))


def set_note(act: Action, fighter_id: str, note: str) -> None:
    figure = roster.listed(act, fighter_id)
    roster.put_condition(act, figure.key, replace(figure.who.condition, note=note[:_LONGEST_NOTE]))
    act.label = f"Changed the note on {figure.name}"


def _rule(act: Action, figure: FighterState, condition: Condition) -> None:
    if condition != figure.who.condition:
        ruled = replace(figure.who, condition=condition)
        if ruled.out and not (figure.party or roster.present(act, figure.id)):
            # Prepared as a casualty. As itself, it would be replaced by a sound one when the fight starts.
            roster.change(act, figure, copy=True)
        words = "; ".join(condition_labels(ruled)).lower() or "unharmed"
        in_sight = figure.party or (roster.present(act, figure.id) and not figure.hidden)
        act.log(f"The GM rules that {figure.name} is now: {words}.", secret=not in_sight)
        change_condition(act, roster.listed(act, figure.id), condition)
