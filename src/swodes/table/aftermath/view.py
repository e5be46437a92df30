"""What the GM has to settle after an adventure, and the rolls to heal that wait for a seat."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from swodes.rules import recovery
from swodes.rules.combat.wounds import STATES
from swodes.rules.droids import is_droid
from swodes.rules.errors import SwodesError
from swodes.rules.recovery import RECOVERIES, REST_WORSENS_BY, Cure, Recovery
from swodes.rules.terms import total
from swodes.table.aftermath.records import Treatment
from swodes.table.aftermath.spent_points import PointToSettle, points_to_settle
from swodes.table.aftermath.treatments import find_roll, open_treatment
from swodes.table.core.campaign import Campaign
from swodes.table.core.pending import RollAddress, RollView, roll_view
from swodes.table.core.seat import Seat
from swodes.table.core.state import Forbidden, State
from swodes.table.fight import roster
from swodes.table.fight.records import Fight
from swodes.table.fight.roster import FighterState


@dataclass(frozen=True)
class TreatmentView:
    patient: str  # her name
    shown: RollView
    needs: str  # the totals that matter; empty if they are secret
    proposed: str  # for the GM
    rolls_time: bool  # accepting it rolls the time in bacta


@dataclass(frozen=True)
class Patient:
    id: str
    name: str
    state: str
    dying: bool
    droid: bool
    recovery: Recovery


@dataclass(frozen=True)
class Helper:
    id: str
    name: str
    level: int


@dataclass(frozen=True)
class AftermathView:
    points: tuple[PointToSettle, ...]
    patients: tuple[Patient, ...]
    helpers: Mapping[Cure, list[Helper]]  # those of the party who can make that roll, best first
    fight_is_on: bool
    states: tuple[str, ...] = STATES


def aftermath_view(campaign: Campaign, seat: Seat) -> AftermathView:
    if not seat.gm:
        raise Forbidden("Only the GM can do that.")
    state = campaign.state
    found = (roster.of_member(state, key) for key, member in state.party.items() if member.character)
    party = list(filter(None, found))
    return AftermathView(
        points=tuple(points_to_settle(campaign)),
        patients=tuple(filter(None, (_patient(state, one) for one in party))),
        helpers={"bacta": _helpers("bacta", party), "repair": _helpers("repair", party)},
        fight_is_on=state.get(Fight) is not None,
    )


def treatments_view(state: State, seat: Seat) -> dict[str, TreatmentView]:
    """Returns by patient the rolls that wait for a player's dice or points. The GM is shown all."""
    views = {}
    for patient_id in state.all(Treatment):
        treatment, pending = open_treatment(state, patient_id), find_roll(state, seat, patient_id)
        if not (treatment and pending):
            continue
        roll = treatment.roll
        knows_difficulty = seat.gm or not roll.secret_difficulty
        is_good_enough = knows_difficulty and roll.outcome == "success"
        may_spend = not (is_good_enough or pending.why_not_spend(state.rules))
        address = RollAddress(Treatment.KIND, patient_id)
        shown = roll_view(seat, address, roll, open=True, mine=True, may_spend=may_spend)
        if seat.gm or shown.waiting or may_spend:
            views[patient_id] = TreatmentView(
                patient=state.member(patient_id).name,
                shown=shown,
                needs=_needs(treatment) if knows_difficulty else "",
                proposed=treatment.proposed if seat.gm else "",
                rolls_time=seat.gm and treatment.cure == "bacta" and is_good_enough,
            )
    return views


def _needs(treatment: Treatment) -> str:
    difficulty = treatment.roll.difficulty or 0
    if treatment.cure == "rest":
        return f"{difficulty} or more improves, and {difficulty - REST_WORSENS_BY} or less worsens"
    return f"Difficulty {difficulty}"


def _patient(state: State, one: FighterState) -> Patient | None:
    wounds = one.combatant.condition.wounds
    if wounds.state not in RECOVERIES:
        return None
    droid = is_droid(state.character(one.key))
    return Patient(one.key, one.name, wounds.state, wounds.dying, droid, RECOVERIES[wounds.state])


def _helpers(cure: Cure, party: list[FighterState]) -> list[Helper]:
    helpers = []
    for one in party:
        if not one.cannot_act:
            with suppress(SwodesError):  # medicine must be learned first
                helpers.append(Helper(one.key, one.name, total(recovery.cure_terms(cure, one.combatant))))
    return sorted(helpers, key=lambda helper: -helper.level)
