"""The words around a code as tokens, free of markup and PDF damage, and the labels among them.

Tokens are folded words, marks of punctuation, a line break, and `#` for any number or dice code. A code and
the number that it becomes look alike, so converted text reads the same the second time.
"""

import re
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from swodes.text.structure import Span
from swodes.text.vocabulary import LONGEST_LABEL, Term, fold, may_end_label, term_ending, term_of


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


REACH = 130  # characters before a code
_LONGEST_LEADER = 400

SPACE = r"(?:[^\S\n-\r]|&nbsp;|&[#]160;)"
# What may stand between a label and its number without parting them.
PADDING = r"(?:[\s*_'\"`\xad]|&nbsp;|&[#]160;|</?[A-Za-z][^<>]{0,60}>|\[/?[biu]\])"

_WORD_BREAK = r"\xad\s*|&shy;|-[ \r]*\n\s*(?=[a-zA-Z])"
_TOKEN = re.compile(
    rf"""[ *_]*+([x×]\ ?[2-4](?![0-9,]|\ ?[Dd]\b)
    | [^\W\d_]+(?:(?:{_WORD_BREAK}|[-‑])[^\W\d_]+)*(?:['’]s\b|(?<=s)['’](?=\ ))?
    | (?:[-+−–]\ ?)?[0-9]+(?:[.,][0-9]+)?(?:\ ?[DdW]6?(?![a-z])(?:\ ?\+\ ?[0-9](?![0-9Dd]))?)?
      (?:\ \[[-+−–]?\w[\w+]{{0,6}}\])?
    | [\r\n]\s* | \.(?:\ ?\.)+ | </?[A-Za-z][^<>]{{0,80}}> | &\#?\w{{2,6}}; | \[\[ | \]\]
    | \[/?(?:[biu]|size|color)(?:=[^\]]{{1,20}})?\] | [-,.;:()\[\]/=|!?•+%×—–−…·])""",
    re.VERBOSE,
)
_BREAK_TAG = re.compile(r"(?i)</?(?:br|p|li|div|tr|h[1-6])\b")
_MARKS = {"×": "x", "—": "-", "–": "-", "−": "-", "·": "…", "[": "(", "]": ")", "!": ".", "?": "."}
# A line that ends in a long word, over one that opens with a capital, probably ends its sentence.
_LINE_STOPS = re.compile(r"[\r\n](?<=[a-z]{4}[\r\n])(?<!(?:heir|with|from)[\r\n])\s*[A-Z•]")
_CARRIES_ON = re.compile(r"\s{1,20}[a-z]")

_BEFORE_A_CODE = frozenset(":=(|-,…\n")
_ABBREVIATED = ("statistic", "damage", "skill", "general")
# Words that may stand between a label and its code: "a dodge skill of only 4D".
_LINKS = word_set(
    """of is are at was be becomes remains equals only just now still currently typically usually normally
    about around approximately roughly effectively effective an a rated rating ratings code codes die
    dice score value level total roll rolls check each his her its their de von"""
)
LEVEL_ROLES = frozenset(
    ("statistic", "other statistic", "all", "skill", "general", "damage", "body", "weapon")
)
CODE_ROLES = LEVEL_ROLES | {"device", "armour", "either", "budget"}

# How a label is joined to its code: by a colon, by nothing, by "of" or "is", or across a comma or aside.
Tie = Literal["colon", "tight", "linked", "loose"]


class Label(NamedTuple):
    """A label that stands before a code."""

    term: Term
    tie: Tie
    first: int  # its place among the tokens
    last: int
    opens_item: bool  # no word comes before it in its line or list item


class Words(NamedTuple):
    """The tokens on both sides of a code."""

    before: list[str]
    after: list[str]  # up to the next field, where one follows
    window: Span  # of the text before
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
        """Those of its list item: "blaster : carbine" in "dodge 4D, blaster: carbine 6D"."""
        return last_part(self.line, ",;•.")

    @property
    def previous(self) -> str:
        return next((token for token in self.before[:-3:-1] if token != "\n"), "")

    @property
    def following(self) -> str:
        return next((token for token in self.after[:2] if token != "\n"), "")

    @property
    def ends_line(self) -> bool:
        return not self.after or self.after[0] == "\n"

    @property
    def ends_item(self) -> bool:
        return self.ends_field or self.following in (",", ";", ".", ")")


@cache
def pattern(source: str) -> re.Pattern[str]:
    """A pattern that is compiled on first use, since most texts meet only a few."""
    return re.compile(source)


def tokens(text: str, start: int = 0, end: int | None = None) -> list[str]:
    found = _TOKEN.findall(text, start, len(text) if end is None else end)
    return list(chain.from_iterable(map(_normal, found)))


def phrase(words: Sequence[str]) -> str:
    """Tokens as one line, with single spaces."""
    return " ".join([word for word in words if word != "\n"])


def last_part(words: list[str], separators: Container[str]) -> list[str]:
    """The tokens after the last separator."""
    for at in range(len(words), 0, -1):
        if words[at - 1] in separators:
            return words[at:]
    return words


@lru_cache(maxsize=32768)
def _normal(raw: str) -> tuple[str, ...]:
    if raw[0] in "x×" and raw[-1].isdigit():
        return ("twice",)
    if raw[0].isalpha():
        return _words(raw)
    if raw[0] in "\r\n" or _BREAK_TAG.match(raw):
        return ("\n",)
    if len(raw) == 1 and not raw.isdigit():
        return (_MARKS.get(raw, raw),)
    return ("…",) if raw[0] == "." else () if raw[0] in "<&[]" else ("#",)


def _words(raw: str) -> tuple[str, ...]:
    if raw.isalpha() and raw[1:].islower():
        return (fold(raw),)
    word = pattern(r"['’]s?\Z").sub("", raw)
    owner = ("'s",) if word != raw else ()
    parts = fold(pattern(r"(?<=[a-z]{2})(?=[A-Z])").sub("-", pattern(_WORD_BREAK).sub("", word)))
    whole = parts.replace("-", "")
    return (*([whole] if whole != parts and term_of(whole) else re.split("[-‐‑]", parts)), *owner)


def words_around(text: str, start: int, end: int, bounds: Span | None = None, reach: int = REACH) -> Words:
    """The tokens on both sides of `text[start:end]`, within the bounds."""
    floor, ceiling = bounds or (0, len(text))
    left = start
    if text.count(".", max(floor, start - 7), start) > 2:  # a row of dots, of any length, leads from a label
        left = max(floor, start - _LONGEST_LEADER)
        left += len(text[left:start].rstrip(". \xa0"))
    window = (max(floor, left - reach), start)
    ceiling = min(end + reach // 2 + 25, ceiling)
    stop = _LINE_STOPS.search(text, end, ceiling)
    after = tokens(text, end, stop.start() + 1 if stop else ceiling)
    ends_field = not after or (after[0] == "\n" and not _CARRIES_ON.match(text, end))
    if ends_field and "".join(after[:3]).lstrip("\n")[:1] != "#":  # numbers below it may be its column
        after = after[:1]
    elif ":" in after and "\n" in (ahead := after[: after.index(":")]):
        field = last_part(ahead, ("\n",))
        if len(field) < 5 and "#" not in field and "." not in field:
            after = ahead[: len(ahead) - len(field)]
    return Words(tokens(text, *window), after, window, ends_field)


def span_of(text: str, words: Words, label: Label) -> Span:
    """Where a label stands in the text."""
    spans = [found.span(1) for found in _TOKEN.finditer(text, *words.window) for _ in _normal(found[1])]
    return spans[label.first][0], spans[label.last][1]


def term_before(words: Sequence[str], end: int) -> tuple[Term, int] | None:
    """The longest label of a code that ends at this token, and where it starts."""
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
    """Every label of a code among some tokens, from left to right."""
    terms, end = [], len(words)
    while end:
        term, end = term_before(words, end) or (None, end - 1)
        if term:
            terms.append(term)
    return terms[::-1]


def label_before(before: list[str]) -> Label | None:
    """The label that a code follows, directly or across links such as "of"."""
    end = len(before)
    while end and (before[end - 1] in _BEFORE_A_CODE or _ends_abbreviation(before, end)):
        end -= 1
    gap = before[end:]
    tie: Tie = "colon" if ":" in gap or "=" in gap else "loose" if "," in gap else "tight"
    if end and before[end - 1] == ")" and "(" in before[:end]:
        end -= len(last_part(before[:end], ("(",))) + 1
        tie = "colon" if tie == "colon" else "loose"
    general = None
    while end and (before[end - 1].isalpha() or before[end - 1] in ("'s", "\n")):
        word, found = before[end - 1], term_before(before, end)
        is_link = word in _LINKS or not word.isalpha()
        if word == "\n" and tie == "linked" and before[end] in ("roll", "check", "total"):
            break  # these open a line of their own
        if found and (not is_link or end - found[1] > 1 or _is_value_skill(before, end)):
            term, first = found
            label = Label(term, tie, first, end - 1, not first or not before[first - 1].isalpha())
            if term.everyday and not label.opens_item and tie != "colon" and before[end : end + 1] != ["of"]:
                return general
            if term.role != "general" or term.key == "maximum":
                return label
            general = general or label  # in "dodge skill of 4D", dodge says more
        elif not is_link:
            break
        tie = "linked" if tie == "tight" and word != "\n" else tie
        end -= 1
    return general


def _ends_abbreviation(before: list[str], end: int) -> bool:
    if before[end - 1] != "." or end < 2 or len(before[end - 2]) > 4:
        return False
    term = term_of(before[end - 2])
    return bool(term and term.role in _ABBREVIATED and len(term.key) > 5 and not term.everyday)


def _is_value_skill(before: list[str], end: int) -> bool:
    return before[end - 1] == "value" and (end < 2 or not before[end - 2].isalpha())


def opens_field(after: list[str]) -> bool:
    """Whether these tokens start with a label that has a value of its own, as in "Hull: 4D"."""
    for end in range(1, min(len(after), LONGEST_LABEL)):
        if after[end] in (":", "#"):
            term = term_of(phrase(after[:end]))
            return bool(term and (after[end] == ":" or term.role in ("statistic", "skill", "body", "count")))
        if not after[end].isalpha():
            break
    return False
