"""A shown text's tables as records, whether their headers run along the top or down the side."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from swodes.text.headers import header_key, header_term
from swodes.text.shown import ShownText
from swodes.text.structure import Block

Row = dict[int, Block]  # its filled cells by column; a merged cell stands in every place that it covers

_ROWS_LOOKED_AT = 40
_FIGURES = frozenset(("damage", "cost"))  # no thing is called this, so each is a header wherever it stands


class TableRecord(NamedTuple):
    """What a table says of one thing: a row, or a column if the table is sideways."""

    cells: list[tuple[str, Block]]  # each with the words of its header, which may be empty
    group: str  # the words of the last title row above it


class Table:
    """One table, by its offsets in the shown text."""

    def __init__(self, shown: ShownText, cells: list[Block]) -> None:
        self._shown = shown
        self.start, self.end = cells[0].start, cells[-1].end
        rows: dict[int, Row] = {cell.row: {} for cell in cells}
        for cell in cells:
            for number in range(cell.row, cell.row + cell.rows):
                covered = range(cell.column, cell.column + (1 if cell.is_title else cell.columns))
                rows.get(number, {}).update(dict.fromkeys(covered, cell))
        self.rows = [dict(sorted(row.items())) for row in rows.values()]

    @property
    def is_sideways(self) -> bool:
        """Whether its headers run down the first column, so that each other column is one record."""
        rows = [list(row.values()) for row in self.rows[:_ROWS_LOOKED_AT] if len(row) > 1]
        down = list(filter(None, (self._field_key(row[0]) for row in rows)))
        across = {self._field_key(cell) for cell in rows[0]} - {""} if rows else set()
        is_down, is_across = (not _FIGURES.isdisjoint(keys) for keys in (down, across))
        if is_down != is_across and not any(self._words(cell)[:1].isdigit() for cell in rows[0]):
            return is_down  # The names of things may be keys too, as Blaster and Grenade are.
        return len(set(down)) > max(len(across), 1) and 3 * len(down) >= len(rows)

    def records(self) -> list[TableRecord]:
        """Returns a record for each row of data, or for each column if the table is sideways."""
        return list(self._by_columns() if self.is_sideways else self._by_rows())

    def _words(self, cell: Block) -> str:
        return self._shown.words(cell.start, cell.end)

    def _field_key(self, cell: Block) -> str:
        """Returns the key of a cell that could head a field. `Knife` and `Helmet` name things instead."""
        words = self._words(cell)
        term = header_term(words)
        if term and term.role in ("weapon", "armour") and term.key not in ("physical", "energy"):
            return ""
        return header_key(words) if term or len(words.split()) < 3 else ""

    def _by_rows(self) -> Iterator[TableRecord]:
        group = ""
        headers: dict[int, str] = {}
        for row in self.rows:
            last = max(row.values(), key=attrgetter("row"))  # the others may reach down from a row above
            if last.is_title:
                group = self._words(last)
            elif last.is_header:
                headers = {column: self._words(cell) for column, cell in row.items()}
            else:
                cells = ((headers.get(column) or cell.column_header, cell) for column, cell in row.items())
                yield TableRecord(list(dict.fromkeys(cells)), group)

    def _by_columns(self) -> Iterator[TableRecord]:
        margin = min(min(row) for row in self.rows)
        top = next(iter(self.rows[0].values()))
        columns: dict[int, list[tuple[str, Block]]] = {}
        for row in self.rows:
            header = self._words(row[margin]) if margin in row else ""
            for column, cell in row.items():
                if cell.column > margin and not cell.is_title:
                    columns.setdefault(column, []).append((header, cell))
        for column in sorted(columns):
            yield TableRecord(columns[column], self._words(top) if top.is_title else "")


def tables_of(shown: ShownText) -> list[Table]:
    """Returns the tables of a shown text, in order."""
    cells = (block for block in shown.blocks if block.kind == "cell")
    return [Table(shown, list(table)) for _, table in groupby(cells, attrgetter("table"))]
