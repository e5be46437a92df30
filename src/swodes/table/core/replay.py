"""Works out what a sheet or a note becomes when some of its edits are undone or redone out of order.

The record's standing edits are made again, oldest first. So it depends only on which edits stand, and
whatever order they are undone and redone in, the same edits give the same record.
"""

from collections.abc import Sequence, Set
from typing import Any, NamedTuple

from swodes.table.core.merge import Versions, keep_both, merge
from swodes.table.core.storage.store import Event, Store


class Edit(NamedTuple):
    """What one event did to the record."""

    event: Event
    before: Any
    after: Any


class Replayed(NamedTuple):
    record: Any
    clashing: list[Event]  # the actions that change something which is not as they found it


def edits_of(store: Store, kind: str, record_id: str) -> list[Edit]:
    """Returns a record's edits, oldest first, from the first that can be undone or redone."""
    edits: list[Edit] = []
    for event, change in reversed(store.changes_of(kind, record_id)):
        if event.status != "fixed" or (edits and not event.is_undo_or_redo):
            edits.append(Edit(event, change.before, change.after))
    return edits


def replay(edits: Sequence[Edit], flipped: Set[int] = frozenset()) -> Replayed:
    """Makes the standing edits again. The `flipped` events count as undone if they stand, and the reverse."""
    record, clashing = edits[0].before, []
    for event, before, after in edits:
        if event.status == "fixed":  # nobody can undo it, so it gives way
            record = merge(Versions(before, after, record), lambda clash: clash.now)
        elif (event.status == "done") != (event.number in flipped):
            record, clashed = force_change(Versions(before, after, record))
            clashing += [event] if clashed else []
    return Replayed(record, clashing)


def force_change(versions: Versions) -> tuple[Any, bool]:
    """Returns the record with the change made in it whatever is there, and whether anything clashed."""
    clashes: list[Versions] = []

    def settle(clash: Versions) -> Any:
        clashes.append(clash)
        return keep_both(clash)

    return merge(versions, settle), bool(clashes)
