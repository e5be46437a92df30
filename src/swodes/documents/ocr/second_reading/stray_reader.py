"""Reading the print that a layer has dropped, and telling it from drawings, rules and specks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from swodes.documents.ocr.page_lines import words_in
from swodes.documents.ocr.recogniser import Letters
from swodes.documents.ocr.second_reading.alignment import align
from swodes.documents.ocr.second_reading.choice import confirms
from swodes.documents.ocr.second_reading.line_ink import PagePicture
from swodes.documents.ocr.second_reading.line_reader import CLOSE_HEIGHT, QUICK_HEIGHT, Budget
from swodes.documents.ocr.second_reading.spelling import is_number
from swodes.documents.ocr.second_reading.stray_ink import Stray, find_strays
from swodes.documents.ocr.second_reading.wanted import ends_in_label, is_about_the_game
from swodes.documents.ocr.strips import Strip
from swodes.documents.pdf.extract.mends import AddedLine, InkWord
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.geometry import Box
from swodes.reading.rereadings import Certainty

_SURE_LETTERS = 0.85  # the mean chance of the letters of a line that is added
# Distances are in ems.
_MIDDLE = 0.3  # from the baseline up to the middle of the small letters
_PADDING = 0.3
_LINE_HEIGHT = 1.0  # of the ink of a line with tall letters and tails
_SHORTEST_LINE = 4  # shorter ink is read only where it stands among the layer's lines
_NARROWEST_VALUE = 0.9
_BESIDE = 2.5  # from the end of a line to a word that was dropped from it
_NEXT_LINE = 1.8


class Strays(NamedTuple):
    lines: list[AddedLine]
    has_unread: bool


class StrayReader:
    """`runs` all read one way, with about this `slope`, and most are in type of this `size`."""

    def __init__(
        self, page: PagePicture, runs: Sequence[TextRun], slope: float, size: float, budget: Budget
    ) -> None:
        self._page, self._runs, self._budget = page, runs, budget
        self._angle, self._slope, self._size = runs[0].angle, slope, size

    def read(self, covered: Sequence[Box]) -> Strays:
        """Returns the lines outside the `covered` boxes. Those nearest to the layer's own are read first."""
        strays = find_strays(self._page, covered, self._angle, self._slope, self._size)
        lines, has_unread = [], False
        for stray in sorted(strays, key=lambda each: not self._is_in_text(each)):
            ems = (stray.right - stray.left) / self._size
            is_line = stray.has_strokes and ems >= _SHORTEST_LINE
            is_value = ems >= _NARROWEST_VALUE and any(ends_in_label(run.text) for run in self._before(stray))
            if not (is_line or is_value or self._is_in_text(stray)):
                continue
            line = self._read_line(stray) if is_value or self._budget.left > 0 else None
            if not line:
                has_unread |= (
                    is_value
                    or (is_line and self._is_in_text(stray))
                    or (is_line and ems > 2 * _SHORTEST_LINE)
                )
            elif self._is_in_text(stray) or is_about_the_game(" ".join(word.text for word in line.words)):
                lines.append(line)
        return Strays(lines, has_unread)

    def _before(self, stray: Stray) -> list[TextRun]:
        """Returns the runs that end just before some ink, on its line."""
        return [
            run
            for run in self._runs
            if -self._size < stray.left - run.rights[-1] < _BESIDE * self._size
            and abs(run.base_at(stray.left) - stray.base) < self._size / 2
        ]

    def _is_in_text(self, stray: Stray) -> bool:
        return any(
            max(run.lefts[0] - stray.right, stray.left - run.rights[-1]) < _BESIDE * self._size
            and abs(run.base_at(stray.left) - stray.base) < _NEXT_LINE * self._size
            for run in self._runs
        )

    def _read_line(self, stray: Stray) -> AddedLine | None:
        size = max(self._size, stray.height / _LINE_HEIGHT)
        start, end = stray.left - _PADDING * size, stray.right + _PADDING * size
        first, last = (
            self._page.point(self._angle, at, self._base_at(stray, at) + _MIDDLE * size)
            for at in (start, end)
        )
        length = abs(last - first)
        scale = length / (end - start)
        strip = Strip((first + last) / 2, (last - first) / length, length, QUICK_HEIGHT * size * scale)
        cutting = strip._replace(height=CLOSE_HEIGHT * size * scale).cut_from(self._page.picture)
        close = self._budget.read(cutting)
        if close.score < _SURE_LETTERS or not re.search(r"\w{2}|\d", close.text):
            return None
        found = words_in(cutting, close)[1]
        quick = (
            self._budget.read(strip.cut_from(self._page.picture))
            if re.search(r"\d|D\b", close.text)
            else None
        )
        words = []
        for at, word in enumerate(found):
            before, after = ("".join(each.text for each in part) for part in (found[:at], found[at + 1 :]))
            parts = [
                _part_of(each, before, word.text, after, (word.start, word.end)) for each in (quick, close)
            ]
            words.append(
                InkWord(*_settled(word.text, *parts), start + word.start / scale, start + word.end / scale)
            )
        return AddedLine(words, self._base_at(stray, words[0].left), size, self._angle, self._slope)

    def _base_at(self, stray: Stray, along: float) -> float:
        return stray.base + self._slope * (along - stray.left)


def _part_of(
    line: Letters | None, before: str, word: str, after: str, box: tuple[float, float]
) -> Letters | None:
    if line is None:
        return None
    start, end, _ = align(before, word, after, line.text, line.places, box)
    return line.part(start, end) if start < end else None


def _settled(word: str, quick: Letters | None, close: Letters | None) -> tuple[str, str, Certainty]:
    """Returns a word as `Choice` does. With no layer to agree, both of its readings must."""
    if not is_number(word):
        return word, word, Certainty.LIKELY
    if not (quick and close):
        return word, "", Certainty.UNSURE
    if confirms(word, quick) and confirms(word, close):
        return word, word, Certainty.CLEAR
    if confirms(word, close) and not is_number(quick.text):
        return word, word, Certainty.LIKELY
    return word, quick.text.strip(), Certainty.UNSURE
