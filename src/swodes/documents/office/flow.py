"""What Word and OpenDocument text share: paragraphs, tables, and the boxes and notes inside paragraphs."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from swodes.documents.grid import Grid
from swodes.documents.office.package import Draft, Element, Package, attribute, local_name
from swodes.documents.office.styles import Style
from swodes.documents.source_map import MappedDocument, SourceMap
from swodes.reading.findings import Finding, Place, apply_edits
from swodes.reading.places import Lines
from swodes.text.structure import Block

MOST_INDENT = 8


class Slot(NamedTuple):
    """The text in an element, or that after it."""

    element: Element
    after: bool = False


class FlowDocument(MappedDocument[Slot]):
    PARAGRAPHS: tuple[str, ...]
    TABLE: str
    ROW: str
    CELLS: tuple[str, ...]
    SKIPPED: tuple[str, ...]
    METADATA: str  # the name of that part

    def __init__(self, package: Package, parts: Sequence[str]) -> None:
        self.package = package
        self.map = SourceMap()
        self.twins: dict[Element, Element] = {}  # a second copy of a text, which must change with it
        self.asides: list[Element] = []  # boxes and notes, read once their paragraph or table has ended
        self._roots = {part: package.xml(part) for part in parts}
        for root in self._roots.values():
            self._block(root, None)
            self.map.gap("\n" if self.map.length else "")
        super().__init__(self.map)
        self._lines = Lines(self.text)

    @abstractmethod
    def paragraph(self, element: Element) -> Block:
        """Adds a paragraph's text, without ending the line, and returns its block."""

    @abstractmethod
    def open_cell(self, grid: Grid, cell: Element) -> None:
        """Starts a cell in the grid, and tells the grid how it is merged."""

    @abstractmethod
    def put(self, element: Element, after: bool, text: str) -> None: ...

    def skipped_columns(self, row: Element) -> int:
        return 0

    @cached_property
    def stated_title(self) -> str:
        return self.package.title_in(self.METADATA)

    def picture(self, name: str) -> bytes | None:
        return self.package.picture(name)

    def paragraph_block(self, start: int, style: Style, list_depth: int, *, numbered: bool) -> Block:
        """Returns the block of the paragraph that has just been added."""
        if style.heading:
            return Block("heading", start, self.map.length, depth=min(style.heading, 6))
        if list_depth:
            return Block("item", start, self.map.length, depth=list_depth, numbered=numbered)
        return Block("paragraph", start, self.map.length, quoted=bool(style.quoted))

    def add_run(self, text: str, slot: Slot, style: Style) -> None:
        start = self.map.length
        self.map.run(text, slot)
        self.map.layout.add_style(start, self.map.length, bold=bool(style.bold), italic=bool(style.italic))

    def place(self, offset: int) -> Place:
        """Returns a place whose line is that of `-o book.txt`, as these formats have no fixed pages."""
        line = self._lines.place(offset).line
        if not self.map.origins:
            return Place("", line)
        slot, within, _ = self.map.locate(offset)
        return Place(f"{self._keys[slot.element]}{'+' * slot.after}:{within}", line)

    def write(self, findings: Sequence[Finding]) -> bytes:
        changes = [
            (slot, apply_edits(old, edits)) for slot, old, edits in self.map.changes(self.text, findings)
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
        used = {slot.element for slot in self.map.origins}
        return {
            element: f"{part}:{number}"
            for part, root in self._roots.items()
            for number, element in enumerate(root.iter())
            if element in used
        }

    def _block(self, element: Element, grid: Grid | None) -> None:
        name, text_map = local_name(element), self.map
        if name in self.PARAGRAPHS:
            if grid and not grid.at_cell_start:
                text_map.end_line()
            text_map.layout.blocks.append(self.paragraph(element))
            text_map.gap("" if grid else "\n")
        elif name not in self.SKIPPED:
            if name == "image":  # OpenDocument's, in a frame
                text_map.layout.add_picture(text_map.length, attribute(element, "href"))
            inner = grid
            if name == self.TABLE:
                if grid:
                    grid.holds_table = True
                inner = Grid(text_map)
            elif grid and name == self.ROW:
                grid.row()
                if skipped := self.skipped_columns(element):
                    grid.cell(skipped)
            elif grid and name in self.CELLS:
                self.open_cell(grid, element)
            for child in element:
                self._block(child, inner)
            if inner and inner is not grid:
                inner.close()
        if self.asides and not grid:
            asides, self.asides = self.asides, []
            for aside in asides:
                self._block(aside, None)
