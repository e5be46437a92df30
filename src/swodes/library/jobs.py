"""What a worker does with a book. Each worker keeps its one book open between jobs."""

import hashlib
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from swodes.books.archive import Archive, is_archive
from swodes.books.batch import books_in_archive, changes_format
from swodes.books.cast import cast_book, cast_data
from swodes.books.catalogue import catalogue_book, catalogue_data
from swodes.books.contents import contents_of
from swodes.books.convert import Book, read_book
from swodes.books.foundry import is_foundry
from swodes.entries.results import Cast, Catalogue
from swodes.library import outline
from swodes.library.converted_book import ConvertedBook, Heading, heading_above
from swodes.library.handout_picture import reencode_picture
from swodes.library.records import Book as BookRecord
from swodes.library.records import BookCheck, CatalogueItem
from swodes.library.search.book_text import pack_passages
from swodes.library.worker import report
from swodes.reading.findings import Finding
from swodes.rules.errors import SwodesError, prefix_errors
from swodes.text.structure import Span, Structure

if TYPE_CHECKING:
    from swodes.documents.pdf import PdfDocument

PART = 1024 * 1024  # bytes of a file that go through the pipe at once
_PAGES_AHEAD = 12  # of a PDF, drawn together with the one that is asked for
_SMALLEST_PICTURE = 24  # pixels; a smaller one is a bullet or a spacer


class Box(NamedTuple):
    """A place on a PDF's page, in fractions of the page."""

    left: float
    top: float
    width: float
    height: float


class PageBoxes(NamedTuple):
    """A box for each printed line of a finding or a span."""

    findings: dict[str, list[Box]]
    spans: dict[Span, list[Box]]


@dataclass
class _Held:
    data: bytes = b""
    parts: list[bytes] = field(default_factory=list)  # of a file that is still arriving
    archive: Archive | None = None
    record: BookRecord | None = None
    book: Book | None = None  # None for a file that holds only a cast
    warnings: tuple[str, ...] = ()  # from reading it; writing may add others
    drawn: bytes = b""  # the PDF with the numbers of some pages drawn in
    drawn_findings: frozenset[Finding] = frozenset()
    drawn_pages: range = range(0)


_held = _Held()


def receive_part(number: int, part: bytes) -> None:
    """Take the next part of a file. The first drops the book that was open."""
    global _held
    _held = _held if number else _Held()
    _held.parts.append(part)


def give_part(number: int) -> bytes:
    """A part of the file as the campaign should keep it, which after OCR is its searchable copy."""
    return _data()[number * PART : (number + 1) * PART]


def open_archive(name: str) -> list[str] | None:
    """The names of the books in a zip, or None for any other file."""
    if not is_archive(_data()):
        return None
    with prefix_errors(name):
        _held.archive = Archive(_data())
        names, _ = books_in_archive(_held.archive)
        if not names:
            raise SwodesError("holds no book that swodes can read.")
    return names


def pick_from_archive(name: str) -> None:
    """Make one of the zip's books the file that `give_part` gives."""
    assert _held.archive
    _held.data = _held.archive.read(name)


def holds(record: BookRecord) -> bool:
    return _held.record is not None and _held.record.file == record.file


def open_book(record: BookRecord, ocr: bool = False) -> ConvertedBook:
    if not is_foundry(_data()):
        _read(record, _data(), ocr)
        if _held.book and _held.book.suffix == ".pdf":
            _held.data = _pdf().data
    _held.record = record
    return convert(record)


def open_first_pages(record: BookRecord, count: int) -> ConvertedBook | None:
    """The first pages of a longer PDF; None for any other file, or if they cannot be read alone."""
    if not _data().startswith(b"%PDF-"):
        return None
    from swodes.documents.pdf import first_pages

    try:
        data, whole = first_pages(_data(), count, record.password)
        if whole <= 2 * count:
            return None
        _read(record, data, ocr=False)
    except SwodesError:  # reading the whole file will say what is wrong with it
        return None
    _held.data, _held.record = data, record
    return replace(convert(record), unread_pages=whole - count)


def convert(record: BookRecord) -> ConvertedBook:
    """The open book, read with the record's corrections."""
    if _held.book is None:
        cast = cast_data(_data(), record.name)
        items = _catalogue_items(catalogue_data(_data(), record.name))
        return ConvertedBook(cast=cast, items=items, warnings=cast.warnings)
    book = _corrected(record)
    document, is_pdf = book.document, book.suffix == ".pdf"
    contents = contents_of(book)
    try:
        cast = cast_book(book, contents)
    except SwodesError as error:  # converted material can still be read
        cast = Cast(warnings=(str(error),))
    structure = outline.with_record_headings(document.structure)
    catalogue, headings = catalogue_book(book, contents), outline.list_headings(structure)
    converted = ConvertedBook(
        structure,
        tuple(book.findings),
        tuple(_pdf().page_spans) if is_pdf else outline.split_pages(structure),
        tuple(_pdf().sizes) if is_pdf else (),
        headings,
        dict(_picture_sizes(book, structure)),
        cast,
        _catalogue_items(catalogue),
        _checks(catalogue, headings),
        warnings=tuple(
            dict.fromkeys((*_held.warnings, *cast.warnings, *catalogue.warnings, *_unmatched(record, book)))
        ),
        needs_ocr=document.needs_ocr,
        digest=_digest_of_words(document.text) if book.is_plain_text else "",
    )
    return replace(converted, search_text=pack_passages(converted))


def write_book(record: BookRecord) -> tuple[bytes, str, list[str]]:
    """The converted file, its new suffix if it has changed format, and warnings from writing it."""
    book = _corrected(record)
    _held.drawn_pages = range(0)  # a PDF remembers only where it drew last
    data = book.written()
    suffix = book.suffix if changes_format(record.name, book.suffix) else ""
    return data, suffix, [one for one in book.document.warnings if one not in _held.warnings]


def page_picture(record: BookRecord, page: int, original: bool) -> bytes:
    from swodes.documents.pdf import render_page

    return render_page(_pdf().data if original else _drawn(record, page), page, password=record.password)


def page_region(record: BookRecord, page: int, box: Box) -> bytes:
    from swodes.documents.pdf import PageBox, render_region

    return render_region(_drawn(record, page), PageBox(page, *box), password=record.password)


def page_boxes(record: BookRecord, page: int, original: bool, spans: Sequence[Span] = ()) -> PageBoxes:
    findings = _findings_on(_corrected(record), range(page, page + 1))
    if not original:
        _drawn(record, page)
    pdf = _pdf()
    return PageBoxes(
        {
            finding.id: [
                Box(*box[1:]) for box in pdf.boxes(finding, converted=not original) if box.page == page
            ]
            for finding in findings
        },
        {span: [Box(*box[1:]) for box in pdf.span_boxes(*span) if box.page == page] for span in spans},
    )


def book_picture(record: BookRecord, name: str) -> bytes:
    """A picture from a text book, as a new JPEG."""
    if data := _corrected(record).document.picture(name):
        return reencode_picture(data)
    raise SwodesError("The book has no such picture.")


def _data() -> bytes:
    if _held.parts:
        _held.data, _held.parts = b"".join(_held.parts), []
    return _held.data


def _read(record: BookRecord, data: bytes, ocr: bool) -> None:
    _held.book = read_book(
        data,
        record.name,
        fixes=record.fixes,
        encoding=record.encoding,
        password=record.password,
        ocr=ocr,
        progress=report,
    )
    _held.warnings = tuple(_held.book.document.warnings)


def _corrected(record: BookRecord) -> Book:
    if _held.book is None or _held.record is None:
        raise SwodesError(f"{record.name} holds a cast and no text, so there is nothing to convert.")
    if _held.record.fixes != record.fixes:
        _held.book, _held.record = _held.book.corrected(record.fixes), record
    return _held.book


def _pdf() -> "PdfDocument":
    from swodes.documents.pdf import PdfDocument

    if _held.book is None or not isinstance(_held.book.document, PdfDocument):
        raise SwodesError("Only a PDF has pictures of its pages.")
    return _held.book.document


def _drawn(record: BookRecord, page: int) -> bytes:
    """The PDF with the numbers of this page and the next few, since drawing a whole book takes long."""
    book = _corrected(record)
    if page not in _held.drawn_pages or _held.drawn_findings != set(_findings_on(book, _held.drawn_pages)):
        pages = range(page, page + _PAGES_AHEAD)
        findings = _findings_on(book, pages)
        # A corrected number shows its original too, since a tap on that changes its kind again.
        _held.drawn = _pdf().write(
            [replace(one, inferred=True) if one.id in record.fixes else one for one in findings]
        )
        _held.drawn_pages, _held.drawn_findings = pages, frozenset(findings)
    return _held.drawn


def _findings_on(book: Book, pages: range) -> list[Finding]:
    """Those of these pages, and of the page before, from which one may run over."""
    return [finding for finding in book.findings if pages.start - 1 <= (finding.page or 0) < pages.stop]


def _unmatched(record: BookRecord, book: Book) -> Iterator[str]:
    if lost := sorted(record.fixes.keys() - {finding.id for finding in book.findings}):
        fixes = ", ".join(record.fixes[finding_id] for finding_id in lost[:10])
        yield (
            f"The book is now read differently, so {len(lost)} of your corrections no longer find "
            f"their codes ({fixes}). They are kept but not applied: make them again in Review."
        )


def _catalogue_items(catalogue: Catalogue) -> tuple[CatalogueItem, ...]:
    items = []
    for entry in catalogue.items:
        thing: dict[str, Any] = {entry.kind: entry.item}
        items.append(
            CatalogueItem("", "", entry.start, entry.end, entry.page, tuple(map(str, entry.doubts)), **thing)
        )
    return tuple(items)


def _checks(catalogue: Catalogue, headings: Sequence[Heading]) -> tuple[BookCheck, ...]:
    return tuple(
        BookCheck(
            check.skill,
            check.difficulty if check.number is None else check.number,
            check.start,
            check.end,
            check.page,
            heading_above(headings, check.start),
            check.alternatives,
        )
        for check in catalogue.checks
    )


def _picture_sizes(book: Book, structure: Structure) -> Iterator[tuple[str, tuple[int, int]]]:
    """The pictures that a browser can be shown."""
    for name in {block.picture for block in structure.blocks if block.kind == "picture"}:
        from PIL import Image

        try:
            with Image.open(
                io.BytesIO(book.document.picture(name) or b""), formats=("PNG", "JPEG", "WEBP", "GIF")
            ) as picture:
                if min(picture.size) >= _SMALLEST_PICTURE:
                    yield name, picture.size
        except (OSError, ValueError, SwodesError, Image.DecompressionBombError):
            continue


def _digest_of_words(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()
