"""Convert a text or a file: bytes -> text with places -> findings -> edits -> bytes."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import attrgetter
from pathlib import Path

from swodes.books.batch import books_in_archive, changes_format
from swodes.documents.decoding import check_size
from swodes.documents.detect import BINARY, open_document
from swodes.documents.document import Document, Progress
from swodes.documents.text import TextDocument
from swodes.files.safe import read_whole, refuse_existing, write_whole
from swodes.reading.doubt_marks import with_doubts_marked
from swodes.reading.findings import Finding, converted_text
from swodes.reading.language import UNKNOWN_LANGUAGE, is_unknown_language
from swodes.reading.reader import ShowOriginal, read
from swodes.rules.errors import SwodesError, UnknownFinding, prefix_errors, quoted
from swodes.rules.limits import MOST_PDF
from swodes.text.shown import shown_text

Fixes = Mapping[str, str]

_TEXT = (".txt", ".text", ".md", ".markdown")
_OTHERS = (*BINARY, ".html", ".htm", ".csv", ".tsv", ".json", ".yaml", ".yml", ".doc", ".zip")


@dataclass(frozen=True, slots=True)
class ConvertedText:
    """What `convert_text` returns."""

    text: str
    findings: list[Finding]


@dataclass(frozen=True, slots=True)
class ConvertedFile:
    """What `convert_file` returns."""

    findings: list[Finding]
    warnings: list[str]


@dataclass(frozen=True)
class Book:
    """Internal. A document and its findings, whose offsets are in `document.text`."""

    name: str
    document: Document
    findings: list[Finding]
    bare_numbers: bool = False  # no mark follows a doubtful number in what is written

    @cached_property
    def all_findings(self) -> list[Finding]:
        """Its findings and its SWODES numbers, which a conversion has no need to look for."""
        return _with_numbers(self.document, self.findings, None)

    @property
    def suffix(self) -> str:
        return self.document.suffix

    @property
    def is_plain_text(self) -> bool:
        return isinstance(self.document, TextDocument)

    def corrected(self, fixes: Fixes) -> "Book":
        """Returns the same document read again with these fixes, in place of any that it had."""
        with prefix_errors(self.name):
            findings = _findings_of(self.document, fixes)
        return replace(self, findings=findings)

    def written(self) -> bytes:
        """Returns the converted file, in its own format."""
        with prefix_errors(self.name):
            return self.document.write(self._findings_as_written(None))

    def written_for(self, target: Path) -> bytes:
        """Returns the converted file, or its text alone or set as a PDF where the target's name asks for
        that.
        """
        wanted, given = target.suffix.lower(), Path(self.name).suffix.lower()
        if self._gives_text_alone(target):
            findings = self._findings_as_written(target)
            return converted_text(self.document.text, findings).encode(errors="replace")
        if self._is_typeset(target):
            return self._typeset()
        if changes_format(target.name, self.suffix):
            raise SwodesError(f"{target}: the result is a {self.suffix} file. End the name in {self.suffix}.")
        if wanted not in (given, self.suffix) and wanted in (_OTHERS if self.suffix else (*BINARY, ".zip")):
            raise SwodesError(
                f"{target}: a converted file keeps its format, so it cannot be a {wanted} file. "
                f"End the name in {self.suffix or given or '.md'}, or in .txt for the text alone."
            )
        return self.written()

    def _gives_text_alone(self, target: Path) -> bool:
        wanted, given = target.suffix.lower(), Path(self.name).suffix.lower()
        return wanted in _TEXT and not self.is_plain_text and bool(self.suffix or given != wanted)

    def _is_typeset(self, target: Path) -> bool:
        return target.suffix.lower() == ".pdf" and self.is_plain_text

    def _findings_as_written(self, target: Path | None) -> list[Finding]:
        """Returns the findings with the edits that a target gets. With none, it is the book's own format."""
        document, findings = self.document, self.findings
        if target and self._gives_text_alone(target):
            is_framed = False
        else:
            is_framed = document.frames_doubts or bool(target and self._is_typeset(target))
            findings = [one if document.can_write(one) else _left_as_printed(one) for one in findings]
        if is_framed or self.bare_numbers:
            return findings
        return with_doubts_marked(document.text, findings, set(document.pages_read_once))

    def _typeset(self) -> bytes:
        from swodes.printing.text_book import text_book

        with prefix_errors(self.name):
            printed = text_book(self.document.structure, self.all_findings, title=Path(self.name).stem)
        for warning in printed.warnings:
            self.document.warn(warning)
        return printed.pdf

    def report(self, target: Path | None = None) -> ConvertedFile:
        """Returns what the user is told. Ask after writing, which may add warnings."""
        findings = map(self.document.in_source, self._findings_as_written(target))
        return ConvertedFile(list(findings), list(self.document.warnings))


def _left_as_printed(finding: Finding) -> Finding:
    return replace(finding, replacement=finding.original, edits=())


def convert_text(
    text: str,
    *,
    show_original: bool = False,
    show_inferred: bool = False,
    bare_numbers: bool = False,
    fixes: Fixes | None = None,
) -> ConvertedText:
    """Converts D6 text. `fixes` maps a finding's id to a kind, a corrected code or "ignore"."""
    with prefix_errors("The text"):
        check_size(len(text))
    findings = read(text, fixes=fixes, show_original=_which_originals(show_original, show_inferred))
    refuse_unmatched(fixes, findings)
    if not bare_numbers:
        findings = with_doubts_marked(text, findings)
    return ConvertedText(converted_text(text, findings), findings)


def convert_file(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    *,
    show_original: bool = False,
    show_inferred: bool = False,
    bare_numbers: bool = False,
    fixes: Fixes | None = None,
    force: bool = False,
    encoding: str | None = None,
    password: str | None = None,
    ocr: bool = False,
) -> ConvertedFile:
    """Converts a file of any supported format, or a zip of them to a zip.

    A target that ends in .txt gets the text alone. One that ends in .pdf gets a text book typeset.
    """
    source, target = Path(source), Path(target)
    data = read_source(source)
    if not force:
        refuse_existing(target)
    open_book = partial(
        read_book,
        show_original=show_original,
        show_inferred=show_inferred,
        bare_numbers=bare_numbers,
        fixes=fixes,
        encoding=encoding,
        password=password,
        ocr=ocr,
    )
    if _is_archive(data):
        result, report = _convert_archive(data, source, target, open_book)
    else:
        book = open_book(data, str(source))
        result, report = book.written_for(target), book.report(target)
    with prefix_errors(source):
        refuse_unmatched(fixes, report.findings)
    write_whole(target, result, replace=force)
    return report


def _is_archive(data: bytes) -> bool:
    if not data.startswith(b"PK"):
        return False
    from swodes.books.archive import is_archive

    return is_archive(data)


def _convert_archive(
    data: bytes, source: Path, target: Path, open_book: Callable[[bytes, str], Book]
) -> tuple[bytes, ConvertedFile]:
    """Returns the zip with its books converted, and the findings and warnings of them all."""
    if target.suffix.lower() != ".zip":
        raise SwodesError(f"{target}: a zip of books is converted to a zip. End the name in .zip.")
    from swodes.books.archive import Archive

    results, whole = {}, ConvertedFile([], [])
    with prefix_errors(source):
        archive = Archive(data)
        for member in books_in_archive(archive)[0]:
            book = open_book(archive.read(member), member)
            results[member], report = (book.suffix, book.written()), book.report()
            whole.findings.extend(report.findings)
            whole.warnings.extend(f"{member}: {warning}" for warning in report.warnings)
        if not results:
            raise SwodesError("holds no documents to convert.")
        return repacked(data, results), whole


def repacked(data: bytes, results: Mapping[str, tuple[str, bytes]]) -> bytes:
    """Returns a zip with some members replaced by their results, each a suffix and its bytes."""
    from swodes.books.archive import Archive

    return Archive(data).repacked(
        {
            name: (suffix if changes_format(name, suffix) else "", new)
            for name, (suffix, new) in results.items()
        }
    )


def read_source(path: Path) -> bytes:
    return read_whole(path, MOST_PDF)


def read_book(
    data: bytes,
    name: str,
    *,
    show_original: bool = False,
    show_inferred: bool = False,
    bare_numbers: bool = False,
    fixes: Fixes | None = None,
    encoding: str | None = None,
    password: str | None = None,
    ocr: bool = False,
    progress: Progress | None = None,
) -> Book:
    """Opens and reads a file of any format. The caller reports a fix that matches nothing."""
    with prefix_errors(name):
        _refuse_foundry(data, name)
        document = open_document(data, name, encoding=encoding, password=password, ocr=ocr, progress=progress)
        findings = _findings_of(document, fixes, _which_originals(show_original, show_inferred))
    if is_unknown_language(shown_text(document.structure), findings):
        document.warn(UNKNOWN_LANGUAGE)
    return Book(name, document, findings, bare_numbers)


def _findings_of(document: Document, fixes: Fixes | None, show: ShowOriginal = False) -> list[Finding]:
    """Returns the dice codes and points, and any SWODES number that the user has corrected."""
    findings = read(
        document.structure,
        place=document.place,
        fixes=fixes,
        show_original=show,
        rereadings=document.rereadings,
    )
    if not fixes or fixes.keys() <= {finding.id for finding in findings}:
        return findings
    numbers = (one for one in _with_numbers(document, findings, fixes) if one.is_swodes and one.fixed)
    return sorted((*findings, *numbers), key=attrgetter("start"))


def _with_numbers(document: Document, findings: Sequence[Finding], fixes: Fixes | None) -> list[Finding]:
    from swodes.reading.numbers.reader import with_numbers

    return with_numbers(document.structure, findings, place=document.place, fixes=fixes)


def _which_originals(show_original: bool, show_inferred: bool) -> ShowOriginal:
    return bool(show_original) or ("inferred" if show_inferred else False)


def refuse_unmatched(fixes: Fixes | None, findings: Iterable[Finding]) -> None:
    if fixes and (unmatched := sorted(fixes.keys() - {finding.id for finding in findings})):
        raise UnknownFinding(f"No finding has the id {', '.join(map(quoted, unmatched))}.")


def _refuse_foundry(data: bytes, name: str) -> None:
    if data[:400].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] not in (b"{", b"[") or data.startswith(
        b"{\\rtf"
    ):
        return
    check_size(len(data))
    # Wiki text and Markdown may open with a bracket too, and should not wait for this import.
    if b'"name"' in data.replace(b"\0", b""):
        from swodes.books.foundry import is_foundry

        if is_foundry(data):
            raise SwodesError(
                "is a Foundry VTT file, whose scores are bare pips and not dice codes. "
                f'Import it with: swodes cast "{name}", or for items, swodes catalogue "{name}"'
            )
