"""Finds the stat blocks that stand inside other text: in brackets, or as one item of some equipment."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter

from swodes.entries.find.labels import FieldLabel, within
from swodes.entries.rated_text import RatedText
from swodes.text.structure import Span

_LONGEST = 1200
_THE_REST = ("other", "remaining", "else")  # "all other stats" are those of the block around them
_NAMED_ITEM = re.compile(r"(?:\A|[,;] |\n)[^,;:.\n]{2,40}(?::| [-–—]) \Z")
_OWNERS_MONEY = re.compile(r"[,;.]\s(?:and )?[0-9][0-9,]* credits|\n\n")


def find_enclosures(book: RatedText, labels: Sequence[FieldLabel], rated: Sequence[FieldLabel]) -> list[Span]:
    """Returns the spans that enclose a stat block, in order. `rated` are the labels that have ratings."""
    spans: list[Span] = []
    for label in rated:
        if spans and label.start < spans[-1][1]:
            continue
        span = book.brackets_around(label.start, _LONGEST) or _equipment_item(book, labels, label)
        if span and _is_block(within(rated, *span)) and not (spans and span[0] < spans[-1][1]):
            spans.append(span)
    return spans


def _is_block(rated: list[FieldLabel]) -> bool:
    """Returns whether some enclosed ratings are somebody's own, and no aside on another's."""
    if len(rated) != 1:
        return bool(rated)
    return rated[0].key == "all" and not any(word in rated[0].words.lower() for word in _THE_REST)


def _equipment_item(book: RatedText, labels: Sequence[FieldLabel], first: FieldLabel) -> Span | None:
    """Returns the span of the ratings in "Equipment: rope, a droid: all stats 1D; 50 credits"."""
    index = bisect_left(labels, first.start, key=attrgetter("start")) - 1
    if index < 0 or labels[index].key != "equipment" or first.start - labels[index].end > _LONGEST:
        return None
    listed = book.shape[labels[index].end : first.start]
    if "\n\n" in listed.strip() or not _NAMED_ITEM.search(listed):
        return None
    if book.line_start(first.start) in book.marks and "\n" in listed:
        return _bullet(book, labels[index], first)
    return None if _opens_line(listed) else (first.start, _item_end(book, labels, first.end))


def _opens_line(listed: str) -> bool:
    """Returns whether the name at the end of a list is somebody else's, on a line of their own."""
    above, _, line = listed.rpartition("\n")
    return bool(above) and not above.rstrip().endswith((",", ";")) and "," not in line


def _item_end(book: RatedText, labels: Sequence[FieldLabel], start: int) -> int:
    """Returns where a carried block ends, which is at its owner's money or story."""
    story = (one.start for one in within(labels, start, start + _LONGEST) if one.key == "story")
    text = book.shape[start : next(story, start + _LONGEST)]
    return start + len(_OWNERS_MONEY.split(text, 1)[0].rstrip())


def _bullet(book: RatedText, equipment: FieldLabel, first: FieldLabel) -> Span | None:
    """Returns the rest of a bullet and those under it, if it is listed under the equipment's label."""
    owner, item = book.shown.block_at(equipment.start), book.shown.block_at(first.start)
    if not owner or not item or (owner.kind == "item" and item.depth <= owner.depth):
        return None
    end = item.end
    for block in book.shown.blocks_in(item.end, item.end + _LONGEST):
        if block.kind != "item" or block.depth <= item.depth:
            break
        end = block.end
    return first.start, end
