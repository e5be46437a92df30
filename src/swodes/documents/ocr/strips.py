"""The rectangle round a line of print, and the ink in it. Distances are in pixels, with y downward."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from swodes.documents.ocr.blobs import Mask

_BASELINE_INK = 0.4  # of the ink in the middle of a line, that its baseline has


class Strip(NamedTuple):
    centre: complex  # as x + yj
    direction: complex  # of length 1
    length: float
    height: float

    def point(self, along: float, down: float) -> complex:
        """Returns the place in the picture that lies so far from the strip's top left corner."""
        return self.centre + self.direction * complex(along - self.length / 2, down - self.height / 2)

    def cut_from(
        self, picture: Image.Image, quality: Image.Resampling = Image.Resampling.BICUBIC
    ) -> Image.Image:
        """Returns its part of a picture, turned to run from left to right."""
        corner, way = self.point(0, 0), self.direction
        matrix = (way.real, -way.imag, corner.real, way.imag, way.real, corner.imag)
        size = (max(1, round(self.length)), max(1, round(self.height)))
        return picture.transform(size, Image.Transform.AFFINE, matrix, quality, fillcolor="white")


def ink_of(cutting: Image.Image) -> Mask:
    """Returns which pixels of a line are ink, whether that is darker than the paper or lighter."""
    grey = np.asarray(cutting.convert("L"), dtype=np.int16)
    contrast = np.abs(grey - int(np.median(grey[::2, ::2])))
    ink: Mask = contrast > 0.5 * np.quantile(contrast[::2, ::2], 0.98)
    return ink


def inked_columns(ink: Mask) -> Mask:
    return np.asarray(ink.any(axis=0))


def letter_rows(ink: Mask) -> tuple[int, int]:
    """Returns the rows of the letters' tops and of the baseline, for the line in the middle of a cutting."""
    rows = ink.sum(axis=1)
    top = base = len(rows) // 2
    full = _BASELINE_INK * np.median(rows[len(rows) * 2 // 5 : len(rows) * 3 // 5 + 1])
    while base < len(rows) and rows[base] > full:
        base += 1
    while top > 0 and rows[top - 1] > full / 3:
        top -= 1
    return (top, base) if base - top >= len(rows) / 5 else (len(rows) // 4, len(rows) * 3 // 4 + 1)


def widest_gap(inked: Mask, low: float, high: float) -> tuple[float, float]:
    """Returns the ends of the widest white that lies at least partly between two columns."""
    marks = np.flatnonzero(inked)
    starts, ends = marks[:-1] + 1, marks[1:]
    widths = np.where((ends > low) & (starts < high), ends - starts, 0)
    if not widths.any():
        return (low + high) / 2 - 1, (low + high) / 2 + 1
    return float(starts[widths.argmax()]), float(ends[widths.argmax()])
