"""What the core must know of seats."""

from collections.abc import Set
from dataclasses import replace

from swodes.table.core.feature import Feature, Reference
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action
from swodes.table.seats.records import FormerSeat


def _unseat(act: Action, seat_id: str, gone: Set[str]) -> None:
    seat = act.all(Seat)[seat_id]
    act.put(seat_id, replace(seat, members=tuple(held for held in seat.members if held not in gone)))


SEATS = Feature(
    records=(Seat, FormerSeat),
    references=(
        Reference(
            kind=Seat,
            names=lambda _, seat: seat.members,
            among=lambda state: state.party,
            words="a player running someone who is not in the party",
            mend=_unseat,
        ),
    ),
)
