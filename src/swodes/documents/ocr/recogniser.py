"""Reading the letters in a cutting of one line, and saying how well any other text would fit its ink."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from string import digits

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from swodes.documents.ocr.models import RECOGNISER, load_model

_HEIGHT = 48  # pixels; the model takes no other
_STEP = 8  # pixels; the model gives one row of chances for each
_NARROWEST = 4 * _STEP
_WIDEST = 6000
_ROW_WIDTH = 800  # pixels; the model is no quicker on a longer row
_NO_LETTER = ""
# On a blurred page the model takes most commas for full stops, and hardly ever a full stop for a comma.
_COMMA_WEIGHT = 100
_STOP_OR_COMMA = re.compile(r"\.(?= |\Z|[^\W\d_]{2}|\d{3}(?!\d))")

_Chances = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Letters:
    """What the model made of a cutting."""

    text: str
    steps: list[int]  # the row of `chances` at which each character was read
    step_width: float  # in the cutting's own pixels
    chances: _Chances  # a row for each step along the cutting, and a column for each character
    columns: Mapping[str, int]

    @property
    def places(self) -> list[float]:
        """Roughly where each character stands in the cutting."""
        return [(step + 0.5) * self.step_width for step in self.steps]

    @property
    def score(self) -> float:
        """The mean chance that a character is right."""
        return float(self.chances[self.steps].max(axis=1).mean()) if self.steps else 0

    def weakest_figure(self) -> tuple[float, str]:
        """Returns how clear the least clear figure is, and the text with the next likeliest in its place.

        A figure's clearness is its share of the chance of all ten figures.
        """
        weakest = 1.0, self.text
        for at, letter in enumerate(self.text):
            if letter in digits:
                chances = self.chances[self.steps[at], [self.columns[figure] for figure in digits]]
                runner_up = self.text[:at] + digits[chances.argsort()[-2]] + self.text[at + 1 :]
                weakest = min(weakest, (float(chances.max() / chances.sum()), runner_up))
        return weakest

    def part(self, start: int, end: int) -> "Letters":
        """Returns the reading of the ink that lies nearer to these characters than to the others."""
        first = (self.steps[start - 1] + self.steps[start]) // 2 + 1 if start else 0
        last = (self.steps[end - 1] + self.steps[end]) // 2 + 1 if end < len(self.text) else None
        steps = [step - first for step in self.steps[start:end]]
        return Letters(self.text[start:end], steps, self.step_width, self.chances[first:last], self.columns)

    def chance_of(self, spelling: Sequence[str]) -> float:
        """Returns the chance that the ink has one character from each of these strings in turn.

        Spaces are disregarded. This is the forward sum of connectionist temporal classification.
        """
        wanted = [choices for choices in spelling if choices != " "]
        # A path goes through these states in order: a blank, the first letter, a blank, the second...
        fits = np.empty((len(self.chances), 2 * len(wanted) + 1))
        fits[:, ::2] = self._chance_by_step([_NO_LETTER, " "])[:, None]
        may_skip_blank = np.zeros(fits.shape[1])
        for at, choices in enumerate(wanted):
            fits[:, 2 * at + 1] = self._chance_by_step(choices)
            may_skip_blank[2 * at + 1] = at > 0 and choices != wanted[at - 1]
        paths = np.zeros(fits.shape[1] + 2)
        paths[2] = 1
        for fit in fits:
            paths[2:] = fit * (paths[2:] + paths[1:-1] + may_skip_blank * paths[:-2])
        return float(paths[-2:].sum())

    def _chance_by_step(self, choices: Sequence[str]) -> _Chances:
        known = [self.columns[each] for each in choices if each in self.columns]
        summed: _Chances = self.chances[:, known].sum(axis=1)
        return summed


class Recogniser:
    def __init__(self, threads: int) -> None:
        self._model = load_model(RECOGNISER, threads)
        listed = self._model.get_modelmeta().custom_metadata_map["character"].splitlines()
        spelt = [_NO_LETTER, *map(_western, listed), " "]
        # The model knows thousands of characters. Those that stand for one western character are added up.
        kept = sorted((letter, column) for column, letter in enumerate(spelt) if letter is not None)
        self._kept = np.array([column for _, column in kept])
        self._alphabet, self._firsts = np.unique([letter for letter, _ in kept], return_index=True)
        self._columns = {str(letter): column for column, letter in enumerate(self._alphabet)}

    def read(self, cutting: Image.Image) -> Letters:
        return self.read_all([cutting])[0]

    def read_all(self, cuttings: Sequence[Image.Image]) -> list[Letters]:
        """Returns the reading of each cutting. Short ones are set side by side, which is quicker."""
        found = []
        for row in _rows_of(cuttings):
            sized = [each.resize((model_width(each), _HEIGHT), Image.Resampling.BICUBIC) for each in row]
            pixels = np.hstack([np.asarray(each.convert("RGB"), dtype=np.float32) for each in sized])
            blue_first = pixels.transpose(2, 0, 1)[::-1]
            every_chance = self._model.run(None, {"x": blue_first[None] / 127.5 - 1})[0][0]
            chances = np.add.reduceat(every_chance[:, self._kept], self._firsts, axis=1)
            ends = list(accumulate(each.width // _STEP for each in sized))
            found += list(map(self._letters, row, np.split(chances, ends[:-1])))
        return found

    def _letters(self, cutting: Image.Image, chances: _Chances) -> Letters:
        best = chances.argmax(axis=1)
        is_new = np.diff(best, prepend=-1) != 0
        steps = np.flatnonzero(is_new & (best != self._columns[_NO_LETTER])).tolist()
        text = "".join(self._alphabet[best[steps]])

        def stop_or_comma(stop: re.Match[str]) -> str:
            by_mark = chances[steps[stop.start()]]
            return "," if _COMMA_WEIGHT * by_mark[self._columns[","]] > by_mark[self._columns["."]] else "."

        text = _STOP_OR_COMMA.sub(stop_or_comma, text)
        return Letters(text, steps, cutting.width / len(best), chances, self._columns)


@cache
def shared_recogniser() -> Recogniser:
    """Returns a recogniser that is loaded only once, since that takes as long as reading thirty codes."""
    return Recogniser(threads=1)


def _rows_of(cuttings: Sequence[Image.Image]) -> list[list[Image.Image]]:
    rows: list[list[Image.Image]] = []
    for cutting in cuttings:
        if not rows or sum(map(model_width, (*rows[-1], cutting))) > _ROW_WIDTH:
            rows.append([])
        rows[-1].append(cutting)
    return rows


def model_width(cutting: Image.Image) -> int:
    """Returns how many pixels wide a cutting is when the model reads it, which its time goes by."""
    width = cutting.width * _HEIGHT / cutting.height
    return min(_WIDEST, max(_NARROWEST, _STEP * math.ceil(width / _STEP)))


def _western(letter: str) -> str | None:
    """Returns the character of Windows-1252 that this one stands for, as "," for a full-width comma."""
    for form in (letter, unicodedata.normalize("NFKC", letter).replace("−", "-")):
        if len(form) == 1 and form.encode("cp1252", "ignore"):
            return form
    return None
