"""Fitting a patch's letters into the room that the old ones had, and the operators that draw them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from swodes.documents.pdf.fonts import Sort, Typecase
from swodes.documents.pdf.geometry import Box
from swodes.documents.pdf.looks import Look, Site
from swodes.documents.pdf.patches import Letter, Patch
from swodes.reading.findings import Finding

_SPACE = 0.25  # ems
_SMALL = 0.62  # the size of an original beside its number
_TINY = 0.46  # and above it
_UNDER = 0.88  # the size of a number that has its original above it
_NARROWEST = 0.7  # letters are made narrower down to this, and then smaller too
_SNUG = 0.8  # no narrower for the sake of keeping an original beside its number


@dataclass(frozen=True, slots=True)
class Word:
    """Letters that look alike and belong to the same finding, or to none."""

    text: str
    sorts: Sequence[Sort]
    look: Look
    ems: float
    finding: Finding | None = None
    original: bool = False
    picture: str = ""  # drawn in place of letters: a scan's own print of the original, an em high
    scale: float = 1

    @property
    def width(self) -> float:
        return self.ems * self.look.size * self.look.stretch * self.scale


class Setting(NamedTuple):
    """A patch as drawn, in the frame of its site."""

    operators: str
    boxes: list[tuple[Finding, Box]]


def words_of(letters: Sequence[Letter], looks: Sequence[Look], case: Typecase) -> list[Word]:
    def kind(pair: tuple[Letter, Look]) -> tuple[Look, Finding | None, bool, bool]:
        letter, look = pair
        return look, letter.finding, letter.original, letter.text == " "

    words = []
    for (look, finding, original, blank), group in groupby(zip(letters, looks, strict=True), key=kind):
        text = "".join(letter.text for letter, _ in group)
        sorts = [] if blank else case.set(text, look.face)
        ems = _SPACE * len(text) if blank else sum(sort.width for sort in sorts)
        words.append(Word(text, sorts, look, ems, finding, original))
    return words


def set_patch(patch: Patch, site: Site, words: list[Word]) -> Setting:
    room = max(0.1, site.before + site.width + site.after)
    above: list[Word] = []
    if any(word.original and (word.picture or _width(words) > room) for word in words):
        beside = [replace(word, scale=_SMALL) if word.original else word for word in words]
        if _width(beside) * _SNUG > room:
            above = [replace(word, scale=_TINY) for word in words if word.original]
            beside = [replace(word, scale=_UNDER) for word in words if not word.original]
        words = beside
    squeeze = min(1.0, room / max(_width(words), 0.01))
    shrink = min(1.0, squeeze / _NARROWEST) ** 0.5
    width = _width(words) * squeeze
    left = (site.width - width) * _alignment(patch)
    left = max(-site.before, min(left, site.width + site.after - width))
    setting = draw(words, left, 0, squeeze, shrink)
    if not above:
        return setting
    above = above[above[0].text == " " :]
    squeeze = min(1.0, room / max(_width(above), 0.01))
    left = max(-site.before, left + (width - _width(above) * squeeze) / 2)
    rise = 0.69 * max(word.look.size for word in above) * (1 if words else 0)
    return Setting(f"{setting.operators}\n{draw(above, left, rise, squeeze, 1).operators}", setting.boxes)


def _width(words: Sequence[Word]) -> float:
    return sum(word.width for word in words)


def _alignment(patch: Patch) -> float:
    """How much of the spare room goes before the new letters."""
    first, last = patch.parts[0], patch.parts[-1]
    opens, closes = first.start == 0, last.end == len(last.piece.text)
    if opens and closes:
        return first.piece.align
    # In mid-sentence two small gaps show less than one wide one.
    # After a stop, a wide one is natural.
    following = last.piece.text[last.end + 1 : last.end + 2]
    return 0.5 if not opens and following.islower() and patch.text[-1:].isalnum() else 0


def draw(words: Sequence[Word], left: float, base: float, squeeze: float = 1, shrink: float = 1) -> Setting:
    """Words in a line, each number with its mark."""
    operators, boxes = [], []
    for word in words:
        look, width = word.look, word.width * squeeze
        high = look.size * word.scale * shrink
        wide = look.size * look.stretch * word.scale * squeeze
        colour = " ".join(f"{part:.3f}" for part in look.colour)
        if word.picture:
            operators.append(f"q {width:.2f} 0 0 {high:.2f} {left:.2f} {base - 0.2 * high:.2f} cm")
            operators.append(f"/{word.picture} Do Q")
        elif word.sorts:
            operators.append(f"q {colour} rg {look.outline} BT")
            operators.append(f"{wide:.3f} 0 {look.slant * high:.3f} {high:.3f} {left:.2f} {base:.2f} Tm")
            for font, sorts in groupby(word.sorts, key=lambda sort: sort.font):
                operators.append(f"/{font} 1 Tf <{b''.join(sort.code for sort in sorts).hex()}> Tj")
            operators.append("ET Q")
        if word.finding and not word.original and word.sorts:
            boxes.append((word.finding, Box(left, base - 0.22 * high, left + width, base + 0.82 * high)))
            if any(map(str.isdigit, word.text)):
                operators.append(_dots(left, left + width, base, high, colour))
        left += width
    return Setting("\n".join(operators), boxes)


def _dots(left: float, right: float, base: float, size: float, colour: str) -> str:
    """The discreet mark. It is in the text's own colour, so that it shows on whatever the text shows on."""
    left, right, height = left + 0.07 * size, right - 0.07 * size, base - 0.16 * size
    pitch = max(0.1, (right - left) / max(1, round((right - left) / (0.17 * size))))
    return (
        f"q {colour} RG {0.085 * size:.2f} w 1 J [0 {pitch:.3f}] 0 d "
        f"{left:.2f} {height:.2f} m {right + 0.05:.2f} {height:.2f} l S Q"
    )
