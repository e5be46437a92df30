"""The changes that undo or redo actions. Each does exactly what it says, or names what is in its way.

Who has a seat is no part of the game's history, so nothing here puts back an earlier state of one.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from swodes.rules.errors import SwodesError
from swodes.table.core.feature import broken_references, changes_conflict
from swodes.table.core.log import Entry
from swodes.table.core.member import Member
from swodes.table.core.merge import Versions
from swodes.table.core.replay import Edit, edits_of, force_change, replay
from swodes.table.core.reseating import reseat
from swodes.table.core.seat import GM, Seat
from swodes.table.core.state import Action, Change, State, players_too
from swodes.table.core.storage.serialisation import to_plain
from swodes.table.core.storage.store import Event, Store

_NOT_AS_IT_WAS = "That cannot be redone as things stand. Redo the actions before it first"


@dataclass(frozen=True)
class UndoneEdit:
    """Tells a player that the GM has undone an edit of hers. It is kept under the event's number."""

    KIND: ClassVar[str] = "undone edit"
    seat: str
    label: str


def undo_all(state: State, store: Store, events: Sequence[Event]) -> list[Change]:
    """Returns the changes that take back the latest actions, which are given newest first."""
    numbers, merged = {event.number for event in events}, _merged_kinds(state)
    steps: dict[tuple[str, str], list[Change]] = {}
    for change in _game_changes(events):
        steps.setdefault((change.kind, change.id), []).append(change)
    changes = []
    for (kind, record_id), own in steps.items():
        now, earlier = state.stored(kind, record_id), own[-1].before
        in_order = [now, *(step.before for step in own[:-1])] == [step.after for step in own]
        if kind in merged and not in_order:
            edits = edits_of(store, kind, record_id)
            earlier, _ = force_change(Versions(replay(edits).record, replay(edits, numbers).record, now))
        changes.append(Change(kind, record_id, now, earlier))
    return [*_completed(state, store, changes, events), *_tell_players(state, events)]


def undo_alone(state: State, store: Store, event: Event) -> list[Change]:
    """Returns the changes that take back one action and leave the later ones standing."""
    return [*_flip(state, store, event), *_tell_players(state, [event])]


def redo(state: State, store: Store, event: Event) -> list[Change]:
    """Returns the changes that put back an undone action just as it fell."""
    changes = _flip(state, store, event)
    if told := state.stored(UndoneEdit.KIND, str(event.number)):
        changes.append(Change(UndoneEdit.KIND, str(event.number), told, None))
    return changes


@players_too
def dismiss_undone_edits(act: Action) -> None:
    act.undoable = False
    for edit_id, edit in act.all(UndoneEdit).items():
        if edit.seat == act.seat.id:
            act.delete(UndoneEdit, edit_id)


def _merged_kinds(state: State) -> set[str]:
    return {kind.KIND for feature in state.features for kind in feature.merged}


def _game_changes(events: Iterable[Event]) -> list[Change]:
    return [change for event in events for change in event.changes if change.kind != Seat.KIND]


def _flip(state: State, store: Store, event: Event) -> list[Change]:
    """Returns the changes that undo an action which stands, or that redo one which is undone."""
    merged, changes = _merged_kinds(state), []
    whole = [change for change in _game_changes([event]) if change.kind not in merged]
    for later in reversed(store.events("status = 'done' AND number > ?", event.number)):
        if changes_conflict(state, whole, later.changes):
            raise _in_the_way(later)
    for kind, record_id, before, after in _game_changes([event]):
        now = state.stored(kind, record_id)
        if kind in merged:
            flipped = _flip_edit(edits_of(store, kind, record_id), event, now)
        elif event.status == "done":
            flipped = before
        elif now == before:
            flipped = after
        else:
            raise SwodesError(f"{_NOT_AS_IT_WAS}.")
        changes.append(Change(kind, record_id, now, flipped))
    if all(change.before == change.after for change in changes):
        raise SwodesError("That would change nothing, as things stand.")
    return _completed(state, store, changes, [event])


def _flip_edit(edits: Sequence[Edit], event: Event, now: Any) -> Any:
    """Returns a sheet or a note with one of its edits undone or redone, and all the others as they are."""
    was, flipped = replay(edits), replay(edits, {event.number})
    if clashing := [other for other in flipped.clashing if other not in was.clashing]:
        raise _needs_earlier(edits, event) if clashing[0] == event else _in_the_way(clashing[0])
    # `now` differs from `was` only if an older swodes undid or redid an edit inexactly.
    record, clashed = force_change(Versions(was.record, flipped.record, now))
    if clashed:
        raise SwodesError("What that action changed is no longer as it left it. Edit it by hand.")
    return record


def _in_the_way(later: Event) -> SwodesError:
    return SwodesError(
        f"A later action by {_maker(later)} builds on it ({later.label}). Undo that one first."
    )


def _maker(event: Event) -> str:
    return "the GM" if event.who == GM.name else event.who


def _needs_earlier(edits: Sequence[Edit], event: Event) -> SwodesError:
    """Returns the refusal of a redo, naming the earlier edit that has been undone or redone beneath it."""
    earlier = [edit.event for edit in reversed(edits) if edit.event.number < event.number]
    undone = [other for other in earlier if other.status == "undone"]
    for other in undone:
        if event not in replay(edits, {event.number, other.number}).clashing:
            return SwodesError(f"{_NOT_AS_IT_WAS} ({other.label}).")
    for other in earlier:
        if other.status == "done" and event not in replay(edits, {event.number, other.number}).clashing:
            return SwodesError(
                f"An action by {_maker(other)} is in its way ({other.label}). Undo that one first."
            )
    return SwodesError(f"{_NOT_AS_IT_WAS} ({undone[0].label})." if undone else f"{_NOT_AS_IT_WAS}.")


def _completed(
    state: State, store: Store, changes: Sequence[Change], events: Sequence[Event]
) -> list[Change]:
    """Returns the changes with those that they bring to seats. It refuses any that break a reference."""
    seats = reseat(state, store, changes, events)
    complete = [change for change in (*changes, *seats) if change.before != change.after]
    for broken in broken_references(state.with_changes(complete)):
        if broken not in broken_references(state):
            raise SwodesError(f"That would leave {broken}. Undo and redo the actions in their order.")
    return complete


def _tell_players(state: State, events: Sequence[Event]) -> Iterator[Change]:
    """Tells players of their undone edits. A roll needs no word, as it leaves the log for all to see."""
    seats = {seat.name: seat for seat in state.all(Seat).values()}
    for event in events:
        kinds = {change.kind for change in event.changes if not (change.after or {}).get("secret")}
        if (seat := seats.get(event.who)) and Member.KIND in kinds and Entry.KIND not in kinds:
            key = (UndoneEdit.KIND, str(event.number))
            edited = (change.id for change in event.changes if change.kind == Member.KIND)
            if any(map(seat.runs, edited)):
                yield Change(*key, state.stored(*key), to_plain(UndoneEdit(seat.id, event.label)))
