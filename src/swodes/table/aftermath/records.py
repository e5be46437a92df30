"""The records of what is settled after an adventure."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class SpentForcePoint:
    """A Force Point that one of the party has spent. The rolls that it doubled follow its id in the log."""

    KIND: ClassVar[str] = "spent force point"
    member: str
    name: str  # the character's at the time, as the log has it
    occasion: str = ""  # for the GM alone, since it may name an encounter
    settled: bool = False  # it is kept, to mark where the rolls of her earlier point end
