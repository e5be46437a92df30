"""What is known about a code when its kind is decided, and the record of that decision."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from swodes.reading.code_groups import CodeGroup
from swodes.reading.codes import CodeMatch
from swodes.reading.findings import Kind
from swodes.reading.words import LEVEL_ROLES, CodeLabel, Words, phrase, word_set
from swodes.text.shown import ShownText
from swodes.text.structure import Block, Span
from swodes.text.vocabulary import Term

# What a decision rests on, where later steps must know: its sign alone, a sensor's range before it, the
# words over its column, or a phrase that gives it to a skill.
Basis = Literal["", "sign", "sensor range", "column", "skill phrase"]

NO_COLUMNS = "It is in a table whose columns cannot be told."
PROSE_WORDS = word_set(
    """the a an is are has have to for with by if it he she they roll rolls but or his her its their can
    will"""
)

_SPEED = "A first-edition speed code is read as a bonus to piloting, but a creature rolls its own."
_LIST_GAP = re.compile(r"(?:\( [^()]*\) )?(?:\) )?(?:[,;.] )?(?:and |[-•] )?(?:[^\s,:]+ (?:: )?){1,8}(?:, )?")


class Decision(NamedTuple):
    """A code's kind, and the cue that decided it."""

    kind: Kind
    cue: str  # for the user to read; nothing may depend on its wording
    doubt: str | None = None
    direction: int = 0  # of a bonus: 1 or -1 where words give it, 0 for a rating that gains a plus
    term: Term | None = None  # of the label or header that governs it
    label: Span | None = None  # where that label stands
    inferred: bool = False
    basis: Basis = ""

    @property
    def key(self) -> str:
        return self.term.key if self.term else ""

    @property
    def is_skill(self) -> bool:
        """Whether it is a character's statistic or skill."""
        roles = ("statistic", "other statistic", "all", "skill", "either")
        return self.kind == "level" and self.term is not None and self.term.role in roles


BY_SIGN = Decision("bonus", "sign", basis="sign")


@dataclass(slots=True)
class Reading:
    """A code with its decision, and what the user's fix has changed."""

    match: CodeMatch
    decision: Decision
    range_from: int = -1  # where the dash of a range starts, for the code after it
    fixed: bool = False
    ignored: bool = False
    number: int | None = None  # the user's own value
    unsigned: bool = False  # that value was typed without a sign
    negated: bool = False  # the user's code has a minus sign
    retyped: bool = False  # the code is the user's


def by_term(term: Term, *, on_vehicle: bool = False, cue: str = "label") -> Decision:
    """Returns what a label means when it governs a code."""
    cue = f"{cue}: {term.key}"
    if term.role == "budget":
        if term.key == "total":
            return Decision("budget", "attribute dice", term=term)
        return Decision("budget", cue, term=term)
    if term.role in LEVEL_ROLES or (term.role == "either" and not on_vehicle):
        return Decision("level", cue, term=term)
    return Decision("bonus", cue, _SPEED if term.key == "speed" else None, -(term.key == "penalty"), term)


@dataclass(slots=True)
class CodeContext:
    """A group of codes with the words, the label, the cell and the code that come before it."""

    shown: ShownText
    group: CodeGroup
    words: Words
    label: CodeLabel | None
    cell: Block | None  # its table cell or record field
    last: Reading | None
    on_vehicle: bool  # a vehicle's fields came just before

    @property
    def text(self) -> str:
        return self.shown.printed

    @property
    def first(self) -> CodeMatch:
        return self.group.codes[0]

    @property
    def printed(self) -> str:
        """Its first code as it is printed, without a sign."""
        return self.text[self.first.start : self.first.end]

    @property
    def dice(self) -> int:
        return self.first.code.dice if self.first.code else 0

    @property
    def has_colon(self) -> bool:
        return self.words.previous == ":"

    @property
    def fills_cell(self) -> bool:
        """Whether its cell holds no words."""
        return bool(self.cell) and not any(map(str.isalpha, (*self.words.before, *self.words.after)))

    def gap(self, most: int = 90) -> list[str] | None:
        """Returns the tokens since the last code, if that is near."""
        if not self.last or self.group.start - self.last.match.end > most:
            return None
        return [
            word for word in self.shown.tokens.words(self.last.match.end, self.group.start) if word != "\n"
        ]

    def continues_list(self) -> bool:
        """Returns whether only a name stands between the last code and this one."""
        gap = self.gap()
        if not gap or not _LIST_GAP.fullmatch(f"{phrase(gap)} "):
            return False
        return PROSE_WORDS.isdisjoint(word for at, word in enumerate(gap) if not at or gap[at - 1] != "(")

    def follows_skill(self) -> bool:
        return bool(self.last and self.last.decision.is_skill and self.continues_list())
