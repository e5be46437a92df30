"""Parts a stat block from those that it carries, such as a droid in its list of equipment."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from swodes.entries.entry import Entry, Field
from swodes.entries.excerpt import join
from swodes.entries.find.block_end import own_fields
from swodes.entries.find.heads import Head
from swodes.entries.find.labels import FieldLabel, within
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import KIT_KEYS
from swodes.text.structure import Span, between

MOST_CARRIED = 5


def carried_by(
    book: RatedText, labels: Sequence[FieldLabel], owner: Head, later: Sequence[Head], end: int
) -> list[Head]:
    """Returns those of the `later` heads that are enclosed in the owner's lists. The text stops at `end`."""
    enclosed = list(takewhile(lambda head: head.enclosure, later[:MOST_CARRIED]))
    if not enclosed or not owner.run or owner.enclosure:
        return []
    limit = later[len(enclosed)].claim if len(enclosed) < len(later) else end
    fields = _fields_around(book, labels, owner, enclosed, limit)
    return list(takewhile(lambda head: head.start < owner.end or _is_in_list(fields, head.start), enclosed))


def fields_without(
    book: RatedText, labels: Sequence[FieldLabel], owner: Head, carried: list[Head], limit: int
) -> list[Field]:
    """Returns the owner's fields, with nothing in them of the blocks that it carries."""
    fields = _fields_around(book, labels, owner, carried, limit)
    return [kept for field in fields for kept in _without(book, field, _holes(carried))]


def entry_without(owner: Entry, carried: list[Head]) -> Entry:
    return replace(owner, spans=between(_holes(carried), owner.start, owner.end))


def _holes(carried: list[Head]) -> list[Span]:
    return [head.enclosure for head in carried if head.enclosure]


def _fields_around(
    book: RatedText, labels: Sequence[FieldLabel], owner: Head, enclosed: list[Head], limit: int
) -> list[Field]:
    outside = [
        label for span in between(_holes(enclosed), owner.start, limit) for label in within(labels, *span)
    ]
    return own_fields(book, outside, owner, limit)


def _is_in_list(fields: list[Field], offset: int) -> bool:
    """Returns whether an offset is in a block's equipment or abilities."""
    section = ""
    for field in fields:
        section = section if field.key in ("", "other") else field.key
        if field.start <= offset < field.end:
            return section in (*KIT_KEYS, "abilities")
    return False


def _without(book: RatedText, field: Field, holes: list[Span]) -> Iterator[Field]:
    """Yields the field without what is in the holes, unless that is all of it."""
    if not any(start < field.end and field.start < end for start, end in holes):
        yield field
        return
    kept = between(holes, field.start + len(field.label), field.end)
    value = join("", (book.line(*span).strip(" :–—-") for span in kept))
    if field.key == "other":  # its label is the name of what was enclosed
        yield field._replace(key="", label="", value=field.label + value)
    elif value:
        yield field._replace(value=value)
