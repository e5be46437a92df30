"""Finds stat blocks among records, and among the rows of tables. A key says what its value is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from swodes.entries.excerpt import CODE, LEVEL, Excerpt, join
from swodes.entries.fields import Family, StatBlock, split_fields
from swodes.entries.find_blocks import find_blocks
from swodes.entries.labels import KIT_KEYS, VEHICLE_KEYS, Field, Label, field_key, within
from swodes.entries.names import Name
from swodes.entries.skills import lists_skills, skill_named
from swodes.entries.source import Source
from swodes.entries.stat_runs import RANGE
from swodes.rules.character import STATISTICS
from swodes.rules.limits import MOST_NESTING
from swodes.text.structure import Span
from swodes.text.vocabulary import key_of, plain_words

_WRAPPER = re.compile(
    r"(?:\w+ )?(?:attributes|attrs|stats|statistics|sheet|skills|block|data|d6|profile|ratings)"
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
_TEXT_KEYS = ("description", "text", "effect", "desc", "details")
_EMPTY = re.compile(r"[-–— ]*|null|~")
# A name, then a code soon after it: "Mandibles: STR+1D".
_HAS_ABILITIES = re.compile(
    r"(?:\A|[.;] )[A-Z][\w /'’-]{2,40}(?::| \() ?(?:[Dd]oes |[Dd]o )?(?:(?i:str|strength) ?[+±]|[#±])"
)


@dataclass(slots=True)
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

    @property
    def named(self) -> "Node | None":
        names = (
            one
            for one in self.children
            if one.value and not one.value.has_finding and field_key(one.key) == "name"
        )
        return self.child("name") or next(names, None) or self.child("title", "label")


def value_node(source: Source, key: str, span: Span) -> Node:
    value = source.line(*span)
    return Node(key, Excerpt() if _EMPTY.fullmatch(value.shape) else value, span)


def record_blocks(source: Source, labels: Sequence[Label]) -> tuple[list[StatBlock], list[Span]]:
    """The members of a JSON or YAML file, and the stretches that look like one and are not lifted."""
    root, branch = Node(), list[tuple[str | int, Node]]()
    for block in source.blocks:
        path = block.path[:MOST_NESTING]
        shared = next((at for at, (key, _) in enumerate(branch[: len(path) - 1]) if key != path[at]), None)
        del branch[min(len(branch), len(path) - 1) if shared is None else shared :]
        for key in path[len(branch) :]:
            node = Node(key if isinstance(key, str) else "", span=(block.start, block.end))
            (branch[-1][1] if branch else root).children.append(node)
            branch.append((key, node))
        if branch:
            branch[-1][1].value = value_node(source, "", (block.start, block.end)).value
    reader = RecordReader(source, labels)
    return list(reader.members(_simplified(root))), reader.strays


def family_of(values: Sequence[Node]) -> Family | None:
    """What a row or record describes, from its keys that have a code under them."""
    rated = [(field_key(one.key), one) for one in values if one.value.shape[:1] in ("#", "±")]
    keys = [key for key, _ in rated]
    if "hull" in keys or {"maneuverability", "shields"} <= set(keys):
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
        self.strays: list[Span] = []

    def members(self, node: Node, name: str = "") -> Iterator[StatBlock]:
        """`name` is that of the record around it, for a block that has none."""
        named = node.named
        own = named.value.converted() if named else "" if node.key.isdigit() else node.key.replace("_", " ")
        name = name if not named and (_WRAPPER.fullmatch(node.words) or not own) else own
        if family := family_of(list(_values(node, bool(named)))):
            yield self.block(node, named, Name(name), family)
            return
        inside = [(child, self._blocks_in(child)) for child in node.children if child.value]
        found = [block for _, blocks in inside for block in blocks]
        if (named and len(found) == 1 and found[0].name.text in ("", name)) or (
            named and len(found) == 1 and found[0].name.doubt
        ):
            others = Node(
                children=[child for child, blocks in inside if not blocks]
                + [one for one in node.children if not one.value]
            )
            rest = self.block(others, named, Name(name), found[0].family)
            yield rest._replace(fields=found[0].fields + rest.fields, extent=[*found[0].extent, *rest.extent])
            return
        yield from (block if block.name.text else block._replace(name=Name(name)) for block in found)
        for child in node.children:
            yield from (
                self.members(
                    child, "" if named and child.children[:1] and not child.children[0].key else name
                )
                if child.children
                else ()
            )

    def block(self, node: Node, named: Node | None, name: Name, family: Family) -> StatBlock:
        fields = [one for child in node.children if child is not named for one in self.fields(child, family)]
        count = next((one.text.shape for one in fields if one.key == "count"), "")
        if count.isdecimal() and len(count) < 4:
            name, fields = (
                name._replace(count=max(1, int(count))),
                [one for one in fields if one.key != "count"],
            )
        return StatBlock(family, name, fields, [child.span for child in node.children])

    def fields(self, node: Node, family: Family) -> Iterator[Field]:
        key, label, value = field_key(node.key), plain_words(node.key), node.value
        if not (value or node.children):
            return
        if key in STATISTICS and not _flat(node).has_finding and not value.shape[:1].isdigit():
            yield Field("notes", "", _flat(node))  # `knowledge` may be what a character knows
        elif key in KIT_KEYS:
            yield from self._belongings(node, key, family)
        elif key in ("abilities", "powers") and not any(
            field_key(one.key) in STATISTICS for one in node.children
        ):
            yield from self._running(node, key, family) if value else [Field(key, label, value)]
            for child in node.children:
                name, parts = _item(child)
                text = join("; ", (part.whole for part in parts))
                yield Field("other", name.converted(), text) if text else Field("", "", name, mark="item")
        elif key in ("skills", "skill bonuses", "crew skill", "force skills") or (
            key in STATISTICS and family == "character"
        ):
            yield from (
                Field(key, label, text) for text in [join(", ", filter(None, (value, *_skills(node, ""))))]
            )
        elif key == "sensors" and node.children:
            yield from (Field(key, "Sensors", _sensor(mode)) for mode in node.children)
        elif not value and any(child.key or child.children for child in node.children):
            for child in node.children:
                named = child.named if not child.key else None
                yield from (
                    self._belongings(Node(children=[child]), "equipment", family)
                    if named and family == "character" and _flat(child).has_finding
                    else self.fields(child, family)
                )
        else:
            yield from self._value(node, key, family)

    def _value(self, node: Node, key: str, family: Family) -> Iterator[Field]:
        label, text = (
            plain_words(node.key),
            join(", ", filter(None, (node.value, *map(_flat, node.children)))),
        )
        if (
            family == "character"
            and key in ("", "foreign", *VEHICLE_KEYS)
            and re.fullmatch(LEVEL, text.shape)
        ):
            yield Field("skills", "Skills", f"{node.key.replace('_', ' ')} " + text)
        elif (
            family == "character"
            and key in ("", "notes")
            and (_HAS_ABILITIES.search(text.shape) or lists_skills(text.shape))
        ):
            for one in node.children or [node]:
                yield from self._running(one, "abilities", family)
        else:
            unknown = "notes" if family != "vehicle" or not label or len(text) > 200 else "detail"
            yield Field(
                unknown if key in ("", "name", "model", "craft")[: 4 if family != "vehicle" else 2] else key,
                label,
                text,
            )

    def _running(self, node: Node, key: str, family: Family) -> Iterator[Field]:
        """The fields of a value that is written as in a book."""
        opening = Label(node.span[0], node.span[0], key, "")
        first, *others = split_fields(self.source, self.labels, node.span, family, opening)
        return iter((first._replace(at=-1), *others))

    def _belongings(self, node: Node, key: str, family: Family) -> Iterator[Field]:
        single = node.child("name", "damage", "physical", "energy")
        for item in [Node(children=node.children)] if single else node.children or [node]:
            if item.value and (item is node or not item.key):
                bare = re.fullmatch(r"\w+", item.value.shape)  # an identifier, such as blaster_pistol
                words = Excerpt(re.sub(r"_|(?<=[a-z])(?=[A-Z][a-z])", " ", item.value.text))
                yield from [Field(key, "", words)] if bare else self._running(item, key, family)
            elif item.children or item.value:
                name, parts = _item(item)
                yield Field(key, "", name, tuple(parts))

    def _blocks_in(self, node: Node) -> list[StatBlock]:
        if not within(self.labels, *node.span):
            return []
        blocks, strays = find_blocks(self.source, self.labels, node.span, named=True)
        self.strays += strays
        return blocks


def _simplified(node: Node) -> Node:
    """`{name: Dodge, dice: 4D}` and `dodge: {dice: 4D}` are both `dodge: 4D`."""
    if not node.children:
        return node
    node.children = [_simplified(child) for child in node.children]
    node.span = node.children[0].span[0], node.children[-1].span[1]
    code, name = node.child(*_CODE_KEYS), node.child("name", "skill", "attribute")
    low, high = node.child("min", "minimum"), node.child("max", "maximum")
    statistic = key_of(node.key) in STATISTICS
    if statistic and low and high:
        node.value, node.children = low.value + "/" + high.value, []
    elif (
        code
        and re.fullmatch(CODE, code.value.shape)
        and (name or (node.key and not _WRAPPER.fullmatch(node.words)))
    ):
        if (
            code.words != "value" or name or statistic or len(node.children) <= 2
        ):  # not the skill called value
            node.key, node.value = name.value.converted() if name else node.key, code.value
            node.children = [child for child in node.children if child is not code and child is not name]
    return node


def _values(node: Node, named: bool) -> Iterator[Node]:
    """Its own values, and those in groups such as `attributes`, which a named record may call anything."""
    for child in node.children:
        if child.value:
            yield child
        elif child.key and not child.named:
            rated = named and any(field_key(one.key) in (*STATISTICS, "hull") for one in child.children)
            if rated or _WRAPPER.fullmatch(child.words):
                yield from _values(child, named)


def _skills(node: Node, parent: str) -> Iterator[Excerpt]:
    for child in node.children:
        group = not child.value or field_key(child.key) in (*STATISTICS, "skills")
        if child.value and (child.value.has_finding or not node.value):
            yield (f"{parent}{child.key} " + child.value).strip()
        yield from _skills(child, parent if group else f"{child.key}: ")


def _item(item: Node) -> tuple[Excerpt, list[Field]]:
    """An item's name, and a field for all else that is said of it."""
    named = item.named or item.child("weapon", "item")
    if not named and not item.key and len(item.children) == 1:
        return _item(item.children[0])
    parts = [Field("", "", item.value)] if item.key and item.value else []
    for child in item.children:
        if child is not named and (text := _flat(child, keyed=False)):
            described = child.words in _TEXT_KEYS and not item.child("damage")
            parts.append(Field(field_key(child.key), "" if described else plain_words(child.key), text))
    return named.value if named else Excerpt(item.key.replace("_", " ")) if item.key else item.value, parts


def _sensor(mode: Node) -> Excerpt:
    values = [child.value for child in mode.children]
    name = Excerpt(mode.key) if mode.key or not values else values.pop(0)
    return (name + " " + join("/", values if values else [mode.value])).strip()


def _flat(node: Node, *, keyed: bool = True) -> Excerpt:
    """A value with all that is under it, for the notes."""
    ranges = "range" in node.words and all(
        child.value and not child.value.has_finding and "/" not in child.value.shape
        for child in node.children
    )
    inside = (
        join("/", (child.value for child in node.children))
        if ranges
        else join(", ", filter(None, map(_flat, node.children)))
    )
    value = (node.value + " " + inside).strip() if node.children else node.value
    return f"{plain_words(node.key)}: " + value if keyed and node.key and value else value
