"""Finds the entries in running text. Each ends where the next one's title starts, if not before."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from swodes.entries.entry import Entry, Field, Found
from swodes.entries.excerpt import LEVEL, join
from swodes.entries.find.fields import split_fields
from swodes.entries.find.groups import LabelGroup, group_labels
from swodes.entries.find.head_counts import with_head_counts
from swodes.entries.find.heads import Head
from swodes.entries.find.labels import FieldLabel, within
from swodes.entries.find.listings import listing_entry, listing_head
from swodes.entries.find.members import block_fields, member_entry, skill_only_entries
from swodes.entries.find.price_lists import listed_items
from swodes.entries.find.runs import find_runs
from swodes.entries.find.stat_blocks import BlockFinder
from swodes.entries.find.title_places import TitleHints, find_title
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import KIT_KEYS
from swodes.rules.character import STATISTICS
from swodes.text.structure import Span
from swodes.text.vocabulary import key_of

_LONGEST_SHEET = 6_000
_MANY_LEVELS = re.compile(rf"#{LEVEL}(?:[^#]{{1,40}}+{LEVEL}){{3,}}")
_STRAY_WEAPON = re.compile(r"Fire (?:Arc|Control):")


def find_in_lines(
    book: RatedText,
    labels: Sequence[FieldLabel],
    span: Span,
    *,
    stops: Sequence[int] = (),
    named: bool = False,
) -> Found:
    """Returns the entries in a span. No item or power runs past one of the `stops`, which are in order.

    In a `named` span, such as a record's value, a stat block needs no title.
    """
    labels = within(labels, *span)
    groups = group_labels(book, labels)
    finder = BlockFinder(book, labels, groups, span, named)
    heads = _with_listings(book, finder.heads(find_runs(book, labels, groups)), groups, span[0])
    entries = list(with_head_counts(book, list(_Cutter(book, labels, span, stops).entries(heads)), span[0]))
    found = Found([], [])
    for before, start, end in _gaps(entries, span):
        skilled = list(skill_only_entries(book, labels, start, end))
        found.entries.extend(skilled)
        for last, first, limit in _gaps(skilled, (start, end)):
            found.entries.extend(listed_items(book, first, limit, last or before))
        found.strays.extend(_strays(book, start, end, finder.passed))
    return found._replace(entries=sorted([*entries, *found.entries], key=attrgetter("start")))


def _gaps(entries: Sequence[Entry], span: Span) -> Iterator[tuple[Entry | None, int, int]]:
    """Yields each stretch of a span that is in no entry, after the entry before it."""
    before, (start, end) = None, span
    for entry in entries:
        if start < entry.start:
            yield before, start, entry.start
        before, start = entry, max(start, entry.end)
    if start < end:
        yield before, start, end


def _with_listings(
    book: RatedText, blocks: list[Head], groups: Sequence[LabelGroup], floor: int
) -> list[Head]:
    """Returns the heads of the stat blocks in order with those of the items and powers between them."""
    heads: list[Head] = []
    waiting = blocks[::-1]
    for group in (*groups, None):
        while waiting and (not group or _near_claim(waiting[-1]) <= group.end):
            heads.append(_below(book, waiting.pop(), heads[-1] if heads else None))
            floor = max(floor, heads[-1].end)
        is_free = group and group.start >= floor
        if group and is_free and (head := listing_head(book, group, heads[-1] if heads else None, floor)):
            heads.append(head)
            floor = head.end
    return heads


def _near_claim(head: Head) -> int:
    return head.start if head.title and head.title.far else head.claim


def _below(book: RatedText, head: Head, before: Head | None) -> Head:
    """Returns a stat block's head without any title that lies above the item or power before it."""
    if not before or before.run or head.claim >= before.end:
        return head
    hints = TitleHints(is_vehicle=head.kind == "vehicle")
    return head._replace(title=find_title(book, min(before.end, head.start), head.start, hints))


class _Cutter:
    """Gives each head the text from its title up to the next head's."""

    def __init__(
        self, book: RatedText, labels: Sequence[FieldLabel], span: Span, stops: Sequence[int]
    ) -> None:
        self.book, self.labels, self.span, self.stops = book, labels, span, stops

    def entries(self, heads: list[Head]) -> Iterator[Entry]:
        floor, before, at = self.span[0], None, 0
        while at < len(heads):
            head = heads[at]
            carried, fields = self._carried(heads, at)
            following = heads[at + 1 + len(carried) :][:1]
            limit = max(head.end, following[0].claim) if following else self.span[1]
            if not head.run:
                found = [listing_entry(self.book, self.labels, head, before, self._stop(head.end, limit))]
            elif carried:
                found = self._with_carried(head, fields, carried, before, floor)
            else:
                found = [self._member(head, self._fields(head, limit, alone=len(heads) == 1), before, floor)]
            yield from found
            floor, before, at = found[0].end, head, at + 1 + len(carried)

    def _stop(self, start: int, limit: int) -> int:
        index = bisect_left(self.stops, start)
        return min([limit, *self.stops[index : index + 1]])

    def _member(self, head: Head, fields: list[Field], before: Head | None, floor: int) -> Entry:
        return member_entry(self.book, self.labels, head, fields, before, floor)

    def _fields(self, head: Head, limit: int, *, alone: bool = False) -> list[Field]:
        assert head.run
        if (
            alone and head.is_form and self.span[1] - self.span[0] < _LONGEST_SHEET
        ):  # it is one player's sheet
            return list(split_fields(self.book, self.labels, (head.start, limit), head.kind))
        return block_fields(self.book, self.labels, head, head.run, limit)

    def _carried(self, heads: list[Head], at: int) -> tuple[list[Head], list[Field]]:
        """Returns the blocks enclosed in a block's own lists, such as a droid's, and its fields."""
        head, end = heads[at], at + 1
        while end < len(heads) and end < at + 6 and _enclosure(heads[end]):
            end += 1
        if not head.run or head.run.enclosure or end == at + 1:
            return [], []
        inside = heads[at + 1 : end]
        outside = [
            label
            for label in within(
                self.labels, head.start, heads[end].claim if end < len(heads) else self.span[1]
            )
            if not any(_holds(one, label.start) for one in inside)
        ]
        limit = heads[end].claim if end < len(heads) else self.span[1]
        fields = block_fields(self.book, outside, head, head.run, limit)
        carried = [one for one in inside if one.start < head.end or _is_in_list(fields, one.start)]
        if not carried or carried != inside[: len(carried)]:
            return [], []
        if len(carried) < len(inside):
            fields = block_fields(self.book, outside, head, head.run, inside[len(carried)].claim)
        return carried, fields

    def _with_carried(
        self, head: Head, fields: list[Field], carried: list[Head], before: Head | None, floor: int
    ) -> list[Entry]:
        """Returns a block's entry without the blocks that it encloses, and then the entries of those."""
        holes = [span for one in carried if (span := _enclosure(one))]
        fields = [kept for field in fields for kept in _without(self.book, field, holes)]
        owner = self._member(head, fields, before, floor)
        edges = [owner.start, *(edge for hole in holes for edge in hole), max(owner.end, holes[-1][1])]
        spans = [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
        inner = (
            self._member(one, self._fields(one, hole[1]), None, hole[0])
            for one, hole in zip(carried, holes, strict=True)
        )
        return [
            replace(owner, spans=spans),
            *(replace(entry, spans=[hole]) for entry, hole in zip(inner, holes, strict=True)),
        ]


def _enclosure(head: Head) -> Span | None:
    return head.run.enclosure if head.run else None


def _holds(head: Head, offset: int) -> bool:
    enclosure = _enclosure(head)
    return bool(enclosure and enclosure[0] <= offset < enclosure[1])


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
    inside = [(start, end) for start, end in holes if start < field.end and field.start < end]
    if not inside:
        yield field
        return
    label_end = field.start + len(field.label)
    edges = [label_end, *(edge for hole in inside for edge in hole), field.end]
    pieces = [
        book.line(start, end).strip(" :–—-") for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]
    if field.key == "other":  # its label is the name of what was enclosed
        yield field._replace(key="", label="", value=join("", (field.label, *pieces)))
    elif any(pieces):
        yield field._replace(value=join("", pieces))


def _strays(book: RatedText, start: int, end: int, passed: list[Span]) -> Iterator[Span]:
    """Yields a weapon with no craft, the runs that were passed over, or else many levels among statistics."""
    if weapon := _STRAY_WEAPON.search(book.shape, start, end):
        yield weapon.start(), min(end, weapon.start() + 300)
    runs = passed[bisect_left(passed, (start,)) : bisect_left(passed, (end,))]
    yield from runs
    for levels in () if runs else _MANY_LEVELS.finditer(book.shape, start, end):
        first = max(book.line_start(levels.start()), levels.start() - 20, start)
        words = re.findall(r"[^\W\d_]+", book.shape[first : levels.end()])
        if len(set(map(key_of, words)) & set(STATISTICS)) > 2:
            yield first, levels.end()
