"""Reading the print that a layer has dropped, and telling it from drawings, rules and specks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageOps, ImageStat

from swodes.documents.ocr.page_lines import Word, words_in
from swodes.documents.ocr.recogniser import Letters
from swodes.documents.ocr.second_reading.alignment import align
from swodes.documents.ocr.second_reading.choice import confirms
from swodes.documents.ocr.second_reading.layer_lines import LayerLine
from swodes.documents.ocr.second_reading.line_ink import MIDDLE, PagePicture
from swodes.documents.ocr.second_reading.line_reader import CLOSE_HEIGHT, CountingReader
from swodes.documents.ocr.second_reading.spelling import is_number, tidied
from swodes.documents.ocr.second_reading.stray_ink import Stray, TextFrame
from swodes.documents.ocr.second_reading.wanted import ends_in_label, is_about_the_game, may_be_code
from swodes.documents.pdf.extract.mends import AddedLine, InkWord
from swodes.reading.rereadings import Certainty

_SURE_LETTERS = 0.85  # the mean chance of the letters of a line that is added
_FEWEST_LETTERS = 5  # different ones; the model reads hatching as one or two
# Distances are in ems.
_PADDING = 0.2
_SMALL_HEIGHT = 1.75  # of the cutting for the second of its two readings
_SLACK = 0.08  # of the page beside the ink, that is cut out with it
_SHORTEST_LINE = 4  # shorter ink that cannot be read may be a bullet or an ornament
_LOWEST_LINE = 0.65  # and lower, a dotted rule
_TALLEST_LINE = 1.15  # of the body's type
_LEVEL = 0.5  # between the baselines of one line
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
        # An added line takes the layer's own measure of size, or it would seem a heading or a note.
        self._stated_size = lines[0].body_size

    def read(self, strays: Sequence[Stray], limit: int) -> Strays:
        """Reads those among the layer's lines first, and stops when the reader has spent up to the limit."""
        lines, has_unread = [], False
        for stray in sorted(strays, key=lambda each: not self._lines_near(each)):
            is_in_text = bool(self._lines_near(stray))
            if not (is_in_text or self._is_like_line(stray)):
                continue
            if self._reader.spent >= limit:
                has_unread |= self._is_like_line(stray)
                continue
            cutting = self._cutting(stray, CLOSE_HEIGHT)
            letters = self._reader.read(cutting)
            if letters.score < _SURE_LETTERS or not re.search(r"\w{2}|\d", letters.text):
                has_unread |= self._is_surely_print(stray, letters)
            elif is_in_text or is_about_the_game(letters.text):
                lines.append(self._as_line(stray, cutting, letters))
        return Strays(lines, has_unread)

    def _lines_near(self, stray: Stray) -> list[LayerLine]:
        return [
            line
            for line in self._lines
            if abs(line.base_at(stray.left) - stray.base) < _NEXT_LINE * self._frame.size
            and max(line.left - stray.right, stray.left - line.right) < _BESIDE * self._frame.size
        ]

    def _has_line_size(self, stray: Stray) -> bool:
        size = self._frame.size
        return stray.right - stray.left >= _SHORTEST_LINE * size and stray.height >= _LOWEST_LINE * size

    def _is_like_line(self, stray: Stray) -> bool:
        return stray.has_strokes and self._has_line_size(stray)

    def _is_surely_print(self, stray: Stray, letters: Letters) -> bool:
        """Returns whether ink that cannot be read is print even so, by where it stands or by its letters."""
        size, near = self._frame.size, self._lines_near(stray)
        rises = [(line.base_at(stray.left) - stray.base) / size for line in near]
        if any(
            abs(rise) < _LEVEL and line.right < stray.left + size and ends_in_label(line.text)
            for line, rise in zip(near, rises, strict=True)
        ):
            return stray.right - stray.left >= _NARROWEST_CODE * size
        is_between_lines = bool(rises) and min(rises) < -_LEVEL and max(rises) > _LEVEL
        has_letters = len(set(filter(str.isalnum, letters.text))) >= _FEWEST_LETTERS
        return self._has_line_size(stray) and (is_between_lines or (stray.has_strokes and has_letters))

    def _cutting(self, stray: Stray, height: float) -> Image.Image:
        """Returns a picture of some ink that is so many ems high, with bare paper at each end."""
        angle, slope, size = self._frame
        size = max(size, stray.height)
        ends = [
            (at, stray.base + slope * (at - stray.left) + MIDDLE * size)
            for at in (stray.left - _SLACK * size, stray.right + _SLACK * size)
        ]
        cutting = self._page.strip(angle, ends[0], ends[1], height * size).cut_from(self._page.picture)
        border = round(_PADDING * size * self._page.scale)
        return ImageOps.expand(cutting, (border, 0), fill=round(ImageStat.Stat(cutting).median[0]))

    def _as_line(self, stray: Stray, cutting: Image.Image, close: Letters) -> AddedLine:
        """Returns the words of some ink. Any that may be numbers are read once more, at another size."""
        angle, slope, size = self._frame
        quick = (
            self._reader.read(self._cutting(stray, _SMALL_HEIGHT))
            if re.search(r"\d|D\b", close.text)
            else None
        )
        start = (stray.left + stray.right - cutting.width / self._page.scale) / 2
        found, words = words_in(cutting, close)[1], []
        for at, word in enumerate(found):
            text, other, certainty = _settled(
                word.text, _part_of(quick, found, at), _part_of(close, found, at)
            )
            words.append(
                InkWord(
                    tidied(text),
                    tidied(other),
                    certainty,
                    start + word.start / self._page.scale,
                    start + word.end / self._page.scale,
                )
            )
        base = stray.base + slope * (words[0].left - stray.left)
        return AddedLine(
            words, base, self._stated_size * max(1, stray.height / size / _TALLEST_LINE), angle, slope
        )


def _part_of(line: Letters | None, words: Sequence[Word], at: int) -> Letters | None:
    """Returns what a reading of a whole line has for one of its words."""
    if line is None:
        return None
    before, after = ("".join(each.text for each in part) for part in (words[:at], words[at + 1 :]))
    start, end, _ = align(before, words[at].text, after, line.text, line.places, words[at][1:])
    return line.part(start, end) if start < end else None


def _settled(word: str, quick: Letters | None, close: Letters | None) -> tuple[str, str, Certainty]:
    """Returns a word as `Choice` does. With no layer to agree, both of its readings must."""
    if not (is_number(word) or may_be_code(word)):
        return word, word, Certainty.LIKELY
    if not (quick and close):
        return word, "", Certainty.UNSURE
    if confirms(word, quick) and confirms(word, close):
        return word, word, Certainty.CLEAR
    if confirms(word, close) and not is_number(quick.text):
        return word, word, Certainty.LIKELY
    return word, quick.text.strip(), Certainty.UNSURE
