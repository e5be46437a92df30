"""Whether a gutter parts columns of text, which are read down, or a table's, which are read across."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from swodes.documents.pdf.grids import is_value, pair_cuts
from swodes.documents.pdf.gutters import Gutter, between, cuts_of
from swodes.documents.pdf.lines import (
    Row,
    joined,
    words_of,
)
from swodes.documents.pdf.pieces import Piece

_LABELLED = re.compile(r": |[A-Za-z] [+-]?\dD")
_NARROWEST_COLUMN = 7  # ems, from its left edge to the next column's


def column_cut(rows: Sequence[Row], gutter: Gutter, em: float) -> float | None:
    """Where to part two columns of text, if that is what this gutter runs between, and not a table's."""
    run = rows[gutter.first : gutter.last + 1]
    cuts = cuts_of(run, em)
    strips = [between(run, left, right) for left, right in pairwise((-math.inf, *cuts, math.inf))]
    if pairs := pair_cuts(strips):
        return cuts[pairs[0]]
    strips = [[cell for cell in strip if cell] for strip in strips]
    edges = [min(cell[0].left for cell in strip) for strip in strips]
    if cuts and _like_a_page(strips, edges, len(run), em):
        return cuts[0]
    wordy = [_is_wordy(strip) for strip in strips]
    for at, cut in enumerate(cuts):
        left, right = joined(between(run, -math.inf, cut)), joined(between(run, cut, math.inf))
        if edges[at + 1] - edges[0] < _NARROWEST_COLUMN * em or _share(strips[at + 1], is_value) > 0.6:
            if all(wordy[at : at + 2]) and drawn_apart(left, right) and not left[0].scanned:
                return cut
            continue
        if drawn_apart(left, right) and (wordy[at + 1] or not left[0].scanned):
            return cut
        if min(len(strips[at]), len(strips[at + 1])) < 2:
            continue
        if wordy[at + 1] and any(wordy[: at + 1]) and _out_of_step(left, right):
            return cut
        if all(wordy) and _like_columns(strips, edges, em):
            return cut
        if wordy[at + 1] and _is_prose(strips[at + 1], em) and _is_prose(strips[at], em):
            return cut
    return None


def _share(cells: Sequence[Row], test: Callable[[str], object]) -> float:
    return sum(bool(test(words_of(cell))) for cell in cells) / len(cells)


def _is_wordy(cells: Sequence[Row]) -> bool:
    whole = [cell for cell in cells if not any(map(_is_tab, cell, cell[1:]))]
    return sum(" " in words and not is_value(words) for words in map(words_of, whole)) >= len(cells) / 2


def _is_tab(before: Piece, after: Piece) -> bool:
    return after.left - before.right > 1.8 * after.size and not after.justified and before.text[-1] != ":"


def _length(cell: Row) -> float:
    """Of its longest stretch of unbroken text."""
    longest, start = 0.0, cell[0].left
    for piece in cell:
        start = start if piece.justified else piece.left
        longest = max(longest, piece.right - start)
    return longest


def _is_prose(cells: Sequence[Row], em: float) -> bool:
    return len(cells) >= 6 and sum(_length(cell) > 11 * em for cell in cells) > len(cells) / 2


def _like_a_page(strips: Sequence[Sequence[Row]], edges: Sequence[float], rows: int, em: float) -> bool:
    """Tall columns of one width, with some lines that wrap, however short the rest are."""
    widths = [right - left for left, right in pairwise(edges)]
    width = max(widths)
    if rows < 15 or len(strips) > 4 or min(widths) < max(11 * em, 0.9 * width) or len(strips[0]) < 0.6 * rows:
        return False
    longest = [max(map(_length, strip)) for strip in strips]
    wraps = any(_share(strip, lambda words: words[0].islower()) > 0.15 for strip in strips)
    return wraps and min(longest[:-1]) > 0.75 * width and 0.4 * width < longest[-1] < 1.05 * width


def _like_columns(strips: Sequence[Sequence[Row]], edges: Sequence[float], em: float) -> bool:
    """A page's columns hold stat blocks or lines that fill them, and the last is not much the widest."""
    widths = [right - left for left, right in pairwise(edges)]
    for strip, width in zip(strips, widths, strict=False):
        full = sum(_length(cell) > min(0.7 * width, 13 * em) for cell in strip) / len(strip)
        if _share(strip, _LABELLED.search) <= 0.3 and (width < 11 * em or full < 0.4):
            return False
    return len(strips) <= 4 and max(cell[-1].right for cell in strips[-1]) - edges[-1] < 1.3 * max(widths)


def drawn_apart(before: Sequence[Piece], after: Sequence[Piece]) -> bool:
    """Whether two groups were drawn each in a few long goes, not turn about as a table's cells are."""
    if any(piece.widget is not None for piece in (*before, *after)):
        return False
    order = sorted(
        (piece.glyphs[0], side, piece.base) for side, pieces in enumerate((before, after)) for piece in pieces
    )
    changes = [(one, other) for one, other in pairwise(order) if one[1] != other[1]]
    # A table's next cell starts level with the last. A column starts afresh, well above where the last ended.
    level = sum(one[1] < other[1] and other[2] - one[2] < 0.6 * after[0].size for one, other in changes)
    rows = len({round(base) for _, _, base in order})
    return bool(changes) and len(changes) <= max(1, rows / 6) and not level


def _out_of_step(left: Sequence[Piece], right: Sequence[Piece]) -> bool:
    """Whether the two sides keep baselines of their own."""
    bases = [{round(piece.base / 2) for piece in side if piece.widget is None} for side in (left, right)]
    fewer, more = sorted(bases, key=len)
    shared = sum(not more.isdisjoint((base - 1, base, base + 1)) for base in fewer)
    return len(fewer) >= 3 and shared < 0.7 * len(fewer)
