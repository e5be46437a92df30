"""The book's text in reading order, and the way back from any character to its place on a page."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.layers import Change
from swodes.documents.pdf.extract.text_run import TextRun, character_at
from swodes.documents.pdf.geometry import Box, turn
from swodes.documents.pdf.layout.lines import Line, Row
from swodes.documents.pdf.layout.tables import is_value
from swodes.reading.findings import Place
from swodes.reading.rereadings import Rereading
from swodes.text.structure import Span


class RunPart(NamedTuple):
    """Some characters of one run."""

    page: int  # from 0
    run: TextRun
    start: int
    end: int
    offset: int  # of `start` in the text

    @property
    def box(self) -> Box:
        """Its box on the page."""
        return self.run.box(self.start, self.end).moved(turn(self.run.angle))


class PlacedLine(NamedTuple):
    """A line with its offsets in the text, less its indent and its line break."""

    page: int  # from 0
    line: Line
    start: int
    end: int


class Transcript:
    def __init__(self, pages: Sequence[Sequence[Line]]) -> None:
        self._chunks: list[str] = []
        self._length = 0
        self._starts: list[int] = []
        self._runs: list[tuple[int, TextRun]] = []
        self.scanned: list[Span] = []
        self.lines: list[PlacedLine] = []
        self.tables: list[list[list[Span]]] = []  # the span of each cell of each row
        starts = []
        columns = 0  # of the table that has just ended
        for page, lines in enumerate(pages):
            starts.append(self._length)
            for table, group in groupby(lines, key=lambda line: line.table):
                first, *rest = group
                rows = [self._add_line(page, line) for line in (first, *rest)]
                # A table may run on in the next column or page without its headers.
                if len(first.cells) == columns and any(is_value(run.text) for run in first.runs):
                    self.tables[-1] += rows
                elif table is not None:
                    self.tables.append(rows)
                columns = 0 if table is None else len(first.cells)
        self.text = "".join(self._chunks)
        self._chunks.clear()
        self.page_spans: list[Span] = list(pairwise([*starts, self._length]))

    def _add(self, text: str) -> None:
        self._chunks.append(text)
        self._length += len(text)

    def _add_line(self, page: int, line: Line) -> list[Span]:
        self._add("\n" * (line.parted and self._length > 0) + " " * line.indent)
        spans = []
        for at, cell in enumerate(line.cells):
            self._add("\t" * (at > 0))
            start = self._length
            self._add_cell(page, cell)
            spans.append((start, self._length))
        self.lines.append(PlacedLine(page, line, spans[0][0], self._length))
        self._add("\n")
        return spans

    def _add_cell(self, page: int, cell: Row) -> None:
        for at, run in enumerate(cell):
            self._add(_spacing(cell[at - 1], run) if at else "")
            if run.scanned:
                goes_on = self._runs and self._runs[-1][1].scanned
                start = self.scanned.pop()[0] if goes_on else self._length
                self.scanned.append((start, self._length + len(run.text)))
            self._starts.append(self._length)
            self._runs.append((page, run))
            self._add(run.text)

    def runs(self) -> Iterator[tuple[int, TextRun]]:
        """Yields each run, with its offset."""
        return ((start, run) for start, (_, run) in zip(self._starts, self._runs, strict=True))

    def parts(self, start: int, end: int) -> Iterator[RunPart]:
        """Yields what is printed of a stretch of the text."""
        for at in range(max(0, bisect_right(self._starts, start) - 1), len(self._starts)):
            offset, (page, run) = self._starts[at], self._runs[at]
            if offset >= end:
                return
            low, high = max(0, start - offset), min(len(run.text), end - offset)
            if low < high:
                yield RunPart(page, run, low, high, offset + low)

    def place(self, offset: int) -> Place:
        if not self._runs:
            return Place("1", page=1)
        at = max(0, bisect_right(self._starts, offset) - 1)
        page, run = self._runs[at]
        index = min(max(0, offset - self._starts[at]), len(run.text) - 1)
        return Place(run.place_key(page + 1, index), page=page + 1)

    def rereadings(self) -> list[Rereading]:
        """Returns the words of a scan whose ink was read again."""
        found = []
        for offset, run in self.runs():
            for _, alike in groupby(run.readings, key=id):
                word, *rest = alike
                if word:
                    found.append(Rereading(offset, offset + 1 + len(rest), word))
                offset += 1 + len(rest)
        return found


def _spacing(before: TextRun, after: TextRun) -> str:
    if after.is_note_mark:
        return "^"  # or its number would join the code before it
    if before.opens_word:
        return ""
    if before.text[-1] == "-" and before.base - after.base > th.WRAPPED_DROP * after.size:
        return "\n"  # in a table's cell; the reader joins a word that is broken at a line's end
    gap = (after.left - before.right) / min(before.size, after.size)
    level = abs(after.base - before.base) < th.BASELINE_SHIFT * max(before.size, after.size)
    touching = (
        -th.TOUCHING_OVERLAP < gap < th.TOUCHING_GAP
        and (level or after.text[0].isalpha())
        and not after.scanned
    )
    dropped = before.size > th.DROP_CAP_RATIO * after.size  # a drop capital that is a word by itself
    return "" if touching and not dropped and after.widget is None else " "


def lines_of(transcript: Transcript, start: int, end: int) -> list[list[RunPart]]:
    """Returns what is printed of a stretch of the text, a line at a time."""
    lines: list[list[RunPart]] = []
    for part in transcript.parts(start, end):
        if lines and _adjoins(lines[-1][-1], part):
            lines[-1].append(part)
        else:
            lines.append([part])
    return lines


def _adjoins(before: RunPart, after: RunPart) -> bool:
    one, other = before.run, after.run
    same = (before.page, one.angle, one.widget, one.scanned) == (
        after.page,
        other.angle,
        other.widget,
        other.scanned,
    )
    return (
        same
        and abs(one.base - other.base) < th.LEVEL_SPREAD * one.size
        and -th.PATCH_OVERLAP < (other.left - one.right) / one.size < th.PATCH_GAP
    )


def as_converted(lines: list[Line], changes: Sequence[Change]) -> list[Line]:
    """Returns the lines as the layer shows them."""
    if not changes:
        return lines
    runs = [run for line in lines for run in line.runs]
    # A record may have two changes at one place, the first of them for text under a pasted correction.
    for along, across, count, text in reversed({change[:2]: change for change in changes}.values()):
        if found := character_at(runs, along, across):
            run, start = found
            end = min(len(run.text), start + max(1, count))
            run.respell(start, end, text, (run.lefts[start], run.rights[end - 1]))
    for line in lines:
        line.cells = [[run for run in cell if run.text] for cell in line.cells]
    return lines
