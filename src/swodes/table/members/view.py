"""The cast as a list, the templates to build from, and what waits for the GM's approval."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from swodes.library.records import Book
from swodes.rules.character import Character, Gear, Item, Weapon
from swodes.rules.character_rows import ROW_LISTS, row_name
from swodes.rules.gear import belongings, supplies
from swodes.rules.named_vehicles import named_vehicles
from swodes.table.core.member import Member
from swodes.table.core.seat import Seat
from swodes.table.core.state import State
from swodes.table.gear.view import all_wares, is_open, price_of, shop_of
from swodes.text.vocabulary import fold

PAGE_SIZE = 100
NO_BOOK = "none"


@dataclass(frozen=True)
class CastPage:
    party: dict[str, Member]
    cast: dict[str, Member]  # those of the others who are on this page
    found: int  # on all pages
    page: int
    pages: int
    books: dict[str, str]  # the name of each that has any cast


class Proposal(NamedTuple):
    player: str
    name: str
    statistics: Mapping[str, int]


@dataclass(frozen=True)
class Carried:
    """A sheet's belongings besides its weapons and worn armour, by the line that each is shown on."""

    supplies: Mapping[str, Item] = field(default_factory=dict)  # these can be used up
    described: Sequence[Gear] = ()
    plain: Sequence[Gear] = ()
    stowed: Sequence[Item] = ()
    vehicles: Sequence[Item] = ()  # lines of the party's equipment for which the GM may choose a vehicle
    hold: Mapping[str, Item] = field(default_factory=dict)


@dataclass(frozen=True)
class SheetNotices:
    proposals: Mapping[str, Proposal] = field(default_factory=dict)  # by member: a player sees only their own
    on_offer: int = 0  # changes with the items and templates that players are offered, so their pages follow

    @staticmethod
    def carried(member: Member) -> Carried:
        """Returns what a sheet lists of its belongings. It is made only when a sheet is shown."""
        if member.character:
            return _carried(member.character, party=member.party)
        return Carried(hold=belongings(member.vehicle.hold) if member.vehicle else {})


class Template(NamedTuple):
    character: Character
    hidden: bool
    book: str  # its name, for the GM


def find_members(state: State, search: str = "", book: str = "") -> dict[str, Member]:
    """For the GM: those from `book`, if given, with every word of `search` in a name, type, row or book."""
    words, books = fold(search).split(), state.all(Book)

    def matches(member: Member) -> bool:
        sheet, source = member.sheet, books.get(member.book)
        if book and book != (member.book if source else NO_BOOK):
            return False
        if not words:
            return True
        about = [member.name, member.kind, getattr(sheet, "type", ""), getattr(sheet, "species", "")]
        about += ["template" if getattr(sheet, "template", False) else "", source.name if source else ""]
        about += [row_name(row) for part in ROW_LISTS for row in getattr(sheet, part, ())]
        text = fold(" ".join(about))
        return all(word in text for word in words)

    return {member_id: member for member_id, member in state.all(Member).items() if matches(member)}


def find_cast(state: State, search: str = "", book: str = "") -> dict[str, Member]:
    """As `find_members`, without the party."""
    return {key: member for key, member in find_members(state, search, book).items() if not member.party}


def cast_page(state: State, search: str = "", book: str = "", page: int = 1) -> CastPage:
    found = find_members(state, search, book)
    others = [(member_id, member) for member_id, member in found.items() if not member.party]
    pages = max(1, -(-len(others) // PAGE_SIZE))
    page, used = min(max(1, page), pages), {member.book for member in state.all(Member).values()}
    return CastPage(
        {member_id: member for member_id, member in found.items() if member.party},
        dict(others[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]),
        len(others),
        page,
        pages,
        {book_id: one.title for book_id, one in state.all(Book).items() if book_id in used},
    )


def templates(state: State, seat: Seat) -> dict[str, Template]:
    """Those that this seat may build from, in order of name."""
    books = state.all(Book) if seat.gm else {}
    found = {
        member_id: Template(
            member.character, member.hidden, books[member.book].title if member.book in books else ""
        )
        for member_id, member in state.cast.items()
        if member.character
        and member.character.template
        and (seat.gm or (seat.admitted and not member.hidden))
    }
    return dict(sorted(found.items(), key=lambda pair: fold(pair[1].character.name)))


def hidden_patterns(state: State, seat: Seat) -> dict[str, Member]:
    """For the GM: the templates and species that players cannot build from yet."""
    cast = state.cast if seat.gm else {}
    return {key: member for key, member in cast.items() if member.hidden and member.is_pattern}


def _carried(character: Character, *, party: bool) -> Carried:
    owned, usable = belongings(character), {} if character.template else supplies(character)
    gear = [one for key, one in owned.items() if isinstance(one, Gear) and not (one.stowed or key in usable)]
    return Carried(
        supplies=usable,
        described=[one for one in gear if one.bonus or one.notes],
        plain=[one for one in gear if not (one.bonus or one.notes)],
        stowed=[one for one in owned.values() if not isinstance(one, Weapon) and one.stowed],
        vehicles=list(named_vehicles(character).values()) if party else (),
    )


def sheet_notices(state: State, seat: Seat) -> SheetNotices:
    return SheetNotices(
        {
            member_id: proposal
            for member_id, proposal in state.derived(_proposals).items()
            if seat.gm or state.member(member_id).brought_by == seat.id
        },
        state.derived(_on_offer),
    )


def _on_offer(state: State) -> int:
    shop = shop_of(state)
    entries = all_wares(state).values() if shop.sections or shop.exceptions else ()
    items = tuple((entry.id, price_of(shop, entry)) for entry in entries if is_open(shop, entry))
    known = tuple(key for key, member in state.all(Member).items() if not member.hidden and member.is_pattern)
    return hash((items, shop.resale, known))


def _proposals(state: State) -> dict[str, Proposal]:
    seats = state.all(Seat)
    return {
        member_id: Proposal(
            seats[member.brought_by].name, member.name, getattr(member.sheet, "statistics", {})
        )
        for member_id, member in state.all(Member).items()
        if member.brought_by in seats
    }
