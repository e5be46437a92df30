"""Finds the ink of a patch's words in a cutting from a scan, since OCR says only roughly where they are."""

import math
from bisect import bisect_left
from functools import lru_cache
from itertools import accumulate
from statistics import fmean, median, median_high
from typing import NamedTuple

from PIL import Image, ImageChops, ImageFilter

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.geometry import Colour
from swodes.documents.pdf.write.marks import STROKE, Mark, marks_in, picture_of

EM = 48  # pixels to the OCR's em, in a cutting
BASELINE, HEIGHT = round(1.1 * EM), round(1.6 * EM)  # rows: where OCR has the baseline, and all of them
_MIDDLE = BASELINE - th.CAPITAL_HEIGHT * EM / 2  # and the middle of its capitals

Edges = tuple[int, int, int, int]  # left, top, right and bottom, in pixels

# Masks by the amount of ink.
_SOLID = bytes(111).ljust(256, b"\xff")
_FULL = bytes(236).ljust(256, b"\xff")
_ANY = bytes(8).ljust(256, b"\xff")
_STOPS = (".", ",", ";", ":")


class Expected(NamedTuple):
    """What OCR says of the words in a cutting. Distances are its columns."""

    text: str
    start: float
    end: float
    first: int  # their ink lies no further out than these two
    last: int


class WordInk(NamedTuple):
    cutting: Image.Image
    ink: Image.Image  # how much each pixel has
    marks: list[Mark]  # those of the words
    own: Image.Image  # the solid ink of the words
    other: Image.Image  # and of all else
    box: Edges  # from the capitals' tops to the baseline
    em: float  # in pixels
    colour: Colour
    paper: Colour

    @property
    def drop(self) -> int:
        """How many rows lower the words lie than OCR has them."""
        return round((self.box[1] + self.box[3]) / 2 - _MIDDLE)

    @property
    def gaps(self) -> tuple[float, float]:
        """The columns of bare paper before the words and after them, which are endless if no ink is seen."""
        left, top, right, base = self.box
        before = self.other.crop((0, top, left, base)).getbbox()
        after = self.other.crop((right, top, max(right, self.other.width), base)).getbbox()
        return left - before[2] if before else math.inf, after[0] if after else math.inf

    @property
    def headroom(self) -> float:
        """The rows from the baseline up to any ink above the words, which are endless if none is seen."""
        left, top, right, base = self.box
        above = self.other.crop((left, 0, right, top)).getbbox()
        return base - above[3] if above else math.inf


def find_ink(cutting: Image.Image, expected: Expected) -> WordInk:
    """Returns the ink of the words, told apart from that of their neighbours and of any ruled line."""
    ink = _ink_of(cutting.convert("L"), expected)
    solid = mapped(ink, _SOLID)
    letters = [mark for mark in marks_in(solid) if _may_be_letter(mark, solid.width)]
    top, base = _line_of([mark for mark in letters if _is_near(mark, expected)], solid.size)
    em = (base - top) / th.CAPITAL_HEIGHT
    if expected.text.islower():  # the ink's height may be only that of the small letters
        em = max(em, min(EM, (base - top) / th.SMALL_LETTER_HEIGHT))
    line = [mark for mark in letters if mark.top < base and mark.bottom > top]
    marks = _of_words(line, expected, em)
    if marks[1:] and is_stop(marks[-1], base, em) and expected.text[-1:].isalnum():
        marks.pop()  # OCR missed it, so it is not set again and must stay
    elif marks and expected.text.endswith(_STOPS) and (stop := _stop_after(marks, line, base, em)):
        marks += stop
        expected = expected._replace(last=max(expected.last, _right_of(stop)))
    left = max(expected.first, min((mark.left for mark in marks), default=round(expected.start)))
    right = min(expected.last, max((mark.right for mark in marks), default=round(expected.end)))
    box = (left, top, max(right, left + 1), base)
    # A letter may touch one of the next line, which makes one mark of the two.
    reach = (left, round(base - th.INK_RISE * em), box[2], round(base + th.INK_FALL * em))
    own = only_inside(picture_of(marks, solid.size) if marks else solid, reach)
    colour = median_colour(cutting, ImageChops.darker(mapped(ink, _FULL), own))
    paper = median_colour(cutting, only_inside(ImageChops.invert(solid), (0, top, solid.width, base)))
    return WordInk(cutting, ink, marks, own, ImageChops.subtract(solid, own), box, em, colour, paper)


def is_stop(mark: Mark, base: int, em: float) -> bool:
    """Returns whether a mark is a full stop or a comma."""
    return mark.right - mark.left < th.NARROW_MARK * em and base - mark.top < th.STOP_HEIGHT * em


def is_punctuation(mark: Mark, base: int, em: float) -> bool:
    """Returns whether a mark is a stop, or is narrow and hangs below the line as a bracket does."""
    is_bracket = mark.right - mark.left < th.NARROW_MARK * em and mark.bottom - base > th.TAIL_LENGTH * em
    return is_bracket or is_stop(mark, base, em)


def _may_be_letter(mark: Mark, width: int) -> bool:
    """Returns whether a mark is no ruled line or edge, which crosses the cutting."""
    return (mark.left == 0) + (mark.top == 0) + (mark.right == width) + (mark.bottom == HEIGHT) < 2


def _is_near(mark: Mark, expected: Expected) -> bool:
    return mark.right > expected.first and mark.left < expected.last


def _stop_after(marks: list[Mark], line: list[Mark], base: int, em: float) -> list[Mark]:
    """Returns the marks of a stop that follows the words, where OCR's box for them ends short of it."""
    if is_stop(marks[-1], base, em):
        return []
    rest = [mark for mark in line if mark.left > marks[-1].left]
    following = next(iter(_parted(rest, 1)), [])  # with the dot of a colon or semicolon
    is_close = following and following[0].left - _right_of(marks) < th.STOP_GAP * em
    return following if is_close and any(is_stop(mark, base, em) for mark in following) else []


def _overlap(marks: list[Mark], expected: Expected) -> float:
    """Returns the width of some marks that lies where OCR has the words."""
    return min(_right_of(marks), expected.end) - max(marks[0].left, expected.start)


def _overhang(marks: list[Mark], expected: Expected) -> float:
    """Returns how far some marks reach into the words on either side."""
    return max(expected.first - marks[0].left, _right_of(marks) - expected.last, 0)


def _is_neighbour(word: list[Mark], expected: Expected, em: float) -> bool:
    """Returns whether a word is one beside the patch, of which OCR's box takes in no more than a letter."""
    return _overhang(word, expected) > th.NARROW_MARK * em and _overlap(word, expected) < th.WIDE_LETTER * em


def _of_words(marks: list[Mark], expected: Expected, em: float) -> list[Mark]:
    """Returns the marks where OCR has the words, with the rest of any word that it has only a part of."""
    words = [word for word in _parted(marks, th.LETTER_GAP * em) if _overlap(word, expected) > 0]
    words = [word for word in words if not _is_neighbour(word, expected, em)] or words
    # A neighbour's letter may lean in close, as an italic f does.
    marks = [
        mark
        for word in words
        for mark in word
        if _is_near(mark, expected) and _overhang([mark], expected) <= max(_overlap([mark], expected), 0)
    ]
    if " " in expected.text:
        return marks
    # OCR's box for one word may take in the cells beside it.
    usual = len(expected.text) * th.USUAL_LETTER * em
    cells = _parted(marks, th.CELL_SPACE * em)
    return min(cells, key=lambda cell: abs(_right_of(cell) - cell[0].left - usual), default=[])


def _parted(marks: list[Mark], gap: float) -> list[list[Mark]]:
    """Returns the marks in groups that stand at least a gap apart."""
    groups: list[list[Mark]] = []
    for mark in marks:
        if not groups or mark.left - _right_of(groups[-1]) >= gap:
            groups.append([])
        groups[-1].append(mark)
    return groups


def _right_of(marks: list[Mark]) -> int:
    return max(mark.right for mark in marks)


def _ink_of(grey: Image.Image, expected: Expected) -> Image.Image:
    """Returns how much ink each pixel has. The ink may be lighter than the paper."""
    # Beyond its own line, a shaded row or a dark band may give way to other paper.
    line = grey.crop((0, BASELINE - round(0.85 * EM), grey.width, BASELINE + round(0.15 * EM)))
    (paper,) = quantiles(line.histogram(), 0.5)
    words = line.crop((expected.first, EM // 5, expected.last, line.height - EM // 5))
    full = max(quantiles(words.histogram(), 0.02, 0.98), key=lambda level: abs(level - paper))
    return mapped(grey, _ink_table(paper, full))


@lru_cache(maxsize=1024)
def _ink_table(paper: int, full: int) -> bytes:
    span = (full - paper) or -255
    return bytes(max(0, min(255, round(((level - paper) / span - 0.12) * 320))) for level in range(256))


def _line_of(letters: list[Mark], size: tuple[int, int]) -> tuple[int, int]:
    """Returns the rows of the capitals' tops and of the baseline, or OCR's own if the ink makes no sense."""
    stated = (BASELINE - round(th.CAPITAL_HEIGHT * EM), BASELINE)
    middles = [(mark.top + mark.bottom) // 2 for mark in letters if mark.bottom - mark.top > EM // 4]
    on_line = [middle for middle in middles if stated[0] < middle < stated[1] + EM // 8]
    middles = on_line or [middle for middle in middles if abs(middle - _MIDDLE) < th.FURTHEST_LINE * EM]
    if not middles:
        return stated
    rows = picture_of(letters, size).convert("F").resize((1, HEIGHT), Image.Resampling.BOX)
    amounts = memoryview(rows.tobytes()).cast("f")
    top = base = median_high(middles)
    usual = median(amounts[max(0, top - EM // 8) : top + EM // 8])
    while top > 0 and amounts[top - 1] > th.TOP_INK * usual:
        top -= 1
    while base < HEIGHT and amounts[base] > th.BASELINE_INK * usual:
        base += 1
    return (top, base) if th.LOWEST_INK * EM < base - top < th.TALLEST_INK * EM else stated


def strokes_of(word: WordInk) -> tuple[float, float]:
    """Returns how thick a word's upright strokes are, and its level ones, in ems."""

    def runs(picture: Image.Image) -> list[int]:
        parted = picture.crop((0, 0, picture.width + 1, picture.height))  # so that no run joins two rows
        return sorted(map(len, STROKE.findall(parted.tobytes()))) or [0]

    letters = word.own.crop(word.box)
    across, down = runs(letters), runs(letters.transpose(Image.Transpose.TRANSPOSE))
    upright = fmean(across[len(across) // 3 : len(across) * 2 // 3 + 1])
    return upright / word.em, fmean(down[: len(down) // 2 + 1]) / word.em


def median_colour(picture: Image.Image, mask: Image.Image) -> Colour:
    counts = picture.histogram(mask)
    red, green, blue = (quantiles(counts[at : at + 256], 0.5)[0] / 255 for at in (0, 256, 512))
    return red, green, blue


def quantiles(counts: list[int], *shares: float) -> list[int]:
    """Returns the level of a histogram below which each share of its pixels lies."""
    totals = list(accumulate(counts))
    return [bisect_left(totals, share * totals[-1]) for share in shares]


def mapped(grey: Image.Image, table: bytes) -> Image.Image:
    """Does as `Image.point`, which takes longer to prepare its table than to map a word."""
    return Image.frombytes("L", grey.size, grey.tobytes().translate(table))


def grown(mask: Image.Image, by: float) -> Image.Image:
    """Returns a mask that reaches so many pixels further on every side."""
    return mapped(mask.filter(ImageFilter.BoxBlur(by)), _ANY)


def only_inside(mask: Image.Image, edges: Edges) -> Image.Image:
    kept = Image.new("L", mask.size)
    kept.paste(mask.crop(edges), edges[:2])
    return kept
