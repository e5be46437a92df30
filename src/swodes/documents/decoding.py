"""Bytes to characters and back, so that every byte outside an edit survives."""

import codecs
import re
from dataclasses import dataclass

import charset_normalizer

from swodes.rules.errors import EncodingNeeded, SwodesError, quoted
from swodes.rules.limits import MB, MOST_TEXT

# Left open, the library garbles short texts. Latin-1 is for the five bytes that Windows-1252 lacks.
_ENCODINGS = ["utf_8", "cp1252", "latin_1", "utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_MOST_MESS = 2.0  # the default refuses tables drawn with lines, and much text from PDFs
_NOT_TEXT = "is not a document that swodes can read, or is cut short. Save it as PDF, DOCX, XLSX or text."
_CONTROLS = re.compile(r"[\0-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 8192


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
    """The text of a file, in the given encoding or else in the one that fits."""
    check_size(len(data))
    if not encoding:
        fits = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=_MOST_MESS)
        # It ranks Windows-1252 first where UTF-8 holds an unusual character, such as a PDF's bullet.
        best = next((match for match in fits if match.encoding == "utf_8"), fits.best())
        if best is None:
            raise SwodesError(_NOT_TEXT)
        encoding = best.encoding
    try:
        name = _exact_codec(encoding, data)
        whole = data.decode(name)
    except UnicodeError as error:
        raise EncodingNeeded(f"is not valid {encoding} text.") from error
    except (LookupError, ValueError) as error:
        raise SwodesError(
            f"cannot be read as {quoted(encoding)}: no such encoding. Try utf-8, cp1252 or mac-roman."
        ) from error
    if _is_binary(whole):
        raise SwodesError(_NOT_TEXT)
    exact = whole.removeprefix("\ufeff")
    text = re.sub(r"\r(?!\n)", "\n", exact) if "\r" in exact else exact
    decoded = Decoded(text, exact, name, whole[: len(whole) - len(exact)])
    if decoded.encode(exact) != data:
        raise SwodesError(f"cannot be written back unchanged as {encoding}. Save it as UTF-8.")
    return decoded


def _exact_codec(encoding: str, data: bytes) -> str:
    """The codec that neither drops nor adds a byte-order mark, so that the file's own is written back."""
    name = codecs.lookup(encoding).name.removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        return name + ("-be" if data.startswith((codecs.BOM_UTF16_BE, b"\0")) else "-le")
    return name


def _is_binary(text: str) -> bool:
    """Text taken from a PDF has the odd control character, so only a crowd of them, or zeros, count."""
    sample = text[:_SAMPLE]
    return (
        len(_CONTROLS.findall(sample)) > max(2, len(sample) // 25) or sample.count("\0") > len(sample) // 100
    )
