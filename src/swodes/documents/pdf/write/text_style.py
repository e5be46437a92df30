"""How a born-digital page prints the words that a patch covers, and exactly where."""

import ctypes
from collections.abc import Callable
from typing import NamedTuple

import pypdfium2 as pdfium
from pikepdf import Matrix
from pypdfium2 import raw

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.glyphs import address_of, font_of, letters_of, origin_of, shape_of
from swodes.documents.pdf.extract.shadows import Printings
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.geometry import Box, Colour, around, inverse, turn
from swodes.documents.pdf.write.fonts import Face, face_of
from swodes.documents.pdf.write.patches import Patch

_MOST_SHADOWS = 8


class Shadow(NamedTuple):
    """A printing under the top one, and how far off it lies along and above the baseline."""

    across: float
    up: float
    colour: Colour


class TextStyle(NamedTuple):
    face: Face
    size: float
    colour: Colour
    stretch: float = 1
    slant: float = 0
    outline: str = ""  # the operators that stroke it, if it is stroked
    shadows: tuple[Shadow, ...] = ()


class Placement(NamedTuple):
    """Where a patch goes. Distances are along its baseline, from where its first letter stood."""

    frame: Matrix  # to the page
    cover: Box
    width: float
    before: float  # the room that it may take on each side
    after: float
    styles: list[TextStyle]  # one for each letter
    ceiling: float | None = None  # on a scan, how many ems above the baseline it may reach


def room_of(patch: Patch) -> tuple[float, float]:
    """How far a patch may reach into the spaces beside it."""
    first, last = patch.parts[0], patch.parts[-1]
    one, other = first.run, last.run
    before = (
        one.lefts[first.start] - one.rights[first.start - 2]
        if first.start > 1
        else one.left - one.earliest + th.WORD_CLEARANCE * one.size
    )
    after = other.limit - other.right + th.WORD_CLEARANCE * other.size
    if last.end < len(other.text):
        after = other.lefts[min(last.end + 1, len(other.text) - 1)] - other.rights[last.end - 1]
    if first.start and one.text[first.start - 1] != " ":
        before = 0
    if last.end < len(other.text) and other.text[last.end] != " ":
        after = 0
    return max(0, before - th.WORD_CLEARANCE * one.size), max(0, after - th.WORD_CLEARANCE * other.size)


def rgb(colour: Colour) -> str:
    """As the operands of a colour's operator."""
    return " ".join(f"{part:.3f}" for part in colour)


class StyleReader:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._text, self._printings = page.get_textpage(), Printings(page)
        self._letters = letters_of(self._text)
        self._styles: dict[int, TextStyle] = {}

    def placement(self, patch: Patch) -> Placement:
        first = patch.parts[0]
        run, glyph = first.run, first.run.glyphs[first.start]
        if run.text[first.start] not in (" ", self._letters[glyph]):
            # The file may have been saved since it was read, and saving mends a damaged page differently.
            raise LookupError("The page's letters have moved.")
        angle = shape_of(self._text, glyph)[0]
        frame = turn(angle) @ Matrix(1, 0, 0, 1, *origin_of(self._text, glyph))
        back = inverse(frame)
        if abs(angle - 90 * round(angle / 90)) < 1:
            ink = around(
                Box(*self._text.get_charbox(part.run.glyphs[at]))
                for part in patch.parts
                for at in range(part.start, part.end)
            ).moved(back)
        else:
            ink = Box(0, -th.DESCENT * run.size, patch.width, th.INK_ASCENT * run.size)
        before, after = room_of(patch)
        places = {
            part.offset + at - part.start: (part.run, at)
            for part in patch.parts
            for at in range(part.start, part.end)
        }
        styles = [self._style(*places.get(letter.offset, (run, first.start))) for letter in patch.letters]
        # Viewers blur a letter's edge, and draw a font that is not embedded each in their own way.
        edge = max(th.COVER_EDGE * run.size, min(th.SMALL_COVER_POINTS, th.SMALL_COVER_EDGE * run.size))
        edge += run.shadow
        cover = Box(
            min(0, ink.left) - (edge if before else 0),
            ink.bottom - edge,
            max(patch.width, ink.right) + (edge if after else 0),
            ink.top + edge,
        )
        # What was read may be the shadow. The number goes where the top printing is, and all are covered.
        printings = self._printings.of(raw.FPDFText_GetTextObject(self._text.raw, glyph), run)
        if len(printings) > 1:
            shifts = [turn(-angle).transform((each.across, each.up)) for each in printings]
            (across, up), top = shifts[-1], printings[-1]
            cover = around(cover.moved(Matrix(1, 0, 0, 1, x - across, y - up)) for x, y in shifts)
            frame = frame @ Matrix(1, 0, 0, 1, top.across, top.up)
        return Placement(frame, cover, patch.width, before, after, styles)

    def _style(self, run: TextRun, at: int) -> TextStyle:
        glyph = run.glyphs[at]
        item = raw.FPDFText_GetTextObject(self._text.raw, glyph)
        if (key := address_of(item)) not in self._styles:
            angle, size, along, slant = shape_of(self._text, glyph)
            if not 0.5 < size / run.size < 2:
                size = along = run.size
            *lower, top = self._printings.of(item, run)
            outline = ""
            if (mode := raw.FPDFTextObj_GetTextRenderMode(top.item)) in (1, 2):
                width = ctypes.c_float()
                raw.FPDFPageObj_GetStrokeWidth(top.item, width)
                stroke = _colour(raw.FPDFPageObj_GetStrokeColor, top.item)
                outline = f"{mode} Tr {rgb(stroke)} RG {min(width.value, size / 25):.2f} w"
            shadows = tuple(
                Shadow(
                    *turn(-angle).transform((each.across - top.across, each.up - top.up)),
                    _colour(raw.FPDFPageObj_GetFillColor, each.item),
                )
                for each in lower[-_MOST_SHADOWS:]
            )
            face = face_of(*font_of(self._text, glyph), raw.FPDFText_GetFontWeight(self._text.raw, glyph))
            colour = _colour(raw.FPDFPageObj_GetFillColor, top.item)
            self._styles[key] = TextStyle(face, size, colour, along / size, slant, outline, shadows)
        return self._styles[key]


def _colour(ask: Callable[..., object], item: object) -> Colour:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    ask(item, red, green, blue, alpha)
    return red.value / 255, green.value / 255, blue.value / 255
