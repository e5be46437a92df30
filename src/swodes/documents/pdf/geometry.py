"""Boxes and turns. All is in points with y upward, as in the file, until a page is displayed."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from pikepdf import Matrix

Colour = tuple[float, float, float]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def area(self) -> float:
        return self.width * self.height

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.bottom - by, self.right + by, self.top + by)

    def moved(self, matrix: Matrix) -> "Box":
        a, b, c, d, e, f = matrix.shorthand
        corners = [(x, y) for x in (self.left, self.right) for y in (self.bottom, self.top)]
        xs = [a * x + c * y + e for x, y in corners]
        ys = [b * x + d * y + f for x, y in corners]
        return Box(min(xs), min(ys), max(xs), max(ys))


def around(boxes: Iterable[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return Box(min(lefts), min(bottoms), max(rights), max(tops))


def turn(angle: float) -> Matrix:
    """The matrix from the frame in which text at this angle reads left to right, to the page."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return Matrix(cos, sin, -sin, cos, 0, 0)


def inverse(matrix: Matrix) -> Matrix:
    """`Matrix.inverse` gives a wrong translation in pikepdf 10.13 and before."""
    back = Matrix(*matrix.shorthand[:4], 0, 0).inverse()
    return Matrix(1, 0, 0, 1, -matrix.e, -matrix.f) @ back


class PageBox(NamedTuple):
    """A place on a displayed page, in fractions of it from the top left. Pages count from 1."""

    page: int
    left: float
    top: float
    width: float
    height: float


class Viewport(NamedTuple):
    """The part of a page that is displayed, and how far it is turned clockwise."""

    crop: Box
    rotation: int

    @property
    def size(self) -> tuple[float, float]:
        width, height = self.crop.width, self.crop.height
        return (height, width) if self.rotation % 180 else (width, height)

    def to_picture(self, width: float, height: float) -> Matrix:
        """The matrix from the page to a picture of it of this size, whose y runs downward."""
        upright = turn(-self.rotation)
        shown = self.crop.moved(upright)
        corner = Matrix(1, 0, 0, 1, -shown.left, -shown.top)
        return upright @ corner @ Matrix(width / shown.width, 0, 0, -height / shown.height, 0, 0)

    def fractions(self, page: int, box: Box) -> PageBox:
        left, top, right, bottom = (min(1.0, max(0.0, edge)) for edge in box.moved(self.to_picture(1, 1)))
        return PageBox(page, left, top, right - left, bottom - top)
