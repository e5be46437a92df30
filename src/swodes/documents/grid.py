"""A table of a web page or an office file, laid into a weave."""

from swodes.documents.source_map import Origin, SourceMap
from swodes.reading.findings import Span


class Grid:
    """Tabs between cells, a line for each row, and a span for each column."""

    MOST_MERGED = 64

    def __init__(self, weave: SourceMap[Origin]) -> None:
        self._weave = weave
        self._rows: list[list[Span]] = []
        self._start: int | None = None
        self._size = (1, 1)
        self._cells_in_row = 0
        self._covered: dict[int, int] = {}  # for a column, the last row that a cell above reaches
        self.holds_table = False  # the open cell does, so it is layout and has no meaning of its own
        weave.end_line()

    def row(self) -> None:
        self._end_row()
        self._rows.append([])
        self._cells_in_row = 0

    def cell(self, columns: int = 1, rows: int = 1) -> None:
        self.end_cell()
        if not self._rows:
            self.row()
        row, weave = self._rows[-1], self._weave
        while self._covered.get(len(row), 0) >= len(self._rows):
            weave.gap("\t" if row else "")
            row.append((weave.length, weave.length))
        weave.gap("\t" if row else "")
        self._start, self._size = weave.length, (min(max(columns, 1), self.MOST_MERGED), rows)
        self._cells_in_row += 1

    @property
    def at_cell_start(self) -> bool:
        return self._start == self._weave.length

    @property
    def in_cell(self) -> bool:
        return self._start is not None

    def end_cell(self) -> None:
        if self._start is None:
            return
        row, end = self._rows[-1], self._weave.length
        columns, rows = self._size
        if rows > 1:
            self._covered |= dict.fromkeys(range(len(row), len(row) + columns), len(self._rows) + rows - 1)
        row += [(end if self.holds_table else self._start, end)] * columns
        self._weave.spend(columns - 1)
        self._start, self.holds_table = None, False

    def close(self) -> None:
        self._end_row()
        self._weave.grid(self._rows)

    def _end_row(self) -> None:
        self.end_cell()
        if self._rows:
            row = self._rows[-1]
            if self._cells_in_row == 1 and len(set(row)) == 1:  # a title across the table heads no column
                row[1:] = [(row[0][1], row[0][1])] * (len(row) - 1)
            self._weave.gap("\n")
