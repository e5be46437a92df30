"""Bytes to characters and back, so that every byte outside an edit survives."""

import codecs
import re
from dataclasses import dataclass

import chardet

from swodes.rules.errors import EncodingNeeded, SwodesError, quoted
from swodes.rules.limits import MB, MOST_TEXT

# A file may be in, or declare, any of these. With all that chardet knows, it misreads more short texts.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "iso8859-1", "mac-roman", "cp1250", "iso8859-2", "cp1251", "koi8-r", "cp1253", "cp1254"),
    *("cp932", "shift_jis", "euc-jp", "gb18030", "big5", "cp949", "euc-kr"),
)
_NOT_TEXT = "is not a document that swodes can read, or is cut short. Save it as PDF, DOCX, XLSX or text."


@dataclass(frozen=True, slots=True)
class Decoded:
    """A text file. `text` is for reading and `exact` keeps its line ends; their offsets are the same."""

    text: str
    exact: str
    encoding: str
    mark: str  # its byte-order mark, if it has one

    def encode(self, exact: str) -> bytes:
        try:
            return f"{self.mark}{exact}".encode(self.encoding)
        except UnicodeError as error:
            raise SwodesError(f"cannot be written back as {self.encoding}. Save it as UTF-8.") from error


def check_size(size: int) -> None:
    if size > MOST_TEXT:
        raise SwodesError(f"is past the limit of {MOST_TEXT // MB} MB of text. Split it into smaller files.")


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Returns the text of a file, in the given encoding or else in the one that it declares or fits."""
    check_size(len(data))
    chosen = encoding or _detect_encoding(data)
    try:
        name = _exact_codec(chosen, data)
        whole = data.decode(name)
    except UnicodeError as error:
        raise (
            EncodingNeeded(f"is not valid {encoding} text.") if encoding else SwodesError(_NOT_TEXT)
        ) from error
    except (LookupError, ValueError) as error:
        raise SwodesError(
            f"cannot be read as {quoted(chosen)}: no such encoding. Try utf-8, cp1252 or mac-roman."
        ) from error
    exact = whole.removeprefix("\ufeff")
    text = re.sub(r"\r(?!\n)", "\n", exact) if "\r" in exact else exact
    decoded = Decoded(text, exact, name, whole[: len(whole) - len(exact)])
    if decoded.encode(exact) != data:
        raise SwodesError(f"cannot be written back unchanged as {chosen}. Save it as UTF-8.")
    return decoded


def _detect_encoding(data: bytes) -> str:
    found = chardet.detect(data, include_encodings=_ENCODINGS, prefer_superset=True, max_bytes=MOST_TEXT)
    return found["encoding"] or "utf-8"  # it names none for a short text with a control character


def _exact_codec(encoding: str, data: bytes) -> str:
    """Returns the codec to write the file back with. It neither drops nor adds a byte-order mark."""
    name = codecs.lookup(encoding).name.removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        return name + ("-be" if data.startswith((codecs.BOM_UTF16_BE, b"\0")) else "-le")
    return "utf-8" if name == "cp1252" and data.isascii() else name  # a renamed label may bring an accent
