"""The record of a countdown or a tally."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Countdown:
    """A count that falls to zero or, as a tally, rises from it."""

    KIND: ClassVar[str] = "countdown"
    name: str
    count: int
    tally: bool = False
    goal: int | None = None  # of a tally
    unit: str = ""  # such as "minutes", if it counts something other than rounds
    by_round: bool = False
    secret: bool = False

    @property
    def over(self) -> bool:
        """Whether it has reached zero, or its goal."""
        if self.tally:
            return self.goal is not None and self.count >= self.goal
        return self.count == 0

    @property
    def reading(self) -> str:
        """Where it stands, such as "3 rounds left" or "1 of 3"."""
        if self.tally:
            words = [str(self.count), "" if self.goal is None else f"of {self.goal}", self.unit]
        elif self.over:
            words = ["time is up"]
        else:
            unit = self.unit or ("rounds" if self.by_round else "")
            words = [str(self.count), unit.removesuffix("s") if self.count == 1 else unit, "left"]
        return " ".join(filter(None, words))
