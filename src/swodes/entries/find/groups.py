"""Groups the labels that are printed together, with no title and no prose between them.

A group's fields belong to one entry, whatever their order.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Literal

from swodes.entries.find.labels import FieldLabel
from swodes.entries.find.title_places import is_subheading, title_on_line
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import (
    POWER_TERMS,
    ROLL_TERMS,
    SHARED_WITH_WEAPONS,
    SKILL_KEYS,
    names_skills,
    skill_named,
)
from swodes.entries.titles import is_generic, is_name, may_name
from swodes.rules.character import STATISTICS

# A "line" could be a title, or the end of the wrapped value above it.
Opening = Literal["title", "line", "prose", "repeat"]

_STATISTICS = frozenset((*STATISTICS, "all"))
_OF_A_VEHICLE = frozenset(
    ("craft", "maneuverability", "passengers", "hyperdrive", "nav computer", "consumables")
)
_OF_ONE_ENTRY = frozenset(
    (*STATISTICS, *ROLL_TERMS, "name", "craft", "model", "type", "hull", "maneuverability", "effect", "total")
)
# These come once in an item, and once for each weapon of a ship.
_OF_ONE_ITEM = frozenset(("cost", "availability", "damage", "skill"))
_OF_A_WEAPON = frozenset(("arc", "fire control", "damage", "range", "skill", "crew", "scale"))
_WORDED = ("model", "craft", "type", "skill")
_OF_A_LISTING = ("notes", "damage", "other")
_MOST_ITEM_LABELS = 12
_LONGEST_VALUE, _LONGEST_LIST_LINE = 2500, 80


@dataclass
class LabelGroup:
    opening: Opening
    labels: list[FieldLabel] = field(default_factory=list)
    terms: set[str] = field(default_factory=set)

    @property
    def start(self) -> int:
        return self.labels[0].start

    @property
    def end(self) -> int:
        """Where the value of its last label starts."""
        return self.labels[-1].end

    @property
    def subject(self) -> str:
        """The kind of entry that its labels show it to be part of, or an empty string."""
        terms = self.terms
        if terms & _STATISTICS:
            return "character"
        # A gun may have a Body too.
        hulls = (label.words.lower() for label in self.labels if label.term == "hull")
        if terms & _OF_A_VEHICLE or any(words != "body" for words in hulls):
            return "vehicle"
        if terms & {*POWER_TERMS, "rolls"}:
            return "power"
        is_priced = "cost" in terms and terms & {"model", "availability", "damage", "game notes"}
        return "item" if is_priced and not terms & {"arc", "move", "size"} else ""

    def add(self, labels: Iterable[FieldLabel]) -> None:
        for label in labels:
            self.labels.append(label)
            self.terms.add(label.term)


def group_labels(book: RatedText, labels: Sequence[FieldLabel]) -> list[LabelGroup]:
    """Returns the groups of these labels, in order. Labels inside brackets are in none."""
    outside = [label for label in labels if not (label.is_lone or book.brackets_around(label.start))]
    groups: list[LabelGroup] = []
    for piece in _pieces(book, outside):
        if groups and _goes_on(groups[-1], piece):
            groups[-1].add(piece.labels)
        else:
            groups.append(piece)
    return [part for group in groups for part in _cut_at_repeats(group)]


def group_at(groups: Sequence[LabelGroup], offset: int) -> LabelGroup | None:
    """Returns the group that has a label at this offset or on both sides of it."""
    index = bisect_right(groups, offset, key=attrgetter("start")) - 1
    return groups[index] if index >= 0 and offset <= groups[index].end else None


def _pieces(book: RatedText, labels: list[FieldLabel]) -> list[LabelGroup]:
    """Returns the labels cut into groups at everything that may be a title, and at prose."""
    pieces: list[LabelGroup] = []
    for label in labels:
        opening = _opening(book, pieces[-1].labels[-1], label) if pieces else "prose"
        if opening:
            pieces.append(LabelGroup(opening))
        pieces[-1].add([label])
    return pieces


def _opening(book: RatedText, last: FieldLabel, label: FieldLabel) -> Opening | None:
    """Returns what parts a label from the last one, if anything does."""
    gap = book.shape[last.end : label.start]
    if "\n" not in gap[:-1] and not (last.field or label.field):  # Most labels are on neighbouring lines.
        return None
    is_far = label.start - last.end > _LONGEST_VALUE or book.rule_after(last.start) <= label.start
    if is_far or _is_in_form(book, last) != _is_in_form(book, label):
        return "prose"
    return _opening_in_lines(book, last, label, gap) if "\n" in gap.rstrip(" •\n") else None


def _opening_in_lines(book: RatedText, last: FieldLabel, label: FieldLabel, gap: str) -> Opening | None:
    """Returns what the lines between two labels hold that parts them, if they hold anything."""
    if not all(map(is_subheading, book.heading_words(last.end, label.start))):
        return "title"
    if _holds_prose(book, last, label.start):
        return "prose"
    title = _title_start(book, last, gap)
    if title is None or _is_value(book, last, title, label.start):
        return None
    return "line" if _may_be_wrapped(book, last, title) else "title"


def _is_in_form(book: RatedText, label: FieldLabel) -> bool:
    block = book.shown.block_at(label.start) if label.field else None
    return bool(block and block.kind == "field")


def _title_start(book: RatedText, last: FieldLabel, gap: str) -> int | None:
    """Returns the offset of what may be a title at the end of the gap after a label."""
    body = gap.rstrip(" •\n")
    at = body.rfind("\n") + 1
    line, start = body[at:].strip(" •>"), last.end + at
    if "\n" in gap[len(body) :]:
        is_set_off = may_name(line) and book.follows_blank(start)
        is_title = is_set_off or is_name(line.rstrip(":").removeprefix("n "))
    else:
        span = title_on_line(gap[at - 1 :])
        is_title = bool(span and span[0] < 4) or book.shown.bold_end(start) > start
    return start if is_title and not _is_part_of_block(book, last, line.rstrip(":."), start) else None


def _is_part_of_block(book: RatedText, last: FieldLabel, line: str, start: int) -> bool:
    """Returns whether a line that looks like a title is a subheading, or a template's skill."""
    if is_generic(line) or (last.key not in _OF_A_LISTING and is_subheading(line)):
        return True
    is_skill = skill_named(line) if book.follows_blank(start) else names_skills(line)
    return last.key in SKILL_KEYS and bool(is_skill)


def _is_value(book: RatedText, last: FieldLabel, line: int, end: int) -> bool:
    """Returns whether a line is the value of the label above it, or an item of a list that runs to `end`."""
    above = book.shape[last.end : line].rstrip(" •\n")
    if not above and not last.field:
        return not book.follows_blank(line) or last.key not in ("weapons", "equipment", "abilities")
    has_own_line = book.shape.find("\n", line) < end
    is_item = has_own_line and book.marks.get(line) == "item" and not _is_shouted(book, line)
    return above.endswith((",", "-", "/")) or (is_item and book.shown.bold_end(line) == line)


def _is_shouted(book: RatedText, line: int) -> bool:
    return book.shape[line : book.shape.find("\n", line)].isupper()


def _may_be_wrapped(book: RatedText, last: FieldLabel, line: int) -> bool:
    """Returns whether a line could be the end of the value above it."""
    above = book.shape[last.end : line].rstrip(" •\n")
    is_marked = line in book.marks or book.shape[line] == "•" or book.shown.bold_end(line) > line
    if is_marked or not above or above[-1] in ".!?#±¤":
        return False
    if not book.follows_blank(line):
        return above[-1].isalpha() or last.term in _WORDED
    # Text from a PDF has empty lines inside values.
    return book.ends_in_space(last.end + len(above)) and not _is_shouted(book, line)


def _holds_prose(book: RatedText, last: FieldLabel, end: int) -> bool:
    """Returns whether a paragraph with no label of its own starts between a label and an offset."""
    value = end - len(book.shape[last.end : end].lstrip())
    blocks = (
        block
        for block in book.shown.blocks_in(value, end)
        if block.kind == "paragraph" and block.start > value
    )
    return any(_is_prose(book, block.start, min(block.end, end)) for block in blocks)


def _is_prose(book: RatedText, start: int, end: int) -> bool:
    words = book.shape[start:end]
    if words[0].islower() or ":" in words[:45] or "#" in words[:45] or names_skills(words):
        return False
    if all(map(names_skills, words.split("\n", 2)[:2])):  # a template's skills, one to a line
        return False
    is_sentence = words.endswith(".") and words.count(" ") > 1 and book.follows_blank(start)
    return is_sentence or len(words) > _LONGEST_LIST_LINE


def _goes_on(group: LabelGroup, piece: LabelGroup) -> bool:
    """Returns whether a piece is more of a group, as its title is a weapon's name or no title at all."""
    if piece.opening == "prose":
        return False
    return _is_weapon_of(group, piece) or (piece.opening == "line" and not _clashes(group, piece))


def _clashes(group: LabelGroup, piece: LabelGroup) -> bool:
    """Returns whether no one entry could have the labels of both."""
    if group.subject and piece.subject and group.subject != piece.subject:
        return True
    either = group.terms | piece.terms
    if "all" in either and group.subject == piece.subject:
        return True
    once = _OF_ONE_ENTRY | {"equipment", "move"} | (set() if "weapons" in either else _OF_ONE_ITEM)
    return bool(group.terms & piece.terms & once)


def _is_weapon_of(group: LabelGroup, piece: LabelGroup) -> bool:
    if "weapons" not in group.terms and group.subject != "vehicle":
        return False
    if piece.labels[0].term not in _OF_A_WEAPON or piece.terms & {"model", "availability"}:
        return False
    if piece.terms & {"arc", "fire control"}:
        may_be_next_ship = piece.labels[0].term in SHARED_WITH_WEAPONS
        return not (may_be_next_ship and group.terms & piece.terms & _OF_ONE_ENTRY)
    return "damage" in piece.terms and "cost" not in piece.terms


def _cut_at_repeats(group: LabelGroup) -> Iterator[LabelGroup]:
    """Yields the parts of a group that holds several entries, each from a label that comes again."""
    is_member = group.subject in ("character", "vehicle")
    once = _OF_ONE_ENTRY | ({"cost", "move"} if is_member else _OF_ONE_ITEM)
    part, given = LabelGroup(group.opening), set[str]()
    for at, label in enumerate(group.labels):
        opens_item = is_member and at and _opens_item(group.labels, at)
        opens_table = at and label.is_table_row and not group.labels[at - 1].is_table_row
        leaves_listing = opens_table and not is_member and _is_listing(part)
        if label.term in given or opens_item or leaves_listing:
            yield part
            part, given = LabelGroup("repeat"), set()
        part.add([label])
        if label.term in once and label.words[:1].isupper():
            given.add(label.term)
    yield part


def _is_listing(group: LabelGroup) -> bool:
    return group.subject in ("item", "power") or not group.terms.isdisjoint(("cost", "model"))


def _opens_item(labels: list[FieldLabel], at: int) -> bool:
    """Returns whether a Model after a stat block opens an item that has no title."""
    if labels[at].term != "model":
        return False
    rest = LabelGroup("repeat")
    rest.add(labels[at : at + _MOST_ITEM_LABELS])
    return rest.subject == "item"
