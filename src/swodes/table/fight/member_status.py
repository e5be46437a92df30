"""What the rest of the table needs of fights: a member's condition, and its entering or leaving."""

from collections.abc import Mapping

from swodes.rules.combat.badges import condition_labels
from swodes.table.core.state import Action, State
from swodes.table.fight import encounters, roster
from swodes.table.fight.records import Fight, Fighter, ForcePoint, Health
from swodes.table.fight.roster import FighterState
from swodes.table.ships.records import KeptStation


def marked_members(state: State) -> Mapping[str, FighterState]:
    """Returns the members who are in the fight, or who have a condition, a Force Point or a seat."""
    return state.derived(_marked_members)


def _marked_members(state: State) -> dict[str, FighterState]:
    keys = {*roster.originals(state), *state.all(Health), *state.all(ForcePoint)}
    if not state.get(Fight):
        keys |= {key for kept in state.all(KeptStation).values() for key in (kept.member, kept.ship)}
    return {key: fighter for key in sorted(keys) if (fighter := roster.of_member(state, key))}


def badges(fighter: FighterState) -> tuple[str, ...]:
    """Returns its condition in a few words each, such as "Wounded -4"."""
    return tuple(condition_labels(fighter.combatant, fighter.turn.declared))


def copies(state: State) -> dict[str, dict[str, str]]:
    """Returns the name of each copy in the running fight, by its member's id and then its own."""
    found: dict[str, dict[str, str]] = {}
    for fighter in state.derived(roster.current_fighters):
        if fighter.record.copy:
            found.setdefault(fighter.record.member, {})[fighter.id] = fighter.name
    return found


def rolls_unseen(state: State, roller: FighterState) -> bool:
    """Says whether a roll from its sheet is secret. A copy's is if that copy is hidden."""
    return roller.hidden if roller.record.copy else is_hiding(state, roller.key)


def is_hiding(state: State, member_id: str) -> bool:
    """Whether it is hidden in the cast, or it or a copy is hidden in the running fight."""
    member, fight = state.member(member_id), state.get(Fight)
    return member.hidden or any(
        record.hidden and (record.copy or not member.party)
        for record in state.all(Fighter).values()
        if fight and record.encounter == fight.encounter and record.member == member_id
    )


def join_party(act: Action, member_id: str) -> None:
    """Reveal a member that joins the party, and part it from any hidden vehicle or crew."""
    for fighter_id, record in act.all(Fighter).items():
        if record.member == member_id and record.hidden and not record.copy:
            fighter = roster.get(act, fighter_id)
            for one in (fighter, *roster.crew_of(act, fighter)):
                encounters.board(act, one.id, "")
            roster.change(act, fighter, hidden=False, tag="")
