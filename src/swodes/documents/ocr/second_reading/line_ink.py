"""The ink of one line of a layer: where its letters really stand, and cuttings of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pikepdf import Matrix
from PIL import Image

from swodes.documents.ocr.strips import Strip, ink_of, inked_columns, letter_rows
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.geometry import turn
from swodes.documents.pdf.write.fonts import standard_widths
from swodes.text.structure import Span

# Distances are in ems.
_MIDDLE = 0.3  # from the baseline up to the middle of the small letters
_HEIGHT = 2.2  # of the picture of a line, which leaves room for a misplaced baseline
_OVERHANG = 2.5  # of that picture past each end of the layer's line
_MEASURED_HEIGHT = 1.3  # of the part in which the baseline is looked for
_LETTER_GAP = 0.24  # ink that is nearer than this belongs to the same word
_SMALLEST, _LARGEST = 0.55, 1.4  # times the size that the layer states
_USUAL_WIDTH = 0.55  # of a character


class PagePicture(NamedTuple):
    picture: Image.Image
    to_picture: Matrix  # from the page

    def point(self, angle: int, along: float, across: float) -> complex:
        """Returns the pixel, as x + yj, of a point in the frame of text at this angle."""
        return complex(*(turn(angle) @ self.to_picture).transform((along, across)))


def type_size(run: TextRun) -> float:
    """Returns the size of a run's type by the width of its words, since the size in a layer is rough."""
    widths = standard_widths("Helvetica")
    printed = [at for at, letter in enumerate(run.text) if letter != " "]
    ems = sum(widths.get(ord(run.text[at])) or _USUAL_WIDTH for at in printed)
    size = sum(run.rights[at] - run.lefts[at] for at in printed) / ems
    return min(max(size, _SMALLEST * run.size), _LARGEST * run.size)


class LineInk:
    """A run's part of the page, turned level. Distances are in pixels, unless they are `along` the run."""

    def __init__(self, page: PagePicture, run: TextRun, words: Sequence[Span], size: float) -> None:
        self._start, end = run.lefts[0] - _OVERHANG * size, run.rights[-1] + _OVERHANG * size
        first, last = (
            page.point(run.angle, at, run.base_at(at) + _MIDDLE * size) for at in (self._start, end)
        )
        self._scale = abs(last - first) / (end - self._start)
        self.em = size * self._scale
        strip = Strip(
            (first + last) / 2, (last - first) / abs(last - first), abs(last - first), _HEIGHT * self.em
        )
        self._picture = strip.cut_from(page.picture, Image.Resampling.BILINEAR)
        self.boxes = [
            (self._column(run.lefts[low]), self._column(run.rights[high - 1])) for low, high in words
        ]
        margin = round((_HEIGHT - _MEASURED_HEIGHT) / 2 * self.em)
        ink = ink_of(self._picture.crop((0, margin, self._picture.width, self._picture.height - margin)))
        top, base = letter_rows(ink[:, max(0, round(self.boxes[0][0])) : round(self.boxes[-1][1]) + 1])
        self.inked = inked_columns(ink[top:base])
        self._base = margin + base

    def _column(self, along: float) -> float:
        return (along - self._start) * self._scale

    def along(self, column: float) -> float:
        return self._start + column / self._scale

    def room(self, first: int, last: int) -> tuple[float, float]:
        """Returns the columns between which some words lie clear of the other words of the layer."""
        low = self.boxes[first - 1][1] if first else 0
        high = self.boxes[last + 1][0] if last + 1 < len(self.boxes) else len(self.inked)
        return min(low, self.boxes[first][0]), max(high, self.boxes[last][1])

    def sides(self, first: int, last: int) -> tuple[float, float]:
        """Returns the columns of some words' ink, which may reach past their boxes, as a lost `+1` does."""
        low, high = self.room(first, last)
        left, right = self.boxes[first][0], self.boxes[last][1]
        marks = np.flatnonzero(self.inked)
        for mark in reversed(marks[(marks > low + 1) & (marks < left)].tolist()):
            left = mark if left - mark <= _LETTER_GAP * self.em + 1 else left
        for mark in marks[(marks >= right - 1) & (marks < high - 2)].tolist():
            right = max(right, mark + 1) if mark - right <= _LETTER_GAP * self.em else right
        return left, max(right, left + 1)

    def cutting(self, left: int, right: int, height: float) -> Image.Image:
        """Returns the picture between two columns, so many ems high."""
        top = round(self._base - (_MIDDLE + height / 2) * self.em)
        bottom = min(self._picture.height, top + max(2, round(height * self.em)))
        return self._picture.crop((left, max(0, top), max(right, left + 1), bottom))
