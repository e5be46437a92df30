"""Pieces on one baseline, and the lines of text that reading order is made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from swodes.documents.pdf.pieces import Piece

Row = list[Piece]  # on one baseline, from left to right


@dataclass(slots=True)
class Line:
    cells: list[Row]  # one, unless it is a table's
    indent: int = 0  # in spaces
    parted: bool = False  # from the line before, as a paragraph is
    table: object = None  # the same for all the lines of one table

    @property
    def pieces(self) -> list[Piece]:
        return [piece for cell in self.cells for piece in cell]


def rows_of(pieces: Iterable[Piece]) -> list[Row]:
    """From the top down."""
    rows: list[Row] = []
    lead = None
    for piece in sorted(pieces, key=lambda piece: -piece.base):
        if lead is None or lead.base - piece.base > 0.5 * min(lead.size, piece.size) + 0.5:
            rows.append([])
            lead = piece
        elif piece.size > 1.2 * lead.size:  # the lead was a raised mark
            lead = piece
        rows[-1].append(piece)
    for row in rows:
        row.sort(key=lambda piece: piece.left)
    return rows


def mark_justified(row: Row) -> None:
    """Single words at equal distances, drawn one after another, may be a loose line and not a table's row."""
    runs, usual = [[row[0]]], 0.0
    for piece, after in pairwise(row):
        gap = after.left - piece.right
        if not 0 < after.glyphs[0] - piece.glyphs[-1] <= 3 or gap > 2.5 * piece.size:
            runs.append([after])
        elif len(runs[-1]) == 1 or abs(gap - usual) < 0.15 * piece.size:
            runs[-1].append(after)
        else:
            runs.append([piece, after])
        usual = gap
    for run in runs:
        words = [piece.text.strip("(),.:;") for piece in run]
        lower, spelt = sum(map(str.islower, words)), sum(map(str.isalpha, words))
        # Headers are all words with capitals, and a row of figures has few words.
        mixed = spelt >= 2 and any(word[:1].isdigit() for word in words)
        if len(run) >= 4 and sum(" " in word for word in words) <= 1 and (lower >= 2 or mixed):
            for piece in run[1:]:
                piece.justified = True


def joined(rows: Iterable[Row]) -> list[Piece]:
    return [piece for row in rows for piece in row]


def words_of(row: Row) -> str:
    return " ".join(piece.text for piece in row)


def body_size(pieces: Iterable[Piece]) -> float:
    """The size in which most of the letters are set."""
    letters: dict[float, int] = {}
    for piece in pieces:
        size = round(piece.size, 1)
        letters[size] = letters.get(size, 0) + len(piece.text)
    return max(letters, key=letters.__getitem__, default=10.0)


def drop(above: Row, below: Row) -> float:
    """From one baseline to the next, in ems of the smaller type."""
    return (above[0].base - below[0].base) / min(above[0].size, below[0].size)


def paragraph_drop(rows: Sequence[Row]) -> float:
    """The drop that is more than these rows' own line spacing."""
    drops = sorted(drop(above, below) for above, below in pairwise(rows))
    usual = drops[len(drops) // 4] if drops else 0
    return max(1.6, 1.3 * min(usual, 2.0))


def plain_lines(rows: Sequence[Row]) -> list[Line]:
    """The lines of one column."""
    if not rows:
        return []
    left, right = min(row[0].left for row in rows), max(row[-1].right for row in rows)
    wide = paragraph_drop(rows)
    lines = []
    for at, row in enumerate(rows):
        inset = (row[0].left - left) / row[0].size
        least = 0.8 if row[0].scanned else 0.5
        indent = round(2 * inset) if least < inset < 5 else 0  # any deeper is centred
        lines.append(Line([row], indent, parted=at > 0 and drop(rows[at - 1], row) > wide))
        make_room(row, right + 0.4 * row[-1].size)
    return lines


def make_room(row: Row, edge: float) -> None:
    """Tell each piece how far it may grow."""
    for piece, after in pairwise(row):
        piece.limit = max(piece.right, after.left - 0.3 * piece.size)
    row[-1].limit = max(row[-1].right, edge)
