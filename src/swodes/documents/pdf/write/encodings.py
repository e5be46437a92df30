"""What a font's codes spell, and how wide they are."""

import re
import string
from decimal import Decimal

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream

from swodes.documents.pdf.source import entries
from swodes.documents.pdf.unpacking import unpack

_SECTION = re.compile(rb"begin(bfchar|bfrange)(.*?)end", re.DOTALL)
_ITEM = re.compile(rb"<([0-9A-Fa-f\s]*)>|\[([^\]]*)\]")
_CODECS = {"/WinAnsiEncoding": "cp1252", "/MacRomanEncoding": "mac_roman"}
_NAMES = (
    "zero one two three four five six seven eight nine plus hyphen minus endash emdash comma period "
    "colon semicolon slash parenleft parenright bracketleft bracketright asterisk question exclam"
)
_GLYPHS = dict(zip(_NAMES.split(), "0123456789+-−–—,.:;/()[]*?!", strict=True))
_GLYPHS |= {letter: letter for letter in string.ascii_letters}


def code_length(font: pikepdf.Object) -> int | None:
    """Bytes to a code, if the font is of a kind that can be used again."""
    if font.get("/Subtype") == "/Type0":
        return 2 if font.get("/Encoding") == "/Identity-H" else None
    return 1 if font.get("/Subtype") in ("/Type1", "/TrueType", "/MMType1", "/Type3") else None


def is_embedded(font: pikepdf.Object) -> bool:
    described = entries(font, "/FontDescriptor")
    return font.get("/Subtype") in ("/Type0", "/Type3") or any(
        f"/FontFile{kind}" in described for kind in ("", "2", "3")
    )


def spelling(font: pikepdf.Object) -> dict[int, str]:
    """The letter of each code whose meaning the file states. A guess could print a wrong figure."""
    letters = _by_encoding(font) if code_length(font) == 1 else {}
    table = font.get("/ToUnicode")
    return letters | _by_table(unpack(table).data) if isinstance(table, Stream) else letters


def _by_encoding(font: pikepdf.Object) -> dict[int, str]:
    encoding = font.get("/Encoding")
    base = encoding.get("/BaseEncoding") if isinstance(encoding, Dictionary) else encoding
    letters = {}
    if codec := _CODECS.get(str(base)):
        letters = {code: bytes([code]).decode(codec, "replace") for code in range(32, 256)}
    elif not is_embedded(font):
        letters = {ord(letter): letter for letter in _GLYPHS.values() if letter.isascii()}
    code = 0
    differences = entries(font, "/Encoding").get("/Differences")
    for item in differences if isinstance(differences, Array) else ():
        if isinstance(item, Name):
            letters[code] = _GLYPHS.get(bytes(item.unparse()).decode("latin-1")[1:], "")
            code += 1
        elif isinstance(item, int):
            code = item
    return letters


def _by_table(table: bytes) -> dict[int, str]:
    letters = {}
    for kind, body in _SECTION.findall(table):
        items = [(b"".join(one.split()), many) for one, many in _ITEM.findall(body)]
        step = 2 if kind == b"bfchar" else 3
        for at in range(0, len(items) - step + 1, step):
            first, last = (int(items[at + index][0] or b"0", 16) for index in (0, step - 2))
            target, listed = items[at + step - 1]
            codes = range(first, min(last, 0xFFFF) + 1)
            if listed:
                for code, (each, _) in zip(codes, _ITEM.findall(listed), strict=False):
                    letters[code] = chr(int(each, 16)) if len(each) == 4 and each.isalnum() else ""
            elif len(target) in (2, 4):
                letters |= {code: chr(int(target, 16) + code - first) for code in codes}
            else:
                letters[first] = ""
    return letters


def widths(font: pikepdf.Object) -> tuple[dict[int, float], float | None]:
    """Each code's width in ems, and that of the codes that are not listed."""
    if code_length(font) == 1:
        listed, first = font.get("/Widths"), font.get("/FirstChar")
        if not isinstance(listed, Array) or not isinstance(first, int):
            return {}, None
        scale = 1000 * float(font.FontMatrix[0]) if font.get("/Subtype") == "/Type3" else 1
        return {first + at: scale * _in_ems(width) for at, width in enumerate(listed)}, None
    inner = font.DescendantFonts[0]
    found: dict[int, float] = {}
    numbers: list[object] = []
    for item in inner.get("/W", Array()).as_list():
        if isinstance(item, Array):
            found |= {_whole(numbers[-1]) + at: _in_ems(width) for at, width in enumerate(item)}
            numbers = []
        elif len(numbers) == 2:
            found |= dict.fromkeys(
                range(_whole(numbers[0]), min(_whole(numbers[1]), 0xFFFF) + 1), _in_ems(item)
            )
            numbers = []
        else:
            numbers.append(item)
    return found, _in_ems(inner.get("/DW", 1000))


def _whole(number: object) -> int:
    return max(0, number) if isinstance(number, int) else 0


def _in_ems(width: object) -> float:
    return float(width) / 1000 if isinstance(width, int | Decimal) else 0.0
