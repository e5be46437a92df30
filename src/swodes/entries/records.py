"""Finds stat blocks among records, and among the rows of tables. A key says what its value is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from swodes.entries.excerpt import CODE, LEVEL, Excerpt, join
from swodes.entries.fields import Family, StatBlock, split_fields
from swodes.entries.find_blocks import find_blocks
from swodes.entries.labels import KIT_KEYS, VEHICLE_KEYS, WEAPON_KEYS, Field, Label, field_key, within
from swodes.entries.names import Name
from swodes.entries.skills import lists_skills, skill_named
from swodes.entries.source import Source
from swodes.entries.stat_runs import RANGE
from swodes.rules.character import STATISTICS
from swodes.text.records import Record, record_tree
from swodes.text.structure import Span, Structure
from swodes.text.vocabulary import key_of, plain_words

_WRAPPER = re.compile(r"(?:\w+ )?(?:attributes|attrs|stats|statistics|sheet|skills|block|data|d6|profile)")
_CODE_KEYS = ("dice", "value", "code", "die code", "dice code", "rating", "level", "score", "base", "total")
_TEXT_KEYS = ("description", "text", "effect", "desc", "details")
_SKILL_LISTS = ("skills", "skill bonuses", "crew skill", "force skills")
_OF_A_SHIP = frozenset(("hull", "maneuverability", "shields", "craft", "scale"))
_EMPTY = re.compile(r"[-–— ]*|null|~")
# A name, then a code soon after it: "Mandibles: STR+1D".
_ABILITY = re.compile(r"(?:\A|[.;] )[A-Z][\w /'’-]{2,40}(?::| \() ?(?i:does |do )?(?i:str\w* ?[+±]|[#±])")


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

    def child(self, *words: str) -> "Node | None":
        return next((one for word in words for one in self.children if one.value and one.words == word), None)

    def name(self) -> "Node | None":
        names = (one for one in self.children if one.value and field_key(one.key) == "name")
        return self.child("name") or next(names, None) or self.child("title", "label")


def value_node(source: Source, key: str, span: Span) -> Node:
    value = source.line(*span)
    return Node(key, Excerpt() if _EMPTY.fullmatch(value.shape) else value, span)


def family_of(values: Sequence[Node]) -> Family | None:
    """What a row or record describes, from its keys that have a code under them."""
    rated = [(field_key(one.key), one) for one in values if one.value.shape[:1] in ("#", "±")]
    keys, filled = [key for key, _ in rated], {field_key(one.key) for one in values if one.value}
    if (
        "hull" in keys
        or {"maneuverability", "shields"} <= set(keys)
        or (keys and len(filled & _OF_A_SHIP) > 2)
    ):
        return "vehicle"
    if keys.count("foreign") > 1:
        return "foreign"
    statistics = [one.value.shape for key, one in rated if key in STATISTICS]
    if statistics and all(map(RANGE.match, statistics)):
        return "species"
    skills = sum(bool(skill_named(one.words)) and one.value.shape[0] == "#" for _, one in rated)
    return "character" if len(statistics) + skills > 1 or "all" in keys else None


class RecordReader:
    def __init__(self, source: Source, labels: Sequence[Label]) -> None:
        self.source, self.labels = source, labels
        self.strays: list[Span] = []  # the stretches that look like a block and are not lifted

    def blocks(self) -> list[StatBlock]:
        """The members of a JSON or YAML file."""
        return list(
            self.members(self._node(record_tree(Structure(self.source.text, self.source.blocks))), "")
        )

    def block(self, children: Sequence[Node], name: Name, family: Family) -> StatBlock:
        """The block that these values describe."""
        counts = (one for one in children if key_of(one.key) in ("count", "quantity"))
        count = next((one for one in counts if re.fullmatch("[1-9][0-9]{0,2}", one.value.shape)), None)
        fields = [found for one in children if one is not count for found in self.fields(one, family)]
        weapons = [one for one in fields if one.key == "weapons"]
        if len(weapons) == 1 and weapons[0].at < 0:  # its damage may be in any column
            parts = [one for one in fields if one.key in WEAPON_KEYS and one.at < 0]
            fields = [one for one in fields if one not in parts]
            after = fields.index(weapons[0]) + 1
            fields[after:after] = parts
        name = name._replace(number=int(count.value.text)) if count else name
        return StatBlock(family, name, fields, [one.span for one in children] or [(0, 0)])

    def fields(self, node: Node, family: Family) -> Iterator[Field]:
        key, label, value = field_key(node.key), plain_words(node.key), node.value
        if not (value or node.children):
            return
        if key in STATISTICS and not _flat(node).has_finding and not value.shape[:1].isdigit():
            yield Field("notes", "", _flat(node))  # `knowledge` may be what a character knows
        elif key in KIT_KEYS:
            yield from self._belongings(node, key, family)
        elif key in ("abilities", "powers") and not _holds_ratings(node):
            yield from self._running(node, key, family) if value else [Field(key, label, value)]
            for name, parts in map(_item, node.children):
                text = join("; ", (part.whole for part in parts))
                yield Field("other", name.converted(), text) if text else Field("", "", name, mark="item")
        elif key in _SKILL_LISTS or (key in STATISTICS and family == "character"):
            yield Field(key, label, join(", ", filter(None, (value, *_skills(node, "")))))
        elif key == "sensors" and node.children:
            yield from (Field(key, "Sensors", _sensor(mode)) for mode in node.children)
        elif value or not any(child.key or child.children for child in node.children):
            yield from self._value(node, key, family)
        elif family == "character" and node.name() and (node.child("damage") or _flat(node).has_finding):
            yield from self._belongings(node, "equipment", family)
        else:
            yield from (found for child in node.children for found in self.fields(child, family))

    def _node(self, record: Record) -> Node:
        """`{name: Dodge, dice: 4D}` and `dodge: {dice: 4D}` are both read as `dodge: 4D`."""
        key, span = record.key if isinstance(record.key, str) else "", (record.start, record.end)
        if not record.children:
            return value_node(self.source, key, span)
        node = Node(key, Excerpt(), span, [self._node(child) for child in record.children])
        code, name = node.child(*_CODE_KEYS), node.child("name", "skill", "attribute")
        low, high, statistic = node.child("min", "minimum"), node.child("max", "maximum"), key_of(key)
        if statistic in STATISTICS and low and high:
            return Node(key, low.value + "/" + high.value, span)
        if not (
            code and re.fullmatch(CODE, code.value.shape) and (name or not _WRAPPER.fullmatch(node.words))
        ):
            return node
        is_skill = code.words == "value" and statistic not in STATISTICS and len(node.children) > 2
        if not name and (is_skill or not key):
            return node
        others = [child for child in node.children if child not in (code, name)]
        return Node(name.value.converted() if name else key, code.value, span, others)

    def members(self, node: Node, around: str) -> Iterator[StatBlock]:
        """`around` is the name of the record that holds this one."""
        named, key = node.name(), node.key.replace("_", " ") * (not node.key.isdigit())
        name = named.value.converted() if named else around if _WRAPPER.fullmatch(node.words) else key
        children = [child for child in node.children if child is not named]
        if family := family_of(list(_values(node, bool(named)))):
            yield self.block(children, Name(name), family)
            return
        inside = {child: self._blocks_in(child) for child in children if child.value}
        found = [block for blocks in inside.values() for block in blocks]
        if named and len(found) == 1 and (found[0].name.doubt or found[0].name.text in ("", name)):
            rest = self.block([one for one in children if not inside.get(one)], Name(name), found[0].family)
            yield rest._replace(fields=found[0].fields + rest.fields, extent=[node.span])
            return
        yield from (block if block.name.text else block._replace(name=Name(name)) for block in found)
        yield from (block for child in children if child.children for block in self.members(child, name))

    def _blocks_in(self, node: Node) -> list[StatBlock]:
        """A value may hold whole stat blocks, lines and all."""
        if not within(self.labels, *node.span):
            return []
        blocks, strays = find_blocks(self.source, self.labels, node.span, named=True)
        self.strays += strays
        return blocks

    def _value(self, node: Node, key: str, family: Family) -> Iterator[Field]:
        label, text, person = plain_words(node.key), _flat(node, keyed=False), family == "character"
        if person and key in ("", "foreign", *VEHICLE_KEYS) and re.fullmatch(LEVEL, text.shape):
            yield Field("skills", "Skills", f"{node.key.replace('_', ' ')} " + text)
        elif person and key in ("", "notes") and (_ABILITY.search(text.shape) or lists_skills(text.shape)):
            yield from (
                found for one in node.children or [node] for found in self._running(one, "abilities", family)
            )
        elif family == "vehicle":
            yield Field(key or ("detail" if label and len(text) < 200 else "notes"), label, text)
        else:
            yield Field("notes" if key in ("", "model", "craft") else key, label, text)

    def _running(self, node: Node, key: str, family: Family) -> list[Field]:
        """The fields of a value that is written as in a book."""
        opening = Label(node.span[0], node.span[0], key, "")
        first, *others = split_fields(self.source, self.labels, node.span, family, opening)
        return [first._replace(at=-1), *others]

    def _belongings(self, node: Node, key: str, family: Family) -> Iterator[Field]:
        single = node.child("name", "damage", "physical", "energy")
        for item in [Node(children=node.children)] if single else node.children or [node]:
            if item.children or (item.key and item.value and item is not node):
                name, parts = _item(item)
                yield Field(key, "", name, tuple(parts))
            elif re.fullmatch(r"\w+", item.value.shape):  # an identifier, such as blaster_pistol
                yield Field(key, "", Excerpt(plain_words(item.value.text)))
            elif item.value:
                yield from self._running(item, key, family)


def _holds_ratings(node: Node) -> bool:
    return any(field_key(child.key) in (*STATISTICS, "hull") for child in node.children)


def _values(node: Node, named: bool) -> Iterator[Node]:
    """Its own values, and those in groups such as `attributes`, which a named record may call anything."""
    for child in node.children:
        if child.value:
            yield child
        elif (
            child.key
            and not child.name()
            and (_WRAPPER.fullmatch(child.words) or (named and _holds_ratings(child)))
        ):
            yield from _values(child, named)


def _skills(node: Node, parent: str) -> Iterator[Excerpt]:
    for child in node.children:
        group = not child.value or field_key(child.key) in (*STATISTICS, "skills")
        if child.value:
            yield (f"{parent}{child.key} " + child.value).strip()
        yield from _skills(child, parent if group else f"{child.key}: ")


def _item(item: Node) -> tuple[Excerpt, list[Field]]:
    """An item's name, and a field for all else that is said of it."""
    named = item.name() or (None if item.key else item.child("weapon", "model", "type"))
    if not named and not item.key and len(item.children) == 1:
        return _item(item.children[0])
    parts = [Field("", "", item.value)] if item.key and item.value else []
    for child in item.children:
        if child is not named and (text := _flat(child, keyed=False)):
            described = child.words in _TEXT_KEYS and not item.child("damage")
            parts.append(Field(field_key(child.key), "" if described else plain_words(child.key), text))
    return named.value if named else Excerpt(item.key.replace("_", " ")) or item.value, parts


def _sensor(mode: Node) -> Excerpt:
    values = [child.value for child in mode.children] or [mode.value]
    return (f"{mode.key} " if mode.key else values.pop(0) + " ") + join("/", values)


def _flat(node: Node, *, keyed: bool = True) -> Excerpt:
    """A value with all that is under it, for the notes. The bands of a range are joined as in a book."""
    bands = "range" in node.words and all(re.fullmatch("[^#/]+", one.value.shape) for one in node.children)
    inside = [_flat(child, keyed=not bands) for child in node.children]
    value = join("/" if bands else ", ", filter(None, (node.value, *inside))) if inside else node.value
    return f"{plain_words(node.key)}: " + value if keyed and node.key and value else value
