"""The records of what reading a book found, and of its tables in play. A `Book` is in `library.records`."""

from dataclasses import dataclass
from typing import ClassVar

from swodes.entries.results import PrintedTable
from swodes.library.records import Book, BookCheck, CatalogueItem, PlacedFix
from swodes.table.core.member import Member


@dataclass(frozen=True)
class Catalogue:
    """A book's items and powers, kept under the book's id so that no roll or purchase needs the book open."""

    KIND: ClassVar[str] = "catalogue"
    items: tuple[CatalogueItem, ...] = ()


@dataclass(frozen=True)
class BookSummary:
    """What reading a book found, kept under its id. It outlasts the book, to know the same one again."""

    KIND: ClassVar[str] = "book summary"
    stamp: str  # of the reader and the corrections that it was made with
    digests: tuple[str, ...] = ()  # of the file as it was uploaded, and of a text file's words
    pages: int = 0  # none in a file that holds only a cast
    codes: int = 0  # with its SWODES numbers
    doubts: int = 0
    needs_ocr: bool = False
    warnings: tuple[str, ...] = ()
    checks: tuple[BookCheck, ...] = ()
    removed: Book | None = None  # the book as it was when it was removed, with its corrections
    tables: tuple[tuple[str, PrintedTable], ...] = ()  # those that are rolled on, each after its id
    has_numbers: bool = False  # some of it is written in SWODES
    is_plain_text: bool = False  # so it can be edited


@dataclass(frozen=True)
class CutBlock:
    """A stat block that an edit took out of its book, while its member stayed."""

    member: str
    as_read: Member
    start: int
    end: int


@dataclass(frozen=True)
class Leftovers:
    """What edits have cut from a book or broken in it, kept under its id in case a later edit mends that."""

    KIND: ClassVar[str] = "book leftovers"
    blocks: tuple[CutBlock, ...] = ()
    items: tuple[CatalogueItem, ...] = ()
    fixes: tuple[PlacedFix, ...] = ()  # of words that are still there, but are no longer read as a number


@dataclass(frozen=True)
class DraftsChanged:
    """Changes now and then while the GM types, since only an event makes a campaign due for a backup."""

    KIND: ClassVar[str] = "drafts changed"
    mark: str


@dataclass(frozen=True)
class Pin:
    """The GM has pinned the table under whose id this is kept. It stays, in case a lost table returns."""

    KIND: ClassVar[str] = "pinned table"


@dataclass(frozen=True)
class LastResult:
    """What was last rolled on the table under whose id this is kept."""

    KIND: ClassVar[str] = "table result"
    result: int
