"""Gives a campaign's space back to the disk, in steps that need little room and let rolls through."""

import asyncio
import contextlib
import functools
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence

from swodes.rules.limits import MB
from swodes.table.core.storage.errors import StorageError
from swodes.table.core.storage.rows import with_checksum
from swodes.table.core.storage.store import FIXED_UP_TO, Event, Store
from swodes.table.core.storage.stored_files import PAUSE

_LONGEST_RUN = 0.015  # seconds of steps with no pause
_BATCH_BYTES = 100_000  # of events


async def compact(store: Store) -> None:
    """Drops removed files and every earlier state of a record, and shrinks the file. Undo starts afresh.

    Each event keeps the changes that still stand, so replaying the events still gives the records.
    """
    await _run_with_pauses(_compacting(store))


async def shrink_if_worthwhile(store: Store) -> None:
    """Gives back the space of dropped files, such as a book that was refused."""
    with contextlib.suppress(StorageError):
        if store.free_size() > MB and store.db.shrinks_in_steps:
            await _run_with_pauses(store.db.shrinking())


def allow_shrinking(store: Store) -> None:
    """Rebuilds a file of an older swodes, if there is room. That takes long, so call it before play."""
    with contextlib.suppress(StorageError):
        if not store.db.shrinks_in_steps:
            store.db.rebuild()


async def _run_with_pauses(steps: Iterator[None]) -> None:
    resumed = time.monotonic()
    for _ in steps:
        if time.monotonic() - resumed > _LONGEST_RUN:
            await asyncio.sleep(PAUSE)
            resumed = time.monotonic()


def _compacting(store: Store) -> Iterator[None]:
    last = max((event.number for event in store.events(most=1)), default=0)
    store.set(FIXED_UP_TO, str(last))
    for file in list(store.files.sizes):
        # An action since the start can still be undone, and may need the file.
        if not (store.files.is_needed(file) or store.events("number > ? AND instr(body, ?)", last, file)):
            store.files.drop([file])
        yield
    yield from store.db.shrinking()
    yield from _dropping_earlier_states(store, last)
    yield from store.db.shrinking()


def _dropping_earlier_states(store: Store, last: int) -> Iterator[None]:
    """Rewrites the oldest events first, so that the events give the records after every step."""
    last_changed: dict[tuple[str, str], int] = {}
    for events in _batches(store, last):
        last_changed |= {(one.kind, one.id): event.number for event in events for one in event.changes}
        yield
    for events in _batches(store, last):
        if rows := [row for event in events if (row := _shortened(event, last_changed))]:
            store.memory.write(functools.partial(_write_bodies, rows))
        yield


def _batches(store: Store, last: int) -> Iterator[list[Event]]:
    """Yields the events up to `last`, oldest first, a few at a time."""
    query = "SELECT number, length(body) FROM events WHERE number > ? AND number <= ? ORDER BY 1 LIMIT 200"
    done = 0
    while lengths := store.memory.rows(query, done, last):
        start, size = done, 0
        for number, length in lengths:
            done, size = number, size + length
            if size > _BATCH_BYTES:
                break
        yield store.events("number > ? AND number <= ?", start, done)[::-1]


def _shortened(event: Event, last_changed: Mapping[tuple[str, str], int]) -> tuple[str, int, int] | None:
    standing = [
        change._replace(before=None)
        for change in event.changes
        if change.after is not None and last_changed[change.kind, change.id] == event.number
    ]
    if standing == event.changes:
        return None
    return *with_checksum([event.who, event.label, standing, event.reply]), event.number


def _write_bodies(rows: Sequence[tuple[str, int, int]], sql: sqlite3.Connection) -> None:
    sql.executemany("UPDATE events SET body = ?, crc = ? WHERE number = ?", rows)
