"""How a born-digital page prints the words that a patch covers, and exactly where."""

import ctypes
from collections.abc import Callable
from typing import NamedTuple

import pypdfium2 as pdfium
from pikepdf import Matrix
from pypdfium2 import raw

from swodes.documents.pdf.fonts import Face, face_of
from swodes.documents.pdf.geometry import Box, around, turn
from swodes.documents.pdf.glyphs import letters_of, origin_of, shape_of
from swodes.documents.pdf.patches import Patch
from swodes.documents.pdf.pieces import Piece

Colour = tuple[float, float, float]


class Look(NamedTuple):
    face: Face
    size: float
    colour: Colour
    stretch: float = 1
    slant: float = 0
    outline: str = ""  # the operators that stroke it, if it is stroked


class Site(NamedTuple):
    """Where a patch goes. Distances are along its baseline, from where its first letter stood."""

    frame: Matrix  # to the page
    cover: Box
    width: float
    before: float  # the room that it may take on each side
    after: float
    looks: list[Look]  # one for each letter


def room_of(patch: Patch) -> tuple[float, float]:
    """How far a patch may reach into the spaces beside it."""
    first, last = patch.parts[0], patch.parts[-1]
    one, other = first.piece, last.piece
    before = (
        one.lefts[first.start] - one.rights[first.start - 2]
        if first.start > 1
        else one.left - one.earliest + 0.15 * one.size
    )
    after = other.limit - other.right + 0.15 * other.size
    if last.end < len(other.text):
        after = other.lefts[min(last.end + 1, len(other.text) - 1)] - other.rights[last.end - 1]
    if first.start and one.text[first.start - 1] != " ":
        before = 0
    if last.end < len(other.text) and other.text[last.end] != " ":
        after = 0
    return max(0, before - 0.15 * one.size), max(0, after - 0.15 * other.size)


class Looks:
    def __init__(self, text: pdfium.PdfTextPage) -> None:
        self._text, self._letters = text, letters_of(text)
        self._looks: dict[int | None, Look] = {}

    def site(self, patch: Patch) -> Site:
        first = patch.parts[0]
        piece, glyph = first.piece, first.piece.glyphs[first.start]
        if piece.text[first.start] not in (" ", self._letters[glyph]):
            # The file may have been saved since it was read, and saving mends a damaged page differently.
            raise LookupError("The page's letters have moved.")
        angle = shape_of(self._text, glyph)[0]
        frame = turn(angle) @ Matrix(1, 0, 0, 1, *origin_of(self._text, glyph))
        back = frame.inverse()
        if abs(angle - 90 * round(angle / 90)) < 1:
            ink = around(
                Box(*self._text.get_charbox(part.piece.glyphs[at]))
                for part in patch.parts
                for at in range(part.start, part.end)
            ).moved(back)
        else:
            ink = Box(0, -0.22 * piece.size, patch.width, 0.78 * piece.size)
        before, after = room_of(patch)
        places = {
            part.offset + at - part.start: (part.piece, at)
            for part in patch.parts
            for at in range(part.start, part.end)
        }
        looks = [self._look(*places.get(letter.offset, (piece, first.start))) for letter in patch.letters]
        # Viewers blur a letter's edge, and draw a font that is not embedded each in their own way.
        edge = max(0.09 * piece.size, min(0.9, 0.16 * piece.size)) + piece.shadow
        cover = Box(
            min(0, ink.left) - (edge if before else 0),
            ink.bottom - edge,
            max(patch.width, ink.right) + (edge if after else 0),
            ink.top + edge,
        )
        return Site(frame, cover, patch.width, before, after, looks)

    def _look(self, piece: Piece, at: int) -> Look:
        glyph = piece.glyphs[at]
        item = raw.FPDFText_GetTextObject(self._text.raw, glyph)
        key = ctypes.cast(item, ctypes.c_void_p).value
        if key not in self._looks:
            name, flags = ctypes.create_string_buffer(256), ctypes.c_int()
            raw.FPDFText_GetFontInfo(self._text.raw, glyph, name, len(name), flags)
            _, size, along, slant = shape_of(self._text, glyph)
            if not 0.5 < size / piece.size < 2:
                size = along = piece.size
            outline = ""
            if (mode := raw.FPDFTextObj_GetTextRenderMode(item)) in (1, 2):
                red, green, blue = self._colour(raw.FPDFText_GetStrokeColor, glyph)
                width = ctypes.c_float()
                raw.FPDFPageObj_GetStrokeWidth(item, width)
                outline = f"{mode} Tr {red:.3f} {green:.3f} {blue:.3f} RG {min(width.value, size / 25):.2f} w"
            face = face_of(
                name.value.decode("latin-1"), flags.value, raw.FPDFText_GetFontWeight(self._text.raw, glyph)
            )
            colour = self._colour(raw.FPDFText_GetFillColor, glyph)
            self._looks[key] = Look(face, size, colour, along / size, slant, outline)
        return self._looks[key]

    def _colour(self, ask: Callable[..., object], glyph: int) -> Colour:
        red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
        ask(self._text.raw, glyph, red, green, blue, alpha)
        return red.value / 255, green.value / 255, blue.value / 255
