"""The record of a seat at the table."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Seat:
    """Whoever is acting or looking. `key` is the hash of the secret in a player's cookie."""

    KIND: ClassVar[str] = "seat"
    id: str
    name: str
    admitted: bool = False
    members: tuple[str, ...] = ()  # the characters and vehicles that this player runs
    key: str = ""

    @property
    def gm(self) -> bool:
        return self.id == "gm"

    def runs(self, member_id: str) -> bool:
        return self.gm or (self.admitted and member_id in self.members)


GM = Seat("gm", "GM", admitted=True)
SCREEN = Seat("screen", "The shared screen", admitted=True)  # it sees what every player may, and does nothing
