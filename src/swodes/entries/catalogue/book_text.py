"""A book as the catalogue reads it: its text without markup, its findings, and the listings found in it."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from swodes.entries.lifted import Doubt
from swodes.reading.findings import Finding
from swodes.text.structure import Span, Structure, covers
from swodes.text.vocabulary import TERMS, fold, key_of, plain_words

_SOFT_HYPHEN = re.compile(r" ?\xad\s*")
_WRAPPED = re.compile(r"(?<![.!?:\n])\n+(?=[a-z(])|(?<=\S) \n(?=[^\n•])")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[*†#]")
_UNSPACED = {spelling.replace(" ", ""): term.key for spelling, term in TERMS.items() if " " in spelling}
# Headers are worded freely, as in "Base Cost/pip". In order of precedence.
_KEY_WORDS = (
    ("", re.compile(r"^(?:is|has) |\b(?:id|cp|xp|points?|repair|type of|per day)\b")),
    ("cost", re.compile(r"\b(?:cost|price|credits|cr)\b")),
    ("damage type", re.compile(r"\b(?:damage|dmg) type")),
    ("damage", re.compile(r"\b(?:damage|dmg|dam)\b")),
    ("physical", re.compile(r"\bphys(?:ical)?\b")),
    ("energy", re.compile(r"\benergy\b")),
    ("armour", re.compile(r"\b(?:protection|armou?r (?:value|bonus|rating))\b")),
    ("range", re.compile(r"\branges?\b|^(?:point blank|short|med|medium|long)$")),
    ("required powers", re.compile(r"^(?:required|requirements?|prereqs?)$")),
    ("skill", re.compile(r"\bskills?\b")),
    ("name", re.compile(r"\b(?:name|title)$|^(?:gear|tool|device|product|goods|power|force power)s?$")),
    ("type", re.compile(r"^(?:category|kind|class|group)$")),
    ("description", re.compile(r"^(?:desc|details?|text|summary|function|special|features)$")),
)


class Part(NamedTuple):
    """One field of a listing: its label as printed, the label's key, and its value's offsets in the book."""

    label: str
    key: str
    start: int
    end: int


@dataclass
class Listing:
    """An entry as it is printed, before its fields are read."""

    name: str
    start: int
    end: int
    parts: list[Part]
    section: str = ""  # the heading, group or key that it stands under
    is_power: bool = False
    doubts: list[Doubt] = field(default_factory=list)

    def having(self, *keys: str) -> list[Part]:
        return [part for part in self.parts if part.key in keys]


class BookText:
    def __init__(self, structure: Structure, findings: Sequence[Finding]) -> None:
        self.structure, self.findings = structure, findings
        breaks = (found.span() for found in _SOFT_HYPHEN.finditer(structure.text))
        hidden = (span for span in breaks if not any(covers(structure.markup, at) for at in span))
        self._plain = Structure(structure.text, markup=sorted([*structure.markup, *hidden]))
        self.passage = self._plain.passage(0, len(structure.text))
        self._headings = [block for block in structure.blocks if block.kind == "heading"]
        self._sections = list(self._heading_paths())

    def _heading_paths(self) -> Iterator[str]:
        above: dict[int, str] = {}
        for heading in self._headings:
            above = {depth: words for depth, words in above.items() if depth < heading.depth}
            above[heading.depth] = self.words(heading.start, min(heading.end, heading.start + 200))
            yield " / ".join(list(above.values())[-2:])

    def span(self, start: int, end: int) -> Span:
        """The offsets in the book of a stretch of the passage."""
        return self.passage.origin(start), self.passage.origin(end - 1) + 1

    def bold_lead(self, start: int, text: str) -> str:
        """The bold words that open a text, which starts at this offset of the passage."""
        bold, origin = self.structure.bold, self.passage.origin
        length = next((at for at in range(len(text)) if not covers(bold, origin(start + at))), len(text))
        return text[:length].strip()

    def words(self, start: int, end: int) -> str:
        """The text between two offsets as it is printed, on one line."""
        return " ".join(self._plain.shown(start, end).split())

    def value(self, part: Part) -> str:
        return self.words(part.start, part.end)

    def converted(self, start: int, end: int) -> str:
        """The text between two offsets with its codes converted, a paragraph on each line."""
        pieces = []
        for edit in (edit for finding in self.findings_in(start, end) for edit in finding.edits):
            if edit.start >= start:
                pieces += [self._plain.shown(start, edit.start), edit.text]
                start = edit.end
        text = "".join((*pieces, self._plain.shown(start, end))).replace("\r", "")
        lines = (" ".join(line.split()) for line in _WRAPPED.sub(" ", text).split("\n"))
        return "\n".join(filter(None, lines))

    def findings_in(self, start: int, end: int) -> Sequence[Finding]:
        low, high = (bisect_left(self.findings, at, key=attrgetter("start")) for at in (start, end))
        return self.findings[low:high]

    def heading_before(self, offset: int, floor: int = 0) -> tuple[str, int]:
        """The words and start of the last heading from `floor` to the offset, or no words."""
        index = bisect_left(self._headings, offset, key=attrgetter("start")) - 1
        if index < 0 or (heading := self._headings[index]).start < floor:
            return "", offset
        return self.words(heading.start, heading.end), heading.start

    def section_before(self, offset: int) -> str:
        """The words of the last heading before the offset, after those of the heading that it is under."""
        index = bisect_left(self._headings, offset, key=attrgetter("start"))
        return self._sections[index - 1] if index else ""


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """The key of a column's header or a record's key, or an empty string."""
    bare = _ASIDE.sub("", header[:60])
    words = fold(plain_words(bare))
    key = key_of(bare) or _UNSPACED.get(words.replace(" ", ""), "")
    if key and key not in ("credits", "powers"):
        return key
    return next((meant for meant, pattern in _KEY_WORDS if pattern.search(words)), key)


def label_words(label: str) -> str:
    """A header or a key as it is shown in notes: `timeToUse` is `Time To Use`."""
    words = plain_words(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label.rstrip("*")))
    return words[:1].upper() + words[1:]


def plain_number(printed: str) -> str:
    """The text with ordinary digits, and without the exponent that a spreadsheet may give a number."""
    text = unicodedata.normalize("NFKC", printed)
    return (
        f"{Decimal(text).normalize():f}"
        if re.fullmatch(r"[0-9](?:\.[0-9]{1,15})?[eE]\+?[0-9]{1,2}", text)
        else text
    )
