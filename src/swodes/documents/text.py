"""Plain text, Markdown and wiki text."""

from collections.abc import Sequence

from swodes.documents.decoding import Decoded
from swodes.documents.document import Document
from swodes.reading.findings import Finding, Place, converted_text
from swodes.reading.places import Lines


class TextDocument(Document):
    def __init__(self, source: Decoded) -> None:
        super().__init__(source.text)
        self.source = source
        self._lines = Lines(source.text)

    def place(self, offset: int) -> Place:
        return self._lines.place(offset)

    def write(self, findings: Sequence[Finding]) -> bytes:
        return self.source.encode(converted_text(self.source.exact, findings))
