"""A page's glyphs, gathered into runs."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise
from statistics import median

import pypdfium2 as pdfium
from pypdfium2 import raw

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.glyphs import (
    EmphasisReader,
    hugs_ink,
    is_invisible,
    letters_of,
    loose_boxes,
    start_of,
    turned,
)
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.geometry import Box

_JOINED_FIGURE = re.compile(r"\d(?<=\w\d)(?!\d)")
_ALL_SPELT_OUT = re.compile(r"(?=.*[^\W\d_])\S(?: \S)+")
_SPELT_OUT = re.compile(r"(?<!\S)[^\W\d] [^\W\d](?!\S)|\A\S \S \S")
_BLANKS = frozenset(" \t\r\n\xa0\0\u2002\u2003\u2007\u2009\u200a\u200b\u202f\ufeff")


def extract_runs(text: pdfium.PdfTextPage, crop: Box, *, covered: bool) -> list[TextRun]:
    """Returns the displayed runs, in the order drawn. A `covered` page has a picture over all its text."""
    runs: list[TextRun] = []
    letters: list[str] = []
    glyphs: list[int] = []
    lefts: list[float] = []
    rights: list[float] = []
    base = size = end = floor = space = 0.0
    angle, scanned, spaced = 0, False, False

    def finish() -> None:
        if letters and size > th.SMALLEST_TYPE:
            if not scanned and _SPELT_OUT.search("".join(letters)):
                for at in reversed(_tracking(text, letters, glyphs, lefts, rights, size)):
                    del letters[at], glyphs[at], lefts[at], rights[at]
            sides = array("f", lefts), array("f", rights)
            runs.append(TextRun("".join(letters), base, size, angle, array("i", glyphs), *sides, scanned))
            if scanned and end - lefts[0] > th.SLOPE_LENGTH * size:
                runs[-1].slope = (start_of(text, glyphs[-1])[0] - base) / (end - lefts[0])

    west, south, east, north = crop
    printed = letters_of(text)
    edges = iter(loose_boxes(text, len(printed)))
    # A glyph at this height, and no further on than this from the last, is simply the word's next letter.
    level, near, last = math.nan, 0.0, 0.0
    for index, letter, left, top, right, bottom in zip(
        count(), printed, edges, edges, edges, edges, strict=False
    ):
        if letter in _BLANKS:
            if scanned and letters and not spaced:
                if angle:
                    left, right, bottom = turned(text, index, angle, left, bottom, right, top)
                end = _widen(letters, lefts, rights, left, right)
            spaced, level = True, math.nan
            continue
        if bottom == level and left - end <= near and last < left < east and right > west:
            letters.append(letter)
            glyphs.append(index)
            lefts.append(left)
            rights.append(right)
            last, end = left, right
            continue
        if not (left < east and right > west and bottom < north and top > south):
            continue
        loose = left, bottom, right, top
        if angle:
            left, right, bottom = turned(text, index, angle, left, bottom, right, top)
        gap = left - end
        # The letters of a ligature share one box.
        follows = letters and gap < th.RUN_GAP * size and left > lefts[-1] - th.LIGATURE_OVERLAP * size
        if not follows or abs(bottom - floor) > th.BASELINE_SHIFT * size:
            start = start_of(text, index)
            if not (follows and _same_line(start, base, size, angle)):
                finish()
                base, size, angle = start
                if not angle and top - bottom > th.MISSTATED_SIZE * size:  # a bitmap font may state any size
                    size = th.SIZE_FROM_HEIGHT * (top - bottom)
                scanned = covered or is_invisible(text, index)
                # The boxes of drawn (Type 3) fonts hug the ink, so their gaps prove nothing.
                space = math.inf if scanned or hugs_ink(text, index, loose[1], top) else th.SPACE_GAP * size
                letters, glyphs, lefts, rights, spaced = [], [], [], [], False
                near = min(space, th.SPACE_GAP * size)
                left, right, bottom = (
                    turned(text, index, angle, *loose) if angle else (loose[0], loose[2], loose[1])
                )
        if gap > space and letters:
            spaced = True
        # Some programs kern with a space of no width. An italic f leans over a real one.
        if spaced and (gap > th.KERNING_SPACE * size or scanned or letters[-1] == "f" or letter in "fj"):
            letters.append(" ")
            glyphs.append(index)
            lefts.append(end)
            rights.append(left)
        letters.append(letter)
        glyphs.append(index)
        lefts.append(left)
        rights.append(right)
        last, end, floor, spaced = left, right, bottom, False
        level = bottom if not angle and bottom > south else math.nan
    finish()
    emphasis = EmphasisReader(text)
    for run in runs:
        run.emphasis = () if run.scanned else emphasis.changes(run.glyphs)
    return _without_shadows([part for run in runs for part in _split_at_note_marks(run, text)])


def _tracking(
    text: pdfium.PdfTextPage,
    letters: list[str],
    glyphs: list[int],
    lefts: list[float],
    rights: list[float],
    size: float,
) -> list[int]:
    """Returns the places of spaces that only part letters which are set wide, as in many headings."""
    printed = [at for at, letter in enumerate(letters) if letter != " "]
    is_wordy = sum(map(str.isalpha, letters)) >= th.TRACKED_LETTER_SHARE * len(printed)
    if not (is_wordy and len(printed) >= th.TRACKED_GLYPHS) and not _ALL_SPELT_OUT.fullmatch(
        "".join(letters)
    ):
        return []
    usual = median(lefts[after] - rights[at] for at, after in pairwise(printed))
    return [
        at
        for at, letter in enumerate(letters)
        if letter == " "
        and rights[at] - lefts[at] < usual + th.TRACKED_SPACE * size
        and (glyphs[at] == glyphs[at - 1] + 1 or raw.FPDFText_IsGenerated(text.raw, glyphs[at] - 1))
    ]


def _widen(letters: list[str], lefts: list[float], rights: list[float], left: float, right: float) -> float:
    """Gives a word the room of the space that Tesseract fits into its box, and returns its end."""
    step = rights[-1] - lefts[-1]
    if (
        step > 0
        and abs(left - rights[-1]) < th.OCR_SPACE_GAP * step
        and abs(right - left - step) < th.OCR_SPACE_WIDTH * step
    ):
        first = "".join(letters).rfind(" ") + 1
        start, step = lefts[first], (right - lefts[first]) / (len(letters) - first)
        for at in range(first, len(letters)):
            lefts[at], rights[at] = start + step * (at - first), start + step * (at - first + 1)
    return rights[-1]


def _same_line(start: tuple[float, float, int], base: float, size: float, angle: int) -> bool:
    return (
        start[2] == angle
        and abs(start[0] - base) < th.BASELINE_SHIFT * size
        and th.SMALLEST_IN_RUN * size < start[1] < th.LARGEST_IN_RUN * size
    )


def _split_at_note_marks(run: TextRun, text: pdfium.PdfTextPage) -> Iterator[TextRun]:
    """Yields the run in parts, if a font's own raised figures follow a word or a number on its baseline."""

    def is_raised(at: int) -> bool:
        foot = run.base + th.NOTE_MARK_RISE * run.size
        return run.text[at].isdigit() and text.get_charbox(run.glyphs[at])[1] > foot

    done = 0
    for figure in _JOINED_FIGURE.finditer(run.text) if not run.angle and not run.scanned else ():
        start = end = figure.end()
        while start > done and is_raised(start - 1):
            start -= 1
        if done < start < end and run.text[start - 1] != " ":
            yield run.part(done, start)
            yield replace(run.part(start, end), is_note_mark=True)
            done = end + run.text.startswith(" ", end)
    if done < len(run.text):
        yield run.part(done, len(run.text)) if done else run


def _without_shadows(runs: list[TextRun]) -> list[TextRun]:
    """Returns the runs with only one printing of any that is printed twice: the upper, if it shows."""
    kept: dict[tuple[str, int, int], TextRun] = {}
    hidden, times = set(), Counter(run.text for run in runs)
    for run in runs:
        column, row = int(run.left // 8), int(run.base // 8)
        keys = (
            [(run.text, column + x, row + y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
            if times[run.text] > 1
            else ()
        )
        for key in keys:
            if (under := kept.get(key)) is None or under in hidden:
                continue
            apart = max(abs(under.left - run.left), abs(under.base - run.base))
            if apart < th.SHADOW_OFFSET * run.size:
                hidden.add(run if run.scanned else under)
                run.shadow = apart + under.shadow
        kept[run.text, column, row] = run
    return [run for run in runs if run not in hidden]
