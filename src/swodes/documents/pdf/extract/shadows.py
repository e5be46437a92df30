"""Text that is printed more than once, a little apart, for a drop shadow or an outline.

PDFium's text leaves out a printing that closely follows another, so these are found among the page's objects.
"""

import ctypes
from collections import defaultdict
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pikepdf import Matrix
from pypdfium2 import raw

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.art import page_objects
from swodes.documents.pdf.extract.glyphs import address_of


class Printing(NamedTuple):
    item: Any  # PDFium's text object
    across: float  # on the page, from the printing that was asked about
    up: float


class Printings:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._by_size: dict[tuple[float, float], list[tuple[Any, float, float, Matrix]]] = defaultdict(list)
        self._places: dict[int, tuple[float, float, float, float, Matrix]] = {}
        edges = [ctypes.c_float() for _ in range(4)]
        for item, kind, to_page in page_objects(page):
            if kind == raw.FPDF_PAGEOBJ_TEXT and raw.FPDFPageObj_GetBounds(item, *edges):
                left, bottom, right, top = (edge.value for edge in edges)
                width, height = round(right - left, 1), round(top - bottom, 1)
                self._by_size[width, height].append((item, left, bottom, to_page))
                self._places[address_of(item)] = (width, height, left, bottom, to_page)

    def of(self, item: Any, size: float) -> list[Printing]:
        """A text object's visible printings, itself among them, the lowest first. `size` is its type's."""
        if address_of(item) not in self._places:
            return [Printing(item, 0, 0)]
        width, height, left, bottom, to_page = self._places[address_of(item)]
        x, y = to_page.transform((left, bottom))
        font, found = address_of(raw.FPDFTextObj_GetFont(item)), []
        for other, left, bottom, to_page in self._by_size[width, height]:
            other_x, other_y = to_page.transform((left, bottom))
            across, up = other_x - x, other_y - y
            if address_of(other) == address_of(item) or (
                max(abs(across), abs(up)) < th.DROP_SHADOW_OFFSET * size
                # A doubled letter is near its twin too, but beside it and not over it.
                and (abs(across) < width / 2 or min(abs(across), abs(up)) > 0.1)
                and abs(up) < height
                and address_of(raw.FPDFTextObj_GetFont(other)) == font
                and raw.FPDFTextObj_GetTextRenderMode(other) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
            ):
                found.append(Printing(other, across, up))
        return found
