"""ODS. Its cells hold paragraphs as ODT's do, but rows and columns that repeat are stored once."""

import copy

from swodes.documents.delimited import cell_name, formula_warning
from swodes.documents.grid import Grid
from swodes.documents.office.opendocument import OpenDocumentText, refuse_locked
from swodes.documents.office.package import Element, Package, attribute, local_name, whole_number
from swodes.documents.source_map import LOOKS_LIKE_DICE, check_pieces
from swodes.reading.findings import Finding, Place
from swodes.text.structure import Span

# A sheet's unused rows and columns are one element repeated up to a million times.
_MOST_REPEATS = 256


def _unfold(root: Element) -> None:
    """Give each repeat of a filled cell its own element, since it stands under another header."""
    count = 0
    for cell in [cell for cell in root.iter("{*}table-cell") if len(cell)]:
        key = next((key for key in cell.attrib if key.endswith("}number-columns-repeated")), None)
        if key and (repeats := whole_number(cell.attrib.pop(key), 1)) > 1:
            check_pieces(count := count + 10 * repeats * sum(1 for _ in cell.iter()))
            for _ in range(repeats - 1):
                cell.addnext(copy.deepcopy(cell))


class OpenSpreadsheet(OpenDocumentText):
    suffix = ".ods"

    def __init__(self, package: Package) -> None:
        self._with_dice: list[str] = []
        self._cells: dict[Element, tuple[str, int]] = {}  # the name and row of each
        self._has_formulas = False
        refuse_locked(package)
        _unfold(package.xml("content.xml"))
        super().__init__(package)
        if self._with_dice:
            self.warn(formula_warning(self._with_dice))

    def place(self, offset: int) -> Place:
        return Place(super().place(offset).key, self._cell_at(offset)[1] or None)

    def where(self, finding: Finding) -> str:
        return self._cell_at(finding.start)[0] or "a header or footer"

    def put(self, element: Element, after: bool, text: str) -> None:
        cell = next(element.iterancestors("{*}table-cell", "{*}annotation"), None)
        is_number = bool(attribute(cell, "value"))
        if cell is not None and is_number and self._has_formulas:
            self.warn(
                "Numbers changed, and formulas still show their old results. Recalculate: Ctrl+Shift+F9."
            )
        stored = {} if cell is None else dict(cell.items())
        super().put(element, after, text)
        if cell is not None and is_number and text.removeprefix("-").isdecimal():  # a number stays a number
            cell.attrib.update({key: text if key.endswith("}value") else own for key, own in stored.items()})

    def _cell_at(self, offset: int) -> tuple[str, int]:
        holders = self.map.locate(offset)[0].element.iterancestors() if self.map.origins else ()
        return next((self._cells[holder] for holder in holders if holder in self._cells), ("", 0))

    def _block(self, element: Element, grid: Grid | None) -> None:
        if local_name(element) != "table":
            super()._block(element, grid)
            return
        rows: list[list[Span]] = []
        number = 1
        for row in element.iter("{*}table-row"):
            rows.append(self._row(attribute(element, "name"), number, row))
            self.map.gap("\n")
            number += whole_number(attribute(row, "number-rows-repeated"), 1)
        self.map.layout.grids.append(rows)
        self.map.gap("\n")
        asides, self.asides = [*element.iterfind("{*}shapes"), *self.asides], []
        for aside in asides:
            super()._block(aside, None)

    def _row(self, sheet: str, number: int, row: Element) -> list[Span]:
        spans: list[Span] = []
        column, cells = 1, list(row)
        while cells and not len(cells[-1]):
            cells.pop()
        for cell in cells:
            repeats = whole_number(attribute(cell, "number-columns-repeated"), 1)
            self.map.gap("\t" if spans else "")
            start = self.map.length
            if len(cell):
                self._cells[cell] = (f"{sheet}!{cell_name(number, column)}", number)
                self._cell(cell)
            spans.append((start, self.map.length))
            for _ in range(min(repeats, _MOST_REPEATS) - 1):
                self.map.gap("\t")
                spans.append((self.map.length, self.map.length))
            column += repeats
        return spans

    def _cell(self, cell: Element) -> None:
        paragraphs = cell.findall("{*}p")
        self.asides += (child for child in cell if local_name(child) != "p")
        if formula := attribute(cell, "formula"):
            self._has_formulas = True
            if LOOKS_LIKE_DICE.search(" ".join((formula, *(str(text) for text in cell.itertext())))):
                self._with_dice.append(self._cells[cell][0])
            return
        for index, paragraph in enumerate(paragraphs):
            self.map.gap("\n" if index else "")
            self.paragraph(paragraph)
