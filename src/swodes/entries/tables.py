"""Reads tables: a row or a column for each member, or a table that is one part of a stat block."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter

from swodes.entries.excerpt import Excerpt, join
from swodes.entries.fields import StatBlock
from swodes.entries.labels import KIT_KEYS, VEHICLE_KEYS, WEAPON_KEYS, Field, Label, field_key, with_field
from swodes.entries.names import Name, name_in
from swodes.entries.records import Node, RecordReader, family_of, value_node
from swodes.entries.skills import skill_named
from swodes.entries.source import Source
from swodes.rules.character import STATISTICS
from swodes.text.structure import Block

Row = dict[int, Block]  # its filled cells, by column

_TITLES = re.compile(
    r"(?i)attributes?|stat(?:istic)?s?|skills?|dice|(?:die |dice )?codes?|values?|ratings?|field|level"
)


class TableReader:
    """Gives the members that tables list, and labels for the cells that belong to a block around them."""

    def __init__(self, source: Source, labels: Sequence[Label]) -> None:
        self.source, self.records = source, RecordReader(source, labels)
        self.blocks: list[StatBlock] = []
        self.labels: list[Label] = []
        cells = (block for block in source.blocks if block.kind == "cell")
        for _, table in groupby(cells, attrgetter("table")):
            self._read([{cell.column: cell for cell in row} for _, row in groupby(table, attrgetter("row"))])
        for block in source.blocks:  # a form's fields, and a wiki template's
            if block.kind == "field" and block.headers:
                node = value_node(source, block.headers[0], (block.start, block.end))
                self._add(
                    node.span,
                    list(
                        self.records.fields(
                            node, "vehicle" if field_key(node.key) in VEHICLE_KEYS else "character"
                        )
                    ),
                    node,
                )

    def _words(self, cell: Block | None) -> str:
        return self.source.line(cell.start, min(cell.end, cell.start + 80)).text.strip(" *:") if cell else ""

    def _read(self, rows: list[Row]) -> None:
        columns: dict[int, Row] = {}
        for at, row in enumerate(rows):
            for column, cell in row.items():
                columns.setdefault(column, {})[at] = cell
        turned = [columns[column] for column in sorted(columns)]
        span = _span(rows[0])[0], _span(rows[-1])[1]
        if ranges := self._ranges(rows) or self._ranges(turned):
            self._add(span, ranges)
        elif any(map(self._is_header, rows)):
            self._members(rows, alone=sum(self._has_codes(row) for row in rows) == 1)
        elif len(turned) > 2 and self._is_header(turned[0]) and self._names_columns(rows[0]):
            self._members(turned, alone=False, span=span)
        else:
            self._parts(rows)

    def _parts(self, rows: list[Row]) -> None:
        """Tables that only an empty row divides are one table in the book's structure."""
        cuts = [at for at, row in enumerate(rows) if at and self._opens_table(row)]
        for start, end in pairwise((0, *cuts, len(rows))):
            self._part(rows[start:end])

    def _opens_table(self, row: Row) -> bool:
        first, *others = map(self._words, row.values())
        titles = bool(others) and all(_TITLES.fullmatch(word) or re.fullmatch(r"\D+", word) for word in others)
        return titles and field_key(first) in (*KIT_KEYS, "skill") and (len(others) > 1 or bool(_TITLES.fullmatch(others[0])))

    def _has_codes(self, row: Row) -> bool:
        return any("#" in self.source.shape[cell.start : cell.end] for cell in row.values())

    def _is_header(self, row: Row) -> bool:
        if len(row) < 2 or self._has_codes(row):
            return False
        words = [self._words(cell) for cell in row.values()]
        keys = [field_key(word) for word in words]
        if "hull" in keys:
            return len(set(keys) & VEHICLE_KEYS) > 1
        rated, skills = (
            sum(key in (*STATISTICS, "foreign") for key in keys),
            sum(bool(skill_named(word)) for word in words),
        )
        return rated > 1 or rated + skills > (2 if keys[0] in STATISTICS or skill_named(words[0]) else 1)

    def _names_columns(self, top: Row) -> bool:
        return not self._has_codes(top) and not any(
            _TITLES.fullmatch(self._words(top.get(at))) for at in (1, 2)
        )

    def _ranges(self, rows: list[Row]) -> list[Field]:
        """A species with a column for its least and one for its most."""
        if len(rows) < 3 or [self._words(cell)[:3].lower() for cell in rows[0].values()][-2:] != [
            "min",
            "max",
        ]:
            return []
        fields = []
        for label, *codes in (list(row.values()) for row in rows[1:]):
            text = join("/", (self.source.line(cell.start, cell.end) for cell in codes))
            fields.append(Field(field_key(self._words(label)) or "other", self._words(label), text))
        return fields if any(field.key in STATISTICS for field in fields) else []

    def _node(self, header: Row, row: Row) -> Node:
        """A row as a record. `Weapon 2` and `Damage 2` are one more weapon."""
        keys = {at: re.sub(r" ?[0-9]+\Z", "", self._words(header.get(at))) for at in row}
        return Node(
            children=[value_node(self.source, keys[at], (cell.start, cell.end)) for at, cell in row.items()]
        )

    def _members(self, rows: list[Row], *, alone: bool, span: tuple[int, int] | None = None) -> None:
        """A row that is `alone` and has no name belongs to the block around the table."""
        header: Row = {}
        for row in rows:
            if self._is_header(row):
                header = row
                continue
            node = self._node(header, row)
            rated = any(
                field_key(one.key) in STATISTICS and one.value.shape[:1] == "#" for one in node.children
            )
            family = family_of(node.children) or ("character" if rated else None)
            if not family:
                self._part([row])
                continue
            worded = (
                one
                for one in node.children[:2]
                if not one.value.has_finding and any(map(str.isalpha, one.value.shape))
            )
            named = node.named or next(worded, None)
            name = name_in(named.value.converted()) if named else Name()
            block = self.records.block(node, named, name, family)
            start = (
                _span(header)[0]
                if alone or not self.blocks or self.blocks[-1].extent[0][0] < _span(header)[0]
                else _span(row)[0]
            )
            if alone and not named:
                self._add((start, _span(row)[1]), block.fields)
            else:
                self.blocks.append(block)
                self._add(span or (start, _span(row)[1]), [Field("roster", "", Excerpt())])

    def _part(self, rows: list[Row]) -> None:
        """A block's weapons or armour, or its labels and values."""
        top = [field_key(self._words(cell)) for cell in rows[0].values()]
        titled, span = not self._has_codes(rows[0]), (_span(rows[0])[0], _span(rows[-1])[1])
        if titled and len(rows) == 2 and len(top) > 1 and all(key in WEAPON_KEYS for key in top):
            self._add(
                span, [Field(field_key(one.key), one.key, one.value) for one in self._node(*rows).children]
            )
        elif titled and len(rows) > 1 and ((top[0] in KIT_KEYS and len(top) > 2) or "damage" in top[1:]):
            key = top[0] if top[0] in KIT_KEYS else "weapons"
            self._add(span, [item for row in rows[1:] for item in self._items(key, self._node(rows[0], row))])
        else:
            firsts = [field_key(self._words(next(iter(row.values())))) for row in rows]
            for row in rows:
                self._labels_in(row, labelled=2 * sum(map(bool, firsts)) > len(rows) > 2)

    def _items(self, key: str, row: Node) -> Iterator[Field]:
        name, *others = row.children
        parts = tuple(Field(field_key(one.key), one.key, one.value) for one in others if one.value)
        if parts or key != "weapons":
            yield Field(key, "", name.value, parts)

    def _labels_in(self, row: Row, *, labelled: bool) -> None:
        """In a `labelled` table, most rows open with a label that is known, so the rest open with one too."""
        cells = list(row.values())
        if len(cells) > 1 and all(_TITLES.fullmatch(self._words(cell)) for cell in cells):
            skills = field_key(self._words(cells[0])) in ("skill", "skills")
            self._add(_span(row), [Field("skills" if skills else "detail", "", Excerpt())])
            return
        for cell, following in pairwise(cells):
            words = self._words(cell)
            if key := field_key(words) or "other" * (
                labelled and len(cells) == 2 and not self._has_codes(row)
            ):
                self.labels.append(Label(cell.start, following.start, key, words))

    def _add(self, span: tuple[int, int], fields: list[Field], node: Node | None = None) -> None:
        """Labels that carry the fields, and together cover the span."""
        if node and node.value and (key := field_key(node.key)) in ("name", "craft", "model"):
            fields = [Field(key, node.key, node.value)]
        start, end = span
        self.labels += (with_field(start, end if field is fields[-1] else start, field) for field in fields)


def _span(row: Row) -> tuple[int, int]:
    return min(cell.start for cell in row.values()), max(cell.end for cell in row.values())
