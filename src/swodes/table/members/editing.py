"""Editing a sheet one field at a time, so that two people editing it both keep their changes."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from swodes.files.character_data import from_dict, to_dict
from swodes.rules import advancement
from swodes.rules.character import Ability, Armour, CastMember, Character, Gear, Power, Skill, Vehicle, Weapon
from swodes.rules.character_rows import ROW_LISTS, Row, row_name, rows_by_id, rows_with_ids
from swodes.rules.credits import add_credits
from swodes.rules.dice import DiceCode
from swodes.rules.errors import OutOfDate, SwodesError, quoted
from swodes.rules.gear import ITEM_LISTS, add_item, belongings, has_alike
from swodes.rules.powers import too_many_powers
from swodes.rules.quantities import counted_name
from swodes.table.core.merge import Versions, keep_both, merge
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, Forbidden, State, players_too
from swodes.table.core.storage.serialisation import from_plain, to_plain
from swodes.table.members.records import Removed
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
_WORTH_KEEPING = 100  # letters; a shorter text that is typed over is not kept

# The field that holds the D6 code from which each number came.
_SOURCES = dict.fromkeys(("level", "damage", "physical", "energy"), "source") | {"shields": "shields_source"}


@dataclass(frozen=True)
class FieldPath:
    """Names a field of a sheet, such as `move`, `statistics.strength`, or `weapons.damage` with its row."""

    path: str
    row: str = ""  # the row's identity


@players_too
def edit_field(act: Action, member_id: str, place: FieldPath, text: str, was: str | None = None) -> None:
    """Sets one field. `was` is what the editor saw there, so that nobody's later change is lost."""
    part, _, name = place.path.partition(".")
    sheet = _editable(act, member_id, part)
    if part in LISTS[type(sheet)]:
        rows = rows_by_id(getattr(sheet, part))
        before = _row(rows, place.row)
        field = _field(fields_of(before), name)
        if field.name in GM_ONLY_IN_ROWS and not act.seat.gm:
            raise Forbidden("Only the GM can change that.")
        after = _own_cost(act, _edited_row(sheet, part, before, field, text, was), before)
        edited = _with(sheet, part, rows_with_ids({**rows, place.row: after}))
        what, changes_rolls = f"{row_name(before)} {field.label.lower()}", _figures(before) != _figures(after)
        values = getattr(before, name), getattr(after, name)
    elif part in keyed_fields(sheet):
        field, held = _field(keyed_fields(sheet)[part], name), getattr(sheet, part).get(name)
        values = held, _value(field, held, text, was)
        edited = _with_key(sheet, part, name, values[1])
        what, changes_rolls = field.label.lower(), False
    else:
        field = _field(fields_of(sheet), place.path)
        edited = _edited(sheet, field, text, was)
        what, changes_rolls = field.label.lower(), _figures(sheet) != _figures(edited)
        values = getattr(sheet, field.name), getattr(edited, field.name)
    _save(act, member_id, edited, what)
    if changes_rolls:
        stored = format_value(field, values[1])
        _tell_gm(act, f"sets {sheet.name}'s {what} to {quoted(stored) if stored else 'nothing'}")
    elif not act.seat.gm and _is_wiped(field, *values):
        act.add(Removed(member_id, what, place.path, place.row, text=values[0], left=values[1] or ""))
        _tell_gm(act, f"clears {sheet.name}'s {what}")


@players_too
def add_row(act: Action, member_id: str, part: str, line: str) -> None:
    """Adds a row to a list. `line` is a name, or a name and its figures as a book prints them."""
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
    _refuse_second_skill(sheet, row, rows)
    _save(
        act, member_id, _with(sheet, part, rows_with_ids({**rows, act.new_id(): row})), f"new {row_name(row)}"
    )
    if isinstance(row, Power) and (warning := warning_of_powers(act, member_id)):
        act.log(warning, secret=True)
    if row_name(row) != " ".join(line.split()) and not isinstance(row, Ability):
        _tell_gm(act, f"gives {sheet.name} {quoted(line, 120)}")


def warning_of_powers(state: State, member_id: str) -> str:
    """Returns a sentence for the GM if one of the party knows more powers than are due, or else nothing."""
    member = state.member(member_id)
    return too_many_powers(member.character) if member.character and member.party else ""


@players_too
def remove_row(act: Action, member_id: str, part: str, row_id: str) -> str:
    """Removes a row in the editor, and returns a message that says how to get it back."""
    _editable(act, member_id, part)
    name, owner = take_row(act, member_id, part, row_id), act.member(member_id).name
    _tell_gm(act, f"removes {name} from {owner}")
    return f"Removed {name}. {way_back(act)}"


def take_row(act: Action, member_id: str, part: str, row_id: str) -> str:
    """Takes a row off a sheet, and returns its name. A player's is kept, so that she can put it back."""
    sheet = act.member(member_id).sheet
    rows = rows_by_id(getattr(sheet, part) if part in LISTS[type(sheet)] else ())
    row = _row(rows, row_id)
    del rows[row_id]
    _save(act, member_id, _with(sheet, part, rows_with_ids(rows)), f"removed {row_name(row)}")
    keep_removed(act, member_id, part, row_id, row)
    return row_name(row)


def keep_removed(act: Action, member_id: str, part: str, row_id: str, row: Row) -> None:
    """Keeps a row that a player has removed, so that she can put it back."""
    if not act.seat.gm:
        name = counted_name(row) if isinstance(row, Weapon | Armour | Gear) else row_name(row)
        act.add(Removed(member_id, name, part, row_id, row=to_plain(row)))


def way_back(act: Action) -> str:
    """Returns a sentence that tells whoever has removed a row how to get it back."""
    return "Undo brings it back." if act.seat.gm else "You can put it back under Removed, on Gear."


@players_too
def put_back(act: Action, member_id: str, removed_id: str) -> str:
    """Puts back a row or a text that a player removed, and returns a message."""
    act.must_run(member_id)
    removed = act.get(Removed, removed_id)
    if not removed or removed.member != member_id:
        raise OutOfDate("That has been put back already.")
    act.delete(Removed, removed_id)
    if removed.row is None:
        _put_text_back(act, removed)
    else:
        put_valid_sheet(act, member_id, _with_row_back(act, removed))
    member = act.member(member_id)
    act.label = f"{member.name} has {removed.name} back"
    is_an_item = member.character and removed.path in ITEM_LISTS.values()
    act.log(f"{act.label}.", secret=not (member.party and is_an_item))
    return f"{act.label}."


def removed_from(state: State, seat: Seat, member_id: str) -> dict[str, Removed]:
    """Returns what players have taken off a sheet, newest first, if this seat runs it."""
    everything = reversed(list(state.all(Removed).items())) if seat.runs(member_id) else ()
    return {removed_id: removed for removed_id, removed in everything if removed.member == member_id}


def put_valid_sheet(act: Action, member_id: str, sheet: CastMember) -> None:
    """Stores a sheet, unless a list has grown too long or its exported file could not be read back."""
    was = act.member(member_id).sheet
    for part in LISTS[type(sheet)]:
        if len(getattr(sheet, part)) > max(MOST_ROWS, len(getattr(was, part))):
            raise SwodesError(f"{sheet.name} has no room for that: the limit is {MOST_ROWS} in a list.")
    if isinstance(sheet, Vehicle) and len(belongings(sheet.hold)) > MOST_ROWS:
        raise SwodesError(f"{sheet.name} has no room for that: the limit is {MOST_ROWS} kinds of item.")
    try:
        from_dict(to_dict(sheet))
    except SwodesError as error:  # it begins with a place in the file, such as "weapons[1].damage"
        raise SwodesError(re.sub(r"^\S*[._\[]\S* ", "That ", str(error))) from error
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
    """Writes a player's change in the GM's log, so that it does not pass unnoticed."""
    if not act.seat.gm:
        act.log(f"{act.seat.name} {doing}.", secret=True)


def _figures(record: object) -> list[object]:
    """Returns the values on a sheet or a row that can change a roll."""
    fields = (field for field in fields_of(record) if field.name != "stowed")
    return [
        getattr(record, one.name)
        for one in fields
        if one.name == "scale" or one.kind not in ("name", "text", "long")
    ]


def _own_cost(act: Action, row: Row, was: Row | None) -> Row:
    """Returns the row without any cost that a player typed, since that is what each item sells for."""
    if act.seat.gm or not hasattr(row, "cost"):
        return row
    if getattr(was, "cost", None) and getattr(row, "quantity", 1) > getattr(was, "quantity", 1):
        raise Forbidden(
            f"Only the GM can add to the count of {row_name(row)}, as it has a price. Buy another."
        )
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


def _row(rows: Mapping[str, Row], row_id: str) -> Row:
    if row_id not in rows:
        raise SwodesError("That has just been removed by someone else.")
    return rows[row_id]


def _is_wiped(field: Field, before: Any, after: Any) -> bool:
    """Says whether an edit empties a text, or leaves less than half of a long one."""
    if field.kind not in ("text", "long") or not before:
        return False
    return not after or (
        field.kind == "long" and len(before) >= _WORTH_KEEPING and 2 * len(after) < len(before)
    )


def _put_text_back(act: Action, removed: Removed) -> None:
    sheet, (part, _, name) = act.member(removed.member).sheet, removed.path.partition(".")
    if isinstance(sheet, Vehicle) and part == "details" and name not in sheet.details:
        add_row(act, removed.member, part, name)  # a detail that is emptied leaves the sheet
    edit_field(act, removed.member, FieldPath(removed.path, removed.row_id), removed.text, removed.left)


def _with_row_back(act: Action, removed: Removed) -> CastMember:
    sheet, part = act.member(removed.member).sheet, removed.path
    row, rows = from_plain(ROW_LISTS[part], removed.row), rows_by_id(getattr(sheet, part))
    _refuse_second_skill(sheet, row, rows)
    row_id = act.new_id() if removed.row_id in rows else removed.row_id
    if (
        isinstance(sheet, Character)
        and isinstance(row, Weapon | Armour | Gear)
        and (has_alike(sheet, row) or not getattr(row, "stowed", False))
    ):
        return add_item(sheet, row, row_id)  # which counts it with its like, or stows it beside a rival
    restored: CastMember = _with(sheet, part, rows_with_ids({**rows, row_id: row}))
    return restored


def _refuse_second_skill(sheet: CastMember, row: Row, rows: Mapping[str, Row]) -> None:
    if isinstance(row, Skill) and any(row.name == row_name(other) for other in rows.values()):
        raise SwodesError(f"{sheet.name} has {row.name} already.")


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
    if described != row and _seen(field, getattr(row, field.name), was) != getattr(row, field.name):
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
        if value < min(old, 0):
            raise SwodesError("Credits cannot be less than 0.")
        return add_credits(record, value - old, "Set by the GM")
    if field.name == "adds_strength":
        return _with_strength(record, adds=value)
    stale = _SOURCES.get(field.name)
    return _with(_with(record, stale, "") if stale else record, field.name, value)


def _with_strength(weapon: Weapon, *, adds: bool) -> Weapon:
    """Sets `adds_strength`, and converts a dice code again: 3D is the level 6, but STR+3D is +11."""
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
    """Returns what a field holds once the typed text is merged with any change that the editor missed."""

    def settle(clash: Versions) -> Any:
        if clash.new != clash.now and not clash.is_free_text:
            raise _overtaken(field, held)
        return keep_both(clash)

    path = (field.name,) if field.kind == "long" else ()
    value = merge(
        Versions(old=_seen(field, held, was), new=parse_value(field, text), now=held, path=path), settle
    )
    return value or "" if field.kind == "long" else value


def _seen(field: Field, held: object, was: str | None) -> object:
    """Returns the value that the editor saw. It may have been as they typed it, such as 3D for 6."""
    if was is None or was.split() == format_value(field, held).split():
        return held
    try:
        return parse_value(field, was)
    except SwodesError:
        return was


def _overtaken(field: Field, held: object) -> SwodesError:
    now = quoted(format_value(field, held))
    return SwodesError(f"Someone has just changed {field.label.lower()} to {now}, so yours was not saved.")
