"""Upright strips of white between runs: the gaps between columns, of a page or of a table."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.layout.lines import Row, is_drawn_next

_BULLET = re.compile(r"[^\w\s]|\d{1,2}[.)]")


class Gutter(NamedTuple):
    left: float
    right: float
    first: int  # the rows that it runs through
    last: int
    on_left: int  # how many of them have text on that side
    on_right: int


def _gaps(runs: Sequence[TextRun], least: float, *, in_row: bool = False) -> list[tuple[float, float]]:
    """Returns the white around and between runs that come from left to right.

    In a row, not all of it counts.
    """
    gaps, edge, hanging = [], -math.inf, False
    for at, run in enumerate(runs):
        if (
            run.left - edge >= least
            and not (in_row and run.justified)
            and not (hanging and run.left - edge < th.BULLET_GAP * least)
        ):
            gaps.append((edge, run.left))
        hanging = in_row and len(run.text) < 4 and _is_bullet(run, edge) and not _ends_line(runs, at)
        edge = max(edge, run.right)
    return [*gaps, (edge, math.inf)]


def _is_bullet(run: TextRun, edge: float) -> bool:
    """Returns whether a run opens a list's item. A number or a dash after other text ends a line."""
    follows_text = run.justified or run.left - edge < th.BULLET_LEAD * run.size
    return _BULLET.fullmatch(run.text) is not None and not follows_text


def _ends_line(row: Sequence[TextRun], at: int) -> bool:
    """Returns whether a run was drawn with the text on its left, and not with the text on its right."""
    if not 0 < at < len(row) - 1:
        return False
    return is_drawn_next(row[at - 1], row[at]) and not is_drawn_next(row[at], row[at + 1])


def find_gutters(rows: Sequence[Row], em: float) -> list[Gutter]:
    """Returns every gutter with text on both sides, the one with the most beside it first."""
    least = th.NARROWEST_GUTTER * em
    far = math.inf
    found: list[Gutter] = []
    growing: dict[tuple[float, float], tuple[int, int, int]] = {}
    for at, row in enumerate(rows):
        gaps = _gaps(row, least, in_row=True)
        grown: dict[tuple[float, float], tuple[int, int, int]] = {}
        for (left, right), (first, on_left, on_right) in growing.items():
            goes_on = False
            for low, high in gaps:
                if high <= left:
                    continue
                if low >= right:
                    break
                start, end = low if low > left else left, high if high < right else right
                if end - start >= least:
                    goes_on = True
                    if (start, end) not in grown:
                        grown[start, end] = (first, on_left + (low > -far), on_right + (high < far))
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
    """Returns the middle of each gutter that runs through all these rows."""
    runs = sorted((run for row in rows for run in row), key=lambda run: run.left)
    return [(left + right) / 2 for left, right in _gaps(runs, th.NARROWEST_GUTTER * em)[1:-1]]


def between(rows: Sequence[Row], left: float, right: float) -> list[Row]:
    """Returns the part of each row whose runs' middles lie between two cuts. Some may be empty."""
    return [[run for run in row if 2 * left <= run.left + run.right < 2 * right] for row in rows]
