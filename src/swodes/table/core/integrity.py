"""References between records. Commands keep them whole; an undo out of order must be checked."""

from collections.abc import Iterable, Iterator

from swodes.table.core.member import Member
from swodes.table.core.seat import Seat
from swodes.table.core.state import Change, State
from swodes.table.fight import roster
from swodes.table.fight.records import Encounter, Fight, FightAction, Fighter, Health, Turn
from swodes.table.rolls.records import Call, ForcePoint

_OF_A_ROUND = {Turn.KIND, FightAction.KIND, ForcePoint.KIND}


def changes_conflict(first: Iterable[Change], second: Iterable[Change]) -> bool:
    """Whether two actions change one record, or one of them is of a round that the other begins or ends.

    Two edits of one sheet do not count here: `undo` compares them field by field.
    """
    keys, others = (
        {(kind, key): kind == Member.KIND and bool(before and after) for kind, key, before, after in changes}
        for changes in (first, second)
    )
    kinds, other_kinds = {kind for kind, _ in keys}, {kind for kind, _ in others}
    return bool(
        any(not (keys[key] and others[key]) for key in keys.keys() & others.keys())
        or (Fight.KIND in kinds and other_kinds & _OF_A_ROUND)
        or (Fight.KIND in other_kinds and kinds & _OF_A_ROUND)
    )


def broken_references(state: State) -> Iterator[str]:
    """Each broken reference, in words that follow "That would leave"."""
    party, members, fighters = state.party.keys(), state.all(Member), state.all(Fighter)
    if any(set(seat.members) - party for seat in state.all(Seat).values()):
        yield "a player running someone who is not in the party"
    seats = state.all(Seat).values()
    if len({seat.key for seat in seats}) < len(seats):
        yield "one phone holding two seats"
    if len({seat.name.casefold() for seat in seats}) < len(seats):
        yield "two players with one name"
    if any(set(call.waiting) - party for call in state.all(Call).values()):
        yield "a roll called for from someone who is not in the party"
    if {*state.all(Health), *state.all(ForcePoint)} - members.keys() - fighters.keys():
        yield "wounds or a Force Point on someone who has gone"
    if any(fighter.member not in members for fighter in fighters.values()):
        yield "an encounter holding someone who has no sheet"
    named = {one.encounter for one in fighters.values()} | {
        one.encounter for one in state.all(Fight).values()
    }
    if named - state.all(Encounter).keys():
        yield "fighters whose encounter has gone"
    themselves = [(one.encounter, one.member) for one in fighters.values() if not one.copy]
    if len(set(themselves)) < len(themselves):
        yield "someone in an encounter twice"
    for fighter_state in filter(None, (roster.find(state, one) for one in fighters if fighters[one].aboard)):
        vehicle = roster.vehicle_of(state, fighter_state)
        if vehicle is None or vehicle.hidden != fighter_state.hidden:
            yield "a crew and its vehicle with one of them hidden or gone"
    acting = (one for action in state.all(FightAction).values() for one in (action.actor, action.target))
    if not all(roster.present(state, one) for one in {*acting, *state.all(Turn)}):
        yield "an action by or against someone who is not in the fight"
