"""The words in a picture and where their ink is, by RapidOCR. Distances are in pixels, with y downward."""

import cmath
import math
import os
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

# They are in RapidOCR's wheel. Given no path, it would download a model that it found missing.
_MODELS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}
_FINDING_PIXELS = 1_800_000  # lines are found on a copy of this size, and read from the picture itself
_LONG_LINE = 8  # times its height; a shorter line's own slope is not trusted
_TRIAL_LINES = 5  # are read both ways up
_TRIAL_LENGTH = 12  # times a line's height
_LEAST_SCORE = 0.5
# The model drops some spaces. At these places the ink decides, by a gap of this share of the letters' height.
_LOST_SPACE = re.compile(r"(?<=[,:;])(?=[^\W\d])|(?<=[a-z][a-z,:;])(?=\d)")
_SPACE = 0.25
_BASELINE_INK = 0.4  # of the fullest row's ink, that the baseline has


class Word(NamedTuple):
    text: str
    start: float  # along the line
    end: float


class TextLine(NamedTuple):
    origin: complex  # on the baseline, as x + yj
    direction: complex  # of length 1
    height: float  # with some white above and below
    words: list[Word]


class _Strip(NamedTuple):
    """The rectangle round a line."""

    centre: complex
    direction: complex
    length: float
    height: float

    def point(self, along: float, down: float) -> complex:
        """From its top left corner."""
        return self.centre + self.direction * complex(along - self.length / 2, down - self.height / 2)

    def cut_from(self, picture: Image.Image) -> Image.Image:
        corners = ((0, 0), (0, self.height), (self.length, self.height), (self.length, 0))
        quad = [
            part for corner in corners for point in [self.point(*corner)] for part in (point.real, point.imag)
        ]
        size = (max(1, round(self.length)), max(1, round(self.height)))
        return picture.transform(
            size, Image.Transform.QUAD, quad, Image.Resampling.BICUBIC, fillcolor="white"
        )


class Recogniser:
    def __init__(self, threads: int) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or ONNX Runtime reports its use to its makers
        import onnxruntime
        import rapidocr

        onnxruntime.disable_telemetry_events()
        models = Path(rapidocr.__file__).with_name("models")
        self._engine = rapidocr.RapidOCR(
            params={
                "Global.log_level": "critical",
                "Global.use_preprocess_img": False,
                "Global.return_word_box": True,
                "Det.limit_side_len": 32,
                "Rec.rec_batch_num": 1,
                "EngineConfig.onnxruntime.intra_op_num_threads": threads,
                **{f"{step}.model_path": str(models / name) for step, name in _MODELS.items()},
            }
        )

    def read(self, picture: Image.Image) -> tuple[int, list[TextLine]]:
        """The degrees by which to turn an RGB picture clockwise to be upright, and its lines as it lies."""
        strips = self._find_strips(picture)
        if not strips:
            return 0, []
        way = self._reading_direction(picture, strips)
        strips = _aligned(strips, way)
        cuttings = [strip.cut_from(picture) for strip in strips]
        read = self._recognise(cuttings)
        lines = [
            _line(strip, cutting, found)
            for strip, cutting, found, score in zip(
                strips, cuttings, read.word_results, read.scores, strict=True
            )
            if score >= _LEAST_SCORE and found.words
        ]
        return (round(-math.degrees(cmath.phase(way))) % 360 if lines else 0), lines

    def _recognise(self, cuttings: Sequence[Image.Image]) -> Any:
        return self._engine.recognize_txt([np.asarray(cutting)[:, :, ::-1] for cutting in cuttings])

    def _find_strips(self, picture: Image.Image) -> list[_Strip]:
        scale = min(1, math.sqrt(_FINDING_PIXELS / (picture.width * picture.height)))
        size = (max(32, round(picture.width * scale)), max(32, round(picture.height * scale)))
        small = picture.resize(size, Image.Resampling.LANCZOS)
        boxes = getattr(self._engine(small, use_cls=False, use_rec=False), "boxes", None)
        strips = []
        for box in () if boxes is None else boxes:
            a, b, c, d = (complex(x * picture.width / size[0], y * picture.height / size[1]) for x, y in box)
            across, down = (b - a + c - d) / 2, (d - a + c - b) / 2
            if across and down:
                strips.append(_Strip((a + b + c + d) / 4, across / abs(across), abs(across), abs(down)))
        return strips

    def _reading_direction(self, picture: Image.Image, strips: Sequence[_Strip]) -> complex:
        """Lines are longer than they are high, and read better one way up than the other."""
        way = 1 if sum(strip.length - strip.height for strip in strips) >= 0 else 1j
        longest = sorted(_aligned(strips, way), key=lambda strip: -strip.length)[:_TRIAL_LINES]
        trials = [
            strip._replace(length=min(strip.length, _TRIAL_LENGTH * strip.height)).cut_from(picture)
            for strip in longest
        ]

        def sureness(cuttings: Sequence[Image.Image]) -> float:
            read = self._recognise(cuttings)
            return float(
                sum(len(text) * score**4 for text, score in zip(read.txts, read.scores, strict=True))
            )

        return way if sureness(trials) >= sureness([each.rotate(180) for each in trials]) else -way


def _aligned(strips: Sequence[_Strip], way: complex) -> list[_Strip]:
    """The strips turned to run this way. Short ones take the usual slope."""
    turned = [
        _Strip(centre, direction * way, *((height, length) if way.imag else (length, height)))
        for centre, direction, length, height in strips
    ]
    slopes = [cmath.phase(each.direction / way) for each in turned if each.length > _LONG_LINE * each.height]
    usual = way * cmath.rect(1, median(slopes or [0]))
    return [
        each if each.length > _LONG_LINE * each.height else each._replace(direction=usual) for each in turned
    ]


def _line(strip: _Strip, cutting: Image.Image, found: Any) -> TextLine:
    """The model places letters only roughly, so the baseline and the words' ends are the ink's."""
    grey = np.asarray(cutting.convert("L"), dtype=float)
    contrast = np.abs(grey - np.median(grey))
    ink = contrast > 0.5 * np.quantile(contrast, 0.98)
    rows = ink.sum(axis=1)
    top = base = len(rows) // 2
    full = _BASELINE_INK * np.median(rows[len(rows) * 2 // 5 : len(rows) * 3 // 5 + 1])
    while base < len(rows) and rows[base] > full:
        base += 1
    while top > 0 and rows[top - 1] > full / 3:
        top -= 1
    if base - top < len(rows) / 5:
        top, base = len(rows) // 4, len(rows) * 3 // 4 + 1
    inked = ink[top : base + 1].any(axis=0)
    step = cutting.width / found.line_txt_len
    texts, middles = [], []
    for letters, columns in zip(found.words, found.word_cols, strict=True):
        text, places = "".join(letters), [(column + 0.5) * step for column in columns]
        cuts = [0]
        for at in map(re.Match.start, _LOST_SPACE.finditer(text)):
            start, end = _widest_gap(inked, places[at - 1], places[at])
            if end - start > _SPACE * (base - top):
                cuts.append(at)
        for low, high in pairwise([*cuts, len(text)]):
            texts.append(text[low:high])
            middles.append((places[low], places[high - 1]))
    marks = np.flatnonzero(inked)
    first, last, reach = middles[0][0], middles[-1][1], 0.5 * strip.height
    near = marks[(marks > first - reach) & (marks < last + reach)]
    edges = [min(first, near[0]) if len(near) else first]
    for (_, before), (after, _) in pairwise(middles):
        edges += _widest_gap(inked, before, after)
    edges.append(max(last + 1, near[-1] + 1) if len(near) else last + 1)
    words = [
        Word(text, float(start), float(max(end, start + 1)))
        for text, start, end in zip(texts, edges[::2], edges[1::2], strict=True)
    ]
    return TextLine(strip.point(0, base), strip.direction, strip.height, words)


def _widest_gap(inked: NDArray[np.bool_], low: float, high: float) -> tuple[float, float]:
    """The ends of the widest white that lies at least partly between two columns."""
    marks = np.flatnonzero(inked)
    starts, ends = marks[:-1] + 1, marks[1:]
    widths = np.where((ends > low) & (starts < high), ends - starts, 0)
    if not widths.any():
        return (low + high) / 2 - 1, (low + high) / 2 + 1
    return float(starts[widths.argmax()]), float(ends[widths.argmax()])
