"""What a seat sees of the countdowns."""

from typing import NamedTuple

from swodes.table.core.seat import Seat
from swodes.table.core.state import State
from swodes.table.countdowns.records import Countdown


class CountdownView(NamedTuple):
    id: str  # empty for a player, whom it would tell when a revealed countdown began
    countdown: Countdown


def countdowns_view(state: State, seat: Seat) -> tuple[CountdownView, ...]:
    """Returns those that the seat may see, oldest first."""
    return tuple(
        CountdownView(countdown_id if seat.gm else "", countdown)
        for countdown_id, countdown in state.all(Countdown).items()
        if seat.gm or not countdown.secret
    )
