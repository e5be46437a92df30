"""Mends the figures of a sheet that an older swodes misread from its book."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from swodes.rules.character import CastMember
from swodes.rules.character_rows import row_name
from swodes.table.books.merge import merge_correction
from swodes.table.core.member import Member

_FIGURES = ("statistics", "hull", "maneuverability", "shields", "ranges", "statistic_total")
_ROW_FIGURES: Mapping[str, tuple[str, ...]] = {
    "skills": ("level",),
    "crew_skills": ("level",),
    "sensors": ("bonus",),
    "armour": ("physical", "energy", "dexterity"),
    "weapons": ("damage", "adds_strength", "stun", "stun_adds_strength", "blast", "bonus", "fire_control"),
}
_MENDED = "Check {}: an older swodes read the book differently there, and the sheet now follows the book."
_LEFT = "Check {}: an older swodes read the book differently there. The sheet was left as it is."


def with_figures_mended(member: Member, was: CastMember, now: CastMember) -> Member:
    """Returns the member with the figures that were read as `was` and are read as `now`, marked to check.

    A figure that has been edited stays. So does every figure of one of the party, who is only marked.
    """
    mended = merge_correction(member.sheet, was, _with_figures_of(was, now))[0]
    changed = ", ".join(_changed_parts(member.sheet, mended))
    if not changed:
        return member
    problems = tuple(dict.fromkeys((*member.problems, (_LEFT if member.party else _MENDED).format(changed))))
    sheet: dict[str, Any] = {} if member.party else {member.kind: mended}
    return replace(member, problems=problems, **sheet)


def _with_figures_of(was: CastMember, now: CastMember) -> CastMember:
    """Returns `was` with each figure that `now` gives. Rows are matched by name, and no row comes or goes."""
    changes: dict[str, Any] = {}
    for field in fields(was):
        old, new = getattr(was, field.name), getattr(now, field.name)
        if field.name in _FIGURES and new is not None:
            changes[field.name] = {**old, **new} if isinstance(new, Mapping) else new
        elif field.name in _ROW_FIGURES:
            changes[field.name] = tuple(_row_with_figures(row, new, _ROW_FIGURES[field.name]) for row in old)
    return replace(was, **changes)


def _row_with_figures(row: Any, new_rows: tuple[Any, ...], names: tuple[str, ...]) -> Any:
    namesakes = [other for other in new_rows if row_name(other).casefold() == row_name(row).casefold()]
    if len(namesakes) != 1:
        return row
    return replace(row, **{name: getattr(namesakes[0], name) for name in names})


def _changed_parts(own: CastMember, mended: CastMember) -> list[str]:
    parts = []
    for field in fields(own):
        old, new = getattr(own, field.name), getattr(mended, field.name)
        if field.name in _ROW_FIGURES:
            parts += [row_name(row) for row in new if row not in old]
        elif isinstance(new, Mapping) and field.name in _FIGURES:
            parts += [name for name in new if old.get(name) != new[name]]
        elif old != new:
            parts.append(field.name.replace("_", " "))
    return parts
