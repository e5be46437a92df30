"""Tells which rows and records are items or Force powers, and makes their entries."""

import re
from collections.abc import Iterable, Iterator, Sequence

from swodes.entries.entry import Entry, Field, labelled
from swodes.entries.find.nodes import Node
from swodes.entries.terms import DAMAGE_TERMS, LISTS_THINGS, PROSE_TERMS, PROTECTION_TERMS, ROLL_TERMS
from swodes.entries.titles import item_title
from swodes.rules.character import STATISTICS
from swodes.rules.skills import FORCE_SKILLS
from swodes.text.structure import Span
from swodes.text.vocabulary import plain_words

LISTS_POWERS = re.compile(r"(?i)powers(?![a-z])|force.?power|^power(?: name)?\b(?! [a-z])")

_BOOKKEEPING = re.compile(r"(?i)_?(?:id|key|slug|uuid|img|image|icon|url|sort)|(?:is|has)(?-i:[ A-Z]).*")
_SHIP_TERMS = frozenset(("maneuverability", "hyperdrive", "craft", "passengers"))
_POWER_TERMS = frozenset((*ROLL_TERMS, "required powers", "kept up"))
# The values inside one of these are the item's own fields.
_NESTING_TERMS = frozenset(("armour", "difficulty", "attribute", "skills", "notes", "effect"))
_NESTING_WORDS = ("stats", "data", "system", "difficulties")
# The values inside one of these are all of its kind, whatever their own keys.
_GATHERING_TERMS = frozenset((*DAMAGE_TERMS, "cost", "required powers", "range"))


def is_bookkeeping(key: str) -> bool:
    return bool(_BOOKKEEPING.fullmatch(plain_words(key).strip("* ")))


def item_fields(values: Iterable[Node]) -> list[Field]:
    """Returns a field for each value that says something of an item."""
    kept = (one for one in values if one.value and one.value.text.lower() not in ("n/a", "none"))
    return [labelled(one.key, one.value) for one in kept if not is_bookkeeping(one.key)]


def listed_entry(name: str, fields: list[Field], spans: Sequence[Span], section: str) -> Entry:
    """Returns the entry of an item or, if its fields or its section say so, of a power."""
    terms = {field.term for field in fields}
    is_listed = LISTS_POWERS.search(section) and not terms & {"cost", *DAMAGE_TERMS}
    is_power = is_listed or terms & {*_POWER_TERMS, *FORCE_SKILLS}
    return Entry("power" if is_power else "item", item_title(name), fields, spans, section)


def describes_item(terms: set[str], section: str, *, is_named: bool = True) -> bool:
    """Returns whether fields with these terms, under this heading or key, describe an item or a power."""
    if _describes_member(terms):
        return False
    if terms & {*_POWER_TERMS, "cost", "availability"} or {"physical", "energy"} <= terms:
        return True
    if terms & {*FORCE_SKILLS, "difficulty"} and LISTS_POWERS.search(section):
        return True
    return _describes_unpriced_item(terms, is_listed=bool(LISTS_THINGS.search(section)), is_named=is_named)


def _describes_unpriced_item(terms: set[str], *, is_listed: bool, is_named: bool) -> bool:
    if terms & {*DAMAGE_TERMS, *PROTECTION_TERMS}:
        is_thing = is_named and (is_listed or not terms & {"move", "skills"})
        return is_thing or bool(terms & {"range", "skill", "ammo"})
    return (
        is_named
        and bool(terms & {*PROSE_TERMS, "value"})
        and (is_listed or bool(terms & {"quantity", "weight"}))
    )


def items_in(record: Node, section: str) -> Iterator[Entry]:
    """Yields the items and powers in a record. A character's or a ship's own weapons are left to it."""
    fields = item_fields(_values(record))
    terms, own_terms = {field.term for field in fields}, _terms(record)
    if _describes_member(terms) or _is_named_member(own_terms, terms):
        return
    is_named = bool(record.key or "name" in terms)
    if describes_item(terms, section, is_named=is_named) and not _holds_items(record):
        yield _entry(record, fields, section)
        return
    if LISTS_THINGS.search(record.key) or LISTS_POWERS.search(record.key):
        section = plain_words(record.key)
    for child in record.children:
        if child.children:
            yield from items_in(child, section)


def _describes_member(terms: set[str]) -> bool:
    """Returns whether they are a stat block's. A priced item may have a fire arc, or change a statistic."""
    statistics = len(terms.intersection(STATISTICS))
    if terms & _SHIP_TERMS or {"hull", "shields"} <= terms:
        return True
    if "cost" in terms:
        return statistics > 3
    most_of_an_item = 2 if terms.intersection(PROTECTION_TERMS) else 1
    return statistics > most_of_an_item or bool(terms & {"arc", "points", "species"})


def _is_named_member(own_terms: set[str], terms: set[str]) -> bool:
    has_attributes = "attribute" in own_terms and not terms & {"cost", "damage"}
    is_member = _describes_member(own_terms) or {"skills", "equipment"} <= own_terms or has_attributes
    return "name" in own_terms and is_member


def _terms(record: Node) -> set[str]:
    return {child.term for child in record.children if child.key}


def _holds_items(record: Node) -> bool:
    """Returns whether it is a list or a shop, whatever fields of its own it has."""
    inside = (one for child in record.children for one in (child, *child.children) if one.children)
    return any(len(_terms(one) & {"name", "cost", "damage", "range", *ROLL_TERMS}) > 1 for one in inside)


def _values(record: Node) -> Iterator[Node]:
    """Yields a record's own values, and those of the small mappings and lists inside it."""
    for child in (child for child in record.children if child.key):
        if not child.children:
            yield child
        elif child.term in _GATHERING_TERMS:
            yield from (Node(child.key, one.value) for one in child.children)
        elif child.term in _NESTING_TERMS or child.words in _NESTING_WORDS:
            yield from (Node(one.key or child.key, one.value) for one in child.children)


def _entry(record: Node, fields: list[Field], section: str) -> Entry:
    wanted = ("name",) if record.key else ("name", "weapons", "ranged weapon", "model")
    named = next((field for term in wanted for field in fields if field.term == term), None)
    name = named.value.text if named else record.key.replace("_", " ")
    return listed_entry(name, [field for field in fields if field is not named], [record.span], section)
