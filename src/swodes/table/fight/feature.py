"""What the core must know of fights."""

import hashlib
from collections.abc import Iterator, Set
from dataclasses import replace

from swodes.table.core.feature import Feature, OfARound, Reference, own_id
from swodes.table.core.member import Member
from swodes.table.core.moments import Moment
from swodes.table.core.state import Action, State
from swodes.table.fight import log_text, results, roster
from swodes.table.fight.records import Encounter, Fight, FightAction, Fighter, ForcePoint, Health, Turn

_NO_ENCOUNTER = "fighters whose encounter has gone"
_NO_BEARER = "wounds or a Force Point on someone who has gone"
_NOT_IN_THE_FIGHT = "an action by or against someone who is not in the fight"
_PARTED_CREW = "a crew and its vehicle with one of them hidden or gone"


def _put_on_foot(act: Action, fighter_id: str, gone: Set[str]) -> None:
    act.put(fighter_id, act.all(Fighter)[fighter_id].seated("", ""))


def _withdraw(act: Action, action_id: str, gone: Set[str]) -> None:
    """Deletes an action. If it was still open, the log says that it came to nothing."""
    action = act.all(FightAction)[action_id]
    actor, target = (roster.find(act.before, one) for one in (action.actor, action.target))
    if action.open and action.entry and actor and target:
        act.put(action.entry, log_text.entry_for(replace(action, result="withdrawn"), actor, target))
    act.delete(FightAction, action_id)


def _moment(state: State) -> Moment:
    fight = state.get(Fight)
    if fight is None:
        return Moment("no-fight", "the fight ended")
    # The encounter's id would tell the players when it was prepared.
    mark = hashlib.sha256(f"{fight.encounter} {fight.round}".encode()).hexdigest()[:16]
    return Moment(mark, f"round {fight.round} began")


def _faults(state: State) -> Iterator[str]:
    fighters = state.all(Fighter)
    themselves = [(one.encounter, one.member) for one in fighters.values() if not one.copy]
    if len(set(themselves)) < len(themselves):
        yield "someone in an encounter twice"
    crew = (roster.find(state, fighter_id) for fighter_id, one in fighters.items() if one.aboard)
    for rider in filter(None, crew):
        vehicle = roster.vehicle_of(state, rider)
        if vehicle and vehicle.hidden != rider.hidden:
            yield _PARTED_CREW


FIGHT = Feature(
    records=(Encounter, Fight, Fighter, Health, ForcePoint, Turn, FightAction),
    references=(
        Reference(
            kind=Fighter,
            names=lambda _, fighter: [fighter.member],
            among=lambda state: state.all(Member),
            words="an encounter holding someone who has no sheet",
        ),
        Reference(Fighter, lambda _, one: [one.encounter], lambda state: state.all(Encounter), _NO_ENCOUNTER),
        Reference(Fight, lambda _, one: [one.encounter], lambda state: state.all(Encounter), _NO_ENCOUNTER),
        Reference(
            kind=Fighter,
            names=lambda _, fighter: filter(None, [fighter.aboard]),
            among=lambda state: state.all(Fighter),
            words=_PARTED_CREW,
            mend=_put_on_foot,
        ),
        Reference(Health, own_id, roster.condition_keys, _NO_BEARER),
        Reference(ForcePoint, own_id, roster.condition_keys, _NO_BEARER),
        Reference(Turn, own_id, roster.present_ids, _NOT_IN_THE_FIGHT),
        Reference(
            kind=FightAction,
            names=lambda _, action: [action.actor, action.target],
            among=roster.present_ids,
            words=_NOT_IN_THE_FIGHT,
            mend=_withdraw,
        ),
    ),
    faults=_faults,
    of_a_round=(OfARound(Turn), OfARound(FightAction), OfARound(ForcePoint)),
    counts_rounds=Fight,
    moment=_moment,
    rolls={FightAction: results.find_roll},
)
