"""What the GM does after an adventure: award, settle Force Points, and heal the wounded."""

from collections.abc import Sequence
from dataclasses import replace

from swodes.rules import recovery
from swodes.rules.checks import titled
from swodes.rules.combat.condition import ORDINARY_LEVEL, with_wounds
from swodes.rules.combat.damage import result_name
from swodes.rules.combat.wounds import STATES
from swodes.rules.errors import OutOfDate, SwodesError, quoted
from swodes.rules.purposes import Term
from swodes.rules.recovery import RECOVERIES, Cure
from swodes.rules.spent_force_points import DEEDS, MOST_FORCE_POINTS, with_points_returned
from swodes.rules.terms import with_modifiers
from swodes.table.aftermath.records import SpentForcePoint, Treatment
from swodes.table.aftermath.treatments import open_treatment, put_treatment
from swodes.table.core import dice
from swodes.table.core.log import LoggedRoll
from swodes.table.core.state import Action
from swodes.table.fight import rolling, roster
from swodes.table.fight.actions import new_day, require_able
from swodes.table.fight.medpacs import waits_for_aid
from swodes.table.fight.records import Fight, ForcePoint
from swodes.table.fight.resolving import change_condition
from swodes.table.fight.roster import FighterState
from swodes.table.members.commands import award_points
from swodes.table.powers.commands import give_dark_side_point
from swodes.table.rolls.amounts import amount_roll
from swodes.table.rolls.options import PLAIN, RollOptions, with_secrecy

_PURPOSES = {"rest": "resting", "bacta": "bacta for {patient}", "repair": "mending {patient}"}


def award_points_and_credits(
    act: Action, member_ids: Sequence[str], points: int, currency: str, credits: int, reason: str = ""
) -> str:
    """Gives each character points, credits or both in one action, and returns what the log says."""
    if not (points or credits):
        raise SwodesError("Give some points, some credits or both.")
    given = ((points, currency), (credits, "credits"))
    return " ".join(award_points(act, member_ids, amount, kind, reason) for amount, kind in given if amount)


def settle_spent_point(act: Action, point_id: str, deed_key: str, options: RollOptions = PLAIN) -> str:
    """Settles a Force Point that the campaign saw spent."""
    point = act.get(SpentForcePoint, point_id)
    if not point or point.settled:
        raise OutOfDate("That Force Point has been settled already.")
    act.put(point_id, replace(point, settled=True))
    if point_id == max(key for key, one in act.all(SpentForcePoint).items() if one.member == point.member):
        act.delete(ForcePoint, point.member)  # between fights, nothing else may have ended it
    return settle_force_point(act, point.member, deed_key, options)


def settle_force_point(act: Action, member_id: str, deed_key: str, options: RollOptions = PLAIN) -> str:
    """Gives a character what the deed earns, and returns a message. `options` may hold a real die."""
    if deed_key not in DEEDS:
        raise SwodesError(f"{quoted(deed_key)} is no way to settle a point. Choose from: {', '.join(DEEDS)}.")
    before, deed = act.character(member_id), DEEDS[deed_key]
    after = with_points_returned(before, deed)
    act.put_sheet(member_id, after)
    if after.force_points - before.force_points < deed.returns:
        fate = f"but only the Force-sensitive hold more than {MOST_FORCE_POINTS}"
    else:
        fate = ("and is lost", "and is returned", "and is returned with one more")[deed.returns]
    text = f"{before.name}'s Force Point was {deed.words}, {fate}. {before.name} has {after.force_points}."
    is_secret = with_secrecy(act, options).secret or not act.member(member_id).party
    act.log(text, secret=is_secret, milestone=True)
    if deed.dark:
        text += " " + give_dark_side_point(act, member_id, "an evil deed", options)
    return text


def treat(
    act: Action,
    patient_id: str,
    cure: Cure,
    helper_id: str = "",
    hired_level: int = ORDINARY_LEVEL,
    options: RollOptions = PLAIN,
) -> None:
    """Rolls to heal. One who rests rolls for herself; otherwise the helper rolls, or with none hired help."""
    patient = _party_character(act, patient_id)
    _require_treatable(act, patient, cure, options)
    roller = patient if cure == "rest" else None
    if helper_id and not roller:
        roller = require_able(_party_character(act, helper_id))
    options = with_secrecy(act, options)
    label = f"{titled(recovery.SKILLS[cure])}, {_PURPOSES[cure].format(patient=patient.name)}"
    roll = _begin(act, cure, roller, label, hired_level, options)
    act.label = f"{roll.who}: {label}"
    state = patient.combatant.condition.wounds.state
    put_treatment(act, patient_id, Treatment(cure, state, roller.key if roller else "", roll))


def finish_treatment(act: Action, patient_id: str, state: str = "", options: RollOptions = PLAIN) -> str:
    """Accepts a treatment's result, or gives `state` in its place. `options` may hold dice for the time."""
    patient, treatment = _party_character(act, patient_id), open_treatment(act, patient_id)
    if not treatment:
        raise OutOfDate(f"{patient.name}'s treatment is over.")
    if not (state := state or treatment.proposed):
        raise SwodesError("That roll still waits for its dice.")
    _require_state(state)
    story, rolls = _story_of(act, patient.name, treatment, state, options)
    text = f"{story}, and is {'still' if state == treatment.state else 'now'} {result_name(state)}."
    act.log(text, *rolls, milestone=True)
    _set_state(act, patient, state)
    if treatment.cure == "rest" or (rolls and RECOVERIES[treatment.state].bacta_lasts_a_day(rolls[0].total)):
        new_day(act)
    return text


def cancel_treatment(act: Action, patient_id: str) -> None:
    act.label = f"Cancelled {act.member(patient_id).name}'s treatment"
    act.delete(Treatment, patient_id)


def rule_state(act: Action, patient_id: str, state: str) -> str:
    """Gives a character a state with no roll, and returns what the log says."""
    patient = _party_character(act, patient_id)
    _require_state(state)
    if state == patient.combatant.condition.wounds.state:
        raise OutOfDate(f"{patient.name} is {result_name(state)} already.")
    text = f"The GM rules that {patient.name} is now {result_name(state)}."
    act.log(text, milestone=True)
    _set_state(act, patient, state)
    return text


def _party_character(act: Action, member_id: str) -> FighterState:
    name, found = act.character(member_id).name, roster.of_member(act, member_id)
    if not (found and found.party):
        raise OutOfDate(f"{name} is not in the party.")
    return found


def _require_state(state: str) -> None:
    if state not in STATES:
        raise SwodesError(f"{quoted(state)} is not a state that a character can be in.")


def _require_treatable(act: Action, patient: FighterState, cure: Cure, options: RollOptions) -> None:
    wounds = patient.combatant.condition.wounds
    if act.get(Fight):
        raise SwodesError("A fight is on. End it first.")
    if wounds.state not in RECOVERIES:
        raise OutOfDate(f"{patient.name} is {result_name(wounds.state)}, so there is nothing to heal.")
    if open_treatment(act, patient.key):
        raise OutOfDate(f"A roll for {patient.name} has been made already. Accept it or cancel it first.")
    if waits_for_aid(act, patient):
        raise SwodesError(f"First aid for {patient.name} waits for you on Play. Settle it first.")
    if cure == "rest" and wounds.dying:
        raise SwodesError(f"{patient.name} is dying, and needs first aid or bacta before any rest.")
    if options.force_point or options.against:
        raise SwodesError("A roll to heal takes no Force Point, and opposes no other. Clear Next roll.")


def _begin(
    act: Action, cure: Cure, roller: FighterState | None, label: str, hired_level: int, options: RollOptions
) -> LoggedRoll:
    if roller:
        rolled = recovery.cure_terms(cure, roller.combatant, options.terms())
    else:
        rolled = with_modifiers((Term("Level", hired_level),), options.terms())
    stress = bool(options.stress) if cure == "rest" else options.is_stressed(act)
    faces = options.faces or ()
    roll = rolling.begin(act, roller, label, rolled, stress=stress, secret=options.secret, real=bool(faces))
    return replace(
        dice.with_faces(roll, faces),
        who=roller.name if roller else "Hired help",
        difficulty=options.difficulty,
        secret_difficulty=options.secret_difficulty,
    )


def _story_of(
    act: Action, name: str, treatment: Treatment, state: str, options: RollOptions
) -> tuple[str, tuple[LoggedRoll, ...]]:
    """Returns what was done and how long it took, with the roll of that time if there was one."""
    needs = RECOVERIES[treatment.state]
    if treatment.cure == "rest":
        return f"{name} rests for {needs.rest}", ()
    if treatment.cure == "repair":
        return f"{name} is worked on", ()
    if not recovery.is_better(state, treatment.state):
        return f"{name} gets no help from the bacta", ()
    time = replace(amount_roll(act, needs.bacta, options), who=name, label=f"Time in bacta, {needs.bacta}")
    unit = needs.bacta.unit.removesuffix("s") if time.total == 1 else needs.bacta.unit
    return f"{name} spends {time.total} {unit} in bacta", (time,)


def _set_state(act: Action, patient: FighterState, state: str) -> None:
    condition = patient.combatant.condition
    act.delete(Treatment, patient.key)
    change_condition(act, patient, with_wounds(condition, recovery.wounds_after(condition.wounds, state)))
