"""Finding the lines of print in a picture."""

import cmath
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from swodes.documents.ocr.blobs import blobs_of, points_of
from swodes.documents.ocr.models import DETECTOR, load_model
from swodes.documents.ocr.strips import Strip

_MOST_PIXELS = 1_800_000  # lines are found on a copy of this size, and read from the picture itself
_SIDE_STEP = 32  # the model takes only sides that are multiples of this
_LEAST_CHANCE = 0.3  # that a pixel is in a line
_LEAST_MEAN_CHANCE = 0.5  # over a whole line
_THINNEST = 3  # pixels
_LONG_LINE = 12  # times the height of its core; a shorter line's own slope is not trusted
# The model marks only a line's core. Its margin is this many times the core's area over its perimeter.
_MARGIN = 1.6

_Points = NDArray[np.complex128]


class Detector:
    def __init__(self, threads: int) -> None:
        self._model = load_model(DETECTOR, threads)

    def find_strips(self, picture: Image.Image) -> list[Strip]:
        """Returns the lines of an RGB picture. They all run about the same way, which may be backward."""
        scale = min(1, math.sqrt(_MOST_PIXELS / (picture.width * picture.height)))
        width, height = (_SIDE_STEP * max(1, round(side * scale / _SIDE_STEP)) for side in picture.size)
        chances = self._chances(picture.resize((width, height), Image.Resampling.LANCZOS))
        cores: list[_Points] = []
        for points in map(points_of, blobs_of(chances > _LEAST_CHANCE)):
            mean = chances[points.imag.astype(int), points.real.astype(int)].mean()
            if mean > _LEAST_MEAN_CHANCE and min(np.ptp(points.real), np.ptp(points.imag)) + 1 >= _THINNEST:
                points.real *= picture.width / width
                points.imag *= picture.height / height
                cores.append(points)
        usual = _usual_direction(cores)
        return [_strip_round(core, usual, pixel=1 / scale) for core in cores]

    def _chances(self, picture: Image.Image) -> NDArray[np.float32]:
        """Returns the chance that each pixel is in the core of a line."""
        blue_first = np.asarray(picture, dtype=np.float32).transpose(2, 0, 1)[::-1]
        chances: NDArray[np.float32] = self._model.run(None, {"x": blue_first[None] / 127.5 - 1})[0][0, 0]
        return chances


def _spread(core: _Points) -> complex:
    """Returns a number at twice the angle of a core's long side, which is larger for a longer core."""
    return complex(np.mean((core - core.mean()) ** 2))


def _usual_direction(cores: Sequence[_Points]) -> complex:
    """Returns the direction of the middle line, where each line counts by its length."""
    spreads = np.array([_spread(core) for core in cores] or [1])
    lengths = np.sqrt(np.abs(spreads))
    rough = np.angle(np.sum(lengths * np.exp(1j * np.angle(spreads))))
    angles = np.angle(spreads * np.exp(-1j * rough))
    order = np.argsort(angles)
    middle = order[np.searchsorted(np.cumsum(lengths[order]), lengths.sum() / 2)]
    return cmath.rect(1, (rough + angles[middle]) / 2)


def _strip_round(core: _Points, usual: complex, pixel: float) -> Strip:
    """Returns the rectangle round a line. `pixel` is the size of one of the model's."""
    own = usual * cmath.rect(1, cmath.phase(_spread(core) / usual**2) / 2)
    is_long = np.ptp((core / own).real) > _LONG_LINE * np.ptp((core / own).imag)
    direction = own if is_long else usual
    level = core / direction
    length, height = float(np.ptp(level.real)) + pixel, float(np.ptp(level.imag)) + pixel
    centre = complex(level.real.min() + level.real.max(), level.imag.min() + level.imag.max()) / 2
    both_margins = _MARGIN * length * height / (length + height)
    return Strip(centre * direction, direction, length + both_margins, height + both_margins)
