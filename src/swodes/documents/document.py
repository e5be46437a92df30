"""The interface of every format."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property

from swodes.reading.findings import Finding, Place
from swodes.reading.rereadings import Rereading
from swodes.text.structure import Structure

# Told the work done and the whole, in any unit.
Progress = Callable[[int, int], None]


class Document(ABC):
    """A file as text with a structure. It says where each offset lies, and writes the findings' edits."""

    converted = False  # the file itself shows that swodes has converted it
    frames_doubts = False  # `write` draws a frame round a doubtful number, so it needs no mark in the text
    needs_ocr = False  # some pages can only be read by OCR
    pages_read_once: Sequence[int] = ()  # of a scan; nothing has checked what OCR made of their codes
    rereadings: Sequence[Rereading] = ()  # the words of a scan whose ink was read again
    suffix = ""  # that of the file that `write` gives; empty for text, HTML, CSV, JSON and YAML

    def __init__(self, text: str) -> None:
        self.text = text  # in reading order, one line of the page or one paragraph to a line
        self.warnings: list[str] = []  # what the user must be told; writing may add to it

    @cached_property
    @abstractmethod
    def structure(self) -> Structure:
        """The blocks and styles of `text`."""

    @cached_property
    def stated_title(self) -> str:
        """The title in the file's metadata, unchecked. It is empty if there is none, or that is damaged."""
        return ""

    def picture(self, name: str) -> bytes | None:
        """Returns the bytes of a picture block's file, unchecked, or None if the document does not hold
        them.
        """
        return None

    @abstractmethod
    def place(self, offset: int) -> Place:
        """Returns where an offset lies in the file.

        Findings' ids are made from it, so it must never change.
        """

    @abstractmethod
    def write(self, findings: Sequence[Finding]) -> bytes:
        """Returns the file with the findings' edits made and all else as it was."""

    def can_write(self, finding: Finding) -> bool:
        """Returns whether `write` can make a finding's edits. A warning names those that it cannot."""
        return True

    def where(self, finding: Finding) -> str:
        """Returns a finding's place as the user would look for it."""
        return f"page {finding.page}" if finding.page else f"line {finding.line}"

    def in_source(self, finding: Finding) -> Finding:
        """Returns the finding with offsets into the file's own characters, if it is a text file."""
        return finding

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:  # a document may be written more than once
            self.warnings.append(warning)
