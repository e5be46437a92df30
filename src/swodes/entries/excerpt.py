"""A stretch of a book's text that knows the findings in it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from swodes.reading.findings import Finding

# In an excerpt's shape, each character of a level is #, of a bonus ± and of any other finding ¤.
LEVEL, BONUS, CODE, FINDING = "#++", "±++", "(?:#++|±++)", "(?:#++|±++|¤++)"
ANY_FINDING = re.compile(FINDING)

_BREAK = re.compile(r"[()\[\];•·|\t,.]")
_BRACKET = re.compile(r"[()\[\]]")
_IN_A_NUMBER = re.compile(r"(?<=[0-9]),[0-9]{3}\b")
_STOP = re.compile(
    r"(?i)(?<!\b[a-z])(?<!\b(?:vs|mk|no|op|co|lt|dr|st))(?<!\b(?:max|ops|rep|inc|ltd|mod|ind|sgt))"
    r"(?<!\b(?:prog|prgm|comp|corp|capt))(?<!\bapprox)\.(?=\s|\Z)"
)


class Code(NamedTuple):
    """A finding's place in the text, and what is shown there once it is converted."""

    start: int
    end: int
    finding: Finding
    converted: str


class Excerpt:
    """`shape` is `text` without accents and with its findings masked, so that no pattern reads dice itself.

    `offset` is where it starts among its codes' places.
    """

    __slots__ = ("codes", "offset", "shape", "text")

    def __init__(
        self, text: str = "", shape: str | None = None, codes: Sequence[Code] = (), offset: int = 0
    ) -> None:
        self.text, self.codes, self.offset = text, codes, offset
        self.shape = text.replace("#", "_").replace("±", "_").replace("¤", "_") if shape is None else shape

    def __bool__(self) -> bool:
        return bool(self.text)

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, cut: slice) -> "Excerpt":
        start, end, _ = cut.indices(len(self.text))
        codes, low = self.codes, self.offset + start
        if codes:
            first = bisect_left(codes, (low,))
            first -= first > 0 and codes[first - 1].end > low
            codes = codes[first : bisect_left(codes, (self.offset + end,))] if start < end else ()
        return Excerpt(self.text[cut], self.shape[cut], codes, low)

    def __add__(self, other: "Excerpt | str") -> "Excerpt":
        return join("", (self, other))

    def __radd__(self, other: str) -> "Excerpt":
        return join("", (other, self))

    @property
    def has_finding(self) -> bool:
        return bool(self.codes and ANY_FINDING.search(self.shape))

    def group(self, found: re.Match[str], group: int | None = None) -> "Excerpt":
        """What a group of a match in the shape covers; by default, the last group that took part."""
        start, end = found.span((found.lastindex or 0) if group is None else group)
        return self[max(start, 0) : max(end, 0)]

    def strip(self, characters: str = " ") -> "Excerpt":
        if self.shape.strip(characters) == self.shape:
            return self
        return self[len(self.shape) - len(self.shape.lstrip(characters)) : len(self.shape.rstrip(characters))]

    def split(self, pattern: re.Pattern[str], most: int = 0) -> list["Excerpt"]:
        """The parts between the pattern's matches, of which at most `most` are used."""
        parts, at = list[Excerpt](), 0
        for found in pattern.finditer(self.shape):
            parts.append(self[at : found.start()])
            at = found.end()
            if len(parts) == most:
                break
        return [*parts, self[at:]]

    def items(self, marks: str = ",;.•·|\t") -> Iterator["Excerpt"]:
        """The items of a list. Brackets, numbers and abbreviations are kept whole."""
        shape, depth, start = self.shape, 0, 0
        unclosed = unclosed_brackets(shape) if "(" in shape or "[" in shape else ()
        for mark in _BREAK.finditer(shape):
            sign, at = mark[0], mark.start()
            if sign in "([":
                depth += at not in unclosed
            elif sign in ")]":
                depth = max(0, depth - 1)
            elif not depth and sign in marks and not _IN_A_NUMBER.match(shape, at):
                if sign == "." and not _STOP.match(shape, at):
                    continue
                if item := self[start:at].strip():
                    yield item
                start = at + 1
        if item := self[start:].strip():
            yield item

    def converted(self) -> str:
        """As the user reads it: in SWODES numbers, and on one line."""
        if not self.codes:
            return " ".join(self.text.split())
        pieces: list[str] = []
        at = 0
        for code in self.codes:
            pieces += (self.text[at : max(at, code.start - self.offset)], code.converted)
            at = code.end - self.offset
        return " ".join("".join((*pieces, self.text[at:])).split())


def join(joint: str, parts: Iterable[Excerpt | str]) -> Excerpt:
    texts, shapes, length = [], [], 0
    codes: list[Code] = []
    for given in parts:
        part = Excerpt(given) if isinstance(given, str) else given
        for start, end, finding, converted in part.codes:
            codes.append(Code(start + length - part.offset, end + length - part.offset, finding, converted))
        texts.append(part.text)
        shapes.append(part.shape)
        length += len(part.text) + len(joint)
    return Excerpt(joint.join(texts), joint.join(shapes), codes)


def unclosed_brackets(text: str) -> set[int]:
    opened: list[int] = []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in "([":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
    return set(opened)
