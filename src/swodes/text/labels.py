"""Finds labels, such as `Hull:` and the `dodge` of `dodge 4D`. A value ends where the next label starts."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from swodes.text.structure import Span
from swodes.text.vocabulary import (
    LONGEST_LABEL,
    TERMS,
    Term,
    fold,
    may_end_label,
    may_start_label,
    plain_words,
    term_of,
)

# What shows that some words are a label: a colon (or an equals sign, or a dash after a line's first words),
# a dice code or a number straight after them, bold type at the start of a line, or a line to themselves.
Sign = Literal["colon", "code", "number", "bold", "alone"]

_LONGEST = 64  # characters
_LONGEST_ASIDE = 120
_LONGEST_LEADER = 400
# This is matched on reversed text, so that it need not be tried from every earlier character.
_LAST_WORDS = re.compile(
    rf"[^\W\d_]++(?:(?:[ \t\n_/'’-]|(?<=/)\.){{1,6}}+[^\W\d_]++){{0,{LONGEST_LABEL - 1}}}"
)
_WORD = re.compile(r"[^\W\d_]+?(?:(?<=[a-z]{2})(?=[A-Z][a-z])|(?![^\W\d_]))")  # fireControl is two
_COLON = re.compile(r"[:=—–](?:(?<=:)(?!//)|(?<==)|(?<= .)(?= ))")
# It is a number that may follow a word, and so not one after a colon, a comma or another number.
_NUMBER = re.compile(r"[0-9](?<![0-9/,].)(?<![0-9][-+.D].)(?<![:,;/)0-9][ \n].)[0-9]*+( ?[DdW](?![a-z]))?")
_ALONE = re.compile(r"\n(?:[-•*#=]+ ?)?([A-Z][A-Za-z ]{3,28}+)=*+(?=\n)")
_OWN_LABEL = re.compile(r"[^\W\d_](?:[^:.,;\n\t0-9]|[0-9](?![0-9]* ?[Dd]\b)){0,45}")
_LINE_OPENING = re.compile(r"(?:[-•*+–>#=|\t ]|[0-9]{1,2}[.)] )*+")
_VALUE_GAP = re.compile(r"[ \t]*+")
_OPEN_VALUE = re.compile(r":[ \t\n]?([^:,;\n]*)\Z")
_HAS_WORDS_FOR_VALUE = ("identity", "detail", "weapon detail", "count")


class Label(NamedTuple):
    """A label, by its offsets in the shown text."""

    start: int
    end: int  # of its words
    value_start: int  # after any aside in brackets, its colon and a space
    words: str  # on one line
    term: Term | None  # None if the vocabulary lacks it
    sign: Sign
    line_start: int  # of the first word on its line, after any bullet
    follows_word: bool  # only a space parts it from a word, as in "Natural Armor:" or "has Strength 4D"

    @property
    def key(self) -> str:
        return self.term.key if self.term else ""

    @property
    def opens_line(self) -> bool:
        return self.start == self.line_start


def label_ending(text: str, end: int, floor: int = 0) -> tuple[Term, int] | None:
    """Returns the meaning and the start of the known label whose last letter is just before `end`.

    It is the longest that fits, unless its first words belong to the field before, as `Starfighter` does in
    `Scale: Starfighter Shields: 2D`.
    """
    found = _labels_ending(text, end, floor)
    longest = found[0] if found else None
    for shorter in found[1:]:
        if longest and _belongs_before(text, longest, shorter, end):
            longest = shorter
    return longest


def label_before(text: str, offset: int, floor: int = 0) -> Label | None:
    """Returns the known label that a value at this offset follows, with or without a colon."""
    lead = text[max(floor, offset - _LONGEST) : offset].rstrip(" \t\n")
    if lead.endswith((":", "=")):
        label = _before_colon(text, max(floor, offset - _LONGEST) + len(lead) - 1, floor)
        return label if label and label.term else None
    number = _NUMBER.match(text, offset)
    return _before_value(text, offset, floor, "code" if number and number[1] else "number")


def find_labels(text: str, bold: Sequence[Span], start: int, end: int) -> list[Label]:
    """Returns every label between two offsets, in order and without overlaps.

    A label that the vocabulary lacks must open its line and have a colon.
    """
    colons = (
        _whole_line_label(text, colon.start(), start) or _before_colon(text, colon.start(), start)
        for colon in _COLON.finditer(text, start, end)
    )
    values = (
        _before_value(text, number.start(), start, "code" if number[1] else "number")
        for number in _NUMBER.finditer(text, start, end)
    )
    found = (*colons, *values, *_bold_labels(text, bold, start, end), *_lone_labels(text, start, end))
    labels: list[Label] = []
    for label in sorted(filter(None, found), key=lambda label: (label.start, -label.end)):
        if not labels or label.start >= labels[-1].value_start:
            labels.append(label)
    return labels


def _labels_ending(text: str, end: int, floor: int) -> list[tuple[Term, int]]:
    words = _LAST_WORDS.match(text[max(floor, end - _LONGEST) : end][::-1])
    if not words:
        return []
    # The first letter may be the end of a code, as in "4DKNOWLEDGE" and "4D Hull".
    follows_dice = words[0][-1] == "D" and words.string[words.end() : words.end() + 1].isdigit()
    terms = _terms_ending(words[0][:-1] if follows_dice else words[0])
    return [(term, end - length) for term, length in terms]


@lru_cache(maxsize=16384)
def _terms_ending(reversed_words: str) -> tuple[tuple[Term, int], ...]:
    """Returns the meaning and length of each label that the words end with, the longest first."""
    phrase = reversed_words[::-1]
    words = list(_WORD.finditer(phrase))
    is_hyphenated = "-" in phrase  # then its words may be the halves of one
    if not words or (not is_hyphenated and not may_end_label(fold(words[-1][0]))):
        return ()
    names = (phrase[word.start() :] for word in words if is_hyphenated or may_start_label(fold(word[0])))
    return tuple((term, len(name)) for name in names if (term := term_of(name)))


def _belongs_before(text: str, long: tuple[Term, int], short: tuple[Term, int], end: int) -> bool:
    """Returns whether the words that a long label adds to a short one are the end of something else."""
    (longer, start), (shorter, split) = long, short
    has_colon, is_broken = text.startswith((":", " :"), end), text[split - 1] in "\n\t"
    has_capital = text[split].isupper()
    if longer.role in ("device", "count") or has_colon + is_broken + has_capital < 2:
        return False
    turns_into_skill = longer.role == "skill" and shorter.role != "skill"
    if has_colon and is_broken and has_capital and (turns_into_skill or text[start].islower()):
        return True
    if text[start - 1] == "\n" and not (is_broken or turns_into_skill):  # it has the line's start to itself
        return False
    return _ends_value(text, start, turns_into_skill, is_field=has_colon and has_capital)


def _ends_value(text: str, start: int, turns_into_skill: bool, *, is_field: bool) -> bool:
    """Returns whether the words at `start` are needed as the value of the field that they stand in."""
    field, is_whole_value = _open_field(text, start)
    if not field:
        return False
    if field.key == "scale" or field.role == "identity":
        return is_whole_value or turns_into_skill
    return is_field and is_whole_value and (field.role in _HAS_WORDS_FOR_VALUE or field.key == "skill")


def _open_field(text: str, offset: int) -> tuple[Term | None, bool]:
    """Returns the label of the field that is open at this offset, and whether its value starts there."""
    value = _OPEN_VALUE.search(text, max(0, offset - _LONGEST), offset)
    fields = _labels_ending(text, value.start() - text.endswith(" ", 0, value.start()), 0) if value else []
    return (fields[0][0], not value[1]) if value and fields else (None, False)


def _label(text: str, span: Span, value_start: int, term: Term | None, sign: Sign) -> Label:
    start, end = span
    return Label(
        start=start,
        end=end,
        value_start=value_start,
        words=" ".join(text[start:end].split()),
        term=term,
        sign=sign,
        line_start=_line_start(text, start),
        follows_word=start > 1 and text[start - 1] == " " and text[start - 2].isalpha(),
    )


def _skip(pattern: re.Pattern[str], text: str, offset: int) -> int:
    found = pattern.match(text, offset)
    return found.end() if found else offset


def _line_start(text: str, offset: int) -> int:
    floor = max(0, offset - _LONGEST_LEADER)
    return min(offset, _skip(_LINE_OPENING, text, text.rfind("\n", floor, offset) + 1 or floor))


def _whole_line_label(text: str, colon: int, floor: int) -> Label | None:
    """Returns the label if it is all of its line up to a colon, as most are. This is only a short cut."""
    start = text.rfind("\n", max(floor, colon - _LONGEST), colon) + 1
    if not start or not text.startswith(": ", colon) or not (term := _whole_term(text[start:colon])):
        return None
    above = text[max(0, start - _LONGEST) : start].split() if text[start - 2].isalpha() else ()
    if above and _may_lead_into(above[-1], text[start:colon]):
        return None
    return Label(start, colon, colon + 2, text[start:colon], term, "colon", start, False)


@lru_cache(maxsize=4096)
def _whole_term(words: str) -> Term | None:
    return TERMS.get(words.lower()) if words.replace(" ", "").isalpha() else None


@lru_cache(maxsize=4096)
def _may_lead_into(word: str, label: str) -> bool:
    """Returns whether a longer label may have this word, from the line above, just before these."""
    return f"{fold(plain_words(word)).rpartition(' ')[2]} {label.lower()}" in _label_endings()


@cache
def _label_endings() -> frozenset[str]:
    spellings = [spelling.split() for spelling in TERMS]
    return frozenset(" ".join(words[at:]) for words in spellings for at in range(len(words) - 1))


def _before_colon(text: str, colon: int, floor: int) -> Label | None:
    end = colon - text.endswith((" ", "?", "."), 0, colon)
    value_start, words_end = _skip(_VALUE_GAP, text, colon + 1), end
    if text.endswith(")", 0, end) and (aside := text.rfind("(", max(floor, end - _LONGEST_ASIDE), end)) > 0:
        words_end = aside - (text[aside - 1] == " ")
    if found := label_ending(text, words_end, floor):
        label = _label(text, (found[1], words_end), value_start, found[0], "colon")
        return label if text[colon] in ":=" or label.opens_line else None
    start = max(floor, _line_start(text, end))
    is_own = text[colon] == ":" and _OWN_LABEL.fullmatch(text, start, end)
    if is_own and text.count("(", start, end) == text.count(")", start, end):
        return _label(text, (start, end), value_start, None, "colon")
    return None


def _before_value(text: str, number: int, floor: int, sign: Sign) -> Label | None:
    floor = max(floor, number - _LONGEST_LEADER)
    value_start = number - text.endswith(("+", "-", "−", "–"), floor, number)
    value_start -= text.endswith(("(", "["), floor, value_start)
    lead = text[floor:value_start].rstrip(" \t\n")
    if lead.endswith(("..", ". .", "…", "__")):  # a row of dots leads from the label
        lead = lead.rstrip(" .…_")
    end = floor + len(lead)
    found = label_ending(text, end, floor) if lead[-1:].isalpha() else None
    return _label(text, (found[1], end), value_start, found[0], sign) if found else None


def _bold_labels(text: str, bold: Sequence[Span], start: int, end: int) -> Iterator[Label]:
    for first, last in bold[bisect_left(bold, (start,)) : bisect_left(bold, (end,))]:
        words = text[first : min(last, first + _LONGEST)].rstrip(" .")
        if (
            last <= end
            and ":" not in words
            and (term := term_of(words))
            and _line_start(text, first) == first
        ):
            yield _label(text, (first, first + len(words)), _skip(_VALUE_GAP, text, last), term, "bold")


def _lone_labels(text: str, start: int, end: int) -> Iterator[Label]:
    opening = "\n" if not start or text[start - 1] == "\n" else " "
    for line in _ALONE.finditer(f"{opening}{text[start:end]}\n"):
        if term := term_of(words := line[1].rstrip()):
            first = start - 1 + line.start(1)
            yield _label(text, (first, first + len(words)), start - 1 + line.end(), term, "alone")
