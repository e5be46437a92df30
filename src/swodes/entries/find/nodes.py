"""A record, a table's row or one of their values, as a tree whose keys say what its values are."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from swodes.entries.excerpt import Excerpt, join
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import field_key
from swodes.text.headers import header_key, header_term
from swodes.text.records import Record
from swodes.text.structure import Span
from swodes.text.vocabulary import plain_words

_SHEET_NUMBER = re.compile(r"\d{1,13}(?:\.0)?|\d(?:\.\d{1,15})?[eE]\+?\d{1,2}")


@dataclass(slots=True, eq=False)
class Node:
    """A record, a list, a table's row or one value. An item of a list has no key."""

    key: str = ""
    value: Excerpt = field(default_factory=Excerpt)
    span: Span = (0, 0)
    children: list["Node"] = field(default_factory=list)

    @property
    def words(self) -> str:
        return plain_words(self.key).lower()

    @property
    def term(self) -> str:
        return header_key(self.key)

    @property
    def part(self) -> str:
        """The key of the stat block's field that it fills, whatever asides its header has."""
        term = header_term(self.key)
        return field_key(self.key) or (field_key(term.key) if term and "(" in self.key else "")

    def child(self, *words: str) -> "Node | None":
        """Returns the first filled value under one of these keys, trying them in order."""
        return next((one for word in words for one in self.children if one.value and one.words == word), None)

    def name(self) -> "Node | None":
        names = (one for one in self.children if one.value and field_key(one.key) == "name")
        return self.child("name") or next(names, None) or self.child("title", "label")

    def flat(self, *, keyed: bool = True) -> Excerpt:
        """Returns its value with all that is under it. The bands of a range are joined as in a book."""
        shapes = [child.value.shape for child in self.children]
        are_bands = "range" in self.words and all(shape and set(shape).isdisjoint("#/") for shape in shapes)
        inside = [child.flat(keyed=not are_bands) for child in self.children]
        value = (
            join("/" if are_bands else ", ", filter(None, (self.value, *inside))) if inside else self.value
        )
        return f"{plain_words(self.key)}: " + value if keyed and self.key and value else value


def value_node(book: RatedText, key: str, span: Span) -> Node:
    value = book.line(*span)
    if value.shape.strip("-–— ") in ("", "null", "~"):
        return Node(key, Excerpt(), span)
    # A spreadsheet may write 12 as 12.0 or 1.2E+01, whereas 1.200 is twelve hundred in many countries.
    is_number = not value.ratings and _SHEET_NUMBER.fullmatch(value.text)
    return Node(key, Excerpt(f"{Decimal(value.text).normalize():f}") if is_number else value, span)


def record_node(book: RatedText, record: Record) -> Node:
    """Returns a record as a tree. The pair `["Hull", "4D"]` is the key Hull and its value."""
    key, span = record.key if isinstance(record.key, str) else "", (record.start, record.end)
    if not record.children:
        return value_node(book, key, span)
    children = [record_node(book, child) for child in record.children]
    if not key and len(children) == 2 and _is_pair(*children):
        return Node(children[0].value.text.rstrip(":"), children[1].value, children[1].span)
    return Node(key, Excerpt(), span, children)


def _is_pair(first: Node, second: Node) -> bool:
    """Returns whether two values are a label and its value, and not a list of two skills or things."""
    if not second.value or first.value.ratings or not header_term(first.value.text):
        return False
    if first.key:
        return (first.words, second.words) in (("label", "value"), ("key", "value"))
    return not second.key and bool(field_key(first.value.text) or second.value.shape[0] in "#±")
