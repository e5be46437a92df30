"""Finds the labels of stat blocks, and says which part of a block each opens."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from swodes.entries.excerpt import CODE, LEVEL, Excerpt
from swodes.entries.source import Source
from swodes.rules.character import STATISTICS
from swodes.text.vocabulary import TERMS, key_of, plain_words, term_of

OPENERS = ("type", "craft", "model", "name")
COUNT_KEYS = ("points", "counts", "force points", "dark side points", "force sensitive", "credits")
KIT_KEYS = ("equipment", "weapons", "armour")
SKILL_KEYS = (*STATISTICS, "all", "skills", "force skills")
WEAPON_KEYS = frozenset(("arc", "fire control", "damage", "range", "weapon detail"))
# What only a vehicle has. In a character's block these words are skills or prose.
VEHICLE_KEYS = frozenset(
    ("hull", "maneuverability", "shields", "fire control", "crew skill", "sensors", "sensor", "crew", "arc")
)
_RATED = (*STATISTICS, "foreign", "all", "hull", "maneuverability", "shields", "fire control", "damage")
_SECTIONS = ("skills", "force skills", "abilities", "powers", *KIT_KEYS, "sensors", "notes", "story")
_SAME = (*_RATED, *VEHICLE_KEYS, *_SECTIONS, "skill", "skill bonuses", "scale", "range", "total")
# The lifter's key for each of the vocabulary's keys that has one, and then for each role.
_BY_KEY = {
    **{key: key for key in _SAME},
    **dict.fromkeys(("passive", "scan", "search", "focus"), "sensor"),
    **dict.fromkeys(("cover", "speed", "backup shields", "orneriness"), "detail"),
    **dict.fromkeys(("background", "personality", "objectives", "quote", "connection"), "story"),
    "stun damage": "weapon detail",
}
_BY_ROLE = {"other statistic": "foreign"} | {role: role for role in ("weapon detail", "detail", "notes")}

_REACH = 56  # no label is longer
# Matched on reversed text: what parts a label from its value, then the label's last words.
_BACKWARDS = re.compile(r"[ \t\n:=.?]*[A-Za-z]+(?:[ \t\n_/'’-]{1,6}[A-Za-z]+){0,4}")
_SIGN = re.compile(r":|=(?<=[a-z] =)|\(([^():]{1,120})\):")  # the last as in "Force Powers (those known):"
_BROKEN = re.compile(r"-\n *(?=[a-z])")
_FORCE_LISTS = ("powers", "abilities", "force skills")
_CODE_ALONE = re.compile(rf"[ :]*\n?{CODE}(?! [a-z])")
_CRAFT = re.compile(r"C(?<!\wC)(?:raft|RAFT) ?:")
_SPOILT = re.compile(r"\n([A-Z]{8,10}):? (?=[^\s#±]{1,5} ?\n)")
_NUMBER = re.compile(r"[0-9¤](?<=[a-zA-Z]\s.)")
_BEFORE_A_NUMBER = ("move", "size", "space", "atmosphere", "points", "force points", "dark side points")
_SENSITIVE = re.compile(r"(?i)this\s+character\s+is\s+force.sensitive\b\.?|force.sensitive\?(?!:)")
_COUNTS = re.compile(r"([CFD](?<!\w.)S?P(?: ?/ ?(?:CP|FP|DSP)){1,2}) ?:?")
_ALONE = re.compile(r"\n(?![a-z])[ •]*(?:([A-Z][A-Za-z ]{3,28}?)(?= *\n)|([A-Z ]{4,28}?)(?= [A-Z][a-z]+:))")
_LONGER_LABEL = re.compile(r"\n[ •]*(?:[A-Z][\w/-]* ){1,3}\Z")
_AFTER_A_NAME = ("type", "craft", "total", "arc", "fire control")
_ENDS_A_NAME = ("attack", "attacks", "armor", "armour", "weapon")  # as in "Sonic Attack:"
_LINKS = ("except", "and", "with", "but", "stats", "attributes", "sauf", "außer", "excepto", "salvo")
_CODES_FIRST = re.compile(rf"#(?<!#.)#*+ [A-Z][A-Za-z]{{2,9}}(?:[,;\s]{{1,3}}{LEVEL} \w+){{2,5}}")
_ALL_AFTER = re.compile(
    r"#(?<=[:.,;] #)#*+(?= (?:in|for) (everything(?: else)?|all (?:other )?(?:stats|attributes)))"
)


class Field(NamedTuple):
    """A label and its value. A line with no label has no key; one with an unknown label has "other"."""

    key: str
    label: str
    text: Excerpt
    parts: tuple["Field", ...] = ()  # of an item that a table or a record describes
    at: int = -1  # where it starts in running text
    end: int = -1
    indent: int = 0
    mark: str = ""  # "heading" or "item", if it starts one
    after_blank: bool = False

    @property
    def whole(self) -> Excerpt:
        tripled = self.key == "points" and self.text.codes
        return f"{'Skill Points' if tripled else self.label}: " + self.text if self.label else self.text


class Label(NamedTuple):
    """`end` is where its value starts, or where it ends if the label comes with its `field`."""

    start: int
    end: int
    key: str
    words: str
    field: Field | None = None


@lru_cache(maxsize=4096)
def field_key(label: str) -> str:
    """The part of a stat block that a label, header or record key opens; or an empty string."""
    term = term_of(label) if len(label) < _REACH else None
    if not term or label.lower() == "scales":
        return ""
    own = term.key if term.role in ("count", "identity", "section") else ""
    return _BY_KEY.get(term.key) or _BY_ROLE.get(term.role, own)


def rated_labels(source: Source) -> Iterator[Label]:
    """The labels that show where the stat blocks are: those of the reader's findings, and Craft."""
    shape = source.shape
    for start, _, finding, _ in source.all.codes:
        if finding.kind == "budget" and shape[start] == "¤" and (total := _label_before(source, start)):
            yield from [total] * (total.key == "total")
        elif finding.label and (key := field_key(finding.key)) in _RATED:
            first, last = map(source.offset, finding.label)
            words = " ".join(source.text[first:last].split())
            label = Label(first, start - (shape[start - 1] in "(["), key, words)
            if first < last <= start and _is_rating(shape, label, shape[start]):
                yield label
    yield from (Label(*craft.span(), "craft", "Craft") for craft in _CRAFT.finditer(shape))
    for spoilt in _SPOILT.finditer(shape):  # a statistic whose code is beyond reading
        if key_of(spoilt[1]) in STATISTICS:
            yield Label(spoilt.start(1), spoilt.end(), key_of(spoilt[1]), spoilt[1])
    yield from _labels_after_codes(source)


def within(labels: Sequence[Label], start: int, end: int) -> list[Label]:
    low, high = (bisect_left(labels, at, key=attrgetter("start")) for at in (start, end))
    return [label for label in labels[low:high] if label.end <= end]


def in_order(labels: Iterable[Label]) -> list[Label]:
    """Without those that overlap an earlier one. Of two that start together, the first given stays."""
    kept: list[Label] = []
    for label in sorted(labels, key=attrgetter("start")):
        if not kept or label.start >= kept[-1].end:
            kept.append(label)
        elif label.end > kept[-1].end and label.key == "skills":  # "2D Technical", then "Skills:"
            kept.append(Label(kept[-1].end, label.end, label.key, "Skills"))
    return kept


def all_labels(source: Source, known: Sequence[Label], start: int, end: int) -> list[Label]:
    """Every label in a stretch, in order. `known` are the book's rated labels and those of its tables."""
    shape, found = source.shape, within(known, start, end)
    ends = {shape.find(":", label.start, label.end) + 1 for label in found}
    for sign in _SIGN.finditer(shape, start, end):
        label = None if sign.end() in ends else _label_before(source, sign.start() if sign[1] else sign.end())
        if label and (label.key in _FORCE_LISTS or not sign[1]) and _stands_alone(shape, label):
            found.append(Label(label.start, sign.end(), label.key, label.words))
    for number in _NUMBER.finditer(shape, start, end):
        label = _label_before(source, number.start())
        if label and key_of(label.words) in _BEFORE_A_NUMBER:
            plain = label.words[0].isupper() and label.words.lower() not in ("points", "point")
            found += [label] * (plain or not _word_before(shape, label.start))
    if shape.find("ensitive", start, end) >= 0 or shape.find("ENSITIVE", start, end) >= 0:
        found += (
            Label(*one.span(), "force sensitive", one[0]) for one in _SENSITIVE.finditer(shape, start, end)
        )
    if shape.find("P/", start, end) >= 0 or shape.find("P /", start, end) >= 0:
        found += (Label(*one.span(), "counts", one[1]) for one in _COUNTS.finditer(shape, start, end))
    for line in _ALONE.finditer(shape, max(0, start - 1), end):
        if (key := field_key(line[1] or line[2])) in _SECTIONS:
            first, last = line.span(line.lastindex or 0)
            found.append(Label(first, last, key, source.text[first:last]))
    for first, last in source.bold[bisect_left(source.bold, (start,)) : bisect_left(source.bold, (end,))]:
        key = field_key(words := source.text[first:last].strip())
        if (
            key
            and key not in _RATED
            and shape[first - 1] == "\n"
            and re.match(r" [A-Z0-9]", shape[last : last + 2])
        ):
            found.append(Label(first, last, key, words))  # a bold label needs no colon
    return in_order(label for label in found if label.start >= start)


def _labels_after_codes(source: Source) -> Iterator[Label]:
    """As in "3D Dexterity, 2D Knowledge", unless a label before or a code after shows the usual order."""
    shape = source.shape
    for run in _CODES_FIRST.finditer(shape):
        pairs = list(re.compile(rf"({LEVEL}) (\w+)").finditer(shape, *run.span()))
        before = _label_before(source, run.start())
        usual = (before and before.key in STATISTICS) or _CODE_ALONE.match(shape, run.end())
        if not usual and all(key_of(pair[2]) in STATISTICS for pair in pairs):
            for pair in pairs:
                yield with_field(*pair.span(), Field(key_of(pair[2]), pair[2], source.all.group(pair, 1)))
    for said in _ALL_AFTER.finditer(shape):
        yield with_field(said.start(), said.end(1), Field("all", said[1], source.all.group(said, 0)))


def with_field(start: int, end: int, field: Field) -> Label:
    return Label(start, end, field.key, field.label, field._replace(at=start, end=end))


def _label_before(source: Source, end: int) -> Label | None:
    words = _BACKWARDS.match(source.shape[max(0, end - _REACH) : end][::-1])
    found = words and _label_in(words[0])
    if not found:
        return None
    printed = _BROKEN.sub("", source.text[end - found[0] : end - found[1]])
    return Label(end - found[0], end, found[2], " ".join(printed.split()))


@lru_cache(maxsize=4096)
def _label_in(backwards: str) -> tuple[int, int, str] | None:
    """How far back the longest label starts and ends, and its key."""
    words = list(re.finditer("[A-Za-z]+", backwards))
    for word in reversed(words):
        label = _BROKEN.sub("", backwards[words[0].start() : word.end()][::-1])
        if "\n" in label and (label[0].islower() or "\n\n" in label):
            continue
        # Repairing a spelling is slow, so it is tried on short labels only.
        if (word in words[:2] or plain_words(label).lower() in TERMS) and term_of(label):
            return (word.end(), words[0].start(), key) if (key := field_key(label)) else None
    return None


def _word_before(shape: str, at: int) -> str:
    """The word just before, if only a space parts them."""
    before = shape[max(0, at - 16) : at]
    return before.split()[-1] if before[-1:] == " " and before[-2:-1].isalpha() else ""


def _is_rating(shape: str, label: Label, sign: str) -> bool:
    word, between = _word_before(shape, label.start), shape[label.start + len(label.words) : label.end]
    if label.key == "all":
        return sign == "#"
    if sign == "¤" or any(map(str.isalpha, between)):
        return False
    if label.key in (*STATISTICS, "foreign"):
        # "Computer tech 4D" is a skill, and "has Strength 4D" is prose.
        plain = not word or word.lower() in _LINKS or label.words.isupper() or label.key == "dexterity"
        return sign == "#" and plain
    if ":" in between:
        return _stands_alone(shape, label)
    if label.key == "shields":  # "starship shields 4D" is a skill
        return sign == "±" and word in ("", "and")
    return not (word and label.words.lower() in ("man", "body", "maneuver", "handling"))


def _stands_alone(shape: str, label: Label) -> bool:
    """Whether it is not the last word of a sentence, or of a longer label such as "Natural Armor"."""
    if label.key in (*STATISTICS, "all", "foreign"):
        return False
    if not _word_before(shape, label.start):
        return True
    term = term_of(label.words)
    if label.words[0].islower() or label.words.lower() in _ENDS_A_NAME or (term and term.everyday):
        return False
    longer = _LONGER_LABEL.search(shape[max(0, label.start - _REACH) : label.start])
    boxed = longer and longer[0].isupper() and field_key(longer[0]) in _SECTIONS  # "EQUIPMENT Credits:"
    return label.key in _AFTER_A_NAME or not longer or bool(boxed)
