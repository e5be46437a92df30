"""A roll to heal while it can still change: it awaits real dice, takes skill points, or is amended."""

from dataclasses import replace

from swodes.rules import recovery
from swodes.table.aftermath.records import Treatment
from swodes.table.core import dice
from swodes.table.core.log import Entry, LoggedRoll
from swodes.table.core.pending import PendingRoll
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, State
from swodes.table.fight import roster


def open_treatment(state: State, patient_id: str) -> Treatment | None:
    """Returns the patient's treatment, unless something else has changed her wounds since it began."""
    treatment = state.get(Treatment, patient_id)
    now = roster.condition_of(state, patient_id).wounds.state
    return treatment if treatment and treatment.state == now else None


def find_roll(state: State, seat: Seat, patient_id: str, slot: str = "") -> PendingRoll | None:
    """Returns a treatment's roll, if the seat runs its roller and may know of it."""
    treatment = open_treatment(state, patient_id)
    if not (treatment and (seat.gm or (seat.runs(treatment.roller) and not treatment.roll.secret))):
        return None

    def put(act: Action, roll: LoggedRoll) -> None:
        put_treatment(act, patient_id, replace(treatment, roll=roll))

    return PendingRoll(
        treatment.roll, put, roster.of_member(state, treatment.roller), state.rules.spend_limit
    )


def put_treatment(act: Action, patient_id: str, treatment: Treatment) -> None:
    """Judges and stores the roll. Once its dice have fallen, it has a line in the log."""
    roll, entry_id = treatment.roll, treatment.entry
    usual = recovery.cure_difficulty(treatment.cure, treatment.state, act.rules.difficulties)
    roll = dice.against(roll, usual if roll.difficulty is None else roll.difficulty, act.rules)
    if not dice.waiting(roll):
        entry_id = entry_id or act.new_id()
        act.put(entry_id, Entry(throws=(roll,), secret=roll.secret, in_fight=True))
    act.put(patient_id, replace(treatment, roll=roll, entry=entry_id))
