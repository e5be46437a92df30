"""A character's belongings: adding an item, and finding and removing one by its identity."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from swodes.rules.character import Armour, Character, Gear, Item, Weapon
from swodes.rules.character_rows import rows_by_id, rows_with_ids
from swodes.rules.errors import OutOfDate
from swodes.rules.weapons import skill_of

ITEM_LISTS: Mapping[type, str] = {Weapon: "weapons", Armour: "armour", Gear: "gear"}


def belongings(character: Character) -> dict[str, Item]:
    """Every weapon, armour and piece of gear, under a key made of its list and its identity."""
    return {
        f"{part}.{row_id}": item
        for part in ITEM_LISTS.values()
        for row_id, item in rows_by_id(getattr(character, part)).items()
    }


def owned_item(character: Character, key: str) -> Item:
    if item := belongings(character).get(key):
        return item
    raise OutOfDate(f"{character.name} no longer has that.")


def is_natural(character: Character, item: Item) -> bool:
    """Whether it seems to be part of the body, as claws and a thick hide are."""
    if item.cost is not None or isinstance(item, Gear):
        return False
    if isinstance(item, Weapon) and skill_of(item) == "brawling":
        return True
    return any(ability.name.casefold() == item.name.casefold() for ability in character.abilities)


def with_item(character: Character, key: str, item: Item | None) -> Character:
    """The character with that item put under its key, or with None removed."""
    part, _, row_id = key.partition(".")
    rows = {**rows_by_id(getattr(character, part)), row_id: item}
    changed: dict[str, Any] = {part: rows_with_ids({one: row for one, row in rows.items() if row})}
    return replace(character, **changed)


def add_item(character: Character, item: Item, row_id: str, *, wear: bool = False) -> Character:
    """Add an item, without its bonus piling on that of another like it.

    Of two suits of armour one is stowed: the old if `wear` is set, else the new. So is a spare piece of gear.
    """
    if not isinstance(item, Weapon):
        rivals = _rivals(character, item)
        wear = wear and isinstance(item, Armour)
        for key, rival in rivals.items() if wear else ():
            character = with_item(character, key, replace(rival, stowed=True))
        item = replace(item, stowed=bool(rivals) and not wear)
    return with_item(character, f"{ITEM_LISTS[type(item)]}.{row_id}", item)


def _rivals(character: Character, item: Armour | Gear) -> dict[str, Armour | Gear]:
    owned = belongings(character).items()
    if isinstance(item, Armour):
        worn = {key: one for key, one in owned if isinstance(one, Armour) and not one.stowed}
        return {key: one for key, one in worn.items() if not is_natural(character, one)}
    used = {key: one for key, one in owned if isinstance(one, Gear) and one.bonus and not one.stowed}
    return {key: one for key, one in used.items() if one.name.casefold() == item.name.casefold()}
