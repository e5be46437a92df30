"""Reading the print that a layer has dropped, and telling it from drawings, rules and specks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from swodes.documents.ocr.page_lines import Word, words_in
from swodes.documents.ocr.recogniser import Letters
from swodes.documents.ocr.second_reading.alignment import align
from swodes.documents.ocr.second_reading.choice import confirms
from swodes.documents.ocr.second_reading.layer_lines import LayerLine
from swodes.documents.ocr.second_reading.line_ink import MIDDLE, PagePicture
from swodes.documents.ocr.second_reading.line_reader import CLOSE_HEIGHT, CountingReader
from swodes.documents.ocr.second_reading.spelling import is_number
from swodes.documents.ocr.second_reading.stray_ink import Stray, TextFrame
from swodes.documents.ocr.second_reading.wanted import ends_in_label, is_about_the_game
from swodes.documents.pdf.extract.mends import AddedLine, InkWord
from swodes.reading.rereadings import Certainty

_SURE_LETTERS = 0.85  # the mean chance of the letters of a line that is added
# Distances are in ems.
_PADDING = 0.3
_SMALL_HEIGHT = 1.75  # of the cutting for the second of its two readings
_SHORTEST_IN_TEXT = 4  # shorter ink that cannot be read may be a bullet or an ornament
_SHORTEST_APART = 8  # and away from the layer's lines, a part of a drawing
_NARROWEST_CODE = 0.9
_BESIDE = 2.5  # from the end of a line to a word that was dropped from it
_NEXT_LINE = 1.8


class Strays(NamedTuple):
    lines: list[AddedLine]
    has_unread: bool


class StrayReader:
    def __init__(
        self, page: PagePicture, lines: Sequence[LayerLine], frame: TextFrame, reader: CountingReader
    ) -> None:
        self._page, self._lines, self._frame, self._reader = page, lines, frame, reader

    def read(self, strays: Sequence[Stray], limit: int) -> Strays:
        """Reads those among the layer's lines first, and stops when the reader has spent up to the limit."""
        lines, has_unread = [], False
        for stray in sorted(strays, key=lambda each: not self._is_in_text(each)):
            is_in_text, is_print = self._is_in_text(stray), self._is_surely_print(stray)
            if not (is_in_text or is_print):
                continue
            line = self._read_line(stray) if self._reader.spent < limit else None
            if not line:
                has_unread |= is_print
            elif is_in_text or is_about_the_game(" ".join(word.text for word in line.words)):
                lines.append(line)
        return Strays(lines, has_unread)

    def _is_surely_print(self, stray: Stray) -> bool:
        """Returns whether it stands where a label's code would, or is a long row of strokes."""
        size = self._frame.size
        ems = (stray.right - stray.left) / size
        after_label = any(
            -size < stray.left - line.right < _BESIDE * size
            and abs(line.base_at(stray.left) - stray.base) < size / 2
            and ends_in_label(line.text)
            for line in self._lines
        )
        shortest = _SHORTEST_IN_TEXT if self._is_in_text(stray) else _SHORTEST_APART
        return (after_label and ems >= _NARROWEST_CODE) or (stray.has_strokes and ems >= shortest)

    def _is_in_text(self, stray: Stray) -> bool:
        return any(
            abs(line.base_at(stray.left) - stray.base) < _NEXT_LINE * self._frame.size
            and max(line.left - stray.right, stray.left - line.right) < _BESIDE * self._frame.size
            for line in self._lines
        )

    def _read_line(self, stray: Stray) -> AddedLine | None:
        """Returns some ink as words, or None if it cannot be read with any confidence."""
        angle, slope, size = self._frame
        size = max(size, stray.height)
        start, end = stray.left - _PADDING * size, stray.right + _PADDING * size
        ends = [(at, stray.base + slope * (at - stray.left) + MIDDLE * size) for at in (start, end)]
        small, large = (
            self._page.strip(angle, ends[0], ends[1], height * size).cut_from(self._page.picture)
            for height in (_SMALL_HEIGHT, CLOSE_HEIGHT)
        )
        close = self._reader.read(large)
        if close.score < _SURE_LETTERS or not re.search(r"\w{2}|\d", close.text):
            return None
        quick = self._reader.read(small) if re.search(r"\d|D\b", close.text) else None
        found, unit = words_in(large, close)[1], (end - start) / large.width
        words = [
            InkWord(
                *_settled(word.text, _part_of(quick, found, at), _part_of(close, found, at)),
                start + word.start * unit,
                start + word.end * unit,
            )
            for at, word in enumerate(found)
        ]
        return AddedLine(words, stray.base + slope * (words[0].left - stray.left), size, angle, slope)


def _part_of(line: Letters | None, words: Sequence[Word], at: int) -> Letters | None:
    """Returns what a reading of a whole line has for one of its words."""
    if line is None:
        return None
    before, after = ("".join(each.text for each in part) for part in (words[:at], words[at + 1 :]))
    start, end, _ = align(before, words[at].text, after, line.text, line.places, words[at][1:])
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
