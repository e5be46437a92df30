"""A PDF as the reader and the table see it."""

from collections.abc import Callable, Sequence
from itertools import groupby

from swodes.documents.document import Document, Progress
from swodes.documents.pdf.geometry import Box, PageBox, around
from swodes.documents.pdf.layout.transcript import lines_of
from swodes.documents.pdf.ocr import recognise
from swodes.documents.pdf.reader import Page, read_pages
from swodes.documents.pdf.write.writer import write_layer
from swodes.reading.findings import Finding, Place

_TEXTLESS = "No text on {}, so nothing there is converted."
_GARBLED = "The fonts on {} do not say what they spell, so codes may be missed or misread. Use --ocr."
_SUSPECT = "The file may be damaged on {}: check that no text is missing there."
_HIDDEN = "Codes in a layer that is switched off, on {}, are not converted."
_COMMENTED = "Codes typed as comments on {} are not converted."
_SCANNED = "OCR read {}, and it can misread a code. Check each number against the small original beside it."
_KEPT = "Codes on {} were kept when it was converted. To change them, convert the original."


class PdfDocument(Document):
    suffix = ".pdf"

    def __init__(self, data: bytes, password: str | None, progress: Progress | None, *, ocr: bool) -> None:
        self._password = password
        self._pages, self._transcript = read_pages(data, password, progress)
        unread = self._pages_where(lambda page: page.textless and page.changes is None)
        garbled = self._pages_where(lambda page: page.garbled and page.changes is None)
        if ocr and (unread or garbled):
            data = recognise(data, password, unread, garbled)
            self._pages, self._transcript = read_pages(data, password, progress)
        self.data = data  # with the text that OCR added, if any
        self.sizes = [page.viewport.size for page in self._pages]
        super().__init__(self._transcript.text)
        self.cells, self.scanned = self._transcript.cells, self._transcript.scanned
        self._done = {number - 1 for number in self._pages_where(lambda page: page.changes is not None)}
        self.converted = len(self._done) == len(self._pages)
        self.warnings += self._warnings(ocr=ocr)
        self._drawn: dict[str, tuple[int, Box]] = {}

    def _pages_where(self, test: Callable[[Page], bool]) -> list[int]:
        return [number for number, page in enumerate(self._pages, 1) if test(page)]

    def _warnings(self, *, ocr: bool) -> list[str]:
        mend = "OCR found none either." if ocr else "To read a scan, use --ocr."
        notices = (
            (f"{_TEXTLESS} {mend}", self._pages_where(lambda page: page.textless)),
            (_GARBLED, self._pages_where(lambda page: page.garbled)),
            (_SUSPECT, self._pages_where(lambda page: page.suspect)),
            (_HIDDEN, self._pages_where(lambda page: page.hides_codes)),
            (_COMMENTED, self._pages_where(lambda page: page.commented)),
            (_SCANNED, self._pages_where(lambda page: any(run.scanned for run in page.runs))),
        )
        return [notice.format(_page_list(pages)) for notice, pages in notices if pages]

    def place(self, offset: int) -> Place:
        return self._transcript.place(offset)

    def boxes(self, finding: Finding, *, converted: bool = False) -> list[PageBox]:
        """Where a finding is printed, a box a line; or, if `converted`, where the last `write` drew it."""
        if converted and finding.id in self._drawn:
            places = [self._drawn[finding.id]]
        else:
            lines = lines_of(self._transcript, finding.start, finding.end)
            places = [(parts[0].page, around(part.box for part in parts)) for parts in lines]
        return [self._pages[page].viewport.fractions(page + 1, box) for page, box in places]

    def write(self, findings: Sequence[Finding]) -> bytes:
        left = sorted(
            {each.page for each in findings if each.edits and each.page and each.page - 1 in self._done}
        )
        if left:
            self.warn(_KEPT.format(_page_list(left)))
        viewports = [page.viewport for page in self._pages]
        data, self._drawn = write_layer(
            self.data, self._password, viewports, self._transcript, findings, self._done
        )
        return data


def open_pdf(
    data: bytes, *, password: str | None = None, ocr: bool = False, progress: Progress | None = None
) -> PdfDocument:
    """`progress` is told of each page as it is read."""
    return PdfDocument(data, password, progress, ocr=ocr)


def _page_list(pages: Sequence[int]) -> str:
    """Such as "pages 1-3, 7"."""
    runs = [
        [page for _, page in run] for _, run in groupby(enumerate(pages), key=lambda pair: pair[1] - pair[0])
    ]
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page{'s' * (len(pages) > 1)} {', '.join(spans)}"
