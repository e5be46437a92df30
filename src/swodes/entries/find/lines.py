"""Finds the entries in running text. Each ends where the next one's title starts, if not before."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter, itemgetter

from swodes.entries.entry import Entry, Found
from swodes.entries.excerpt import LEVEL
from swodes.entries.find.block_end import own_fields
from swodes.entries.find.carried import (
    MOST_CARRIED,
    carried_by,
    entry_without,
    fields_without,
    with_stories_returned,
)
from swodes.entries.find.fields import split_fields
from swodes.entries.find.groups import LabelGroup, group_labels
from swodes.entries.find.head_counts import with_head_counts
from swodes.entries.find.heads import Head, Neighbours
from swodes.entries.find.labels import FieldLabel, within
from swodes.entries.find.listings import listing_entry, listing_head
from swodes.entries.find.members import member_entry, skill_only_entries
from swodes.entries.find.price_lists import listed_items
from swodes.entries.find.runs import find_runs
from swodes.entries.find.stat_blocks import BlockFinder
from swodes.entries.find.title_places import TitleHints, find_title
from swodes.entries.rated_text import RatedText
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
    cut = with_stories_returned(_Cutter(book, labels, span, stops).entries(heads))
    entries = list(with_head_counts(book, cut, span[0]))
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
    placed: list[tuple[int, Head | LabelGroup]] = [
        *((_near_claim(head), head) for head in blocks),
        *((group.end, group) for group in groups),
    ]
    for _, one in sorted(placed, key=itemgetter(0)):
        before = heads[-1] if heads else None
        if isinstance(one, Head):
            head = _below(book, one, before)
        else:
            head = listing_head(book, one, before, floor) if one.start >= floor else None
        if head:
            heads.append(head)
            floor = max(floor, head.end)
    return heads


def _near_claim(head: Head) -> int:
    return head.start if head.title and head.title.far else head.claim


def _below(book: RatedText, head: Head, before: Head | None) -> Head | None:
    """Returns a stat block's head without any title that lies above the end of the head before it."""
    if not before or head.claim >= before.end or head.enclosure:
        return head
    if head.start < before.end:
        return None  # Its ratings are reported with the entry that they stand in.
    hints = TitleHints(is_vehicle=head.kind == "vehicle")
    return head._replace(title=find_title(book, before.end, head.start, hints))


class _Cutter:
    """Gives each head the text from its title up to the next head's."""

    def __init__(
        self, book: RatedText, labels: Sequence[FieldLabel], span: Span, stops: Sequence[int]
    ) -> None:
        self.book, self.labels, self.stops = book, labels, stops
        self.start, self.end = span

    def entries(self, heads: list[Head]) -> Iterator[Entry]:
        if len(heads) == 1 and heads[0].is_form and self.end - self.start < _LONGEST_SHEET:
            yield self._sheet(heads[0])
            return
        before, at = None, 0
        while at < len(heads):
            head, later = heads[at], heads[at + 1 : at + MOST_CARRIED + 2]
            carried = carried_by(self.book, self.labels, head, later, self.end)
            at += 1 + len(carried)
            while at < len(heads) and heads[at].claim < head.end:  # It is inside, and is reported with it.
                at += 1
            yield self._entry(head, Neighbours(before, heads[at] if at < len(heads) else None), carried)
            yield from map(self._carried_entry, carried)
            before = head

    def _sheet(self, head: Head) -> Entry:
        """Returns the entry of a file that is one player's sheet, all of which is hers."""
        fields = list(split_fields(self.book, self.labels, (head.start, self.end), head.kind))
        return member_entry(self.book, self.labels, head, fields, None)

    def _entry(self, head: Head, neighbours: Neighbours, carried: list[Head]) -> Entry:
        before, after = neighbours
        limit = max(head.end, after.claim) if after else self.end
        if not head.run:
            index = bisect_left(self.stops, head.end)
            limit = min([limit, *self.stops[index : index + 1]])
            return listing_entry(self.book, self.labels, head, neighbours, limit)
        if not carried:
            fields = own_fields(self.book, self.labels, head, limit)
            return member_entry(self.book, self.labels, head, fields, before)
        fields = fields_without(self.book, self.labels, head, carried, limit)
        return entry_without(member_entry(self.book, self.labels, head, fields, before), carried)

    def _carried_entry(self, head: Head) -> Entry:
        """Returns the entry of a carried block. Its name stays in its owner's list."""
        return replace(self._entry(head, Neighbours(), []), spans=[head.enclosure or (head.start, head.end)])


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
