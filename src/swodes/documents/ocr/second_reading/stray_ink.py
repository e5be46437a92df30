"""Finding print on a page that no word of its layer accounts for.

The detector would take longer than all the rest of the second reading, so this goes by the ink's shape.
"""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from swodes.documents.ocr.blobs import Mask, blobs_of, stretches_of
from swodes.documents.ocr.second_reading.line_ink import PagePicture
from swodes.documents.pdf.geometry import Box, inverse, turn

_EM = 12  # pixels, in the copy that is searched
_MOST_PIXELS = 3_000_000
_THICKEST_STROKE = 6  # pixels of that copy
_PANEL_CONTRAST = 40  # shades of grey between a panel and the page
_INK_SHARE = 0.45  # of the contrast of the page's print; what shows through from the back has less
# Distances are in ems.
_WORD_MARGIN = 0.12  # round a word of the layer
_WORD_GAP = 0.9  # ink that is nearer than this is one line
_LOWEST, _TALLEST = 0.45, 1.9
_SMALL_LETTERS = 0.6  # their height, at the most
_SHORTEST_RULE = 2.5
_NARROWEST = 0.25
_LINE_GAP_INK = 0.12  # of the fullest row's ink; a row with less lies between two lines
_BASELINE_INK = 0.4  # and the baseline has more than this
_MOST_COVERED = 0.25  # of a line, by the layer's words
_MOST_FILL = 0.75  # of a line's box, that letters ink
_LEAST_FILL = 0.12
_STROKES = 1.2  # to an em, that a row through letters crosses at the least
_MOST_CLUTTER = 0.12  # of the area round a line, that other stray ink may cover; more is a drawing


class Stray(NamedTuple):
    """Some ink that is shaped like a line of print. Distances are in the frame of the page's text."""

    left: float
    right: float
    base: float  # at the left
    height: float
    has_strokes: bool  # as letters have, and a blot or a rule has not


class TextFrame(NamedTuple):
    """How most of a page's text lies: its angle, the slope of its lines at that angle, and its size."""

    angle: int
    slope: float
    size: float


class _Level(NamedTuple):
    """The way from the frame of a page's text to a small copy of the page, in which its lines are level."""

    box: Box
    slope: float
    scale: float

    def to_copy(self, along: float, across: float) -> tuple[float, float]:
        return (along - self.box.left) * self.scale, (self.box.top - across + self.slope * along) * self.scale

    def from_copy(self, x: float, y: float) -> tuple[float, float]:
        along = self.box.left + x / self.scale
        return along, self.box.top - y / self.scale + self.slope * along


def find_strays(page: PagePicture, covered: Sequence[Box], frame: TextFrame) -> list[Stray]:
    """Returns the lines of ink outside the `covered` boxes, whose heights are those at their left ends."""
    level, copy = _level_copy(page, frame)
    outlines = Image.new("1", copy.size)
    pen = ImageDraw.Draw(outlines)
    for box in (each.grown(_WORD_MARGIN * frame.size) for each in covered):
        left, top = level.to_copy(box.left, box.top)
        pen.rectangle((left, top, left + box.width * level.scale, top + box.height * level.scale), fill=1)
    is_covered = np.asarray(outlines)
    if not is_covered.any():
        return []
    contrast, em = _contrast(copy), frame.size * level.scale
    ink = (
        _without_rules(contrast > _INK_SHARE * np.quantile(contrast[is_covered][::7], 0.95), em) & ~is_covered
    )
    strays = []
    for left, top, right, bottom in _lines_in(ink, em):
        line = ink[top:bottom, left:right]
        rows = line.sum(axis=1)
        foot = top + int(np.flatnonzero(rows > _BASELINE_INK * rows.max())[-1]) + 1
        # A layer's baseline may be off, which leaves the feet or the heads of its letters uncovered.
        if (
            is_covered[max(0, foot - round(_SMALL_LETTERS * em) - 1) : foot, left:right].mean()
            > _MOST_COVERED
        ):
            continue
        along, base = level.from_copy(left, foot)
        width, height = (right - left) / level.scale, (bottom - top) / level.scale
        strays.append(Stray(along, along + width, base, height, _has_strokes(line, em)))
    return strays


def _level_copy(page: PagePicture, frame: TextFrame) -> tuple[_Level, Image.Image]:
    angle, slope, size = frame
    whole = Box(0, 0, *page.picture.size).moved(inverse(turn(angle) @ page.to_picture))
    lean = [slope * whole.left, slope * whole.right]
    box = whole._replace(bottom=whole.bottom - max(lean), top=whole.top - min(lean))
    level = _Level(box, slope, min(_EM / size, math.sqrt(_MOST_PIXELS / box.area)))
    origin, right, down = (page.point(angle, *level.from_copy(*at)) for at in ((0, 0), (1, 0), (0, 1)))
    right, down = right - origin, down - origin
    matrix = (right.real, down.real, origin.real, right.imag, down.imag, origin.imag)
    copy_size = (max(1, round(box.width * level.scale)), max(1, round(box.height * level.scale)))
    return level, page.picture.transform(copy_size, Image.Transform.AFFINE, matrix, fillcolor="white")


def _contrast(copy: Image.Image) -> NDArray[np.uint8]:
    """Returns how far each pixel is from the paper round it, which may be shaded or dark."""
    paper = copy.resize((max(1, copy.width // 6), max(1, copy.height // 6)), Image.Resampling.NEAREST)
    paper = paper.filter(ImageFilter.MedianFilter(5))
    darkest, lightest = (
        paper.filter(spread(3)).resize(copy.size, Image.Resampling.NEAREST)
        for spread in (ImageFilter.MinFilter, ImageFilter.MaxFilter)
    )
    darker, lighter = ImageChops.subtract(darkest, copy), ImageChops.subtract(copy, lightest)
    contrast = np.asarray(ImageChops.lighter(darker, lighter))
    # Near the edge of a panel either shade may be paper, so there ink is also told by being thin.
    is_edge = np.asarray(ImageChops.subtract(lightest, darkest)) > _PANEL_CONTRAST
    if not is_edge.any():
        return contrast
    middle = np.asarray(ImageChops.add(darkest, lightest, scale=2))
    is_dark = np.asarray(copy.filter(ImageFilter.BoxBlur(_EM // 2))) < middle
    return np.where(is_edge, np.maximum(contrast, _thin_strokes(np.asarray(copy), is_dark)), contrast)


def _thin_strokes(grey: NDArray[np.uint8], is_dark: Mask) -> NDArray[np.uint8]:
    """Returns how far each pixel stands out as part of a thin stroke, which is light where paper is dark."""
    without_light = _spread(_spread(grey, np.minimum), np.maximum)
    without_dark = _spread(_spread(grey, np.maximum), np.minimum)
    return np.where(is_dark, grey - without_light, without_dark - grey)


def _spread(grey: NDArray[np.uint8], pick: np.ufunc) -> NDArray[np.uint8]:
    """Returns the darkest or lightest shade in the square round each pixel. Pillow's filters are slower."""
    for _ in ("down", "across"):
        padded = np.pad(grey, ((_THICKEST_STROKE // 2,) * 2, (0, 0)), mode="edge")
        grey = reduce(pick, (padded[at : at + len(grey)] for at in range(_THICKEST_STROKE + 1))).T
    return grey


def _without_rules(ink: Mask, em: float) -> Mask:
    """Returns the ink less its long level and upright strokes, which would join a box to the words in it."""
    length = round(_SHORTEST_RULE * em)
    return ink & ~_long_strokes(ink, length) & ~_long_strokes(ink.T, length).T


def _long_strokes(ink: Mask, length: int) -> Mask:
    rows, columns = np.nonzero(np.diff(ink, axis=1, prepend=False, append=False))
    strokes = np.zeros_like(ink)
    for at in 2 * np.flatnonzero(columns[1::2] - columns[::2] >= length):
        strokes[rows[at], columns[at] : columns[at + 1]] = True
    return strokes


def _lines_in(ink: Mask, em: float) -> Iterator[tuple[int, int, int, int]]:
    """Yields the left, top, right and bottom of each piece of ink that has the size of a line of print."""
    reach = max(1, round(_WORD_GAP * em))
    smeared = ink.copy()
    for shift in range(1, reach + 1):
        smeared[:, shift:] |= ink[:, :-shift]
    for blob in blobs_of(smeared):
        if blob[-1, 0] - blob[0, 0] + 1 < _LOWEST * em:
            continue
        left, top, right, bottom = blob[:, 1].min(), blob[0, 0], blob[:, 2].max(), blob[-1, 0] + 1
        own = np.zeros((bottom - top, right - left), dtype=bool)
        for y, start, end in blob.tolist():
            own[y - top, start - left : end - left] = ink[y, start:end]
        rows = own.sum(axis=1)
        is_one_line = len(rows) <= _TALLEST * em
        for first, last in (
            [(0, len(rows))] if is_one_line else stretches_of(rows > _LINE_GAP_INK * rows.max())
        ):
            columns = np.flatnonzero(own[first:last].any(axis=0))
            box = int(left + columns[0]), int(top + first), int(left + columns[-1] + 1), int(top + last)
            if _is_like_print(ink, box, em):
                yield box


def _is_like_print(ink: Mask, box: tuple[int, int, int, int], em: float) -> bool:
    left, top, right, bottom = box
    if not (_LOWEST * em <= bottom - top <= _TALLEST * em and right - left >= _NARROWEST * em):
        return False
    line, margin = ink[top:bottom, left:right], max(1, round(em / 4))
    around = ink[max(0, top - margin) : bottom + margin, max(0, left - margin) : right + margin]
    return bool(
        line.mean() >= _LEAST_FILL and around.sum() - line.sum() <= _MOST_CLUTTER * (around.size - line.size)
    )


def _has_strokes(line: Mask, em: float) -> bool:
    crossings = np.diff(line, axis=1, prepend=False).sum(axis=1) / 2
    return bool(line.mean() <= _MOST_FILL and np.quantile(crossings, 0.7) >= _STROKES * line.shape[1] / em)
