"""A book's one list of entries, from which both its cast and its catalogue are drawn."""

from collections.abc import Sequence

from swodes.entries.entry import Entry
from swodes.entries.find import find_entries
from swodes.entries.rated_text import RatedText
from swodes.reading.doubt_marks import with_originals_hidden
from swodes.reading.findings import Finding
from swodes.text.shown import shown_text
from swodes.text.structure import Span, Structure

_QUOTED = 60  # characters


class Contents:
    """The entries of one book. `title` is the name of its file, which may say what it lists."""

    def __init__(self, structure: Structure, findings: Sequence[Finding], title: str = "") -> None:
        self.findings = findings
        self.book = RatedText(shown_text(with_originals_hidden(structure)), findings)
        self.entries, self.strays = find_entries(self.book, title)

    def of_kinds(self, *kinds: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind in kinds]

    def origins(self, entry: Entry) -> Span:
        """Returns where an entry starts and ends in the book's own text."""
        return self.book.shown.origin_span(entry.start, entry.end)

    def opening_words(self, start: int, end: int) -> str:
        """Returns the first few words of a stretch, as they are printed, for a warning to quote."""
        return self.book.whole[start : min(end, start + 4 * _QUOTED)].words()[:_QUOTED]
