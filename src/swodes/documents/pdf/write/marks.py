"""The separate marks in a small picture of ink: letters, stops, and parts of neighbouring lines."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from PIL import Image

STROKE = re.compile(rb"\xff+")


class Stroke(NamedTuple):
    """Inked pixels side by side in one row."""

    row: int
    left: int
    right: int


class Mark(NamedTuple):
    """Ink that hangs together, with the edges of its box in pixels."""

    left: int
    top: int
    right: int
    bottom: int
    strokes: list[Stroke]


def marks_in(solid: Image.Image) -> list[Mark]:
    """Returns the marks of a picture whose ink is 255 and whose paper is 0, from left to right."""
    pixels, width = solid.tobytes(), solid.width
    groups: dict[Stroke, list[Stroke]] = {}
    above: list[Stroke] = []
    for row in range(solid.height):
        found = STROKE.finditer(pixels[row * width : (row + 1) * width])
        strokes = [Stroke(row, *stroke.span()) for stroke in found]
        for stroke in strokes:
            groups[stroke] = [stroke]
            for other in above:
                if other.left <= stroke.right and stroke.left <= other.right:
                    _join(groups, stroke, other)
        above = strokes
    return sorted(map(_mark, {id(group): group for group in groups.values()}.values()))


def _join(groups: dict[Stroke, list[Stroke]], one: Stroke, other: Stroke) -> None:
    smaller, larger = sorted((groups[one], groups[other]), key=len)
    if smaller is not larger:
        larger += smaller
        groups.update(dict.fromkeys(smaller, larger))


def _mark(strokes: list[Stroke]) -> Mark:
    rows, lefts, rights = zip(*strokes, strict=True)
    return Mark(min(lefts), min(rows), max(rights), max(rows) + 1, strokes)


def picture_of(marks: Iterable[Mark], size: tuple[int, int]) -> Image.Image:
    """Returns a picture that has only these marks."""
    width, height = size
    pixels = bytearray(width * height)
    for mark in marks:
        for row, left, right in mark.strokes:
            pixels[row * width + left : row * width + right] = b"\xff" * (right - left)
    return Image.frombytes("L", size, bytes(pixels))
