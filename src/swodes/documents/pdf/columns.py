"""Reading order: cut the page at its longest gutter, and each part again, until only lines are left."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from swodes.documents.pdf.grids import is_value, pair_cuts, table_lines
from swodes.documents.pdf.gutters import Gutter, between, cuts_of, find_gutters
from swodes.documents.pdf.lines import (
    Line,
    Row,
    body_size,
    drop,
    joined,
    mark_justified,
    paragraph_drop,
    plain_lines,
    rows_of,
    words_of,
)
from swodes.documents.pdf.pieces import Piece

_DEEPEST = 30  # cuts within cuts; only a map's scattered labels need more
_TRIES = 12
_TALL = 6  # rows
_LABELLED = re.compile(r": |[A-Za-z] [+-]?\dD")
_NARROWEST_COLUMN = 7  # ems, from its left edge to the next column's


def arrange(pieces: Sequence[Piece], cuts: list[float] | None = None, depth: int = 0) -> list[Line]:
    """The pieces as lines in reading order. `cuts` collects where tall columns were parted."""
    cuts = [] if cuts is None else cuts
    rows = rows_of(pieces)
    if len(rows) < 2 or depth > _DEEPEST:
        return plain_lines(rows)
    em = body_size(pieces)
    for row in rows:
        if len(row) > 3:
            mark_justified(row)

    def parts(*groups: Sequence[Row]) -> list[list[Line]]:
        return [arrange(joined(group), cuts, depth + 1) for group in groups]

    for gutter in find_gutters(rows, em)[:_TRIES]:
        first, last = _beside(rows, gutter)
        if first > last:
            continue
        if (cut := _column_cut(rows, gutter, em)) is not None:
            first, last = _column_rows(rows, gutter, cut)
            run = rows[first : last + 1]
            if len(run) >= _TALL:
                cuts.append(cut)
            above, left, right, below = parts(
                rows[:first], between(run, -math.inf, cut), between(run, cut, math.inf), rows[last + 1 :]
            )
            return _stacked(above, left + right, below)
        if _is_table(rows[first : last + 1], gutter, em):
            last = _table_end(rows, first, last, gutter)
            above, below = parts(rows[:first], rows[last + 1 :])
            return _stacked(above, table_lines(rows[first : last + 1], em), below)
    return plain_lines(rows)


def _stacked(*parts: list[Line]) -> list[Line]:
    lines: list[Line] = []
    for part in parts:
        if lines and part:
            ends = lines[-1].pieces, part[0].pieces
            part[0].parted = not 0 < drop(*ends) < 1.6
        lines += part
    return lines


def _beside(rows: Sequence[Row], gutter: Gutter) -> tuple[int, int]:
    """The first and last row of the stretch where there is text on both sides."""
    run = range(gutter.first, gutter.last + 1)
    left = [at for at in run if rows[at][0].left < gutter.left]
    right = [at for at in run if rows[at][-1].right > gutter.right]
    if not left or not right:
        return 1, 0
    first, last = max(left[0], right[0]), min(left[-1], right[-1])
    # One column may start a part of a line above the other's only line.
    return (last, first) if first == last + 1 and drop(rows[last], rows[first]) < 1 else (first, last)


def _column_cut(rows: Sequence[Row], gutter: Gutter, em: float) -> float | None:
    """Where to part two columns of text, if that is what this gutter runs between, and not a table's."""
    run = rows[gutter.first : gutter.last + 1]
    cuts = cuts_of(run, em)
    strips = [between(run, left, right) for left, right in pairwise((-math.inf, *cuts, math.inf))]
    if pairs := pair_cuts(strips):
        return cuts[pairs[0]]
    strips = [[cell for cell in strip if cell] for strip in strips]
    edges = [min(cell[0].left for cell in strip) for strip in strips]
    wordy = [_is_wordy(strip) for strip in strips]
    for at, cut in enumerate(cuts):
        left, right = joined(between(run, -math.inf, cut)), joined(between(run, cut, math.inf))
        if edges[at + 1] - edges[0] < _NARROWEST_COLUMN * em or _share(strips[at + 1], is_value) > 0.6:
            if all(wordy[at : at + 2]) and _drawn_apart(left, right) and not left[0].scanned:
                return cut
            continue
        if _drawn_apart(left, right) and (wordy[at + 1] or not left[0].scanned):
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
    return _share(cells, lambda words: " " in words and not is_value(words)) >= 0.5


def _length(cell: Row) -> float:
    """Of its longest stretch of unbroken text."""
    longest, start = 0.0, cell[0].left
    for piece in cell:
        start = start if piece.justified else piece.left
        longest = max(longest, piece.right - start)
    return longest


def _is_prose(cells: Sequence[Row], em: float) -> bool:
    return len(cells) >= 6 and sum(_length(cell) > 11 * em for cell in cells) > len(cells) / 2


def _like_columns(strips: Sequence[Sequence[Row]], edges: Sequence[float], em: float) -> bool:
    """A page's columns hold stat blocks or lines that fill them, and the last is not much the widest."""
    widths = [right - left for left, right in pairwise(edges)]
    for strip, width in zip(strips, widths, strict=False):
        full = sum(_length(cell) > min(0.7 * width, 13 * em) for cell in strip) / len(strip)
        if _share(strip, _LABELLED.search) <= 0.3 and (width < 11 * em or full < 0.4):
            return False
    return len(strips) <= 4 and max(cell[-1].right for cell in strips[-1]) - edges[-1] < 1.3 * max(widths)


def _drawn_apart(before: Sequence[Piece], after: Sequence[Piece]) -> bool:
    """Whether two groups were drawn each in a few long goes, not turn about as a table's cells are."""
    if any(piece.widget is not None for piece in (*before, *after)):
        return False
    order = sorted(
        (piece.glyphs[0], side, piece.base) for side, pieces in enumerate((before, after)) for piece in pieces
    )
    changes = [(one, other) for one, other in pairwise(order) if one[1] != other[1]]
    # A table's next cell starts level with the last. A column starts afresh, well above where the last ended.
    level = sum(one[1] < other[1] and other[2] - one[2] < 1 for one, other in changes)
    rows = len({round(base) for _, _, base in order})
    return bool(changes) and len(changes) <= max(1, rows / 6) and not level


def _out_of_step(left: Sequence[Piece], right: Sequence[Piece]) -> bool:
    """Whether the two sides keep baselines of their own."""
    bases = [{round(piece.base / 2) for piece in side if piece.widget is None} for side in (left, right)]
    fewer, more = sorted(bases, key=len)
    shared = sum(not more.isdisjoint((base - 1, base, base + 1)) for base in fewer)
    return len(fewer) >= 3 and shared < 0.7 * len(fewer)


def _column_rows(rows: Sequence[Row], gutter: Gutter, cut: float) -> tuple[int, int]:
    """The first and last row of the columns, less any heading that only happens to miss the gutter."""
    first, last = gutter.first, gutter.last
    wide = 1.3 * paragraph_drop(rows[first : last + 1])
    breaks = [at for at in range(first + 1, last + 1) if drop(rows[at - 1], rows[at]) > wide]
    for at in breaks:
        above, below = rows[first:at], rows[at : last + 1]
        left, right = joined(between(above, -math.inf, cut)), joined(between(above, cut, math.inf))
        rest = joined(between(below, -math.inf, cut))
        if not (left and right and rest):
            continue
        # Both columns were finished before what lies below was begun.
        finished = max(piece.glyphs[0] for piece in left + right) < min(piece.glyphs[0] for piece in rest)
        heads_more = last + 1 < len(rows) and len(below) <= 3 and len(rest) == len(joined(below))
        if (finished and _drawn_apart(left, right)) or heads_more:
            return first, at - 1
    return first, last


def _is_table(rows: Sequence[Row], gutter: Gutter, em: float) -> bool:
    """Two or three spaces of justified text may lie one above another, but then they are narrow."""
    split = [row for row in rows if row[0].left < gutter.left and row[-1].right > gutter.right]
    if len(split) < 2:
        return False
    if len(split) >= 4 or any(piece.widget is not None for piece in joined(split)):
        return True
    ends = [row[-1].right for row in split]
    justified = max(ends) - min(ends) < 0.2 * em and not any(is_value(row[-1].text) for row in split)
    return not justified and gutter.right - gutter.left > 0.9 * em


def _table_end(rows: Sequence[Row], first: int, last: int, gutter: Gutter) -> int:
    """The last row of the first table in a stretch, which may hold several under headings of their own."""
    wide = 1.2 * paragraph_drop(rows[first : last + 1])
    for at in range(first + 2, last + 1):
        titled = len(rows[at]) == 1 and drop(rows[at - 1], rows[at]) > 1.25 * drop(rows[at - 2], rows[at - 1])
        if titled or drop(rows[at - 1], rows[at]) > wide:
            heading = joined(rows[at : at + 1 + titled])
            if not any(is_value(piece.text) for piece in heading):
                return at - 1
    # The last row's cells may wrap.
    while last < gutter.last and rows[last + 1][0].left > gutter.left and drop(*rows[last : last + 2]) < 1.6:
        last += 1
    return last
