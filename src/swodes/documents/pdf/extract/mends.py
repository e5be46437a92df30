"""What the second reading made of a scanned page, and putting that into the page's runs."""

import re
from array import array
from dataclasses import dataclass

from swodes.documents.pdf.extract.text_run import TextRun, character_at
from swodes.reading.rereadings import Certainty, WordReadings

_SAME_BOX = 0.3  # ems; a word that keeps its spelling keeps its box too, unless its ink is further off


@dataclass(frozen=True, slots=True)
class InkWord:
    """A word as it was read again, and the sides of its ink. It may have a space in it, as `4D +2` has."""

    text: str
    other: str  # the reading that was not chosen
    certainty: Certainty
    left: float
    right: float


@dataclass(frozen=True, slots=True)
class Mend:
    """A word in place of the `layer`'s own, which starts at a point on a baseline."""

    along: float
    across: float
    layer: str
    word: InkWord


@dataclass(frozen=True, slots=True)
class AddedLine:
    """Print that the layer lacks. Its measures are those of a `TextRun`."""

    words: list[InkWord]
    base: float  # at the first word
    size: float
    angle: int
    slope: float


@dataclass(frozen=True, slots=True)
class Mends:
    words: list[Mend]  # in the order of the runs and their characters
    lines: list[AddedLine]


def apply_mends(runs: list[TextRun], mends: Mends, page: int) -> None:
    """Changes the runs of a page, counted from 1. Each word remembers what the layer had, for its id."""
    places = [
        (found, mend)
        for mend in mends.words
        if (found := character_at(runs, mend.along, mend.across, mend.layer))
    ]
    layers = [_in_layer(run, start, mend, page) for (run, start), mend in places]
    emptied = {run for (run, _), mend in places if not mend.word.text}
    for ((run, start), mend), readings in reversed(list(zip(places, layers, strict=True))):
        word, end = mend.word, start + len(readings.layer)
        moved = max(abs(word.left - run.lefts[start]), abs(word.right - run.rights[end - 1]))
        if word.text == readings.layer and moved < _SAME_BOX * run.size:
            run.set_readings(start, end, (readings,) * len(word.text))
        else:
            run.respell(start, end, word.text, (word.left, word.right), readings)
    runs[:] = [part for run in runs for part in (_parts_left(run) if run in emptied else [run])]
    for line in mends.lines:
        _add_line(runs, line)


def _parts_left(run: TextRun) -> list[TextRun]:
    """Returns the parts of a run on each side of the words that were taken out, such as a table's rules."""
    return [run.part(*part.span()) for part in re.finditer(r"\S+(?: \S+)*", run.text)]


def _in_layer(run: TextRun, start: int, mend: Mend, page: int) -> WordReadings:
    keys = tuple(run.place_key(page, at) for at in range(start, start + len(mend.layer)))
    return WordReadings(mend.word.other, mend.word.certainty, mend.layer, keys)


def _add_line(runs: list[TextRun], line: AddedLine) -> None:
    """Puts a line where a layer would have drawn it, since the order of drawing helps to tell columns."""
    run = _as_run(line)
    alike = [each for each in runs if each.scanned and each.angle == run.angle]
    if not alike:
        return
    run.straighten(line.slope, lean=line.slope)
    before = min(alike, key=lambda each: _distance_back(run, each))
    run.glyphs = array("i", [before.glyphs[-1] + 1] * len(run.text))
    runs.insert(runs.index(before) + 1, run)


def _distance_back(run: TextRun, other: TextRun) -> tuple[bool, float]:
    """Returns a key by which the run that is read just before this one comes first."""
    rise, aside = other.base - run.base, max(0, other.left - run.right, run.left - other.right)
    is_level = abs(rise) < run.size / 2
    is_after = other.left > run.left if is_level else rise < 0
    return is_after, abs(rise) + aside


def _as_run(line: AddedLine) -> TextRun:
    """Returns a run that has one blank character for each word and each gap, and then spells the words."""
    sides = array("f", (side for word in line.words for side in (word.left, word.right)))
    count = len(sides) - 1
    glyphs = array("i", [0] * count)
    run = TextRun(" " * count, line.base, line.size, line.angle, glyphs, sides[:-1], sides[1:], scanned=True)
    run.slope = line.slope
    for at, word in reversed(list(enumerate(line.words))):
        readings = WordReadings(word.other, word.certainty, "", ())
        run.respell(2 * at, 2 * at + 1, word.text, (word.left, word.right), readings)
    return run
