"""Reading one word of a layer's line from the ink: alone and small, or among its neighbours and large."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from swodes.documents.ocr.recogniser import Letters, Recogniser, model_width
from swodes.documents.ocr.second_reading.alignment import align
from swodes.documents.ocr.second_reading.layer_lines import LayerLine
from swodes.documents.ocr.second_reading.line_ink import LineInk, PagePicture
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

    def closely(self, word: int) -> Sighting:
        """Returns the close reading of a word by itself."""
        return Sighting(self._reader.read(self.cutting_of(word, CLOSE_HEIGHT)), *self.sides(word))

    def among_neighbours(self, word: int) -> Sighting | None:
        """Returns the close reading of a word, or None if no letters answer to it."""
        first, last = max(0, word - 1), min(len(self.words) - 1, word + 1)
        (start, end), (left, right) = self._padded(first, last), self._ink.sides(word, word)
        reach = _CONTEXT * self._ink.em
        sighting, is_aligned = self._find(
            word, max(start, round(left - reach)), min(end, round(right + reach))
        )
        if is_aligned:
            return sighting
        return self._find(word, 0, len(self._ink.inked))[0]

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
        found = align(before, self.words[word], after, letters.text, places, ink.boxes[word])
        is_aligned = found.share >= _NEIGHBOUR_MATCH
        if found.start >= found.end:
            return None, is_aligned
        left, right = ink.sides(word, word)
        if found.start and letters.text[: found.start].strip():
            left = widest_gap(
                ink.inked, places[len(letters.text[: found.start].rstrip()) - 1], places[found.start]
            )[1]
        if rest := letters.text[found.end :].lstrip():
            right = widest_gap(ink.inked, places[found.end - 1], places[-len(rest)])[0]
        left, right = min(left, places[found.start]), max(right, places[found.end - 1] + 1)
        return Sighting(letters.part(found.start, found.end), ink.along(left), ink.along(right)), is_aligned

    def _letters_between(self, start: int, word: int, end: int) -> tuple[str, str]:
        """Returns the layer's letters that lie between two columns: those before a word, and those after."""
        inside = [
            "".join(
                letter
                for at, letter in enumerate(text)
                if start <= left + (right - left) * (at + 0.5) / len(text) <= end
            )
            for text, (left, right) in zip(self.words, self._ink.boxes, strict=True)
        ]
        return " ".join(inside[:word]).strip(), " ".join(inside[word + 1 :]).strip()
