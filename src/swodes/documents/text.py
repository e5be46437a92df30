"""Plain text, Markdown and wiki text."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

from swodes.documents.decoding import Decoded
from swodes.documents.document import Document
from swodes.reading.findings import Finding, Place, converted_text


class Lines:
    """Places in a text, as its line and column."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *map(re.Match.end, re.finditer("\n", self._text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._starts, offset)
        return Place(f"{line}:{offset - self._starts[line - 1] + 1}", line)


class TextDocument(Document):
    def __init__(self, source: Decoded) -> None:
        super().__init__(source.text)
        self.source = source
        self._lines = Lines(source.text)

    def place(self, offset: int) -> Place:
        return self._lines.place(offset)

    def write(self, findings: Sequence[Finding]) -> bytes:
        return self.source.encode(converted_text(self.source.exact, findings))
