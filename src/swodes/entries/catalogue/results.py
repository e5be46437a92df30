"""What a book's catalogue holds."""

from dataclasses import dataclass
from typing import Literal

from swodes.entries.lifted import Doubt
from swodes.rules.character import Armour, Gear, Item, Power, Weapon

EntryKind = Literal["weapon", "armour", "gear", "power"]
_KINDS: dict[type, EntryKind] = {Weapon: "weapon", Armour: "armour", Gear: "gear", Power: "power"}


@dataclass(frozen=True)
class CatalogueEntry:
    """A weapon, armour, piece of gear or Force power. `start` and `end` enclose it in the book's text."""

    item: Item | Power
    start: int = 0
    end: int = 0
    page: int | None = None
    line: int | None = None
    doubts: tuple[Doubt, ...] = ()
    book: str = ""  # its file's name, in the catalogue of a folder or a zip

    @property
    def kind(self) -> EntryKind:
        return _KINDS[type(self.item)]


@dataclass(frozen=True)
class PrintedCheck:
    """A roll that a book calls for, such as "a Moderate sneak roll". `start` and `end` enclose its words."""

    skill: str  # a skill or statistic, by its usual name in lower case
    difficulty: str | int  # a name in lower case, or a number
    start: int
    end: int
    page: int | None = None
    line: int | None = None
    alternatives: tuple[str, ...] = ()  # other skills that the book allows in its place
    number: int | None = None  # the number that the book gives beside a name, as in "Moderate (12)"
    book: str = ""


@dataclass(frozen=True)
class Catalogue:
    """Each in the book's order. The spans of checks do not overlap."""

    items: tuple[CatalogueEntry, ...] = ()
    checks: tuple[PrintedCheck, ...] = ()
    warnings: tuple[str, ...] = ()
