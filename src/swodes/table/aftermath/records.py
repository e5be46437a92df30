"""The records of what is settled after an adventure."""

from dataclasses import dataclass
from typing import ClassVar

from swodes.rules.recovery import Cure, state_after
from swodes.table.core.dice import waiting
from swodes.table.core.log import LoggedRoll


@dataclass(frozen=True)
class SpentForcePoint:
    """A Force Point that one of the party has spent. The rolls that it doubled follow its id in the log."""

    KIND: ClassVar[str] = "spent force point"
    member: str
    name: str  # the character's at the time, as the log has it
    occasion: str = ""  # for the GM alone, since it may name an encounter
    settled: bool = False  # it is kept, to mark where the rolls of her earlier point end


@dataclass(frozen=True)
class Treatment:
    """A roll to heal, kept under the patient's id until the GM accepts or overrules its result."""

    KIND: ClassVar[str] = "treatment"
    cure: Cure
    state: str  # the patient's when it began
    roller: str  # a member's id; empty for hired help
    roll: LoggedRoll
    entry: str = ""  # its line in the log

    @property
    def proposed(self) -> str:
        """The state that the roll gives; empty while it waits for real dice."""
        margin = self.roll.margin
        return "" if waiting(self.roll) or margin is None else state_after(self.cure, self.state, margin)
