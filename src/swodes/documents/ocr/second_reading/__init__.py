"""Checking a scan's layer of text by reading its ink again.

`wanted` picks the words, `line_reader` reads them, and `choice` settles between the readings. `stray_ink`
finds print that the layer lacks, and `page_reader` does all this for one page, within a budget.
"""

from collections.abc import Sequence

from swodes.documents import ocr
from swodes.documents.document import Progress
from swodes.documents.ocr.models import ModelError
from swodes.documents.ocr.second_reading.wanted import is_about_the_game
from swodes.documents.pdf.extract.pages import ExtractedPage


def read_ink_again(
    data: bytes, password: str | None, pages: Sequence[ExtractedPage], progress: Progress | None
) -> bool:
    """Sets the `mends` of each scanned page that needs them. Returns False if there is no OCR to do so."""
    wanted = [
        page
        for page in pages
        if page.changes is None and any(run.scanned and is_about_the_game(run.text) for run in page.runs)
    ]
    if not wanted or not ocr.is_available():
        return ocr.is_available() if any(run.scanned for page in pages for run in page.runs) else True
    try:
        from swodes.documents.ocr.second_reading.page_reader import read_pages

        for done, (page, result) in enumerate(
            zip(wanted, read_pages(data, password, wanted), strict=True), 1
        ):
            page.mends, page.unread_ink = result.mends, page.unread_ink or result.has_unread
            if progress:
                progress(done, len(wanted))
    except (ImportError, ModelError):  # the layer alone still gives a book, with a warning
        return False
    return True
