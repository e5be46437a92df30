"""A table of a web page or an office file, laid out as text."""

from swodes.documents.source_map import Origin, SourceMap
from swodes.text.structure import Span


class Grid:
    """Adds a table's rows as lines with tabs between the cells, and notes each column's span."""

    MOST_MERGED = 64

    def __init__(self, text_map: SourceMap[Origin]) -> None:
        self._map = text_map
        self._rows: list[list[Span]] = []
        self._start: int | None = None
        self._size = (1, 1)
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
        self._start, self._size = text_map.length, (min(max(columns, 1), self.MOST_MERGED), rows)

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
            self._covered |= dict.fromkeys(range(len(row), len(row) + columns), len(self._rows) + rows - 1)
        row += [(end if self.holds_table else self._start, end)] * columns
        self._map.spend(columns - 1)
        self._start, self.holds_table = None, False

    def close(self) -> None:
        self._end_row()
        self._map.layout.grids.append(self._rows)

    def _end_row(self) -> None:
        self.end_cell()
        if self._rows:
            self._map.gap("\n")
