"""A scanned page's layer as lines of words. A layer's boxes are rough, so one line is often several runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from swodes.documents.ocr.second_reading.wanted import words_of
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.geometry import Box
from swodes.documents.pdf.layout.lines import body_size
from swodes.documents.pdf.write.fonts import standard_widths

# Distances are in ems.
_WIDEST_GAP = 2  # between two runs of one line
_LEVEL = 0.3  # between their baselines
_SMALLEST, _LARGEST = 0.55, 1.4  # a line's type, beside the size that the layer states
_SMALLEST_STATED, _LARGEST_STATED = 0.4, 5  # times the body's size; any other is OCR's mistake
_USUAL_WIDTH = 0.55  # of a character
_ASCENT, _DESCENT = 0.8, 0.25


class LayerWord(NamedTuple):
    run: TextRun
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.run.text[self.start : self.end]


@dataclass(frozen=True, eq=False)
class LayerLine:
    """Its distances are those of its runs, which all have one angle."""

    runs: list[TextRun]
    body_size: float  # that the layer states for most of the page

    @cached_property
    def words(self) -> list[LayerWord]:
        return [LayerWord(run, *span) for run in self.runs for span in words_of(run.text)]

    @cached_property
    def boxes(self) -> list[tuple[float, float]]:
        """Each word's left and right. A box that takes in the next word too ends where that one starts."""
        boxes = [
            (run.lefts[start], max(run.lefts[start], run.rights[end - 1])) for run, start, end in self.words
        ]
        clipped = [
            (left, following if left < following < right else right)
            for (left, right), (following, _) in pairwise(boxes)
        ]
        return [*clipped, boxes[-1]]

    @cached_property
    def size(self) -> float:
        """The size of its type by the width of its words, since the size that a layer states is rough."""
        stated = self.runs[0].size
        if not _SMALLEST_STATED < stated / self.body_size < _LARGEST_STATED:
            stated = self.body_size
        ems = sum(ems_of(word.text) for word in self.words)
        size = sum(right - left for left, right in self.boxes) / ems
        return min(max(size, _SMALLEST * stated), _LARGEST * stated)

    @property
    def text(self) -> str:
        return " ".join(run.text for run in self.runs)

    @property
    def angle(self) -> int:
        return self.runs[0].angle

    @property
    def left(self) -> float:
        return min(left for left, _ in self.boxes)

    @property
    def right(self) -> float:
        return max(right for _, right in self.boxes)

    def base_at(self, along: float) -> float:
        run = next((run for run in reversed(self.runs) if run.lefts[0] <= along), self.runs[0])
        return run.base_at(along)

    def box(self, left: float, right: float) -> Box:
        """Returns the box of a stretch of it, at the height of that stretch's left end."""
        base = self.base_at(left)
        return Box(left, base - _DESCENT * self.size, right, base + _ASCENT * self.size)


def ems_of(text: str) -> float:
    """Returns about how wide a text is printed."""
    widths = standard_widths("Helvetica")
    return sum(widths.get(ord(letter)) or _USUAL_WIDTH for letter in text)


def layer_lines(runs: Sequence[TextRun]) -> list[LayerLine]:
    """Returns the lines in the order drawn."""
    lines: list[list[TextRun]] = []
    for run in runs:
        if lines and _goes_on(lines[-1][-1], run):
            lines[-1].append(run)
        elif run.text.strip():
            lines.append([run])
    size = body_size(runs) or 1
    return [LayerLine(line, size) for line in lines]


def _goes_on(before: TextRun, run: TextRun) -> bool:
    left = run.lefts[0]
    return (
        (run.angle, run.scanned) == (before.angle, before.scanned)
        and before.lefts[0] < left < before.rights[-1] + _WIDEST_GAP * before.size
        and abs(before.base_at(left) - run.base_at(left)) < _LEVEL * before.size
    )
