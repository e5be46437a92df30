"""The records of a Force power's use. A power that stays up is part of its user's condition."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from swodes.table.core.log import LoggedRoll

PowerResult = Literal["", "works", "fails"]  # empty while it waits for a roll, real dice or a difficulty


@dataclass(frozen=True)
class PowerStep:
    """One of the power's rolls."""

    skill: str
    text: str = ""  # its difficulty as the book words it
    difficulty: int | None = None  # None until the GM picks one
    roll: LoggedRoll | None = None  # None until its round, where the rolls are made one a round


@dataclass(frozen=True)
class DarkSideOffer:
    """One of the party has used a power that its book warns of. It is kept until the GM answers it."""

    KIND: ClassVar[str] = "dark side offer"
    member: str
    power: str
    warning: str
    secret: bool = False


@dataclass(frozen=True)
class PowerUse:
    """It is kept while points or the GM may still change its result."""

    KIND: ClassVar[str] = "power use"
    user: str  # a member's id, or a copy's fighter id
    name: str
    steps: tuple[PowerStep, ...]
    kept_up: bool = False  # it stays up if it works
    warnings: tuple[str, ...] = ()
    secret: bool = False
    secret_difficulty: bool = False  # players are shown neither the difficulties nor the result
    round: int = 0  # in which its last roll was made; 0 outside a fight
    result: PowerResult = ""
    ruled: bool = False  # the GM chose the result
    entry: str = ""  # its line in the log

    @property
    def open(self) -> bool:
        return not self.result

    @property
    def rolls(self) -> list[LoggedRoll]:
        return [step.roll for step in self.steps if step.roll]

    @property
    def next_skill(self) -> str:
        """The skill still to be rolled, where the rolls are made one a round."""
        return next((step.skill for step in self.steps if self.open and not step.roll), "")
