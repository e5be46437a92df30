"""Having the ink of a book's scanned pages read again, where there is anything of the game on them."""

from collections.abc import Sequence

from swodes.documents import ocr
from swodes.documents.document import Progress
from swodes.documents.ocr.models import ModelError
from swodes.documents.ocr.second_reading.wanted import is_about_the_game
from swodes.documents.pdf.extract.pages import ExtractedPage


def needs_second_reading(page: ExtractedPage) -> bool:
    """Returns whether a page has a scanned line that may hold a code or a label, and is not yet converted."""
    return page.changes is None and any(run.scanned and is_about_the_game(run.text) for run in page.runs)


def read_ink_again(
    data: bytes, password: str | None, pages: Sequence[ExtractedPage], progress: Progress | None
) -> bool:
    """Sets the `mends` of each page that needs them. Returns False if there is no OCR to do so."""
    wanted = list(filter(needs_second_reading, pages))
    if not wanted:
        return True
    if not ocr.is_available():
        return False
    try:
        from swodes.documents.ocr.second_reading.page_reader import read_pages

        results = read_pages(data, password, wanted)
        for done, (page, result) in enumerate(zip(wanted, results, strict=True), 1):
            page.mends, page.unread_ink = result.mends, page.unread_ink or result.has_unread
            if progress:
                progress(done, len(wanted))
    except (ImportError, ModelError):  # the layer alone still gives a book, with a warning
        return False
    return True
