"""The description in a Foundry VTT record, which is HTML and is read as any web page is."""

import re
from collections.abc import Iterator

from swodes.documents.decoding import Decoded
from swodes.documents.webpage import WebPage
from swodes.entries.described_power import described_power
from swodes.entries.results import CatalogueEntry
from swodes.reading.findings import converted_span, findings_in
from swodes.reading.reader import read
from swodes.text.shown import shown_text

_LINK = re.compile(r"@\w{1,20}\[[^][]{0,200}\]\{([^{}]{0,200})\}")  # Foundry's own, which shows its label
_SENTENCE = re.compile(r"(?s)\S.*?(?:\.(?=\s)|\Z)")
_SHORT = 200  # characters


class Description:
    def __init__(self, html: str) -> None:
        page = _LINK.sub(r"\1", html if "<" in html else html.replace("\n", "<br>"))
        self._structure = WebPage(Decoded(page, page, "utf-8", "")).structure
        self._shown = shown_text(self._structure)
        self.findings = read(self._structure)

    def converted(self, *, brief: bool = False) -> str:
        """Returns its converted text on one line. Of a long one, `brief` keeps the sentences with dice."""
        length = len(self._shown.text)
        spans = self._sentences_with_dice() if brief and length > _SHORT else [(0, length)]
        parts = (converted_span(self._shown, self.findings, start, end) for start, end in spans)
        return " ".join(" ".join(parts).split())

    def as_power(self, name: str) -> CatalogueEntry:
        return described_power(name, self._structure, self.findings)

    def _sentences_with_dice(self) -> Iterator[tuple[int, int]]:
        for sentence in _SENTENCE.finditer(self._shown.text):
            if findings_in(self.findings, self._shown.origin_span(*sentence.span())):
                yield sentence.span()
