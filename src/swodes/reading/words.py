"""The tokens on both sides of a code, and the label among them that the code follows."""

import re
from bisect import bisect_right
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from swodes.text.labels import label_ending
from swodes.text.shown import ShownText
from swodes.text.structure import Span
from swodes.text.tokens import Run
from swodes.text.vocabulary import LONGEST_LABEL, Term, may_end_label, term_ending, term_of


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


REACH = 130  # characters before a code
_LONGEST_LEADER = 400

# What may stand between a label and its number without parting them: a record's quotes, or stray marks.
PADDING = r"[\s*_'\"`]"

# A line that ends in a long word, over one that opens with a capital, probably ends its sentence.
_LINE_STOPS = re.compile(r"\n(?<=[a-z]{4}\n)(?<!(?:heir|with|from)\n)\s*[A-Z•]")
_CARRIES_ON = re.compile(r"\s{1,20}[a-z]")

_BEFORE_A_CODE = frozenset(":=(|-,…\n")
_ABBREVIATED = ("statistic", "damage", "skill", "general")
# Words that may stand between a label and its code: "a dodge skill of only 4D".
_LINKS = word_set(
    """of is are at was be becomes remains equals only just now still currently typically usually normally
    about around approximately roughly effectively effective an a rated rating ratings code codes die
    dice score value level total roll rolls check each his her its their de von 's"""
) | {"\n"}
_OPENS_OWN_LINE = ("roll", "check", "total")
LEVEL_ROLES = frozenset(
    ("statistic", "other statistic", "all", "skill", "general", "damage", "body", "weapon")
)
CODE_ROLES = LEVEL_ROLES | {"device", "armour", "either", "budget"}

# How a label is joined to its code: by a colon, by nothing, by "of" or "is", or across a comma or aside.
Tie = Literal["colon", "tight", "linked", "loose"]


class CodeLabel(NamedTuple):
    """A label that stands before a code."""

    term: Term
    tie: Tie
    first: int  # its place among the tokens before the code
    last: int
    opens_item: bool  # no word comes before it in its line or list item
    span: Span


class Words(NamedTuple):
    """The tokens on both sides of a code."""

    before: list[str]
    after: list[str]  # up to the next field, where one follows
    run: Run  # the tokens of `before`, with their offsets
    ends_field: bool  # nothing after it belongs to its sentence

    @property
    def opens_line(self) -> bool:
        return not self.before or self.before[-1] == "\n"

    @property
    def line(self) -> list[str]:
        """The tokens before it on its own line, or on the line above if it opens a line."""
        return last_part(self.before[:-1] if self.opens_line else self.before, ("\n",))

    @property
    def item(self) -> list[str]:
        """The tokens of its list item: "blaster : carbine" in "dodge 4D, blaster: carbine 6D"."""
        return last_part(self.line, ",;•.")

    @property
    def previous(self) -> str:
        """The token before it, across a line break."""
        last = self.before[-1] if self.before else ""
        return last if last != "\n" else "".join(self.before[-2:-1]).strip()

    @property
    def following(self) -> str:
        """The token after it, across a line break."""
        first = self.after[0] if self.after else ""
        return first if first != "\n" else "".join(self.after[1:2]).strip()

    @property
    def ends_line(self) -> bool:
        return not self.after or self.after[0] == "\n"

    @property
    def ends_item(self) -> bool:
        return self.ends_field or self.following in (",", ";", ".", ")")

    @property
    def is_alone(self) -> bool:
        """Whether no token at all stands beside it, as in a cell."""
        return not self.before and not self.after

    @property
    def heads_numbers(self) -> bool:
        """Whether it has a line to itself, with no colon above it and a number below it."""
        return self.opens_line and self.ends_line and self.following == "#" and self.previous != ":"


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Returns a pattern that is compiled on first use, since most texts meet only a few."""
    return re.compile(source)


def phrase(words: Sequence[str]) -> str:
    """Returns the tokens as one line, with single spaces."""
    return " ".join([word for word in words if word != "\n"])


def last_part(words: list[str], separators: Container[str]) -> list[str]:
    """Returns the tokens after the last separator."""
    at = len(words)
    for word in reversed(words):
        if word in separators:
            break
        at -= 1
    return words[at:]


def words_around(
    shown: ShownText, start: int, end: int, bounds: Span | None = None, reach: int = REACH
) -> Words:
    """Returns the tokens on both sides of two offsets, within the bounds."""
    text = shown.printed
    floor, ceiling = bounds or (0, len(text))
    left = start
    if text.count(".", max(floor, start - 7), start) > 2:  # a row of dots, of any length, leads from a label
        left = max(floor, start - _LONGEST_LEADER)
        left += len(text[left:start].rstrip(". "))
    ceiling = min(end + reach // 2 + 25, ceiling)
    stop = _LINE_STOPS.search(text, end, ceiling)
    after = shown.tokens.words(end, stop.start() + 1 if stop else ceiling)
    ends_field = not after or (after[0] == "\n" and not _CARRIES_ON.match(text, end))
    before = shown.tokens.run(max(floor, left - reach), start)
    return Words(before.words, _own_words(after, ends_field), before, ends_field)


def _own_words(after: list[str], ends_field: bool) -> list[str]:
    """Returns the tokens after a code, less those of the next field."""
    if ends_field and "".join(after[:3]).lstrip("\n")[:1] != "#":  # numbers below it may be its column
        return after[:1]
    if ":" in after and "\n" in (ahead := after[: after.index(":")]):
        field = last_part(ahead, ("\n",))
        if len(field) < 5 and "#" not in field and "." not in field:
            return ahead[: len(ahead) - len(field)]
    return after


def term_before(words: Sequence[str], end: int) -> tuple[Term, int] | None:
    """Returns the longest label of a code that ends at this token, and the token at which it starts."""
    if not end or not may_end_label(words[end - 1]):
        return None
    found = _term_in(tuple(words[max(0, end - LONGEST_LABEL - 1) : end]))
    return found and (found[0], end - found[1])


@lru_cache(maxsize=16384)
def _term_in(words: tuple[str, ...]) -> tuple[Term, int] | None:
    places: list[int] = []
    for at in range(len(words) - 1, -1, -1):
        if words[at].isalpha():
            places.append(at)
        elif not places or words[at] not in ("/", "\n"):
            break
    found = term_ending([words[at] for at in reversed(places)])
    return (found[0], len(words) - places[found[1] - 1]) if found and found[0].role in CODE_ROLES else None


def terms_in(words: Sequence[str]) -> list[Term]:
    """Returns every label of a code among some tokens, from left to right."""
    terms, end = [], len(words)
    while end:
        term, end = term_before(words, end) or (None, end - 1)
        if term:
            terms.append(term)
    return terms[::-1]


def code_label(text: str, before: Run) -> CodeLabel | None:
    """Returns the label that a code follows, directly or across links such as "of"."""
    words = before.words
    end, tie = _end_of_words(words)
    general = None
    while end and _is_in_phrase(words, end, tie):
        label = _label_at(text, before, end, tie)
        if _is_plain_word(words, label) if label else words[end - 1] not in _LINKS:
            break
        if label and (label.term.role != "general" or label.term.key == "maximum"):
            return label
        general = general or label  # in "dodge skill of 4D", dodge says more
        tie = _tie_across(words[end - 1], tie)
        end -= 1
    return general


def _end_of_words(words: list[str]) -> tuple[int, Tie]:
    """Returns where the words before a code end, without marks or an aside, and how they are tied to it."""
    end = len(words)
    while end and (words[end - 1] in _BEFORE_A_CODE or _ends_abbreviation(words, end)):
        end -= 1
    gap = words[end:]
    has_aside = words[end - 1 : end] == [")"] and "(" in words[:end]
    if has_aside:
        end -= len(last_part(words[:end], ("(",))) + 1
    if not {":", "="}.isdisjoint(gap):
        return end, "colon"
    return end, "loose" if has_aside or "," in gap else "tight"


def _is_in_phrase(words: list[str], end: int, tie: Tie) -> bool:
    word = words[end - 1]
    if word == "\n":
        return not (tie == "linked" and words[end] in _OPENS_OWN_LINE)
    return word.isalpha() or word == "'s"


def _tie_across(word: str, tie: Tie) -> Tie:
    return "linked" if tie == "tight" and word != "\n" else tie


def _label_at(text: str, before: Run, end: int, tie: Tie) -> CodeLabel | None:
    """Returns the label of a code whose last token is the one before `end`."""
    words = before.words
    found = may_end_label(words[end - 1]) and label_ending(text, before.ends[end - 1], before.starts[0])
    if not found or found[0].role not in CODE_ROLES:
        return None
    first = bisect_right(before.ends, found[1])
    opens_item = not first or not words[first - 1].isalpha()
    is_link = words[end - 1] in _LINKS and first == end - 1
    if is_link and not (words[first] == "value" and opens_item):  # value is a skill too
        return None
    return CodeLabel(found[0], tie, first, end - 1, opens_item, (found[1], before.ends[end - 1]))


def _is_plain_word(words: list[str], label: CodeLabel) -> bool:
    """Returns whether a label that is an everyday word too is used as one."""
    is_marked = label.opens_item or label.tie == "colon" or words[label.last + 1 : label.last + 2] == ["of"]
    return label.term.everyday and not is_marked


def _ends_abbreviation(before: list[str], end: int) -> bool:
    if before[end - 1] != "." or end < 2 or len(before[end - 2]) > 4:
        return False
    term = term_of(before[end - 2])
    return bool(term and term.role in _ABBREVIATED and len(term.key) > 5 and not term.everyday)


def opens_field(after: list[str]) -> bool:
    """Returns whether these tokens start with a label that has a value of its own, as in "Hull: 4D"."""
    for end in range(1, min(len(after), LONGEST_LABEL)):
        if after[end] in (":", "#"):
            term = term_of(phrase(after[:end]))
            return bool(term and (after[end] == ":" or term.role in ("statistic", "skill", "body", "count")))
        if not after[end].isalpha():
            break
    return False
