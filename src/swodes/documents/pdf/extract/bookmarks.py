"""A file's bookmarks, which name its headings."""

from itertools import islice
from typing import NamedTuple

import pypdfium2 as pdfium

from swodes.documents.pdf import thresholds as th


class Bookmark(NamedTuple):
    page: int  # from 0
    title: str
    depth: int  # from 1


def bookmarks_of(pages: pdfium.PdfDocument) -> list[Bookmark]:
    """Those that lead to a page. Damaged ones are left out, since the book reads well without them."""
    found = []
    for mark in islice(pages.get_toc(), th.MOST_BOOKMARKS):
        target = mark.get_dest()
        if target is not None and (page := target.get_index()) is not None:
            try:
                found.append(Bookmark(page, mark.get_title(), mark.level + 1))
            except UnicodeError:
                continue
    return found
