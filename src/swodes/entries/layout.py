"""How a book's entries bear on its look: what is set apart as a stat block, and what is no chapter."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from swodes.entries.contents import Contents
from swodes.entries.entry import Entry
from swodes.entries.rated_text import RatedText
from swodes.text.shown import ShownText
from swodes.text.structure import Block, Span, covers, joined

_FEWEST_ITEM_FIELDS = 3  # an item with fewer is a line of a list
_LONG_PROSE = 300  # characters
_LONGEST_CELL = 36
_OPENS_WITH_LABEL = re.compile(r"[A-Z][^:.\n]{1,32}:")
_OPENS_WEAPON = re.compile(r"(?i)fire (?:arc|control):")
_OPENS_WITH_RANGE = re.compile(r"[0-9]+D?[-–/][0-9]")
_SENTENCE_END = re.compile(r"[a-z]{2}\.\s+[A-Z]")
_NAMES_TABLE = re.compile(r"(?i)\b(?:table|chart)s?\b")


class SetApart(NamedTuple):
    """A stat block, from its first block to its last."""

    start: int
    end: int
    lines: int


@dataclass(frozen=True)
class Layout:
    """All its places are origins, in order."""

    stat_blocks: tuple[SetApart, ...] = ()
    labels: tuple[Span, ...] = ()  # of the stat blocks' fields
    names: tuple[Span, ...] = ()  # of the stat blocks and their weapons
    minor_headings: frozenset[int] = frozenset()  # the starts of those that open no section

    def stat_block_at(self, origin: int) -> SetApart | None:
        index = bisect_right(self.stat_blocks, origin, key=attrgetter("start")) - 1
        return self.stat_blocks[index] if index >= 0 and origin < self.stat_blocks[index].end else None

    def cuts_in(self, span: Span) -> list[int]:
        """Returns where the labels and names between two origins start and end."""
        edges = (edge for place in (*self.labels, *self.names) for edge in place)
        return [edge for edge in edges if span[0] <= edge <= span[1]]


def layout_of(contents: Contents) -> Layout:
    book, shown = contents.book, contents.book.shown
    origins = dict(zip(shown.blocks, shown.block_origins, strict=True))
    entries = list(filter(_is_stat_block, contents.entries))
    held = joined([(entry.start, entry.end) for entry in entries])
    groups = list(_groups(book, entries, held))
    apart = [(blocks[0].start, blocks[-1].end) for blocks in groups]
    minor = [block for block, following in pairwise(shown.blocks) if _is_minor(shown, block, following, held)]
    minor += (block for blocks in groups for block in blocks[1:] if block.kind == "heading")

    def placed(find: Callable[[RatedText, Entry], Iterator[Span]]) -> tuple[Span, ...]:
        spans = joined([span for entry in entries for span in find(book, entry)])
        return tuple(shown.origin_span(*span) for span in spans if covers(apart, span[0]))

    return Layout(
        stat_blocks=tuple(
            SetApart(origins[blocks[0]][0], origins[blocks[-1]][1], _count_lines(shown, blocks))
            for blocks in groups
        ),
        labels=placed(_labels),
        names=placed(_names),
        minor_headings=frozenset(origins[block][0] for block in minor),
    )


def _groups(book: RatedText, entries: Sequence[Entry], held: Sequence[Span]) -> Iterator[list[Block]]:
    """Yields the blocks of each stat block. A paragraph that holds two of them goes with the first."""
    floor = 0
    for entry in entries:
        if blocks := [block for block in _blocks_of(book, entry, held) if block.start >= floor]:
            floor = blocks[-1].end
            yield blocks


def _count_lines(shown: ShownText, blocks: Sequence[Block]) -> int:
    return sum(shown.text_in(block.start, block.end).count("\n") + 1 for block in blocks)


def is_cell_heading(shown: ShownText, block: Block, following: Block) -> bool:
    """Returns whether a heading of a plain text is a table's cell, as the short lines after it show."""
    words = shown.words(block.start, block.end)
    if shown.guessed and _OPENS_WITH_RANGE.match(words):
        return True
    if not shown.guessed or block.depth == 1 or words.isupper() or _NAMES_TABLE.search(words):
        return False
    if following.kind != "paragraph" or _is_prose(shown, following):
        return False
    lines = shown.printed[following.start : following.end].split("\n", 3)[:3]
    # One short line that stands apart and has no number may be a subtitle.
    is_column = len(lines) > 1 or following.start == block.end + 1 or any(map(str.isdigit, lines[0]))
    return is_column and all(map(_is_cell, lines))


def _is_prose(shown: ShownText, block: Block) -> bool:
    """Returns whether a block's short lines are sentences, as in a narrow column beside a picture."""
    return bool(_SENTENCE_END.search(shown.printed, block.start, min(block.end, block.start + _LONG_PROSE)))


def _is_cell(line: str) -> bool:
    return len(line) <= _LONGEST_CELL and ":" not in line and line[:1] != "•" and line[-1:] not in ".,"


def _is_minor(shown: ShownText, block: Block, following: Block, held: Sequence[Span]) -> bool:
    if block.kind != "heading":
        return False
    if shown.guessed and _OPENS_WEAPON.match(shown.printed, following.start):
        return True
    return not covers(held, following.start) and is_cell_heading(shown, block, following)


def _is_stat_block(entry: Entry) -> bool:
    """Returns whether an entry is printed as lines of fields. A table or a record already has its look."""
    fields = sum(field.is_in_lines and bool(field.label) for field in entry.fields)
    return entry.kind != "power" and fields >= (_FEWEST_ITEM_FIELDS if entry.kind == "item" else 1)


def _blocks_of(book: RatedText, entry: Entry, held: Sequence[Span]) -> list[Block]:
    """Returns the blocks to set apart for an entry, without the prose before its fields or after them."""
    blocks = book.shown.blocks_in(entry.start, entry.end)
    if not blocks or any(block.kind == "field" for block in blocks) or blocks[0].kind == "cell":
        return []
    blocks = [block for block in blocks if block not in (blocks[0], blocks[-1]) or _is_mostly_in(block, held)]
    rated = [at for at, block in enumerate(blocks) if book.whole[block.start : block.end].is_rated]
    labelled = [at for at, block in enumerate(blocks) if _goes_on(book, block)]
    if not (rated or labelled):
        return []
    first = min((*rated, *labelled))
    last = max(rated, default=first)
    while first and blocks[first - 1].end - blocks[first - 1].start < _LONG_PROSE:
        first -= 1
    while last + 1 < len(blocks) and (last + 1 in labelled or _is_broken_off(book, blocks[last + 1])):
        last += 1
    return _without_part_of_table(book.shown, blocks[first : last + 1])


def _is_mostly_in(block: Block, spans: Sequence[Span]) -> bool:
    near = spans[max(0, bisect_right(spans, (block.start,)) - 1) : bisect_right(spans, (block.end,))]
    inside = sum(max(0, min(end, block.end) - max(start, block.start)) for start, end in near)
    return 2 * inside >= block.end - block.start


def _goes_on(book: RatedText, block: Block) -> bool:
    """Returns whether a block looks like a part of a stat block, even if it has no rating."""
    is_labelled = block.kind == "paragraph" and _OPENS_WITH_LABEL.match(book.text, block.start, block.end)
    return block.kind == "item" or bool(is_labelled)


def _is_broken_off(book: RatedText, block: Block) -> bool:
    return block.kind == "paragraph" and book.text[block.start].islower()


def _without_part_of_table(shown: ShownText, blocks: list[Block]) -> list[Block]:
    """Returns the blocks without the cells at their end, if the table goes on after them."""
    last = blocks[-1]
    following = shown.blocks_in(last.end, last.end + _LONG_PROSE)[:1]
    if last.kind == "cell" and following and following[0].kind == "cell" and following[0].table == last.table:
        return [block for block in blocks if block.kind != "cell" or block.table != last.table]
    return blocks


def _labels(book: RatedText, entry: Entry) -> Iterator[Span]:
    for field in entry.fields:
        if field.is_in_lines and field.label and book.text.startswith(field.label, field.start):
            end = field.start + len(field.label)
            yield field.start, end + book.text.startswith(":", end)


def _names(book: RatedText, entry: Entry) -> Iterator[Span]:
    """Yields the places of an entry's own name, and of its mounted weapons' names."""
    name = entry.title.printed or entry.title.name
    if name and book.text.startswith(name, entry.start):
        yield entry.start, entry.start + len(name)
    for field, following in pairwise(entry.fields):
        if field.is_in_lines and not field.label and following.key in ("arc", "fire control"):
            yield field.start, field.end
