"""Plain text, Markdown and wiki text."""

from collections.abc import Sequence
from functools import cached_property

from swodes.documents.decoding import Decoded
from swodes.documents.document import Document
from swodes.reading.findings import Finding, Place, converted_text
from swodes.reading.places import Lines
from swodes.text.parse import structure_of
from swodes.text.structure import Structure


class TextDocument(Document):
    def __init__(self, source: Decoded, suffix: str = "") -> None:
        super().__init__(source.text)
        self.source = source
        self._suffix = suffix
        self._lines = Lines(source.text)

    @cached_property
    def structure(self) -> Structure:
        return structure_of(self.text, self._suffix)

    def place(self, offset: int) -> Place:
        return self._lines.place(offset)

    def write(self, findings: Sequence[Finding]) -> bytes:
        return self.source.encode(converted_text(self.source.exact, findings))
