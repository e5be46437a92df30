"""Patches on a scan, where the words are ink in a picture and the type must be judged from that ink.

A number that may be wrong keeps its code's own ink, small, beside it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import pypdfium2 as pdfium
from pikepdf import Matrix
from PIL import Image, ImageChops

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.geometry import Box, Colour, Viewport, turn
from swodes.documents.pdf.layout.transcript import RunPart
from swodes.documents.pdf.write.marks import Mark, picture_of
from swodes.documents.pdf.write.paper import Paper, paper_over
from swodes.documents.pdf.write.patches import Patch
from swodes.documents.pdf.write.scan_styles import sample_of, styles_of
from swodes.documents.pdf.write.text_style import Placement, TextStyle, room_of
from swodes.documents.pdf.write.word_ink import (
    BASELINE,
    EM,
    HEIGHT,
    Expected,
    WordInk,
    find_ink,
    grown,
    is_punctuation,
    is_stop,
    quantiles,
)
from swodes.reading.findings import Finding

_MOST_SCALE = 300 / 72
_MOST_PIXELS = 4200  # along a side of the page
_MARGIN = EM // 2  # pixels of a cutting beyond where its words may reach
_SPECKS = 0.0001  # of a page's pixels, which may be darker or lighter than any of its print


class ScanPlacement(NamedTuple):
    """A patch's place on a scan. Its placement's `cover` is where its paper goes."""

    placement: Placement
    style: TextStyle
    paper: Paper
    # Each is the scan's own ink, an em high, from 0.2 below the baseline.
    original: Image.Image | None
    stop: Image.Image | None  # the comma or full stop at its end, which OCR often takes for the other
    strongest: Colour  # for the original, which would be faint when small in the colour of blurred ink


class _Word(NamedTuple):
    """A patch's ink, and where its cutting lies."""

    patch: Patch
    found: WordInk
    unit: float  # points to a pixel
    start: float  # of the cutting, along the run
    to_page: Matrix

    def column(self, along: float) -> float:
        return (along - self.start) / self.unit


class Scan:
    def __init__(self, page: pdfium.PdfPage, viewport: Viewport) -> None:
        scale = min(_MOST_SCALE, _MOST_PIXELS / max(viewport.size))
        # In this order of bytes Pillow needs no copy of the picture.
        self._picture: Image.Image = page.render(
            scale=scale, draw_annots=False, may_draw_forms=False, rev_byteorder=True, prefer_bgrx=True
        ).to_pil()
        self._to_picture = viewport.to_picture(*self._picture.size)

    def placements_of(self, patches: Sequence[Patch]) -> list[ScanPlacement]:
        words = [self._find(patch) for patch in patches]
        darkest, lightest = quantiles(self._picture.getchannel("G").histogram(), _SPECKS, 1 - _SPECKS)
        extremes = (darkest / 255, lightest / 255)
        samples = [sample_of(_printed(word.patch), word.found, word.unit, extremes) for word in words]
        placements = []
        for word, sample, style in zip(words, samples, styles_of(samples), strict=True):
            paper = paper_over(word.found)
            placement = _placement(word, style, paper)
            strongest = sample.deepened(math.inf)
            placements.append(ScanPlacement(placement, style, paper, _original(word), _stop(word), strongest))
        return placements

    def _find(self, patch: Patch) -> _Word:
        run, start = patch.run, patch.run.lefts[patch.parts[0].start]
        unit = run.size / EM
        # The ink may reach almost to the words on each side.
        before, after = (min(room / unit + 0.08 * EM, EM) if room else 0 for room in room_of(patch))
        left = _MARGIN + before
        right = min(left + patch.width / unit, _MOST_PIXELS)
        to_page = (
            Matrix(unit, 0, 0, -unit, -left * unit, BASELINE * unit)
            @ turn(math.degrees(math.atan(_slope_of(run))))
            @ Matrix(1, 0, 0, 1, start, run.base_at(start))
            @ turn(run.angle)
        )
        expected = Expected(_printed(patch), left, right, _MARGIN, max(round(right + after), _MARGIN + 1))
        found = find_ink(self._cut(to_page, expected.last + _MARGIN), expected)
        if abs(found.drop) > th.LINE_SLACK * EM:  # the cutting may have only a part of their height
            to_page = Matrix(1, 0, 0, 1, 0, found.drop) @ to_page
            found = find_ink(self._cut(to_page, expected.last + _MARGIN), expected)
        return _Word(patch, found, unit, start - left * unit, to_page)

    def _cut(self, to_page: Matrix, width: int) -> Image.Image:
        a, b, c, d, e, f = (to_page @ self._to_picture).shorthand
        return self._picture.transform(
            (width, HEIGHT),
            Image.Transform.AFFINE,
            (a, c, e, b, d, f),
            Image.Resampling.BILINEAR,
            fillcolor="white",
        ).convert("RGB")


def _slope_of(run: TextRun) -> float:
    """Returns the slope of a run's line. A short run takes its page's, by which it was straightened."""
    is_short = len(run.text) <= th.SLOPE_LETTERS
    return run.drift / run.base if is_short and run.drift and run.base else run.slope


def _printed(patch: Patch) -> str:
    return " ".join(part.run.text[part.start : part.end] for part in patch.parts)


def _placement(word: _Word, style: TextStyle, paper: Paper) -> Placement:
    patch, unit = word.patch, word.unit
    left, _, right, base = word.found.box
    frame = Matrix(1 / unit, 0, 0, -1 / unit, left, base) @ word.to_page
    cover = Box(*paper.edges).moved(Matrix(unit, 0, 0, -unit, -left * unit, base * unit))
    width = (right - left) * unit
    early = (left - word.column(patch.run.lefts[patch.parts[0].start])) * unit
    before, after = room_of(patch)
    stated = (before + early, after + patch.width - early - width)
    # OCR may have the neighbours further off than their ink is.
    before, after = (
        max(0, min(room - 0.06 * style.size, gap * unit - th.SPACE_ON_SCAN * style.size))
        for room, gap in zip(stated, word.found.gaps, strict=True)
    )
    if patch.run.text[: patch.parts[0].start].endswith(" "):
        # An italic f leans over the space, and an upright number must start later to be clear of it.
        before = min(before, max(word.found.gaps[0] * unit - th.SPACE_ON_SCAN * style.size, -width / 4))
    ceiling = word.found.headroom * unit / style.size - th.INK_CLEARANCE
    ceiling = min(max(ceiling, th.LOWEST_CEILING), th.HIGHEST_CEILING)
    return Placement(frame, cover, width, before, after, [style] * len(patch.letters), ceiling)


def _is_certain(finding: Finding) -> bool:
    return bool(finding.fixed or finding.readings) and not (finding.doubt or finding.inferred)


def _original(word: _Word) -> Image.Image | None:
    """Returns the ink of a patch's code, without the punctuation around it, if the reader is to see it."""
    patch, found = word.patch, word.found
    if not patch.numbered or (all(map(_is_certain, patch.findings)) and not patch.shows_original):
        return None
    base = found.box[3]
    left, right = _columns_of(word, patch.numbered[0], patch.numbered[-1])
    code = [
        mark
        for mark in found.marks
        if left < mark.right and mark.left < right and not is_punctuation(mark, base, found.em)
    ]
    if code:
        left, right = max(left, code[0].left), min(right, max(mark.right for mark in code))
    return _ink_of(found, code or found.marks, left - 1, right + 1)


def _stop(word: _Word) -> Image.Image | None:
    found = word.found
    ends_in_stop = word.patch.text.endswith((".", ",")) and len(found.marks) > 1
    if not (ends_in_stop and is_stop(last := found.marks[-1], found.box[3], found.em)):
        return None
    bearing = round(th.SIDE_BEARINGS * found.em)
    return _ink_of(found, [last], last.left - bearing, last.right + bearing)


def _ink_of(found: WordInk, marks: Sequence[Mark], left: int, right: int) -> Image.Image:
    """Returns the ink between two columns, less that of any marks but these."""
    rest = picture_of((mark for mark in found.marks if mark not in marks), found.ink.size)
    ink = ImageChops.subtract(found.ink, grown(ImageChops.lighter(found.other, rest), 2))
    base = found.box[3]
    return ink.crop((left, round(base - 0.8 * found.em), right, round(base + 0.2 * found.em) + 1))


def _columns_of(word: _Word, first: RunPart, last: RunPart) -> tuple[int, int]:
    """Returns the columns of the cutting that some of a patch's words lie between."""
    left, _, right, _ = word.found.box
    parts, slack = word.patch.parts, th.WORD_CLEARANCE * word.found.em
    if first.offset > parts[0].offset:
        left = round(word.column(first.run.lefts[first.start]) - slack)
    if (last.run, last.end) != (parts[-1].run, parts[-1].end):
        right = round(word.column(last.run.rights[last.end - 1]) + slack)
    return left, max(right, left + 1)
