"""The head of an entry in running text: what shows that it is there, before its end is known."""

from typing import NamedTuple

from swodes.entries.entry import EntryKind
from swodes.entries.find.runs import StatRun
from swodes.entries.find.title_places import TitlePlace
from swodes.text.structure import Span


class Head(NamedTuple):
    kind: EntryKind
    start: int  # of its first label
    end: int  # it certainly reaches this far
    title: TitlePlace | None
    run: StatRun | None = None  # a stat block's ratings
    is_form: bool = False  # it opens with "Name:", as a character sheet does

    @property
    def enclosure(self) -> Span | None:
        return self.run.enclosure if self.run else None

    @property
    def claim(self) -> int:
        """Where the entry before it must end."""
        return self.title.start if self.title else self.start


class Neighbours(NamedTuple):
    """The heads on each side of one."""

    before: Head | None = None
    after: Head | None = None
