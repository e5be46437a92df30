"""Text that is printed more than once, a little apart, for a drop shadow or an outline.

PDFium's text leaves out a printing that closely follows another, so these are found among the page's objects.
"""

import ctypes
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.art import page_objects
from swodes.documents.pdf.extract.glyphs import address_of
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.geometry import Box

_LEFT_OUT = 5  # how many objects back PDFium looks for an earlier printing
_SAME = 0.1  # points


class Printing(NamedTuple):
    item: Any  # PDFium's text object
    across: float  # on the page, from the printing that was asked about
    up: float


class Printings:
    def __init__(self, page: pdfium.PdfPage) -> None:
        drawn = list(page_objects(page))
        self._objects = [(item, to_page) for item, kind, to_page in drawn if kind == raw.FPDF_PAGEOBJ_TEXT]
        places = (at for at, (_, kind, _) in enumerate(drawn) if kind == raw.FPDF_PAGEOBJ_TEXT)
        self._art_before = [at - number for number, at in enumerate(places)]
        self._numbers = {address_of(item): number for number, (item, _) in enumerate(self._objects)}
        self._boxes: dict[int, Box] = {}

    def of(self, item: Any, run: TextRun) -> list[Printing]:
        """Returns the visible printings of one of a run's text objects, itself among them, the lowest
        first.
        """
        if (own := self._numbers.get(address_of(item))) is None:
            return [Printing(item, 0, 0)]
        # Printings that are drawn further apart are all in PDFium's text, and then the run knows of them.
        reach = len(self._objects) if run.shadow else _LEFT_OUT
        box, font, found = self._box(own), address_of(raw.FPDFTextObj_GetFont(item)), []
        left, bottom = self._objects[own][1].transform(box[:2])
        for number in range(max(0, own - reach), min(len(self._objects), own + reach + 1)):
            other, twin = self._objects[number][0], self._box(number)
            if number != own and abs(twin.width - box.width) + abs(twin.height - box.height) > _SAME:
                continue
            if not run.shadow and self._art_before[number] != self._art_before[own]:
                continue  # it may be the text under a pasted correction
            x, y = self._objects[number][1].transform(twin[:2])
            across, up = x - left, y - bottom
            if number == own or (
                max(abs(across), abs(up)) < th.DROP_SHADOW_OFFSET * run.size
                # A doubled letter is near its twin too, but beside it and not over it.
                and (abs(across) < box.width / 2 or abs(up) > _SAME)
                and address_of(raw.FPDFTextObj_GetFont(other)) == font
                and raw.FPDFTextObj_GetTextRenderMode(other) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
            ):
                found.append(Printing(other, across, up))
        return found

    def _box(self, number: int) -> Box:
        """Returns a text object's box, in the frame of the form that holds it."""
        if number not in self._boxes:
            edges = [ctypes.c_float() for _ in range(4)]
            raw.FPDFPageObj_GetBounds(self._objects[number][0], *edges)
            self._boxes[number] = Box(*(edge.value for edge in edges))
        return self._boxes[number]
