"""A stretch of a book's shown text that knows the ratings in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from swodes.reading.findings import Finding

# In an excerpt's shape, each character of a level is #, of a bonus ± and of any other rating ¤.
LEVEL, BONUS, CODE, RATING = "#++", "±++", "(?:#++|±++)", "(?:#++|±++|¤++)"
ANY_LEVEL, ANY_CODE, ANY_RATING = re.compile(LEVEL), re.compile(CODE), re.compile(RATING)

_PUNCTUATION = re.compile(r"[()\[\];•·|\t]|,(?![0-9]{3}\b(?<=[0-9],...))|\.(?=\s|\Z)")
_START, _END = attrgetter("start"), attrgetter("end")
_BRACKET = re.compile(r"[()\[\]]")
_LAST_WORD = re.compile(r"\w+\Z")
_ABBREVIATIONS = frozenset(
    "vs mk no op co lt dr st max ops rep inc ltd mod ind sgt prog prgm comp corp capt approx".split()  # noqa: SIM905
)


class Rating(NamedTuple):
    """A game number's place in the text, its finding, and what is shown there once it is converted."""

    start: int
    end: int
    finding: Finding
    converted: str


class Excerpt:
    """Text with its ratings.

    `shape` is `text` without accents and with each rating masked by its kind. Patterns are matched
    against the shape, so none of them depends on whether a rating was printed as `4D+2` or as `11`.
    `offset` is where the text starts, on the scale of its ratings' places.
    """

    __slots__ = ("offset", "ratings", "shape", "text")

    def __init__(
        self, text: str = "", shape: str | None = None, ratings: Sequence[Rating] = (), offset: int = 0
    ) -> None:
        self.text, self.ratings, self.offset = text, ratings, offset
        self.shape = without_masks(text) if shape is None else shape

    def __bool__(self) -> bool:
        return bool(self.text)

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, cut: slice) -> "Excerpt":
        start, end, _ = cut.indices(len(self.text))
        ratings, low = self.ratings, self.offset + start
        if ratings:
            first = bisect_right(ratings, low, key=_END)
            ratings = (
                ratings[first : bisect_left(ratings, self.offset + end, first, key=_START)]
                if start < end
                else ()
            )
        return Excerpt(self.text[cut], self.shape[cut], ratings, low)

    def __add__(self, other: "Excerpt | str") -> "Excerpt":
        return join("", (self, other))

    def __radd__(self, other: str) -> "Excerpt":
        return join("", (other, self))

    @property
    def is_rated(self) -> bool:
        return bool(self.ratings and ANY_RATING.search(self.shape))

    @property
    def dice(self) -> str:
        """The D6 code that its first rating came from."""
        return self.ratings[0].finding.code

    def group(self, found: re.Match[str], group: int | None = None) -> "Excerpt":
        """Returns what a group of a match in the shape covers; by default, the last group that took part."""
        start, end = found.span((found.lastindex or 0) if group is None else group)
        return self[max(start, 0) : max(end, 0)]

    def strip(self, characters: str = " ") -> "Excerpt":
        if self.shape.strip(characters) == self.shape:
            return self
        return self[len(self.shape) - len(self.shape.lstrip(characters)) : len(self.shape.rstrip(characters))]

    def without_prefix(self, prefix: str) -> "Excerpt":
        return self[len(prefix) :] if self.shape.startswith(prefix) else self

    def on_one_line(self) -> "Excerpt":
        if "\n" not in self.shape:
            return self.strip()
        text, shape = self.text.replace("\n", " "), self.shape.replace("\n", " ")
        return Excerpt(text, shape, self.ratings, self.offset).strip()

    def split(self, pattern: re.Pattern[str], most: int = 0) -> list["Excerpt"]:
        """Returns the parts between the pattern's matches, of which at most `most` are used."""
        parts, at = list[Excerpt](), 0
        for found in pattern.finditer(self.shape):
            parts.append(self[at : found.start()])
            at = found.end()
            if len(parts) == most:
                break
        return [*parts, self[at:]]

    def items(self) -> list["Excerpt"]:
        """Returns the items of a list. Brackets, numbers and abbreviations are kept whole."""
        ends = [*_item_ends(self.shape), len(self)]
        items = (self[start + 1 : end].strip() for start, end in zip((-1, *ends), ends, strict=False))
        return [item for item in items if item]

    def words(self) -> str:
        """Returns the text as it is printed, on one line."""
        return " ".join(self.text.split())

    def converted(self) -> str:
        """Returns the text as the user reads it: in SWODES numbers, and on one line."""
        pieces: list[str] = []
        at = 0
        for rating in self.ratings:
            pieces += (self.text[at : max(at, rating.start - self.offset)], rating.converted)
            at = rating.end - self.offset
        return " ".join("".join((*pieces, self.text[at:])).split())


def join(joint: str, parts: Iterable[Excerpt | str]) -> Excerpt:
    texts, shapes, length = [], [], 0
    ratings: list[Rating] = []
    for given in parts:
        part = Excerpt(given) if isinstance(given, str) else given
        shift = length - part.offset
        for start, end, finding, converted in part.ratings:
            ratings.append(Rating(start + shift, end + shift, finding, converted))
        texts.append(part.text)
        shapes.append(part.shape)
        length += len(part.text) + len(joint)
    return Excerpt(joint.join(texts), joint.join(shapes), ratings)


def without_masks(text: str) -> str:
    """Returns the text with an underscore for each character that a shape keeps for ratings."""
    return text.replace("#", "_").replace("±", "_").replace("¤", "_")


def unclosed_brackets(text: str) -> set[int]:
    """Returns the offsets of the brackets that open and never close."""
    opened: list[int] = []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in "([":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
    return set(opened)


def _item_ends(shape: str) -> Iterator[int]:
    unclosed = unclosed_brackets(shape) if "(" in shape or "[" in shape else ()
    depth = 0
    for mark in _PUNCTUATION.finditer(shape):
        sign, at = mark[0], mark.start()
        if sign in "([":
            depth += at not in unclosed
        elif sign in ")]":
            depth = max(0, depth - 1)
        elif not depth and not (sign == "." and _is_abbreviation(shape[max(0, at - 8) : at])):
            yield at


def _is_abbreviation(before_stop: str) -> bool:
    found = _LAST_WORD.search(before_stop)
    word = found[0].lower() if found else ""
    return word in _ABBREVIATIONS or (len(word) == 1 and word.isalpha())
