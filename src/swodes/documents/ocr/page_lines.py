"""Reading all the words in a picture, and where their ink is. Distances are in pixels, with y downward."""

import cmath
import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image

from swodes.documents.ocr.blobs import Mask
from swodes.documents.ocr.detector import Detector
from swodes.documents.ocr.recogniser import Letters, Recogniser
from swodes.documents.ocr.strips import Strip, ink_of, inked_columns, letter_rows, widest_gap

_TRIAL_LINES = 5  # are read both ways up
_TRIAL_LENGTH = 12  # times a line's height
_MOST_TILT = math.radians(3)  # the lines of a picture that is turned further are found on a straight copy
_LEAST_SCORE = 0.6
_SHORTEST_UNREAD = 4  # times its height; a shorter mark that cannot be read may be part of a drawing
# The model drops some spaces. At these places the ink decides, by a gap of this share of the letters' height.
_LOST_SPACE = re.compile(r"(?<=[,:;])(?=[^\W\d])|(?<=[a-z][a-z,:;])(?=\d)")
_SPACE = 0.25
_BAR_DEPTH = 0.25  # of the letters' height


class Word(NamedTuple):
    text: str
    start: float  # along the line
    end: float


class TextLine(NamedTuple):
    origin: complex  # on the baseline, as x + yj
    direction: complex  # of length 1
    height: float  # with some white above and below
    words: list[Word]


class PageLines(NamedTuple):
    turn: int  # the degrees by which to turn the picture clockwise to be upright, in whole quarters
    lines: list[TextLine]  # as the picture lies
    has_unread: bool  # some line was found, but could not be read


def read_lines(picture: Image.Image, detector: Detector, recogniser: Recogniser) -> PageLines:
    """Returns the lines of an RGB picture, however it is turned."""
    strips = detector.find_strips(picture)
    if not strips:
        return PageLines(0, [], has_unread=False)
    strips = _right_way_up(picture, strips, recogniser)
    tilt = cmath.phase(sum(strip.direction * strip.length for strip in strips))
    if abs(tilt) > _MOST_TILT:
        strips = _found_straight(picture, cmath.rect(1, tilt), detector)
    lines, has_unread = [], False
    for strip in strips:
        cutting = strip.cut_from(picture)
        letters = recogniser.read(cutting)
        if letters.score >= _LEAST_SCORE and letters.text.strip():
            base, words = words_in(cutting, letters)
            lines.append(TextLine(strip.point(0, base), strip.direction, strip.height, words))
        else:
            has_unread |= strip.length > _SHORTEST_UNREAD * strip.height
    return PageLines(90 * round(-math.degrees(tilt) / 90) % 360 if lines else 0, lines, has_unread)


def _right_way_up(picture: Image.Image, strips: list[Strip], recogniser: Recogniser) -> list[Strip]:
    """Returns the strips running the way in which the longest of them read better."""
    longest = sorted(strips, key=lambda strip: -strip.length)[:_TRIAL_LINES]
    trials = [
        strip._replace(length=min(strip.length, _TRIAL_LENGTH * strip.height)).cut_from(picture)
        for strip in longest
    ]

    def sureness(cuttings: Sequence[Image.Image]) -> float:
        return sum(len(letters.text) * letters.score**4 for letters in map(recogniser.read, cuttings))

    if sureness(trials) >= sureness([each.rotate(180) for each in trials]):
        return strips
    return [strip._replace(direction=-strip.direction) for strip in strips]


def _found_straight(picture: Image.Image, way: complex, detector: Detector) -> list[Strip]:
    """Returns the lines as found on an upright copy, since the model runs turned lines together."""
    across, down = abs(way.real), abs(way.imag)
    width, height = picture.size
    whole = Strip(
        complex(width, height) / 2, way, width * across + height * down, width * down + height * across
    )
    return [
        strip._replace(
            centre=whole.point(strip.centre.real, strip.centre.imag),
            direction=strip.direction * way * math.copysign(1, strip.direction.real),
        )
        for strip in detector.find_strips(whole.cut_from(picture))
    ]


def words_in(cutting: Image.Image, letters: Letters) -> tuple[int, list[Word]]:
    """Returns a line's baseline and its words. The model places letters only roughly, so the ink decides."""
    ink = ink_of(cutting)
    top, base = letter_rows(ink)
    inked, places = inked_columns(ink[top : base + 1]), letters.places
    spans: list[tuple[int, int]] = []
    for word in re.finditer(r"\S+", letters.text):
        cuts = [word.start()]
        for lost in _LOST_SPACE.finditer(letters.text, word.start() + 1, word.end()):
            start, end = widest_gap(inked, places[lost.start() - 1], places[lost.start()])
            if end - start > _SPACE * (base - top):
                cuts.append(lost.start())
        spans += pairwise([*cuts, word.end()])
    marks = np.flatnonzero(inked)
    first, last, reach = places[spans[0][0]], places[spans[-1][1] - 1], 0.5 * cutting.height
    near = marks[(marks > first - reach) & (marks < last + reach)]
    edges = [min(first, near[0]) if len(near) else first]
    for (_, before), (after, _) in pairwise(spans):
        edges += widest_gap(inked, places[before - 1], places[after])
    edges.append(max(last + 1, near[-1] + 1) if len(near) else last + 1)
    words = [
        Word(letters.text[low:high], float(start), float(max(end, start + 1)))
        for (low, high), start, end in zip(spans, edges[::2], edges[1::2], strict=True)
    ]
    below = ink[base : base + max(2, round(_BAR_DEPTH * (base - top)))]
    return base, [word._replace(text="|") if _is_bar(word, below) else word for word in words]


def _is_bar(word: Word, below: Mask) -> bool:
    """Returns whether a lone 1 is an upright rule, which goes on through the rows `below` the baseline."""
    own = below[:, int(word.start) : int(word.end) + 1]
    return word.text == "1" and own.size > 0 and bool(own.any(axis=1).all())
