"""The records of rolls that have been asked for and are not yet made."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from swodes.table.core.log import LoggedRoll
from swodes.table.core.seat import Seat


@dataclass(frozen=True)
class Call:
    """The GM has asked these characters for a roll."""

    KIND: ClassVar[str] = "call"
    skill: str
    waiting: tuple[str, ...]
    stress: bool
    difficulty: int | None = None
    secret_difficulty: bool = False
    modifier: int = 0
    follows_scene: bool = False  # `stress` is then only how the scene stood at the call


@dataclass(frozen=True)
class WaitingRoll:
    """A roll from a sheet or a book that waits for real dice. It joins the log once they have fallen."""

    KIND: ClassVar[str] = "waiting roll"
    roll: LoggedRoll
    seat: str  # whoever started it
    against: str = ""  # the log entry of the roll that it opposes
    gm_text: str = ""
    action: Literal["", "declared", "extra"] = ""  # the action of this round that it has used, if any

    def is_shown_to(self, seat: Seat) -> bool:
        """Says whether it is this seat's to finish: her own, or an open one of her character's."""
        return seat.id == self.seat or (self.roll.member in seat.members and not self.roll.secret)
