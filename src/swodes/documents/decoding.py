"""Bytes to characters and back, so that every byte outside an edit survives."""

import codecs
import re
from dataclasses import dataclass

from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import MB, MOST_TEXT

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # before UTF-16, whose mark begins it
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SAMPLE = 8192
_CONTROLS = bytes(code for code in range(32) if chr(code) not in "\t\n\v\f\r\x1a\x1b")
_CHARSET = re.compile(
    rb"""<(?:meta|\?xml)\b[^<>]{0,200}?(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE
)
_STRAY = "[\udc80-\udcff]"


@dataclass(frozen=True, slots=True)
class Decoded:
    """A text file. `text` is for reading and `exact` for writing; their offsets are the same."""

    text: str
    exact: str
    encoding: str
    mark: bytes

    def encode(self, exact: str) -> bytes:
        try:
            return self.mark + exact.encode(self.encoding, "surrogateescape")
        except UnicodeError as error:
            raise SwodesError(f"cannot be written back as {self.encoding}. Save it as UTF-8.") from error


def check_size(size: int) -> None:
    if size > MOST_TEXT:
        raise SwodesError(f"is past the limit of {MOST_TEXT // MB} MB of text. Split it into smaller files.")


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """By byte-order mark, then the given encoding, UTF-8, a web page's own, and last Windows-1252."""
    check_size(len(data))
    asked = encoding and _codec(encoding, data)
    mark, marked = next(((mark, name) for mark, name in _MARKS if data.startswith(mark)), (b"", None))
    body = data[len(mark) :]
    name = marked or asked or _wide(body) or "utf-8"
    try:
        text = exact = body.decode(name)
    except UnicodeError as error:
        if (asked and not marked) or name != "utf-8":
            mend = "It may be cut short or damaged" if marked else "Give its real encoding with --encoding"
            raise SwodesError(f"is not valid {name} text. {mend}.") from error
        _refuse_binary(body)
        name = "utf-8" if marked else _declared(body) or ("utf-8" if _mostly_utf8(body) else "cp1252")
        exact = body.decode(name, "surrogateescape")
        text = re.sub(_STRAY, lambda stray: bytes([ord(stray[0]) & 0xFF]).decode("cp1252", "replace"), exact)
    _refuse_binary(text[:_SAMPLE].encode(errors="replace"))
    if "\r" in text:
        text = re.sub(r"\r(?!\n)", "\n", text)
    decoded = Decoded(text, exact, name, mark)
    if asked and decoded.encode(exact) != data:
        raise SwodesError(f"cannot be written back unchanged as {name}. Save it as UTF-8.")
    return decoded


def _codec(encoding: str, data: bytes) -> str:
    try:
        "".encode(encoding)
        name = codecs.lookup(encoding).name
    except (LookupError, ValueError) as error:
        raise SwodesError(
            f"cannot be read as {quoted(encoding)}: no such encoding. Try utf-8, cp1252 or mac-roman."
        ) from error
    # These three would add a byte-order mark that the file does not have.
    return {"utf-8-sig": "utf-8", "utf-16": _wide(data) or "utf-16-le", "utf-32": "utf-32-le"}.get(name, name)


def _declared(data: bytes) -> str | None:
    """The encoding that a web page names, if its bytes bear that out. Often they were saved again since."""
    if not (found := _CHARSET.search(data, 0, _SAMPLE)):
        return None
    try:
        name = codecs.lookup(found[1].decode().lower().removeprefix("x-")).name
        fits = data.decode(name).encode(name) == data and found[0].decode(name).encode() == found[0]
    except (LookupError, ValueError):
        return None
    # Browsers take Latin-1 for Windows-1252, which is tried anyway.
    return name if fits and name not in ("iso8859-1", "cp1252") else None


def _wide(data: bytes) -> str | None:
    """UTF-16 with no mark shows as a zero in nearly every other byte."""
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) * 0.35 and min(even, odd) < len(sample) * 0.02:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _mostly_utf8(data: bytes) -> bool:
    """A stray byte must not turn every real minus sign and no-break space into nonsense."""
    valid = data.decode("utf-8", "ignore")
    wide = len(valid) - len(valid.encode("ascii", "ignore"))
    return wide > 0 and 2 * wide >= len(data) - len(valid.encode())


def _refuse_binary(data: bytes) -> None:
    """Text taken from a PDF has the odd control character, so only a crowd of them, or early zeros, count."""
    sample = data[:_SAMPLE]
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    if controls > max(2, len(sample) // 25) or sample.count(0) > len(sample) // 100:
        raise SwodesError(
            "is not a document that swodes can read. Save it as PDF, DOCX, ODT, HTML, XLSX or plain text."
        )
