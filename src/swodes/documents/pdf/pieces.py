"""A page's characters, gathered into pieces: stretches of one line with no wide gap in them."""

import ctypes
import math
import re
import struct
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median

import pypdfium2 as pdfium
from pypdfium2 import raw

from swodes.documents.pdf.geometry import Box, turn

# Distances are in ems: the size of the type.
_WIDE_GAP = 0.6
_SPACE = 0.16
_AFTER_CODE = re.compile(r"\dD(?:\+\d)?\d")
_SKEW = 6  # degrees by which a scan may lie crooked and still count as straight
_BLANKS = frozenset(" \t\r\n\xa0\0\u2002\u2003\u2007\u2009\u200a\u200b\u202f\ufeff")
# PDFium gives its own marks for a hyphen that ends a line. Other control codes are glyphs with no known text.
_CLEAN = dict.fromkeys((*range(1, 9), 11, 12, *range(14, 32), *range(0x7F, 0xA0), 0x2028, 0x2029), "\ufffd")
_CLEAN |= {2: "-", 0xFFFE: "-"} | dict.fromkeys(range(0xD800, 0xE000), "\ufffd")


@dataclass(slots=True, eq=False)
class Piece:
    """Its distances are in the frame of its `angle`, where it reads from left to right."""

    text: str
    base: float
    size: float
    angle: int
    # For each character: its number on the page (a space has that of the next), and its two sides.
    glyphs: "array[int]"
    lefts: "array[float]"
    rights: "array[float]"
    scanned: bool = False
    widget: int | None = None  # a form field's place among the page's annotations; `glyphs` index its value
    slope: float = 0  # of a crooked scan's baseline
    drift: float = 0  # what straightening the scan has added to `left` and `right`
    lift: float = 0  # and to `base`
    shadow: float = 0  # how far off a second printing of it lies
    # Found with the reading order.
    justified: bool = False  # the gap before it is only a stretched space
    earliest: float = 0  # how far left and right it may grow
    limit: float = 0
    align: float = 0  # in a table: 0 left, 0.5 centred, 1 right
    left: float = field(init=False)
    right: float = field(init=False)

    def __post_init__(self) -> None:
        self.left, self.right = self.lefts[0] + self.drift, self.rights[-1] + self.drift
        self.earliest, self.limit = self.left - 0.15 * self.size, self.right

    def parted(self, end: int, start: int) -> "tuple[Piece, Piece]":
        """The characters before `end`, and those from `start`."""

        def part(some: slice) -> Piece:
            text, glyphs, lefts, rights = (
                self.text[some],
                self.glyphs[some],
                self.lefts[some],
                self.rights[some],
            )
            lift = self.base - self.base_at(lefts[0])
            return replace(self, text=text, glyphs=glyphs, lefts=lefts, rights=rights, lift=lift)

        return part(slice(end)), part(slice(start, None))

    def base_at(self, along: float) -> float:
        """The baseline as printed."""
        return self.base - self.lift + self.slope * (along - self.lefts[0])

    def box(self, start: int, end: int) -> Box:
        """Where some of its characters stand, in its own frame."""
        base = self.base_at(self.lefts[start])
        return Box(self.lefts[start], base - 0.22 * self.size, self.rights[end - 1], base + 0.82 * self.size)


def read_pieces(text: pdfium.PdfTextPage, crop: Box, *, covered: bool) -> list[Piece]:
    """The displayed pieces, in the order drawn. A `covered` page has a picture over all its text."""
    handle, rect = text.raw, raw.FS_RECTF()
    loose_box, pointer, unpack = raw.FPDFText_GetLooseCharBox, ctypes.byref(rect), struct.Struct("4f").unpack
    pieces: list[Piece] = []
    letters: list[str] = []
    glyphs: list[int] = []
    lefts: list[float] = []
    rights: list[float] = []
    guessed: list[int] = []  # spaces that PDFium did not see
    base = size = end = floor = 0.0
    angle, scanned, spaced = 0, False, False

    def finish() -> None:
        if len(guessed) > max(2, 0.3 * len(letters)):  # the letters are only set wide apart
            for at in reversed(guessed):
                del letters[at], glyphs[at], lefts[at], rights[at]
        guessed.clear()
        if letters and size > 0.5:
            sides = array("f", lefts), array("f", rights)
            pieces.append(Piece("".join(letters), base, size, angle, array("i", glyphs), *sides, scanned))
            if scanned and end - lefts[0] > 2 * size:
                pieces[-1].slope = (_start(text, glyphs[-1])[0] - base) / (end - lefts[0])

    west, south, east, north = crop
    # The hot loop: one call for a character, and more only where a piece may start.
    for index, letter in enumerate(_letters(text)):
        if letter in _BLANKS:
            if scanned and letters and not spaced and not angle:
                loose_box(handle, index, pointer)
                end = _widen(letters, lefts, rights, rect.left, rect.right)
            spaced = True
            continue
        loose_box(handle, index, pointer)
        left, top, right, bottom = unpack(rect)
        if not (left < east and right > west and bottom < north and top > south):
            continue
        if angle:
            left, right, bottom = _turned(text, index, angle, left, bottom, right, top)
        gap = left - end
        # The letters of a ligature share one box.
        follows = letters and gap < _WIDE_GAP * size and left > lefts[-1] - 0.25 * size
        if not follows or abs(bottom - floor) > 0.15 * size:
            start = _start(text, index)
            if not (follows and _same_line(start, base, size, angle)):
                finish()
                base, size, angle = start
                if not angle and top - bottom > 6 * size:  # a bitmap font may state any size
                    size = 1.3 * (top - bottom)
                scanned = covered or _invisible(text, index)
                letters, glyphs, lefts, rights, spaced = [], [], [], [], False
                left, top, right, bottom = unpack(rect)
                if angle:
                    left, right, bottom = _turned(text, index, angle, left, bottom, right, top)
        if gap > _SPACE * size and not spaced and letters and not scanned:
            guessed.append(len(letters))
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


def _widen(letters: list[str], lefts: list[float], rights: list[float], left: float, right: float) -> float:
    """Tesseract fits a word and its space into the word's box. Give the word that room; return its end."""
    step = rights[-1] - lefts[-1]
    if step > 0 and abs(left - rights[-1]) < 0.03 * step and abs(right - left - step) < 0.03 * step:
        first = "".join(letters).rfind(" ") + 1
        start, step = lefts[first], (right - lefts[first]) / (len(letters) - first)
        for at in range(first, len(letters)):
            lefts[at], rights[at] = start + step * (at - first), start + step * (at - first + 1)
    return rights[-1]


def _straighten(pieces: Sequence[Piece]) -> None:
    """Move a crooked scan's pieces to where they would lie on a straight one, for finding their order."""
    long = [piece.slope for piece in pieces if piece.scanned and len(piece.text) > 20 and not piece.angle]
    slope = median(long or [0])
    for piece in pieces if slope else ():
        if piece.scanned and not piece.angle:
            piece.drift, piece.lift = slope * piece.base, -slope * piece.left
            piece.base += piece.lift
            piece.__post_init__()


def _letters(text: pdfium.PdfTextPage) -> str:
    """One character for each of the page's glyphs."""
    count = text.count_chars()
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    written = raw.FPDFText_GetText(text.raw, 0, count, buffer) - 1
    letters = bytes(buffer)[: 2 * max(0, written)].decode("utf-16-le", "replace")
    if not len(letters) == written == count:
        letters = "".join(chr(min(raw.FPDFText_GetUnicode(text.raw, at), 0x10FFFF)) for at in range(count))
    return letters.translate(_CLEAN)


def origin_of(text: pdfium.PdfTextPage, index: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(text.raw, index, x, y)
    return x.value, y.value


def shape_of(text: pdfium.PdfTextPage, index: int) -> tuple[float, float, float, float]:
    """A glyph's angle in degrees, its em upward and along the line, and its slant."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text.raw, index, matrix)
    size = raw.FPDFText_GetFontSize(text.raw, index)
    a, b, c, d = size * matrix.a, size * matrix.b, size * matrix.c, size * matrix.d
    along, area = math.hypot(a, b), abs(a * d - b * c)
    if not 0 < area < math.inf:
        return 0, 0, 0, 0
    return math.degrees(math.atan2(b, a)), area / along, along, (a * c + b * d) / area


def _start(text: pdfium.PdfTextPage, index: int) -> tuple[float, float, int]:
    """The baseline, size and angle of a piece that would start at this glyph."""
    exact, size, _, _ = shape_of(text, index)
    square = round(exact / 90) * 90
    angle = (square if abs(exact - square) < _SKEW else round(exact)) % 360
    x, y = origin_of(text, index)
    return turn(-angle).transform((x, y))[1] if angle else y, size, angle


def _same_line(start: tuple[float, float, int], base: float, size: float, angle: int) -> bool:
    return start[2] == angle and abs(start[0] - base) < 0.15 * size and 0.6 * size < start[1] < 1.6 * size


def _turned(
    text: pdfium.PdfTextPage, index: int, angle: int, left: float, bottom: float, right: float, top: float
) -> tuple[float, float, float]:
    """A glyph's left, right and bottom in the frame of its angle."""
    if angle == 90:
        return bottom, top, -right
    if angle == 180:
        return -right, -left, -top
    if angle == 270:
        return -top, -bottom, left
    back = turn(-angle)
    start, base = back.transform(origin_of(text, index))
    middle, _ = back.transform(((left + right) / 2, (bottom + top) / 2))
    return start, 2 * middle - start, base


def _invisible(text: pdfium.PdfTextPage, index: int) -> bool:
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text.raw, index))
    return bool(mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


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
