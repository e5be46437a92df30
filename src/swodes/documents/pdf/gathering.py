"""A page's glyphs, gathered into pieces."""

import ctypes
import math
import re
import struct
from array import array
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import pypdfium2 as pdfium
from pypdfium2 import raw

from swodes.documents.pdf.geometry import Box
from swodes.documents.pdf.glyphs import hugs_ink, is_invisible, letters_of, start_of, turned
from swodes.documents.pdf.pieces import Piece

# Distances are in ems: the size of the type.
_WIDE_GAP = 0.6
_SPACE = 0.16
_AFTER_CODE = re.compile(r"\dD(?:\+\d)?\d")
_SPELT_OUT = re.compile(r"(?<!\S)[^\W\d] [^\W\d](?!\S)")
_BLANKS = frozenset(" \t\r\n\xa0\0\u2002\u2003\u2007\u2009\u200a\u200b\u202f\ufeff")


def read_pieces(text: pdfium.PdfTextPage, crop: Box, *, covered: bool) -> list[Piece]:
    """The displayed pieces, in the order drawn. A `covered` page has a picture over all its text."""
    handle, rect = text.raw, raw.FS_RECTF()
    loose_box, pointer, unpack = raw.FPDFText_GetLooseCharBox, ctypes.byref(rect), struct.Struct("4f").unpack
    pieces: list[Piece] = []
    letters: list[str] = []
    glyphs: list[int] = []
    lefts: list[float] = []
    rights: list[float] = []
    base = size = end = floor = space = 0.0
    angle, scanned, spaced = 0, False, False

    def finish() -> None:
        if letters and size > 0.5:
            if not scanned and _SPELT_OUT.search("".join(letters)):
                for at in reversed(_tracking(text, letters, glyphs, lefts, rights, size)):
                    del letters[at], glyphs[at], lefts[at], rights[at]
            sides = array("f", lefts), array("f", rights)
            pieces.append(Piece("".join(letters), base, size, angle, array("i", glyphs), *sides, scanned))
            if scanned and end - lefts[0] > 2 * size:
                pieces[-1].slope = (start_of(text, glyphs[-1])[0] - base) / (end - lefts[0])

    west, south, east, north = crop
    # The hot loop: one call for a character, and more only where a piece may start.
    for index, letter in enumerate(letters_of(text)):
        if letter in _BLANKS:
            if scanned and letters and not spaced:
                loose_box(handle, index, pointer)
                left, top, right, bottom = unpack(rect)
                if angle:
                    left, right, bottom = turned(text, index, angle, left, bottom, right, top)
                end = _widen(letters, lefts, rights, left, right)
            spaced = True
            continue
        loose_box(handle, index, pointer)
        left, top, right, bottom = unpack(rect)
        if not (left < east and right > west and bottom < north and top > south):
            continue
        if angle:
            left, right, bottom = turned(text, index, angle, left, bottom, right, top)
        gap = left - end
        # The letters of a ligature share one box.
        follows = letters and gap < _WIDE_GAP * size and left > lefts[-1] - 0.25 * size
        if not follows or abs(bottom - floor) > 0.15 * size:
            start = start_of(text, index)
            if not (follows and _same_line(start, base, size, angle)):
                finish()
                base, size, angle = start
                if not angle and top - bottom > 6 * size:  # a bitmap font may state any size
                    size = 1.3 * (top - bottom)
                scanned = covered or is_invisible(text, index)
                # The boxes of drawn (Type 3) fonts hug the ink, so their gaps prove nothing.
                space = math.inf if scanned or hugs_ink(text, index, rect) else _SPACE * size
                letters, glyphs, lefts, rights, spaced = [], [], [], [], False
                left, top, right, bottom = unpack(rect)
                if angle:
                    left, right, bottom = turned(text, index, angle, left, bottom, right, top)
        if gap > space and letters:
            spaced = True
        # Some programs kern with a space of no width. An italic f leans over a real one.
        if spaced and (gap > 0.06 * size or scanned or letters[-1] == "f" or letter in "fj"):
            letters.append(" ")
            glyphs.append(index)
            lefts.append(end)
            rights.append(left)
        letters.append(letter)
        glyphs.append(index)
        lefts.append(left)
        rights.append(right)
        end, floor, spaced = right, bottom, False
    finish()
    _straighten(pieces)
    return _once([part for piece in pieces for part in _without_note_marks(piece, text)])


def _tracking(
    text: pdfium.PdfTextPage,
    letters: list[str],
    glyphs: list[int],
    lefts: list[float],
    rights: list[float],
    size: float,
) -> list[int]:
    """The spaces that are none: the letters are only set wide apart, as in many headings."""
    printed = [at for at, letter in enumerate(letters) if letter != " "]
    if len(printed) < 4 or sum(map(str.isalpha, letters)) < 0.6 * len(printed):
        return []
    usual = median(lefts[after] - rights[at] for at, after in pairwise(printed))
    return [
        at
        for at, letter in enumerate(letters)
        if letter == " "
        and rights[at] - lefts[at] < usual + 0.14 * size
        and (glyphs[at] == glyphs[at - 1] + 1 or raw.FPDFText_IsGenerated(text.raw, glyphs[at] - 1))
    ]


def _widen(letters: list[str], lefts: list[float], rights: list[float], left: float, right: float) -> float:
    """Tesseract fits a word and its space into the word's box. Give the word that room; return its end."""
    step = rights[-1] - lefts[-1]
    if step > 0 and abs(left - rights[-1]) < 0.15 * step and abs(right - left - step) < 0.03 * step:
        first = "".join(letters).rfind(" ") + 1
        start, step = lefts[first], (right - lefts[first]) / (len(letters) - first)
        for at in range(first, len(letters)):
            lefts[at], rights[at] = start + step * (at - first), start + step * (at - first + 1)
    return rights[-1]


def _straighten(pieces: Sequence[Piece]) -> None:
    """Move a crooked scan's pieces to where they would lie on a straight one, for finding their order."""
    for angle in {piece.angle for piece in pieces if piece.scanned}:
        alike = [piece for piece in pieces if piece.scanned and piece.angle == angle]
        slope = median([piece.slope for piece in alike if len(piece.text) > 15] or [0])
        for piece in alike:
            piece.straighten(slope)


def _same_line(start: tuple[float, float, int], base: float, size: float, angle: int) -> bool:
    return start[2] == angle and abs(start[0] - base) < 0.15 * size and 0.6 * size < start[1] < 1.6 * size


def _without_note_marks(piece: Piece, text: pdfium.PdfTextPage) -> Sequence[Piece]:
    """Some fonts have raised figures on the ordinary baseline. One after a code must not join it."""
    for figure in _AFTER_CODE.finditer(piece.text) if not piece.angle and not piece.scanned else ():
        at = figure.end() - 1
        if text.get_charbox(piece.glyphs[at])[1] > piece.base + 0.2 * piece.size:
            code, mark = piece.parted(at, at)
            mark.base += 0.2 * piece.size
            return code, mark
    return (piece,)


def _once(pieces: list[Piece]) -> list[Piece]:
    """Text printed twice, for a shadow or for boldness, counts once: the upper printing, if it shows."""
    kept: dict[tuple[str, int, int], Piece] = {}
    hidden = set()
    for piece in pieces:
        column, row = int(piece.left // 8), int(piece.base // 8)
        for key in [(piece.text, column + x, row + y) for x in (-1, 0, 1) for y in (-1, 0, 1)]:
            if (under := kept.get(key)) is None or under in hidden:
                continue
            apart = max(abs(under.left - piece.left), abs(under.base - piece.base))
            if apart < 0.18 * piece.size:
                hidden.add(piece if piece.scanned else under)
                piece.shadow = apart + under.shadow
        kept[piece.text, column, row] = piece
    return [piece for piece in pieces if piece not in hidden]
