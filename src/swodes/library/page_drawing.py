"""Draws the numbers on a few pages of a PDF, since drawing a whole book takes long."""

from collections.abc import Sequence
from functools import lru_cache

from swodes.documents.pdf import PdfDocument
from swodes.documents.pdf.some_pages import with_only_pages
from swodes.reading.findings import Finding
from swodes.text.structure import Span

# Typed pages are quick to draw together, and one may lend another a figure that its own font lacks.
_TYPED_PAGES = 12
_MOST_KEPT = 6


def drawn(pdf: PdfDocument, password: str | None, findings: Sequence[Finding], page: int) -> PdfDocument:
    """Returns a copy of the document whose `data` shows this page converted. Most other pages are blank."""
    first = page - (page - 1) % _TYPED_PAGES
    pages = range(first, first + _TYPED_PAGES)
    start, end = _span_of(pdf, pages)
    if any(low < end and start < high for low, high in pdf.scanned):
        pages = range(page, page + 1)
    return _draw(pdf, password, pages, tuple(findings_on(pdf, findings, pages)))


def findings_on(pdf: PdfDocument, findings: Sequence[Finding], pages: range) -> list[Finding]:
    """Returns the findings that are printed on these pages, wholly or in part."""
    start, end = _span_of(pdf, pages)
    return [finding for finding in findings if finding.start < end and start < finding.end]


def _span_of(pdf: PdfDocument, pages: range) -> Span:
    spans = pdf.page_spans[max(pages.start - 1, 0) : max(pages.stop - 1, 0)]
    return (spans[0][0], spans[-1][1]) if spans else (0, 0)


@lru_cache(_MOST_KEPT)
def _draw(pdf: PdfDocument, password: str | None, pages: range, findings: tuple[Finding, ...]) -> PdfDocument:
    # A finding may run over from one page to the next, and both are then drawn on.
    printed = {box.page for finding in (*findings[:1], *findings[-1:]) for box in pdf.boxes(finding)}
    copy = pdf.with_file(with_only_pages(pdf.data, password, {*pages, *printed}), password)
    copy.data = copy.draw(copy.data, findings)
    return copy
