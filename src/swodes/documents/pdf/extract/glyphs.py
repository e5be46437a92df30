"""What PDFium knows of one glyph on a page."""

import ctypes
import math
import re
import string
from array import array
from collections import deque
from collections.abc import Sequence
from itertools import repeat
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.text_run import Emphasis
from swodes.documents.pdf.geometry import turn

# PDFium gives its own marks for a hyphen that ends a line. Other control codes are glyphs with no known text.
_CLEAN = dict.fromkeys((*range(1, 9), 11, 12, *range(14, 32), *range(0x7F, 0xA0), 0x2028, 0x2029), "\ufffd")
_CLEAN |= {2: "-", 0xFFFE: "-"} | dict.fromkeys(range(0xD800, 0xE000), "\ufffd")
# Known private-use codes: Adobe's old-style figures and small capitals, and the Symbol font's signs.
_CLEAN |= {0xF700 + ord(letter): letter for letter in string.digits + string.ascii_lowercase}
_CLEAN |= {0xF02B: "+", 0xF02D: "−", 0xF0B4: "×"}
_UNCLEAN = re.compile(f"[{''.join(map(chr, _CLEAN))}]")
_BOLD = re.compile(r"bold|black|heavy|demi|bd\b", re.IGNORECASE)
_ITALIC = re.compile(r"ital|obli|It\b", re.IGNORECASE)
_ITALIC_FLAG, _BOLD_FLAG = 64, 1 << 18


def letters_of(text: pdfium.PdfTextPage) -> str:
    """One character for each of the page's glyphs."""
    count = text.count_chars()
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    written = raw.FPDFText_GetText(text.raw, 0, count, buffer) - 1
    letters = bytes(buffer)[: 2 * max(0, written)].decode("utf-16-le", "replace")
    if not len(letters) == written == count:
        letters = "".join(chr(min(raw.FPDFText_GetUnicode(text.raw, at), 0x10FFFF)) for at in range(count))
    return _UNCLEAN.sub(lambda found: _CLEAN[ord(found[0])], letters)


def _unchecked(function: Any, result: type) -> Any:
    """A PDFium function without ctypes' conversion of its arguments, which takes most of a call's time."""
    bare = type(function)(ctypes.cast(function, ctypes.c_void_p).value)
    bare.restype = result
    return bare


_loose_box = _unchecked(raw.FPDFText_GetLooseCharBox, ctypes.c_int)
_object_address = _unchecked(raw.FPDFText_GetTextObject, ctypes.c_void_p)


def loose_boxes(text: pdfium.PdfTextPage, count: int) -> "array[float]":
    """The left, top, right and bottom of each glyph in turn, by its font's measures and not its ink."""
    boxes = array("f", bytes(16 * count))
    memory = (ctypes.c_char * (16 * count)).from_buffer(boxes)
    places = map(ctypes.byref, repeat(memory), range(0, 16 * count, 16))
    deque(map(_loose_box, repeat(text.raw), range(count), places), maxlen=0)
    return boxes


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


def start_of(text: pdfium.PdfTextPage, index: int) -> tuple[float, float, int]:
    """The baseline, size and angle of a run that would start at this glyph."""
    exact, size, _, _ = shape_of(text, index)
    square = round(exact / 90) * 90
    angle = (square if abs(exact - square) < th.SKEW else round(exact)) % 360
    x, y = origin_of(text, index)
    return turn(-angle).transform((x, y))[1] if angle else y, size, angle


def turned(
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


def hugs_ink(text: pdfium.PdfTextPage, index: int, loose_bottom: float, loose_top: float) -> bool:
    _, bottom, _, top = text.get_charbox(index)
    return bool(abs(loose_top - top) + abs(loose_bottom - bottom) < 0.01)


def is_invisible(text: pdfium.PdfTextPage, index: int) -> bool:
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text.raw, index))
    return bool(mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def layers_of(text: pdfium.PdfTextPage, index: int) -> list[str]:
    """The names of the layers that a glyph is in."""
    item, names = raw.FPDFText_GetTextObject(text.raw, index), []
    for at in range(raw.FPDFPageObj_CountMarks(item)):
        mark, name, length = raw.FPDFPageObj_GetMark(item, at), (ctypes.c_ushort * 256)(), ctypes.c_ulong()
        if raw.FPDFPageObjMark_GetParamStringValue(mark, b"Name", name, ctypes.sizeof(name), length):
            names.append(bytes(name).decode("utf-16-le", "replace").partition("\0")[0])
    return names


def address_of(pointer: object) -> int:
    """What tells one of PDFium's objects from another."""
    return int.from_bytes(pointer)  # type: ignore[arg-type]


def font_of(text: pdfium.PdfTextPage, index: int) -> tuple[str, int]:
    """The name and flags of a glyph's font."""
    name, flags = ctypes.create_string_buffer(256), ctypes.c_int()
    raw.FPDFText_GetFontInfo(text.raw, index, name, len(name), flags)
    return name.value.decode("latin-1"), flags.value


def emphasis_of(name: str, flags: int) -> Emphasis:
    """A font's, by its name and flags. Its stated weight is too often wrong."""
    bold, italic = _BOLD.search(name) or flags & _BOLD_FLAG, _ITALIC.search(name) or flags & _ITALIC_FLAG
    return Emphasis(Emphasis.BOLD * bool(bold) + Emphasis.ITALIC * bool(italic))


class EmphasisReader:
    """Finds where a page's runs turn bold or italic, without asking about every glyph."""

    def __init__(self, text: pdfium.PdfTextPage) -> None:
        self._text, self._handle = text, text.raw
        self._by_font: dict[int, int] = {}

    def changes(self, glyphs: Sequence[int]) -> tuple[tuple[int, int], ...]:
        """As `TextRun.emphasis`. One text object's glyphs are alike and together, so its end is bisected."""
        changes: list[tuple[int, int]] = []
        ask, handle = _object_address, self._handle
        at, last = 0, len(glyphs) - 1
        final = ask(handle, glyphs[last])
        while at <= last:
            if (flags := self._flags(glyphs[at])) != (changes[-1][1] if changes else 0):
                changes.append((glyphs[at], flags))
            if (own := ask(handle, glyphs[at])) == final:
                break
            beyond = last
            while beyond - at > 1:
                middle = (at + beyond) // 2
                at, beyond = (middle, beyond) if ask(handle, glyphs[middle]) == own else (at, middle)
            at = beyond
        return tuple(changes)

    def _flags(self, glyph: int) -> int:
        font = address_of(raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(self._handle, glyph)))
        if font not in self._by_font:
            self._by_font[font] = int(emphasis_of(*font_of(self._text, glyph)))
        return self._by_font[font]
