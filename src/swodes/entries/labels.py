"""Finds the labels in marked text, wherever its lines happen to break."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from swodes.entries.marked import BONUS, BULLET, CODE, HEADING, INDEX, LEVEL, POINTS, TOTAL
from swodes.entries.vocabulary import RATINGS, key_of
from swodes.rules.character import STATISTICS


class Label(NamedTuple):
    start: int
    end: int  # where its value starts
    key: str
    words: str


_REACH = 48  # no label is longer
# Matched on reversed text: what parts a label from its value, then the label's last three words.
_WORD = "[A-Za-zÀ-ÿ]+"
_BACKWARDS = re.compile(
    rf"(?: [-–—])?[ \t\n:=.?(]*({_WORD})(?:[ \t\n_/-]{{1,3}}({_WORD}))?(?:[ \t\n_-]{{1,3}}({_WORD}))?"
)
_ALL = re.compile(
    r"(?i)\b(?:all\s+(?:other\s+|remaining\s+)?(?:stats|statistics|attributes|skills|others)"
    r"(?:\s*(?:and|&|/)\s*(?:skills|attributes|stats))?|everything(?:\s+else)?)(?:\s+(?:are|is|at))*[\s:=]*\Z"
)
_CRAFT = re.compile(r"C(?<!\wC)(?:raft|RAFT) ?:")
_SPOILT = re.compile(rf"\n({'|'.join(STATISTICS).upper()}):? (?=[^\s{LEVEL}{BONUS}]{{1,5}} ?\n)")
# These two are tried only at a few places, as searching a whole book for them is slow.
_BEFORE_A_NUMBER = re.compile(r"(?i)\b(move|space|atmosphere|(?:force|dark side) points?|fps?|dsps?)\s\Z")
_SENSITIVE = re.compile(r"(?i)this\s+character\s+is\s+(force.sensitive)\b\.?|(force.sensitive)\?(?!:)")
_NUMBER = re.compile(r"[0-9](?<=[eEsStTpP]\s.)")
_COUNTS = re.compile(r"([CFD](?<!\w.)S?P(?: ?/ ?(?:CP|FP|DSP)){1,2}) ?:?")
_ALONE = re.compile(rf"\n(?![a-z])[ {HEADING}{BULLET}]*([A-Z](?=[A-Za-z ]{{3,20}}\n).*)")
_SECTIONS = ("skills", "force skills", "abilities", "equipment", "weapons", "armour", "sensors", "notes")
_LONGER_LABEL = re.compile(rf"\n[ {BULLET}]*(?:[A-Z][\w/-]* ){{1,3}}\Z")
_AFTER_A_NAME = ("type", "craft", "total", "arc", "fire control")
_ENDS_A_NAME = ("attack", "attacks", "armor", "armour", "weapon")  # as in "Sonic Attack:"
_LINKS = ("except", "and", "with", "but", "stats", "attributes")
_CODE_NEXT = re.compile(rf"\s*{CODE}")
_RANGE = re.compile(rf"\s*{LEVEL}{INDEX} ?(?:[/–—-]|to)? ?{LEVEL}")


def _ratings(text: str) -> Iterator[Label]:
    """The labels that a code follows."""
    for sort in (LEVEL, BONUS, POINTS, TOTAL):
        for anchor in re.finditer(sort, text):
            at = anchor.start()
            if (label := _label_before(text, at)) and _is_rating(text, label, sort):
                yield label
            elif sort == LEVEL and (everything := _all_before(text, at)):
                yield Label(everything.start(), at, "all", " ".join(everything[0].lower().split()))


def _all_before(text: str, at: int) -> re.Match[str] | None:
    before = text[max(0, at - _REACH) : at].lower()
    return _ALL.search(text, max(0, at - _REACH), at) if "all" in before or "everyth" in before else None


def _codeless(text: str) -> Iterator[Label]:
    """Craft, and a statistic whose code is beyond reading."""
    yield from (Label(*craft.span(), "craft", "Craft") for craft in _CRAFT.finditer(text))
    for found in _SPOILT.finditer(f"\n{text}"):
        yield Label(found.start(), found.end() - 1, found[1].lower(), found[1])


def is_range(text: str, label: Label) -> bool:
    return bool(_RANGE.match(text, label.end))


def landmarks(text: str) -> list[Label]:
    """The labels that show where the stat blocks are, in order."""
    return sorted((*_ratings(text), *_codeless(text)))


def within(marks: list[Label], start: int, end: int) -> list[Label]:
    """A book's landmarks, as they stand in a stretch of it."""
    inside = marks[bisect_left(marks, (start,)) : bisect_left(marks, (end,))]
    return [Label(at - start, to - start, key, words) for at, to, key, words in inside if to <= end]


def labels(text: str, marks: list[Label]) -> list[Label]:
    """Every label, in order and not overlapping. `marks` are the text's landmarks."""
    found = list(marks)
    known = {text.find(":", mark.start, mark.end) for mark in marks}
    for colon in re.finditer(":", text):
        if colon.start() in known:
            continue
        label = _label_before(text, colon.end())
        if label and _stands_alone(text, label) and not (_rated(label) and _CODE_NEXT.match(text, label.end)):
            found.append(label)
    for number in _NUMBER.finditer(text):
        bare = _BEFORE_A_NUMBER.search(text, max(0, number.start() - 18), number.start())
        if bare and (bare[1][0].isupper() or not _word_before(text, bare.start())):
            found.append(Label(*bare.span(), key_of(bare[1]), bare[1]))
    if "ensitive" in text or "ENSITIVE" in text:
        found += (
            Label(*said.span(), "force sensitive", said[1] or said[2]) for said in _SENSITIVE.finditer(text)
        )
    if "P/" in text or "P /" in text:
        found += (Label(*counts.span(), "counts", counts[1]) for counts in _COUNTS.finditer(text))
    for line in _ALONE.finditer(text):
        if key_of(line[1]) in _SECTIONS:
            found.append(Label(line.start(1), line.end(), key_of(line[1]), line[1].strip()))
    kept: list[Label] = []
    for label in sorted(found):
        if not kept or (label.start >= kept[-1].end and label.start > kept[-1].start):
            kept.append(label)
    return kept


def _rated(label: Label) -> bool:
    return label.key in RATINGS or label.key == "total"


def _label_before(text: str, end: int) -> Label | None:
    words = _BACKWARDS.match(text[end - _REACH if end > _REACH else 0 : end][::-1])
    found = words and _label_in(words[0])
    return Label(end - found[0], end - found[1], found[2], found[3]) if found else None


@lru_cache(maxsize=4096)
def _label_in(backwards: str) -> tuple[int, int, str, str] | None:
    """How far back the longest label starts and its value starts; then its key and its words."""
    words = _BACKWARDS.match(backwards)
    if not words:
        return None
    for count in range(words.lastindex or 0, 0, -1):
        label = backwards[words.start(1) : words.end(count)][::-1]
        if "\n\n" not in label and (key := key_of(label)):
            return words.end(count), backwards.rfind("(", 0, words.start(1)) + 1, key, " ".join(label.split())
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
    if label.words[0].islower() or label.words.lower() in _ENDS_A_NAME:
        return False
    return label.key in _AFTER_A_NAME or not _LONGER_LABEL.search(
        text[max(0, label.start - _REACH) : label.start]
    )
