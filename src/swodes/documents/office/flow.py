"""What Word and OpenDocument text share: paragraphs, tables, and the boxes and notes inside paragraphs."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from swodes.documents.grid import Grid
from swodes.documents.office.package import Draft, Element, Package, local_name
from swodes.documents.source_map import MappedDocument, SourceMap
from swodes.reading.findings import Finding, Place, apply_edits
from swodes.reading.places import Lines

MOST_INDENT = 8


class Slot(NamedTuple):
    """The text in an element, or that after it."""

    element: Element
    after: bool = False


class Flow(MappedDocument[Slot]):
    PARAGRAPHS: tuple[str, ...]
    TABLE: str
    ROW: str
    CELLS: tuple[str, ...]
    SKIPPED: tuple[str, ...]

    def __init__(self, package: Package, parts: Sequence[str]) -> None:
        self.package = package
        self.weave = SourceMap()
        self.twins: dict[Element, Element] = {}  # a second copy of a text, which must change with it
        self.asides: list[Element] = []  # boxes and notes, read once their paragraph or table has ended
        self._roots = {part: package.xml(part) for part in parts}
        for root in self._roots.values():
            self._block(root, None)
            self.weave.gap("\n" if self.weave.length else "")
        super().__init__(self.weave)
        self._lines = Lines(self.text)

    @abstractmethod
    def paragraph(self, element: Element) -> None:
        """SourceMap in a paragraph's text, without ending the line."""

    @abstractmethod
    def columns(self, cell: Element) -> int: ...

    @abstractmethod
    def put(self, element: Element, after: bool, text: str) -> None: ...

    def skipped_columns(self, row: Element) -> int:
        return 0

    def place(self, offset: int) -> Place:
        """These formats have no fixed pages, so the line is that of `-o book.txt`."""
        line = self._lines.place(offset).line
        if not self.weave.origins:
            return Place("", line)
        slot, within, _ = self.weave.locate(offset)
        return Place(f"{self._keys[slot.element]}{'+' * slot.after}:{within}", line)

    def write(self, findings: Sequence[Finding]) -> bytes:
        changes = [
            (slot, apply_edits(old, edits)) for slot, old, edits in self.weave.changes(self.text, findings)
        ]
        changes += [
            (Slot(self.twins[slot.element]), new) for slot, new in changes if slot.element in self.twins
        ]
        draft = Draft(slot.element for slot, _ in changes)
        for slot, new in changes:
            self.put(draft.copies[slot.element], slot.after, new)
        return self.package.written(draft)

    @cached_property
    def _keys(self) -> dict[Element, str]:
        used = {slot.element for slot in self.weave.origins}
        return {
            element: f"{part}:{number}"
            for part, root in self._roots.items()
            for number, element in enumerate(root.iter())
            if element in used
        }

    def _block(self, element: Element, grid: Grid | None) -> None:
        name, weave = local_name(element), self.weave
        if name in self.PARAGRAPHS:
            if grid and not grid.at_cell_start:
                weave.end_line()
            self.paragraph(element)
            weave.gap("" if grid else "\n")
        elif name not in self.SKIPPED:
            inner = grid
            if name == self.TABLE:
                if grid:
                    grid.holds_table = True
                inner = Grid(weave)
            elif grid and name == self.ROW:
                grid.row()
                if skipped := self.skipped_columns(element):
                    grid.cell(skipped)
            elif grid and name in self.CELLS:
                grid.cell(self.columns(element))
            for child in element:
                self._block(child, inner)
            if inner and inner is not grid:
                inner.close()
        if self.asides and not grid:
            asides, self.asides = self.asides, []
            for aside in asides:
                self._block(aside, None)
