"""Merges a correction of a stat block into a sheet that the GM may have edited since."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from swodes.rules.character import CastMember
from swodes.rules.character_rows import ROW_LISTS, row_name, rows_by_id, rows_with_ids

# A total must go on matching its ledger, so the two are corrected together or not at all.
_LEDGERS = {"skill_points": "ledger", "credits": "credit_ledger"}


def merge_correction(own: CastMember, was: CastMember, now: CastMember) -> tuple[CastMember, list[str]]:
    """`own` with the changes from `was` to `now`, and a warning wherever its own value was kept instead."""
    clashes: list[str] = []
    merged = {}
    for name in (field.name for field in fields(own) if field.name not in _LEDGERS.values()):
        mine, old, new = (getattr(sheet, name) for sheet in (own, was, now))
        label = name.replace("_", " ")
        if old == new:
            continue
        if ledger := _LEDGERS.get(name):
            totals = [(getattr(sheet, name), getattr(sheet, ledger)) for sheet in (own, was, now)]
            merged[name], merged[ledger] = _merge(totals[0], totals[1], totals[2], label, clashes)
        elif name in ROW_LISTS:
            rows = _merge_keyed(rows_by_id(mine), rows_by_id(old), rows_by_id(new), label, clashes)
            merged[name] = rows_with_ids(rows)
        else:
            merged[name] = _merge(mine, old, new, label, clashes)
    warning = "Check {}: the book was corrected there, but the sheet had its own value, which was kept."
    return replace(own, **merged), [warning.format(label) for label in dict.fromkeys(clashes)]


def _merge(own: Any, was: Any, now: Any, label: str, clashes: list[str]) -> Any:
    if now in (was, own):
        return own
    if own == was:
        return now
    if all(isinstance(each, Mapping) for each in (own, was, now)):
        return _merge_keyed(own, was, now, label, clashes)
    if all(map(is_dataclass, (own, was, now))):
        parts = {
            field.name: _merge(
                getattr(own, field.name), getattr(was, field.name), getattr(now, field.name), label, clashes
            )
            for field in fields(own)
        }
        return replace(own, **parts)
    if all(isinstance(each, str) for each in (own, was, now)) and was.count("\n") == now.count("\n"):
        changed = {old: new for old, new in zip(was.split("\n"), now.split("\n"), strict=True) if old != new}
        if all(own.split("\n").count(old) == was.split("\n").count(old) == 1 for old in changed):
            return "\n".join(changed.get(line, line) for line in own.split("\n"))
    clashes.append(label)
    return own


def _merge_keyed(
    own: Mapping[str, Any], was: Mapping[str, Any], now: Mapping[str, Any], label: str, clashes: list[str]
) -> dict[str, Any]:
    """A missing key counts as None, so that rows are added and removed like any other change."""
    merged = {}
    for key in {**own, **now}:
        row: Any = own.get(key, now.get(key))
        name = row_name(row) if is_dataclass(row) and not isinstance(row, type) else key  # type: ignore[arg-type]
        merged[key] = _merge(own.get(key), was.get(key), now.get(key), f"{label} ({name})", clashes)
    return {key: value for key, value in merged.items() if value is not None}
