"""Finds the stat blocks in tables: a row or a column for each, or a table that is one part of a block."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from swodes.entries.entry import Entry, EntryKind, Field, Title
from swodes.entries.excerpt import Excerpt, join
from swodes.entries.find.item_tables import is_name_cell
from swodes.entries.find.labels import FieldLabel, label_of
from swodes.entries.find.nodes import Node, value_node
from swodes.entries.find.record_fields import kind_of
from swodes.entries.find.records import RecordFinder
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import KIT_KEYS, SECTION_KEYS, VEHICLE_KEYS, WEAPON_KEYS, field_key, skill_named
from swodes.entries.titles import member_title
from swodes.rules.character import STATISTICS
from swodes.text.structure import Block, Span
from swodes.text.table_records import Table
from swodes.text.vocabulary import key_of

_Cells = dict[int, Node]  # the filled cells of a row by column, or of a column by row

_COLUMN_TITLE = re.compile(
    r"(?i)(?:attribute|stat(?:istic)?|skill|dice|(?:dic?e )?code|value|rating|field|level)s?"
)
_NAME_HEADERS = frozenset(
    (
        "ship",
        "starship",
        "vehicle",
        "craft",
        "vessel",
        "model",
        "character",
        "creature",
        "beast",
        "droid",
        "unit",
    )
)


class TableFinder:
    """Gathers the members that tables list, and labels for the cells that belong to a block around them."""

    def __init__(self, book: RatedText, labels: Sequence[FieldLabel]) -> None:
        self.book = book
        self.records = RecordFinder(book, labels)
        self.entries: list[Entry] = []
        self.taken: list[Span] = []  # the stretches of tables that those entries fill
        self.labels: list[FieldLabel] = []

    def read_table(self, table: Table, *, lists_items: bool) -> None:
        """Takes a table. If it `lists_items`, their names or skills are no headers over members."""
        rows = self._rows(table)
        body = [row for row, cells in zip(rows, table.rows, strict=True) if not _is_banner(cells)] or rows
        columns = _columns(body)
        has_item_columns = lists_items and table.is_sideways
        if ranges := _ranges(rows) or _ranges(columns):
            self._add_fields(_span(*rows), ranges)
        elif not has_item_columns and any(map(_is_header, rows)):
            self._read_members(rows)
        elif (has_item_columns or not lists_items) and _has_member_columns(body, columns):
            self._read_members(columns)
            self.taken.append(_span(*rows))
        else:
            self._read_cells(rows, may_hold_blocks=not has_item_columns)

    def _read_cells(self, rows: list[_Cells], *, may_hold_blocks: bool) -> None:
        """Takes the stat blocks that are written out in cells or, failing those, the parts of one block."""
        if may_hold_blocks and (found := self._blocks_in_cells(*rows)):
            self.entries += found
            self.taken.append(_span(*rows))
        else:
            self._read_parts(rows)

    def read_form_field(self, block: Block) -> None:
        """Takes a field of a PDF form or of a wiki template."""
        node = value_node(self.book, block.headers[0], (block.start, block.end))
        kind: EntryKind = "vehicle" if node.part in (*VEHICLE_KEYS, "craft") else "character"
        self._add_fields(node.span, list(self.records.fields.fields(node, kind)))

    def _rows(self, table: Table) -> list[_Cells]:
        cells = {cell for row in table.rows for cell in row.values()}
        nodes = {cell: value_node(self.book, "", (cell.start, cell.end)) for cell in cells}
        return [{column: nodes[cell] for column, cell in row.items()} for row in table.rows]

    def _blocks_in_cells(self, top: _Cells, *rows: _Cells) -> list[Entry]:
        """Returns the members of a table that has a Name column, and each one's ratings in one cell."""
        if len(rows) < 2 or _has_levels(top) or "name" not in map(field_key, _words(top)):
            return []
        records = (Node(span=_span(row), children=_keyed(top, row)) for row in rows)
        found = [entry for record in records for entry in self.records.entries(record)]
        return [entry for entry in found if entry.kind not in ("item", "power")]

    def _read_members(self, rows: list[_Cells]) -> None:
        """Takes a member from each row. An only row that has no name belongs to the block around it."""
        header, others, is_alone = _Cells(), list[_Cells](), sum(map(_has_levels, rows)) == 1
        for above, row in pairwise((header, *rows)):
            if _is_header(row):
                header = row
            elif entry := self._member(_keyed(header, row)):
                span = _span(header, row) if above is header else _span(row)
                if entry.title.name or not is_alone:
                    self.entries.append(entry)
                    self.taken.append(span)
                else:
                    self._add_fields(span, list(entry.fields))
            else:
                others.append(row)
        if others and is_alone:
            self._read_parts(others)

    def _member(self, cells: list[Node]) -> Entry | None:
        has_statistic = any(one.part in STATISTICS and one.value.shape[:1] == "#" for one in cells)
        kind = kind_of(cells) or ("character" if has_statistic else None)
        if not kind:
            return None
        named = _name_cell(cells)
        title = member_title(named.value.converted()) if named else Title()
        values = [one for one in cells if one is not named]
        return self.records.fields.entry(values, title, kind, [one.span for one in cells])

    def _read_parts(self, rows: list[_Cells]) -> None:
        """Takes each part of a block. Tables that only an empty row divides are one in the structure."""
        rows = [_unmerged(row) for row in rows]
        cuts = [at for at, row in enumerate(rows) if at and _opens_table(_words(row))]
        for start, end in pairwise((0, *cuts, len(rows))):
            self._read_part(*rows[start:end])

    def _read_part(self, top: _Cells, *rows: _Cells) -> None:
        """Takes a block's weapons or armour, or its labels and values."""
        fields = _kit_fields(top, rows) if len(top) > 1 and rows and not _has_levels(top) else None
        if fields is not None:
            self._add_fields(_span(top, *rows), fields)
            return
        is_form = _is_form(rows)
        for row in (top, *rows):
            self._add_labels(row, "other" if is_form and len(row) == 2 and not _has_levels(row) else "")

    def _add_labels(self, row: _Cells, unknown: str) -> None:
        """Takes each cell that labels the next. `unknown` is the key for one that the vocabulary lacks."""
        words, cells = _words(row), list(row.values())
        if len(words) > 1 and all(map(_COLUMN_TITLE.fullmatch, words)):
            key = "skills" if "skill" in words[0].lower() else "detail"
            self._add_fields(_span(row), [Field(key, "", Excerpt())])
        elif len(words) == 1 and field_key(words[0]) in SECTION_KEYS:
            self.labels.append(_label(words[0], *cells[0].span))
        else:
            labels = (
                _label(label, cell.span[0], following.span[0])
                for label, cell, following in zip(words, cells, cells[1:], strict=False)
            )
            self.labels += (
                label._replace(key=label.key or unknown) for label in labels if label.key or unknown
            )

    def _add_fields(self, span: Span, fields: list[Field]) -> None:
        """Adds labels that carry the fields, and that together cover the span."""
        start, end = span
        self.labels += (label_of(field, start, end if field is fields[-1] else start) for field in fields)


def _label(words: str, start: int, end: int) -> FieldLabel:
    key = field_key(words)
    return FieldLabel(start, end, key, words, key_of(words) if key else "")


def _is_form(rows: Sequence[_Cells]) -> bool:
    """Returns whether most rows open with a label."""
    return 2 * sum(bool(field_key(_words(row)[0])) for row in rows) > len(rows) > 1


def _is_banner(row: dict[int, Block]) -> bool:
    return all(cell.is_title for cell in row.values())


def _columns(rows: list[_Cells]) -> list[_Cells]:
    by_column: dict[int, _Cells] = {}
    for at, row in enumerate(rows):
        for column, cell in row.items():
            by_column.setdefault(column, {})[at] = cell
    return [by_column[column] for column in sorted(by_column)]


def _has_member_columns(rows: list[_Cells], columns: list[_Cells]) -> bool:
    top = _words(rows[0])
    has_names = not (_has_levels(rows[0]) or any(map(_COLUMN_TITLE.fullmatch, top[-2:])) or _opens_table(top))
    return len(columns) > 2 and has_names and _is_header(columns[0]) and not any(map(_is_header, columns[1:]))


def _name_cell(cells: list[Node]) -> Node | None:
    """Returns the cell whose header says that it names the member, or else one of the first with words."""
    worded = [one for one in cells if not one.value.ratings and re.search("[a-zA-Z]", one.value.shape)]
    headed = (one for one in worded if one.words.removesuffix("s") in _NAME_HEADERS and is_name_cell(one))
    first = (one for one in worded if one in cells[:2])
    return Node(children=cells).name() or next(headed, None) or next(first, None)


def _words(row: _Cells) -> list[str]:
    return [cell.value.text[:80].strip(" *:") for cell in row.values()]


def _span(*rows: _Cells) -> Span:
    spans = [cell.span for row in rows for cell in row.values()]
    return min(spans)[0], max(spans)[1]


def _has_levels(row: _Cells) -> bool:
    return any("#" in cell.value.shape for cell in row.values())


def _unmerged(row: _Cells) -> _Cells:
    """Returns the row with a cell that covers several columns in its first alone."""
    return {column: cell for column, cell in row.items() if row.get(column - 1) is not cell}


def _keyed(header: _Cells, row: _Cells) -> list[Node]:
    """Returns each cell with its header as its key. `Weapon 2` and `Damage 2` are one more weapon."""
    keys = dict(zip(header, _words(header), strict=True))
    cells = dict.fromkeys((keys.get(at, ""), cell) for at, cell in row.items())
    return [replace(cell, key=key.rstrip("0123456789").rstrip()) for key, cell in cells]


def _fields(cells: list[Node]) -> list[Field]:
    return [Field(cell.part, cell.key, cell.value) for cell in cells if cell.value]


def _kit_fields(header: _Cells, rows: Sequence[_Cells]) -> list[Field] | None:
    """Returns the fields of a table of belongings or of one weapon's figures, or None if it is neither."""
    first, *keys = (Node(words).part for words in _words(header))
    if len(rows) == 1 and WEAPON_KEYS.issuperset((first, *keys)):
        return _fields(_keyed(header, rows[0]))
    if (first in KIT_KEYS and len(keys) > 1) or "damage" in keys:
        return _belongings(first if first in KIT_KEYS else "weapons", header, rows)
    if _is_price_list(header, rows):
        return _belongings(first if first in KIT_KEYS else "equipment", header, rows)
    return None


def _is_price_list(header: _Cells, rows: Sequence[_Cells]) -> bool:
    """Returns whether a column is headed Cost. In a form that word labels the next cell instead."""
    words = _words(header)
    has_costs = any(Node(word).term == "cost" for word in words[1:])
    return has_costs and not (_is_form(rows) or re.search("[0-9]", "".join(words)))


def _belongings(key: str, top: _Cells, rows: Sequence[_Cells]) -> list[Field]:
    things = (_keyed(top, row) for row in rows)
    fields = [Field(key, "", name.value, tuple(_fields(parts))) for name, *parts in things]
    return [field for field in fields if field.parts or key != "weapons"]


def _is_header(row: _Cells) -> bool:
    """Returns whether it heads the rows of members."""
    if len(row) < 2 or _has_levels(row):
        return False
    words = list(dict.fromkeys(_words(row)))
    keys = [Node(word).part for word in words]
    if "hull" in keys:
        return len(set(keys) & VEHICLE_KEYS) > 1
    statistics = sum(key in (*STATISTICS, "foreign") for key in keys)
    known = statistics + sum(bool(skill_named(word)) for word in words)
    return statistics > 1 or known > (2 if keys[0] in STATISTICS or skill_named(words[0]) else 1)


def _opens_table(words: list[str]) -> bool:
    is_header = len(words) > 2 or (len(words) == 2 and bool(_COLUMN_TITLE.fullmatch(words[1])))
    return (
        is_header and field_key(words[0]) in (*KIT_KEYS, "skill") and not re.search("[0-9]", "".join(words))
    )


def _ranges(rows: list[_Cells]) -> list[Field]:
    """Returns the fields of a species that has a column for its least and one for its most."""
    if [word[:3].lower() for word in _words(rows[0])[-2:]] != ["min", "max"]:
        return []
    ranges = (
        (_words(row)[0], join("/", [cell.value for cell in _unmerged(row).values()][1:])) for row in rows[1:]
    )
    fields = [Field(field_key(label) or "other", label, text) for label, text in ranges]
    return fields if any(field.key in STATISTICS for field in fields) else []
