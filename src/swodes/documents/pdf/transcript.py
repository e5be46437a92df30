"""The book's text in reading order, and the way back from any character to its place on a page."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from swodes.documents.pdf.geometry import Box, turn
from swodes.documents.pdf.grids import is_value
from swodes.documents.pdf.lines import Line, Row
from swodes.documents.pdf.pieces import Piece
from swodes.reading.findings import Cell, Place, Span
from swodes.reading.tables import cells_of


class Part(NamedTuple):
    """Some characters of one piece."""

    page: int  # from 0
    piece: Piece
    start: int
    end: int
    offset: int  # of `start` in the text

    @property
    def box(self) -> Box:
        """On the page."""
        return self.piece.box(self.start, self.end).moved(turn(self.piece.angle))


class Transcript:
    def __init__(self, pages: Sequence[Sequence[Line]]) -> None:
        self._chunks: list[str] = []
        self._length = 0
        self._starts: list[int] = []
        self._pieces: list[tuple[int, Piece]] = []
        self.scanned: list[Span] = []
        tables: list[list[list[Span]]] = []
        columns = 0  # of the table that has just ended
        for page, lines in enumerate(pages):
            for table, group in groupby(lines, key=lambda line: line.table):
                first, *rest = group
                rows = [self._add_line(page, line) for line in (first, *rest)]
                # A table may run on in the next column or page without its headers.
                if len(first.cells) == columns and any(is_value(piece.text) for piece in first.pieces):
                    tables[-1] += rows
                elif table is not None:
                    tables.append(rows)
                columns = 0 if table is None else len(first.cells)
        self.text = "".join(self._chunks)
        self._chunks.clear()
        self.cells: list[Cell] = [cell for rows in tables for cell in cells_of(self.text, rows)]

    def _add(self, text: str) -> None:
        self._chunks.append(text)
        self._length += len(text)

    def _add_line(self, page: int, line: Line) -> list[Span]:
        self._add("\n" * (line.parted and self._length > 0) + " " * line.indent)
        spans = []
        for at, cell in enumerate(line.cells):
            self._add("\t" * (at > 0))
            start = self._length
            self._add_cell(page, cell)
            spans.append((start, self._length))
        self._add("\n")
        return spans

    def _add_cell(self, page: int, cell: Row) -> None:
        for at, piece in enumerate(cell):
            self._add(_spacing(cell[at - 1], piece) if at else "")
            if piece.scanned:
                goes_on = self._pieces and self._pieces[-1][1].scanned
                start = self.scanned.pop()[0] if goes_on else self._length
                self.scanned.append((start, self._length + len(piece.text)))
            self._starts.append(self._length)
            self._pieces.append((page, piece))
            self._add(piece.text)

    def parts(self, start: int, end: int) -> Iterator[Part]:
        """What is printed of a stretch of the text."""
        for at in range(max(0, bisect_right(self._starts, start) - 1), len(self._starts)):
            offset, (page, piece) = self._starts[at], self._pieces[at]
            if offset >= end:
                return
            low, high = max(0, start - offset), min(len(piece.text), end - offset)
            if low < high:
                yield Part(page, piece, low, high, offset + low)

    def place(self, offset: int) -> Place:
        if not self._pieces:
            return Place("1", page=1)
        at = max(0, bisect_right(self._starts, offset) - 1)
        page, piece = self._pieces[at]
        index = min(max(0, offset - self._starts[at]), len(piece.text) - 1)
        if piece.widget is not None:
            return Place(f"{page + 1}:field {piece.widget}:{piece.glyphs[index]}", page=page + 1)
        along = piece.lefts[index]
        return Place(f"{page + 1}:{along:.0f},{piece.base_at(along):.0f}", page=page + 1)


def _spacing(before: Piece, after: Piece) -> str:
    if before.text[-1] == "-" and before.base - after.base > 0.8 * after.size:
        return "\n"  # in a table's cell; the reader joins a word that is broken at a line's end
    gap = (after.left - before.right) / min(before.size, after.size)
    # A raised note mark must not become the last digit of a code.
    level = abs(after.base - before.base) < 0.15 * max(before.size, after.size)
    touching = -0.5 < gap < 0.12 and (level or after.text[0].isalpha()) and not after.scanned
    dropped = before.size > 1.8 * after.size  # a capital that belongs to a line above
    return "" if touching and not dropped and after.widget is None else " "
