"""The records of the party's seats, and of a crew's rolls that can still change."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from swodes.rules.purposes import Terms
from swodes.table.core.log import LoggedRoll

Task = Literal["repair", "jump", "shields"]


@dataclass(frozen=True)
class KeptStation:
    """Where one of the party sits in one of the party's vehicles. It outlasts any encounter."""

    KIND: ClassVar[str] = "station"
    ship: str
    member: str
    station: str
    since: str  # sorts by time; between fights she is aboard the vehicle where she last sat down


@dataclass(frozen=True)
class Attempt:
    """A roll to repair, jump or raise shields. It is kept while real dice or points may still change it."""

    KIND: ClassVar[str] = "ship attempt"
    task: Task
    roller: str  # a member's id, or a copy's fighter id
    vehicle: str  # likewise
    headline: str
    difficulty: Terms
    roll: LoggedRoll
    part: str = ""  # the key of what is being repaired
    entry: str = ""  # its line in the log

    @property
    def conceals_result(self) -> bool:
        """Says whether the players are kept from knowing how it went. A repair or a shield would show."""
        return self.task == "jump" and self.roll.secret_difficulty


@dataclass(frozen=True)
class RolledLoss:
    """A row that the GM has rolled for a vehicle and not yet used. It is kept under the vehicle's key."""

    KIND: ClassVar[str] = "rolled loss"
    table: str
    words: str  # empty if no row covers the roll
