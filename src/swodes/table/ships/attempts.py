"""A crew's roll that changes something, from its first die to its result and its line in the log."""

from dataclasses import replace

from swodes.rules import ships
from swodes.rules.combat import losses
from swodes.rules.purposes import Term
from swodes.rules.terms import total
from swodes.table.chases.groups import escape
from swodes.table.core import dice
from swodes.table.core.log import Entry, LoggedRoll
from swodes.table.core.pending import PendingRoll
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, State
from swodes.table.fight import log_text, roster
from swodes.table.fight.resolving import change_condition
from swodes.table.fight.roster import FighterState
from swodes.table.ships.damage import any_vehicle, put_damage
from swodes.table.ships.records import Attempt

_JUMP_WORDS = {"jump": "The jump is made.", "mishap": "A mishap.", "no jump": "No jump."}


def find_roll(state: State, seat: Seat, attempt_id: str, slot: str = "") -> PendingRoll | None:
    """Returns an attempt's roll, if the seat runs its roller and may know of it."""
    attempt = state.get(Attempt, attempt_id)
    roller = roster.of_key(state, attempt.roller) if attempt else None
    if not (attempt and roller and roller.run_by(seat) and (seat.gm or not attempt.roll.secret)):
        return None

    def put(act: Action, roll: LoggedRoll) -> None:
        changed = replace(attempt, roll=roll)
        if roll.difficulty is not None and roll.difficulty != attempt.roll.difficulty:
            changed = replace(changed, difficulty=(Term("Set by the GM", roll.difficulty),))
        settle(act, attempt_id, changed)

    payer = roller if _is_still_needed(state, attempt) else None
    return PendingRoll(attempt.roll, put, payer, state.rules.spend_limit)


def settle(act: Action, attempt_id: str, attempt: Attempt) -> None:
    """Judges and logs the roll once its dice have fallen, and carries out a success."""
    attempt = replace(attempt, roll=dice.against(attempt.roll, total(attempt.difficulty), act.rules))
    act.label = act.label or attempt.headline
    if dice.waiting(attempt.roll):
        act.put(attempt_id, attempt)
        return
    entry, works = _entry_for(attempt), attempt.roll.outcome == "success"
    if attempt.entry:
        act.put(attempt.entry, entry)
    act.put(attempt_id, replace(attempt, entry=attempt.entry or act.add(entry)))
    if works and _is_still_needed(act, attempt):
        _carry_out(act, attempt)
    pending = find_roll(act, act.seat, attempt_id)
    if (works and not attempt.conceals_result) or not pending or pending.why_not_spend(act.rules):
        act.delete(Attempt, attempt_id)


def put_shields(act: Action, vehicle: FighterState, *, up: bool) -> None:
    change_condition(act, vehicle, replace(vehicle.combatant.condition, shields_lowered=not up))


def result_words(attempt: Attempt) -> str:
    """Returns how an attempt went, once its dice have fallen."""
    margin = attempt.roll.total - total(attempt.difficulty)
    if attempt.task == "jump":
        return _JUMP_WORDS[ships.jump_result(margin)]
    if attempt.task == "shields":
        return "They are up." if margin >= 0 else "They stay down."
    if margin < 0:
        return "It is not repaired."
    return "The damage is one step less." if losses.is_hull(attempt.part) else "It is repaired."


def _is_still_needed(state: State, attempt: Attempt) -> bool:
    """Says whether a success would still do anything. Someone else may have done the work meanwhile."""
    vehicle = any_vehicle(state, attempt.vehicle).combatant
    if vehicle.gone:
        return False
    if attempt.task == "repair":
        return losses.damaged_part(vehicle.vehicle, vehicle.condition.damage, attempt.part) is not None
    return attempt.task == "jump" or vehicle.condition.shields_lowered


def _carry_out(act: Action, attempt: Attempt) -> None:
    vehicle = any_vehicle(act, attempt.vehicle)
    if attempt.task == "repair":
        put_damage(act, vehicle, losses.repaired(vehicle.combatant.condition.damage, attempt.part))
    elif attempt.task == "shields":
        put_shields(act, vehicle, up=True)
    elif not (attempt.conceals_result or attempt.roll.secret):  # the players' track would tell them
        escape(act, vehicle)


def _entry_for(attempt: Attempt) -> Entry:
    difficulty, result = f"{log_text.difficulty_words(attempt.difficulty)}.", result_words(attempt)
    public, private = [f"{attempt.headline}."], list[str]()
    (private if attempt.roll.secret_difficulty else public).append(difficulty)
    (private if attempt.conceals_result else public).append(result)
    return Entry(" ".join(public), (attempt.roll,), attempt.roll.secret, " ".join(private), in_fight=True)
