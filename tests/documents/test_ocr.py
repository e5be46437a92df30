"""OCR of pages that have no text."""

import io
import os
import socket
import sys

import pikepdf
import pytest

from swodes import SwodesError
from swodes.documents import ocr
from swodes.documents.pdf import open_pdf
from tests.documents.pdf.making import GUARD, SHIP, altered, book, changed, column, lines, make, with_pdfium
from tests.documents.pdf.test_scans import scan

GUARD_AND_SHIP = [8, 13, 10, 2, 6, 15, 11, 9, 4, 7, 13]
STORY = [
    "The crew finds a sealed hatch behind the old cargo,",
    "while patrols sweep every landing bay in town.",
]


def values(read):
    return [each.value for each in read.findings]


def test_a_crooked_locked_scan_is_read_and_stays_locked():
    lock = pikepdf.Encryption(user="hutt", owner="jabba")
    data = altered(make(scan([*GUARD, "", *SHIP], crooked=0.8), SHIP), lambda pdf: None, encryption=lock)
    read = book(data, ocr=True, password="hutt")
    assert values(read) == [*GUARD_AND_SHIP, 11, 9, 4, 7, 13]
    assert not read.document.needs_ocr
    result = read.written()
    assert book(result, ocr=True, password="hutt").written() == result
    with pytest.raises(SwodesError, match="locked"):
        book(result)


def test_sideways_and_upside_down_pages_are_turned():
    picture, target = with_pdfium(make(scan([*STORY, *GUARD, *SHIP, *STORY])), scale=3.5), io.BytesIO()
    first, *rest = (picture.rotate(turn, expand=True) for turn in (90, 180, 270))
    first.save(target, "PDF", save_all=True, append_images=rest, resolution=252, quality=90)
    read = book(target.getvalue(), ocr=True)
    assert values(read) == GUARD_AND_SHIP * 3
    for page in (1, 2, 3):
        assert (
            changed(picture, with_pdfium(read.document.data, page, 3.5).resize(picture.size), by=160) is None
        )


def test_it_finds_the_ink_and_needs_no_network(monkeypatch):
    def refuse(*_):
        raise AssertionError("OCR reached for the network")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    data, told = make(scan(SHIP)), []
    read = book(data, ocr=True, progress=lambda *step: told.append(step))
    exact = book(make(scan(SHIP, SHIP)))
    assert lines(read.document.data) == SHIP
    assert [done / whole for done, whole in told] == [0.9, 1]
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
    assert changed(with_pdfium(data), with_pdfium(read.document.data)) is None
    for ours, theirs in zip(read.findings, exact.findings, strict=True):
        (box,), (true_box,) = read.document.boxes(ours), exact.document.boxes(theirs)
        assert box == pytest.approx(true_box, abs=0.01)


def test_the_copy_with_a_layer_reads_as_the_first_opening_did():
    first = book(make(scan(GUARD)), ocr=True)
    again = book(first.document.data)
    assert (again.document.text, again.findings) == (first.document.text, first.findings)
    assert again.document.warnings == first.document.warnings
    assert first.findings[0].readings == ("3D+2", "3D+2")
    assert not {"cv2", "rapidocr"} & sys.modules.keys()


def test_a_stamp_on_a_scan_is_read_once():
    def stamped(canvas):
        scan(SHIP)(canvas)
        column(canvas, ["Sold to a Mynock"], y=100)

    assert lines(make(stamped), ocr=True) == [*SHIP, "Sold to a Mynock"]


def test_a_page_with_garbled_fonts_becomes_a_picture():
    def garble(pdf):
        table = (
            b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <21> <7e> <e000> endbfrange"
        )
        pdf.pages[0].Resources.Font.F1.ToUnicode = pdf.make_stream(table)
        pdf.pages[0].CropBox, pdf.pages[0].Rotate = [20, 200, 300, 380], 90

    data = altered(make(SHIP), garble)
    assert book(data).document.needs_ocr
    read = book(data, ocr=True)
    assert values(read) == [11, 9, 4, 7, 13]
    assert read.document.sizes == [(280, 180)]


def test_a_blank_page_does_not_call_for_ocr():
    assert not open_pdf(make(SHIP, [])).needs_ocr


def test_without_the_extra_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(ocr, "model_folder", lambda: None)
    assert not ocr.is_available()
    assert book(make(SHIP), ocr=True).findings
    with pytest.raises(SwodesError, match=r"pip install.*\[ocr\]"):
        book(make([]), ocr=True)
