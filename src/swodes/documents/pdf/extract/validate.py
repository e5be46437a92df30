"""Whether a file can be read whole and within the limits. PDFium would not say, or would fill the memory."""

import re
from collections import Counter
from typing import cast

import pikepdf
from pikepdf import Name, Stream

from swodes.documents.pdf.source import PIKEPDF_ERRORS, contents_of, damage_as_error, damaged, entries
from swodes.documents.pdf.unpacking import MOST_UNPACKED, UnpacksTooFar, check_packed_objects, unpack
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB, MOST_NESTING, MOST_PAGES, MOST_PDF

MOST_DRAWING = MOST_UNPACKED  # on one page, unpacked, without its pictures
_CALL_COST = 250  # PDFium makes a copy of a form each time that it is drawn, however small it is
_CALL = re.compile(rb"(/[^\s/<>\[\](){}%]++)\s++Do\b")
_PRINT_AGAIN = "Leave that page out, or print it to a new PDF."


def check_bytes(data: bytes) -> None:
    if len(data) > MOST_PDF:
        raise SwodesError(f"This PDF is past the limit of {MOST_PDF // MB} MB. Split it into parts.")
    # Both libraries would mend a cut file by dropping what is missing, and say nothing.
    end = data.rfind(b"%%EOF")
    if end < 0 or data.find(b" obj", end) >= 0:
        raise SwodesError("This PDF is cut short, as if its download had stopped. Get a fresh copy.")
    with damage_as_error():
        check_packed_objects(data)


def count_pages(pdf: pikepdf.Pdf) -> int:
    with damage_as_error():
        count = len(pdf.pages)
    if count > MOST_PAGES:
        raise SwodesError(
            f"This PDF has {count:,} pages, past the limit of {MOST_PAGES:,}. Split it into parts."
        )
    if not count:
        raise damaged()
    return count


def check_objects(pdf: pikepdf.Pdf) -> set[int]:
    """Refuse a file that cannot be read whole. Return the pages, from 1, that may have lost their end."""
    sizes: dict[tuple[int, int], int] = {}
    suspect = set()
    for number, page in enumerate(pdf.pages, 1):
        with damage_as_error(number):
            pdf.get_warnings()
            drawing = _DrawingCheck(pdf, number, sizes)
            drawing.size(contents_of(page), entries(page.obj, "/Resources"), 0)
            if drawing.suspect:
                suspect.add(number)
    return suspect


def _form(objects: pikepdf.Object, spelt: bytes) -> Stream | None:
    try:
        found = objects.get(cast(Name, pikepdf.Object.parse(spelt)))
    except (*PIKEPDF_ERRORS, ValueError):  # no name after all, but part of a string or a picture
        return None
    return found if isinstance(found, Stream) and found.get("/Subtype") == "/Form" else None


class _DrawingCheck:
    """Unpacks all that one page draws. Forms that each draw the next twice would double it at every level."""

    def __init__(self, pdf: pikepdf.Pdf, number: int, sizes: dict[tuple[int, int], int]) -> None:
        self._pdf, self._number = pdf, number
        self._sizes = sizes  # of the forms seen so far, on any page
        self.suspect = False

    def size(self, streams: list[Stream], resources: pikepdf.Object, depth: int) -> int:
        if depth > MOST_NESTING:
            raise SwodesError(
                f"Page {self._number} is nested past the limit of {MOST_NESTING} deep. {_PRINT_AGAIN}"
            )
        size, objects = 0, entries(resources, "/XObject")
        for stream in streams:
            length, calls = self._unpack(stream)
            size += length
            for name, times in calls.items():
                form = _form(objects, name)
                if form is not None and form.objgen != stream.objgen:
                    if form.objgen not in self._sizes:
                        own = entries(form, "/Resources") if "/Resources" in form else resources
                        self._sizes[form.objgen] = self.size([form], own, depth + 1)
                    size += times * (_CALL_COST + self._sizes[form.objgen])
            if size > MOST_DRAWING:
                raise self._too_much()
        return size

    def _unpack(self, stream: Stream) -> tuple[int, Counter[bytes]]:
        """A stream's length, and how often it draws each picture or form."""
        try:
            operators, whole = unpack(stream)
        except UnpacksTooFar as error:
            raise self._too_much() from error
        except PIKEPDF_ERRORS as error:
            self._check_warnings(str(error))
            raise
        self._check_warnings()
        self.suspect |= not whole
        return len(operators), Counter(_CALL.findall(operators) if b"Do" in operators else ())

    def _check_warnings(self, failure: str = "") -> None:
        """Refuse a stream that qpdf finds broken. PDFium would read a part of it and say nothing."""
        complaints = " ".join([failure, *map(str, self._pdf.get_warnings())])
        if "memory limit" in complaints:
            raise self._too_much()
        if "error decoding" in complaints:
            raise damaged(self._number)

    def _too_much(self) -> SwodesError:
        return SwodesError(
            f"Page {self._number} is past the limit of {MOST_DRAWING // MB} MB of drawing. {_PRINT_AGAIN}"
        )
