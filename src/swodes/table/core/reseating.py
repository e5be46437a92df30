"""Keeps the seats in step with an undo or a redo that takes a member out of the party, or brings one back.

This is all that undo does to a seat. Who has one, and with what link, is no part of the game's history.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from swodes.table.core.member import Member
from swodes.table.core.seat import Seat
from swodes.table.core.state import Change, State
from swodes.table.core.storage.serialisation import to_plain
from swodes.table.core.storage.store import REDID, UNDID, Event, Store


def reseat(
    state: State, store: Store, changes: Sequence[Change], events: Sequence[Event]
) -> Iterator[Change]:
    """Yields the changes to seats that go with `changes`, which undo or redo `events`, newest first."""
    members = [change for change in changes if change.kind == Member.KIND]
    leaving = {change.id for change in members if _leaves(change)}
    returning = {
        change.id: _places(_departure(store, change.id, events), change.id)
        for change in members
        if _in_party(change.after) and not _in_party(change.before)
    }
    for seat in state.all(Seat).values():
        kept = [member_id for member_id in seat.members if member_id not in leaving]
        regained = [(places[seat.id], one) for one, places in returning.items() if seat.id in places]
        for place, member_id in sorted(regained) if seat.admitted else ():
            kept.insert(place, member_id)
        yield Change(Seat.KIND, seat.id, to_plain(seat), to_plain(replace(seat, members=tuple(kept))))


def _departure(store: Store, member_id: str, events: Sequence[Event]) -> Event | None:
    """Returns the event that took a member out of the party, and that is being reversed."""
    departures = [event for event, change in store.changes_of(Member.KIND, member_id) if _leaves(change)]
    if action := next((event for event in reversed(events) if event in departures), None):
        return next(event for event in departures if event == action or event.label == REDID + action.label)
    return next((event for event in departures if event.label.startswith(UNDID)), None)


def _places(departure: Event | None, member_id: str) -> dict[str, int]:
    """Returns the seats that lost the member in that event, with its place in the list of each."""
    seats = [change for change in departure.changes if change.kind == Seat.KIND] if departure else []
    lists = {seat.id: seat.before.get("members", []) for seat in seats if seat.before}
    return {seat_id: held.index(member_id) for seat_id, held in lists.items() if member_id in held}


def _leaves(change: Change) -> bool:
    return _in_party(change.before) and not _in_party(change.after)


def _in_party(member: Any) -> bool:
    return bool(member and member.get("party"))
