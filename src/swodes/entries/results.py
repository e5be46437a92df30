"""What reading a book's entries gives back: its cast and its catalogue, with what the GM should check."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from swodes.rules.character import Armour, CastMember, Character, Gear, Item, Power, Vehicle, Weapon

CatalogueKind = Literal["weapon", "armour", "gear", "power"]
_KINDS: dict[type, CatalogueKind] = {Weapon: "weapon", Armour: "armour", Gear: "gear", Power: "power"}


class Doubt(NamedTuple):
    """A number or name that may be wrong. `id` is its finding's, for `--fix`, where it has one."""

    label: str
    original: str
    reason: str
    id: str = ""

    def __str__(self) -> str:
        printed = f" (printed {self.original})" if self.original else ""
        return f"Check {self.label}{printed}: {self.reason}"


@dataclass(frozen=True)
class Lifted:
    """A member of the cast. `line` and `page` are those of its first code; `start` and `end` enclose it."""

    member: CastMember
    line: int | None = None
    page: int | None = None
    start: int = 0
    end: int = 0
    doubts: tuple[Doubt, ...] = ()
    missing: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    count: int = 1  # how many there are, as in "3 Yard Crawlers"
    book: str = ""  # its file, where the cast is that of a folder or a zip
    printed_name: str = ""  # with its numbering, count and brackets

    @property
    def kind(self) -> Literal["character", "vehicle", "species"]:
        if isinstance(self.member, Character):
            return "character"
        return "vehicle" if isinstance(self.member, Vehicle) else "species"

    @property
    def place(self) -> str:
        place = f"page {self.page}" if self.page else f"line {self.line}" if self.line else ""
        return ", ".join(filter(None, (self.book, place)))

    @property
    def problems(self) -> tuple[str, ...]:
        missing = [f"Missing: {', '.join(self.missing)}."] if self.missing else []
        return (*map(str, self.doubts), *missing, *(f"Not understood: {text}" for text in self.unread))

    def noted(self) -> "Lifted":
        """Returns it with its problems at the top of the member's notes, so that they travel with it."""
        if not self.problems:
            return self
        notes = "\n".join(filter(None, (*self.problems, self.member.notes)))
        return replace(self, member=replace(self.member, notes=notes))


@dataclass(frozen=True)
class Cast:
    """A book's characters, vehicles and species. `warnings` tell of stat blocks that were not lifted."""

    members: tuple[Lifted, ...] = ()
    warnings: tuple[str, ...] = ()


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
    def kind(self) -> CatalogueKind:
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
class TableRow:
    """The results from `low` to `high`, and their converted words. An open end, as in "10+", is None."""

    low: int | None
    high: int | None
    text: str
    start: int = 0
    end: int = 0
    gm_text: str = ""  # the words of its columns with a header such as Secret or Notes

    def covers(self, result: int) -> bool:
        return (self.low is None or self.low <= result) and (self.high is None or result <= self.high)


@dataclass(frozen=True)
class PrintedTable:
    """A table that is rolled on, with its rows from the lowest to the highest."""

    title: str
    dice: str  # a code such as "2D", or "D66" for two dice that are read as tens and ones
    rows: tuple[TableRow, ...]
    start: int = 0
    end: int = 0
    dice_at: tuple[int, ...] = ()  # where the book prints its dice
    page: int | None = None
    line: int | None = None
    book: str = ""  # its file's name, in the catalogue of a folder or a zip

    def row_for(self, result: int) -> TableRow | None:
        return next((row for row in self.rows if row.covers(result)), None)


@dataclass(frozen=True)
class Catalogue:
    """A book's items, powers, checks and rollable tables, each in order. No two checks overlap."""

    items: tuple[CatalogueEntry, ...] = ()
    checks: tuple[PrintedCheck, ...] = ()
    warnings: tuple[str, ...] = ()
    tables: tuple[PrintedTable, ...] = ()
