"""The records of a chase, and of its rolls in the present round."""

from dataclasses import dataclass
from typing import ClassVar

from swodes.table.core.log import LoggedRoll
from swodes.table.fight.records import Side


@dataclass(frozen=True)
class Chase:
    """Makes an encounter a chase. It is kept under the encounter's id."""

    KIND: ClassVar[str] = "chase"
    quarry: Side
    terrain: int | None = None  # the difficulty of the next round's rolls


@dataclass(frozen=True)
class ChaseRoll:
    """This round's roll for the quarry, or for one group that pursues it."""

    KIND: ClassVar[str] = "chase roll"
    runner: str  # the fighter who rolls
    name: str  # of the group
    roll: LoggedRoll
    gap: str  # before the roll; or `QUARRY`
    group: tuple[str, ...] = ()  # the fighters whose gap it moves
    speed: int = 0  # what speed adds for this group or, if negative, for the quarry
    unopposed: bool = False  # nobody could roll for the quarry
    unseen: bool = False  # the players must not know that it was made
    gap_after: str = ""  # empty until its dice and the quarry's have fallen
    collided: bool = False
    entry: str = ""  # its line in the log

    @property
    def missed(self) -> bool:
        """Says whether it fell short of the terrain's difficulty."""
        return self.roll.outcome not in (None, "success")
