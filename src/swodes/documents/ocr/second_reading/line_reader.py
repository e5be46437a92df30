"""Reading one word of a layer's line from the ink: alone and small, or among its neighbours and large."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from swodes.documents.ocr.recogniser import Letters, Recogniser, model_width
from swodes.documents.ocr.second_reading.alignment import align
from swodes.documents.ocr.second_reading.layer_lines import LayerLine
from swodes.documents.ocr.second_reading.line_ink import LineInk, PagePicture
from swodes.documents.ocr.second_reading.spelling import is_cut_short
from swodes.documents.ocr.strips import widest_gap

# The model scales every cutting to one height, so a taller cutting is narrower, and quicker to read.
QUICK_HEIGHT = 2.0  # ems
QUICKEST_HEIGHT = 2.4  # in any taller, so many words need the close reading that nothing is saved
CLOSE_HEIGHT = 1.35
_PADDING = 0.14  # ems of paper on each side of a cutting
_LEAST_PADDING = 0.06
_NEIGHBOUR_MATCH = 0.6  # of the neighbours' letters must be found, or the layer's boxes are off the ink
_CONTEXT = 3.5  # ems; the most of a neighbour that is read with a word


class Sighting(NamedTuple):
    """One reading of a word, and the sides of its ink along the line."""

    letters: Letters
    left: float
    right: float


class CountingReader:
    """Reads cuttings and counts their width, since going by a clock would give other results each time."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self.spent = 0

    def read(self, cutting: Image.Image) -> Letters:
        return self.read_words([cutting])[0]

    def read_words(self, cuttings: Sequence[Image.Image]) -> list[Letters]:
        self.spent += sum(map(model_width, cuttings))
        return self._recogniser.read_all(cuttings)


class LineReader:
    def __init__(self, page: PagePicture, line: LayerLine, reader: CountingReader) -> None:
        self.words = [word.text for word in line.words]
        self._ink, self._reader = LineInk(page, line), reader
        self._read: dict[tuple[int, int], Letters] = {}

    def cutting_of(self, word: int, height: float) -> Image.Image:
        """Returns the picture of a word by itself, for the quick reading."""
        return self._ink.cutting(*self._padded(word, word), height)

    def sides(self, word: int) -> tuple[float, float]:
        """Returns how far along the line a word's ink starts and ends."""
        left, right = self._ink.sides(word, word)
        return self._ink.along(left), self._ink.along(right)

    def runs_on(self, word: int) -> bool:
        """Returns whether a word's ink goes on with no space into the box of the next."""
        return self._ink.runs_on(word)

    def is_rule(self, word: int) -> bool:
        """Returns whether a word's ink is only an upright stroke, taller than any letter."""
        return self._ink.is_rule(word)

    def holds(self, left: float, right: float) -> bool:
        """Returns whether a stretch along the line is mostly a part of the line's own ink."""
        start, end = self._ink.line_sides()
        return start < self._ink.column((left + right) / 2) < end

    def alone(self, left: float, right: float, height: float) -> Sighting:
        """Returns the reading of just the ink between two places along the line."""
        padding = _LEAST_PADDING * self._ink.em
        start, end = round(self._ink.column(left) - padding), round(self._ink.column(right) + padding)
        return Sighting(self._reader.read(self._ink.cutting(max(0, start), end, height)), left, right)

    def whole(self) -> str:
        """Returns the close reading of all the line's ink."""
        left, right = self._ink.line_sides()
        return self.alone(self._ink.along(left), self._ink.along(right), CLOSE_HEIGHT).letters.text

    def closely(self, word: int) -> Sighting:
        """Returns the close reading of a word by itself."""
        return Sighting(self._reader.read(self.cutting_of(word, CLOSE_HEIGHT)), *self.sides(word))

    def among_neighbours(self, word: int) -> Sighting | None:
        """Returns the close reading of a word, or None if no letters answer to it."""
        first, last = max(0, word - 1), min(len(self.words) - 1, word + 1)
        (start, end), (left, right) = self._padded(first, last), self._ink.sides(word, word)
        reach = _CONTEXT * self._ink.em
        found, is_aligned = self._find(word, max(start, round(left - reach)), min(end, round(right + reach)))
        if found and is_aligned and not is_cut_short(self.words[word], found.letters.text):
            return found
        (left, right), padding = self._ink.line_sides(), _PADDING * self._ink.em
        return self._find(word, max(0, round(left - padding)), round(right + padding))[0]

    def _padded(self, first: int, last: int) -> tuple[int, int]:
        ink = self._ink
        (left, right), (low, high) = ink.sides(first, last), ink.room(first, last)
        most, least = _PADDING * ink.em, _LEAST_PADDING * ink.em
        start, end = min(left - least, max(low, left - most)), max(right + least, min(high, right + most))
        return max(0, round(start)), min(len(ink.inked), round(end))

    def _find(self, word: int, start: int, end: int) -> tuple[Sighting | None, bool]:
        """Reads between two columns. Returns the word's part, and whether its neighbours were found too."""
        ink = self._ink
        if (start, end) not in self._read:
            self._read[start, end] = self._reader.read(ink.cutting(start, end, CLOSE_HEIGHT))
        letters = self._read[start, end]
        places = [start + place for place in letters.places]
        before, after = self._letters_between(start, word, end)
        first, last, share = align(before, self.words[word], after, letters.text, places, ink.boxes[word])
        if first >= last:
            return None, False
        left, right = ink.word_at(places[first], places[last - 1])
        if earlier := letters.text[:first].rstrip():
            left = min(places[first], widest_gap(ink.inked, places[len(earlier) - 1], places[first])[1])
        if later := letters.text[last:].lstrip():
            right = max(places[last - 1] + 1, widest_gap(ink.inked, places[last - 1], places[-len(later)])[0])
        found = Sighting(letters.part(first, last), ink.along(max(start, left)), ink.along(min(end, right)))
        return found, share >= _NEIGHBOUR_MATCH

    def _letters_between(self, start: int, word: int, end: int) -> tuple[str, str]:
        """Returns the layer's letters that lie between two columns: those before a word, and those after."""
        if start <= self._ink.line_sides()[0] and self._ink.line_sides()[1] <= end:
            return " ".join(self.words[:word]), " ".join(self.words[word + 1 :])
        inside = [
            "".join(
                letter
                for at, letter in enumerate(text)
                if start <= left + (right - left) * (at + 0.5) / len(text) <= end
            )
            for text, (left, right) in zip(self.words, self._ink.boxes, strict=True)
        ]
        return " ".join(inside[:word]).strip(), " ".join(inside[word + 1 :]).strip()
