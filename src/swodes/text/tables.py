"""Finds the headers that each cell of a table stands under."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

from swodes.text.cleaning import shown_stretch
from swodes.text.structure import Block, Span, Structure, trimmed
from swodes.text.vocabulary import term_of

# A span for each column of each row. A merged cell repeats its span.
Grid = Sequence[Sequence[Span]]

_CODE = re.compile(r"[0-9] ?[DdW](?![^\W\d_])")
_NUMBER = re.compile(r"[-+]?[0-9]+(?:[-–][0-9]+|\+)?")
_SKILL_HEADER = re.compile(r"(?i)\W*skills?\W+(?:(?:dice|die|code|level|rating|value)\W*)+")
_LONGEST_HEADER = 120
_LONGEST_LABEL = 40
# Labels of these roles say what a code is. Those of the second kind are as often a cell's value.
_RATED = ("statistic", "skill", "general", "damage", "body", "weapon", "device", "armour", "either", "budget")
_VALUES = ("", "skill", "weapon", "either", "armour")


def table_cells(book: Structure, grid: Grid, table: int) -> list[Block]:
    """Returns each filled cell with its headers: its column's, a label to its left, its row's or group's."""
    reader = _CellReader(book, grid, table)
    for number, row in enumerate(grid):
        reader.add_row(number, row)
    return reader.cells


class _CellReader:
    """Follows a grid down its rows, remembering the headers and the group that are in force."""

    def __init__(self, book: Structure, grid: Grid, table: int) -> None:
        self.cells: list[Block] = []
        self._book, self._table = book, table
        self._placed: dict[Span, int] = {}  # where each span's block is, since a merged cell's comes again
        self._header: list[str] = []
        self._has_data, self._group = False, ""
        self._is_wide = any(len(row) > 1 for row in grid)
        self._margin = min(
            (at for row in grid for at, span in enumerate(row) if span[0] < span[1]), default=0
        )

    def add_row(self, number: int, row: Sequence[Span]) -> None:
        words = [shown_stretch(self._book, start, min(end, start + _LONGEST_HEADER)) for start, end in row]
        filled = [column for column, word in enumerate(words) if word]
        if not any(words[column].strip("-:") for column in filled if row[column] not in self._placed):
            return
        is_title, is_header = self._note_headers(row, words, filled)
        for column in filled:
            if (index := self._placed.get(row[column])) is not None:
                self.cells[index] = _reaching(self.cells[index], number, column)
                continue
            self._placed[row[column]] = len(self.cells)
            above, headers = ("", ()) if is_header or is_title else self._headers_at(words, column, filled[0])
            start, end = trimmed(self._book.text, *row[column])
            self.cells.append(
                Block(
                    kind="cell",
                    start=start,
                    end=end,
                    headers=headers,
                    table=self._table,
                    row=number,
                    column=column,
                    column_header=above,
                    is_header=is_header,
                    is_title=is_title,
                )
            )

    def _note_headers(self, row: Sequence[Span], words: list[str], filled: list[int]) -> tuple[bool, bool]:
        """Returns whether a row is a title and whether it is a header, and puts it in force if it is."""
        first = filled[0]
        is_alone = self._is_wide and row[first] == row[filled[-1]]
        is_title = is_alone and (first == self._margin or not self._header) and not has_code(words[first])
        is_header = not is_title and heads_table(words, self._header, has_data=self._has_data)
        if is_header:
            self._take_header(words)
        if is_title:
            self._group = words[first]
        self._has_data = bool(self._header) and not is_header
        return is_title, is_header

    def _take_header(self, words: list[str]) -> None:
        # Below a row of group names, a column with no name of its own keeps its group's.
        pairs = zip_longest(words, self._header, fillvalue="")
        self._header = [word or ("" if self._has_data else old) for word, old in pairs]
        if not (self.cells and self.cells[-1].is_title):
            self._group = ""

    def _headers_at(self, words: list[str], column: int, first: int) -> tuple[str, tuple[str, ...]]:
        above = self._header[column] if column < len(self._header) else ""
        return above, _headers(words, column, first, above, self._header, self._group)


def _reaching(cell: Block, row: int, column: int) -> Block:
    """Returns a merged cell, grown to cover this place."""
    return cell._replace(rows=row - cell.row + 1, columns=max(cell.columns, column - cell.column + 1))


def _headers(
    words: list[str], column: int, first: int, above: str, header: list[str], group: str
) -> tuple[str, ...]:
    if header and _SKILL_HEADER.fullmatch(f"{header[0]} {above}"):
        above = "skill"  # so that a row called Shields is read as the skill
    left = words[column - 1] if column > first + 1 else ""
    if _role(above) in _RATED:
        left = group = ""
    beside, over = (name if _role(name) in _RATED else "" for name in (left, group))
    return tuple(filter(None, (above, beside, words[first] if column > first else "", over)))


def has_code(words: str) -> bool:
    return bool(_CODE.search(words))


def names_field(words: str) -> bool:
    """Returns whether a cell's words are a label that is seldom a value."""
    return _role(words) not in _VALUES


def heads_table(words: list[str], header: Sequence[str] = (), *, has_data: bool = False) -> bool:
    """Returns whether a row is a header, given the header above it and whether data has come under that."""
    names = list(filter(None, words[1:] or words))
    if not names or _NUMBER.fullmatch(words[0]) or any(map(has_code, names)):
        return False
    if 2 * sum(map(_is_value, names)) > len(names):
        return False
    return not header or _replaces_header(words, header, len(names), has_data)


def _is_value(words: str) -> bool:
    return words[0].isdigit() or words[0] in "+-" or len(words) > 60


def _replaces_header(words: list[str], header: Sequence[str], names: int, has_data: bool) -> bool:
    filled = list(filter(None, words))
    roles = list(map(_role, filled))
    if words[0] != header[0] and not any(map(names_field, filled[1:])) and roles[0] != "identity":
        return False
    labels = sum(map(bool, roles))
    if not any(map(_role, header)) and labels and (not has_data or 2 * labels > len(roles) > 1):
        return True
    return _is_second_header(words, header, labels) if not has_data else _opens_table(filled, header, names)


def _is_second_header(words: list[str], header: Sequence[str], labels: int) -> bool:
    """Returns whether it is a second row of headers, which stands under one with gaps."""
    return labels > 1 and len(set(header) - {""}) < len(words)


def _opens_table(filled: list[str], header: Sequence[str], names: int) -> bool:
    """Returns whether it opens a new table, by being mostly labels or the old headers."""
    return 2 * sum(bool(_role(word)) or word in header for word in filled) > names + 1


@lru_cache(maxsize=4096)
def _role(words: str) -> str:
    term = term_of(words.partition("(")[0]) if words[:1].isalpha() and len(words) < _LONGEST_LABEL else None
    return term.role if term else ""
