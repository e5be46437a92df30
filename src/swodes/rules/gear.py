"""The belongings of a character or a hold: adding items, and finding and taking them by their identity."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any, TypeVar

from swodes.rules.character import Armour, Character, Gear, Hold, Item, Weapon
from swodes.rules.character_rows import rows_by_id, rows_with_ids
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.rules.quantities import counted, is_medpac, is_supply, singular, with_quantity
from swodes.rules.weapons import skill_of

Owner = TypeVar("Owner", Character, Hold)

ITEM_LISTS: Mapping[type, str] = {Weapon: "weapons", Armour: "armour", Gear: "gear"}

# Two items may differ in these and still be counted as one.
_INCIDENTAL = ("name", "quantity", "cost", "stowed", "source", "id")
_DESCRIPTIONS = ("notes", "ranges", "skill")


def belongings(owner: Character | Hold) -> dict[str, Item]:
    """Every weapon, armour and piece of gear, under a key made of its list and its identity."""
    return {
        f"{part}.{row_id}": counted(item)
        for part in ITEM_LISTS.values()
        for row_id, item in rows_by_id(getattr(owner, part)).items()
    }


def owned_item(owner: Character | Hold, key: str) -> Item:
    if item := belongings(owner).get(key):
        return item
    raise OutOfDate(
        f"{owner.name} no longer has that." if isinstance(owner, Character) else "That has left the hold."
    )


def supplies(character: Character) -> dict[str, Item]:
    """Those of its belongings that it has at hand to use up, by key."""
    owned = belongings(character).items()
    return {key: one for key, one in owned if is_supply(one) and not getattr(one, "stowed", False)}


def find_medpac(items: Mapping[str, Item]) -> str | None:
    """Returns the key of a medpac among some belongings, or None. A stowed one is the last choice."""
    medpacs = {key: item for key, item in items.items() if isinstance(item, Gear) and is_medpac(item)}
    return min(medpacs, key=lambda key: medpacs[key].stowed, default=None)


def is_natural(character: Character, item: Item) -> bool:
    """Whether it seems to be part of the body, as claws and a thick hide are."""
    if item.cost is not None or isinstance(item, Gear):
        return False
    if isinstance(item, Weapon) and skill_of(item) == "brawling":
        return True
    return any(ability.name.casefold() == item.name.casefold() for ability in character.abilities)


def with_item(owner: Owner, key: str, item: Item | None) -> Owner:
    """The owner with that item put under its key, or with None removed."""
    part, _, row_id = key.partition(".")
    rows = {**rows_by_id(getattr(owner, part)), row_id: item}
    changed: dict[str, Any] = {part: rows_with_ids({one: row for one, row in rows.items() if row})}
    return replace(owner, **changed)


def take_item(owner: Owner, key: str, count: int = 1) -> tuple[Owner, Item]:
    """Returns the owner with so many fewer of an item, and those that were taken. The last takes its row."""
    item = owned_item(owner, key)
    if count < 1:
        raise SwodesError("Give a number of 1 or more.")
    if count > item.quantity:
        raise OutOfDate(f"That is more than the {item.quantity} left of {item.name}.")
    left = with_quantity(item, item.quantity - count) if count < item.quantity else None
    return with_item(owner, key, left), with_quantity(item, count)


def add_item(owner: Owner, item: Item, row_id: str, *, wear: bool = False) -> Owner:
    """Add an item, or add to the count of one just like it. No bonus piles on that of another of its kind.

    Of two suits of armour one is stowed: the old if `wear` is set, else the new. So is a spare piece of gear.
    """
    item, key = counted(item), f"{ITEM_LISTS[type(item)]}.{row_id}"
    alike = next((pair for pair in belongings(owner).items() if _are_alike(pair[1], item)), None)
    if alike:
        key, item = alike[0], _together(alike[1], item)
    if isinstance(item, Weapon) or (alike and not (wear and item.stowed)):
        return with_item(owner, key, item)
    rivals = _rivals(owner, item) if isinstance(owner, Character) else {}
    wear = wear and isinstance(item, Armour)
    for rival_key, rival in rivals.items() if wear else ():
        owner = with_item(owner, rival_key, replace(rival, stowed=True))
    return with_item(owner, key, replace(item, stowed=bool(rivals) and not wear))


def has_alike(owner: Character | Hold, item: Item) -> bool:
    """Whether `add_item` would count the item with one that is there."""
    return any(_are_alike(own, counted(item)) for own in belongings(owner).values())


def _are_alike(own: Item, new: Item) -> bool:
    """Whether they have one name and the same figures, and nothing in their texts tells them apart."""
    if type(own) is not type(new) or singular(own.name).casefold() != singular(new.name).casefold():
        return False
    names = (field.name for field in fields(own) if field.name not in _INCIDENTAL)
    differing = [name for name in names if getattr(own, name) != getattr(new, name)]
    # What a shop says of its medpacs is as true of a plain one, but a note on a found datapad is not.
    return not differing or any(
        priced.cost is not None and all(_says_no_more(plain, priced, name) for name in differing)
        for plain, priced in ((own, new), (new, own))
    )


def _says_no_more(plain: Item, priced: Item, name: str) -> bool:
    return name in _DESCRIPTIONS and getattr(priced, name).startswith(getattr(plain, name))


def _together(own: Item, new: Item) -> Item:
    """Returns two alike items as one. It has the lower cost, so that counting them together earns nothing."""
    texts: dict[str, Any] = {
        name: max(getattr(own, name), getattr(new, name), key=len)
        for name in _DESCRIPTIONS
        if hasattr(own, name)
    }
    cost = None if own.cost is None or new.cost is None else min(own.cost, new.cost)
    return replace(own, quantity=own.quantity + new.quantity, cost=cost, **texts)


def _rivals(character: Character, item: Armour | Gear) -> dict[str, Armour | Gear]:
    owned = belongings(character).items()
    if isinstance(item, Armour):
        worn = {key: one for key, one in owned if isinstance(one, Armour) and not one.stowed}
        return {key: one for key, one in worn.items() if not is_natural(character, one)}
    used = {key: one for key, one in owned if isinstance(one, Gear) and one.bonus and not one.stowed}
    return {key: one for key, one in used.items() if one.name.casefold() == item.name.casefold()}
