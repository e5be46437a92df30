"""An entry as a book prints it: a title and fields, before any of them is read as a game value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from swodes.entries.excerpt import Excerpt
from swodes.entries.results import Doubt
from swodes.entries.terms import field_key
from swodes.text.headers import header_key
from swodes.text.structure import Span
from swodes.text.vocabulary import key_of

# A "foreign" entry has the statistics of another D6 game.
EntryKind = Literal["character", "vehicle", "species", "foreign", "item", "power"]


class Field(NamedTuple):
    """A label and its value, which is on one line however it was wrapped.

    `key` names the part of an entry that the field fills, as `terms.field_key` gives it. A line with
    no label has an empty key, and one whose label is unknown has "other". A stat block may also hold
    a "lead" before its first label, "prose" that breaks into it and a closing "remark".
    """

    key: str
    label: str
    value: Excerpt
    parts: tuple["Field", ...] = ()  # what a table or a record says of the item that the value names
    start: int = -1  # in the shown text; a cell or a record's value has no place among the lines
    end: int = -1
    indent: int = 0
    mark: str = ""  # "heading" or "item", if it opens one
    after_blank: bool = False

    @property
    def term(self) -> str:
        """The vocabulary's key for the label. It is finer than `key`: a Cost and a Size are both details."""
        is_wordy = self.key == "other" and self.label.count(" ") > 1 and self.is_in_lines
        return key_of(self.label) if is_wordy else header_key(self.label)

    @property
    def is_in_lines(self) -> bool:
        """Whether it was printed in running text, where its neighbours may change its meaning."""
        return self.start >= 0

    @property
    def whole(self) -> Excerpt:
        """The label and the value together."""
        label = "Skill Points" if self.key == "points" and self.value.ratings else self.label
        return f"{label}: " + self.value if label else self.value


def labelled(label: str, value: Excerpt) -> Field:
    """Returns the field for a value under a header, a record's key or a label."""
    return Field(field_key(label), label, value)


def unlabelled(value: Excerpt) -> Field:
    return Field("", "", value)


class Title(NamedTuple):
    """The name of an entry, and what else its title says."""

    name: str = ""
    aside: str = ""  # what the title adds in brackets or after a dash
    number: int = 1  # how many there are, as in "3 Yard Crawlers"
    printed: str = ""  # the name with its numbering, count and brackets


@dataclass(frozen=True)
class Entry:
    """One character, vehicle, species, item or power.

    `spans` are the stretches of the shown text that belong to it and to no other entry. There are
    several where it is a column of a table, or where another entry stands in brackets inside it.
    """

    kind: EntryKind
    title: Title
    fields: Sequence[Field]
    spans: Sequence[Span]
    section: str = ""  # the heading, group or key that it is listed under
    doubts: tuple[Doubt, ...] = ()  # about its name or its extent

    @property
    def start(self) -> int:
        return min(self.spans)[0]

    @property
    def end(self) -> int:
        return max(self.spans)[1]

    def having(self, *terms: str) -> list[Field]:
        """Returns the fields whose labels have one of these keys in the vocabulary."""
        return [field for field in self.fields if field.term in terms]


class Found(NamedTuple):
    """The entries in some text, and the stretches outside them that look like part of a stat block."""

    entries: list[Entry]
    strays: list[Span]
