"""Makes a stat block's entry from keyed values: those of a record, or of a table's row."""

import re
from collections.abc import Iterator, Sequence

from swodes.entries.entry import Entry, EntryKind, Field, Title, unlabelled
from swodes.entries.excerpt import ANY_LEVEL, Excerpt, join
from swodes.entries.find.fields import split_fields
from swodes.entries.find.labels import FieldLabel
from swodes.entries.find.nodes import Node
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import (
    KIT_KEYS,
    VEHICLE_KEYS,
    WEAPON_KEYS,
    is_range_of_levels,
    lists_skills,
    skill_named,
)
from swodes.rules.character import STATISTICS
from swodes.text.vocabulary import key_of, plain_words

_TEXT_KEYS = ("description", "text", "effect", "desc", "details")
_SKILL_LISTS = ("skills", "skill bonuses", "crew skill", "force skills")
_OF_A_SHIP = frozenset(("hull", "maneuverability", "shields", "craft", "scale"))
# This is a name with a rating soon after it, as in "Mandibles: STR+1D".
_ABILITY = re.compile(r"(?:\A|[.;] )[A-Z][\w /'’-]{2,40}(?::| \() ?(?i:does |do )?(?i:str\w* ?[+±]|[#±])")
_LONGEST_DETAIL = 200


def kind_of(values: Sequence[Node]) -> EntryKind | None:
    """Returns what a row or record describes, from the keys that have a rating under them."""
    rated = [one for one in values if one.value.shape[:1] in ("#", "±")]
    keys = [one.part for one in rated]
    if not keys or _is_priced_thing(values, keys):
        return None
    if _is_vehicle(keys, values):
        return "vehicle"
    return "foreign" if keys.count("foreign") > 1 else _kind_of_being(rated)


def _kind_of_being(rated: list[Node]) -> EntryKind | None:
    statistics = [one.value.shape for one in rated if one.part in STATISTICS]
    if statistics and all(map(is_range_of_levels, statistics)):
        return "species"
    is_rated = len(statistics) + sum(map(_is_skill, rated)) > 1 or any(one.part == "all" for one in rated)
    return "character" if is_rated else None


def _is_skill(node: Node) -> bool:
    return node.value.shape[0] == "#" and bool(skill_named(node.words))


def holds_ratings(node: Node) -> bool:
    return any(child.part in (*STATISTICS, "hull") for child in node.children)


def _is_priced_thing(values: Sequence[Node], rated: list[str]) -> bool:
    """Returns whether it is an item, such as a gun with a body or a suit that changes a statistic or two."""
    terms = {one.term for one in values}
    is_member = {"maneuverability", "shields"} & set(rated) or sum(key in STATISTICS for key in rated) > 2
    return "cost" in terms and bool(terms & {"arc", "damage", "physical", "energy"}) and not is_member


def _is_vehicle(rated: list[str], values: Sequence[Node]) -> bool:
    filled = {one.part for one in values if one.value}
    return "hull" in rated or {"maneuverability", "shields"} <= set(rated) or len(filled & _OF_A_SHIP) > 2


class RecordFields:
    """Turns keyed values into a stat block's fields. A value may itself be written as in a book."""

    def __init__(self, book: RatedText, labels: Sequence[FieldLabel]) -> None:
        self.book, self.labels = book, labels

    def entry(
        self, values: Sequence[Node], title: Title, kind: EntryKind, spans: Sequence[tuple[int, int]]
    ) -> Entry:
        count = next(filter(_is_count, values), None)
        fields = [field for one in values if one is not count for field in self.fields(one, kind)]
        title = title._replace(number=int(count.value.text)) if count else title
        return Entry(kind, title, _with_only_weapon_whole(fields), spans)

    def fields(self, node: Node, kind: EntryKind) -> Iterator[Field]:
        key, value = node.part, node.value
        if not (value or node.children):
            return
        if _is_unrated_statistic(node):
            yield Field("notes", "", node.flat())
        elif key in KIT_KEYS:
            yield from self._belongings(node, key, kind)
        elif key in ("abilities", "powers") and not holds_ratings(node):
            yield from self._described_list(node, kind)
        elif key in _SKILL_LISTS or (key in STATISTICS and kind == "character"):
            yield Field(key, plain_words(node.key), join(", ", filter(None, (value, *_skills(node, "")))))
        else:
            yield from self._other_fields(node, kind)

    def _other_fields(self, node: Node, kind: EntryKind) -> Iterator[Field]:
        if node.part == "sensors" and node.children:
            yield from (Field("sensors", "Sensors", _sensor(mode)) for mode in node.children)
        elif _is_plain(node):
            yield from self._plain_value(node, kind)
        elif kind == "character" and _is_carried_thing(node):
            yield from self._belongings(node, "equipment", kind)
        else:
            yield from (field for child in node.children for field in self.fields(child, kind))

    def _described_list(self, node: Node, kind: EntryKind) -> Iterator[Field]:
        """Yields the fields of a list of abilities or powers."""
        if node.value:
            yield from self._running(node, node.part, kind)
        else:
            yield Field(node.part, plain_words(node.key), node.value)
        for name, parts in map(_name_and_parts, node.children):
            text = join("; ", (part.whole for part in parts))
            yield Field("other", name.converted(), text) if text else Field("", "", name, mark="item")

    def _plain_value(self, node: Node, kind: EntryKind) -> Iterator[Field]:
        key, label, text = node.part, plain_words(node.key), node.flat(keyed=False)
        if kind == "vehicle":
            yield Field(key or ("detail" if label and len(text) < _LONGEST_DETAIL else "notes"), label, text)
        elif kind == "character" and (fields := self._skill_or_abilities(node, text)):
            yield from fields
        else:
            yield Field("notes" if key in ("", "model", "craft") else key, label, text)

    def _skill_or_abilities(self, node: Node, text: Excerpt) -> list[Field]:
        """Returns the fields of a value under an unknown key, if it is a skill or lists abilities."""
        if node.part in ("", "foreign", *VEHICLE_KEYS) and ANY_LEVEL.fullmatch(text.shape):
            return [Field("skills", "Skills", f"{node.key.replace('_', ' ')} " + text)]
        if node.part in ("", "notes") and _lists_abilities(text.shape):
            return [
                field
                for one in node.children or [node]
                for field in self._running(one, "abilities", "character")
            ]
        return []

    def _running(self, node: Node, key: str, kind: EntryKind) -> list[Field]:
        """Returns the fields of a value that is written as in a book."""
        first, *others = split_fields(self.book, self.labels, node.span, kind, key)
        return [first._replace(start=-1), *others]

    def _belongings(self, node: Node, key: str, kind: EntryKind) -> Iterator[Field]:
        is_one_thing = node.child("name", "damage", "physical", "energy")
        for item in [Node(children=node.children)] if is_one_thing else node.children or [node]:
            if item.children or (item.key and item.value and item is not node):
                name, parts = _name_and_parts(item)
                yield Field(key, "", name, tuple(parts))
            elif item.value.shape.isidentifier():  # such as blaster_pistol
                yield Field(key, "", Excerpt(plain_words(item.value.text)))
            elif item.value:
                yield from self._running(item, key, kind)


def _is_unrated_statistic(node: Node) -> bool:
    """Returns whether a key such as `knowledge` has words under it, which say what a character knows."""
    return node.part in STATISTICS and not node.flat().is_rated and not node.value.shape[:1].isdigit()


def _is_plain(node: Node) -> bool:
    """Returns whether it is one value, or a list of bare values."""
    return bool(node.value) or not any(child.key or child.children for child in node.children)


def _is_carried_thing(node: Node) -> bool:
    return bool(node.name() and (node.child("damage") or node.flat().is_rated))


def _is_count(node: Node) -> bool:
    is_number = node.value.shape.isdecimal() and len(node.value) < 4 and int(node.value.shape) > 0
    return is_number and key_of(node.key) in ("count", "quantity")


def _lists_abilities(shape: str) -> bool:
    return bool(_ABILITY.search(shape)) or lists_skills(shape)


def _with_only_weapon_whole(fields: list[Field]) -> list[Field]:
    """Returns the fields with the damage and range of an only weapon after it, from whichever column."""
    weapons = [field for field in fields if field.key == "weapons"]
    if len(weapons) != 1 or weapons[0].is_in_lines:
        return fields
    parts = [field for field in fields if field.key in WEAPON_KEYS and not field.is_in_lines]
    others = [field for field in fields if field not in parts]
    after = others.index(weapons[0]) + 1
    return [*others[:after], *parts, *others[after:]]


def _skills(node: Node, parent: str) -> Iterator[Excerpt]:
    for child in node.children:
        if child.value:
            yield (f"{parent}{child.key} " + child.value).strip()
        is_group = not child.value or child.part in (*STATISTICS, "skills")
        yield from _skills(child, parent if is_group else f"{child.key}: ")


def _name_and_parts(item: Node) -> tuple[Excerpt, list[Field]]:
    """Returns a thing's name, and a field for all else that is said of it."""
    named = item.name() or (None if item.key else item.child("weapon", "model", "type"))
    if named:
        return named.value, _parts(item, named)
    if not item.key and len(item.children) == 1:
        return _name_and_parts(item.children[0])
    return Excerpt(item.key.replace("_", " ")) or item.value, _parts(item, None)


def _parts(item: Node, named: Node | None) -> list[Field]:
    own = [unlabelled(item.value)] if item.key else []
    parts = (*own, *(_part(child, item) for child in item.children if child is not named))
    return [part for part in parts if part.value]


def _part(node: Node, item: Node) -> Field:
    is_description = node.words in _TEXT_KEYS and not item.child("damage")
    return Field(node.part, "" if is_description else plain_words(node.key), node.flat(keyed=False))


def _sensor(mode: Node) -> Excerpt:
    values = [child.value for child in mode.children] or [mode.value]
    return (f"{mode.key} " if mode.key else values.pop(0) + " ") + join("/", values)
