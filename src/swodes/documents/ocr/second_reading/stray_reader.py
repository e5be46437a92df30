"""Reading the print that a layer has dropped, and telling it from drawings, rules and specks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from PIL import Image, ImageOps, ImageStat

from swodes.documents.ocr.page_lines import Word, words_in
from swodes.documents.ocr.recogniser import Letters
from swodes.documents.ocr.second_reading.alignment import align
from swodes.documents.ocr.second_reading.choice import confirms
from swodes.documents.ocr.second_reading.layer_lines import LayerLine, ems_of
from swodes.documents.ocr.second_reading.line_ink import MIDDLE, PagePicture
from swodes.documents.ocr.second_reading.line_reader import CLOSE_HEIGHT, CountingReader
from swodes.documents.ocr.second_reading.spelling import gist, has_sound_code, is_cut_short, is_number, tidied
from swodes.documents.ocr.second_reading.stray_ink import Stray, TextFrame
from swodes.documents.ocr.second_reading.stretches import Stretch
from swodes.documents.ocr.second_reading.wanted import ends_in_label, is_about_the_game, may_be_code
from swodes.documents.pdf.extract.mends import AddedLine, InkWord
from swodes.reading.rereadings import Certainty

_SURE_LETTERS = 0.85  # the mean chance of the letters of a line that is added
_FEWEST_LETTERS = 5  # different ones; the model reads hatching as one or two
_LEAST_READ = 0.5  # of the width of some ink, that the letters read in it must account for
# Distances are in ems.
_PADDING = 0.2
_SMALL_HEIGHT = 1.75  # of the cutting for the second of its two readings
_SLACK = 0.08  # of the page beside the ink, that is cut out with it
_WIDER = 0.6  # and that is added for a second reading, which then shows a cut through a word
_SHORTEST_LINE = 4  # shorter ink that cannot be read may be a bullet or an ornament
_LOWEST_LINE = 0.65  # and lower, a dotted rule
_TALLEST_LINE = 1.15  # of the body's type
_LEVEL = 0.5  # between the baselines of one line
_NARROWEST_CODE = 0.9
_BESIDE = 2.5  # from the end of a line to a word that was dropped from it
_NEXT_LINE = 1.8


class Strays(NamedTuple):
    lines: list[tuple[Stretch, AddedLine]]
    has_unread: bool


class StrayReader:
    def __init__(
        self, page: PagePicture, lines: Sequence[LayerLine], frame: TextFrame, reader: CountingReader
    ) -> None:
        self._page, self._lines, self._frame, self._reader = page, lines, frame, reader
        # An added line takes the layer's own measure of size, or it would seem a heading or a note.
        self._stated_size = lines[0].body_size

    def read(self, stretches: Sequence[Stretch], limit: int) -> Strays:
        """Reads those among the layer's lines first. Only ink that gives no print counts toward the limit."""
        lines: list[tuple[Stretch, AddedLine]] = []
        has_unread = False
        in_text = {at for at, each in enumerate(stretches) if self._lines_near(each.stray)}
        waiting = set(range(len(stretches)))
        while waiting:
            at = min(waiting & in_text or waiting)
            waiting.remove(at)
            stretch, is_in_text, spent = stretches[at], at in in_text, self._reader.spent
            if not (is_in_text or self._is_like_line(stretch.stray)):
                continue
            if spent >= limit:
                has_unread |= self._is_like_line(stretch.stray)
                continue
            cutting = self._cutting(stretch.stray, stretch.left, stretch.right, CLOSE_HEIGHT)
            letters = self._reader.read(cutting)
            own = self._stray_part(stretch, cutting, letters)
            if (
                not own
                or min(own.score, letters.score) < _SURE_LETTERS
                or not re.search(r"\w{2}|\d", letters.text)
            ):
                has_unread |= self._is_surely_print(stretch.stray, (own or letters).text)
            elif is_in_text or is_about_the_game(letters.text):
                lines.append((stretch, self._as_line(stretch, cutting, letters)))
                limit += self._reader.spent - spent
                in_text.add(at)
                # The lines round it are in the text now, even any that were passed over.
                for key, other in enumerate(stretches):
                    if key not in in_text and self._are_near(stretch, other):
                        in_text.add(key)
                        waiting.add(key)
        return Strays(lines, has_unread)

    def _start_of(self, stretch: Stretch, cutting: Image.Image) -> float:
        """Returns how far along its line the cutting of a whole stretch starts."""
        return (stretch.left + stretch.right - cutting.width / self._page.scale) / 2

    def _stray_part(self, stretch: Stretch, cutting: Image.Image, letters: Letters) -> Letters | None:
        """Returns what was read of the stray ink itself, since clear neighbours would hide a blot."""
        start, stray, slack = self._start_of(stretch, cutting), stretch.stray, _PADDING * self._frame.size
        own = [
            at
            for at, place in enumerate(letters.places)
            if letters.text[at] != " "
            and stray.left - slack < start + place / self._page.scale < stray.right + slack
        ]
        if not own:
            return None
        part = letters.part(own[0], own[-1] + 1)
        is_all = ems_of(part.text) * self._frame.size > _LEAST_READ * (stray.right - stray.left)
        return part if is_all else None

    def _are_near(self, one: Stretch, other: Stretch) -> bool:
        size = self._frame.size
        aside = max(one.left - other.right, other.left - one.right)
        return abs(one.stray.base - other.stray.base) < _NEXT_LINE * size and aside < _BESIDE * size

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

    def _is_surely_print(self, stray: Stray, text: str) -> bool:
        """Returns whether ink that cannot be read is print even so, by where it stands or by its letters."""
        size, near = self._frame.size, self._lines_near(stray)
        if has_sound_code(text) and stray.has_strokes and stray.right - stray.left >= size:
            return True
        rises = [(line.base_at(stray.left) - stray.base) / size for line in near]
        if any(
            abs(rise) < _LEVEL and line.right < stray.left + size and ends_in_label(line.text)
            for line, rise in zip(near, rises, strict=True)
        ):
            return stray.right - stray.left >= _NARROWEST_CODE * size
        is_between_lines = bool(rises) and min(rises) < -_LEVEL and max(rises) > _LEVEL
        has_letters = len(set(filter(str.isalnum, text))) >= _FEWEST_LETTERS
        return self._has_line_size(stray) and (is_between_lines or (stray.has_strokes and has_letters))

    def _cutting(self, stray: Stray, left: float, right: float, height: float) -> Image.Image:
        """Returns a picture of a part of a stray's line, so many ems high, with bare paper at each end."""
        angle, slope, size = self._frame
        size = max(size, stray.height)
        ends = [
            (at, stray.base + slope * (at - stray.left) + MIDDLE * size)
            for at in (left - _SLACK * size, right + _SLACK * size)
        ]
        cutting = self._page.strip(angle, ends[0], ends[1], height * size).cut_from(self._page.picture)
        border = round(_PADDING * size * self._page.scale)
        return ImageOps.expand(cutting, (border, 0), fill=round(ImageStat.Stat(cutting).median[0]))

    def _as_line(self, stretch: Stretch, cutting: Image.Image, close: Letters) -> AddedLine:
        """Returns the words of a stretch. Any that may be numbers are read once more."""
        (angle, slope, size), stray, scale = self._frame, stretch.stray, self._page.scale
        start = self._start_of(stretch, cutting)
        found, words = words_in(cutting, close)[1], []
        for at, word in enumerate(found):
            sides = start + word.start / scale, start + word.end / scale
            other, certainty = word.text, Certainty.LIKELY
            if is_number(word.text) or may_be_code(word.text):
                other, certainty = _settled(
                    word.text, _part_of(close, found, at), self._other_readings(stretch, found, at, sides)
                )
            words.append(InkWord(tidied(word.text), tidied(other), certainty, *sides))
        base = stray.base + slope * (words[0].left - stray.left)
        return AddedLine(
            words, base, self._stated_size * max(1, stray.height / size / _TALLEST_LINE), angle, slope
        )

    def _other_readings(
        self, stretch: Stretch, words: Sequence[Word], at: int, sides: tuple[float, float]
    ) -> Iterator[Letters | None]:
        """Yields a word as read alone, and then in its line. Neither has the first reading's size or cuts."""
        wider = _WIDER * self._frame.size
        start, end = stretch.left - wider, stretch.right + wider
        left, right = sides[0] if at else start, sides[1] if at + 1 < len(words) else end
        for low, high, around, own in ((left, right, [words[at]], 0), (start, end, words, at)):
            shift = (stretch.left - low) * self._page.scale
            moved = [Word(word.text, word.start + shift, word.end + shift) for word in around]
            letters = self._reader.read(self._cutting(stretch.stray, low, high, _SMALL_HEIGHT))
            yield _part_of(letters, moved, own)


def _part_of(line: Letters, words: Sequence[Word], at: int) -> Letters | None:
    """Returns what a reading of a whole line has for one of its words."""
    before, after = ("".join(each.text for each in part) for part in (words[:at], words[at + 1 :]))
    start, end, _ = align(before, words[at].text, after, line.text, line.places, words[at][1:])
    return line.part(start, end) if start < end else None


def _settled(word: str, close: Letters | None, others: Iterable[Letters | None]) -> tuple[str, Certainty]:
    """Returns a number's other reading and its certainty. With no layer to agree, two readings must."""
    other, certainty = "", Certainty.CLEAR
    for reading in others:
        if close and reading and confirms(word, reading) and confirms(word, close):
            return word, certainty
        other, certainty = reading.text.strip() if reading else other, Certainty.LIKELY
        if is_number(other) and gist(other) != gist(word) and not is_cut_short(word, other):
            break
    return other, Certainty.UNSURE
