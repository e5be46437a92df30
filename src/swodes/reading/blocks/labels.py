"""Finds the labels in marked text, wherever its lines happen to break."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from swodes.reading.blocks.marked import BONUS, BULLET, CODE, HEADING, INDEX, LEVEL, POINTS, TOTAL
from swodes.reading.blocks.vocabulary import RATINGS, key_of
from swodes.rules.character import STATISTICS


class Label(NamedTuple):
    start: int
    end: int  # where its value starts
    key: str
    words: str


_REACH = 48  # no label is longer
_ANCHOR = re.compile(f"[{LEVEL}{BONUS}{POINTS}{TOTAL}]")
# Matched on reversed text: what parts a label from its value, then the label's last three words.
_BACKWARDS = re.compile(r"[\s:=.?(]*([^\W\d_]+)(?:[\s_-]{1,3}([^\W\d_]+))?(?:[\s_-]{1,3}([^\W\d_]+))?")
_ALL = re.compile(
    r"(?i)\b(?:all\s+(?:other\s+|remaining\s+)?(?:stats|statistics|attributes|skills|others)"
    r"(?:\s*(?:and|&|/)\s*(?:skills|attributes|stats))?|everything\s+else)(?:\s+(?:are|is|at))*[\s:=]*\Z"
)
_CRAFT = re.compile(r"C(?<!\wC)(?:raft|RAFT) ?:")
_NO_COLON = re.compile(
    r"(?i)\b(?:(move|space|atmosphere|force points?|dark side points?|fp|dsp)\s(?=[0-9])"
    r"|(?:this\s+character\s+is\s+)(force.sensitive)\b\.?|(force.sensitive)\?)"
)
_COUNTS = re.compile(r"\b((?:CP|FP|DSP)(?: ?/ ?(?:CP|FP|DSP)){1,2}) ?:?")
_ALONE = re.compile(rf"(?m)^[ {HEADING}{BULLET}]*([A-Za-z][A-Za-z ]{{3,20}})$")
_SECTIONS = ("skills", "force skills", "abilities", "equipment", "weapons", "armour", "sensors", "notes")
_LONGER_LABEL = re.compile(rf"\n[ {BULLET}]*(?:[A-Z][\w/-]* ){{1,3}}\Z")
_AFTER_A_NAME = ("type", "craft", "total", "arc", "fire control")
_LINKS = ("except", "and", "with", "but", "stats", "attributes")
_CODE_NEXT = re.compile(rf"\s*{CODE}")
_RANGE = re.compile(rf"\s*{LEVEL}{INDEX} ?(?:[/–—-]|to)? ?{LEVEL}")


def ratings(text: str) -> Iterator[Label]:
    """The labels that a code follows, in order. They show where the stat blocks are."""
    for anchor in _ANCHOR.finditer(text):
        at = anchor.start()
        before = text[max(0, at - _REACH) : at]
        if anchor[0] == LEVEL and (everything := _ALL.search(before)):
            yield Label(at - len(everything[0]), at, "all", " ".join(everything[0].lower().split()))
        elif (label := _label_before(text, at)) and _is_rating(text, label, anchor[0]):
            yield label


def crafts(text: str) -> Iterator[Label]:
    return (Label(*craft.span(), "craft", "Craft") for craft in _CRAFT.finditer(text))


def is_range(text: str, label: Label) -> bool:
    return bool(_RANGE.match(text, label.end))


def labels(text: str) -> list[Label]:
    """Every label, in order and not overlapping."""
    found = list(ratings(text))
    for colon in re.finditer(":", text):
        label = _label_before(text, colon.end())
        if label and _stands_alone(text, label) and not (_rated(label) and _CODE_NEXT.match(text, label.end)):
            found.append(label)
    for bare in _NO_COLON.finditer(text):
        words = bare[bare.lastindex or 0]
        if not bare[1] or words[0].isupper() or not _word_before(text, bare.start()):
            found.append(Label(*bare.span(), key_of(words), words))
    found += (Label(*counts.span(), "counts", counts[1]) for counts in _COUNTS.finditer(text))
    for line in _ALONE.finditer(text):
        if key_of(line[1]) in _SECTIONS and line[1][0].isupper():
            found.append(Label(line.start(1), line.end(), key_of(line[1]), line[1].strip()))
    kept: list[Label] = []
    for label in sorted(found):
        if not kept or (label.start >= kept[-1].end and label.start > kept[-1].start):
            kept.append(label)
    return kept


def _rated(label: Label) -> bool:
    return label.key in RATINGS or label.key == "total"


def _label_before(text: str, end: int) -> Label | None:
    words = _BACKWARDS.match(text[max(0, end - _REACH) : end][::-1])
    if not words:
        return None
    for count in range(words.lastindex or 0, 0, -1):
        label = text[end - words.end(count) : end - words.start(1)]
        # Only a label's own words run over a line end, and "Special Abilities" is not "Special\n\nAbilities".
        if "\n\n" not in label and (key := key_of(label)):
            bracket = words[0].rfind("(", 0, words.start(1))
            return Label(end - words.end(count), end - bracket - 1, key, " ".join(label.split()))
    return None


def _word_before(text: str, at: int) -> str:
    """The word just before, if only a space parts them."""
    before = text[max(0, at - 16) : at]
    return before.split()[-1] if before[-1:] == " " and before[-2:-1].isalpha() else ""


def _is_rating(text: str, label: Label, sort: str) -> bool:
    if label.key == "total" or sort in (POINTS, TOTAL):
        return label.key == ("points" if sort == POINTS else "total")
    if not _rated(label):
        return False
    word = _word_before(text, label.start)
    if label.key in STATISTICS:
        # "Computer tech 4D" is a skill, and "has Strength 4D" is prose.
        plain = not word or word.lower() in _LINKS or label.words.isupper() or label.key == "dexterity"
        return sort == LEVEL and plain
    colon = ":" in text[label.start : label.end]
    if label.key == "shields" and not colon:  # "starship shields 4D" is a skill
        return sort == BONUS and word in ("", "and")
    if label.words.lower() in ("man", "body", "maneuver") and word:
        return False
    return _stands_alone(text, label) if colon else True


def _stands_alone(text: str, label: Label) -> bool:
    """Not the last word of a sentence, or of a longer label such as "Natural Armor"."""
    if label.key in STATISTICS:
        return False
    if not _word_before(text, label.start):
        return True
    if label.words[0].islower():
        return False
    return label.key in _AFTER_A_NAME or not _LONGER_LABEL.search(
        text[max(0, label.start - _REACH) : label.start]
    )
