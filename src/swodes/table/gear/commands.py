"""Commands on belongings and money: buying, selling, giving and looting, and what the shop offers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from swodes.library.records import CatalogueItem
from swodes.rules.character import MOST_CREDITS, Character, Item, Power, Weapon
from swodes.rules.character_rows import rows_by_id, rows_with_ids
from swodes.rules.credits import add_credits, credits_text
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.rules.gear import add_item, belongings, owned_item, with_item
from swodes.table.books.catalogue import catalogue_item
from swodes.table.core.state import ONLY, Action, Forbidden, players_too
from swodes.table.fight.records import Fighter
from swodes.table.gear import view as shop
from swodes.table.gear.records import Looted
from swodes.table.members.editing import put_valid_sheet, take_row, way_back

_LONGEST_REASON = 200


@players_too
def buy_item(act: Action, member_id: str, item_id: str, price: int | None = None) -> str:
    """Puts an item or a power of the catalogue on a sheet.

    A player gives the price that they were shown, and buys nothing if it has changed. The GM may give any.
    """
    act.must_run(member_id)
    entry = shop.browsable(act, act.seat).get(item_id)
    if not entry:
        raise OutOfDate("That is no longer on offer.")
    before, thing = act.character(member_id), entry.thing
    if isinstance(thing, Power):
        after, text = _with_power(act, before, thing), f"{before.name} learns {thing.name}."
    else:
        asked = shop.price_of(shop.shop_of(act), entry)
        paid = _agreed_price(act, thing, asked, price)
        after = add_credits(before, -paid, f"Bought {thing.name}") if paid else before
        after = add_item(after, replace(thing, cost=asked), act.new_id(), wear=True)
        deal = f"buys {thing.name} for {credits_text(paid)}" if paid else f"gets {thing.name}"
        text = f"{before.name} {deal}."
    put_valid_sheet(act, member_id, after)
    _note_doubts(act, member_id, entry)
    public = act.member(member_id).party and shop.is_open(shop.shop_of(act), entry)
    act.log(text, secret=not public, milestone=True)
    return text + _stowed_text(before, after)


@players_too
def sell_item(act: Action, member_id: str, key: str, price: int | None = None) -> str:
    """Sells an item, and returns a message. The price is agreed as in `buy_item`."""
    act.must_run(member_id)
    character = act.character(member_id)
    item = owned_item(character, key)
    paid = _agreed_price(act, item, shop.sale_price(shop.shop_of(act), item), price)
    act.put_sheet(member_id, add_credits(with_item(character, key, None), paid, f"Sold {item.name}"))
    text = f"{character.name} sells {item.name} for {credits_text(paid)}."
    act.log(text, secret=not act.member(member_id).party)
    return text


@players_too
def give_item(act: Action, member_id: str, key: str, to_id: str) -> str:
    act.must_run(member_id)
    giver, taker = act.character(member_id), _recipient(act, member_id, to_id)
    item = owned_item(giver, key)
    act.put_sheet(member_id, with_item(giver, key, None))
    put_valid_sheet(act, to_id, add_item(taker, item, act.new_id()))
    return _log_gift(act, member_id, to_id, item.name)


@players_too
def drop_item(act: Action, member_id: str, key: str) -> str:
    """Takes an item off a character, and returns a message that says how to get it back."""
    act.must_run(member_id)
    character = act.character(member_id)
    text = f"{character.name} drops {owned_item(character, key).name}."
    part, _, row_id = key.partition(".")
    take_row(act, member_id, part, row_id)
    act.label = text
    act.log(text, secret=not act.member(member_id).party)
    return f"{text} {way_back(act)}"


@players_too
def give_credits(act: Action, member_id: str, amount: int, to_id: str) -> str:
    act.must_run(member_id)
    giver, taker = act.character(member_id), _recipient(act, member_id, to_id)
    act.put_sheet(member_id, add_credits(giver, -_positive(amount), f"Given to {taker.name}"))
    act.put_sheet(to_id, add_credits(taker, amount, f"From {_known_name(act, member_id)}"))
    return _log_gift(act, member_id, to_id, credits_text(amount))


@players_too
def change_credits(
    act: Action, member_id: str, amount: int, reason: str = "", *, income: bool = False
) -> str:
    """Pays credits out. Only the GM may pay them in, as `income`."""
    act.must_run(member_id)
    if income and not act.seat.gm:
        raise Forbidden("Only the GM can add credits.")
    character, reason = act.character(member_id), " ".join(reason.split())[:_LONGEST_REASON]
    change = _positive(amount) if income else -_positive(amount)
    act.put_sheet(member_id, add_credits(character, change, reason or ("Received" if income else "Paid")))
    text = f"{character.name} {'receives' if income else 'pays'} {credits_text(amount)}"
    text += f": {reason}" if reason else "."
    act.log(text, secret=True)  # it may be a bribe that the rest of the party knows nothing of
    return text


@players_too
def stow_item(act: Action, member_id: str, key: str, *, stowed: bool) -> None:
    act.must_run(member_id)
    character = act.character(member_id)
    item = owned_item(character, key)
    if isinstance(item, Weapon):
        raise SwodesError("A weapon counts only when it is used, so it needs no stowing.")
    act.put_sheet(member_id, with_item(character, key, replace(item, stowed=stowed)))
    act.label = f"{character.name} {'stows' if stowed else 'uses'} {item.name}"


def loot(act: Action, member_id: str, keys: Sequence[str], to_id: str, fighter_id: str = "") -> str:
    """Moves those items and credits to one of the party.

    A fighter's sheet stays whole if it is a book's stat block, or other fighters are copies of it.
    """
    fighter = act.get(Fighter, fighter_id)
    if fighter_id and (not fighter or fighter.member != member_id):
        raise OutOfDate("That fighter is no longer in the encounter.")
    left, taker = shop.loot_of(act, member_id, fighter_id), _recipient(act, member_id, to_id)
    keys, names = list(dict.fromkeys(keys)), []
    if not keys:
        raise SwodesError("Choose what is taken.")
    for key in keys:
        if key == shop.CREDITS and left.credits:
            taker = add_credits(taker, left.credits, "Loot")
            names.append(credits_text(left.credits))
        elif key in left.items:
            taker = add_item(taker, left.items[key], act.new_id())
            names.append(left.items[key].name)
        else:
            raise OutOfDate("Some of that has already been taken.")
    put_valid_sheet(act, to_id, taker)
    copied = any(other.copy and other.member == member_id for other in act.all(Fighter).values())
    if fighter and (copied or act.member(member_id).book):
        act.put(fighter_id, Looted((*(act.get(Looted, fighter_id) or Looted()).taken, *keys)))
    else:
        act.put_sheet(member_id, _without(act.character(member_id), keys, taker.name))
    text = f"{taker.name} takes {', '.join(names)}."  # not from whom: the players may not know that name
    act.log(text, secret=not act.member(to_id).party, milestone=True)
    return text


def open_sections(act: Action, sections: Mapping[str, Sequence[str]]) -> None:
    """Says which kinds of item players may browse in each of those books."""
    was = shop.shop_of(act)
    given = {book: tuple(kind for kind in shop.KINDS if kind in kinds) for book, kinds in sections.items()}
    opened = {book: kinds for book, kinds in {**was.sections, **given}.items() if kinds}
    act.put(ONLY, replace(was, sections=opened))
    act.label = "Changed what players may browse"


def set_price(act: Action, item_id: str, price: int | None) -> None:
    """Sets one item's price, or with None goes back to the book's."""
    entry, was = catalogue_item(act, item_id), shop.shop_of(act)
    prices = {key: one for key, one in was.prices.items() if key != item_id}
    if price is not None and _price(price) != entry.cost:
        prices[item_id] = price
    act.put(ONLY, replace(was, prices=prices))
    act.label = f"Changed the price of {entry.name}"


def set_offer(act: Action, item_id: str, *, is_open: bool) -> None:
    """Says whether players may browse one item, whatever its section says."""
    entry, was = catalogue_item(act, item_id), shop.shop_of(act)
    exceptions = {key: one for key, one in was.exceptions.items() if key != item_id}
    if is_open != (entry.kind in was.sections.get(entry.book, ())):
        exceptions[item_id] = is_open
    act.put(ONLY, replace(was, exceptions=exceptions))
    act.label = f"{entry.name} is {'on' if is_open else 'not on'} offer"


def set_resale(act: Action, percent: int) -> None:
    if not 0 <= percent <= 100:
        raise SwodesError("An item sells for 0 to 100 percent of its cost.")
    act.put(ONLY, replace(shop.shop_of(act), resale=percent))
    act.label = f"Items sell for {percent}% of their cost"


def _agreed_price(act: Action, item: Item, usual: int | None, given: int | None) -> int:
    if act.seat.gm:
        return _price((usual or 0) if given is None else given)
    if usual is None:
        raise Forbidden(f"{item.name} has no price. Ask the GM.")
    if given not in (None, usual):
        raise SwodesError(f"The price of {item.name} is now {credits_text(usual)}.")
    return usual


def _price(amount: int) -> int:
    if not 0 <= amount <= MOST_CREDITS:
        raise SwodesError(f"A price is from 0 to {credits_text(MOST_CREDITS)}.")
    return amount


def _positive(amount: int) -> int:
    if amount < 1:
        raise SwodesError("Give an amount of 1 credit or more.")
    return amount


def _recipient(act: Action, member_id: str, to_id: str) -> Character:
    if to_id == member_id or not (act.seat.gm or to_id in act.party):
        raise SwodesError("Choose someone else in the party.")
    return act.character(to_id)


def _known_name(act: Action, member_id: str) -> str:
    member = act.member(member_id)
    return "someone" if member.hidden else member.name


def _log_gift(act: Action, member_id: str, to_id: str, what: str) -> str:
    giver, taker = act.member(member_id), act.member(to_id)
    text = f"{giver.name} gives {what} to {taker.name}."
    act.log(text, secret=giver.hidden or taker.hidden or not (giver.party or taker.party))
    return text


def _with_power(act: Action, character: Character, power: Power) -> Character:
    """Returns the character with the power, in place of any of the same name."""
    powers = rows_by_id(character.powers)
    if power in powers.values():
        raise SwodesError(f"{character.name} knows {power.name} already.")
    same = (key for key, own in powers.items() if own.name.casefold() == power.name.casefold())
    return replace(character, powers=rows_with_ids({**powers, next(same, act.new_id()): power}))


def _note_doubts(act: Action, member_id: str, entry: CatalogueItem) -> None:
    """Marks the sheet if the item is in doubt. The doubts quote the book, so they are left out."""
    if entry.doubts:
        member, problem = (
            act.member(member_id),
            f"Check {entry.name}: its book could not be read for certain.",
        )
        act.put(member_id, replace(member, problems=tuple(dict.fromkeys((*member.problems, problem)))))


def _stowed_text(before: Character, after: Character) -> str:
    was = belongings(before)
    stowed = (one for key, one in belongings(after).items() if one != was.get(key))
    names = [one.name for one in stowed if not isinstance(one, Weapon) and one.stowed]
    return f" Stowed, so that the bonuses do not add up: {', '.join(names)}." if names else ""


def _without(character: Character, keys: Sequence[str], taker: str) -> Character:
    for key in keys:
        if key == shop.CREDITS:
            character = add_credits(character, -character.credits, f"Taken by {taker}")
        else:
            character = with_item(character, key, None)
    return character
