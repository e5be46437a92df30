"""Whether a gutter parts columns of text, which are read down, or a table's, which are read across."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.layout.gutters import Gutter, between, cuts_of
from swodes.documents.pdf.layout.lines import (
    Row,
    joined,
    words_of,
)
from swodes.documents.pdf.layout.tables import is_value, pair_cuts

_LABELLED = re.compile(r": |[A-Za-z] [+-]?\dD")


def column_cut(rows: Sequence[Row], gutter: Gutter, em: float) -> float | None:
    """Returns where to part two columns of text, if that is what this gutter runs between, and not a
    table's.
    """
    stretch = rows[gutter.first : gutter.last + 1]
    cuts = cuts_of(stretch, em)
    strips = [between(stretch, left, right) for left, right in pairwise((-math.inf, *cuts, math.inf))]
    if pairs := pair_cuts(strips):
        return cuts[pairs[0]]
    if _is_grid(strips):
        return None
    strips = [[cell for cell in strip if cell] for strip in strips]
    edges = [min(cell[0].left for cell in strip) for strip in strips]
    if cuts and _like_a_page(strips, edges, len(stretch), em):
        return cuts[0]
    wordy = [_is_wordy(strip) for strip in strips]
    for at, cut in enumerate(cuts):
        left, right = joined(between(stretch, -math.inf, cut)), joined(between(stretch, cut, math.inf))
        if (
            edges[at + 1] - edges[0] < th.NARROWEST_COLUMN * em
            or _share(strips[at + 1], is_value) > th.VALUE_SHARE
        ):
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


def _is_grid(strips: Sequence[Sequence[Row]]) -> bool:
    """Returns whether every row has a short cell in every column, and many are values."""
    cells = [cell for strip in strips for cell in strip]
    if len(strips[0]) < th.GRID_ROWS or not all(cells):
        return False
    headers = [words_of(strip[0]) for strip in strips]
    return (
        len(set(headers)) == len(headers)  # or they are two tables side by side
        and not _share(cells, lambda words: words.count(" ") >= th.GRID_CELL_WORDS or _LABELLED.search(words))
        and _share(cells, is_value) > th.GRID_VALUE_SHARE
    )


def _share(cells: Sequence[Row], test: Callable[[str], object]) -> float:
    return sum(bool(test(words_of(cell))) for cell in cells) / len(cells)


def _is_wordy(cells: Sequence[Row]) -> bool:
    whole = [cell for cell in cells if not any(map(_is_tab, cell, cell[1:]))]
    return sum(" " in words and not is_value(words) for words in map(words_of, whole)) >= len(cells) / 2


def _is_tab(before: TextRun, after: TextRun) -> bool:
    return (
        after.left - before.right > th.TAB_GAP * after.size and not after.justified and before.text[-1] != ":"
    )


def _length(cell: Row) -> float:
    """Returns the width of a cell's longest stretch of unbroken text."""
    longest, start = 0.0, cell[0].left
    for run in cell:
        start = start if run.justified else run.left
        longest = max(longest, run.right - start)
    return longest


def _is_prose(cells: Sequence[Row], em: float) -> bool:
    return (
        len(cells) >= th.PROSE_ROWS
        and sum(_length(cell) > th.PROSE_WIDTH * em for cell in cells) > len(cells) / 2
    )


def _like_a_page(strips: Sequence[Sequence[Row]], edges: Sequence[float], rows: int, em: float) -> bool:
    """Returns whether they are tall columns of one width, with some lines that wrap."""
    widths = [right - left for left, right in pairwise(edges)]
    width = max(widths)
    if (
        rows < th.PAGE_COLUMN_ROWS
        or len(strips) > th.MOST_COLUMNS
        or min(widths) < max(th.PROSE_WIDTH * em, th.EQUAL_WIDTH_SHARE * width)
        or len(strips[0]) < th.FIRST_COLUMN_SHARE * rows
    ):
        return False
    longest = [max(map(_length, strip)) for strip in strips]
    wraps = any(_share(strip, lambda words: words[0].islower()) > th.WRAPPED_SHARE for strip in strips)
    return (
        wraps
        and min(longest[:-1]) > th.LONGEST_LINE_SHARE * width
        and th.LAST_COLUMN_LEAST * width < longest[-1] < th.LAST_COLUMN_MOST * width
    )


def _like_columns(strips: Sequence[Sequence[Row]], edges: Sequence[float], em: float) -> bool:
    """Returns whether stat blocks or full lines fill the columns, and the last is not much the widest."""
    widths = [right - left for left, right in pairwise(edges)]
    for strip, width in zip(strips, widths, strict=False):
        full = sum(
            _length(cell) > min(th.FULL_LINE_SHARE * width, th.FULL_LINE_WIDTH * em) for cell in strip
        ) / len(strip)
        if _share(strip, _LABELLED.search) <= th.LABELLED_SHARE and (
            width < th.PROSE_WIDTH * em or full < th.FULL_LINES_SHARE
        ):
            return False
    return len(strips) <= th.MOST_COLUMNS and max(cell[-1].right for cell in strips[-1]) - edges[
        -1
    ] < th.LAST_COLUMN_RATIO * max(widths)


def drawn_apart(before: Sequence[TextRun], after: Sequence[TextRun]) -> bool:
    """Returns whether two groups were drawn each in a few long goes, not turn about as a table's
    cells are.
    """
    if any(run.widget is not None for run in (*before, *after)):
        return False
    order = sorted(
        (run.glyphs[0], side, run.base) for side, runs in enumerate((before, after)) for run in runs
    )
    changes = [(one, other) for one, other in pairwise(order) if one[1] != other[1]]
    # A table's next cell starts level with the last. A column starts afresh, well above where the last ended.
    level = sum(
        one[1] < other[1] and other[2] - one[2] < th.LEVEL_SPREAD * after[0].size for one, other in changes
    )
    rows = len({round(base) for _, _, base in order})
    return bool(changes) and len(changes) <= max(1, rows / th.ROWS_TO_A_SWITCH) and not level


def _out_of_step(left: Sequence[TextRun], right: Sequence[TextRun]) -> bool:
    """Returns whether the two sides keep baselines of their own."""
    bases = [{round(run.base / 2) for run in side if run.widget is None} for side in (left, right)]
    fewer, more = sorted(bases, key=len)
    shared = sum(not more.isdisjoint((base - 1, base, base + 1)) for base in fewer)
    return len(fewer) >= th.OUT_OF_STEP_ROWS and shared < th.IN_STEP_SHARE * len(fewer)
