"""Editing a sheet one field at a time, so that two people editing it both keep their changes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from swodes.files.character_data import from_dict, to_dict
from swodes.rules import advancement, skills
from swodes.rules.character import (
    STATISTICS,
    Ability,
    Armour,
    CastMember,
    Character,
    Gear,
    Sensor,
    Skill,
    Species,
    Vehicle,
    Weapon,
)
from swodes.rules.checks import usual
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.weapons import weapon_skill_and_type
from swodes.table.commands.sheet_fields import FIELDS, GM_ONLY, LISTS, Field, parsed, spelt
from swodes.table.state import Action, Forbidden, players_too

_MOST_ITEMS = 200
_SOURCES = dict.fromkeys(("level", "damage", "physical", "energy"), "source") | {"shields": "shields_source"}


@dataclass(frozen=True)
class FieldPath:
    """A field, or a row of a list, on a sheet: `move`, `statistics.strength`, `weapons.0.damage`.

    `item` is the row's name as the editor saw it, which finds the row if others have come or gone.
    """

    path: str
    item: str = ""


def keyed_fields(sheet: CastMember) -> dict[str, list[Field]]:
    """The fields of the sheet's tables, by table."""
    if isinstance(sheet, Character):
        return {"statistics": [Field(name, "level", optional=True) for name in STATISTICS]}
    if isinstance(sheet, Species):
        return {"ranges": [Field(name, "range", optional=True) for name in STATISTICS]}
    return {"details": [Field(name, "text", optional=True) for name in sheet.details]}


@players_too
def edit_field(act: Action, member_id: str, spot: FieldPath, text: str, was: str | None = None) -> None:
    """`was` is what the editor saw there. If someone has changed it since, their change is not lost."""
    part, _, rest = spot.path.partition(".")
    sheet = _editable(act, member_id, part)
    held: Any = getattr(sheet, part, None)
    if part in LISTS[type(sheet)]:
        rank = _rank(held, spot)
        field = _field(FIELDS[type(held[rank])], rest.partition(".")[2])
        row = _changed(held[rank], field, text, was)
        edited = _with(sheet, part, (*held[:rank], row, *held[rank + 1 :]))
    elif part in keyed_fields(sheet):
        field = _field(keyed_fields(sheet)[part], rest)
        table = {**held, rest: _value(field, held.get(rest), text, was)}
        edited = _with(sheet, part, {key: value for key, value in table.items() if value is not None})
    else:
        field = _field(FIELDS[type(sheet)], spot.path)
        edited = _changed(sheet, field, text, was)
    _save(act, member_id, edited, f"{spot.item} {field.label.lower()}".strip())


@players_too
def add_row(act: Action, member_id: str, part: str, name: str) -> None:
    sheet, name = _editable(act, member_id, part), parsed(Field("name", "name"), name)
    if isinstance(sheet, Vehicle) and part == "details":
        _save(
            act, member_id, replace(sheet, details={**sheet.details, name: sheet.details.get(name, "")}), name
        )
        return
    if part not in LISTS[type(sheet)] or len(getattr(sheet, part)) >= _MOST_ITEMS:
        raise SwodesError(f"{sheet.name} has no room for that.")
    row, rows = _new_row(sheet, part, name), getattr(sheet, part)
    if isinstance(row, Skill) and any(row.name == other.name for other in rows):
        raise SwodesError(f"{sheet.name} has {row.name} already.")
    _save(act, member_id, _with(sheet, part, (*rows, row)), f"new {name}")


@players_too
def remove_row(act: Action, member_id: str, spot: FieldPath) -> None:
    part = spot.path.partition(".")[0]
    sheet = _editable(act, member_id, part)
    rows = getattr(sheet, part) if part in LISTS[type(sheet)] else ()
    rank = _rank(rows, spot)
    _save(act, member_id, _with(sheet, part, (*rows[:rank], *rows[rank + 1 :])), f"removed {spot.item}")


def row_name(row: Any) -> str:
    name: str = row.mode if isinstance(row, Sensor) else row.name
    return name


def _editable(act: Action, member_id: str, part: str) -> CastMember:
    act.must_run(member_id)
    if part in GM_ONLY and not act.seat.gm:
        raise Forbidden("Only the GM can change that. To raise a skill, spend points on it.")
    return act.member(member_id).sheet


def _save(act: Action, member_id: str, sheet: CastMember, what: str) -> None:
    from_dict(to_dict(sheet))  # whatever the table holds, its exported file can be read back
    act.put_sheet(member_id, sheet)
    act.label = f"Edited {sheet.name}: {what}"


def _with(record: Any, name: str, value: object) -> Any:
    return replace(record, **{name: value})


def _field(fields: list[Field], name: str) -> Field:
    for field in fields:
        if field.name == name:
            return field
    raise SwodesError(f"The sheet has no field {quoted(name)}. Reload the page.")


def _rank(rows: tuple[Any, ...], spot: FieldPath) -> int:
    ranks = [rank for rank, row in enumerate(rows) if row_name(row).strip() == spot.item]
    if not ranks:
        raise SwodesError(f"{quoted(spot.item)} has just been removed or renamed by someone else.")
    return next((rank for rank in ranks if [str(rank)] == spot.path.split(".")[1:2]), ranks[0])


def _changed(record: Any, field: Field, text: str, was: str | None) -> Any:
    old = getattr(record, field.name)
    if field.name == "damage" and record.adds_strength:
        field = replace(field, kind="bonus")  # which matters when a dice code is typed
        was = was and spelt(field, parsed(field, was))
    value = _value(field, old, text, was)
    if value == old:
        return record
    if field.name == "skill_points":
        return advancement.award(record, value - old, "Set by the GM")
    # The D6 code that the number came from is no longer true of it.
    stale = _SOURCES.get(field.name)
    return _with(_with(record, stale, "") if stale else record, field.name, value)


def _value(field: Field, held: object, text: str, was: str | None) -> Any:
    value, now = parsed(field, text), spelt(field, held)
    if was is None or was.split() == now.split() or value == held:
        return value
    if field.kind == "long":
        return _merged_lines(was, text, now)
    raise SwodesError(
        f"Someone has just changed {field.label.lower()} to {quoted(now)}, so yours was not saved."
    )


def _merged_lines(was: str, mine: str, theirs: str) -> str:
    """Their text, without the lines that I took out and with those that I put in."""
    before, own, merged = (text.split("\n") if text else [] for text in (was, mine, theirs))
    dropped, known = set(before) - set(own), {*before, *merged}
    merged = [line for line in merged if line not in dropped]
    at = 0 if before else len(merged)
    for line in own:
        if line not in known:
            merged.insert(at, line)
            at += 1
        elif line in merged[at:]:
            at = merged.index(line, at) + 1
    return "\n".join(merged)


def _new_row(sheet: CastMember, part: str, name: str) -> object:
    if isinstance(sheet, Character) and part == "skills":
        skill = advancement.skill_to_raise(sheet, name)
        return (
            replace(skill, level=max(skill.level, advancement.FIRST_LEVEL)) if not skill.statistic else skill
        )
    rows: Mapping[str, object] = {
        "crew_skills": usual(skills.canonical(name)) or Skill(skills.tidy(name), 0),
        "weapons": Weapon(name, damage_type="energy" if weapon_skill_and_type(name)[1] else "physical"),
        "armour": Armour(name),
        "gear": Gear(name),
        "abilities": Ability(name),
        "sensors": Sensor(name, "", 0),
    }
    return rows[part]
