"""Commands on belongings and money: buying, selling, giving, looting, the hold, and what the shop offers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from swodes.library.records import CatalogueItem
from swodes.printing.wording import thing_text
from swodes.rules.character import MOST_CREDITS, Character, Power, Vehicle, Weapon
from swodes.rules.character_rows import rows_by_id, rows_with_ids
from swodes.rules.credits import add_credits, credits_text
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.rules.gear import add_item, belongings, owned_item, take_item, with_item
from swodes.rules.quantities import counted_name, with_quantity
from swodes.table.books.catalogue import catalogue_item
from swodes.table.core.state import ONLY, Action, Forbidden, players_too
from swodes.table.fight.records import Fighter
from swodes.table.gear import view as shop
from swodes.table.gear.supplies import keeps_sheet, note_taken, use_up
from swodes.table.gear.vehicles import VehicleWare, add_party_vehicle, vehicle_wares
from swodes.table.members.editing import keep_removed, put_valid_sheet, warning_of_powers, way_back
from swodes.table.members.sheet_lines import new_item

_LONGEST_REASON = 200


@players_too
def buy_item(act: Action, member_id: str, item_id: str, price: int | None = None) -> str:
    """Puts an item or a power of the catalogue on a sheet, or a vehicle in the party.

    A player gives the price that they were shown, and buys nothing if it has changed. The GM may give any.
    """
    act.must_run(member_id)
    entry = shop.wares(act, act.seat).get(item_id)
    if not entry:
        raise OutOfDate("That is no longer on offer.")
    if isinstance(entry, VehicleWare):
        return _buy_vehicle(act, member_id, entry, price)
    before, thing = act.character(member_id), entry.thing
    if isinstance(thing, Power):
        after, text = _with_power(act, before, thing), f"{before.name} learns {thing.name}."
    else:
        after, text = _pay_for(act, before, entry, price)
        priced = replace(thing, cost=shop.price_of(shop.shop_of(act), entry))
        after = add_item(after, priced, act.new_id(), wear=True)
    put_valid_sheet(act, member_id, after)
    _note_doubts(act, member_id, entry)
    public = act.member(member_id).party and shop.is_open(shop.shop_of(act), entry)
    warning = warning_of_powers(act, member_id) if isinstance(thing, Power) else ""
    act.log(text, secret=not public, gm_text=warning, milestone=True)
    told = "" if act.seat.gm else " The GM has been told."
    return text + _stowed_text(before, after) + (warning and f" {warning}{told}")


def give_vehicle(act: Action, vehicle_id: str) -> str:
    """Gives the party a vehicle like one of the cast's, and returns the new one's id."""
    given = add_party_vehicle(act, _vehicle_ware(act, vehicle_id))
    act.log(f"The party gets {act.member(given).name}.", milestone=True)
    return given


def choose_vehicle(act: Action, member_id: str, key: str, vehicle_id: str) -> str:
    """Exchanges a line of equipment, such as "Light freighter", for a vehicle that joins the party."""
    character, line = take_item(_of_the_party(act, member_id), key)
    if vehicle_id not in shop.vehicle_choices(act, act.seat, line):
        raise OutOfDate("That vehicle is no longer on offer.")
    act.put_sheet(member_id, character)
    chosen = add_party_vehicle(act, _vehicle_ware(act, vehicle_id), member_id)
    text = f"{character.name} brings {act.member(chosen).name} to the party."
    act.log(text, milestone=True)
    return text


@players_too
def sell_item(act: Action, member_id: str, key: str, price: int | None = None, count: int = 1) -> str:
    """Sells so many of an item, and returns a message. The price of one is agreed as in `buy_item`."""
    act.must_run(member_id)
    character, item = take_item(act.character(member_id), key, count)
    paid = count * _agreed_price(act, item.name, shop.sale_price(shop.shop_of(act), item), price)
    act.put_sheet(member_id, add_credits(character, paid, f"Sold {counted_name(item)}"))
    text = f"{character.name} sells {counted_name(item)} for {credits_text(paid)}."
    act.log(text, secret=not act.member(member_id).party)
    return text


@players_too
def give_item(act: Action, member_id: str, key: str, to_id: str, count: int = 1) -> str:
    act.must_run(member_id)
    taker = _recipient(act, member_id, to_id)
    giver, item = take_item(act.character(member_id), key, count)
    act.put_sheet(member_id, giver)
    put_valid_sheet(act, to_id, add_item(taker, item, act.new_id()))
    return _log_gift(act, member_id, to_id, counted_name(item))


@players_too
def drop_item(act: Action, member_id: str, key: str, count: int = 1) -> str:
    """Takes so many of an item off a character, and returns a message that says how to get them back."""
    act.must_run(member_id)
    character, item = take_item(act.character(member_id), key, count)
    act.put_sheet(member_id, character)
    part, _, row_id = key.partition(".")
    keep_removed(act, member_id, part, row_id, item)
    text = f"{character.name} drops {counted_name(item)}."
    act.log(text, secret=not act.member(member_id).party)
    return f"{text} {way_back(act)}"


@players_too
def use_item(act: Action, member_id: str, key: str) -> str:
    """Uses up one of an item, and returns a message that says how many are left."""
    act.must_run(member_id)
    member, left = act.member(member_id), use_up(act, member_id, key)
    text = f"{member.name} uses one {left.name}: {left.quantity or 'none'} left."
    act.log(text, secret=not member.party)
    return text


@players_too
def put_in_hold(act: Action, member_id: str, key: str, vehicle_id: str, count: int = 1) -> str:
    act.must_run(member_id)
    vehicle = _party_vehicle(act, vehicle_id)
    character, item = take_item(_of_the_party(act, member_id), key, count)
    act.put_sheet(member_id, character)
    put_valid_sheet(act, vehicle_id, replace(vehicle, hold=add_item(vehicle.hold, item, act.new_id())))
    text = f"{character.name} puts {counted_name(item)} in the hold of {vehicle.name}."
    act.log(text)
    return text


@players_too
def take_from_hold(act: Action, member_id: str, key: str, vehicle_id: str, count: int = 1) -> str:
    act.must_run(member_id)
    vehicle, before = _party_vehicle(act, vehicle_id), _of_the_party(act, member_id)
    hold, item = take_item(vehicle.hold, key, count)
    act.put_sheet(vehicle_id, replace(vehicle, hold=hold))
    put_valid_sheet(act, member_id, after := add_item(before, item, act.new_id()))
    text = f"{before.name} takes {counted_name(item)} from the hold of {vehicle.name}."
    act.log(text)
    return text + _stowed_text(before, after)


@players_too
def load_hold(act: Action, vehicle_id: str, line: str) -> str:
    """Adds a typed line, such as "20 crates of ore", to a hold. Only the GM's may give a cost."""
    if not any(map(act.seat.runs, act.party)):
        raise Forbidden("Only the party can load its hold. Ask the GM for a character.")
    vehicle, item = _party_vehicle(act, vehicle_id), new_item("gear", line)
    item = item if act.seat.gm else replace(item, cost=None)
    put_valid_sheet(act, vehicle_id, replace(vehicle, hold=add_item(vehicle.hold, item, act.new_id())))
    text = f"{act.seat.name} loads {counted_name(item)} into the hold of {vehicle.name}."
    act.log(text, gm_text=thing_text(item))
    return text


def unload_hold(act: Action, vehicle_id: str, key: str, count: int = 1) -> str:
    """Takes so many of an item out of a hold and out of the game."""
    vehicle = _party_vehicle(act, vehicle_id)
    hold, item = take_item(vehicle.hold, key, count)
    act.put_sheet(vehicle_id, replace(vehicle, hold=hold))
    text = f"The hold of {vehicle.name} loses {counted_name(item)}."
    act.log(text)
    return text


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


def loot(
    act: Action, member_id: str, keys: Sequence[str], to_id: str, fighter_id: str = "", *, every: bool = False
) -> str:
    """Moves those credits, and one of each of those items or `every` one, to one of the party."""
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
            _take_credits(act, member_id, fighter_id, taker.name)
        elif key in left.items:
            item = left.items[key] if every else with_quantity(left.items[key], 1)
            taker = add_item(taker, item, act.new_id())
            names.append(counted_name(item))
            use_up(act, member_id, key, fighter_id, item.quantity)
        else:
            raise OutOfDate("Some of that has already been taken.")
    put_valid_sheet(act, to_id, taker)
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
    entry, was = _ware(act, item_id), shop.shop_of(act)
    prices = {key: one for key, one in was.prices.items() if key != item_id}
    if price is not None and _price(price) != entry.cost:
        prices[item_id] = price
    act.put(ONLY, replace(was, prices=prices))
    act.label = f"Changed the price of {entry.name}"


def set_offer(act: Action, item_id: str, *, is_open: bool) -> None:
    """Says whether players may browse one item, whatever its section says. A vehicle becomes known."""
    entry, was = _ware(act, item_id), shop.shop_of(act)
    exceptions = {key: one for key, one in was.exceptions.items() if key != item_id}
    if is_open != (entry.kind in was.sections.get(entry.book, ())):
        exceptions[item_id] = is_open
    act.put(ONLY, replace(was, exceptions=exceptions))
    if is_open and isinstance(entry, VehicleWare):
        act.put(item_id, replace(act.member(item_id), hidden=False))
    act.label = f"{entry.name} is {'on' if is_open else 'not on'} offer"


def set_resale(act: Action, percent: int) -> None:
    if not 0 <= percent <= 100:
        raise SwodesError("An item sells for 0 to 100 percent of its cost.")
    act.put(ONLY, replace(shop.shop_of(act), resale=percent))
    act.label = f"Items sell for {percent}% of their cost"


def _ware(act: Action, item_id: str) -> shop.Ware:
    return vehicle_wares(act).get(item_id) or catalogue_item(act, item_id)


def _vehicle_ware(act: Action, vehicle_id: str) -> VehicleWare:
    if ware := vehicle_wares(act).get(vehicle_id):
        return ware
    raise OutOfDate("That vehicle is no longer in the cast.")


def _party_vehicle(act: Action, vehicle_id: str) -> Vehicle:
    member = act.party.get(vehicle_id)
    if not (member and member.vehicle):
        raise (OutOfDate if act.seat.gm else Forbidden)("The party has no such vehicle.")
    return member.vehicle


def _of_the_party(act: Action, member_id: str) -> Character:
    character = act.character(member_id)
    if member_id not in act.party:
        raise SwodesError(f"{character.name} is not in the party.")
    return character


def _buy_vehicle(act: Action, member_id: str, ware: VehicleWare, price: int | None) -> str:
    buyer, text = _pay_for(act, _of_the_party(act, member_id), ware, price)
    act.put_sheet(member_id, buyer)
    bought = add_party_vehicle(act, ware, member_id)
    act.label = text
    act.log(f"The party gets {act.member(bought).name}.", milestone=True)
    act.log(text)
    return text


def _pay_for(act: Action, buyer: Character, entry: shop.Ware, price: int | None) -> tuple[Character, str]:
    """Returns the buyer after paying, and a sentence for the log."""
    paid = _agreed_price(act, entry.name, shop.price_of(shop.shop_of(act), entry), price)
    if not paid:
        return buyer, f"{buyer.name} gets {entry.name}."
    text = f"{buyer.name} buys {entry.name} for {credits_text(paid)}."
    return add_credits(buyer, -paid, f"Bought {entry.name}"), text


def _agreed_price(act: Action, name: str, usual: int | None, given: int | None) -> int:
    if act.seat.gm:
        return _price((usual or 0) if given is None else given)
    if usual is None:
        raise Forbidden(f"{name} has no price. Ask the GM.")
    if given not in (None, usual):
        raise SwodesError(f"The price of {name} is now {credits_text(usual)}.")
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


def _take_credits(act: Action, member_id: str, fighter_id: str, taker: str) -> None:
    if keeps_sheet(act, member_id, fighter_id):
        note_taken(act, fighter_id, [shop.CREDITS])
    else:
        character = act.character(member_id)
        act.put_sheet(member_id, add_credits(character, -character.credits, f"Taken by {taker}"))
