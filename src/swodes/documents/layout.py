"""The blocks, styles and tables that a format notes as it lays out its text, made into a structure."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter, itemgetter

from swodes.text.structure import Block, Span, Structure, joined, trimmed
from swodes.text.tables import Grid, table_cells
from swodes.text.titles import is_title
from swodes.text.typed_tables import with_typed_tables

_START = attrgetter("start")


class Layout:
    def __init__(self) -> None:
        self.blocks: list[Block] = []  # those inside table cells too
        self.pictures: list[Block] = []
        self.grids: list[Grid] = []
        self._bold: list[Span] = []
        self._italic: list[Span] = []

    def add_style(self, start: int, end: int, *, bold: bool, italic: bool) -> None:
        if bold:
            self._bold.append((start, end))
        if italic:
            self._italic.append((start, end))

    def add_picture(self, offset: int, name: str) -> None:
        self.pictures.append(Block("picture", offset, offset, picture=name))

    def finish(self, text: str) -> Structure:
        book = Structure(text, (), joined(self._bold), joined(self._italic))
        blocks = self._with_cells(book, list(self._trimmed(text)))
        if book.bold and not any(block.kind == "heading" for block in blocks):
            blocks = [_bold_as_heading(book, block) for block in blocks]
        book = with_typed_tables(replace(book, blocks=blocks))
        return self._with_pictures(book) if self.pictures else book

    def _trimmed(self, text: str) -> Iterator[Block]:
        for block in self.blocks:
            start, end = trimmed(text, block.start, block.end)
            if start < end or block.kind == "rule":
                yield block if (start, end) == block[1:3] else block._replace(start=start, end=end)

    def _with_cells(self, book: Structure, blocks: list[Block]) -> list[Block]:
        """Returns the blocks with each cell in place of its paragraphs, unless it only lays out the page."""
        cells: list[Block] = []
        replaced: set[int] = set()
        for number, grid in enumerate(self.grids):
            is_box = all(len(row) < 2 for row in grid)
            for cell in table_cells(book, grid, number):
                inside = range(*(bisect_left(blocks, edge, key=_START) for edge in (cell.start, cell.end)))
                if len(inside) < 2 or not (is_box or any(blocks[at].kind == "heading" for at in inside)):
                    cells.append(cell)
                    replaced.update(inside)
        kept = (block for index, block in enumerate(blocks) if index not in replaced)
        result: list[Block] = []
        for block in sorted([*cells, *kept], key=_START) if cells else kept:
            if not result or result[-1].end <= block.start:  # broken HTML can put one table across another
                result.append(block)
        return result

    def _with_pictures(self, book: Structure) -> Structure:
        """Returns the book with its pictures. One inside a paragraph or a table follows it."""
        table_ends = {block.table: block.end for block in book.blocks if block.kind == "cell"}
        pictures = []
        for picture in self.pictures:
            index = bisect_left(book.blocks, picture.start, key=_START) - 1
            before = book.blocks[index] if index >= 0 else picture
            at = max(picture.start, table_ends[before.table] if before.kind == "cell" else before.end)
            pictures.append(picture._replace(start=at, end=at))
        return replace(book, blocks=sorted([*book.blocks, *pictures], key=attrgetter("start", "end")))


def _bold_as_heading(book: Structure, block: Block) -> Block:
    """Returns a bold title on a line of its own as a heading, since many writers use no styles."""
    if block.kind != "paragraph" or block.end - block.start > 80:
        return block
    index = bisect_left(book.bold, block.end, key=itemgetter(1))
    is_bold = index < len(book.bold) and book.bold[index][0] <= block.start
    if is_bold and is_title(book.text[block.start : block.end]):
        return block._replace(kind="heading", depth=2)
    return block
