"""Editing a sheet one field at a time, so that two people editing it both keep their changes."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from swodes.files.character_data import from_dict, to_dict
from swodes.rules import advancement
from swodes.rules.character import Ability, CastMember, Character, Skill, Vehicle, Weapon
from swodes.rules.character_rows import Row, row_name, rows_by_id, rows_with_ids
from swodes.rules.credits import add_credits
from swodes.rules.dice import DiceCode
from swodes.rules.errors import OutOfDate, SwodesError, quoted
from swodes.rules.gear import ITEM_LISTS
from swodes.table.core.line_merge import merge_lines
from swodes.table.core.state import Action, Forbidden, players_too
from swodes.table.members.sheet_fields import (
    GM_ONLY,
    GM_ONLY_IN_ROWS,
    LISTS,
    Field,
    fields_of,
    format_value,
    keyed_fields,
    parse_value,
)
from swodes.table.members.sheet_lines import described_row, new_row, renamed_row

MOST_ROWS = 200

# The field that holds the D6 code from which each number came.
_SOURCES = dict.fromkeys(("level", "damage", "physical", "energy"), "source") | {"shields": "shields_source"}


@dataclass(frozen=True)
class FieldPath:
    """A field, or a row of a list, on a sheet: `move`, `statistics.strength`, `weapons.0.damage`.

    `row` is a row's identity. Without it, the row is found by `item`, its name as the editor saw it.
    """

    path: str
    item: str = ""
    row: str = ""


@players_too
def edit_field(act: Action, member_id: str, place: FieldPath, text: str, was: str | None = None) -> None:
    """`was` is what the editor saw there. If someone has changed it since, their change is not lost."""
    part, _, rest = place.path.partition(".")
    sheet = _editable(act, member_id, part)
    if part in LISTS[type(sheet)]:
        rows = rows_by_id(getattr(sheet, part))
        row_id = _find_row(rows, place)
        row, field = rows[row_id], _field(fields_of(rows[row_id]), rest.partition(".")[2])
        if field.name in GM_ONLY_IN_ROWS and not act.seat.gm:
            raise Forbidden("Only the GM can change that.")
        changed = _edited_row(sheet, part, row, field, text, was)
        edited = _with(sheet, part, rows_with_ids({**rows, row_id: _own_cost(act, changed, row)}))
        what, before, after = f"{row_name(row)} {field.label.lower()}", _figures(row), _figures(changed)
    elif part in keyed_fields(sheet):
        field = _field(keyed_fields(sheet)[part], rest)
        edited = _with_key(sheet, part, rest, _value(field, getattr(sheet, part).get(rest), text, was))
        what, before, after = field.label.lower(), [], []
    else:
        field = _field(fields_of(sheet), place.path)
        edited = _edited(sheet, field, text, was)
        what, before, after = field.label.lower(), _figures(sheet), _figures(edited)
    _save(act, member_id, edited, what)
    if before != after:
        _tell_gm(act, f"sets {sheet.name}'s {what} to {quoted(text)}")


@players_too
def add_row(act: Action, member_id: str, part: str, line: str) -> None:
    """`line` is a name, or a name and its figures as a book prints them."""
    sheet = _editable(act, member_id, part)
    if isinstance(sheet, Vehicle) and part == "details":
        name = parse_value(Field("name", "name"), line)
        _save(act, member_id, _with_key(sheet, part, name, sheet.details.get(name, "")), name)
        return
    if part not in LISTS[type(sheet)]:
        raise SwodesError(f"{sheet.name} has no room for that.")
    row = _own_cost(act, new_row(sheet, part, line), None)
    part = ITEM_LISTS.get(type(row), part)
    rows = rows_by_id(getattr(sheet, part))
    if isinstance(row, Skill) and any(row.name == other.name for other in rows.values()):
        raise SwodesError(f"{sheet.name} has {row.name} already.")
    _save(
        act, member_id, _with(sheet, part, rows_with_ids({**rows, act.new_id(): row})), f"new {row_name(row)}"
    )
    if row_name(row) != " ".join(line.split()) and not isinstance(row, Ability):
        _tell_gm(act, f"gives {sheet.name} {quoted(line, 120)}")


@players_too
def remove_row(act: Action, member_id: str, place: FieldPath) -> None:
    part = place.path.partition(".")[0]
    sheet = _editable(act, member_id, part)
    rows = rows_by_id(getattr(sheet, part) if part in LISTS[type(sheet)] else ())
    row = rows.pop(_find_row(rows, place))
    _save(act, member_id, _with(sheet, part, rows_with_ids(rows)), f"removed {row_name(row)}")


def put_valid_sheet(act: Action, member_id: str, sheet: CastMember) -> None:
    """Store a sheet, unless a list has grown too long or its exported file could not be read back."""
    was = act.member(member_id).sheet
    for part in LISTS[type(sheet)]:
        if len(getattr(sheet, part)) > max(MOST_ROWS, len(getattr(was, part))):
            raise SwodesError(f"{sheet.name} has no room for that: the limit is {MOST_ROWS} in a list.")
    from_dict(to_dict(sheet))
    act.put_sheet(member_id, sheet)


def _editable(act: Action, member_id: str, part: str) -> CastMember:
    act.must_run(member_id)
    if part in GM_ONLY and not act.seat.gm:
        raise Forbidden("Only the GM can change that. To raise a skill, spend points on it.")
    return act.member(member_id).sheet


def _save(act: Action, member_id: str, sheet: CastMember, what: str) -> None:
    put_valid_sheet(act, member_id, sheet)
    act.label = f"Edited {sheet.name}: {what}"


def _tell_gm(act: Action, doing: str) -> None:
    """A player may change the numbers of their own equipment, but not unnoticed."""
    if not act.seat.gm:
        act.log(f"{act.seat.name} {doing}.", secret=True)


def _figures(record: object) -> list[object]:
    """The values on a sheet or a row that can change a roll."""
    fields = (field for field in fields_of(record) if field.name != "stowed")
    return [
        getattr(record, one.name)
        for one in fields
        if one.name == "scale" or one.kind not in ("name", "text", "long")
    ]


def _own_cost(act: Action, row: Row, was: Row | None) -> Row:
    """A player's typed line sets no cost, since that is what the item sells for."""
    if act.seat.gm or not hasattr(row, "cost"):
        return row
    priced: Row = _with(row, "cost", getattr(was, "cost", None))
    return priced


def _with(record: Any, name: str, value: object) -> Any:
    return replace(record, **{name: value})


def _with_key(sheet: CastMember, part: str, key: str, value: Any) -> CastMember:
    if isinstance(sheet, Character) and value is not None:
        return advancement.with_statistic(sheet, key, value)
    table = {**getattr(sheet, part), key: value}
    changed: CastMember = _with(sheet, part, {name: held for name, held in table.items() if held is not None})
    return changed


def _field(fields: list[Field], name: str) -> Field:
    for field in fields:
        if field.name == name:
            return field
    raise OutOfDate(f"The sheet has no field {quoted(name)}.")


def _find_row(rows: Mapping[str, Row], place: FieldPath) -> str:
    if place.row:
        found = [place.row] if place.row in rows else []
    else:
        named = {rank: key for rank, key in enumerate(rows) if row_name(rows[key]).strip() == place.item}
        found = [key for rank, key in named.items() if [str(rank)] == place.path.split(".")[1:2]]
        found = found or list(named.values())
    if not found:
        gone = "removed" if place.row else "removed or renamed"
        raise SwodesError(
            f"{quoted(place.item) if place.item else 'That'} has just been {gone} by someone else."
        )
    return found[0]


def _edited_row(sheet: CastMember, part: str, row: Row, field: Field, text: str, was: str | None) -> Row:
    described = None
    if field.kind == "name" and text != row_name(row):
        described = renamed_row(sheet, part, row, text)
    elif field.kind != "name":
        try:
            parse_value(field, text)
        except SwodesError:
            if not (described := described_row(sheet, part, row, field, text)):
                raise
    if described is None:
        edited: Row = _edited(row, field, text, was)
        return edited
    if described != row and not _saw(field, getattr(row, field.name), was):
        raise _overtaken(field, getattr(row, field.name))
    return described


def _edited(record: Any, field: Field, text: str, was: str | None) -> Any:
    old = getattr(record, field.name)
    value = _value(field, old, text, was)
    if field.kind == "rolls":  # a roll that stays the same keeps the book's words for it
        value = tuple(next((one for one in old if replace(one, text="") == new), new) for new in value)
    if isinstance(record, Weapon) and field.name == "damage" and (code := _dice_code(text)):
        return replace(record, damage=value, source=str(code))
    if value == old:
        return record
    if field.name == "skill_points":
        return advancement.award(record, value - old, "Set by the GM")
    if field.name == "credits":
        return add_credits(record, value - old, "Set by the GM")
    if field.name == "adds_strength":
        return _with_strength(record, adds=value)
    stale = _SOURCES.get(field.name)
    return _with(_with(record, stale, "") if stale else record, field.name, value)


def _with_strength(weapon: Weapon, *, adds: bool) -> Weapon:
    """Damage that came from a dice code is converted again: 3D is the level 6, but STR+3D is +11."""
    code = _dice_code(weapon.source)
    if code and weapon.damage in (code.level, code.bonus):
        weapon = replace(weapon, damage=code.bonus if adds else code.level)
    return replace(weapon, adds_strength=adds)


def _dice_code(text: str) -> DiceCode | None:
    with suppress(SwodesError):
        code = DiceCode.parse(text.upper().removeprefix("STR"))
        return None if code.negative else code
    return None


def _value(field: Field, held: Any, text: str, was: str | None) -> Any:
    value = parse_value(field, text)
    if value == held or _saw(field, held, was):
        return value
    if field.kind == "long":
        return merge_lines(was or "", text, held.strip())
    raise _overtaken(field, held)


def _saw(field: Field, held: object, was: str | None) -> bool:
    """Whether the editor saw the present value. It may have been as they typed it, such as 3D for 6."""
    if was is None or was.split() == format_value(field, held).split():
        return True
    with suppress(SwodesError):
        return bool(parse_value(field, was) == held)
    return False


def _overtaken(field: Field, held: object) -> SwodesError:
    now = quoted(format_value(field, held))
    return SwodesError(f"Someone has just changed {field.label.lower()} to {now}, so yours was not saved.")
