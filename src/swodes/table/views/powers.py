"""What a seat sees of Force powers."""

from dataclasses import dataclass

from swodes.table.records.seats import Seat
from swodes.table.state import State


@dataclass(frozen=True)
class PowersView:
    pass


def powers_view(state: State, seat: Seat) -> PowersView:
    return PowersView()
