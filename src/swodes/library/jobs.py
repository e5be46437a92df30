"""What a worker does with a book. Each worker keeps its one book open between jobs."""

import hashlib
import io
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from swodes.books.archive import Archive, is_archive
from swodes.books.batch import books_in_archive, changes_format
from swodes.books.cast import cast_book, cast_data
from swodes.books.catalogue import catalogue_book, catalogue_data
from swodes.books.contents import contents_of
from swodes.books.convert import Book, read_book
from swodes.books.foundry import is_foundry
from swodes.documents.decoding import decode
from swodes.documents.text import TextDocument
from swodes.entries.layout import layout_of
from swodes.entries.results import Catalogue
from swodes.files.safe import read_whole
from swodes.library import outline
from swodes.library.converted_book import ConvertedBook, Heading, heading_above
from swodes.library.handout_picture import reencode_picture
from swodes.library.readings import Readings, installation
from swodes.library.records import Book as BookRecord
from swodes.library.records import BookCheck, CatalogueItem, PlacedFix, damaged
from swodes.library.search.book_text import pack_passages
from swodes.library.titles import find_title
from swodes.library.worker import report
from swodes.reading.findings import KINDS
from swodes.rules.errors import SwodesError, prefix_errors
from swodes.rules.limits import MOST_PDF
from swodes.text.structure import Span, Structure, joined

if TYPE_CHECKING:
    from swodes.documents.pdf import PdfDocument

PART = 1024 * 1024  # bytes of a file that go through the pipe at once
_SMALLEST_PICTURE = 24  # pixels; a smaller one is a bullet or a spacer
_COVER_WIDTH = 240  # pixels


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
    password: str | None = None


_held = _Held()


def receive_part(number: int, part: bytes) -> None:
    """Take the next part of a file. The first drops the book that was open."""
    global _held
    _held = _held if number else _Held()
    _held.parts.append(part)


def receive_file(path: Path) -> None:
    """Takes a file from the disk, and drops the book that was open."""
    global _held
    _held = _Held(read_whole(path, 2 * MOST_PDF))  # OCR may have taken it past the limit


def give_part(number: int) -> bytes:
    """Returns a part of the file, which after OCR is its searchable copy."""
    return _data()[number * PART : (number + 1) * PART]


def open_archive(name: str) -> tuple[list[str], list[str]] | None:
    """Returns the names of a zip's books and of its other files, or None if the file is no zip."""
    if not is_archive(_data()):
        return None
    with prefix_errors(name):
        _held.archive = Archive(_data())
        return books_in_archive(_held.archive)


def pick_from_archive(name: str) -> None:
    """Make one of the zip's books the file that `give_part` gives."""
    assert _held.archive
    _held.data = _held.archive.read(name)


def holds(record: BookRecord) -> bool:
    return _held.record is not None and _held.record.key == record.key


def open_book(record: BookRecord, password: str | None = None, ocr: bool = False) -> BookRecord:
    """Reads the file that was received, and returns its record. That names a new file if OCR has made one."""
    _held.password, data = password, _data()
    kept = None if ocr else Readings(record, password).load("document", installation())
    if kept:
        _held.book = Book(record.name, kept.with_file(data, password), []).corrected(record.fixes)
        _held.warnings = tuple(kept.warnings)
    else:
        _check_content(record)
        if record.is_written:
            _held.book = _written_book(record.name, data).corrected(record.fixes)
        elif not is_foundry(data):
            _read(record, data, ocr)
        if _held.book and _held.book.suffix == ".pdf":
            record = _keep_pdf(record)
    _held.record = record
    return record


def open_first_pages(record: BookRecord, password: str | None, count: int) -> ConvertedBook | None:
    """The first pages of a longer PDF; None for any other file, or if they cannot be read alone."""
    if not _data().startswith(b"%PDF-"):
        return None
    from swodes.documents.pdf import first_pages

    _held.password = password
    try:
        data, whole = first_pages(_data(), count, password)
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
    cast = cast_book(book, contents)
    structure = outline.with_record_headings(document.structure)
    catalogue, layout = catalogue_book(book, contents), layout_of(contents)
    headings = outline.list_headings(structure, layout.minor_headings)
    kept_whole = joined(
        [(one.start, one.end) for group in (layout.stat_blocks, catalogue.tables) for one in group]
    )
    converted = ConvertedBook(
        structure,
        tuple(book.all_findings),
        tuple(_pdf().page_spans) if is_pdf else outline.split_pages(structure, kept_whole),
        tuple(_pdf().sizes) if is_pdf else (),
        headings,
        dict(_picture_sizes(book, structure)),
        cast,
        _catalogue_items(catalogue),
        _checks(catalogue, headings),
        tables=catalogue.tables,
        layout=layout,
        warnings=tuple(
            dict.fromkeys((*_held.warnings, *cast.warnings, *catalogue.warnings, *_unmatched(record, book)))
        ),
        needs_ocr=document.needs_ocr,
        digest=_digest_of_words(document.text) if book.is_plain_text else "",
        text_id=f"{record.file[:32]}-{zlib.crc32(document.text.encode(errors='replace')):x}",
        title=find_title(document.stated_title, headings, document.text, record.name),
    )
    return replace(converted, search_text=pack_passages(converted))


def read_written(
    record: BookRecord, text: str, fixes: Sequence[PlacedFix]
) -> tuple[dict[str, str], tuple[PlacedFix, ...], ConvertedBook]:
    """Reads what the GM has written. Returns the fixes by id, those that find no number, and the reading."""
    global _held
    book = _written_book(record.name, text.encode()).corrected({})
    _held = _Held(record=record, book=book)
    ids = {(one.start, one.original): one.id for one in book.all_findings}
    found = {ids[place]: one.fix for one in fixes if (place := (one.start, one.printed)) in ids}
    idle = tuple(one for one in fixes if (one.start, one.printed) not in ids)
    return found, idle, convert(replace(record, fixes=found))


def read_short_text(text: str) -> ConvertedBook:
    """Returns the numbers and checks of some Markdown, such as a note. It needs no worker."""
    book = _written_book("Note.md", text.encode(errors="replace")).corrected({})
    structure = book.document.structure
    return ConvertedBook(
        structure=structure,
        findings=tuple(book.all_findings),
        pages=((0, len(structure.text)),),
        checks=_checks(catalogue_book(book), ()),
    )


def write_book(record: BookRecord) -> tuple[bytes, str, list[str]]:
    """The converted file, its new suffix if it has changed format, and warnings from writing it."""
    book = _corrected(record)
    _check_content(record)
    data = book.written()
    suffix = book.suffix if changes_format(record.name, book.suffix) else ""
    return data, suffix, [one for one in book.document.warnings if one not in _held.warnings]


def page_picture(record: BookRecord, page: int, original: bool) -> bytes:
    from swodes.documents.pdf import render_page

    pdf = _pdf() if original else _drawn(record, page)
    return render_page(pdf.data, page, password=_held.password)


def cover(record: BookRecord, password: str | None) -> bytes:
    """Returns a small JPEG of the first page of the PDF that was received, which need not be open."""
    from swodes.documents.pdf import render_page

    _check_content(record)
    return render_page(_data(), 1, width=_COVER_WIDTH, password=password)


def page_region(record: BookRecord, page: int, box: Box) -> bytes:
    from swodes.documents.pdf import PageBox, render_region

    return render_region(_drawn(record, page).data, PageBox(page, *box), password=_held.password)


def original_region(record: BookRecord, page: int, box: Box) -> bytes:
    """Returns a JPEG of a part of a PDF's page, as it was printed."""
    from swodes.documents.pdf import PageBox, render_region

    return render_region(_pdf().data, PageBox(page, *box), password=_held.password)


def page_boxes(record: BookRecord, page: int, original: bool, spans: Sequence[Span] = ()) -> PageBoxes:
    from swodes.library.page_drawing import findings_on

    pdf = _pdf() if original else _drawn(record, page)
    findings = findings_on(pdf, _corrected(record).all_findings, range(page, page + 1))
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
        password=_held.password,
        ocr=ocr,
        progress=report,
    )
    _held.warnings = tuple(_held.book.document.warnings)


def _written_book(name: str, data: bytes) -> Book:
    """Returns a book that is still to be read. It is text, even if it opens as JSON or a web page might."""
    return Book(name, TextDocument(decode(data, "utf-8"), PurePath(name).suffix.lower()), [])


def _keep_pdf(record: BookRecord) -> BookRecord:
    """Saves the PDF's reading without its bytes, and returns the record of the file that it is of."""
    pdf = _pdf()
    if pdf.data != _held.data:
        _held.data = pdf.data
        file = hashlib.sha256(pdf.data).hexdigest()
        record = replace(record, file=file, original=record.original or record.file)
    Readings(record, _held.password).save(pdf.with_file(b"", None), "document", installation())
    return record


def _check_content(record: BookRecord) -> None:
    if hashlib.sha256(_data()).hexdigest() != record.file:
        raise damaged(record)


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


def _drawn(record: BookRecord, page: int) -> "PdfDocument":
    from swodes.library.page_drawing import drawn

    # A number whose kind was changed shows its original too, since a tap on that changes its kind again.
    changed = {key for key, fix in record.fixes.items() if fix.partition(":")[0] in KINDS}
    findings = [
        replace(one, inferred=True) if one.id in changed else one for one in _corrected(record).findings
    ]
    return drawn(_pdf(), _held.password, findings, page)


def _unmatched(record: BookRecord, book: Book) -> Iterator[str]:
    if lost := sorted(record.fixes.keys() - {finding.id for finding in book.findings}):
        fixes = ", ".join(record.fixes[finding_id] for finding_id in lost[:10])
        yield (
            f"The book is now read differently, so {len(lost)} of your corrections no longer find "
            f"their numbers ({fixes}). They are kept but not applied: make them again in Review."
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
