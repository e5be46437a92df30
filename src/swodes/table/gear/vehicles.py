"""The cast's vehicles as the shop sells them, and the copy of one that the party comes to own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import ClassVar

from swodes.entries.read.price import parse_cost
from swodes.library.records import Book
from swodes.rules.character import Hold, Vehicle
from swodes.table.core.member import Member
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, State
from swodes.text.vocabulary import key_of


@dataclass(frozen=True)
class VehicleWare:
    """A vehicle of the cast, under its member's id. Its crew, cargo and notes are not for sale."""

    kind: ClassVar[str] = "vehicle"
    id: str
    book: str  # empty if it is from no book that the campaign has
    thing: Vehicle
    cost: int | None
    hidden: bool
    doubts: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.thing.name


def vehicle_wares(state: State) -> Mapping[str, VehicleWare]:
    """Returns every vehicle of the cast, hidden ones too."""
    return state.derived(_vehicle_wares)


def add_party_vehicle(act: Action, ware: VehicleWare, owner_id: str = "") -> str:
    """Adds a copy to the party, and returns its id. Whoever plays its owner can rename and edit it."""
    taken = {member.name for member in act.party.values()}
    names = (f"{ware.name} {number}" if number > 1 else ware.name for number in count(1))
    vehicle = replace(ware.thing, name=next(name for name in names if name not in taken))
    # The doubts themselves quote the book, which players may not read.
    problems = ("Check this sheet: its book could not be read for certain.",) if ware.doubts else ()
    portrait = act.member(ware.id).portrait
    vehicle_id = act.add(Member.of(vehicle, party=True, problems=problems, portrait=portrait))
    for seat in act.all(Seat).values():
        if owner_id in seat.members:
            act.put(seat.id, replace(seat, members=(*seat.members, vehicle_id)))
    return vehicle_id


def _vehicle_wares(state: State) -> dict[str, VehicleWare]:
    books, wares = state.all(Book), {}
    for member_id, member in state.cast.items():
        if member.vehicle and not member.brought_by:
            cost, doubt = _printed_cost(member.vehicle)
            wares[member_id] = VehicleWare(
                id=member_id,
                book=member.book if member.book in books else "",
                thing=replace(member.vehicle, crew_skills=(), notes="", hold=Hold()),
                cost=cost,
                hidden=member.hidden,
                doubts=(*member.problems, f"Cost: {doubt}") if doubt else member.problems,
            )
    return wares


def _printed_cost(vehicle: Vehicle) -> tuple[int | None, str]:
    """Returns the first price in its details, and any reason to doubt it."""
    return parse_cost(next((text for label, text in vehicle.details.items() if key_of(label) == "cost"), ""))
