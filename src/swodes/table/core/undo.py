"""The changes that undo or redo an event. A sheet changes field by field, so later edits to it are kept."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from swodes.rules.character_rows import ROW_LISTS, plain_rows_by_id
from swodes.rules.errors import SwodesError
from swodes.table.core.line_merge import merge_lines
from swodes.table.core.log import Entry
from swodes.table.core.member import Member
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, Change, State, players_too
from swodes.table.core.storage.serialisation import to_plain
from swodes.table.core.storage.store import Event

_FREE_TEXT = ("notes", "story", "text", "description")


@dataclass(frozen=True)
class UndoneEdit:
    """Tells a player that the GM has undone an edit of hers. It is kept under the event's number."""

    KIND: ClassVar[str] = "undone edit"
    seat: str
    label: str


class _Conflict(Exception):
    pass


def reverse_changes(state: State, events: Sequence[Event], *, alone: bool) -> list[Change]:
    """Take back the events, given newest first. One taken back `alone` must not overwrite a later one."""
    records: dict[tuple[str, str], Any] = {}
    for event in events:
        for kind, record_id, before, after in event.changes:
            now = records.get((kind, record_id), state.stored(kind, record_id))
            try:
                is_edit = kind == Member.KIND and before and after and now
                records[kind, record_id] = _merge(after, before, now, force=not alone) if is_edit else before
            except _Conflict:
                raise SwodesError(
                    "A later edit builds on it, in the same field. Undo that one first."
                ) from None
    changes = [Change(*key, state.stored(*key), plain) for key, plain in records.items()]
    return [*changes, *_tell_players(state, events)]


def repeat_changes(state: State, event: Event) -> list[Change]:
    """Make an undone event's changes again, if what it changed is as it was then."""
    changes = []
    for kind, record_id, before, after in event.changes:
        now = state.stored(kind, record_id)
        try:
            if now != before and not (kind == Member.KIND and before and after and now):
                raise _Conflict
            changes.append(Change(kind, record_id, now, _merge(before, after, now, force=False)))
        except _Conflict:
            raise SwodesError(
                "That cannot be redone as things stand. Redo the actions before it first."
            ) from None
    if told := state.stored(UndoneEdit.KIND, str(event.number)):
        changes.append(Change(UndoneEdit.KIND, str(event.number), told, None))
    return changes


@players_too
def dismiss_undone_edits(act: Action) -> None:
    act.undoable = False
    for edit_id, edit in act.all(UndoneEdit).items():
        if edit.seat == act.seat.id:
            act.delete(UndoneEdit, edit_id)


def _tell_players(state: State, events: Sequence[Event]) -> Iterator[Change]:
    """A roll that is undone leaves the log for all to see. An edit would vanish unnoticed."""
    seats = {seat.name: seat for seat in state.all(Seat).values()}
    for event in events:
        kinds = {change.kind for change in event.changes if not (change.after or {}).get("secret")}
        if (seat := seats.get(event.who)) and Member.KIND in kinds and Entry.KIND not in kinds:
            key = (UndoneEdit.KIND, str(event.number))
            edited = (change.id for change in event.changes if change.kind == Member.KIND)
            if any(map(seat.runs, edited)):
                yield Change(*key, state.stored(*key), to_plain(UndoneEdit(seat.id, event.label)))


def _merge(old: Any, new: Any, now: Any, *, force: bool, name: str = "") -> Any:
    """`now` with the change from `old` to `new` made in it. None is a field left at its default."""
    if now == old:
        return new
    if old == new:
        return now
    if name in ROW_LISTS and all(isinstance(row, dict) for rows in (old, new, now) for row in rows or ()):
        rows = _merge_fields(*(plain_rows_by_id(rows or ()) for rows in (old, new, now)), force=force)
        return list(rows.values()) or None
    if all(isinstance(value, dict) for value in (old, new, now)):
        return _merge_fields(old, new, now, force=force)
    if name in _FREE_TEXT:
        return merge_lines(old or "", new or "", now or "") or None
    if not force:
        raise _Conflict
    return new


def _merge_fields(
    old: Mapping[str, Any], new: Mapping[str, Any], now: Mapping[str, Any], *, force: bool
) -> dict[str, Any]:
    keys = list(now)
    for place, key in enumerate(new):
        if key not in now:  # a row that comes back takes its old place
            keys.insert(place, key)
    keys += old.keys() - keys  # gone on both sides, which is a conflict too
    merged = {key: _merge(old.get(key), new.get(key), now.get(key), force=force, name=key) for key in keys}
    return {key: value for key, value in merged.items() if value is not None}
