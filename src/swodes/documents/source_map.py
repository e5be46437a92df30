"""One text made from many pieces of a file, and the way back from an edit to those pieces."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Generic, TypeVar

from swodes.documents.decoding import Decoded, check_size
from swodes.documents.document import Document
from swodes.documents.layout import Layout
from swodes.reading.findings import Edit, Finding, Place, apply_edits
from swodes.reading.places import Lines
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MOST_NESTING
from swodes.text.structure import Span, Structure

# Keeps a file of tiny cells or runs, though within the limit on its size, from filling the memory.
MOST_PIECES = 3_000_000
LOOKS_LIKE_DICE = re.compile(r"(?<![\w$])\d{1,3}[dD]6?(?![^\W_])")

Origin = TypeVar("Origin")


def check_nesting(depth: int) -> None:
    if depth > MOST_NESTING:
        raise SwodesError(
            f"is past the limit of nesting {MOST_NESTING} deep. Simplify it, or save it as text."
        )


def check_pieces(count: int) -> None:
    if count > MOST_PIECES:
        raise SwodesError(
            f"is past the limit of {MOST_PIECES:,} pieces of text. Split it into smaller files."
        )


def listed(names: Sequence[str], most: int = 200) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


class SourceMap(Generic[Origin]):
    """Builds a text from runs, which the file holds at some origin, and gaps, which cannot be edited."""

    def __init__(self) -> None:
        self.length = 0
        self.last = "\n"
        self.layout = Layout()
        self.origins: list[Origin] = []
        self._starts, self._ends = array("q"), array("q")
        self._pieces: list[str] = []
        self._count = 0

    def run(self, text: str, origin: Origin) -> None:
        if text:
            self.origins.append(origin)
            self._starts.append(self.length)
            self.gap(text)
            self._ends.append(self.length)

    def gap(self, text: str) -> None:
        if text:
            self._pieces.append(text)
            self.length += len(text)
            self.last = text[-1]
            self.spend(1)
            check_size(self.length)

    def spend(self, pieces: int) -> None:
        self._count += pieces
        check_pieces(self._count)

    def end_line(self) -> None:
        if self.last != "\n":
            self.gap("\n")

    def text(self) -> str:
        self._pieces = ["".join(self._pieces)]
        return self._pieces[0]

    def locate(self, offset: int) -> tuple[Origin, int, int]:
        """The origin of the run at or before the offset, how far into it the offset lies, and its length."""
        index = max(bisect_right(self._starts, offset) - 1, 0)
        start, end = self._starts[index], self._ends[index]
        return self.origins[index], max(min(offset, end - 1) - start, 0), end - start

    def changes(self, text: str, findings: Iterable[Finding]) -> Iterator[tuple[Origin, str, list[Edit]]]:
        """Each changed run: its origin, its text, and its edits, with offsets into that text."""
        changed: dict[int, list[Edit]] = {}
        for finding in findings:
            for edit in finding.edits:
                for index, part in self._parts(text, edit):
                    changed.setdefault(index, []).append(part)
        for index, edits in changed.items():
            yield self.origins[index], text[self._starts[index] : self._ends[index]], edits

    def _parts(self, text: str, edit: Edit) -> Iterator[tuple[int, Edit]]:
        """An edit split among the runs that it reaches. The first takes the new text, in its style."""
        start, end, new = edit
        if start + 1 < end and new[:1] == text[start] and not new[0].isalnum():
            start, new = start + 1, new[1:]  # a sign stays in its own run
        new = re.sub(r"[\t\r\n]+", " ", new)
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end)
        if first >= last:  # all of it is a gap, so it follows the run before
            length = self._ends[last - 1] - self._starts[last - 1]
            yield last - 1, Edit(length, length, new)
        for index in range(first, last):
            at = self._starts[index]
            yield index, Edit(max(start - at, 0), min(end, self._ends[index]) - at, new)
            new = ""


class MappedDocument(Document, Generic[Origin]):
    """A document whose text is pieced together from its file."""

    def __init__(self, text_map: SourceMap[Origin]) -> None:
        self.map = text_map
        super().__init__(text_map.text())

    @cached_property
    def structure(self) -> Structure:
        layout, self.map.layout = self.map.layout, Layout()  # a large sheet's grid is worth freeing
        return layout.finish(self.text)


class SplicedDocument(MappedDocument[Span]):
    """A text file with a syntax of its own. Each run's origin is a span of the file's characters."""

    def __init__(self, source: Decoded, text_map: SourceMap[Span]) -> None:
        super().__init__(text_map)
        self.source = source
        self._lines = Lines(source.text)

    def place(self, offset: int) -> Place:
        if not self.map.origins:
            return self._lines.place(0)
        return self.place_in_source(self._source_span(offset)[0])

    def in_source(self, finding: Finding) -> Finding:
        first, last = (self._source_span(offset) for offset in (finding.start, finding.end - 1))
        return replace(finding, start=first[0], end=last[1])

    def _source_span(self, offset: int) -> Span:
        (start, end), within, length = self.map.locate(offset)
        return (start + within, start + within + 1) if length == end - start else (start, end)

    def place_in_source(self, offset: int) -> Place:
        return self._lines.place(offset)

    def source_edits(self, findings: Iterable[Finding], escape: Callable[[str, int], str]) -> list[Edit]:
        """The edits as the file needs them. `escape` is told the new text and where in the file it goes."""
        result: list[Edit] = []
        for (start, end), old, edits in self.map.changes(self.text, findings):
            if len(old) == end - start:
                result += (
                    Edit(start + edit.start, start + edit.end, escape(edit.text, start)) for edit in edits
                )
            else:  # an entity, an escape or folded white space
                result.append(Edit(start, end, escape(apply_edits(old, edits), start)))
        return sorted(result)

    def spliced(self, edits: Iterable[Edit]) -> bytes:
        return self.source.encode(apply_edits(self.source.exact, edits))


def edits_by_span(starts: Sequence[int], edits: Iterable[Edit]) -> dict[int, list[Edit]]:
    """The edits of each cell or value, by its index among `starts`, with offsets from its start."""
    groups: dict[int, list[Edit]] = {}
    for edit in edits:
        index = bisect_right(starts, edit.start) - 1
        groups.setdefault(index, []).append(
            Edit(edit.start - starts[index], edit.end - starts[index], edit.text)
        )
    return groups
