"""Formats that swodes knows but does not read, and what to save each as."""

import re

from swodes.rules.errors import SwodesError

LOCKED = "is locked with a password. Open it in its own program and save a copy without one."

_OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_AS_DOCX = "Open it in Word or LibreOffice and save it as .docx"
_AS_XLSX = "Open it in Excel or LibreOffice and save it as .xlsx"
_AS_PDF = "Export it as a PDF"

# How the file begins, what it is, and the advice.
_SIGNATURES = (
    (rb"\xffWPC", "a WordPerfect file", _AS_DOCX),
    (rb"GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP", "a GIF, TIFF or WebP picture", "Save it as PNG or JPEG"),
    (rb"AT&TFORM|%!PS|.{60}BOOKMOBI", "a DjVu, PostScript or Kindle book", _AS_PDF),
    (
        rb"\x1f\x8b|Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|BZh\d1AY",
        "an archive",
        "Unpack it, or pack its books as a .zip",
    ),
    (rb"<\?xml[^>]*>\s*<office:document\b", "a flat OpenDocument file", "Save it as .odt or .xlsx"),
    (rb"<\?xml[^>]*>\s*<\?mso-application", "an Office XML file", "Save it as .docx or .xlsx"),
    (rb"(?=From: <Saved|MIME-Version:).{,600}multipart/related", "a web archive", "Save the page as HTML"),
)
# A stream that an old Office file holds.
_STREAMS = (
    ("WordDocument", "an old Word file (.doc)", _AS_DOCX),
    ("PowerPoint Document", "a slide show", _AS_PDF),
)
# A member that a zip file holds, or the end of its `mimetype`.
_PACKAGES = (
    ("xl/workbook.bin", "a binary Excel file (.xlsb)", _AS_XLSX),
    ("opendocument.presentation", "a slide show", _AS_PDF),
    ("opendocument.graphics", "a drawing", _AS_PDF),
    ("ppt/presentation.xml", "a slide show", _AS_PDF),
    ("Index/Document.iwa", "a Pages or Numbers file", "Export it as .docx or .xlsx"),
)


def is_old_workbook(data: bytes) -> bool:
    """Returns whether it is an .xls file. A Word file or a slide show may have one embedded in it."""
    if not data.startswith(_OLD_OFFICE):
        return False
    has_book = any(f"{stream}\0".encode("utf-16-le") in data for stream in ("Workbook", "Book"))
    return has_book and not any(stream.encode("utf-16-le") in data for stream, _, _ in _STREAMS)


def refuse_unsupported(data: bytes) -> None:
    if data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise SwodesError(LOCKED)
        for stream, what, advice in _STREAMS:
            if stream.encode("utf-16-le") in data:
                raise _refusal(what, advice)
        raise _refusal("an old or damaged Office file", "Save it as .docx or .xlsx")
    for signature, what, advice in _SIGNATURES:
        if re.match(signature, data[:1024], re.DOTALL):
            raise _refusal(what, advice)
    if data.endswith(bytes(4)):  # no text does, in any encoding
        raise SwodesError("is not a document that swodes can read, or its download failed. Get a fresh copy.")


def unsupported_package(names: list[str], mimetype: str) -> SwodesError:
    for sign, what, advice in _PACKAGES:
        if sign in names or sign in mimetype:
            return _refusal(what, advice)
    return SwodesError("is a zip of other files, and not one document. Unpack it.")


def _refusal(what: str, advice: str) -> SwodesError:
    return SwodesError(f"is {what}, which swodes does not read. {advice}.")
