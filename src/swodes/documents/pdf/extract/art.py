"""What a page's drawings tell about its text: the panels that it stands in, and whether it is a scan."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
from pikepdf import Matrix
from pypdfium2 import raw

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.geometry import Box


@dataclass(slots=True)
class Art:
    panels: list[Box] = field(default_factory=list)
    drawn: bool = False  # there is something besides text
    pictured: bool = False  # a picture fills the page
    cover: Any = None  # that picture, if it is drawn over all the text
    texts: list[Any] = field(default_factory=list)  # PDFium's text objects, in the order drawn
    # Each filled shape that is drawn after some text, with how many text objects come before it.
    shapes: list[tuple[Box, int]] = field(default_factory=list)


def read_art(page: pdfium.PdfPage, crop: Box) -> Art:
    art = Art()
    edges = [ctypes.c_float() for _ in range(4)]
    for item, kind, to_page in page_objects(page):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            art.texts.append(item)
            art.cover = None
        elif raw.FPDFPageObj_GetBounds(item, *edges):
            art.drawn = True
            box = Box(*(edge.value for edge in edges)).moved(to_page)
            if art.texts and kind == raw.FPDF_PAGEOBJ_PATH and _may_cover(item, box):
                art.shapes.append((box, len(art.texts)))
            if box.area > th.FULL_PAGE_SHARE * crop.area:
                if kind == raw.FPDF_PAGEOBJ_IMAGE:
                    art.pictured = True
                    art.cover = item if art.texts else None
            elif box.width > th.NARROWEST_CELL and box.height > th.LOWEST_PANEL:
                art.panels.append(box)
    panels = (box for box in _without_cells(set(art.panels)) if box.width > th.NARROWEST_PANEL)
    art.panels = sorted(panels, key=lambda box: (-box.area, box))[: th.MOST_PANELS]
    return art


def _may_cover(path: Any, box: Box) -> bool:
    """Returns whether a path is a simple filled shape that is tall enough to hide a letter."""
    if box.height < th.LOWEST_COVER or raw.FPDFPath_CountSegments(path) > th.MOST_COVER_SEGMENTS:
        return False
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    return fill.value != raw.FPDF_FILLMODE_NONE and not raw.FPDFPageObj_HasTransparency(path)


def _without_cells(boxes: set[Box]) -> set[Box]:
    """Returns the boxes, less low ones that stand edge to edge: those are a table's shaded cells."""
    cells = set()
    for one, other in pairwise(sorted(boxes, key=lambda box: (round(box.top), round(box.bottom), box.left))):
        level = abs(one.top - other.top) + abs(one.bottom - other.bottom) < th.CELL_LEVEL
        if level and abs(other.left - one.right) < th.CELL_GAP and one.height < th.TALLEST_CELL:
            cells |= {one, other}
    return boxes - cells


def page_objects(page: pdfium.PdfPage) -> Iterator[tuple[Any, int, Matrix]]:
    """Yields all that a page draws, in its forms too, in order: each with its type and its way to
    the page.
    """
    handle = page.raw
    return _within(
        [raw.FPDFPage_GetObject(handle, at) for at in range(raw.FPDFPage_CountObjects(handle))], Matrix()
    )


def _within(objects: list[Any], to_page: Matrix) -> Iterator[tuple[Any, int, Matrix]]:
    for item in objects:
        if (kind := raw.FPDFPageObj_GetType(item)) == raw.FPDF_PAGEOBJ_FORM:
            matrix = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(item, matrix)
            inner = [raw.FPDFFormObj_GetObject(item, at) for at in range(raw.FPDFFormObj_CountObjects(item))]
            yield from _within(inner, Matrix(*(getattr(matrix, name) for name in "abcdef")) @ to_page)
        else:
            yield item, kind, to_page


def hides_text(page: pdfium.PdfPage, art: Art) -> bool:
    """Returns whether an opaque picture covers the text, as some OCR programs leave a scan."""
    if art.cover is None or raw.FPDFPageObj_HasTransparency(art.cover):
        return False
    bitmap = raw.FPDFImageObj_GetRenderedBitmap(page.pdf.raw, page.raw, art.cover)
    if not bitmap:
        return False
    picture = pdfium.PdfBitmap.from_raw(bitmap).to_pil().convert("RGBA")
    return bool(picture.getchannel("A").histogram()[255] > th.OPAQUE_SHARE * picture.width * picture.height)
