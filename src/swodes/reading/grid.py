"""Lays a table's shown cells out in a grid, for the Read page and the typeset PDF."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby, pairwise, product
from typing import NamedTuple

from swodes.reading.runs import ShownBlock


class GridCell(NamedTuple):
    """A cell, or None for an empty one, and the numbers of columns and rows that it spans."""

    shown: ShownBlock | None
    columns: int = 1
    rows: int = 1


class Grid(NamedTuple):
    """Columns and rows in which no cell begins are left out."""

    columns: list[int]  # their numbers in the book
    rows: list[list[GridCell]]  # each without the places that a cell from above covers


def lay_out(cells: Sequence[ShownBlock]) -> Grid:
    """Returns the grid for the cells of one table. A title spans its whole row."""
    columns = sorted({cell.block.column for cell in cells if not cell.block.is_title}) or [0]
    rows = {number: list(row) for number, row in groupby(cells, key=lambda cell: cell.block.row)}
    numbers, covered = list(rows), set[tuple[int, int]]()
    laid = [_lay_out_row(row, columns, numbers, covered) for row in rows.values()]
    return Grid(columns, laid)


def _lay_out_row(
    row: list[ShownBlock], columns: list[int], numbers: list[int], covered: set[tuple[int, int]]
) -> list[GridCell]:
    """Returns one row of the grid, and adds the places below it that its cells cover to `covered`."""
    top = bisect_left(numbers, row[0].block.row)
    places = [0 if cell.block.is_title else bisect_left(columns, cell.block.column) for cell in row]
    line = {left: GridCell(None) for left in range(len(columns)) if (top, left) not in covered}
    for cell, (left, limit) in zip(row, pairwise([*places, len(columns)]), strict=True):
        block = cell.block
        right = limit if block.is_title else min(limit, bisect_left(columns, block.column + block.columns))
        spanned = [at for at in range(left + 1, right) if line.pop(at, None)]
        height = max(1, bisect_left(numbers, block.row + block.rows) - top)
        line[left] = GridCell(cell, 1 + len(spanned), height)
        covered.update(product(range(top + 1, top + height), (left, *spanned)))
    return list(map(line.__getitem__, sorted(line)))
