"""Patches on a scan, where the words are ink in a picture and the OCR text only says roughly where.

OCR can turn one good code into another, so the ink itself is kept, small, beside the number.
"""

import re
from statistics import median
from typing import NamedTuple

import pikepdf
import pypdfium2 as pdfium
from pikepdf import Matrix, Name
from PIL import Image, ImageStat

from swodes.documents.pdf.fonts import Face, standard_font
from swodes.documents.pdf.geometry import Box, View, turn
from swodes.documents.pdf.looks import Colour, Look, Site, room_of
from swodes.documents.pdf.patches import Patch

_MOST_SCALE = 300 / 72
_MOST_PIXELS = 4200  # along a side of the page
_EM = 48  # pixels to the OCR's em, in a cutting
_CAPITAL = 0.68  # of an em
_STROKE = re.compile(rb"\xff+")


class Print(NamedTuple):
    """A patch's place on a scan."""

    site: Site
    look: Look
    paper: Colour
    ink: (
        Image.Image | None
    )  # how much ink each pixel of the code has: an em high, from 0.2 below the baseline


class Scan:
    def __init__(self, page: pdfium.PdfPage, view: View) -> None:
        scale = min(_MOST_SCALE, _MOST_PIXELS / max(view.size))
        self._picture: Image.Image = page.render(
            scale=scale, draw_annots=False, may_draw_forms=False
        ).to_pil()
        self._to_picture = view.to_picture(*self._picture.size)

    def print_of(self, patch: Patch) -> Print:
        first = patch.parts[0]
        piece, start = first.piece, first.piece.lefts[first.start]
        unit = piece.size / _EM
        before, after = room_of(patch)
        # The cutting reaches almost to the words on each side, and well above and below a crooked line.
        reach = [min(room + 0.08 * piece.size, 0.9 * piece.size) if room else 0 for room in (before, after)]
        corner = Matrix(unit, 0, 0, -unit, start - reach[0], piece.base_at(start) + 1.1 * piece.size)
        to_page = corner @ turn(piece.angle)
        cutting = self._cut(to_page, max(1, round((patch.width + sum(reach)) / unit)), round(1.6 * _EM))
        paper, colour, ink = _separate(cutting)
        solid = ink.point(lambda level: 255 * (level > 110))
        top, base = _line_in(solid)
        left, right = _word_in(solid, top, base, reach[0] / unit, (reach[0] + patch.width) / unit)
        em = (base - top) / _CAPITAL
        if not any(letter.isupper() or letter.isdigit() or letter in "bdfhklt" for letter in _printed(patch)):
            em *= 1.45
        look = Look(_face(solid.crop((left, top, right, base)), em), em * unit, colour)
        frame = Matrix(1 / unit, 0, 0, -1 / unit, left, base) @ to_page
        width = (right - left) * unit
        tails = any(letter in ",;()[]/gjpqy" for letter in _printed(patch))
        cover = Box(0, -(0.22 if tails else 0.05) * look.size, width, (0.76 if tails else 0.72) * look.size)
        before = max(0, before + left * unit - reach[0])
        after = max(0, after + reach[0] + patch.width - right * unit)
        site = Site(frame, cover.grown(0.05 * look.size), width, before, after, [look] * len(patch.letters))
        if not patch.numbered:
            return Print(site, look, paper, None)
        one, other = patch.numbered[0], patch.numbered[-1]
        if one.offset > first.offset:
            left = round((one.piece.lefts[one.start] - start + reach[0]) / unit - 0.1 * em)
        if (
            other != patch.parts[-1]
            and other.end < len(other.piece.text)
            and other.end != patch.parts[-1].end
        ):
            right = round((other.piece.rights[other.end - 1] - start + reach[0]) / unit + 0.1 * em)
        # A stop or comma at the end is set again after the number, so it is left out here.
        if upper := solid.crop((left, top, max(right, left + 1), max(top + 1, (top + base) // 2))).getbbox():
            right = min(right, left + upper[2] + round(0.1 * em))
        kept = ink.crop((left - 1, round(base - 0.8 * em), max(right, left) + 1, round(base + 0.2 * em) + 1))
        return Print(site, look, paper, kept)

    def _cut(self, to_page: Matrix, width: int, height: int) -> Image.Image:
        a, b, c, d, e, f = (to_page @ self._to_picture).shorthand
        size = (min(width, _MOST_PIXELS), height)
        return self._picture.transform(
            size, Image.Transform.AFFINE, (a, c, e, b, d, f), Image.Resampling.BILINEAR, fillcolor="white"
        ).convert("RGB")


def _printed(patch: Patch) -> str:
    return "".join(part.piece.text[part.start : part.end] for part in patch.parts)


def _separate(cutting: Image.Image) -> tuple[Colour, Colour, Image.Image]:
    """The paper's colour, the ink's, and how much ink each pixel has. The ink may be the lighter."""
    grey = cutting.convert("L")
    counts = grey.histogram()
    paper = ImageStat.Stat(counts).median[0]
    levels = [level for level, count in enumerate(counts) for _ in range(count * 400 // sum(counts))] or [0]
    full = max(levels[0], levels[-1], key=lambda level: abs(level - paper))
    span = (full - paper) or -255
    ink = grey.point(lambda level: max(0, min(255, round(((level - paper) / span - 0.12) * 320))))

    def colour(mask: Image.Image) -> Colour:
        red, green, blue = ImageStat.Stat(cutting, mask).median
        return red / 255, green / 255, blue / 255

    inked = ink.point(lambda level: 255 * (level > 235))
    return (
        colour(ink.point(lambda level: 255 * (level == 0))),
        colour(inked) if inked.getbbox() else (0, 0, 0),
        ink,
    )


def _line_in(solid: Image.Image) -> tuple[int, int]:
    """The rows of the capitals' tops and of the baseline. The OCR's own will do if the ink makes no sense."""
    rows = solid.convert("F").resize((1, solid.height), Image.Resampling.BOX)
    amounts = memoryview(rows.tobytes()).cast("f")
    middle = round(0.85 * _EM)
    usual = median(amounts[middle - _EM // 6 : middle + _EM // 6])
    top = base = middle
    while top > 0 and amounts[top - 1] > 0.12 * usual:
        top -= 1
    while base < solid.height and amounts[base] > 0.42 * usual:
        base += 1
    return (top, base) if 0.4 * _EM < base - top < 1.15 * _EM else (round(0.42 * _EM), round(1.1 * _EM))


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


def _face(word: Image.Image, em: float) -> Face:
    """Thick stems mean bold, and hairlines much thinner than the stems mean a serif."""

    def stroke(picture: Image.Image) -> float:
        pixels, width = picture.tobytes(), picture.width
        rows = (pixels[at : at + width] for at in range(0, len(pixels), width))
        return median([len(run) for row in rows for run in _STROKE.findall(row)] or [0])

    stem, hairline = stroke(word), stroke(word.transpose(Image.Transpose.TRANSPOSE))
    family = "Times" if hairline < 0.75 * stem else "Helvetica"
    return Face("", standard_font(family, bold=stem > 0.125 * em, italic=False))


def ink_picture(pdf: pikepdf.Pdf, ink: Image.Image, colour: Colour) -> pikepdf.Object:
    shape = {"Subtype": Name.Image, "Width": ink.width, "Height": ink.height, "BitsPerComponent": 8}
    mask = pdf.make_stream(ink.tobytes(), ColorSpace=Name.DeviceGray, **shape)
    pixels = bytes(round(255 * part) for part in colour) * (ink.width * ink.height)
    return pdf.make_stream(pixels, ColorSpace=Name.DeviceRGB, SMask=mask, **shape)
