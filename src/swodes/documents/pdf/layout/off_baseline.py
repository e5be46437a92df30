"""Drop capitals and raised marks, which belong to a line whose baseline they do not share."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.layout.lines import by_angle

_CAPITAL = re.compile(r"[\"“‘'«]?[^\W\d_]")
_WORDS_OF_ONE_LETTER = "AIO"
_BASE = attrgetter("base")


def move_to_their_lines(runs: Sequence[TextRun]) -> None:
    """Gives each drop capital and raised mark the baseline of the line that it is read with."""
    for alike in by_angle([run for run in runs if not run.scanned and run.widget is None]):
        _move(alike)


def _move(typed: Sequence[TextRun]) -> None:
    short = [run for run in typed if len(run.text) <= th.LONGEST_MARK]
    ordered = sorted(typed, key=_BASE) if short else []
    moves = [
        (run, line) for run in short if (line := _line_of_mark(run, ordered) or _first_line(run, ordered))
    ]
    for run, line in moves:
        run.lift += line.base - run.base
        run.base = line.base


def _between(ordered: Sequence[TextRun], low: float, high: float) -> Sequence[TextRun]:
    return ordered[bisect_left(ordered, low, key=_BASE) : bisect_right(ordered, high, key=_BASE)]


def _line_of_mark(mark: TextRun, ordered: Sequence[TextRun]) -> TextRun | None:
    """Returns the run that a small raised one touches, and flags it as a note mark if it follows that run."""
    beside = [
        run
        for run in _between(ordered, mark.base - mark.size, mark.base)
        if run.size > th.RAISED_MARK_RATIO * mark.size
        and mark.base - run.base > th.BASELINE_SHIFT * run.size
        and max(mark.left - run.right, run.left - mark.right) < th.MARK_GAP * run.size
    ]
    line = min(beside, key=attrgetter("left"), default=None)
    if line and line.left < mark.left and mark.text[0].isdigit():
        mark.is_note_mark = True
    return line


def _first_line(capital: TextRun, ordered: Sequence[TextRun]) -> TextRun | None:
    """Returns the top one of the lines beside a drop capital, and takes away the indent of the others."""
    if not (_CAPITAL.fullmatch(capital.text) and capital.text.isupper()):
        return None
    foot = capital.base
    beside = [
        run
        for run in _between(
            ordered, foot - th.DROP_CAP_DESCENT * capital.size, foot + th.ASCENT * capital.size
        )
        if capital.size > th.DROP_CAP_RATIO * run.size
        and -th.DROP_CAP_GAP < (run.lefts[0] - capital.right) / run.size < th.DROP_CAP_GAP
    ]
    if not beside or beside[-1].base < foot - th.BASELINE_SHIFT * beside[-1].size:
        return None
    *others, first = beside
    opening = first.text.partition(" ")[0]
    ends_a_word = opening[0].islower() or opening.isupper() or opening[0] in "'’"
    may_be_word = capital.text[-1] in _WORDS_OF_ONE_LETTER
    if not (ends_a_word or (may_be_word and others)):
        return None
    capital.opens_word = ends_a_word and not (may_be_word and _is_spaced(first, others))
    for run in others:
        run.inset = run.left - capital.left
        run.reset_layout()
    return first


def _is_spaced(first: TextRun, others: Sequence[TextRun]) -> bool:
    """Returns whether a space sets the first line further from its capital than the other lines."""
    return bool(others) and first.lefts[0] - others[-1].lefts[0] > th.SPACE_GAP * first.size
