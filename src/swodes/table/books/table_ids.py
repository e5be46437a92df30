"""Gives a book's rollable tables their ids. A pin hangs on an id, so it outlasts each new reading."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from itertools import count

from swodes.entries.results import PrintedTable


def tables_by_id(
    book_id: str, tables: Sequence[PrintedTable], earlier: Mapping[str, PrintedTable]
) -> dict[str, PrintedTable]:
    """Returns the tables under their ids. One of the `earlier` keeps its id, wherever it now is."""
    ids: dict[int, str] = {}
    unmatched = dict(earlier)
    for is_same in _EVIDENCE:
        for number, table in enumerate(tables):
            alike = (key for key, old in unmatched.items() if number not in ids and is_same(old, table))
            if key := next(alike, None):
                ids[number] = key
                del unmatched[key]
    used = set(earlier)
    for number, table in enumerate(tables):
        if number not in ids:
            fresh = (_fresh_id(book_id, table, attempt) for attempt in count())
            ids[number] = next(key for key in fresh if key not in used)
            used.add(ids[number])
    return {ids[number]: table for number, table in enumerate(tables)}


def _fresh_id(book_id: str, table: PrintedTable, attempt: int) -> str:
    """It comes from the title, so a table that one edit breaks and the next mends has its id again."""
    return hashlib.sha256(json.dumps([book_id, table.title, attempt]).encode()).hexdigest()[:16]


def _words(table: PrintedTable) -> set[str]:
    return {row.text for row in table.rows}


def _shares_most_rows(old: PrintedTable, new: PrintedTable) -> bool:
    return 2 * len(_words(old) & _words(new)) >= len(_words(old))


# What two readings of one table have in common. The surest is first.
_EVIDENCE: tuple[Callable[[PrintedTable, PrintedTable], bool], ...] = (
    lambda old, new: old.title == new.title and _words(old) == _words(new),
    lambda old, new: _words(old) == _words(new),
    lambda old, new: old.title == new.title and _shares_most_rows(old, new),
    _shares_most_rows,
    lambda old, new: (old.title, old.dice) == (new.title, new.dice),
    lambda old, new: old.title == new.title,
)
