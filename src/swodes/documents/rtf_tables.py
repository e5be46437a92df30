"""The columns and merged cells of an RTF table, whose rows each state only where their own cells end."""

from bisect import bisect_left
from typing import NamedTuple

from swodes.documents.grid import MOST_MERGED, Merge, fill_merged
from swodes.text.structure import Span

TABLE_WORDS = ("trowd", "cellx", "clvmrg", "clmrg")


class _Shape(NamedTuple):
    right: int
    joins: str  # "clvmrg" for the cell above, "clmrg" for the one before, or nothing


class RowShapes:
    def __init__(self) -> None:
        self._rows: list[list[_Shape]] = []  # of the open table
        self._row: list[_Shape] = []  # a row that states nothing is like the last
        self._joins = ""

    def note(self, word: str, number: int) -> None:
        """Takes in one of `TABLE_WORDS`."""
        if word == "trowd":
            self._row = []
        elif word == "cellx":
            self._row.append(_Shape(number, self._joins))
        self._joins = word if word in ("clvmrg", "clmrg") else ""

    def end_row(self) -> None:
        self._rows.append(self._row)

    def end_table(self, rows: list[list[Span]]) -> list[list[Span]]:
        """Returns the table's grid, in which a merged cell's span stands in every place that it covers."""
        shapes, self._rows = self._rows, []
        edges = [shape.right for shape in max(shapes, key=len, default=[])]
        grid, merges = list(rows), []
        for number, (row, own) in enumerate(zip(rows, shapes, strict=False)):
            if len(row) != len(own):
                continue
            grid[number] = places = list[Span]()
            for span, shape in zip(row, own, strict=True):
                column = len(places)
                is_full = len(own) == len(edges)
                width = 1 if is_full else min(max(_nearest(edges, shape.right) + 1 - column, 1), MOST_MERGED)
                places += [span] * width
                if shape.joins == "clvmrg":
                    merges.append(Merge(number - 1, column, 2, width))
                elif shape.joins and column:
                    merges.append(Merge(number, column - 1, 1, width + 1))
        fill_merged(grid, merges)
        return grid


def _nearest(edges: list[int], right: int) -> int:
    """Returns the number of the column that ends nearest to this point."""
    index = min(bisect_left(edges, right), len(edges) - 1)
    return index - 1 if index and right - edges[index - 1] < edges[index] - right else index
