"""A text run: a stretch of one printed line with no wide gap in it."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntFlag

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.geometry import Box, turn
from swodes.reading.rereadings import WordReadings

_SAME_POINT = 0.3  # points; a record of a page rounds its places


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
    printed_angle: int | None = None  # its own, if it has been given that of the lines round it
    drift: float = 0  # what straightening the scan has added to `left` and `right`
    lift: float = 0  # and to `base`; or what has moved it to the baseline of its line
    is_note_mark: bool = False  # a raised figure that follows a word or a number
    opens_word: bool = False  # a drop capital, whose word goes on in the next run
    inset: float = 0  # how far a drop capital has pushed it in; `left` is where it would have begun
    shadow: float = 0  # how far off a second printing of it lies
    emphasis: tuple[tuple[int, int], ...] = ()  # each glyph at which it changes, with the new flags
    # For each character of a scan that was read again, what is known of its word. Empty if none was.
    readings: tuple[WordReadings | None, ...] = ()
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

    def turn_to(self, angle: int) -> None:
        """Measures it in the frame of another angle. It stays where it is on the page."""
        to_frame = turn(self.angle - angle)
        starts, ends = (
            [to_frame.transform((along, self.base_at(along))) for along in sides]
            for sides in (self.lefts, self.rights)
        )
        self.lefts, self.rights = (array("f", (along for along, _ in points)) for points in (starts, ends))
        along, across = to_frame.transform((1, self.slope))
        self.base, self.slope = starts[0][1], across / along
        self.printed_angle, self.angle = self.angle, angle
        self.__post_init__()

    def straighten(self, slope: float, *, lean: float) -> None:
        """Levels it, on a page whose lines have this slope near it and whose margins lean by so much."""
        self.drift, self.lift = lean * self.base, -slope * self.left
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
            readings=self.readings[start:end],
            lift=self.base - self.base_at(self.lefts[start]),
            inset=0 if start else self.inset,
        )

    def respell(
        self, start: int, end: int, text: str, sides: tuple[float, float], word: WordReadings | None = None
    ) -> None:
        """Puts a text in place of some of its characters, spread evenly between two sides."""
        step = (sides[1] - sides[0]) / max(1, len(text))
        edges = array("f", (sides[0] + step * at for at in range(len(text) + 1)))
        if word or self.readings:
            self.set_readings(start, end, (word,) * len(text))
        first = self.lefts[0]
        self.text = self.text[:start] + text + self.text[end:]
        self.glyphs[start:end] = array("i", [self.glyphs[start]] * len(text))
        self.lefts[start:end], self.rights[start:end] = edges[:-1], edges[1:]
        if self.text:  # the printed baseline is measured from the first character, and must not move
            self.lift -= self.slope * (self.lefts[0] - first)

    def set_readings(self, start: int, end: int, words: tuple[WordReadings | None, ...]) -> None:
        readings = self.readings or (None,) * len(self.text)
        self.readings = (*readings[:start], *words, *readings[end:])

    def place_key(self, page: int, index: int) -> str:
        """Returns the `Place.key` of a character on a page, counted from 1. Saved corrections hang on it."""
        if self.widget is not None:
            return f"{page}:field {self.widget}:{self.glyphs[index]}"
        along, across = self.lefts[index], self.base_at(self.lefts[index])
        if self.printed_angle is not None:
            along, across = turn(self.angle - self.printed_angle).transform((along, across))
        return f"{page}:{along:.0f},{across:.0f}"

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


def character_at(
    runs: Iterable[TextRun], along: float, across: float, text: str = ""
) -> tuple[TextRun, int] | None:
    """Returns the run and the index of the character at a point on a baseline, where `text` starts."""
    # An OCR layer's runs may overlap, so the nearest character of any of them is taken.
    near = [
        (run, at)
        for run in runs
        if run.text
        and run.widget is None
        and abs(run.base_at(along) - across) < _SAME_POINT
        and min(run.lefts) - _SAME_POINT < along < max(run.rights) + _SAME_POINT
        for at in reversed(range(len(run.text)))
        if run.text.startswith(text, at)
    ]
    return min(near, key=lambda found: abs(found[0].lefts[found[1]] - along), default=None)
