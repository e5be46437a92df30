"""Upright strips of white between pieces: the gaps between columns, of a page or of a table."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from swodes.documents.pdf.lines import Row
from swodes.documents.pdf.pieces import Piece

NARROWEST = 0.6  # ems
_BULLET = re.compile(r"[^\w\s]|\d{1,2}[.)]")


class Gutter(NamedTuple):
    left: float
    right: float
    first: int  # the rows that it runs through
    last: int
    on_left: int  # how many of them have text on that side
    on_right: int


def _gaps(pieces: Iterable[Piece], least: float, *, in_row: bool = False) -> list[tuple[float, float]]:
    """The white around and between pieces that come from left to right. In a row, not all of it counts."""
    gaps, edge, hanging = [], -math.inf, False
    for piece in pieces:
        if (
            piece.left - edge >= least
            and not (in_row and piece.justified)
            and not (hanging and piece.left - edge < 4 * least)
        ):
            gaps.append((edge, piece.left))
        edge = max(edge, piece.right)
        hanging = in_row and len(piece.text) < 4 and _BULLET.fullmatch(piece.text) is not None
    return [*gaps, (edge, math.inf)]


def find_gutters(rows: Sequence[Row], em: float) -> list[Gutter]:
    """Every gutter with text on both sides, the one with the most beside it first."""
    least = NARROWEST * em
    found: list[Gutter] = []
    growing: dict[tuple[float, float], tuple[int, int, int]] = {}
    for at, row in enumerate(rows):
        gaps = _gaps(row, least, in_row=True)
        grown: dict[tuple[float, float], tuple[int, int, int]] = {}
        for (left, right), (first, on_left, on_right) in growing.items():
            goes_on = False
            for low, high in gaps:
                strip = (low if low > left else left, high if high < right else right)
                if strip[1] - strip[0] >= least:
                    counts = (first, on_left + (low > -math.inf), on_right + (high < math.inf))
                    grown.setdefault(strip, counts)
                    goes_on = True
            if on_left and on_right and not goes_on:
                found.append(Gutter(left, right, first, at - 1, on_left, on_right))
        for low, high in gaps:
            grown.setdefault((low, high), (at, int(low > -math.inf), int(high < math.inf)))
        growing = grown
    for (left, right), (first, on_left, on_right) in growing.items():
        if on_left and on_right:
            found.append(Gutter(left, right, first, len(rows) - 1, on_left, on_right))
    return sorted(found, key=lambda gutter: (-gutter.on_left - gutter.on_right, gutter.left - gutter.right))


def cuts_of(rows: Sequence[Row], em: float) -> list[float]:
    """The middle of each gutter that runs through all these rows."""
    pieces = sorted((piece for row in rows for piece in row), key=lambda piece: piece.left)
    return [(left + right) / 2 for left, right in _gaps(pieces, NARROWEST * em)[1:-1]]


def between(rows: Sequence[Row], left: float, right: float) -> list[Row]:
    """The part of each row whose pieces' middles lie between two cuts. Some may be empty."""
    return [[piece for piece in row if 2 * left <= piece.left + piece.right < 2 * right] for row in rows]
