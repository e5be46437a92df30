"""What the rest of the table needs of fights: a member's condition, and its entering or leaving."""

from swodes.rules.combat.badges import condition_labels
from swodes.rules.combat.terms import penalty
from swodes.table.core.state import Action, State
from swodes.table.fight import encounters, results, roster
from swodes.table.fight.records import Fight, Fighter, Health
from swodes.table.rolls.logged_rolls import use_force_point


def standing_terms(state: State, member_id: str) -> list[tuple[str, int]]:
    """The penalties that join every ordinary roll of this character."""
    fighter = roster.of_member(state, member_id)
    return list(penalty(fighter.combatant.condition, fighter.turn.declared)) if fighter else []


def badges(state: State, member_id: str) -> list[str]:
    """A member's condition in a few words each, such as "Wounded -4"."""
    marked = state.get(Health, member_id) or member_id in roster.originals(state)
    fighter = roster.of_member(state, member_id) if marked else None
    return condition_labels(fighter.combatant, fighter.turn.declared) if fighter else []


def is_hiding(state: State, member_id: str) -> bool:
    """Whether it is hidden in the cast, or it or a copy is hidden in the running fight."""
    member, fight = state.member(member_id), state.get(Fight)
    return member.hidden or any(
        record.hidden and (record.copy or not member.party)
        for record in state.all(Fighter).values()
        if fight and record.encounter == fight.encounter and record.member == member_id
    )


def spend_force_point(act: Action, member_id: str) -> None:
    """Spend a Force Point from the sheet. In a fight it also joins the resistance to an unsettled hit."""
    fighter = roster.of_member(act, member_id)
    if fighter and fighter.record.encounter and not fighter.combatant.force_point:
        results.force_point(act, fighter.id)
    else:
        use_force_point(act, member_id)


def join_party(act: Action, member_id: str) -> None:
    """Reveal a member that joins the party, and part it from any hidden vehicle or crew."""
    for fighter_id, record in act.all(Fighter).items():
        if record.member == member_id and record.hidden and not record.copy:
            fighter = roster.get(act, fighter_id)
            for one in (fighter, *roster.crew_of(act, fighter)):
                encounters.board(act, one.id, "", pilot=False)
            roster.change(act, fighter, hidden=False, tag="")
