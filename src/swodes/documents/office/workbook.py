"""XLSX. The XML is patched, because saving through a spreadsheet library loses formulas' cached results."""

import copy
import re
from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import NamedTuple

from lxml import etree

from swodes.documents.delimited import cell_name
from swodes.documents.formulas import Formulas, replaced_warning
from swodes.documents.grid import Merge, fill_merged
from swodes.documents.office.package import (
    Draft,
    Element,
    Package,
    attribute,
    local_name,
    set_text,
    whole_number,
)
from swodes.documents.office.workbook_formulas import own_formulas, set_formula, set_result
from swodes.documents.source_map import MappedDocument, SourceMap
from swodes.documents.zip_file import DAMAGED
from swodes.reading.findings import Edit, Finding, Place, apply_edits
from swodes.rules.errors import SwodesError
from swodes.text.structure import Block, Span

_CHARACTER_CODE = re.compile(r"_x00[01][0-9A-Fa-f]_")  # how Excel spells a control character
_RANGE = re.compile(r"([A-Z]{1,3})([0-9]{1,7}):([A-Z]{1,3})([0-9]{1,7})")
_DICE_FORMAT = re.compile(r'[0#](?:" ?D6?(?![A-Za-z])|\\D(?!\\[A-Za-z]))')  # shows 4 as 4D


class _Cell(NamedTuple):
    """A cell, a comment or a paragraph of a text box."""

    sheet: str
    name: str
    row: int | None
    element: Element
    holder: Element  # of its text: a shared string, or the element itself or its child

    @property
    def full_name(self) -> str:
        return f"{self.sheet}!{self.name}"


_Origin = tuple[_Cell, int]  # and which of the holder's texts


def _texts(holder: Element) -> list[Element]:
    if local_name(holder) == "v":
        return [holder]
    return [*holder.iterfind("{*}t"), *holder.iterfind("{*}r/{*}t")]


class Workbook(MappedDocument[_Origin]):
    suffix = ".xlsx"

    def __init__(self, package: Package, main: str) -> None:
        self.package = package
        self.map = SourceMap()
        self._formulas: list[Element] = []
        self._computed = Formulas()
        self._tables: dict[str, list[Element]] = {}
        related = package.relations(main)
        shared = next((package.xml(part) for _, kind, part in related if kind == "sharedStrings"), None)
        self._strings = [] if shared is None else shared.findall("{*}si")
        sheets = {key: part for key, kind, part in related if kind == "worksheet"}
        if not sheets:
            raise SwodesError(DAMAGED)
        for sheet in package.xml(main).iter("{*}sheet"):
            if part := sheets.pop(attribute(sheet, "id"), None):
                self._sheet(sheet.get("name", ""), part)
        super().__init__(self.map)
        self.warnings += self._computed.warnings()
        styles = (package.xml(part) for _, kind, part in related if kind == "styles" and part in package)
        formats = (each.get("formatCode", "") for root in styles for each in root.iter("{*}numFmt"))
        if any(map(_DICE_FORMAT.search, formats)):
            self.warn("Numbers that only a cell format shows with a D are not converted. Type them as codes.")

    def place(self, offset: int) -> Place:
        if not self.map.origins:
            return Place("")
        (cell, index), within, _ = self.map.locate(offset)
        return Place(f"{cell.sheet}!{cell.name}:{index}:{within}", cell.row)

    def where(self, finding: Finding) -> str:
        return self._name_at(finding.start)

    def can_write(self, finding: Finding) -> bool:
        edits = finding.edits if self._formulas else ()
        return not any(self._computed.is_kept(self._name_at(edit.start)) for edit in edits)

    def _name_at(self, offset: int) -> str:
        return self.map.locate(offset)[0][0].full_name

    def _sheet(self, sheet: str, part: str) -> None:
        text_map, root = self.map, self.package.xml(part)
        rows = list(_rows(root))
        columns = sorted({column for _, cells in rows for column in cells})
        grid: list[list[Span]] = []
        for number, cells in rows:
            spans: list[Span] = []
            last = max(cells, default=0)
            for column in columns:
                if column > last:
                    break
                text_map.gap("\t" if spans else "")
                start = text_map.length
                if column in cells:
                    self._cell(sheet, number, cell_name(number, column), cells[column])
                spans.append((start, text_map.length))
            grid.append(spans)
            text_map.gap("\n")
        numbers = [number for number, _ in rows]
        fill_merged(grid, (merge.among(numbers, columns) for merge in _merges(root)))
        text_map.layout.grids.append(grid)
        text_map.gap("\n")
        self._attachments(sheet, part)

    def _cell(self, sheet: str, row: int, name: str, element: Element) -> None:
        kind, value = element.get("t", "n"), element.find("{*}v")
        shown = "" if value is None else value.text or ""
        if (formula := element.find("{*}f")) is not None:
            self._formulas.append(formula)
            self._computed.add(
                f"{sheet}!{name}", formula.text or "", shown if shown or kind == "str" else None
            )
        holder = element.find("{*}is") if kind == "inlineStr" else value
        if kind == "s" and shown:
            index = whole_number(shown.strip(), len(self._strings))
            if index >= len(self._strings):
                raise SwodesError(DAMAGED)
            holder = self._strings[index]
        if holder is not None and kind not in ("b", "e"):
            self._add(_Cell(sheet, name, row, element, holder))

    def _attachments(self, sheet: str, sheet_part: str) -> None:
        for _, kind, part in self.package.relations(sheet_part):
            if kind not in ("table", "comments", "drawing") or part not in self.package:
                continue
            root = self.package.xml(part)
            if kind == "table":
                self._tables.setdefault(sheet, []).append(root)
            for number, holder in enumerate(root.iter("{*}text" if kind == "comments" else "{*}p"), 1):
                noted = attribute(holder.getparent(), "ref")
                start = self.map.length
                self._add(
                    _Cell(sheet, f"{noted} note" if noted else f"text box {number}", None, holder, holder)
                )
                self.map.layout.blocks.append(Block("paragraph", start, self.map.length))
                self.map.gap("\n\n")

    def _add(self, cell: _Cell) -> None:
        for index, element in enumerate(_texts(cell.holder)):
            text = _CHARACTER_CODE.sub(lambda code: " " * len(code[0]), element.text or "")
            if element is cell.holder:  # a number, which some programs write as 5.0
                text = text.removesuffix(".0")
            self.map.run(text, (cell, index))

    def write(self, findings: Sequence[Finding]) -> bytes:
        changes: dict[_Cell, dict[int, list[Edit]]] = {}
        for (cell, index), _, edits in self.map.changes(self.text, findings):
            changes.setdefault(cell, {})[index] = edits
        columns = {cell: column for cell in changes if (column := self._table_column(cell)) is not None}
        uses = [*self._formulas, *self._table_formulas()] if columns else []
        replaced = [cell for cell in changes if cell.element.find("{*}f") is not None]
        unshared = own_formulas([cell.element for cell in replaced], self._formulas)
        draft = Draft([*(cell.element for cell in changes), *columns.values(), *uses, *unshared])
        for formula, text in unshared.items():
            set_formula(draft.copies[formula], text)
        for cell, edits_of in changes.items():
            holder = _edited(cell.holder, edits_of)
            if cell in columns:
                new = "".join(text.text or "" for text in _texts(holder))
                _rename(draft.copies[columns[cell]], new, [draft.copies[formula] for formula in uses])
            _store(draft.copies[cell.element], holder)
        if replaced:
            self.warn(replaced_warning(cell.full_name for cell in replaced))
        if self._formulas and any(local_name(cell.holder) == "v" for cell in changes):
            self.warn(
                "Numbers changed, and formulas still show their old results. Recalculate: Ctrl+Shift+Alt+F9."
            )
        return self.package.written(draft)

    def _table_column(self, cell: _Cell) -> "Element | None":
        """Returns an Excel table's own copy of this header cell.

        Excel calls the file damaged if the two differ.
        """
        for table in self._tables.get(cell.sheet, ()):
            corner = table.get("ref", "").partition(":")[0]
            if table.get("headerRowCount") != "0" and str(cell.row) == corner.lstrip(ascii_uppercase):
                index = _column(cell.name) - _column(corner)
                headers = table.findall("{*}tableColumns/{*}tableColumn")
                if 0 <= index < len(headers):
                    return headers[index]
        return None

    def _table_formulas(self) -> list[Element]:
        tags = ("{*}calculatedColumnFormula", "{*}totalsRowFormula")
        return [found for tables in self._tables.values() for table in tables for found in table.iter(*tags)]


def _rows(sheet: Element) -> Iterator[tuple[int, dict[int, Element]]]:
    """Yields each row's number and its filled cells by column. A run of empty rows comes as one."""
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        previous, number = number, whole_number(row.get("r"), number + 1)
        if number > previous + 1:
            yield number - 1, {}
        cells, column = {}, 0
        for cell in row.iterfind("{*}c"):
            column = _column(cell.get("r", "")) or column + 1
            if len(cell):
                cells[column] = cell
        yield number, cells


def _merges(sheet: Element) -> Iterator[Merge]:
    for merged in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
        if corners := _RANGE.fullmatch(merged.get("ref", "")):
            top, left = int(corners[2]), _column(corners[1])
            yield Merge(top, left, int(corners[4]) - top + 1, _column(corners[3]) - left + 1)


def _column(reference: str) -> int:
    number = 0
    for letter in reference[:3].upper():
        if letter in ascii_uppercase:
            number = number * 26 + ord(letter) - ord("A") + 1
    return number


def _edited(holder: Element, edits_of: dict[int, list[Edit]]) -> Element:
    """Returns an edited copy of a string, which other cells may share and read as another kind."""
    holder = copy.deepcopy(holder)
    texts = _texts(holder)
    for index, edits in edits_of.items():
        old = texts[index].text or ""
        set_text(texts[index], apply_edits(old.removesuffix(".0") if texts[index] is holder else old, edits))
    return holder


def _store(element: Element, holder: Element) -> None:
    """Stores a number as a number, and all else as text, so that +7 keeps its sign."""
    if local_name(element) != "c":
        element[:] = list(holder)
        return
    if element.find("{*}f") is not None:
        set_result(element, "".join(text.text or "" for text in _texts(holder)))
        return
    namespace, is_value = etree.QName(element).namespace, local_name(holder) == "v"
    for old in [*element.iterfind("{*}v"), *element.iterfind("{*}is")]:
        element.remove(old)
    holder.tail = None
    if not (is_value and element.get("t", "n") == "n" and re.fullmatch("-?[0-9]+", holder.text or "")):
        if is_value:
            set_text(etree.SubElement(holder, etree.QName(namespace, "t")), holder.text or "")
            holder.text = None
            holder.attrib.clear()
        holder.tag = etree.QName(namespace, "is").text
        element.set("t", "inlineStr")
    element.insert(0, holder)


def _rename(column: Element, new: str, formulas: list[Element]) -> None:
    old = column.get("name", "")
    column.set("name", new)
    for formula in formulas:
        formula.text = formula.text and formula.text.replace(f"[{old}]", f"[{new}]")
