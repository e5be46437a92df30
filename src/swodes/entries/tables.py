"""Reads tables: a row or a column for each member, or a table that is one part of a stat block."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from operator import attrgetter

from swodes.entries.excerpt import Excerpt, join
from swodes.entries.fields import Family, StatBlock
from swodes.entries.labels import KIT_KEYS, VEHICLE_KEYS, WEAPON_KEYS, Field, Label, field_key, with_field
from swodes.entries.names import Name, name_in
from swodes.entries.records import Node, RecordReader, family_of, value_node
from swodes.entries.skills import skill_named
from swodes.entries.source import Source
from swodes.rules.character import STATISTICS
from swodes.text.structure import Span

Row = dict[int, Node]  # its filled cells, by column

_TITLE = re.compile(r"(?i)(?:attribute|stat(?:istic)?|skill|dice|(?:dic?e )?code|value|rating|field|level)s?")
_ROSTER = Field("roster", "", Excerpt())  # stands for a table of members, which ends any block before it


class TableReader:
    """Gives the members that tables list, and labels for the cells that belong to a block around them."""

    def __init__(self, source: Source, labels: Sequence[Label]) -> None:
        self.records = RecordReader(source, labels)
        self.blocks: list[StatBlock] = []
        self.labels: list[Label] = []
        for _, table in groupby((one for one in source.blocks if one.kind == "cell"), attrgetter("table")):
            rows = (row for _, row in groupby(table, attrgetter("row")))
            self._read([{c.column: value_node(source, "", (c.start, c.end)) for c in row} for row in rows])
        for block in source.blocks:  # a form's fields, and a wiki template's
            if block.kind == "field" and block.headers:
                node = value_node(source, block.headers[0], (block.start, block.end))
                family: Family = "vehicle" if field_key(node.key) in (*VEHICLE_KEYS, "craft") else "character"
                self._add(node.span, list(self.records.fields(node, family)))

    def _read(self, rows: list[Row]) -> None:
        by_column: dict[int, Row] = {}
        for at, row in enumerate(rows):
            for column, cell in row.items():
                by_column.setdefault(column, {})[at] = cell
        columns = [by_column[column] for column in sorted(by_column)]
        named = not _has_levels(rows[0]) and not any(map(_TITLE.fullmatch, _words(rows[0])[-2:]))
        named = named and not _opens_table(_words(rows[0]))
        if ranges := _ranges(rows) or _ranges(columns):
            self._add(_span(*rows), ranges)
        elif any(map(_is_header, rows)):
            self._members(rows)
        elif len(columns) > 2 and named and _is_header(columns[0]) and not any(map(_is_header, columns[1:])):
            self._add(_span(*rows), [_ROSTER])
            self._members(columns)
        elif found := self._blocks_in_cells(*rows):
            self.blocks += found
            self._add(_span(*rows), [_ROSTER])
        else:
            self._parts(rows)

    def _blocks_in_cells(self, top: Row, *rows: Row) -> list[StatBlock]:
        """The members of a table that has a Name column, and all of each one's statistics in one cell."""
        if len(rows) < 2 or _has_levels(top) or "name" not in map(field_key, _words(top)):
            return []
        records = (Node(span=_span(row), children=_keyed(top, row)) for row in rows)
        return [block for record in records for block in self.records.members(record, "")]

    def _members(self, rows: list[Row]) -> None:
        """An only row that has no name belongs to the block around the table."""
        header, others, alone = Row(), list[Row](), sum(map(_has_levels, rows)) == 1
        for above, row in pairwise((header, *rows)):
            if _is_header(row):
                header = row
                continue
            cells = _keyed(header, row)
            rated = any(field_key(one.key) in STATISTICS and one.value.shape[:1] == "#" for one in cells)
            if not (family := family_of(cells) or ("character" if rated else None)):
                others.append(row)
                continue
            worded = (one for one in cells[:2] if re.fullmatch(r"[^#±¤]*[a-zA-Z][^#±¤]*", one.value.shape))
            named = Node(children=cells).name() or next(worded, None)
            name = name_in(named.value.converted()) if named else Name()
            block = self.records.block([one for one in cells if one is not named], name, family)
            span = _span(header, row) if above is header else _span(row)
            self._add(span, [_ROSTER] if named or not alone else block.fields)
            if named or not alone:
                self.blocks.append(block._replace(extent=[one.span for one in cells]))
        if others and alone:
            self._parts(others)

    def _parts(self, rows: list[Row]) -> None:
        """Tables that only an empty row divides are one table in the book's structure."""
        cuts = [at for at, row in enumerate(rows) if at and _opens_table(_words(row))]
        for start, end in pairwise((0, *cuts, len(rows))):
            self._part(*rows[start:end])

    def _part(self, top: Row, *rows: Row) -> None:
        """A block's weapons or armour, or its labels and values."""
        first, *keys = map(field_key, _words(top))
        titled = bool(keys and rows) and not _has_levels(top)
        if titled and len(rows) == 1 and WEAPON_KEYS.issuperset((first, *keys)):
            self._add(_span(top, *rows), _fields(_keyed(top, *rows)))
        elif titled and ((first in KIT_KEYS and len(keys) > 1) or "damage" in keys):
            key, items = first if first in KIT_KEYS else "weapons", (_keyed(top, row) for row in rows)
            fields = [Field(key, "", name.value, tuple(_fields(parts))) for name, *parts in items]
            self._add(_span(top, *rows), [field for field in fields if field.parts or key != "weapons"])
        else:
            labelled = 2 * sum(bool(field_key(_words(row)[0])) for row in rows) > len(rows) > 1
            for row in (top, *rows):
                self._add_labels(row, "other" if labelled and len(row) == 2 and not _has_levels(row) else "")

    def _add_labels(self, row: Row, unknown: str) -> None:
        """`unknown` is the key for a label that the vocabulary lacks."""
        words = _words(row)
        if len(words) > 1 and all(map(_TITLE.fullmatch, words)):
            self._add(
                _span(row), [Field("skills" if "skill" in words[0].lower() else "detail", "", Excerpt())]
            )
            return
        for label, (cell, following) in zip(words, pairwise(row.values()), strict=False):
            if key := field_key(label) or unknown:
                self.labels.append(Label(cell.span[0], following.span[0], key, label))

    def _add(self, span: Span, fields: list[Field]) -> None:
        """Labels that carry the fields, and together cover the span."""
        start, end = span
        self.labels += (with_field(start, end if field is fields[-1] else start, field) for field in fields)


def _words(row: Row) -> list[str]:
    return [cell.value.text[:80].strip(" *:") for cell in row.values()]


def _span(*rows: Row) -> Span:
    spans = [cell.span for row in rows for cell in row.values()]
    return min(spans)[0], max(spans)[1]


def _has_levels(row: Row) -> bool:
    return any("#" in cell.value.shape for cell in row.values())


def _keyed(header: Row, row: Row) -> list[Node]:
    """Each cell with its header as its key. `Weapon 2` and `Damage 2` are one more weapon."""
    keys = dict(zip(header, _words(header), strict=True))
    return [replace(cell, key=re.sub(r" ?[0-9]+\Z", "", keys.get(at, ""))) for at, cell in row.items()]


def _fields(cells: list[Node]) -> list[Field]:
    return [Field(field_key(cell.key), cell.key, cell.value) for cell in cells if cell.value]


def _is_header(row: Row) -> bool:
    """Whether it heads the rows of members."""
    if len(row) < 2 or _has_levels(row):
        return False
    words = _words(row)
    keys = [field_key(word) for word in words]
    if "hull" in keys:
        return len(set(keys) & VEHICLE_KEYS) > 1
    rated = sum(key in (*STATISTICS, "foreign") for key in keys)
    known = rated + sum(bool(skill_named(word)) for word in words)
    return rated > 1 or known > (2 if keys[0] in STATISTICS or skill_named(words[0]) else 1)


def _opens_table(words: list[str]) -> bool:
    titled = len(words) > 2 or (len(words) == 2 and bool(_TITLE.fullmatch(words[1])))
    return titled and field_key(words[0]) in (*KIT_KEYS, "skill") and not re.search("[0-9]", "".join(words))


def _ranges(rows: list[Row]) -> list[Field]:
    """A species with a column for its least and one for its most."""
    if [word[:3].lower() for word in _words(rows[0])[-2:]] != ["min", "max"]:
        return []
    ranges = ((_words(row)[0], join("/", [cell.value for cell in row.values()][1:])) for row in rows[1:])
    fields = [Field(field_key(label) or "other", label, text) for label, text in ranges]
    return fields if any(field.key in STATISTICS for field in fields) else []
