"""How a feature tells the core about its records, so that the core needs no list of its own.

A feature says what its records refer to and which of them end with a round. From that, the core cleans up
after a removal, ends a round, and checks an undo that is made out of order. A feature whose records hold
rolls says how to find them, and the core gives them dice and points.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from typing import Any

from swodes.table.core.moments import Moment
from swodes.table.core.pending import RollFinder
from swodes.table.core.record import Record
from swodes.table.core.state import Action, Change, State


@dataclass(frozen=True)
class Reference:
    """Says that records of one kind name other records, which must therefore exist."""

    kind: type[Record]
    names: Callable[[str, Any], Iterable[str]]  # given a record's id and the record
    among: Callable[[State], Container[str]]
    words: str  # for a broken one; they follow "That would leave"
    # Mends a record, given its id and the names that have gone. Without this the record is deleted.
    mend: Callable[[Action, str, Set[str]], None] | None = None

    def broken(self, state: State) -> dict[str, set[str]]:
        """Returns the names that have gone, under the id of each record that holds any."""
        records = state.all(self.kind)
        there = self.among(state) if records else ()
        gone = {
            record_id: {name for name in self.names(record_id, record) if name not in there}
            for record_id, record in records.items()
        }
        return {record_id: names for record_id, names in gone.items() if names}


@dataclass(frozen=True)
class OfARound:
    """Says that records of one kind belong to a round, and which of them its end deletes."""

    kind: type[Record]
    ends: Callable[[Any], bool] = lambda record: True


@dataclass(frozen=True)
class Feature:
    records: tuple[type[Record], ...]
    merged: tuple[type[Record], ...] = ()  # those whose edits are undone field by field, and not whole
    need_no_files: tuple[type[Record], ...] = ()  # those that name a stored file without keeping it stored
    references: tuple[Reference, ...] = ()
    # Whatever else is wrong with its records, in words that follow "That would leave".
    faults: Callable[[State], Iterable[str]] = lambda state: ()
    of_a_round: tuple[OfARound, ...] = ()
    counts_rounds: type[Record] | None = None  # the record that changes as a round begins or ends
    moment: Callable[[State], Moment] | None = None
    rolls: Mapping[type[Record], RollFinder] = field(default_factory=dict)  # by the kind that holds them
    # Is called with the id under which a condition is stored, when its wounds have got worse.
    after_harm: Callable[[Action, str], None] = lambda act, key: None


def own_id(record_id: str, record: Record) -> tuple[str]:
    """Returns what a record names by being stored under another's id."""
    return (record_id,)


def clean_up(act: Action) -> None:
    """Mends or deletes each record that names something which the action has removed."""
    references = [reference for feature in act.features for reference in feature.references]
    changed = True
    while changed:  # a record that is deleted here may be named by another
        changed = False
        for reference in references:
            for record_id, gone in reference.broken(act).items():
                changed = True
                if reference.mend:
                    reference.mend(act, record_id, gone)
                else:
                    act.delete(reference.kind, record_id)


def end_round(act: Action, keep: Container[type[Record]] = ()) -> None:
    """Deletes the records that end with a round, except those of the kinds in `keep`."""
    for passing in _of_a_round(act):
        for record_id, record in act.all(passing.kind).items():
            if passing.kind not in keep and passing.ends(record):
                act.delete(passing.kind, record_id)


def broken_references(state: State) -> Iterator[str]:
    """Yields each fault in the records, in words that follow "That would leave"."""
    for feature in state.features:
        yield from (reference.words for reference in feature.references if reference.broken(state))
        yield from feature.faults(state)


def changes_conflict(state: State, first: Iterable[Change], second: Iterable[Change]) -> bool:
    """Says whether two actions change one record, or one is of a round that the other begins or ends."""
    keys, others = ({(change.kind, change.id) for change in changes} for changes in (first, second))
    if keys & others:
        return True
    counters = {feature.counts_rounds.KIND for feature in state.features if feature.counts_rounds}
    passing = {one.kind.KIND for one in _of_a_round(state)}
    kinds, other_kinds = {kind for kind, _ in keys}, {kind for kind, _ in others}
    return bool((kinds & counters and other_kinds & passing) or (other_kinds & counters and kinds & passing))


def _of_a_round(state: State) -> list[OfARound]:
    return [passing for feature in state.features for passing in feature.of_a_round]
