"""OCR, by each of its two engines."""

import io
import os
import socket
import sys

import pikepdf
import pytest

from swodes import SwodesError
from swodes.documents import ocr
from swodes.documents.ocr import ocrmypdf
from swodes.documents.pdf import open_pdf
from tests.documents.pdf.making import GUARD, SHIP, altered, book, changed, column, lines, make, with_pdfium
from tests.documents.pdf.test_scans import scan, small_originals
from tests.programs import need

GUARD_AND_SHIP = [8, 13, 10, 2, 6, 15, 11, 9, 4, 7, 13]
STORY = [
    "The crew finds a sealed hatch behind the old cargo,",
    "while patrols sweep every landing bay in town.",
]


@pytest.fixture
def extra(monkeypatch):
    monkeypatch.setattr(ocr, "find_ocrmypdf", lambda: None)


@pytest.fixture(params=["ocrmypdf", "extra"])
def engine(request, monkeypatch):
    if request.param == "extra":
        request.getfixturevalue("extra")
    else:
        need("ocrmypdf")
        monkeypatch.setattr(ocr, "_has_extra", lambda: False)


def values(read):
    return [each.value for each in read.findings]


def test_a_crooked_locked_scan_is_read_and_stays_locked(engine):
    lock = pikepdf.Encryption(user="hutt", owner="jabba")
    data = altered(make(scan([*GUARD, "", *SHIP], crooked=0.8), SHIP), lambda pdf: None, encryption=lock)
    read = book(data, ocr=True, password="hutt")
    assert values(read) == [*GUARD_AND_SHIP, 11, 9, 4, 7, 13]
    assert not read.document.needs_ocr
    result = read.written()
    assert book(result, ocr=True, password="hutt").written() == result
    with pytest.raises(SwodesError, match="locked"):
        book(result)


def test_sideways_and_upside_down_pages_are_turned(engine):
    picture, target = with_pdfium(make(scan([*STORY, *GUARD, *SHIP, *STORY])), scale=3.5), io.BytesIO()
    first, *rest = (picture.rotate(turn, expand=True) for turn in (90, 180, 270))
    first.save(target, "PDF", save_all=True, append_images=rest, resolution=252, quality=90)
    read = book(target.getvalue(), ocr=True)
    assert values(read) == GUARD_AND_SHIP * 3
    for page in (1, 2, 3):
        assert (
            changed(picture, with_pdfium(read.document.data, page, 3.5).resize(picture.size), by=160) is None
        )


def test_the_extra_finds_the_ink_and_needs_no_network(extra, monkeypatch):
    def refuse(*_):
        raise AssertionError("OCR reached for the network")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    data, told = make(scan(SHIP)), []
    read = book(data, ocr=True, progress=lambda *step: told.append(step))
    exact = book(make(scan(SHIP, SHIP)))
    assert lines(read.document.data) == SHIP
    assert told == [(1, 1), (1, 1)]
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
    assert changed(with_pdfium(data), with_pdfium(read.document.data)) is None
    for ours, theirs in zip(small_originals(read.written()), small_originals(exact.written()), strict=True):
        assert ours.width / ours.height == pytest.approx(theirs.width / theirs.height, rel=0.1)


def test_a_stamp_on_a_scan_is_read_once(extra):
    def stamped(canvas):
        scan(SHIP)(canvas)
        column(canvas, ["Sold to a Mynock"], y=100)

    assert lines(make(stamped), ocr=True) == [*SHIP, "Sold to a Mynock"]


def test_a_page_with_garbled_fonts_becomes_a_picture(extra):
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


def test_with_neither_engine_the_error_says_how_to_get_one(extra, monkeypatch):
    monkeypatch.setattr(ocr, "_has_extra", lambda: False)
    assert not ocr.is_available()
    assert book(make(SHIP), ocr=True).findings
    with pytest.raises(SwodesError, match=r"\[ocr\].*apt install ocrmypdf"):
        book(make([]), ocr=True)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in program is a shell script")
def test_on_a_mac_homebrew_is_searched_and_a_broken_ocrmypdf_gives_way(monkeypatch, tmp_path):
    program = tmp_path / "ocrmypdf"
    program.write_text('#!/bin/sh\necho "no tesseract in $PATH" | /usr/bin/tail -c 150 >&2\nexit 3\n')
    program.chmod(0o755)
    data = make(scan(SHIP))
    monkeypatch.setenv("PATH", "/nowhere")
    monkeypatch.setattr(ocrmypdf, "_MAC_FOLDERS", (str(tmp_path),))
    monkeypatch.setattr(ocrmypdf, "sys", type("Mac", (), {"platform": "darwin"}))
    assert lines(data, ocr=True) == SHIP
    monkeypatch.setattr(ocr, "_has_extra", lambda: False)
    with pytest.raises(SwodesError, match=f"could not read.*{tmp_path.name}"):
        book(data, ocr=True)
