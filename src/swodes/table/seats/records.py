"""The record of a seat that a browser no longer opens."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from swodes.table.core.seat import Seat

Reason = Literal["refused", "removed", "new link"]


@dataclass(frozen=True)
class FormerSeat:
    """A seat as it was, kept so that whoever held it can be told why it is shut."""

    KIND: ClassVar[str] = "former seat"
    seat: Seat
    reason: Reason
