"""Finds the items and Force powers in a table, with a row or a column for each."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from swodes.entries.entry import Entry
from swodes.entries.find.item_records import (
    LISTS_POWERS,
    describes_item,
    is_bookkeeping,
    item_fields,
    listed_entry,
)
from swodes.entries.find.nodes import Node, value_node
from swodes.entries.rated_text import RatedText
from swodes.entries.results import Doubt
from swodes.entries.terms import DAMAGE_TERMS, PROTECTION_TERMS
from swodes.text.structure import Span
from swodes.text.table_records import Table

_KIND_TERMS = ("weapons", "ranged weapon", "hand weapon", "explosive", "armour", "equipment")
_NAME_TERMS = ("name", *_KIND_TERMS, "model")
_LISTS_OTHERS = re.compile(
    r"(?i)skill|attribute|advantage|perk|species|level|rank|\broll|difficulty|wound|result|dice|service|crime|class$"
)
_WORDED = re.compile(r"[^\W\d_]{2}|[A-Z]-?[0-9]{2}")
_PRICE = re.compile(r"(?i)\W*(?:free|[0-9][0-9,.' ]*+(?![%x]))")
_SUMS = ("total", "totals", "subtotal", "subtotals", "sum")
_LONGEST_NAME = 100


def items_in_table(book: RatedText, table: Table, title: str) -> list[Entry]:
    """Returns a table's items. `title` is the file's name, which may be all that says what a sheet lists.

    The one item of a sideways table may have no name, as that is in the heading over it.
    """
    heading = book.section_at(table.start) or title
    records = [
        (record.group, [value_node(book, header, (cell.start, cell.end)) for header, cell in record.cells])
        for record in table.records()
    ]
    if table.is_sideways:
        return [entry for group, cells in records for entry in _column(cells, group, heading, len(records))]
    entries: list[Entry] = []
    for group, run in groupby(records, key=lambda record: record[0]):
        entries += _rows([cells for _, cells in run], group, heading)
    return entries


def is_name_cell(cell: Node) -> bool:
    """Returns whether a cell could name an entry, and is not a number, a code or a sentence."""
    return len(cell.value) <= _LONGEST_NAME and bool(_WORDED.search(cell.value.shape))


def _column(cells: list[Node], table_title: str, heading: str, columns: int) -> Iterator[Entry]:
    """Yields the entry in one of the columns of a sideways table, if it holds one."""
    is_headed = cells[0].term in ("", "attribute") and not table_title
    top = cells[0] if is_headed and (columns > 1 or not cells[0].key) else None
    named = _column_name(cells, top)
    heading = _kind_header(named) or heading
    fields = item_fields(cell for cell in cells[is_headed:] if cell is not named)
    if describes_item({field.term for field in fields}, heading):
        yield listed_entry(named.value.text if named else table_title, fields, _spans(cells), heading)


def _column_name(cells: list[Node], top: Node | None) -> Node | None:
    """Returns the cell that names a column's entry. The first may, beside a header such as Armor or Gear."""
    first = cells[0]
    if _kind_header(first) and is_name_cell(first) and not first.value.is_rated:
        top = first
    return next((cell for cell in cells if cell.term in ("name", "weapons")), top)


def _kind_header(cell: Node | None) -> str:
    """Returns a cell's header if that says what kind of thing it names."""
    return cell.key if cell and cell.term in _KIND_TERMS else ""


def _spans(cells: list[Node]) -> list[Span]:
    return [cell.span for cell in cells]


def _rows(rows: list[list[Node]], group: str, heading: str) -> Iterator[Entry]:
    """Yields the entries of some rows, taking those that stand under the same headers together."""
    headers: set[str] = set()
    run: list[list[Node]] = []
    for row in rows:
        keys = {cell.key for cell in row}
        if run and not (keys <= headers or headers <= keys) and row[0].key != run[0][0].key:
            yield from _rows_alike(run, group or heading, heading)
            headers, run = set(), []
        headers |= keys
        run.append(row)
    yield from _rows_alike(run, group or heading, heading)


def _rows_alike(rows: list[list[Node]], section: str, heading: str) -> list[Entry]:
    name = _name_cell(max(rows, key=len))
    if not name or name.term not in (*_NAME_TERMS, "", "type") or _LISTS_OTHERS.search(name.key):
        return []
    section = name.key if name.term in _KIND_TERMS or LISTS_POWERS.search(name.key) else section
    entries = (_row(row, name.key, section) for row in rows)
    if _are_items(rows, name, f"{name.key} / {section} / {heading}"):
        return [entry for entry in entries if entry.title.name.lower() not in _SUMS]
    return []


def _are_items(rows: list[list[Node]], name: Node, section: str) -> bool:
    terms = {cell.term for row in rows for cell in row if cell.key != name.key}
    is_named = name.term in _NAME_TERMS
    is_sure = is_named or terms & {*DAMAGE_TERMS, *PROTECTION_TERMS} or _are_mostly_priced(rows)
    return bool(is_sure) and describes_item(terms, section, is_named=is_named)


def _name_cell(row: list[Node]) -> Node | None:
    """Returns the cell that its header calls the name, or else the first that holds words."""
    for term in _NAME_TERMS:
        for column, cell in enumerate(row):
            if cell.term == term and (term == "name" or (column < 2 and is_name_cell(cell))):
                return cell
    return next((cell for cell in row if is_name_cell(cell) and not is_bookkeeping(cell.key)), None)


def _are_mostly_priced(rows: list[list[Node]]) -> bool:
    prices = [cell.value.shape for row in rows for cell in row if cell.term == "cost" and cell.value]
    return 2 * sum(bool(_PRICE.match(price)) for price in prices) > len(prices)


def _row(row: list[Node], name_header: str, section: str) -> Entry:
    named = next((cell for cell in row if cell.key == name_header), None)
    fields = item_fields(cell for cell in row if cell is not named)
    name = named.value.text if named and is_name_cell(named) else ""
    entry = listed_entry(name, fields, _spans(row), section)
    if row[-1] is not named and not row[-1].key and row[-1].value:
        return replace(
            entry, doubts=(Doubt("row", row[-1].value.words()[:60], "This cell is under no header."),)
        )
    return entry
