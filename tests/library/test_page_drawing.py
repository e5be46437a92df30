"""A page that is drawn alone looks as it does in the whole converted book."""

import pytest

from swodes.library.page_drawing import drawn
from tests.documents.pdf.making import GUARD, SHIP, book, changed, make, with_pdfium
from tests.documents.pdf.test_scans import scan

RUNS_OVER = [["The fall does 3D+"], ["2 damage."]]


@pytest.mark.parametrize(
    "pages",
    [
        lambda: [*[SHIP] * 11, *RUNS_OVER, GUARD],
        lambda: [scan(SHIP, SHIP), GUARD, scan(GUARD, GUARD)],
    ],
    ids=["typed", "scanned"],
)
def test_each_page_has_the_same_picture_and_boxes(pages):
    read = book(make(*pages()))
    pdf, whole = read.document.with_file(read.document.data, None), read.written()
    for page in range(len(pdf.sizes) - 2, len(pdf.sizes) + 1):
        alone = drawn(pdf, None, read.findings, page)
        assert changed(with_pdfium(whole, page), with_pdfium(alone.data, page)) is None
        for finding in (finding for finding in read.findings if finding.page == page):
            assert alone.boxes(finding, converted=True) == read.document.boxes(finding, converted=True)
