"""Finds stat blocks among JSON and YAML records, which arrive as indented `key: value` lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from swodes.entries.fields import Block, Family, Field
from swodes.entries.marked import BULLET, LEVEL, TOKEN
from swodes.entries.tables import family_of, field_for
from swodes.entries.vocabulary import KIT_KEYS, key_of, plain_words
from swodes.reading.findings import Cell
from swodes.rules.character import STATISTICS
from swodes.rules.limits import MOST_NESTING

_LINE = re.compile(r"( *)((?:-(?: +|\Z))*)(?:([^:]{1,80}):(?: +|\Z))?(.*)")
_WRAPPER = re.compile(
    r"(?i)(?:\w+ )?(?:attributes|attrs|stats|statistics|sheet|skills|block|data|d6|profile)"
)
_CODE_KEYS = (
    "dice",
    "value",
    "code",
    "die code",
    "dice code",
    "rating",
    "level",
    "score",
    "base",
    "pool",
    "total",
)


@dataclass
class _Node:
    key: str = ""
    value: str = ""
    children: list["_Node"] = field(default_factory=list)

    @property
    def words(self) -> str:
        return plain_words(self.key).lower()

    def child(self, *keys: str) -> "_Node | None":
        return next((child for child in self.children if child.words in keys and child.value), None)


def is_keyed(text: str, cells: Sequence[Cell]) -> bool:
    """Whether the cells are values under keys, and not the cells of a grid."""
    sample = cells[:200]
    return 2 * sum(text.endswith((": ", "- "), 0, cell.start) for cell in sample) > len(sample)


def lift_records(text: str) -> list[Block]:
    return list(_members(_tree(text)))


def _tree(text: str) -> _Node:
    root = _Node()
    path = [(-1.0, root)]

    def add(depth: float, node: _Node) -> None:
        while path[-1][0] >= depth:
            path.pop()
        path[-1][1].children.append(node)
        if len(path) < MOST_NESTING:
            path.append((depth, node))

    for line in text.split("\n"):
        if not line.strip() or not (parts := _LINE.fullmatch(line)):
            continue
        indent, dashes, key, value = parts.groups("")
        depth, last = len(indent), path[-1][1]
        if not dashes and (not key or depth > path[-1][0]) and last.value:  # a text of several lines
            last.value = f"{last.value} {line.strip()}" if len(last.value) < 10_000 else last.value
        elif dashes and key:
            add(depth + 0.5, _Node())
            add(depth + len(dashes), _Node(key, value.strip()))
        else:
            add(depth + 0.5 * bool(dashes), _Node(key, value.strip()))
    _simplify(root)
    return root


def _simplify(node: _Node) -> None:
    """`{name: Dodge, dice: 4D}` and `dodge: {dice: 4D}` are both `dodge: 4D`."""
    for child in node.children:
        _simplify(child)
    code, name = node.child(*_CODE_KEYS), node.child("name", "skill", "attribute")
    low, high = node.child("min", "minimum"), node.child("max", "maximum")
    if key_of(node.key) in STATISTICS and low and high:
        node.value, node.children = f"{low.value}/{high.value}", []
    elif code and TOKEN.fullmatch(code.value) and (name or (node.key and not _WRAPPER.fullmatch(node.words))):
        if (
            code.words == "value"
            and not name
            and key_of(node.key) not in STATISTICS
            and len(node.children) > 2
        ):
            return  # the skill called value, among others
        node.key, node.value = name.value if name else node.key, code.value
        node.children = [child for child in node.children if child is not code and child is not name]


def _members(node: _Node) -> Iterator[Block]:
    named = node.child("name", "display name", "title")
    if family := family_of(dict(_values(node, bool(named)))):
        fields = [field for child in node.children if child is not named for field in _fields(child, family)]
        plain = node.key.replace("_", " ")
        yield Block(family, named.value if named else "" if plain.isdigit() else plain, fields)
    else:
        for child in node.children:
            yield from _members(child)


def _values(node: _Node, named: bool) -> Iterator[tuple[str, str]]:
    """Its own values, and those in groups such as `attributes`, which a named record may call anything."""
    for child in node.children:
        if child.value:
            yield child.key, child.value
        elif not child.child("name") and child.key:
            statistics = named and any(key_of(inner.key) in STATISTICS for inner in child.children)
            if _WRAPPER.fullmatch(child.words) or statistics:
                yield from _values(child, named)


def _fields(node: _Node, family: Family) -> Iterator[Field]:
    key = key_of(node.key)
    if key in STATISTICS and not TOKEN.search(_flat(node)[:200]) and not node.value[:1].isdigit():
        yield Field("notes", "", _flat(node))  # `knowledge` may be what a character knows
    elif key in KIT_KEYS:
        yield from _belongings(node, key, family)
    elif key == "abilities" and not any(key_of(child.key) in STATISTICS for child in node.children):
        yield Field(key, plain_words(node.key), node.value)
        for child in node.children:
            name, text = _named(child)
            yield Field("other", name, text) if text else Field("", "", name, mark=BULLET)
    elif key in ("skills", "crew skill", "force skills") or (key in STATISTICS and family == "character"):
        yield Field(key, plain_words(node.key), ", ".join(filter(None, (node.value, *_skills(node, "")))))
    elif key == "sensors" and node.children:
        modes = (
            f"{mode.key} {mode.value or '/'.join(c.value for c in mode.children)}" for mode in node.children
        )
        yield Field(key, "Sensors", ", ".join(modes))
    elif node.value or all(child.value and not child.key for child in node.children):
        value = ", ".join(filter(None, (node.value, *map(_flat, node.children))))
        if value and node.key:
            yield field_for(node.key, value, family)
        elif value:
            yield Field("notes", "", value)
    else:
        for child in node.children:
            yield from _fields(child, family)


def _skills(node: _Node, parent: str) -> Iterator[str]:
    for child in node.children:
        group = not child.value or key_of(child.key) in (*STATISTICS, "skills")
        if child.value:
            yield f"{parent}{child.key} {child.value}".strip()
        yield from _skills(child, parent if group else f"{child.key}: ")


def _belongings(node: _Node, key: str, family: Family) -> Iterator[Field]:
    single = node.child("name", "damage", "physical", "energy")
    items = [_Node("", "", node.children)] if single else node.children
    if node.value:
        yield Field(key, "", node.value if " " in node.value else node.value.replace("_", " "))
    for item in items:
        name, text = _named(item)
        yield Field(key, "", f"{name.replace('_', ' ')} ({text})" if text else name)


def _named(item: _Node) -> tuple[str, str]:
    """An item's name, and all else that is said of it."""
    name = item.child("name")
    if not name and not item.key and len(item.children) == 1:
        return _named(item.children[0])
    others = [child for child in item.children if child is not name]
    if len(others) == 1 and others[0].words in ("description", "text", "effect"):
        return name.value if name else item.key, others[0].value
    text = "; ".join(filter(None, (item.value if item.key else "", *map(_flat, others))))
    return name.value if name else item.key or item.value, text


def _flat(node: _Node) -> str:
    ranges = "range" in node.words and all(LEVEL not in child.value for child in node.children)
    inside = (
        "/".join(child.value for child in node.children) if ranges else ", ".join(map(_flat, node.children))
    )
    value = f"{node.value} {inside}".strip()
    return f"{plain_words(node.key)}: {value}" if node.key and value else value
