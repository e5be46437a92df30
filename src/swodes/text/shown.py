"""A book's shown text: what a reader sees of it, with the map to the book's own offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

from swodes.text.cleaning import SOFT_HYPHEN, without_markup, without_spare_spacing
from swodes.text.labels import Label, find_labels
from swodes.text.misread import with_misreadings_mended
from swodes.text.offsets import OffsetMap
from swodes.text.structure import Block, Span, Structure, block_at, joined, trimmed
from swodes.text.tokens import Tokens
from swodes.text.wrapping import LineEnd, is_wrapped

_START, _END = attrgetter("start"), attrgetter("end")
_KEPT_AS = "_shown"  # the name under which a structure keeps its shown text
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_SYNTAX = re.compile(r"\S")
_LONGEST_LINE = 400  # characters; no more of a line is looked at to find its indent or its length


class Line(NamedTuple):
    """A printed line of a block, by its offsets in the shown text."""

    start: int
    end: int
    block: Block


class ShownText:
    """A book without its inline markup, comments, invisible characters, indents and runs of spaces.

    Words that were split at the end of a line are whole. It comes as two strings with the same offsets:

    - `text` is for showing and searching. Its wrapped lines are joined, and all that lies between its blocks
      is white space.
    - `printed` is for reading stat blocks. It breaks where the printed lines broke, and keeps what lies
      between its blocks, such as bullets, a table's bars and a record's keys.

    The book's own offsets are called origins. Findings, and all that is stored, use those.
    """

    def __init__(self, structure: Structure, *, is_clean: bool = False) -> None:
        """`is_clean` says that the structure's text is itself a shown text, and so needs no cleaning."""
        self.structure = structure
        self.guessed = structure.guessed
        offsets = OffsetMap()
        self.printed = structure.text
        if not is_clean:
            self.printed = without_spare_spacing(without_markup(structure, offsets), structure, offsets)
        self.offset, self.origin = offsets.offset, offsets.origin
        if structure.scanned:
            self.printed = with_misreadings_mended(self.printed, self.scanned)
        self.tokens = Tokens(self.printed)
        self._wraps: dict[int, list[int]] = {}

    def span(self, start: int, end: int) -> Span:
        """Returns the offsets here of what lies between two origins."""
        return self.offset(start), self.offset(end)

    def origin_span(self, start: int, end: int) -> Span:
        """Returns the origins of what lies between two offsets, without any markup around it."""
        first = self.origin(start)
        if end <= start:
            return first, first
        last, markup = self.origin(end - 1), self.structure.markup
        if not markup:
            return first, last + 1
        index = bisect_left(markup, (last,))
        is_entity = index < len(markup) and markup[index][0] == last
        return first, markup[index][1] if is_entity else last + 1

    @cached_property
    def text(self) -> str:
        return self.text_in(0, len(self.printed))

    def text_in(self, start: int, end: int) -> str:
        """Returns `text[start:end]`, without making the rest of the book's text."""
        printed, pieces, at = self.printed, list[str](), start
        for block in self.blocks_in(start, end):
            pieces.append(_SYNTAX.sub(" ", printed[at : block.start]))
            at = max(at, block.start)
            for wrap in self.wraps(block):
                if at <= wrap < end:
                    pieces += (printed[at:wrap], " ")
                    at = wrap + 1
            pieces.append(printed[at : min(block.end, end)])
            at = max(at, min(block.end, end))
        return "".join((*pieces, _SYNTAX.sub(" ", printed[at:end])))

    def words(self, start: int, end: int) -> str:
        """Returns what is printed between two offsets, on one line."""
        return " ".join(self.printed[start:end].split())

    def as_typed(self, start: int, end: int) -> str:
        """Returns the text between two offsets with its own spacing, as a preformatted block is shown."""
        part = self.structure.part(*self.origin_span(start, end))
        return without_markup(part, OffsetMap()).replace(SOFT_HYPHEN, "")

    @cached_property
    def blocks(self) -> list[Block]:
        """The structure's blocks that show anything. A paragraph that broke off in mid-sentence is whole."""
        return self._blocks_and_origins[0]

    @cached_property
    def block_origins(self) -> list[Span]:
        """Where each of `blocks` lies in the book, with the markup at its ends."""
        return self._blocks_and_origins[1]

    @cached_property
    def _blocks_and_origins(self) -> tuple[list[Block], list[Span]]:
        blocks: list[Block] = []
        origins: list[Span] = []
        origin_end = 0
        for block in self.structure.blocks:
            start, end = trimmed(self.printed, self.offset(block.start), self.offset(block.end))
            if blocks and start < end and self._carries_on(blocks[-1], block, start, origin_end):
                kind = "paragraph" if blocks[-1].kind == "heading" else blocks[-1].kind
                blocks[-1] = blocks[-1]._replace(kind=kind, end=end)
                origins[-1] = (origins[-1][0], block.end)
            elif start < end or block.kind in ("picture", "rule"):
                blocks.append(Block(block.kind, start, end, *block[3:]))
                origins.append((block.start, block.end))
            origin_end = block.end
        return blocks, origins

    @cached_property
    def cells(self) -> list[Block]:
        """Those of its blocks that are a table's cells or a record's fields."""
        if not self.structure.has_cells:
            return []  # and there is no need to find the offsets of all the others
        return [block for block in self.blocks if block.kind in ("cell", "field")]

    def _carries_on(self, last: Block, block: Block, start: int, origin_end: int) -> bool:
        """Returns whether cleaning took away the break between a block and the paragraph after it."""
        if block.kind != "paragraph" or last.kind not in ("paragraph", "item", "heading"):
            return False
        if last.end == start:
            return "\n" in self.structure.text[origin_end : block.start]
        is_next_line = self.guessed and last.kind != "heading" and self.printed[last.end : start] == "\n"
        return is_next_line and self.structure.text.count("\n", origin_end, block.start) > 1

    @cached_property
    def bold(self) -> list[Span]:
        return self._spans(self.structure.bold)

    @cached_property
    def italic(self) -> list[Span]:
        return self._spans(self.structure.italic)

    @cached_property
    def scanned(self) -> list[Span]:
        return self._spans(self.structure.scanned)

    def _spans(self, origins: Sequence[Span]) -> list[Span]:
        return joined([self.span(start, end) for start, end in origins])

    def bold_end(self, offset: int) -> int:
        """Returns where the bold run that holds the offset ends, or the offset itself if it is not bold."""
        index = bisect_right(self.bold, offset, key=itemgetter(0)) - 1
        return max(offset, self.bold[index][1]) if index >= 0 else offset

    def block_at(self, offset: int) -> Block | None:
        return block_at(self.blocks, offset)

    def cell_at(self, offset: int) -> Block | None:
        return block_at(self.cells, offset) if self.cells else None

    def blocks_in(self, start: int, end: int) -> list[Block]:
        """Returns the blocks that lie between two offsets, wholly or in part."""
        first = bisect_right(self.blocks, start, key=_END)
        return self.blocks[first : bisect_left(self.blocks, end, key=_START)]

    def lines(self, start: int = 0, end: int | None = None) -> Iterator[Line]:
        """Yields the printed lines of the blocks between two offsets, cut to those offsets."""
        end = len(self.printed) if end is None else end
        for block in self.blocks_in(start, end):
            for line in _LINE.finditer(self.printed, max(start, block.start), min(end, block.end)):
                yield Line(line.start(), line.end(), block)

    def indent(self, offset: int) -> int:
        """Returns the number of spaces that were typed at the start of the line that holds this offset."""
        line = self._typed_line(offset)
        return len(line[: len(line) - len(line.lstrip(" \t\xa0"))].expandtabs(4))

    def wraps(self, block: Block) -> list[int]:
        """Returns the offset of each of a block's line breaks that is there only for lack of room."""
        if block.preformatted or self.printed.find("\n", block.start, block.end) < 0:
            return []
        if block.start not in self._wraps:
            self._wraps[block.start] = list(self._find_wraps(block))
        return self._wraps[block.start]

    def is_full(self, line_end: int) -> bool | None:
        """Returns whether a page had no room for the next word on a line, or None if there are no pages."""
        full = self.structure.full_lines
        return None if full is None else self.origin(line_end) in full

    def _find_wraps(self, block: Block) -> Iterator[int]:
        ends: dict[int, LineEnd] = {}
        lines, at = self.printed[block.start : block.end].split("\n"), block.start - 1
        for above, below in pairwise(lines):
            at += len(above) + 1
            typed = self._typed_line(at).rstrip("\r")
            spaces = len(typed) - len(typed.rstrip(" "))
            # A <br> is meant, and so is a break that Markdown marks with two spaces or a backslash.
            is_meant = self.structure.text[self.origin(at)] == "<" or typed.endswith("\\")
            if not is_meant and (self.guessed or spaces < 2):
                ends[at] = LineEnd(
                    above, below, len(" ".join(typed.split())), min(spaces, 1), self.is_full(at)
                )
        last = len(" ".join(self._typed_line(block.end - 1).split()))
        width = max((last, *(end.length for end in ends.values())))
        return (at for at, end in ends.items() if is_wrapped(end, width))

    def _typed_line(self, offset: int) -> str:
        """Returns the book's own text from the start of its line up to the character at this offset."""
        origin = self.origin(offset)
        return self.structure.text[max(0, origin - _LONGEST_LINE) : origin].rpartition("\n")[2]

    def labels(self, start: int = 0, end: int | None = None) -> list[Label]:
        """Returns the labels between two offsets, in order. Each value ends where the next label starts."""
        return find_labels(self.printed, self.bold, start, len(self.printed) if end is None else end)


def shown_text(structure: Structure) -> ShownText:
    """Returns the shown text of a structure, which is made once and then kept with it."""
    kept: dict[str, ShownText] = vars(structure)
    if _KEPT_AS not in kept:
        kept[_KEPT_AS] = ShownText(structure)
    return kept[_KEPT_AS]
