"""A book as it is asked for, and the items and checks that reading it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from swodes.rules.character import Armour, Gear, Power, Weapon


@dataclass(frozen=True)
class Book:
    """An uploaded book. `file` names its bytes in the campaign; `fixes` are the GM's corrections."""

    KIND: ClassVar[str] = "book"
    name: str
    file: str
    fixes: Mapping[str, str] = field(default_factory=dict)
    password: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class CatalogueItem:
    """An item or a power that a book lists. It holds exactly one of a weapon, armour, gear and a power."""

    id: str
    book: str
    start: int = 0
    end: int = 0
    page: int | None = None
    doubts: tuple[str, ...] = ()
    weapon: Weapon | None = None
    armour: Armour | None = None
    gear: Gear | None = None
    power: Power | None = None

    @property
    def thing(self) -> Weapon | Armour | Gear | Power:
        thing = self.weapon or self.armour or self.gear or self.power
        assert thing
        return thing

    @property
    def name(self) -> str:
        return self.thing.name

    @property
    def kind(self) -> Literal["weapon", "armour", "gear", "power"]:
        return "weapon" if self.weapon else "armour" if self.armour else "gear" if self.gear else "power"

    @property
    def cost(self) -> int | None:
        return None if isinstance(self.thing, Power) else self.thing.cost


@dataclass(frozen=True)
class BookCheck:
    """A roll that a book asks for, such as "a Moderate sneak roll"."""

    skill: str
    difficulty: int | str  # a number, or a name in lower case
    start: int
    end: int
    page: int | None = None  # of a PDF
    heading: str = ""  # the nearest one above it
    alternatives: tuple[str, ...] = ()  # other skills that will do
