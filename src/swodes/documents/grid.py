"""A table of a web page or an office file, laid out as text."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from swodes.documents.source_map import Origin, SourceMap, check_pieces
from swodes.text.structure import Span

MOST_MERGED = 64  # columns


class Merge(NamedTuple):
    """A merged cell, by its first row and column, and how many of each it covers."""

    row: int
    column: int
    rows: int
    columns: int

    def among(self, rows: Sequence[int], columns: Sequence[int] | None = None) -> "Merge":
        """Returns the same cell in a grid that has only the rows and columns with these numbers."""
        top, left, right = bisect_left(rows, self.row), self.column, self.column + self.columns
        if columns is not None:
            left, right = bisect_left(columns, left), bisect_left(columns, right)
        return Merge(top, left, bisect_left(rows, self.row + self.rows) - top, right - left)


def fill_merged(grid: list[list[Span]], merges: Iterable[Merge]) -> None:
    """Repeats each merged cell's span in the empty places that it covers."""
    count = 0
    for top, left, rows, columns in merges:
        if not 0 <= top < len(grid) or left >= len(grid[top]) or _is_empty(span := grid[top][left]):
            continue
        right = left + min(columns, MOST_MERGED)
        for row in grid[top : top + rows]:
            check_pieces(count := count + right - min(left, len(row)))
            row += [(span[1], span[1])] * (right - len(row))
            row[left:right] = (span if _is_empty(own) else own for own in row[left:right])


def _is_empty(span: Span) -> bool:
    return span[0] == span[1]


class Grid:
    """Adds a table's rows as lines with tabs between the cells, and notes each column's span."""

    def __init__(self, text_map: SourceMap[Origin]) -> None:
        self._map = text_map
        self._rows: list[list[Span]] = []
        self._start: int | None = None
        self._size = (1, 1)
        self._merges: list[Merge] = []
        self._covered: dict[int, int] = {}  # for a column, the last row that a cell above reaches
        self.holds_table = False  # the open cell does, so it is layout and has no meaning of its own
        text_map.end_line()

    def row(self) -> None:
        self._end_row()
        self._rows.append([])

    def cell(self, columns: int = 1, rows: int = 1) -> None:
        self.end_cell()
        if not self._rows:
            self.row()
        row, text_map = self._rows[-1], self._map
        while self._covered.get(len(row), 0) >= len(self._rows):
            text_map.gap("\t" if row else "")
            row.append((text_map.length, text_map.length))
        text_map.gap("\t" if row else "")
        self._start, self._size = text_map.length, (min(max(columns, 1), MOST_MERGED), rows)

    def merge(self, rows: int, columns: int) -> None:
        """Notes that the open cell covers places which have empty cells of their own."""
        if rows > 1 or columns > 1:
            self._merges.append(Merge(len(self._rows) - 1, len(self._rows[-1]), rows, columns))

    def merge_upward(self) -> None:
        """Notes that the open cell is the lower part of the cell above it."""
        self._merges.append(Merge(len(self._rows) - 2, len(self._rows[-1]), 2, self._size[0]))

    @property
    def at_cell_start(self) -> bool:
        return self._start == self._map.length

    @property
    def in_cell(self) -> bool:
        return self._start is not None

    def end_cell(self) -> None:
        if self._start is None:
            return
        row, end = self._rows[-1], self._map.length
        columns, rows = self._size
        if rows > 1:
            self.merge(rows, columns)
            self._covered |= dict.fromkeys(range(len(row), len(row) + columns), len(self._rows) + rows - 1)
        row += [(end if self.holds_table else self._start, end)] * columns
        self._map.spend(columns - 1)
        self._start, self.holds_table = None, False

    def close(self) -> None:
        self._end_row()
        fill_merged(self._rows, self._merges)
        self._map.layout.grids.append(self._rows)

    def _end_row(self) -> None:
        self.end_cell()
        if self._rows:
            self._map.gap("\n")
