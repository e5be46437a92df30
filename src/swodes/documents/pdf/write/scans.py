"""Patches on a scan, where the words are ink in a picture and the OCR text only says roughly where.

OCR can turn one good code into another, so the ink itself is kept, small, beside the number.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from statistics import fmean, median
from typing import NamedTuple

import pikepdf
import pypdfium2 as pdfium
from pikepdf import Matrix, Name
from PIL import Image

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.geometry import Box, Colour, Viewport, turn
from swodes.documents.pdf.write.fonts import Face, standard_font
from swodes.documents.pdf.write.patches import Patch
from swodes.documents.pdf.write.text_style import Placement, TextStyle, room_of

_MOST_SCALE = 300 / 72
_MOST_PIXELS = 4200  # along a side of the page
_EM = 48  # pixels to the OCR's em, in a cutting
_STROKE = re.compile(rb"\xff+")
# Masks by the amount of ink.
_BARE = b"\xff".ljust(256, b"\0")
_SOLID = bytes(111).ljust(256, b"\xff")
_FULL = bytes(236).ljust(256, b"\xff")


class ScanPlacement(NamedTuple):
    """A patch's place on a scan."""

    placement: Placement
    style: TextStyle
    paper: Colour
    ink: Image.Image | None  # the code's own: an em high, from 0.2 below the baseline


class _Word(NamedTuple):
    """A patch's ink, found in a cutting from the scan. Distances are in the cutting's pixels."""

    ink: Image.Image
    solid: Image.Image  # ink or none
    box: tuple[int, int, int, int]  # left, the capitals' tops, right, the baseline
    em: float
    unit: float  # points to a pixel
    start: float  # of the cutting, along the run
    to_page: Matrix
    paper: Colour
    colour: Colour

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
        # One short word says little of its typeface, so the page's words vote. A serif has hairlines.
        strokes = [_strokes(word.solid.crop(word.box)) for word in words]
        serif = sum(hairline < th.SERIF_HAIRLINE * stem for stem, hairline in strokes) >= len(strokes) / 2
        found = []
        for patch, word, (stem, _) in zip(patches, words, strokes, strict=True):
            font = standard_font(
                "Times" if serif else "Helvetica", bold=stem > th.BOLD_STEM * word.em, italic=False
            )
            style = TextStyle(Face("", font), word.em * word.unit, word.colour)
            found.append(
                ScanPlacement(_placement(patch, word, style), style, word.paper, _original(patch, word))
            )
        return found

    def _find(self, patch: Patch) -> _Word:
        first = patch.parts[0]
        run, start = first.run, first.run.lefts[first.start]
        unit = run.size / _EM
        # The cutting reaches almost to the words on each side, and well above and below a crooked line.
        before, after = (min(room + 0.08 * run.size, run.size) if room else 0 for room in room_of(patch))
        corner = Matrix(unit, 0, 0, -unit, start - before, run.base_at(start) + 1.1 * run.size)
        to_page = corner @ turn(run.angle)
        cutting = self._cut(to_page, max(1, round((before + patch.width + after) / unit)), round(1.6 * _EM))
        paper, colour, ink = _separate_ink(cutting)
        solid = _mapped(ink, _SOLID)
        top, base = _line_in(solid)
        left, right = _word_in(solid, top, base, before / unit, (before + patch.width) / unit)
        em = (base - top) / th.CAPITAL_HEIGHT
        if _printed(patch).islower():  # the ink's height may be only that of the small letters
            em = max(em, min(_EM, (base - top) / th.SMALL_LETTER_HEIGHT))
        return _Word(ink, solid, (left, top, right, base), em, unit, start - before, to_page, paper, colour)

    def _cut(self, to_page: Matrix, width: int, height: int) -> Image.Image:
        a, b, c, d, e, f = (to_page @ self._to_picture).shorthand
        size = (min(width, _MOST_PIXELS), height)
        return self._picture.transform(
            size, Image.Transform.AFFINE, (a, c, e, b, d, f), Image.Resampling.BILINEAR, fillcolor="white"
        ).convert("RGB")


def _placement(patch: Patch, word: _Word, style: TextStyle) -> Placement:
    left, _, right, base = word.box
    frame = Matrix(1 / word.unit, 0, 0, -1 / word.unit, left, base) @ word.to_page
    width = (right - left) * word.unit
    tails = any(letter in ",;()[]/gjpqy" for letter in _printed(patch))
    cover = Box(0, -(0.2 if tails else 0.04) * style.size, width, (0.76 if tails else 0.72) * style.size)
    first = patch.parts[0]
    early = (left - word.column(first.run.lefts[first.start])) * word.unit
    before, after = room_of(patch)
    before, after = (
        max(0, room - 0.06 * style.size) for room in (before + early, after + patch.width - early - width)
    )
    return Placement(
        frame, cover.grown(0.06 * style.size), width, before, after, [style] * len(patch.letters)
    )


def _original(patch: Patch, word: _Word) -> Image.Image | None:
    if not patch.numbered:
        return None
    left, top, right, base = word.box
    first, last = patch.numbered[0], patch.numbered[-1]
    if first.offset > patch.parts[0].offset:
        left = round(word.column(first.run.lefts[first.start]) - 0.12 * word.em)
    if (last.run, last.end) != (patch.parts[-1].run, patch.parts[-1].end):
        right = round(word.column(last.run.rights[last.end - 1]) + 0.12 * word.em)
    right = max(right, left + 1)
    # A stop or comma at the end is set again after the number, so it is left out here.
    if last.run.text[last.end - 1] in ".," and (
        upper := word.solid.crop((left, top, right, base - (base - top) // 3)).getbbox()
    ):
        right = left + upper[2]
    return word.ink.crop((left - 1, round(base - 0.8 * word.em), right + 1, round(base + 0.2 * word.em) + 1))


def _printed(patch: Patch) -> str:
    return "".join(part.run.text[part.start : part.end] for part in patch.parts)


def _separate_ink(cutting: Image.Image) -> tuple[Colour, Colour, Image.Image]:
    """The paper's colour, the ink's, and how much ink each pixel has. The ink may be the lighter."""
    grey = cutting.convert("L")
    paper, *extremes = _quantiles(grey.histogram(), 0.5, 0.01, 0.99)
    full = max(extremes, key=lambda level: abs(level - paper))
    ink = _mapped(grey, _ink_table(paper, full))

    def colour(mask: Image.Image) -> Colour:
        counts = cutting.histogram(mask)
        red, green, blue = (_quantiles(counts[at : at + 256], 0.5)[0] / 255 for at in (0, 256, 512))
        return red, green, blue

    return colour(_mapped(ink, _BARE)), colour(_mapped(ink, _FULL)), ink


def _quantiles(counts: list[int], *shares: float) -> list[int]:
    totals = list(accumulate(counts))
    return [bisect_left(totals, share * totals[-1]) for share in shares]


@lru_cache(maxsize=1024)
def _ink_table(paper: int, full: int) -> bytes:
    span = (full - paper) or -255
    return bytes(max(0, min(255, round(((level - paper) / span - 0.12) * 320))) for level in range(256))


def _mapped(grey: Image.Image, table: bytes) -> Image.Image:
    """As `Image.point`, which takes longer to prepare its table than to map a word."""
    return Image.frombytes("L", grey.size, grey.tobytes().translate(table))


def _line_in(solid: Image.Image) -> tuple[int, int]:
    """The rows of the capitals' tops and of the baseline. The OCR's own will do if the ink makes no sense."""
    rows = solid.convert("F").resize((1, solid.height), Image.Resampling.BOX)
    amounts = memoryview(rows.tobytes()).cast("f")
    middle = round(0.85 * _EM)
    usual = median(amounts[middle - _EM // 6 : middle + _EM // 6])
    top = base = middle
    while top > 0 and amounts[top - 1] > th.TOP_INK * usual:
        top -= 1
    while base < solid.height and amounts[base] > th.BASELINE_INK * usual:
        base += 1
    return (
        (top, base)
        if th.LOWEST_INK * _EM < base - top < th.TALLEST_INK * _EM
        else (round(0.42 * _EM), round(1.1 * _EM))
    )


def _word_in(solid: Image.Image, top: int, base: int, start: float, end: float) -> tuple[int, int]:
    """The columns that a word's ink spans, given where the OCR thinks that it does."""
    inked = solid.crop((0, top, solid.width, min(solid.height, base + _EM // 10))).getprojection()[0]
    inside = [column for column in range(round(start), min(round(end), solid.width)) if inked[column]]
    if not inside:
        return round(start), max(round(start) + 1, round(end))
    left, right, gap = inside[0], inside[-1], max(2, (base - top) // 4)
    while near := [column for column in range(max(0, left - gap), left) if inked[column]]:
        left = near[0]
    while near := [column for column in range(right + 1, min(solid.width, right + gap + 1)) if inked[column]]:
        right = near[-1]
    return left, right + 1


def _strokes(word: Image.Image) -> tuple[float, float]:
    """How thick its upright strokes are, and its level ones."""

    def runs(picture: Image.Image) -> list[int]:
        parted = picture.crop((0, 0, picture.width + 1, picture.height))  # so that no run joins two rows
        return sorted(map(len, _STROKE.findall(parted.tobytes()))) or [0]

    across, down = runs(word), runs(word.transpose(Image.Transpose.TRANSPOSE))
    return fmean(across[len(across) // 3 : len(across) * 2 // 3 + 1]), fmean(down[: len(down) // 2 + 1])


def ink_picture(pdf: pikepdf.Pdf, ink: Image.Image, colour: Colour) -> pikepdf.Object:
    shape = {"Subtype": Name.Image, "Width": ink.width, "Height": ink.height, "BitsPerComponent": 8}
    mask = pdf.make_stream(ink.tobytes(), ColorSpace=Name.DeviceGray, **shape)
    pixels = bytes(round(255 * part) for part in colour) * (ink.width * ink.height)
    return pdf.make_stream(pixels, ColorSpace=Name.DeviceRGB, SMask=mask, **shape)
