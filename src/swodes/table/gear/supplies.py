"""What a character or a fighter has left of its belongings, and using one of them up."""

from collections import Counter
from collections.abc import Sequence

from swodes.rules.character import Item
from swodes.rules.errors import OutOfDate
from swodes.rules.gear import belongings, take_item
from swodes.rules.quantities import is_plural, with_quantity
from swodes.table.core.state import Action, State
from swodes.table.fight.records import Fighter
from swodes.table.gear.records import Looted


def items_left(state: State, member_id: str, fighter_id: str = "") -> dict[str, Item]:
    """Returns a character's belongings by key, less any that this fighter has used up or lost."""
    taken = Counter((state.get(Looted, fighter_id) or Looted()).taken)
    return {
        key: with_quantity(item, item.quantity - taken[key])
        for key, item in belongings(state.character(member_id)).items()
        if item.quantity > taken[key]
    }


def use_up(act: Action, member_id: str, key: str, fighter_id: str = "", count: int = 1) -> Item:
    """Takes away one of an item, and returns the item with the quantity that is left, which may be 0.

    It is refused if none is left. The caller checks who may do it, and writes the log.
    """
    character, item = act.character(member_id), items_left(act, member_id, fighter_id).get(key)
    if not item or item.quantity < count:
        raise OutOfDate(f"{character.name} has none of that left.")
    if keeps_sheet(act, member_id, fighter_id):
        note_taken(act, fighter_id, [key] * count)
    else:
        act.put_sheet(member_id, take_item(character, key, count)[0])
    return with_quantity(item, item.quantity - count)


def use_in_fight(act: Action, member_id: str, key: str, fighter_id: str) -> None:
    """Uses one up, unless an NPC's stat block says only "grenades", and not how many."""
    member, item = act.member(member_id), belongings(act.character(member_id)).get(key)
    if member.party or not (item and item.quantity == 1 and is_plural(item.name)):
        use_up(act, member_id, key, fighter_id)


def keeps_sheet(state: State, member_id: str, fighter_id: str) -> bool:
    """Says whether a fighter's losses leave its sheet whole, as that is a book's stat block or has copies."""
    member, fighter = state.member(member_id), state.get(Fighter, fighter_id)
    if not fighter or (member.party and not fighter.copy):
        return False
    return bool(member.book) or any(
        one.copy and one.member == member_id for one in state.all(Fighter).values()
    )


def note_taken(act: Action, fighter_id: str, keys: Sequence[str]) -> None:
    act.put(fighter_id, Looted((*(act.get(Looted, fighter_id) or Looted()).taken, *keys)))
