"""The ink of one line of a layer: where its letters really stand, and cuttings of it."""

import math
from typing import NamedTuple

import numpy as np
from pikepdf import Matrix
from PIL import Image

from swodes.documents.ocr.blobs import stretches_of
from swodes.documents.ocr.second_reading.layer_lines import LayerLine
from swodes.documents.ocr.strips import Strip, ink_of, inked_columns, letter_rows
from swodes.documents.pdf.geometry import turn

# Distances are in ems.
MIDDLE = 0.3  # from the baseline up to the middle of the small letters
_HEIGHT = 2.2  # of the picture of a line, which leaves room for a misplaced baseline
_OVERHANG = 4  # of that picture past each end of the layer's line
_OVERHANG_SHARE = 0.2  # of the line's length, that it reaches further to the right
_MEASURED_HEIGHT = 1.3  # of the part in which the baseline is looked for
_OWN_HEIGHT = 1.35  # of a line with its tall letters and tails
_LETTER_GAP = 0.24  # ink that is nearer than this belongs to the same word
_NO_SPACE = 0.16  # and no space is as narrow as this, even on a blurred page
_WORD_GAP = 0.7  # and nearer than this, to the same line
_NARROWEST_LETTER = 0.3
_SHORTEST_RULE = 1.6
_RULE_WIDTH = 0.2  # on each side of its middle, with its blur
_RULE_INK = 0.25  # of the contrast of the line's letters, since a thin rule is faint

Point = tuple[float, float]  # along and across, in the frame of some text


class PagePicture(NamedTuple):
    picture: Image.Image
    to_picture: Matrix  # from the page

    @property
    def scale(self) -> float:
        """Pixels to a point."""
        return math.hypot(self.to_picture.a, self.to_picture.b)

    def point(self, angle: int, along: float, across: float) -> complex:
        """Returns the pixel, as x + yj, of a point in the frame of text at this angle."""
        return complex(*(turn(angle) @ self.to_picture).transform((along, across)))

    def strip(self, angle: int, start: Point, end: Point, height: float) -> Strip:
        """Returns the strip of this height, in points, whose middle runs between two points."""
        first, last = self.point(angle, *start), self.point(angle, *end)
        length = abs(last - first)
        return Strip(
            (first + last) / 2, (last - first) / length, length, height * length / (end[0] - start[0])
        )


class LineInk:
    """A line's part of the page, turned level. Distances are in pixels, unless they are `along` the line."""

    def __init__(self, page: PagePicture, line: LayerLine) -> None:
        overhang = _OVERHANG * line.size + _OVERHANG_SHARE * (line.right - line.left)
        self._start, end = line.left - _OVERHANG * line.size, line.right + overhang
        first, last = ((at, line.base_at(at) + MIDDLE * line.size) for at in (self._start, end))
        strip = page.strip(line.angle, first, last, _HEIGHT * line.size)
        self._scale = strip.length / (end - self._start)
        self.em = line.size * self._scale
        self._picture = strip.cut_from(page.picture, Image.Resampling.BILINEAR)
        self.boxes = [(self.column(left), self.column(right)) for left, right in line.boxes]
        margin = round((_HEIGHT - _MEASURED_HEIGHT) / 2 * self.em)
        ink = ink_of(self._picture.crop((0, margin, self._picture.width, self._picture.height - margin)))
        top, base = letter_rows(ink[:, round(self.column(line.left)) : round(self.column(line.right)) + 1])
        self.inked = inked_columns(ink[top:base])
        self._base = margin + base
        self._paper = int(np.median(np.asarray(self._picture)[::4, ::4]))

    def column(self, along: float) -> float:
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
        return self._spread(self.boxes[first][0], self.boxes[last][1], self.room(first, last), _LETTER_GAP)

    def runs_on(self, word: int) -> bool:
        """Returns whether a word's ink goes on with no space into the box of the next."""
        left, right = self.sides(word, word)
        marks = np.flatnonzero(self.inked[: round(right)])
        last = float(marks[-1] + 1) if len(marks) else right
        end = self._spread(left, last, (left, len(self.inked)), _NO_SPACE)[1]
        return end - right > _NARROWEST_LETTER * self.em

    def is_rule(self, word: int) -> bool:
        """Returns whether a word's ink is only an upright stroke, taller than any letter."""
        reach, (left, right) = round(_RULE_WIDTH * self.em), map(round, self.boxes[word])
        contrast = np.abs(np.asarray(self._picture, dtype=np.int16) - self._paper)
        start = max(0, left - 2 * reach)
        ink = contrast[:, start : right + 2 * reach + 1] > _RULE_INK * np.quantile(contrast[::2, ::2], 0.99)
        ink = ink[:, :-1] | ink[:, 1:]  # a rule may lean a little
        rules = [
            start + at
            for at, column in enumerate(ink.T)
            if any(end - top >= _SHORTEST_RULE * self.em for top, end in stretches_of(column))
        ]
        if not rules or rules[-1] - rules[0] > 2 * reach:
            return False
        marks = left + np.flatnonzero(self.inked[left:right])
        return bool(np.all((marks >= rules[0] - reach) & (marks <= rules[-1] + reach)))

    def word_at(self, left: float, right: float) -> tuple[float, float]:
        """Returns the columns of the word that has ink between these two, wherever the layer's boxes are."""
        return self._spread(left, right, (0, len(self.inked)), _LETTER_GAP)

    def line_sides(self) -> tuple[float, float]:
        """Returns the columns of the whole line's ink, which may be longer than the layer's line."""
        return self._spread(self.boxes[0][0], self.boxes[-1][1], (0, len(self.inked)), _WORD_GAP)

    def _spread(
        self, left: float, right: float, room: tuple[float, float], gap: float
    ) -> tuple[float, float]:
        """Returns two columns moved outward, within some room, until each meets a gap of so many ems."""
        marks = np.flatnonzero(self.inked)
        for mark in reversed(marks[(marks > room[0] + 1) & (marks < left)].tolist()):
            left = mark if left - mark <= gap * self.em + 1 else left
        for mark in marks[(marks >= right - 1) & (marks < room[1] - 2)].tolist():
            right = max(right, mark + 1) if mark - right <= gap * self.em else right
        return left, max(right, left + 1)

    def cutting(self, left: int, right: int, height: float) -> Image.Image:
        """Returns the picture between two columns, on paper so many ems high, without the lines beside it."""
        top = max(0, round(self._base - (MIDDLE + _OWN_HEIGHT / 2) * self.em))
        bottom = max(top + 1, min(self._picture.height, top + round(_OWN_HEIGHT * self.em)))
        own = self._picture.crop((left, top, max(right, left + 1), bottom))
        cutting = Image.new("L", (own.width, max(own.height, round(height * self.em))), self._paper)
        cutting.paste(own, (0, (cutting.height - own.height) // 2))
        return cutting
