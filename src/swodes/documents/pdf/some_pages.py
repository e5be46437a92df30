"""Copies of a PDF that hold only some of its pages, and so are quick to work on."""

from collections.abc import Container

import pikepdf

from swodes.documents.pdf.extract.validate import check_bytes, count_pages
from swodes.documents.pdf.source import damage_as_error, open_objects, save

_CONTENT = {"/Contents", "/Resources", "/Annots", "/PieceInfo", "/Thumb"}


def with_only_pages(data: bytes, password: str | None, kept: Container[int]) -> bytes:
    """Returns the PDF with all but these pages blank. Pages count from 1, and keep their numbers."""
    with open_objects(data, password) as pdf, damage_as_error():
        _blank_pages(pdf, kept)
        return save(pdf)


def first_pages(data: bytes, count: int, password: str | None = None) -> tuple[bytes, int]:
    """Returns a PDF of the first `count` pages, with the same ids, and the whole's page count."""
    check_bytes(data)
    with open_objects(data, password) as pdf, damage_as_error():
        whole = count_pages(pdf)
        if whole <= count:
            return data, whole
        _blank_pages(pdf, range(1, count + 1))  # or bookmarks and links would keep the rest in the file
        del pdf.pages[count:]
        return save(pdf), whole


def _blank_pages(pdf: pikepdf.Pdf, kept: Container[int]) -> None:
    """Takes all that they show out of the pages that are not kept."""
    for number, page in enumerate(pdf.pages, 1):
        for key in _CONTENT.intersection(page.obj.keys()) if number not in kept else ():
            del page.obj[key]
    if "/StructTreeRoot" in pdf.Root:
        del pdf.Root.StructTreeRoot
