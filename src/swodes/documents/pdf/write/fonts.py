"""Type to set the numbers in: the book's own where it has the letters, or else the nearest standard font.

An embedded font holds only the letters that the book uses, so a letter is trusted once it is seen in use.
"""

import binascii
import ctypes
import re
import struct
from collections import Counter
from contextlib import closing
from functools import cache
from typing import NamedTuple

import pikepdf
import pypdfium2 as pdfium
from pikepdf import Dictionary, Name
from pypdfium2 import raw

from swodes.documents.pdf.extract.glyphs import emphasis_of
from swodes.documents.pdf.extract.text_run import Emphasis
from swodes.documents.pdf.source import entries
from swodes.documents.pdf.write import encodings

_SUBSET = re.compile(r"^/?(?:[A-Z]{6}\+)?")
_MONO = re.compile(r"mono(?!type)|courier|consol|typewriter", re.IGNORECASE)
_SANS = re.compile(
    r"sans|helv|arial|goth|grotes|futura|univers|eurostile|frutiger|myriad|verdana|tahoma|calibri|carlito"
    r"|roboto|lato|avenir|optima|segoe|trebuchet",
    re.IGNORECASE,
)
_SERIF = re.compile(
    r"serif|times|roman|garamond|palatino|minion|book|caslon|cheltenham|libertin", re.IGNORECASE
)
_FIXED_FLAG, _SERIF_FLAG, _PLAIN_FLAG = 1, 2, 32
# As qpdf writes them: every bracket inside a string is escaped.
_LITERAL = re.compile(rb"\(((?:[^\\)]++|\\.)*+)\)", re.DOTALL)
_HEX = re.compile(rb"<([0-9a-fA-F]*+)>")
_STAND_INS = {"−": "–", "\u2011": "-", "\u2010": "-"}


class Face(NamedTuple):
    name: str  # in the book
    standard: str  # the nearest font that every viewer has


class Glyph(NamedTuple):
    """One letter of one font, ready to set."""

    font: str  # its name among the layer's resources
    code: bytes
    width: float  # in ems


def standard_font(family: str, *, bold: bool, italic: bool) -> str:
    style = "Bold" * bold + ("Italic" if family == "Times" else "Oblique") * italic
    return f"{family}-{style}" if style else "Times-Roman" if family == "Times" else family


def face_of(name: str, flags: int = 0, weight: int = 0) -> Face:
    if _MONO.search(name) or flags & _FIXED_FLAG:
        family = "Courier"
    elif _SANS.search(name):
        family = "Helvetica"
    else:
        sans = flags & _PLAIN_FLAG and not flags & _SERIF_FLAG and not _SERIF.search(name)
        family = "Helvetica" if sans else "Times"
    emphasis = emphasis_of(name, flags)
    bold, italic = Emphasis.BOLD in emphasis, Emphasis.ITALIC in emphasis
    medium = "medium" in name.lower() and weight >= 480  # some faces give this name to their plain weight
    return Face(_plain_name(name), standard_font(family, bold=bold or medium, italic=italic))


def _plain_name(name: str) -> str:
    return _SUBSET.sub("", name).removesuffix("-Identity-H")


def name_of(font: pikepdf.Object) -> str:
    name = font.get("/BaseFont")
    if not isinstance(name, Name):
        return ""
    spelt = re.sub(rb"#([0-9a-fA-F]{2})", lambda code: bytes([int(code[1], 16)]), name.unparse())
    return _plain_name(spelt.decode("latin-1"))


@cache
def standard_widths(name: str) -> dict[int, float]:
    found, width = {}, ctypes.c_float()
    with closing(pdfium.PdfDocument.new()) as scratch:
        font = raw.FPDFText_LoadStandardFont(scratch.raw, name.encode())
        for code in range(32, 256):
            raw.FPDFFont_GetGlyphWidth(font, ord(bytes([code]).decode("cp1252", "replace")), 1000, width)
            found[code] = width.value / 1000
        raw.FPDFFont_Close(font)
    return found


def _codes_in(shown: bytes, length: int) -> bytes:
    """The strings among some operands, joined, less any that is no whole number of codes."""

    def parse(literal: bytes) -> bytes:
        return bytes(pikepdf.Object.parse(b"(%b)" % literal))

    pieces = _LITERAL.split(shown)
    strings = list(map(binascii.a2b_hex, _HEX.findall(b"".join(pieces[::2]))))
    strings += [parse(b"".join(pieces[1::2]))] if length == 1 else map(parse, pieces[1::2])
    return b"".join(strings if length == 1 else (each for each in strings if len(each) % length == 0))


class FontSet:
    """The fonts that numbers can be set in. Note what each font shows before asking for glyphs."""

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self._shown: dict[str, dict[tuple[int, int], list[bytes]]] = {}
        self._glyphs: dict[str, dict[str, Glyph]] = {}
        self._whole: set[tuple[int, int]] = set()
        self.named = False  # whether it has given any font a name
        self.fonts: dict[str, pikepdf.Object] = {}

    def strings_shown_in(self, font: pikepdf.Object, *, whole: bool = False) -> list[bytes]:
        """The list in which to note what a font shows, in PDF's syntax. A `whole` font has every letter."""
        if not font.is_indirect:
            font = self._pdf.make_indirect(font)
        described = entries(font, "/FontDescriptor")
        if "/BaseFont" not in font and "/FontName" in described:
            # Browsers print some fonts as Type 3, which PDFium tells apart only if they are given this name.
            font.BaseFont, self.named = described.FontName, True
        if whole:
            self._whole.add(font.objgen)
        return self._shown.setdefault(name_of(font), {}).setdefault(font.objgen, [])

    def set(self, word: str, face: Face) -> list[Glyph]:
        """A word's glyphs: all from one font, but for signs and stops, which look alike in any."""
        own = self._own_glyphs(face.name)
        if not all(letter in own for letter in word if letter.isalnum()):
            own = {}
        return [own.get(letter) or self._standard_glyph(letter, face.standard) for letter in word]

    def _standard_glyph(self, letter: str, name: str) -> Glyph:
        if name not in self.fonts:
            font = Dictionary(
                Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(f"/{name}"), Encoding=Name.WinAnsiEncoding
            )
            self.fonts[name] = self._pdf.make_indirect(font)
        code = _STAND_INS.get(letter, letter).encode("cp1252", "replace")
        return Glyph(name, code, standard_widths(name).get(code[0], 0))

    def _own_glyphs(self, name: str) -> dict[str, Glyph]:
        if name not in self._glyphs:
            glyphs: dict[str, Glyph] = {}
            # Fonts of one name are parts of one typeface, often one to a chapter.
            for place, shown in self._shown.get(name, {}).items() if name else ():
                glyphs = self._glyphs_of(self._pdf.get_object(place), shown, name) | glyphs
            self._glyphs[name] = glyphs
        return self._glyphs[name]

    def _glyphs_of(self, font: pikepdf.Object, shown: list[bytes], name: str) -> dict[str, Glyph]:
        length = encodings.code_length(font)
        if length is None:
            return {}
        letters = encodings.spelling(font)
        widths, usual = encodings.widths(font)
        used = _codes_in(b"".join(shown), length)
        counts = Counter(used if length == 1 else struct.unpack(f">{len(used) // 2}H", used))
        # The commonest shape of a letter wins over its small capital or raised form.
        codes = [code for code, _ in reversed(counts.most_common())]
        embedded = encodings.is_embedded(font)
        if font.objgen in self._whole or not embedded:
            codes = [code for code in reversed(letters) if code < 256**length] + codes
        if not embedded and not widths:
            widths = standard_widths(face_of(name).standard)
        label = f"F{len(self.fonts)}"
        self.fonts[label] = font
        return {
            letters[code]: Glyph(label, code.to_bytes(length), width)
            for code in codes
            if code in letters and (width := widths.get(code, usual))
        }
