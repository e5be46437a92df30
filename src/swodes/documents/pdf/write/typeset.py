"""Fitting a patch's letters into the room that the old ones had, and the operators that draw them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.geometry import Box
from swodes.documents.pdf.write.fonts import FontSet, Glyph
from swodes.documents.pdf.write.patches import Letter, Patch
from swodes.documents.pdf.write.text_style import Placement, Shadow, TextStyle, rgb
from swodes.reading.findings import Finding

_SPACE = 0.25  # ems


@dataclass(frozen=True, slots=True)
class Word:
    """Letters that look alike and belong to the same finding, or to none."""

    text: str
    glyphs: Sequence[Glyph]
    style: TextStyle
    ems: float
    finding: Finding | None = None
    original: bool = False
    picture: str = ""  # drawn in place of letters: a scan's own ink, an em high
    scale: float = 1
    framed: bool = False  # a small original, which a frame keeps from being read as more of its number

    @property
    def width(self) -> float:
        ems = self.ems + 2 * th.FRAME_PADDING * self.framed
        return ems * self.style.size * self.style.stretch * self.scale


class Drawing(NamedTuple):
    """A patch as drawn, in the frame of its placement."""

    operators: str
    boxes: list[tuple[Finding, Box]]


def words_of(letters: Sequence[Letter], styles: Sequence[TextStyle], font_set: FontSet) -> list[Word]:
    def kind(pair: tuple[Letter, TextStyle]) -> tuple[TextStyle, Finding | None, bool, bool, bool]:
        letter, style = pair
        return style, letter.finding, letter.original, letter.drawn_only, letter.text == " "

    words = []
    for (style, finding, original, small, blank), group in groupby(
        zip(letters, styles, strict=True), key=kind
    ):
        text = "".join(letter.text for letter, _ in group)
        glyphs = [] if blank else font_set.set(text, style.face)
        ems = _SPACE * len(text) if blank else sum(glyph.width for glyph in glyphs)
        scale = th.ORIGINAL_BESIDE if small else 1
        words.append(
            Word(text, glyphs, style, ems, finding, original, scale=scale, framed=small and not blank)
        )
    return words


def with_original(words: list[Word], ink: Word) -> list[Word]:
    """Returns the words with the ink of a scanned code, small and framed, after their last number."""
    numbers = [at for at, word in enumerate(words) if word.finding and word.text[-1:].isdigit()]
    at = numbers[-1] + 1 if numbers else 0
    space = Word(" ", [], ink.style, _SPACE, original=True, scale=th.ORIGINAL_BESIDE)
    return [*words[:at], space, replace(ink, original=True, scale=space.scale, framed=True), *words[at:]]


def with_stop(words: list[Word], ink: Word) -> list[Word]:
    """Returns the words with the ink of a scanned stop in place of their last letter."""
    *others, last = words
    rest = replace(last, text=last.text[:-1], glyphs=last.glyphs[:-1], ems=last.ems - last.glyphs[-1].width)
    return [*others, rest, ink]


def set_patch(patch: Patch, placement: Placement, words: list[Word]) -> Drawing:
    room = max(0.1, placement.before + placement.width + placement.after)
    words, above = _arranged(words, room, on_scan=placement.ceiling is not None)
    base, rise = _baselines(placement, words, above)
    squeeze = min(1.0, room / max(_width(words), 0.01))
    shrink = min(1.0, squeeze / th.NARROWEST_LETTERS) ** 0.5
    width = _width(words) * squeeze
    left = (placement.width - width) * _alignment(patch)
    left = max(-placement.before, min(left, placement.width + placement.after - width))
    drawing = draw(words, left, base, squeeze, shrink, lift=th.ORIGINAL_LIFT)
    if not above:
        return drawing
    above = above[above[0].text == " " :]
    squeeze = min(1.0, room / max(_width(above), 0.01))
    left = max(-placement.before, left + (width - _width(above) * squeeze) / 2)
    return Drawing(f"{drawing.operators}\n{draw(above, left, rise, squeeze, 1).operators}", drawing.boxes)


def _arranged(words: list[Word], room: float, *, on_scan: bool) -> tuple[list[Word], list[Word]]:
    """Returns the words of the line, and those of an original that has no room there and goes above."""
    if not any(word.original for word in words):
        return words, []
    # Blurred ink needs more size than type does to be read.
    for fitted in (_with_original_at(words, scale) for scale in th.INK_BESIDE) if on_scan else [words]:
        if _width(fitted) <= room:
            return fitted, []
    beside = _with_original_at(words, th.ORIGINAL_BESIDE)
    if _width(beside) * th.SNUG_LETTERS <= room:
        return beside, []
    lower, upper = (th.NUMBER_BELOW_INK, th.INK_ABOVE) if on_scan else (th.NUMBER_BELOW, th.ORIGINAL_ABOVE)
    return (
        [replace(word, scale=lower) for word in words if not word.original],
        [replace(word, scale=upper) for word in words if word.original],
    )


def _with_original_at(words: Sequence[Word], scale: float) -> list[Word]:
    return [replace(word, scale=scale) if word.original else word for word in words]


def _baselines(placement: Placement, words: Sequence[Word], above: Sequence[Word]) -> tuple[float, float]:
    """Returns the heights of a number and of the original above it, which sink to clear the line above."""
    if not (words and above):
        return 0, 0
    size = max(word.style.size for word in above)
    if placement.ceiling is None:
        return 0, th.ORIGINAL_RISE * size
    rise = th.CAPITAL_HEIGHT * th.NUMBER_BELOW_INK + th.INK_CLEARANCE + th.FRAME_PADDING * th.INK_ABOVE
    top = rise + (th.CAPITAL_HEIGHT + th.FRAME_PADDING) * th.INK_ABOVE
    base = min(0, placement.ceiling - top)
    return base * size, (base + rise) * size


def _width(words: Sequence[Word]) -> float:
    return sum(word.width for word in words)


def _alignment(patch: Patch) -> float:
    """How much of the spare room goes before the new letters."""
    first, last = patch.parts[0], patch.parts[-1]
    opens, closes = first.start == 0, last.end == len(last.run.text)
    if opens and closes:
        return first.run.align
    # In mid-sentence two small gaps show less than one wide one.
    # After a stop, a wide one is natural.
    following = last.run.text[last.end + 1 : last.end + 2]
    return 0.5 if not opens and following.islower() and patch.text[-1:].isalnum() else 0


def draw(
    words: Sequence[Word], left: float, base: float, squeeze: float = 1, shrink: float = 1, *, lift: float = 0
) -> Drawing:
    """Returns words drawn in a line, each number with its mark. A framed word is raised by `lift` ems."""
    operators, boxes = [], []
    for word in words:
        style, width = word.style, word.width * squeeze
        high = style.size * word.scale * shrink
        wide = style.size * style.stretch * word.scale * squeeze
        if word.framed:
            raised = base + lift * style.size * shrink
            operators += _letters(word, left + th.FRAME_PADDING * wide, raised, wide, high)
            operators.append(_frame(left, width, raised, high, rgb(style.colour)))
        else:
            operators += _letters(word, left, base, wide, high)
        if word.finding and not word.original and word.glyphs:
            boxes.append(
                (word.finding, Box(left, base - th.DESCENT * high, left + width, base + th.ASCENT * high))
            )
            if any(map(str.isdigit, word.text)):
                operators.append(_dots(left, left + width, base, high, rgb(style.colour)))
        left += width
    return Drawing("\n".join(operators), boxes)


def _letters(word: Word, left: float, base: float, wide: float, high: float) -> list[str]:
    """Returns the operators that draw a word whose em is so wide and so high."""
    style = word.style
    if word.picture:
        place = f"{left:.2f} {base - 0.2 * high:.2f}"
        return [f"q {word.ems * wide:.2f} 0 0 {high:.2f} {place} cm /{word.picture} Do Q"]
    shown = "\n".join(
        f"/{font} 1 Tf <{b''.join(glyph.code for glyph in glyphs).hex()}> Tj"
        for font, glyphs in groupby(word.glyphs, key=lambda glyph: glyph.font)
    )
    operators = []
    for across, up, paint in (*style.shadows, Shadow(0, 0, style.colour)) if shown else ():
        operators.append(f"q {rgb(paint)} rg {style.outline} BT")
        place = f"{left + across:.2f} {base + up:.2f}"
        operators.append(f"{wide:.3f} 0 {style.slant * high:.3f} {high:.3f} {place} Tm\n{shown}\nET Q")
    return operators


def _frame(left: float, width: float, base: float, size: float, colour: str) -> str:
    """Returns the operators that draw the thin frame around a small original."""
    bottom, height = base - th.FRAME_PADDING * size, (th.CAPITAL_HEIGHT + 2 * th.FRAME_PADDING) * size
    rectangle = f"{left:.2f} {bottom:.2f} {width:.2f} {height:.2f} re"
    return f"q {colour} RG {th.FRAME_LINE * size:.2f} w 1 j {rectangle} S Q"


def _dots(left: float, right: float, base: float, size: float, colour: str) -> str:
    """The dotted line under a number. It has the text's colour, so that it shows wherever the text does."""
    left, right, height = left + 0.07 * size, right - 0.07 * size, base - 0.16 * size
    pitch = max(0.1, (right - left) / max(1, round((right - left) / (0.17 * size))))
    return (
        f"q {colour} RG {0.085 * size:.2f} w 1 J [0 {pitch:.3f}] 0 d "
        f"{left:.2f} {height:.2f} m {right + 0.05:.2f} {height:.2f} l S Q"
    )
