"""The structure of a book, which every format gives and everything that reads a book works from."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from operator import attrgetter, itemgetter
from typing import Any, Literal, NamedTuple

Span = tuple[int, int]
BlockKind = Literal["heading", "paragraph", "item", "cell", "field", "picture", "rule"]


class Block(NamedTuple):
    """A heading, paragraph, list item, table cell, record field, picture or rule, by its offsets in the text.

    It leaves out its own syntax, such as `## `, a bullet or a field's key, and keeps its line breaks.
    An empty cell is no block. A picture and a rule may have no length.
    """

    kind: BlockKind
    start: int
    end: int
    headers: tuple[str, ...] = ()  # a cell's headers or a field's keys, the nearest first
    path: tuple[str | int, ...] = ()  # a field's keys and list positions, from the top of the file
    table: int = 0  # the same for all the cells of one table
    row: int = 0  # counted from 0, empty rows too
    column: int = 0
    columns: int = 1  # how many a merged cell covers
    column_header: str = ""
    is_header: bool = False  # a cell that heads its column
    is_title: bool = False  # the only cell of its row: the table's title, or the name of a group of rows
    depth: int = 0  # of a heading or a list item, from 1
    numbered: bool = False  # an item of a numbered list
    quoted: bool = False
    preformatted: bool = False
    picture: str = ""  # the name by which the document gives the picture's bytes
    rows: int = 1  # how many a merged cell covers; it is one block, in the first of them


class GuessedBlocks(Sequence[Block]):
    """The blocks of a plain text, which are found on first use, since converting it needs none of them."""

    def __init__(self, find: Callable[[], list[Block]]) -> None:
        self._find = find

    @cached_property
    def _blocks(self) -> list[Block]:
        return self._find()

    def __getitem__(self, index: Any) -> Any:
        return self._blocks[index]

    def __iter__(self) -> Iterator[Block]:
        return iter(self._blocks)

    def __len__(self) -> int:
        return len(self._blocks)

    def __reduce__(self) -> tuple[type, tuple[list[Block]]]:
        return list, (self._blocks,)


@dataclass(frozen=True)
class Structure:
    """A book's text with its blocks and styles. Each sequence is in order, and has no overlaps."""

    text: str
    blocks: Sequence[Block] = ()
    bold: Sequence[Span] = ()
    italic: Sequence[Span] = ()
    markup: Sequence[Span] = ()  # syntax that stays in the text and is not shown, such as ** or '''
    scanned: Sequence[Span] = ()  # what came from OCR
    full_lines: frozenset[int] | None = None  # on pages, the line breaks with no room for the next word
    guessed: bool = False  # plain text states no structure, so its blocks are a guess

    def __getstate__(self) -> dict[str, object]:
        """Leaves out the shown text, which is quicker to make again than to send between processes."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def has_cells(self) -> bool:
        """Whether any of its blocks is a table's cell or a record's field."""
        blocks = () if isinstance(self.blocks, GuessedBlocks) else self.blocks
        return any(block.kind in ("cell", "field") for block in blocks)

    def block_at(self, offset: int) -> Block | None:
        return block_at(self.blocks, offset)

    def part(self, start: int, end: int) -> "Structure":
        """Returns the text between two offsets with its markup, and with no blocks or styles."""
        first = bisect_right(self.markup, start, key=itemgetter(1))
        inside = self.markup[first : bisect_left(self.markup, (end,), first)]
        markup = [(max(low, start) - start, min(high, end) - start) for low, high in inside if start < end]
        return Structure(self.text[start:end], markup=markup)


def block_at(blocks: Sequence[Block], offset: int) -> Block | None:
    """Returns the one of these blocks, which are in order, that holds the offset."""
    index = bisect_right(blocks, offset, key=attrgetter("start")) - 1
    return blocks[index] if index >= 0 and offset < blocks[index].end else None


def covers(spans: Sequence[Span], offset: int) -> bool:
    """Returns whether one of the spans, which are in order, holds the offset."""
    index = bisect_right(spans, offset, key=itemgetter(0)) - 1
    return index >= 0 and offset < spans[index][1]


def trimmed(text: str, start: int, end: int) -> Span:
    """Returns the span without the white space at its ends."""
    whole = text[start:end]
    start += len(whole) - len(whole.lstrip())
    return start, start + len(whole.strip())


def between(spans: Sequence[Span], start: int, end: int) -> list[Span]:
    """Returns the stretches from `start` to `end` that are in none of the spans, which are in order."""
    edges = [start, *(min(max(edge, start), end) for span in spans for edge in span), end]
    return [(first, last) for first, last in zip(edges[::2], edges[1::2], strict=True) if first < last]


def joined(spans: list[Span]) -> list[Span]:
    """Returns the spans in order, with those that touch or overlap made one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(result[-1][1], end))
        elif start < end:
            result.append((start, end))
    return result


def outermost(spans: list[Span]) -> list[Span]:
    """Returns the spans in order, without those that are empty or start inside an earlier one."""
    result: list[Span] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start < end and (not result or start >= result[-1][1]):
            result.append((start, end))
    return result
