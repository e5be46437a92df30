"""Finds the ink of a patch's words in a cutting from a scan, since OCR says only roughly where they are."""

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

Edges = tuple[int, int, int, int]  # left, top, right and bottom, in pixels

# Masks by the amount of ink.
_SOLID = bytes(111).ljust(256, b"\xff")
_FULL = bytes(236).ljust(256, b"\xff")
_ANY = bytes(8).ljust(256, b"\xff")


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


def find_ink(cutting: Image.Image, expected: Expected) -> WordInk:
    """Returns the ink of the words, told apart from that of their neighbours and of any ruled line."""
    ink = _ink_of(cutting.convert("L"), expected)
    solid = mapped(ink, _SOLID)
    letters = [mark for mark in marks_in(solid) if _may_be_letter(mark, solid.width, expected)]
    top, base = _line_of(letters, solid.size)
    em = (base - top) / th.CAPITAL_HEIGHT
    if expected.text.islower():  # the ink's height may be only that of the small letters
        em = max(em, min(EM, (base - top) / th.SMALL_LETTER_HEIGHT))
    marks = _of_words([mark for mark in letters if mark.top < base and mark.bottom > top], expected, em)
    if marks[1:] and is_stop(marks[-1], base, em) and expected.text[-1:].isalnum():
        marks.pop()  # OCR missed it, so it is not set again and must stay
    left = max(expected.first, min((mark.left for mark in marks), default=round(expected.start)))
    right = min(expected.last, max((mark.right for mark in marks), default=round(expected.end)))
    box = (left, top, max(right, left + 1), base)
    # A letter may touch one of the next line, which makes one mark of the two.
    reach = (left, round(base - th.INK_RISE * em), box[2], round(base + th.INK_FALL * em))
    own = only_inside(picture_of(marks, solid.size) if marks else solid, reach)
    colour = median_colour(cutting, ImageChops.darker(mapped(ink, _FULL), own))
    return WordInk(cutting, ink, marks, own, ImageChops.subtract(solid, own), box, em, colour)


def is_stop(mark: Mark, base: int, em: float) -> bool:
    """Returns whether a mark is a full stop or a comma."""
    return mark.right - mark.left < th.NARROW_MARK * em and base - mark.top < th.STOP_HEIGHT * em


def is_punctuation(mark: Mark, base: int, em: float) -> bool:
    """Returns whether a mark is a stop, or is narrow and hangs below the line as a bracket does."""
    is_bracket = mark.right - mark.left < th.NARROW_MARK * em and mark.bottom - base > th.TAIL_LENGTH * em
    return is_bracket or is_stop(mark, base, em)


def _may_be_letter(mark: Mark, width: int, expected: Expected) -> bool:
    """Returns whether a mark is near the words, and is no ruled line or edge, which crosses the cutting."""
    borders = (mark.left == 0) + (mark.top == 0) + (mark.right == width) + (mark.bottom == HEIGHT)
    return borders < 2 and mark.right > expected.first and mark.left < expected.last


def _of_words(marks: list[Mark], expected: Expected, em: float) -> list[Mark]:
    """Returns the marks where OCR has the words, with the rest of any word that it has only a part of."""
    words = [
        word
        for word in _parted(marks, th.LETTER_GAP * em)
        if word[0].left < expected.end and _right_of(word) > expected.start
    ]
    marks = [mark for word in words for mark in word]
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
    middles = [middle for middle in middles if stated[0] < middle < stated[1] + EM // 8]
    if not middles:
        return stated
    rows = picture_of(letters, size).convert("F").resize((1, HEIGHT), Image.Resampling.BOX)
    amounts = memoryview(rows.tobytes()).cast("f")
    top = base = median_high(middles)
    usual = median(amounts[top - EM // 8 : top + EM // 8])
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
