"""A book as it is asked for, and the items and checks that reading it finds."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal

from swodes.library.titles import title_from_name
from swodes.rules.character import Armour, Gear, Power, Weapon
from swodes.rules.errors import BookLost


@dataclass(frozen=True)
class Book:
    """An uploaded book. `file` is the SHA-256 of the bytes that are read; `fixes` are its corrections."""

    KIND: ClassVar[str] = "book"
    name: str
    file: str
    fixes: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    original: str = ""  # the file that was dropped, if `file` is a copy to which OCR has added text
    is_written: bool = False  # edited at the table, so it is the campaign's own and in no library
    found_title: str = ""  # what the document calls itself, if that is credible
    own_title: str = ""  # what the GM calls it

    @property
    def title(self) -> str:
        """What the GM is shown. `name` is that of its file, which helps to tell its format."""
        return self.own_title or self.usual_title

    @property
    def usual_title(self) -> str:
        """Its title unless the GM gives it another."""
        return self.found_title or title_from_name(self.name)

    def titled_as(self, other: "Book") -> "Book":
        return replace(self, found_title=other.found_title, own_title=other.own_title)

    @property
    def key(self) -> str:
        """What the library knows it by. In another encoding, the same bytes are another book."""
        if self.is_written:
            return f"{self.file}-written"
        return f"{self.file}-{zlib.crc32(self.encoding.encode()):x}" if self.encoding else self.file

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.file, self.original)))


@dataclass(frozen=True)
class PlacedFix:
    """A correction by its place in a text. An edit changes a finding's id, but its place can be followed."""

    start: int
    printed: str
    fix: str


def missing(book: Book) -> BookLost:
    return BookLost(f"The stored copy of {book.name} is missing.")


def damaged(book: Book) -> BookLost:
    return BookLost(f"The stored copy of {book.name} is damaged.")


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
