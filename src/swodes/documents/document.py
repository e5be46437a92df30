"""What every format gives the reader, and takes back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from swodes.reading.findings import Cell, Finding, Place
from swodes.text.plain import plain_structure
from swodes.text.structure import Span, Structure
from swodes.text.tables import with_typed_tables

# Told the work done and the whole, in any unit.
Progress = Callable[[int, int], None]


class Document(ABC):
    """bytes -> text with places -> findings -> edits -> bytes."""

    cells: Sequence[Cell] = ()  # in order, not overlapping
    scanned: Sequence[Span] = ()  # the stretches that came from OCR, in order
    converted = False  # the file itself shows that swodes has converted it
    needs_ocr = False  # some pages can only be read by OCR
    suffix = ""  # that of its format, where the content leaves no doubt: PDF and office files

    def __init__(self, text: str) -> None:
        self.text = text  # in reading order, one line of the page or one paragraph to a line
        self.warnings: list[str] = []  # what the user must be told; writing may add to it

    @cached_property
    def structure(self) -> Structure:
        """The blocks and styles of `text`."""
        return replace(with_typed_tables(plain_structure(self.text)), scanned=self.scanned)

    def picture(self, name: str) -> bytes | None:
        """The bytes of a picture block's file, unchecked, or None if the document does not hold them."""
        return None

    @abstractmethod
    def place(self, offset: int) -> Place: ...

    @abstractmethod
    def write(self, findings: Sequence[Finding]) -> bytes:
        """The file with the findings' edits made and all else as it was."""

    def where(self, finding: Finding) -> str:
        """A finding's place as the user would look for it."""
        return f"page {finding.page}" if finding.page else f"line {finding.line}"

    def in_source(self, finding: Finding) -> Finding:
        """The finding with offsets into the file's own characters, if it is a text file."""
        return finding

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:  # a document may be written more than once
            self.warnings.append(warning)
