"""The records of what the GM writes down or shows to the players."""

from dataclasses import dataclass
from typing import ClassVar

from swodes.table.core.seat import Seat


@dataclass(frozen=True)
class Passage:
    """A place in a book, by its offsets in the book's text."""

    book: str
    start: int
    end: int
    heading: str = ""  # the nearest one above it, or its page
    text: str = ""  # names the stored copy of the text that the offsets count in


@dataclass(frozen=True)
class Note:
    """Markdown about a passage or a member; about neither, it is an entry of the journal.

    A note on a passage with no text is a bookmark. Only an entry of the journal can be shared.
    """

    KIND: ClassVar[str] = "note"
    text: str = ""
    passage: Passage | None = None
    member: str = ""
    shared: bool = False

    @property
    def in_journal(self) -> bool:
        return not (self.passage or self.member)


@dataclass(frozen=True)
class Handout:
    """A copy of a text or a picture. It names no book, so nothing else can be reached through it."""

    KIND: ClassVar[str] = "handout"
    title: str = ""
    text: str = ""  # Markdown
    picture: str = ""  # names a JPEG in the campaign's files
    # Whom it is for. That is kept while it is not shown, so that the next Show goes to the same players.
    everyone: bool = False
    seats: tuple[str, ...] = ()
    shown: bool = False
    on_screen: bool = False  # the shared screen has it; only one that is shown to everyone can be

    @property
    def name(self) -> str:
        return self.title or ("A picture" if self.picture else "A passage")

    def is_shown_to(self, seat: Seat) -> bool:
        return seat.admitted and (seat.gm or (self.shown and (self.everyone or seat.id in self.seats)))


@dataclass(frozen=True)
class HandoutsRead:
    """The handouts that a player has looked at, kept under her seat's id."""

    KIND: ClassVar[str] = "handouts read"
    ids: tuple[str, ...] = ()
