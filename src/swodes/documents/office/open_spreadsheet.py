"""ODS. Its cells hold paragraphs as ODT's do, but rows and columns that repeat are stored once."""

import copy
from collections.abc import Sequence

from lxml.etree import strip_attributes

from swodes.documents.delimited import cell_name
from swodes.documents.formulas import Formulas, replaced_warning
from swodes.documents.grid import Grid, Merge, fill_merged
from swodes.documents.office.opendocument import OpenDocumentText, merged_size, refuse_locked
from swodes.documents.office.package import Element, Package, attribute, local_name, whole_number
from swodes.documents.source_map import check_pieces
from swodes.reading.findings import Finding, Place
from swodes.text.structure import Span

# A sheet's unused rows and columns are one element repeated up to a million times.
_MOST_REPEATS = 256


def _unfold(root: Element) -> None:
    """Gives each repeat of a filled cell its own element, since it stands under another header."""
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
        self._formulas = Formulas()
        self._computed: set[str] = set()  # the names of the cells that hold formulas
        self._cells: dict[Element, tuple[str, int]] = {}  # the name and row of each
        refuse_locked(package)
        _unfold(package.xml("content.xml"))
        super().__init__(package)
        self.warnings += self._formulas.warnings()

    def place(self, offset: int) -> Place:
        return Place(super().place(offset).key, self._cell_at(offset)[1] or None)

    def where(self, finding: Finding) -> str:
        return self._cell_at(finding.start)[0] or "a header or footer"

    def can_write(self, finding: Finding) -> bool:
        return not any(map(self._formulas.is_kept, self._edited_cells([finding])))

    def write(self, findings: Sequence[Finding]) -> bytes:
        if replaced := [name for name in self._edited_cells(findings) if name in self._computed]:
            self.warn(replaced_warning(replaced))
        return super().write(findings)

    def _edited_cells(self, findings: Sequence[Finding]) -> list[str]:
        edits = (edit for finding in findings for edit in finding.edits) if self._computed else ()
        return list(dict.fromkeys(self._cell_at(edit.start)[0] for edit in edits))

    def put(self, element: Element, after: bool, text: str) -> None:
        cell = next(element.iterancestors("{*}table-cell", "{*}annotation"), None)
        is_number = bool(attribute(cell, "value"))
        if cell is not None and is_number and self._computed:
            self.warn(
                "Numbers changed, and formulas still show their old results. Recalculate: Ctrl+Shift+F9."
            )
        if cell is not None:
            strip_attributes(cell, "{*}formula")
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
        numbers, merges = [1], list[Merge]()  # a row that repeats has one place in `rows`
        for row in element.iter("{*}table-row"):
            rows.append(self._row(attribute(element, "name"), numbers[-1], row, merges))
            self.map.gap("\n")
            numbers.append(numbers[-1] + whole_number(attribute(row, "number-rows-repeated"), 1))
        fill_merged(rows, (merge.among(numbers) for merge in merges))
        self.map.layout.grids.append(rows)
        self.map.gap("\n")
        asides, self.asides = [*element.iterfind("{*}shapes"), *self.asides], []
        for aside in asides:
            super()._block(aside, None)

    def _row(self, sheet: str, number: int, row: Element, merges: list[Merge]) -> list[Span]:
        """Returns the span of each of a row's cells, and adds those that are merged to `merges`."""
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
                if (size := merged_size(cell)) != (1, 1):
                    merges.append(Merge(number, len(spans), *size))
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
            name = self._cells[cell][0]
            self._computed.add(name)
            self._formulas.add(name, formula, " ".join(map(str, cell.itertext())))
        for index, paragraph in enumerate(paragraphs):
            self.map.gap("\n" if index else "")
            self.paragraph(paragraph)
