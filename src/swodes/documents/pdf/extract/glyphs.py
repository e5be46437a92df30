"""What PDFium knows of one glyph on a page."""

import ctypes
import math
import string

import pypdfium2 as pdfium
from pypdfium2 import raw

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.geometry import turn

# PDFium gives its own marks for a hyphen that ends a line. Other control codes are glyphs with no known text.
_CLEAN = dict.fromkeys((*range(1, 9), 11, 12, *range(14, 32), *range(0x7F, 0xA0), 0x2028, 0x2029), "\ufffd")
_CLEAN |= {2: "-", 0xFFFE: "-"} | dict.fromkeys(range(0xD800, 0xE000), "\ufffd")
# Known private-use codes: Adobe's old-style figures and small capitals, and the Symbol font's signs.
_CLEAN |= {0xF700 + ord(letter): letter for letter in string.digits + string.ascii_lowercase}
_CLEAN |= {0xF02B: "+", 0xF02D: "−", 0xF0B4: "×"}


def letters_of(text: pdfium.PdfTextPage) -> str:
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


def hugs_ink(text: pdfium.PdfTextPage, index: int, loose: raw.FS_RECTF) -> bool:
    _, bottom, _, top = text.get_charbox(index)
    return bool(abs(loose.top - top) + abs(loose.bottom - bottom) < 0.01)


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
