"""An open campaign: it runs commands, stores what they did, and undoes them."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from swodes.rules.errors import SwodesError
from swodes.table.core import undo
from swodes.table.core.feature import Feature
from swodes.table.core.log import Entry
from swodes.table.core.seat import SCREEN, Seat
from swodes.table.core.state import Action, Change, Forbidden, Records, State
from swodes.table.core.storage.serialisation import from_plain
from swodes.table.core.storage.store import REDID, UNDID, Event, Store

P = ParamSpec("P")
T = TypeVar("T")


class Campaign:
    """Use it from one thread at a time. `watchers` are told of each event once it is on the disk."""

    def __init__(
        self, path: Path | None, features: Sequence[Feature], *, rng: random.Random | None = None
    ) -> None:
        self.store = Store(path)
        try:
            last = self.store.events(most=1)
            self.store.files.drop_unfinished()
        except SwodesError:
            self.store.close()
            raise
        self.store.files.kinds_that_need_none = [kind.KIND for one in features for kind in one.need_no_files]
        self.name = path.stem if path else "Campaign"
        self.state = State(self.store.records, self.store, features)
        self.rng = rng or random.SystemRandom()
        self.watchers: list[Callable[[Event], None]] = []
        self._last_read: dict[bool, dict[str, Entry]] = {True: {}, False: {}}  # the GM's log, the players'
        self._number, self._stamp = (last[0].number, last[0].stamp) if last else (0, 0)
        self.opened = self.new_id()  # below the id of all that is made from now on

    def close(self) -> None:
        self.store.close()

    def new_id(self) -> str:
        """From the clock, not a count, so that no gap tells a player of something secret."""
        self._stamp = max(self._stamp + 1, time.time_ns() // 1000)
        return f"{self._stamp:014x}"

    def do(
        self,
        seat: Seat,
        request: str | None,
        command: Callable[Concatenate[Action, P], T],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Run a command as one event. A request seen before gets its first reply, which must be JSON."""
        if not (seat.gm or (seat.admitted and seat != SCREEN and getattr(command, "players_too", False))):
            raise Forbidden("Only the GM can do that.")
        if earlier := self._earlier(seat, request):
            reply: T = earlier.reply
            return reply
        action = Action(self.state, seat, self.rng, self.new_id)
        reply = command(action, *args, **kwargs)
        if changes := action.changes():
            label = action.label or command.__name__.replace("_", " ").capitalize()
            status = "done" if action.undoable else "fixed"
            self._append(seat, request, status, label, changes, reply, built=action.written)
        return reply

    def history(self, most: int = 100, before: int | None = None) -> list[Event]:
        """The actions that can be undone or redone, newest first."""
        return self.store.events("status != 'fixed' AND number < ?", before or self._number + 1, most=most)

    def last_action(self) -> Event | None:
        return next(iter(self.store.events("status = 'done'", most=1)), None)

    def just_undone(self) -> Event | None:
        """Returns the action that was undone, if nothing at all has happened since."""
        newest = next(iter(self.store.events(most=1)), None)
        if not (newest and newest.label.startswith(UNDID)):
            return None
        last = self.last_action()
        undone = self.store.events("status = 'undone' AND number > ?", last.number if last else 0)
        return next((one for one in reversed(undone) if UNDID + one.label == newest.label), None)

    def undo(self, seat: Seat, request: str | None, number: int | None = None, *, alone: bool = False) -> str:
        """Undo an action, the last by default, and all since. `alone` leaves the later ones standing."""
        if earlier := self._gm_request(seat, request):
            return earlier.label
        if number is None:
            number = last.number if (last := self.last_action()) else 0
        events = self.store.events("status = 'done' AND number >= ?", number) if number else []
        if not events or events[-1].number != number:
            raise SwodesError("There is nothing to undo: that action is already undone.")
        if alone:
            events = events[-1:]
            changes = undo.undo_alone(self.state, self.store, events[0])
        else:
            changes = undo.undo_all(self.state, self.store, events)
        label = UNDID + events[-1].label + (f", and {len(events) - 1} since" if events[1:] else "")
        if not changes:  # a refusal here would bar the way to every earlier action
            label += " (nothing had to change)"
        statuses = [("undone", event.number) for event in events]
        self._append(seat, request, "fixed", label, changes, statuses=statuses)
        return label

    def redo(self, seat: Seat, request: str | None, number: int) -> str:
        """Put back an undone action just as it fell, if what it changed is as it was then."""
        if earlier := self._gm_request(seat, request):
            return earlier.label
        events = self.store.events("status = 'undone' AND number = ?", number)
        if not events:
            raise SwodesError("There is nothing to redo: that action already stands.")
        changes, label = undo.redo(self.state, self.store, events[0]), REDID + events[0].label
        self._append(seat, request, "fixed", label, changes, statuses=[("done", number)])
        return label

    def entries(self, *, secret_too: bool, before: str = "", most: int = 30) -> dict[str, Entry]:
        """The log, newest first. Pages take it from `visibility`, never from here."""
        stored = self.store.entries(secret_too=secret_too, before=before, most=most)
        known = self._last_read[secret_too]
        self._last_read[secret_too] = {
            entry_id: known[entry_id] if entry_id in known else from_plain(Entry, plain)
            for entry_id, plain in stored.items()
        }
        return dict(self._last_read[secret_too])

    def replayed(self) -> dict[str, dict[str, Any]]:
        """Every record, the log's included, from the events alone."""
        records: dict[tuple[str, str], Any] = {}
        for event in reversed(self.store.events()):
            records |= {(change.kind, change.id): change.after for change in event.changes}
        kinds: dict[str, dict[str, Any]] = {}
        for (kind, record_id), plain in records.items():
            if plain is not None:
                kinds.setdefault(kind, {})[record_id] = plain
        return kinds

    def snapshot(self) -> dict[str, dict[str, Any]]:
        """Every record as it stands, in the shape of `replayed`."""
        kinds = self.state.plain | {Entry.KIND: self.store.entries(secret_too=True, before="", most=-1)}
        return {kind: dict(records) for kind, records in kinds.items() if records}

    def _gm_request(self, seat: Seat, request: str | None) -> Event | None:
        if not seat.gm:
            raise Forbidden("Only the GM can do that.")
        return self._earlier(seat, request)

    def _earlier(self, seat: Seat, request: str | None) -> Event | None:
        return next(iter(self.store.events("request = ?", f"{seat.id}:{request}")), None) if request else None

    def _append(
        self,
        seat: Seat,
        request: str | None,
        status: str,
        label: str,
        changes: Sequence[Change],
        reply: object = None,
        statuses: Sequence[tuple[str, int]] = (),
        built: Records | None = None,
    ) -> None:
        self.new_id()
        event = Event(self._number + 1, self._stamp, status, seat.name, label, changes, reply)
        self.store.append(event, f"{seat.id}:{request}" if request else None, statuses=statuses)
        self._number += 1
        self.state.apply(changes, built)
        for known in self._last_read.values():
            for change in changes:
                known.pop(change.id, None)
        for watcher in self.watchers:
            watcher(event)
