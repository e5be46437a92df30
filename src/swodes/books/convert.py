"""Convert a text or a file: bytes -> text with places -> findings -> edits -> bytes."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from swodes.documents.decoding import check_size
from swodes.documents.detect import BINARY, open_document
from swodes.documents.document import Document, Progress
from swodes.documents.text import TextDocument
from swodes.files.safe import read_whole, refuse_existing, write_whole
from swodes.reading.findings import Finding, converted_text
from swodes.reading.language import UNKNOWN_LANGUAGE, is_unknown_language
from swodes.reading.reader import ShowOriginal, read
from swodes.rules.errors import SwodesError, UnknownFinding, prefix_errors, quoted
from swodes.rules.limits import MOST_PDF

Fixes = Mapping[str, str]

_TEXT = (".txt", ".text", ".md", ".markdown")
_OTHERS = (*BINARY, ".html", ".htm", ".csv", ".tsv", ".json", ".yaml", ".yml", ".doc", ".rtf", ".xls")


@dataclass(frozen=True, slots=True)
class ConvertedText:
    text: str
    findings: list[Finding]


@dataclass(frozen=True, slots=True)
class ConvertedFile:
    findings: list[Finding]
    warnings: list[str]


@dataclass(frozen=True, slots=True)
class Book:
    """Internal. A document and its findings, whose offsets are in `document.text`."""

    name: str
    document: Document
    findings: list[Finding]

    @property
    def suffix(self) -> str:
        return self.document.suffix

    @property
    def is_plain_text(self) -> bool:
        return isinstance(self.document, TextDocument)

    def corrected(self, fixes: Fixes) -> "Book":
        """The same document read again with these fixes, in place of any that it had."""
        with prefix_errors(self.name):
            findings = read(self.document.structure, place=self.document.place, fixes=fixes)
        return Book(self.name, self.document, findings)

    def written(self) -> bytes:
        """The converted file, in its own format."""
        with prefix_errors(self.name):
            return self.document.write(self.findings)

    def written_for(self, target: Path) -> bytes:
        """The converted file, or its text alone or set as a PDF where the target's name asks for that."""
        wanted, given = target.suffix.lower(), Path(self.name).suffix.lower()
        if wanted in _TEXT and not self.is_plain_text and (self.suffix or given != wanted):
            return converted_text(self.document.text, self.findings).encode(errors="replace")
        if wanted == ".pdf" and self.is_plain_text:
            return self._typeset()
        if wanted not in (given, self.suffix) and wanted in (_OTHERS if self.suffix else BINARY):
            raise SwodesError(
                f"{target}: a converted file keeps its format, so it cannot be a {wanted} file. "
                f"End the name in {self.suffix or given or '.md'}, or in .txt for the text alone."
            )
        return self.written()

    def _typeset(self) -> bytes:
        from swodes.printing.text_book import text_book

        with prefix_errors(self.name):
            printed = text_book(self.document.structure, self.findings, title=Path(self.name).stem)
        for warning in printed.warnings:
            self.document.warn(warning)
        return printed.pdf

    def report(self) -> ConvertedFile:
        """What the user is told. Ask after writing, which may add warnings."""
        return ConvertedFile(list(map(self.document.in_source, self.findings)), list(self.document.warnings))


def convert_text(
    text: str, *, show_original: bool = False, show_inferred: bool = False, fixes: Fixes | None = None
) -> ConvertedText:
    """Convert D6 text. `fixes` maps a finding's id to a kind, a corrected code or "ignore"."""
    with prefix_errors("The text"):
        check_size(len(text))
    findings = read(text, fixes=fixes, show_original=_which_originals(show_original, show_inferred))
    refuse_unmatched(fixes, findings)
    return ConvertedText(converted_text(text, findings), findings)


def convert_file(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    *,
    show_original: bool = False,
    show_inferred: bool = False,
    fixes: Fixes | None = None,
    force: bool = False,
    encoding: str | None = None,
    password: str | None = None,
    ocr: bool = False,
) -> ConvertedFile:
    """Convert a file of any supported format. A target that ends in .txt gets the text alone."""
    source, target = Path(source), Path(target)
    data = read_source(source)
    if not force:
        refuse_existing(target)
    book = read_book(
        data,
        str(source),
        show_original=show_original,
        show_inferred=show_inferred,
        fixes=fixes,
        encoding=encoding,
        password=password,
        ocr=ocr,
    )
    with prefix_errors(book.name):
        refuse_unmatched(fixes, book.findings)
    write_whole(target, book.written_for(target), replace=force)
    return book.report()


def read_source(path: Path) -> bytes:
    return read_whole(path, MOST_PDF)


def read_book(
    data: bytes,
    name: str,
    *,
    show_original: bool = False,
    show_inferred: bool = False,
    fixes: Fixes | None = None,
    encoding: str | None = None,
    password: str | None = None,
    ocr: bool = False,
    progress: Progress | None = None,
) -> Book:
    """Open and read a file of any format. A fix that matches nothing is left for the caller to report."""
    with prefix_errors(name):
        _refuse_foundry(data, name)
        document = open_document(data, name, encoding=encoding, password=password, ocr=ocr, progress=progress)
        show = _which_originals(show_original, show_inferred)
        findings = read(document.structure, place=document.place, fixes=fixes, show_original=show)
    if is_unknown_language(document.text, findings):
        document.warn(UNKNOWN_LANGUAGE)
    return Book(name, document, findings)


def _which_originals(show_original: bool, show_inferred: bool) -> ShowOriginal:
    return bool(show_original) or ("inferred" if show_inferred else False)


def refuse_unmatched(fixes: Fixes | None, findings: Iterable[Finding]) -> None:
    if fixes and (unmatched := sorted(fixes.keys() - {finding.id for finding in findings})):
        raise UnknownFinding(f"No finding has the id {', '.join(map(quoted, unmatched))}.")


def _refuse_foundry(data: bytes, name: str) -> None:
    if data[:400].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] not in (b"{", b"["):
        return
    check_size(len(data))
    # Wiki text and Markdown may open with a bracket too, and should not wait for this import.
    if b'"name"' in data.replace(b"\0", b""):
        from swodes.books.foundry import is_foundry

        if is_foundry(data):
            raise SwodesError(
                "is a Foundry VTT file, whose scores are bare pips and not dice codes. "
                f'Import it with: swodes cast "{name}"'
            )
