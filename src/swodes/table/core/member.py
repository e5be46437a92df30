"""The record of one of the party or the cast."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from swodes.rules.character import CastMember, Character, Species, Vehicle


@dataclass(frozen=True)
class Member:
    """One of the party or the cast. It holds exactly one of a character, a vehicle and a species."""

    KIND: ClassVar[str] = "member"
    character: Character | None = None
    vehicle: Vehicle | None = None
    species: Species | None = None
    party: bool = False
    hidden: bool = False  # the players do not know of it, so its rolls are secret
    book: str = ""
    block: str = ""  # names its stat block in that book, so that a correction there reaches it
    page: int | None = None
    problems: tuple[str, ...] = ()  # what the GM has still to check
    toml: str = ""  # the file it was imported from, kept for its comments
    brought_by: str = ""  # the seat of the player who will run it once the GM approves
    portrait: str = ""  # names a square JPEG in the campaign's files

    @classmethod
    def of(cls, sheet: CastMember, **rest: Any) -> "Member":
        rest[type(sheet).__name__.lower()] = sheet
        return cls(**rest)

    @property
    def sheet(self) -> CastMember:
        sheet = self.character or self.vehicle or self.species
        assert sheet
        return sheet

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def portrait_address(self) -> str:
        """Where a browser finds its portrait, if it has one. It names the picture and not the member."""
        return self.portrait and f"/portraits/{self.portrait}/picture"

    @property
    def is_pattern(self) -> bool:
        """Whether it is a species or a template, from which characters are built."""
        return bool(self.species or (self.character and self.character.template))

    @property
    def kind(self) -> Literal["character", "vehicle", "species"]:
        return "character" if self.character else "vehicle" if self.vehicle else "species"
