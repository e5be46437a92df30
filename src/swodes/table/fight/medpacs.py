"""The medpacs of first aid: who has one, how many a patient has had today, and when no more can help."""

from dataclasses import replace

from swodes.rules.character import Character
from swodes.rules.droids import is_droid
from swodes.rules.gear import find_medpac
from swodes.table.core.state import Action, State
from swodes.table.fight import roster
from swodes.table.fight.records import FightAction
from swodes.table.fight.roster import FighterState
from swodes.table.gear.supplies import items_left, use_in_fight

FIRST_AID, DROID_REPAIR = "First aid", "Droid repair"


def treatment_for(patient: FighterState) -> str:
    """Returns the name of the skill that mends the patient."""
    sheet = patient.combatant.sheet
    return DROID_REPAIR if isinstance(sheet, Character) and is_droid(sheet) else FIRST_AID


def medpac_of(state: State, medic: FighterState) -> str | None:
    """Returns the key of one of the medic's medpacs, or None if she has none left."""
    return find_medpac(items_left(state, medic.record.member, medic.id))


def why_no_medpac(state: State, medic: FighterState, patient: FighterState) -> str:
    """Returns why the rules allow no first aid, or nothing if they do."""
    if patient.combatant.condition.botched_medpac:
        return f"Medpacs can do no more for {patient.name} today."
    return "" if medpac_of(state, medic) else f"{medic.name} has no medpac."


def use_medpac(act: Action, medic: FighterState, patient: FighterState) -> int:
    """Spends one of the medic's medpacs if she has any. Returns which of the patient's it is today."""
    if key := medpac_of(act, medic):
        use_in_fight(act, medic.record.member, key, medic.id)
    condition = patient.combatant.condition
    roster.put_condition(act, patient, replace(condition, medpacs=condition.medpacs + 1))
    return condition.medpacs + 1


def note_botch(act: Action, aid: FightAction, patient: FighterState) -> None:
    """Ends medpacs for the day after a bad miss, and allows them again if points or the GM mend that roll."""
    condition = patient.combatant.condition
    if condition.medpacs < aid.medpac or condition.botched_medpac not in (0, aid.medpac):
        return
    roster.put_condition(act, patient, replace(condition, botched_medpac=aid.medpac if aid.botched else 0))


def waits_for_aid(state: State, patient: FighterState) -> bool:
    """Returns whether a roll of first aid for the patient waits for its dice or for the GM."""
    return any(aid.open for aid in _aid_for(state, patient).values())


def settle_failed_aid(act: Action, patient: FighterState) -> None:
    """Closes the failed rolls for a patient, so that no points go on them once things have changed."""
    for action_id, aid in _aid_for(act, patient).items():
        if not (aid.open or aid.result):
            act.put(action_id, replace(aid, result=aid.proposed))


def _aid_for(state: State, patient: FighterState) -> dict[str, FightAction]:
    actions = state.all(FightAction).items()
    return {key: action for key, action in actions if action.kind == "aid" and action.target == patient.id}
