"""Finds the entries in a file of records, such as JSON or YAML."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from swodes.entries.entry import Entry, Title
from swodes.entries.excerpt import ANY_CODE, Excerpt
from swodes.entries.find.labels import FieldLabel, within
from swodes.entries.find.lines import find_in_lines
from swodes.entries.find.nodes import Node
from swodes.entries.find.record_fields import RecordFields, holds_ratings, kind_of
from swodes.entries.rated_text import RatedText
from swodes.rules.character import STATISTICS
from swodes.text.structure import Span
from swodes.text.vocabulary import key_of

_WRAPPER = re.compile(r"(?:\w+ )?(?:attributes|attrs|stats|statistics|sheet|skills|block|data|d6|profile)")
_CODE_KEYS = ("dice", "value", "code", "die code", "dice code", "rating", "level", "score", "base", "total")


class RecordFinder:
    """Finds the records that are stat blocks, and the entries that are written out inside a value."""

    def __init__(self, book: RatedText, labels: Sequence[FieldLabel]) -> None:
        self.book, self.labels = book, labels
        self.fields = RecordFields(book, labels)
        self.strays: list[Span] = []

    def entries(self, node: Node, around: str = "") -> Iterator[Entry]:
        """Yields the entries in a record. `around` is the name of the record that holds it."""
        named = node.name()
        name = named.value.converted() if named else _name_from_key(node, around)
        body = replace(node, children=[child for child in node.children if child is not named])
        if kind := kind_of(list(_values(node, bool(named)))):
            yield self.fields.entry(body.children, Title(name), kind, [child.span for child in body.children])
        else:
            yield from self._entries_inside(body, name, is_named=bool(named))

    def _entries_inside(self, node: Node, name: str, *, is_named: bool) -> Iterator[Entry]:
        written = [(child, entry) for child in node.children for entry in self._written_in(child)]
        if is_named and len(written) == 1 and _is_block_of(*written[0], name):
            yield self._with_other_values(node, name, *written[0])
            return
        for _, entry in written:
            yield entry if entry.title.name else replace(entry, title=Title(name))
        for child in node.children:
            yield from self.entries(child, name) if child.children else ()

    def _with_other_values(self, node: Node, name: str, holder: Node, block: Entry) -> Entry:
        """Returns the entry of a named record whose whole stat block is in one of its values."""
        others = [child for child in node.children if child is not holder]
        if holder.part == "type":  # What looks like the block's title is the record's type.
            others.insert(0, Node("type", Excerpt(block.title.name)))
        rest = self.fields.entry(others, Title(name), block.kind, [node.span])
        return replace(rest, fields=[*block.fields, *rest.fields])

    def _written_in(self, node: Node) -> list[Entry]:
        if not node.value or not within(self.labels, *node.span):
            return []
        found = find_in_lines(self.book, self.labels, node.span, named=True)
        self.strays += found.strays
        return found.entries


def _is_block_of(holder: Node, block: Entry, name: str) -> bool:
    """Returns whether a stat block in a value describes the record that has this name."""
    has_no_other_name = holder.part == "type" or block.doubts or block.title.name in ("", name)
    return block.kind not in ("item", "power") and bool(has_no_other_name)


def with_plain_ratings(node: Node) -> Node:
    """Returns the tree with `{name: Dodge, dice: 4D}` and `dodge: {dice: 4D}` both made `dodge: 4D`."""
    if not node.children:
        return node
    node = replace(node, children=[with_plain_ratings(child) for child in node.children])
    low, high = node.child("min", "minimum"), node.child("max", "maximum")
    if low and high and key_of(node.key) in STATISTICS:
        return Node(node.key, low.value + "/" + high.value, node.span)
    return _as_rating(node)


def _as_rating(node: Node) -> Node:
    code, name = node.child(*_CODE_KEYS), node.child("name", "skill", "attribute")
    if not code or not ANY_CODE.fullmatch(code.value.shape) or not (name or _is_rated_by(node, code)):
        return node
    others = [child for child in node.children if child not in (code, name)]
    return Node(name.value.converted() if name else node.key, code.value, node.span, others)


def _is_rated_by(node: Node, code: Node) -> bool:
    """Returns whether a code is that of the record's own key. Among skills, `value` is one of them."""
    is_skill = code.words == "value" and key_of(node.key) not in STATISTICS and len(node.children) > 2
    return bool(node.key) and not is_skill and not _WRAPPER.fullmatch(node.words)


def _name_from_key(node: Node, around: str) -> str:
    if _WRAPPER.fullmatch(node.words):
        return around
    return "" if node.key.isdigit() else node.key.replace("_", " ")


def _values(node: Node, is_named: bool) -> Iterator[Node]:
    """Yields a record's own values and those of groups like `attributes`, under any key if it is named."""
    for child in node.children:
        if child.value:
            yield child
        elif child.key and not child.name() and _is_group(child, is_named):
            yield from _values(child, is_named)


def _is_group(node: Node, is_in_named: bool) -> bool:
    return bool(_WRAPPER.fullmatch(node.words)) or (is_in_named and holds_ratings(node))
