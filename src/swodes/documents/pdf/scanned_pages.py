"""Having the ink of a book's scanned pages read again."""

from collections.abc import Sequence
from contextlib import suppress

from swodes.documents import ocr
from swodes.documents.document import Progress
from swodes.documents.ocr.models import ModelError
from swodes.documents.pdf.extract.pages import ExtractedPage


def needs_second_reading(page: ExtractedPage) -> bool:
    """Returns whether a page is scanned and not yet converted. Even a layer of prose may have lost a code."""
    return page.changes is None and any(run.scanned for run in page.runs)


def read_ink_again(
    data: bytes, password: str | None, pages: Sequence[ExtractedPage], progress: Progress
) -> None:
    """Sets the `mends` of each page that needs them, or `read_once` if there is no OCR to make them."""
    wanted = list(filter(needs_second_reading, pages))
    for page in wanted:
        page.read_once = True
    if not (wanted and ocr.is_available()):
        return
    # If OCR cannot be started, the layer alone still gives a book, with a warning.
    with suppress(ImportError, ModelError):
        from swodes.documents.ocr.second_reading.pages import read_pages

        results = read_pages(data, password, wanted)
        for done, (page, result) in enumerate(zip(wanted, results, strict=True), 1):
            page.mends, page.read_once = result.mends, not result.is_whole
            page.unread_ink |= result.has_unread
            progress(done, len(wanted))
