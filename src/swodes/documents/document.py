"""What every format gives the reader, and takes back."""

from collections.abc import Callable, Sequence
from typing import Protocol

from swodes.reading.findings import Cell, Finding, Place, Span

# Told the work done and the whole, in any unit.
Progress = Callable[[int, int], None]


class Document(Protocol):
    """bytes -> text with places -> findings -> edits -> bytes."""

    text: str  # in reading order, one line of the page or one paragraph to a line
    cells: Sequence[Cell]  # in order, not overlapping
    scanned: Sequence[Span]  # the stretches that came from OCR, in order
    warnings: list[str]  # what the user must be told; writing may add to it
    converted: bool  # the file itself shows that swodes has converted it

    def place(self, offset: int) -> Place: ...

    def write(self, findings: Sequence[Finding]) -> bytes:
        """The file with the findings' edits made and all else as it was."""
        ...
