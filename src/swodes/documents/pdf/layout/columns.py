"""Reading order: cut the page at its longest gutter, and each part again, until only lines are left."""

import math
from collections.abc import Sequence

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.layout.column_or_table import column_cut, drawn_apart
from swodes.documents.pdf.layout.gutters import Gutter, between, find_gutters
from swodes.documents.pdf.layout.lines import (
    Line,
    Row,
    body_size,
    drop,
    is_stretched,
    joined,
    mark_justified,
    paragraph_drop,
    plain_lines,
    rows_of,
)
from swodes.documents.pdf.layout.tables import crowded_header, ends_with_wrapped_cell, is_value, table_lines


def arrange(runs: Sequence[TextRun], cuts: list[float] | None = None, depth: int = 0) -> list[Line]:
    """Returns the runs as lines in reading order. `cuts` collects where tall columns were parted."""
    cuts = [] if cuts is None else cuts
    rows = rows_of(runs)
    if len(rows) < 2 or depth > th.DEEPEST_CUTS:
        return plain_lines(rows)
    em = body_size(runs)
    for row in rows:
        if len(row) > 3:
            mark_justified(row)

    def parts(*groups: Sequence[Row]) -> list[list[Line]]:
        return [arrange(joined(group), cuts, depth + 1) for group in groups]

    for gutter in find_gutters(rows, em)[: th.GUTTERS_TRIED]:
        first, last = _rows_beside(rows, gutter)
        if first > last or _is_in_paragraph(rows, gutter):
            continue
        if (cut := column_cut(rows, gutter, em)) is not None:
            first, last = _column_rows(rows, gutter, cut)
            stretch = rows[first : last + 1]
            if len(stretch) >= th.TALL_COLUMN_ROWS:
                cuts.append(cut)
            above, left, right, below = parts(
                rows[:first],
                between(stretch, -math.inf, cut),
                between(stretch, cut, math.inf),
                rows[last + 1 :],
            )
            return _stack(above, left + right, below)
        if _is_table(rows[first : last + 1], gutter, em):
            first, last = _table_start(rows, first), _table_end(rows, first, last, gutter)
            if first and (header := crowded_header(rows[first - 1], rows[first : last + 1], em)):
                first -= 1
                rows[first] = header
            above, below = parts(rows[:first], rows[last + 1 :])
            return _stack(above, table_lines(rows[first : last + 1], em), below)
    return plain_lines(rows)


def _stack(*parts: list[Line]) -> list[Line]:
    lines: list[Line] = []
    for part in parts:
        if lines and part:
            ends = lines[-1].runs, part[0].runs
            part[0].parted = not 0 < drop(*ends) < th.LINE_DROP
        lines += part
    return lines


def _rows_beside(rows: Sequence[Row], gutter: Gutter) -> tuple[int, int]:
    """Returns the first and last row of the stretch where there is text on both sides."""
    stretch = range(gutter.first, gutter.last + 1)
    left = [at for at in stretch if rows[at][0].left < gutter.left]
    right = [at for at in stretch if rows[at][-1].right > gutter.right]
    if not left or not right:
        return 1, 0
    first, last = max(left[0], right[0]), min(left[-1], right[-1])
    # One column may start a part of a line above the other's only line.
    return (last, first) if first == last + 1 and drop(rows[last], rows[first]) < 1 else (first, last)


def _split_rows(rows: Sequence[Row], gutter: Gutter) -> list[Row]:
    return [row for row in rows if row[0].left < gutter.left and row[-1].right > gutter.right]


def _is_in_paragraph(rows: Sequence[Row], gutter: Gutter) -> bool:
    """Returns whether a gutter is only the wide spaces of justified lines, one above another."""
    split = _split_rows(rows[gutter.first : gutter.last + 1], gutter)
    if not split or gutter.last + 1 - gutter.first == len(rows):
        return False
    left, right = min(row[0].left for row in rows), max(row[-1].right for row in rows)
    return all(is_stretched(row, left, right) for row in split)


def _column_rows(rows: Sequence[Row], gutter: Gutter, cut: float) -> tuple[int, int]:
    """Returns the first and last row of the columns, less any heading that only happens to miss
    the gutter.
    """
    first, last = gutter.first, gutter.last
    wide = th.SECTION_RATIO * paragraph_drop(rows[first : last + 1])
    breaks = [at for at in range(first + 1, last + 1) if drop(rows[at - 1], rows[at]) > wide]
    for at in breaks:
        above, below = rows[first:at], rows[at : last + 1]
        left, right = joined(between(above, -math.inf, cut)), joined(between(above, cut, math.inf))
        rest = joined(between(below, -math.inf, cut))
        if not (left and right and rest):
            continue
        # Both columns were finished before what lies below was begun.
        finished = max(run.glyphs[0] for run in left + right) < min(run.glyphs[0] for run in rest)
        heads_more = (
            last + 1 < len(rows) and len(below) <= th.HEADING_ROWS and len(rest) == len(joined(below))
        )
        if (finished and drawn_apart(left, right)) or heads_more:
            return first, at - 1
    return first, last


def _is_table(rows: Sequence[Row], gutter: Gutter, em: float) -> bool:
    """Returns whether a gutter is a table's, and not a few spaces of justified text one above another."""
    split = _split_rows(rows, gutter)
    if len(split) < 2:
        return False
    if len(split) >= th.SURE_TABLE_ROWS or any(run.widget is not None for run in joined(split)):
        return True
    ends = [row[-1].right for row in split]
    justified = max(ends) - min(ends) < th.FLUSH_SPREAD * em and not any(
        is_value(row[-1].text) for row in split
    )
    return not justified and gutter.right - gutter.left > th.SHORT_TABLE_GUTTER * em


def _table_start(rows: Sequence[Row], first: int) -> int:
    """Returns a table's first row, taking in a two-line header's upper line, as the Fire of Fire Control."""
    if first and drop(rows[first - 1], rows[first]) < th.LINE_DROP:
        above, row = rows[first - 1], rows[first]
        middles = [(run.left + run.right) / 2 for run in row]
        # Each of its words is over a later column than the first, and over only one.
        if all(
            run.left > row[0].right and sum(run.left < at < run.right for at in middles) < 2 for run in above
        ):
            return first - 1
    return first


def _table_end(rows: Sequence[Row], first: int, last: int, gutter: Gutter) -> int:
    """Returns the last row of the first table in a stretch, which may hold several under headings of their
    own.
    """
    wide = th.TABLE_BREAK_RATIO * paragraph_drop(rows[first : last + 1])
    for at in range(first + 2, last + 1):
        if drop(rows[at - 1], rows[at]) > 2 * wide:
            return at - 1
        titled = len(rows[at]) == 1 and drop(rows[at - 1], rows[at]) > th.TABLE_TITLE_RATIO * drop(
            rows[at - 2], rows[at - 1]
        )
        if titled or drop(rows[at - 1], rows[at]) > wide:
            heading = joined(rows[at : at + 1 + titled])
            wraps = any(run.text[0].islower() for run in joined(rows[at + 1 : at + 2]))
            if not any(is_value(run.text) for run in heading) and (titled or not wraps):
                return at - 1
    # The last row's cells may wrap.
    if last < gutter.last and ends_with_wrapped_cell(rows[first : last + 1], rows[last + 1]):
        last += 1
    while (
        last < gutter.last
        and rows[last + 1][0].left > gutter.left
        and drop(*rows[last : last + 2]) < th.LINE_DROP
    ):
        last += 1
    return last
