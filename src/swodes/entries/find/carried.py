"""Parts a stat block from those that it carries, such as a droid in its list of equipment."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, takewhile

from swodes.entries.entry import Entry, Field
from swodes.entries.excerpt import join
from swodes.entries.find.block_end import own_fields
from swodes.entries.find.heads import Head
from swodes.entries.find.labels import FieldLabel, within
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import KIT_KEYS
from swodes.text.structure import Span, between

MOST_CARRIED = 5

_DROID = re.compile(r"(?i)\bdroid")
_TO_THE_PLAYER = re.compile(r"(?i)\byour?\b")
_LONGEST_GAP = 10  # characters between an owner and its droid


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


def with_stories_returned(entries: Iterable[Entry]) -> list[Entry]:
    """Returns the entries, giving each template the story that is printed after its droid's stat block."""
    returned = list(entries)
    for at in range(len(returned) - 1):
        owner, droid = returned[at : at + 2]
        story = list(dropwhile(lambda field: field.key != "story", droid.fields))
        if story and _is_owners_story(owner, droid, story):
            cut = story[0].start
            returned[at : at + 2] = (
                replace(owner, fields=[*owner.fields, *story], spans=[*owner.spans, (cut, droid.end)]),
                replace(droid, fields=droid.fields[: -len(story)], spans=[(droid.start, cut)]),
            )
    return returned


def _is_owners_story(owner: Entry, droid: Entry, story: list[Field]) -> bool:
    """Returns whether a droid is in the lists of someone with no story, and the story speaks to a player."""
    if not _DROID.search(droid.title.name) or len(droid.spans) > 1 or story[0].start < droid.start:
        return False
    is_listed = any(_DROID.search(field.value.shape) for field in owner.having("equipment"))
    lacks_story = owner.kind == "character" and all(field.key != "story" for field in owner.fields)
    is_next = 0 <= droid.start - owner.end < _LONGEST_GAP and not _DROID.search(owner.title.name)
    return is_listed and lacks_story and is_next and bool(_TO_THE_PLAYER.search(story[0].value.shape))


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
