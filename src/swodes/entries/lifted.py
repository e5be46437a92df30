"""What lifting gives back: a member of the cast, where it stood, and what the GM should check."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from swodes.rules.character import CastMember, Character, Vehicle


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
    """`line` and `page` are those of the block's first code; `start` and `end` enclose it in the text."""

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
        """With the problems at the top of the member's notes, so that they travel wherever it does."""
        if not self.problems:
            return self
        notes = "\n".join(filter(None, (*self.problems, self.member.notes)))
        return replace(self, member=replace(self.member, notes=notes))


@dataclass(frozen=True)
class Cast:
    """`warnings` tell of what looked like a stat block and was not lifted."""

    members: tuple[Lifted, ...] = ()
    warnings: tuple[str, ...] = ()
