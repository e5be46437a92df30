"""Starting a roll from a sheet, a fight or a power: with the server's dice, or waiting for real ones."""

from dataclasses import replace

from swodes.rules.purposes import Terms
from swodes.table.core import dice
from swodes.table.core.log import LoggedRoll
from swodes.table.core.seat import GM
from swodes.table.core.settings import RealDice
from swodes.table.core.state import Action, State
from swodes.table.fight import roster
from swodes.table.fight.roster import FighterState


def dice_owner(state: State, fighter: FighterState) -> str:
    """Returns the id of the party member who rolls the fighter's dice, or else the GM's."""
    roller = roster.pilot_of(state, fighter) if fighter.is_vehicle else fighter
    if roller.party:
        return roller.key
    return fighter.key if fighter.party else GM.id


def is_npc(state: State, fighter: FighterState) -> bool:
    """Says whether its numbers are the GM's. Those of a vehicle that one of the party flies are not."""
    return dice_owner(state, fighter) == GM.id


def uses_real_dice(state: State, fighter: FighterState) -> bool:
    return state.get(RealDice, dice_owner(state, fighter)) is not None


def rolls_in_secret(act: Action, fighter: FighterState, *, chosen: bool = True) -> bool:
    """Says whether the GM's Secret switch covers this roll.

    It covers an NPC's, and any that the GM has `chosen` to make. A resistance is not chosen.
    """
    return act.secrecy.rolls and ((chosen and act.seat.gm) or is_npc(act, fighter))


def begin(
    act: Action,
    fighter: FighterState | None,
    label: str,
    terms: Terms,
    *,
    stress: bool,
    sides: int = 10,
    secret: bool = False,
    real: bool = False,
) -> LoggedRoll:
    """Starts a roll, which with no fighter is the seat's own. It waits if it is to have real dice."""
    roll = dice.new_roll(fighter.name if fighter else act.seat.name, label, terms, stress=stress, sides=sides)
    owner = dice_owner(act, fighter) if fighter else act.seat.id
    roll = replace(roll, secret=secret, npc=owner == GM.id)
    return roll if real or act.get(RealDice, GM.id if secret else owner) else dice.rolled(roll, act.rng)
