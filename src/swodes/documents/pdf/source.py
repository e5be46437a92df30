"""Opening a file with each of the two libraries, and saying what is wrong with it when that fails."""

import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pikepdf
import pypdfium2 as pdfium
from pikepdf import Array, Dictionary, Stream

from swodes.documents.pdf.geometry import Box, Viewport
from swodes.rules.errors import PasswordNeeded, SwodesError
from swodes.rules.limits import MB

_KEPT_PAGES, _KEPT_BYTES = 50, 30 * MB
_REMEDY = "Get a fresh copy, or open it in a PDF viewer and save it again."

PIKEPDF_ERRORS = (
    pikepdf.PdfError,
    pikepdf.DataDecodingError,
    getattr(pikepdf, "PikepdfError", pikepdf.PdfError),
)
# pikepdf raises Python's own errors when an object is not of the type that the format promises.
_FAILURES = (
    *PIKEPDF_ERRORS,
    pdfium.PdfiumError,
    ArithmeticError,
    AttributeError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)

# Their complaints would reach the terminal beside our own error.
for _library in ("pikepdf", "pypdfium2"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def damaged(page: int | None = None) -> SwodesError:
    return SwodesError(f"{f'Page {page} of this' if page else 'This'} PDF is damaged. {_REMEDY}")


@contextmanager
def damage_as_error(page: int | None = None) -> Iterator[None]:
    """Turn a library's failure into an error for the user."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except _FAILURES as error:
        raise damaged(page) from error


def _password_error(password: str | None) -> SwodesError:
    if password:
        return PasswordNeeded("That password does not open this PDF.")
    return PasswordNeeded("This PDF is locked.")


def open_objects(data: bytes, password: str | None) -> pikepdf.Pdf:
    """The file's objects, to look at or change."""
    with damage_as_error():
        # A password that was given for a whole folder must not shut out the files that need none.
        # Older locks spell a password's accents in Latin-1.
        given = password or ""
        for attempt in dict.fromkeys(
            (b"", given.encode(errors="replace"), given.encode("latin-1", "replace"))
        ):
            try:
                return pikepdf.open(io.BytesIO(data), password=attempt)
            except pikepdf.PasswordError:
                continue
    raise _password_error(password)


def open_pages(data: bytes, password: str | None) -> pdfium.PdfDocument:
    """The file's pages, to read or draw."""
    for attempt in dict.fromkeys((None, password or None)):
        try:
            return pdfium.PdfDocument(data, password=attempt)
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_SECURITY:
                raise SwodesError("This PDF is locked to one viewer. Ask for an unlocked copy.") from error
            if error.err_code != pdfium.raw.FPDF_ERR_PASSWORD:
                raise damaged() from error
    raise _password_error(password)


class PageLoader:
    """Loads pages with PDFium. It reopens the file now and then, since PDFium keeps all that it has read."""

    def __init__(self, data: bytes, password: str | None) -> None:
        self._data, self._password = data, password
        self._pages: pdfium.PdfDocument | None = None
        self._left = 0

    @contextmanager
    def page(self, number: int) -> Iterator[pdfium.PdfPage]:
        """`number` counts from 1."""
        if self._pages is None or not self._left:
            self.close()
            self._pages = open_pages(self._data, self._password)
            self._left = max(1, min(_KEPT_PAGES, _KEPT_BYTES * len(self._pages) // len(self._data)))
        self._left -= 1
        with damage_as_error(number), closing(self._pages[number - 1]) as page:
            yield page

    def close(self) -> None:
        if self._pages is not None:
            self._pages.close()
            self._pages = None


def viewport_of(page: pdfium.PdfPage) -> Viewport:
    return Viewport(Box(*page.get_bbox()), page.get_rotation())


def save(pdf: pikepdf.Pdf, *, locked: bool | pikepdf.Encryption = True) -> bytes:
    """The file's bytes, with its pictures as they were and, if it had a lock, the same lock."""
    target = io.BytesIO()
    lock = pdf.is_encrypted if locked is True else locked
    pdf.save(
        target,
        encryption=lock,
        deterministic_id=not (lock or pdf.is_encrypted),
        fix_metadata_version=False,
        min_version="1.5",  # the first with layers
    )
    return target.getvalue()


def contents_of(page: pikepdf.Page) -> list[Stream]:
    contents = page.obj.get("/Contents")
    parts = list(contents) if isinstance(contents, Array) else [contents]
    return [part for part in parts if isinstance(part, Stream)]


def entries(owner: pikepdf.Object | None, key: str) -> pikepdf.Object:
    """The dictionary under a key, or an empty one."""
    found = owner.get(key) if isinstance(owner, Dictionary | Stream) else None
    return found if isinstance(found, Dictionary) else Dictionary()
