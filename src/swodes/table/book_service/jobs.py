"""What a worker does with a book. Each worker keeps its one book open between jobs."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from swodes.books.cast import cast_book, cast_data
from swodes.books.convert import Book, read_book, read_source
from swodes.books.foundry import is_foundry
from swodes.entries.lifted import Cast
from swodes.files.safe import write_whole
from swodes.reading.findings import Finding, Span
from swodes.reading.reader import read
from swodes.rules.errors import SwodesError, prefix_errors
from swodes.table.book_service.worker import report
from swodes.table.records.books import Book as BookRecord

if TYPE_CHECKING:
    from swodes.documents.pdf import PdfDocument

_PAGE = 12_000  # characters to a page, for a book that has no pages of its own


@dataclass(frozen=True)
class Reading:
    """A book as read with its corrections. A Foundry file has a cast and no text."""

    text: str = ""
    findings: tuple[Finding, ...] = ()
    pages: tuple[Span, ...] = ((0, 0),)
    sizes: tuple[tuple[float, float], ...] = ()  # of a PDF's pages
    markdown: bool = False
    cast: Cast = field(default_factory=Cast)
    warnings: tuple[str, ...] = ()

    @property
    def doubts(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.doubt]

    def on_page(self, page: int) -> tuple[Finding, ...]:
        first, last = (bisect_left(self.findings, at, key=lambda f: f.start) for at in self.pages[page - 1])
        return self.findings[first:last]

    def page_of(self, offset: int) -> int:
        return min(len(self.pages), bisect_left(self.pages, offset + 1, key=lambda span: span[1]) + 1)


class Box(NamedTuple):
    """Where a finding stands on a PDF's page, in fractions of it."""

    id: str
    left: float
    top: float
    width: float
    height: float


@dataclass
class _Open:
    record: BookRecord
    book: Book
    warned: int  # how many warnings came of reading it
    converted: bytes | None = None


_open: _Open | None = None


def holds(record: BookRecord) -> bool:
    return _open is not None and _open.record.file == record.file


def open_book(path: Path, record: BookRecord, ocr: bool = False) -> Reading:
    """With `ocr`, the file at `path` is replaced by its searchable copy, so that OCR runs once."""
    global _open
    _open, data = None, read_source(path)
    if is_foundry(data):
        cast = cast_data(data, record.name)
        return Reading(cast=cast, warnings=cast.warnings)
    book = read_book(
        data,
        record.name,
        fixes=record.fixes,
        encoding=record.encoding,
        password=record.password,
        ocr=ocr,
        progress=report,
    )
    _open = _Open(record, book, len(book.document.warnings))
    if ocr and book.suffix == ".pdf":
        write_whole(path, _pdf().data, replace=True)
    return reading(record)


def reading(record: BookRecord) -> Reading:
    book = _corrected(record).book
    text, is_pdf = book.document.text, book.suffix == ".pdf"
    try:
        cast = cast_book(book)
    except SwodesError as error:  # converted material can still be read
        cast = Cast(warnings=(str(error),))
    markdown = book.is_plain_text and _is_markdown(book.name, text)
    return Reading(
        text,
        tuple(book.findings),
        _pdf_pages() if is_pdf else _text_pages(text),
        tuple(_pdf().sizes) if is_pdf else (),
        markdown,
        cast,
        tuple(dict.fromkeys((*book.document.warnings, *cast.warnings))),
    )


def written(record: BookRecord) -> tuple[bytes, list[str]]:
    """The converted file, and what writing it found to warn of."""
    data, held = _converted(record), _corrected(record)
    return data, held.book.document.warnings[held.warned :]


def _converted(record: BookRecord) -> bytes:
    held = _corrected(record)
    if held.converted is None:
        held.converted = held.book.written()
    return held.converted


def page_picture(record: BookRecord, page: int, original: bool) -> bytes:
    from swodes.documents.pdf import render_page

    return render_page(_pdf().data if original else _converted(record), page, password=record.password)


def page_boxes(record: BookRecord, page: int, original: bool) -> list[Box]:
    findings = _corrected(record).book.findings
    if not original:
        _converted(record)
    return [
        Box(finding.id, *box[1:])
        for finding in findings
        if finding.page in (page - 1, page)  # a code may run over from the page before
        for box in _pdf().boxes(finding, converted=not original)
        if box.page == page
    ]


def _corrected(record: BookRecord) -> _Open:
    if _open is None:
        raise SwodesError(f"{record.name} holds a cast and no text, so there is nothing to convert.")
    if _open.record.fixes != record.fixes:
        _open.book = replace(_open.book, findings=_findings(_open.book, record.fixes))
        _open.record, _open.converted = record, None
    return _open


def _findings(book: Book, fixes: Mapping[str, str]) -> list[Finding]:
    document = book.document
    with prefix_errors(book.name):
        return read(
            document.text, cells=document.cells, scanned=document.scanned, place=document.place, fixes=fixes
        )


def _pdf() -> "PdfDocument":
    from swodes.documents.pdf import PdfDocument

    if _open is None or not isinstance(_open.book.document, PdfDocument):
        raise SwodesError("Only a PDF has pictures of its pages.")
    return _open.book.document


def _is_markdown(name: str, text: str) -> bool:
    """Pasted text has no name to go by, and a long plain book may hold a stray mark or two."""
    marks = len(re.findall(r"(?m)^#{1,4} \S|\*\*\w", text))
    return name.lower().endswith((".md", ".markdown")) or marks > len(text) // 3000


def _pdf_pages() -> tuple[Span, ...]:
    document = _pdf()
    offsets = range(len(document.text))
    starts = [
        bisect_left(offsets, page, key=lambda offset: document.place(offset).page or 0)
        for page in range(2, len(document.sizes) + 1)
    ]
    return tuple(pairwise([0, *starts, len(offsets)]))


def _text_pages(text: str) -> tuple[Span, ...]:
    """Cut at a heading if there is one in reach, else between paragraphs, lines, sentences or words."""
    cuts = [0]
    while len(text) - cuts[-1] > _PAGE * 3 // 2:
        least, most = cuts[-1] + _PAGE // 2, cuts[-1] + _PAGE
        found = (text.rfind(mark, least, most) for mark in ("\n#", "\n\n", "\n\r\n", "\n", ". ", " "))
        cuts.append(next((at + 1 for at in found if at >= 0), most))
    return tuple(pairwise([*cuts, len(text)]))
