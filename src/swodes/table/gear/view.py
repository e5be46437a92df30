"""The catalogue as each seat may browse it, a character's belongings with their prices, and loot."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from swodes.library.records import Book, CatalogueItem
from swodes.rules.character import Item, Power, Vehicle
from swodes.rules.gear import belongings, is_natural
from swodes.rules.named_vehicles import likeness, names_a_vehicle
from swodes.table.books.catalogue import catalogue
from swodes.table.core.seat import Seat
from swodes.table.core.state import Forbidden, State
from swodes.table.gear.records import Looted, Shop
from swodes.table.gear.supplies import items_left
from swodes.table.gear.vehicles import VehicleWare, vehicle_wares
from swodes.text.vocabulary import fold

KINDS = {
    "weapon": "Weapons",
    "armour": "Armour",
    "gear": "Gear",
    "power": "Force powers",
    "vehicle": "Vehicles",
}
CREDITS = "credits"  # stands among the keys of the items that can be looted
PAGE_SIZE = 25

Ware = CatalogueItem | VehicleWare


@dataclass(frozen=True)
class Offer:
    """An item, a power or a vehicle. Only the GM's has its `entry`, which names the book."""

    id: str
    kind: str
    thing: Item | Power | Vehicle
    price: int | None
    open: bool  # players may browse it
    doubtful: bool
    entry: Ware | None = None
    book: str = ""


@dataclass(frozen=True)
class Offers:
    shown: list[Offer]
    more: int  # how many others match
    kinds: dict[str, str]  # those of which this seat may browse any


@dataclass(frozen=True)
class ShopSection:
    book: str
    name: str
    counts: dict[str, int]  # by kind
    open: tuple[str, ...]


@dataclass(frozen=True)
class HoldView:
    vehicle: str  # its name
    items: dict[str, Item]


@dataclass(frozen=True)
class Loot:
    items: dict[str, Item]
    natural: set[str]  # the keys of claws and the like, which are not taken unless the GM says so
    credits: int


def shop_of(state: State) -> Shop:
    return state.get(Shop) or Shop()


def is_open(shop: Shop, entry: Ware) -> bool:
    """Says whether players may browse it. They never may a hidden vehicle."""
    if isinstance(entry, VehicleWare) and entry.hidden:
        return False
    return shop.exceptions.get(entry.id, entry.kind in shop.sections.get(entry.book, ()))


def price_of(shop: Shop, entry: Ware) -> int | None:
    return shop.prices.get(entry.id, entry.cost)


def sale_price(shop: Shop, item: Item) -> int | None:
    return None if item.cost is None else item.cost * shop.resale // 100


def browsable(state: State, seat: Seat) -> dict[str, CatalogueItem]:
    """Returns what this seat may browse. The entries name their books, so show a player only `offers`."""
    shop, entries = shop_of(state), catalogue(state) if seat.admitted else {}
    return {key: entry for key, entry in entries.items() if seat.gm or is_open(shop, entry)}


def all_wares(state: State) -> Mapping[str, Ware]:
    """Returns the books' catalogue and the cast's vehicles, whether or not they are on offer."""
    return {**catalogue(state), **vehicle_wares(state)}


def wares(state: State, seat: Seat) -> dict[str, Ware]:
    """Does as `browsable`, with vehicles too."""
    return {**browsable(state, seat), **_vehicles_for(state, seat)}


def vehicle_choices(state: State, seat: Seat, line: Item) -> dict[str, str]:
    """Returns the names of the vehicles that a line of equipment may become, the likeliest first.

    The GM may choose any. A player may choose one that is on offer and is of the kind that the line names.
    """
    vehicles = _vehicles_for(state, seat) if names_a_vehicle(line) else {}
    fits = {key: likeness(line, ware.thing) for key, ware in vehicles.items()}
    ranked = sorted(vehicles, key=lambda key: (-fits[key], fold(vehicles[key].name)))
    return {key: vehicles[key].name for key in ranked if seat.gm or fits[key]}


def holds(state: State, seat: Seat) -> dict[str, HoldView]:
    """Returns the hold of each of the party's vehicles."""
    party = state.party if seat.admitted else {}
    return {
        key: HoldView(one.name, belongings(one.vehicle.hold)) for key, one in party.items() if one.vehicle
    }


def _vehicles_for(state: State, seat: Seat) -> dict[str, VehicleWare]:
    shop, vehicles = shop_of(state), vehicle_wares(state) if seat.admitted else {}
    return {key: ware for key, ware in vehicles.items() if seat.gm or is_open(shop, ware)}


def offers(state: State, seat: Seat, search: str = "", kind: str = "", pages: int = 1) -> Offers:
    """Returns the first pages of what has every word of `search` in its name, skill or notes."""
    entries, words = wares(state, seat).values(), fold(search).split()
    index = state.derived(_search_texts)
    found = [
        entry
        for entry in entries
        if kind in ("", entry.kind) and all(word in index[entry.id][1] for word in words)
    ]
    found.sort(key=lambda one: (not all(word in index[one.id][0] for word in words), index[one.id][0]))
    shown, kinds = found[: PAGE_SIZE * max(1, pages)], {entry.kind for entry in entries}
    return Offers(
        [_offer(state, seat, entry) for entry in shown],
        len(found) - len(shown),
        {one: title for one, title in KINDS.items() if one in kinds},
    )


def sale_prices(state: State, seat: Seat, member_id: str) -> dict[str, int | None]:
    """Returns what each of a character's belongings would sell for."""
    if not seat.runs(member_id):
        raise Forbidden("That is not your character.")
    shop = shop_of(state)
    return {key: sale_price(shop, item) for key, item in belongings(state.character(member_id)).items()}


def shop_sections(state: State) -> list[ShopSection]:
    """Returns each book that lists anything, for the GM."""
    counts = Counter[tuple[str, str]]((entry.book, entry.kind) for entry in all_wares(state).values())
    shop = shop_of(state)
    return [
        ShopSection(book_id, book.title, listed, shop.sections.get(book_id, ()))
        for book_id, book in state.all(Book).items()
        if (listed := {kind: counts[book_id, kind] for kind in KINDS if counts[book_id, kind]})
    ]


def loot_of(state: State, member_id: str, fighter_id: str = "") -> Loot:
    """Returns what is left to take from a member of the cast, or from one fighter that has its sheet."""
    character, taken = state.character(member_id), (state.get(Looted, fighter_id) or Looted()).taken
    items = items_left(state, member_id, fighter_id)
    natural = {key for key, item in items.items() if is_natural(character, item)}
    return Loot(items, natural, 0 if CREDITS in taken else max(0, character.credits))


def has_loot(state: State, member_id: str, fighter_id: str = "") -> bool:
    if not state.member(member_id).character:
        return False
    loot = loot_of(state, member_id, fighter_id)
    return bool(loot.credits or loot.items.keys() - loot.natural)


def _offer(state: State, seat: Seat, entry: Ware) -> Offer:
    shop, thing = shop_of(state), entry.thing
    price = price_of(shop, entry)
    priced = thing if isinstance(thing, Power | Vehicle) else replace(thing, cost=price)
    offer = Offer(entry.id, entry.kind, priced, price, is_open(shop, entry), bool(entry.doubts))
    book = state.get(Book, entry.book)
    return replace(offer, entry=entry, book=book.title if book else "") if seat.gm else offer


def _search_texts(state: State) -> dict[str, tuple[str, str]]:
    """Returns each entry's name, and all its searchable words, folded."""
    texts = {}
    for key, entry in all_wares(state).items():
        name, about = (
            fold(entry.name),
            (getattr(entry.thing, field, "") for field in ("type", "skill", "notes")),
        )
        texts[key] = name, f"{name} {entry.kind} {fold(' '.join(about))}"
    return texts
