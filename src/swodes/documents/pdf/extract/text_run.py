"""A text run: a stretch of one printed line with no wide gap in it."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntFlag

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.geometry import Box


class Emphasis(IntFlag):
    BOLD = 1
    ITALIC = 2


@dataclass(slots=True, eq=False)
class TextRun:
    """Its distances are in the frame of its `angle`, where it reads from left to right."""

    text: str
    base: float
    size: float
    angle: int
    # For each character: its number on the page (a space has that of the next), and its two sides.
    glyphs: "array[int]"
    lefts: "array[float]"
    rights: "array[float]"
    scanned: bool = False
    widget: int | None = None  # a form field's place among the page's annotations; `glyphs` index its value
    slope: float = 0  # of a crooked scan's baseline
    drift: float = 0  # what straightening the scan has added to `left` and `right`
    lift: float = 0  # and to `base`; or what has moved it to the baseline of its line
    is_note_mark: bool = False  # a raised figure that follows a word or a number
    opens_word: bool = False  # a drop capital, whose word goes on in the next run
    inset: float = 0  # how far a drop capital has pushed it in; `left` is where it would have begun
    shadow: float = 0  # how far off a second printing of it lies
    emphasis: tuple[tuple[int, int], ...] = ()  # each glyph at which it changes, with the new flags
    # Found with the reading order.
    justified: bool = False  # the gap before it is only a stretched space
    earliest: float = 0  # how far left and right it may grow
    limit: float = 0
    align: float = 0  # in a table: 0 left, 0.5 centred, 1 right
    left: float = field(init=False)
    right: float = field(init=False)

    def __post_init__(self) -> None:
        self.left, self.right = self.lefts[0] + self.drift, self.rights[-1] + self.drift
        self.earliest, self.limit = self.left - th.WORD_CLEARANCE * self.size, self.right
        self.left -= self.inset

    def reset_layout(self) -> None:
        """Forgets what was found with the reading order."""
        self.justified, self.align = False, 0
        self.__post_init__()

    def spans_in(self, flag: int) -> Iterator[tuple[int, int]]:
        """Yields the stretches of its text that have one flag of `Emphasis`."""
        start = None
        for glyph, flags in self.emphasis:
            if flags & flag and start is None:
                start = bisect_left(self.glyphs, glyph)
            elif not flags & flag and start is not None:
                yield start, bisect_left(self.glyphs, glyph)
                start = None
        if start is not None:
            yield start, len(self.text)

    def straighten(self, slope: float) -> None:
        self.drift, self.lift = slope * self.base, -slope * self.left
        self.base += self.lift
        self.__post_init__()

    def part(self, start: int, end: int) -> "TextRun":
        """Returns a run of some of its characters."""
        return replace(
            self,
            text=self.text[start:end],
            glyphs=self.glyphs[start:end],
            lefts=self.lefts[start:end],
            rights=self.rights[start:end],
            lift=self.base - self.base_at(self.lefts[start]),
            inset=0 if start else self.inset,
        )

    def base_at(self, along: float) -> float:
        """Returns the baseline as printed."""
        return self.base - self.lift + self.slope * (along - self.lefts[0])

    def box(self, start: int, end: int) -> Box:
        """Returns where some of its characters stand, in its own frame."""
        base = self.base_at(self.lefts[start])
        return Box(
            self.lefts[start],
            base - th.DESCENT * self.size,
            self.rights[end - 1],
            base + th.ASCENT * self.size,
        )
