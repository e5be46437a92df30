"""The one three-way merge: it makes a change to a sheet or a note that someone else has changed since.

It works on records as a campaign stores them, where None is a field at its default or a missing row.
Undo, a book's corrections and the editor differ only in how they settle a clash.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from swodes.rules.character_rows import ROW_LISTS, plain_row_name, plain_rows_by_id
from swodes.table.core.line_merge import edits_overlap, merge_lines

_FREE_TEXT = ("notes", "story", "text", "description")
# A total must go on matching its ledger, so the two change together or not at all.
_LEDGERS = {"skill_points": "ledger", "credits": "credit_ledger"}


@dataclass(frozen=True)
class Versions:
    """Three versions of a value: a change from `old` to `new` is to be made in `now`."""

    old: Any
    new: Any
    now: Any
    path: tuple[str, ...] = ()  # the names of the fields and rows that lead to the value

    @property
    def is_free_text(self) -> bool:
        """Whether it may run to many lines. The notes of an item are a single line."""
        is_item_note = self._name == "notes" and self._is_in_a_row
        return self._name in _FREE_TEXT and not is_item_note and self.all_are(str | None)

    @property
    def is_list_of_rows(self) -> bool:
        """Whether it is one of a sheet's lists. The `skills` of a piece of gear are only names."""
        return self._name in ROW_LISTS and not self._is_in_a_row and self.all_are(list | None)

    @property
    def _name(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def _is_in_a_row(self) -> bool:
        return any(name in ROW_LISTS for name in self.path[:-1])

    @property
    def texts(self) -> tuple[str, str, str]:
        return self.old or "", self.new or "", self.now or ""

    def all_are(self, kind: Any) -> bool:
        return all(isinstance(value, kind) for value in (self.old, self.new, self.now))

    def each(self, part_of: Callable[[Any], Any], *names: str) -> "Versions":
        """Returns the same part of all three versions, which `names` lead to."""
        return Versions(part_of(self.old), part_of(self.new), part_of(self.now), (*self.path, *names))


# It is given a value that both sides have changed, even in the same way, and returns the one to keep.
Settle = Callable[[Versions], Any]


def merge(versions: Versions, settle: Settle) -> Any:
    """Returns `now` with the change made in it: field by field, row by row and line by line."""
    if versions.old == versions.new:
        return versions.now
    if versions.old == versions.now:
        return versions.new
    if versions.all_are(dict):
        return _merge_fields(versions, settle)
    if versions.is_list_of_rows:
        return _merge_rows(versions, settle)
    if versions.is_free_text and not edits_overlap(*versions.texts):
        return keep_both(versions)
    return settle(versions)


def keep_both(clash: Versions) -> Any:
    """Settles a clash in a free text by keeping the lines of both sides. Elsewhere the change wins."""
    return merge_lines(*clash.texts) or None if clash.is_free_text else clash.new


def _merge_fields(versions: Versions, settle: Settle) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for name in {**versions.now, **versions.new, **versions.old}:
        if name in _LEDGERS or name in _LEDGERS.values():
            continue
        merged[name] = merge(_field(versions, name), settle)
    for total, ledger in _LEDGERS.items():
        merged[total], merged[ledger] = merge(_account(versions, total, ledger), settle)
    return {name: value for name, value in merged.items() if value is not None}


def _field(versions: Versions, name: str) -> Versions:
    return versions.each(lambda fields: fields.get(name), name)


def _account(versions: Versions, total: str, ledger: str) -> Versions:
    return versions.each(lambda fields: (fields.get(total), fields.get(ledger)), total)


def _merge_rows(versions: Versions, settle: Settle) -> list[Any] | None:
    rows, merged = versions.each(lambda listed: plain_rows_by_id(listed or ())), []
    for row_id in _row_order(rows.now, rows.new, rows.old):
        row = _field(rows, row_id)
        name = plain_row_name(row.now or row.new or row.old)
        merged.append(merge(replace(row, path=(*rows.path, name)), settle))
    return [row for row in merged if row is not None] or None


def _row_order(now: Mapping[str, Any], new: Mapping[str, Any], old: Mapping[str, Any]) -> list[str]:
    """Returns every row's identity. A row that the change adds goes before the row that follows it there."""
    order, place = list(now), len(now)
    for row_id in reversed(list(new)):
        if row_id in now:
            place = order.index(row_id)
        else:
            order.insert(place, row_id)
    return [*order, *(row_id for row_id in old if row_id not in now and row_id not in new)]
