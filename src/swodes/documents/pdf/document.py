"""A PDF as the reader and the table see it."""

import copy
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import cached_property
from itertools import groupby

from swodes.documents.document import Document, Progress
from swodes.documents.ocr import is_available
from swodes.documents.pdf.extract.mends import Mends
from swodes.documents.pdf.extract.ocr_records import record_mends
from swodes.documents.pdf.extract.pages import ExtractedPage
from swodes.documents.pdf.geometry import Box, PageBox, around
from swodes.documents.pdf.layout.blocks import structure_of
from swodes.documents.pdf.layout.transcript import lines_of
from swodes.documents.pdf.reader import read_contents
from swodes.documents.pdf.source import damage_as_error, open_objects, open_pages, save
from swodes.documents.pdf.write.writer import write_layer
from swodes.reading.findings import Finding, Place
from swodes.rules.errors import SwodesError
from swodes.text.structure import Structure

_TEXTLESS = "No text on {}, so nothing there is converted."
_GARBLED = "The fonts on {} do not say what they spell, so codes may be missed or misread."
_SUSPECT = "The file may be damaged on {}: check that no text is missing there."
_HIDDEN = "Codes in a layer that is switched off, on {}, are not converted."
_COMMENTED = "Codes typed as comments on {} are not converted."
_READ_TWICE = "OCR read {}. Its codes were read twice, but other words and figures may be wrong."
_READ_ONCE = "OCR read {} only once, and it can misread a code. Check each number against its original."
_GET_OCR = ' To have scans read twice, run `pip install ".[ocr]"` in the swodes folder.'
_UNREAD_INK = "Some print on {} could not be read. Look there for codes that are not converted."
_KEPT = "Codes on {} were kept when it was converted. To change them, convert the original."


class PdfDocument(Document):
    suffix = ".pdf"
    frames_doubts = True

    def __init__(self, data: bytes, password: str | None, progress: Progress | None, *, ocr: bool) -> None:
        self._password = password
        contents = read_contents(data, password, progress, ocr=ocr)
        self.data, self._pages, self._transcript, self._bookmarks = contents
        unconverted = [page for page in self._pages if page.changes is None]
        self.needs_ocr = not ocr and any(
            page.garbled or (page.textless and page.drawn) for page in unconverted
        )
        self.sizes = [page.viewport.size for page in self._pages]
        super().__init__(self._transcript.text)
        self.scanned, self.page_spans = self._transcript.scanned, self._transcript.page_spans
        self.rereadings = self._transcript.rereadings()
        self.pages_read_once = self._pages_where(lambda page: page.read_once)
        self._done = {number - 1 for number in self._pages_where(lambda page: page.changes is not None)}
        self.converted = len(self._done) == len(self._pages)
        self.warnings += self._warnings(ocr=ocr)
        self._drawn: dict[str, tuple[int, Box]] = {}

    @cached_property
    def structure(self) -> Structure:
        return structure_of(self._transcript, self._bookmarks)

    @cached_property
    def stated_title(self) -> str:
        with suppress(SwodesError), damage_as_error(), closing(open_pages(self.data, self._password)) as pdf:
            return str(pdf.get_metadata_value("Title"))
        return ""

    def _pages_where(self, test: Callable[[ExtractedPage], bool]) -> list[int]:
        return [number for number, page in enumerate(self._pages, 1) if test(page)]

    def _warnings(self, *, ocr: bool) -> list[str]:
        read_once = self.pages_read_once
        scanned = self._pages_where(
            lambda page: page.changes is None and not page.read_once and any(run.scanned for run in page.runs)
        )
        notices = (
            (_TEXTLESS + " OCR found none either." * ocr, self._pages_where(lambda page: page.textless)),
            (_GARBLED, self._pages_where(lambda page: page.garbled)),
            (_SUSPECT, self._pages_where(lambda page: page.suspect)),
            (_HIDDEN, self._pages_where(lambda page: page.hides_codes)),
            (_COMMENTED, self._pages_where(lambda page: page.commented)),
            (_READ_TWICE, scanned),
            (_READ_ONCE + _GET_OCR * bool(read_once and not is_available()), read_once),
            (_UNREAD_INK, self._pages_where(lambda page: page.unread_ink)),
        )
        return [notice.format(_page_list(pages)) for notice, pages in notices if pages]

    def place(self, offset: int) -> Place:
        return self._transcript.place(offset)

    def boxes(self, finding: Finding, *, converted: bool = False) -> list[PageBox]:
        """Returns where a finding is printed, a box a line; or, if `converted`, where the last `write` drew
        it.
        """
        if converted and finding.id in self._drawn:
            return [self._page_box(*self._drawn[finding.id])]
        return self.span_boxes(finding.start, finding.end)

    def span_boxes(self, start: int, end: int) -> list[PageBox]:
        """Returns where a stretch of the text is printed, a box a line."""
        lines = lines_of(self._transcript, start, end)
        return [self._page_box(parts[0].page, around(part.box for part in parts)) for parts in lines]

    def with_file(self, data: bytes, password: str | None) -> "PdfDocument":
        """Returns this reading with other bytes: the same file, some of its pages, or none at all."""
        other = copy.copy(self)
        other.data, other._password, other.warnings = data, password, list(self.warnings)
        return other

    def _page_box(self, index: int, box: Box) -> PageBox:
        return self._pages[index].viewport.fractions(index + 1, box)

    def write(self, findings: Sequence[Finding]) -> bytes:
        left = sorted(
            {each.page for each in findings if each.edits and each.page and each.page - 1 in self._done}
        )
        if left:
            self.warn(_KEPT.format(_page_list(left)))
        source = self._with_mends_recorded()
        data = self.draw(source, findings)
        return self.data if data is source else data

    def draw(self, data: bytes, findings: Sequence[Finding]) -> bytes:
        """Returns a copy of the file with the findings drawn on it. Only `write` gives one to keep."""
        viewports = [page.viewport for page in self._pages]
        data, self._drawn = write_layer(
            data, self._password, viewports, self._transcript, findings, self._done
        )
        return data

    def _with_mends_recorded(self) -> bytes:
        """Returns the file with the second reading's mends, to which the record of a conversion refers."""
        mends = {
            page.number: page.mends or Mends([], [])
            for page in self._pages
            if page.changes is None
            and (page.mends or any(run.printed_angle is not None for run in page.runs))
        }
        if not mends:
            return self.data
        with open_objects(self.data, self._password) as pdf, damage_as_error():
            for number, own in mends.items():
                record_mends(pdf, pdf.pages[number - 1], own)
            return save(pdf)


def open_pdf(
    data: bytes, *, password: str | None = None, ocr: bool = False, progress: Progress | None = None
) -> PdfDocument:
    """Reads a PDF. `progress` is told of each page as it is read."""
    return PdfDocument(data, password, progress, ocr=ocr)


def _page_list(pages: Sequence[int]) -> str:
    """Returns page numbers in words, such as "pages 1-3, 7"."""
    runs = [
        [page for _, page in run] for _, run in groupby(enumerate(pages), key=lambda pair: pair[1] - pair[0])
    ]
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page{'s' * (len(pages) > 1)} {', '.join(spans)}"
