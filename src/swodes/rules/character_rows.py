"""The identity of each row in a sheet's lists, which stays the same when rows are renamed, added or removed.

A row added at the table has an `id`. One that came with its sheet has none, and is known by its name until
an edit would change that. So a book's stat block has the same identities each time that it is read.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from swodes.rules.character import Ability, Armour, Gear, Item, Power, Sensor, Skill, Weapon

Row = Item | Skill | Ability | Power | Sensor
R = TypeVar("R", bound=Row)

# The fields of a character, a vehicle or a species that hold rows, and the type of each one's rows.
ROW_LISTS: Mapping[str, type[Row]] = {
    "skills": Skill,
    "weapons": Weapon,
    "armour": Armour,
    "gear": Gear,
    "abilities": Ability,
    "powers": Power,
    "crew_skills": Skill,
    "sensors": Sensor,
}


def row_name(row: Row) -> str:
    return row.mode if isinstance(row, Sensor) else row.name


def plain_row_name(row: Mapping[str, Any]) -> str:
    """Returns the name of a row as a campaign stores it."""
    return str(row["mode"] if "mode" in row else row["name"])


def rows_by_id(rows: Iterable[R]) -> dict[str, R]:
    """Returns the rows in their order, each under its identity."""
    listed = list(rows)
    return dict(
        zip(_identities([(getattr(row, "id", ""), row_name(row)) for row in listed]), listed, strict=True)
    )


def plain_rows_by_id(rows: Iterable[Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """Does as `rows_by_id` for stored rows. Each is given the `id` that it needs in any other list."""
    listed = list(rows)
    named = [(row.get("id", ""), plain_row_name(row)) for row in listed]
    found = {}
    for row_id, (_, name), row in zip(_identities(named), named, listed, strict=True):
        bare = {key: value for key, value in row.items() if key != "id"}
        is_skill = "level" in row
        found[row_id] = bare if is_skill or row_id == _named_id(name, 1) else {**bare, "id": row_id}
    return found


def rows_with_ids(rows: Mapping[str, R]) -> tuple[R, ...]:
    """Returns the rows as a list again. An `id` is written only where the row's name would not give it."""
    return tuple(_with_id(row, row_id) for row_id, row in rows.items())


def _with_id(row: Any, row_id: str) -> Any:
    if isinstance(row, Skill):  # it cannot be renamed
        return row
    return replace(row, id="" if row_id == _named_id(row_name(row), 1) else row_id)


def _named_id(name: str, copy: int) -> str:
    return f"n{zlib.crc32(name.encode(errors='replace')):x}-{copy}"


def _identities(rows: list[tuple[str, str]]) -> list[str]:
    written, copies, found = {row_id for row_id, _ in rows}, Counter[str](), dict[str, None]()
    for row_id, name in rows:
        identity = row_id
        while not identity or identity in found or (identity != row_id and identity in written):
            copies[name] += 1
            identity = _named_id(name, copies[name])
        found[identity] = None
    return list(found)
