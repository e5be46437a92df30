"""One steady measure of progress over the stages of reading a PDF, which take very different times."""

from swodes.documents.document import Progress
from swodes.documents.pdf.extract.pages import ExtractedPage
from swodes.documents.pdf.scanned_pages import needs_second_reading

_FIRST_READING_SHARE = 0.9  # of the time for a page with no text; the rest is its second reading
_STEPS = 1000


class Stages:
    """Counts pages as they are extracted, up to the first that OCR must read. OCR's stages share the rest."""

    def __init__(self, progress: Progress | None, *, ocr: bool) -> None:
        self._progress, self._ocr = progress, ocr
        self._reached = 0.0
        self._awaits_ocr = False

    def extracted(self, page: ExtractedPage, count: int) -> None:
        if not self._progress or self._awaits_ocr:
            return
        self._awaits_ocr = needs_second_reading(page) or (self._ocr and page.drawn and not page.runs)
        if not self._awaits_ocr:
            self._reached = page.number / count
            self._progress(page.number, count)

    def first_reading(self) -> Progress:
        return self._stage(_FIRST_READING_SHARE)

    def second_reading(self) -> Progress:
        return self._stage(1)

    def _stage(self, share: float) -> Progress:
        """Returns the progress of a stage that takes this share of what is left."""
        start = self._reached

        def tell(done: int, whole: int) -> None:
            self._reached = start + (1 - start) * share * done / whole
            if self._progress:
                self._progress(round(_STEPS * self._reached), _STEPS)

        return tell
