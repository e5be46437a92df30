"""Filled-in form fields: read as runs among the page's own."""

import re
from array import array
from collections.abc import Iterator
from typing import NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Matrix, Name, Stream, String

from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.geometry import Box, Colour, turn
from swodes.documents.pdf.source import entries
from swodes.documents.pdf.unpacking import unpack
from swodes.rules.limits import MOST_NESTING

_HIDDEN = 2 | 32
_MULTILINE, _PASSWORD = 1 << 12, 1 << 13
LINE_HEIGHT = 1.15
_NUMBER = r"\d*\.?\d+"
_FONT = re.compile(rf"(/[^\s/]+)\s+({_NUMBER})\s+Tf")
_COLOUR = re.compile(rf"((?:{_NUMBER}\s+){{1,4}})(?:g|rg|k)\b")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


class FormField(NamedTuple):
    widget: pikepdf.Object
    holder: pikepdf.Object  # of the value: the widget or an ancestor
    value: str
    frame: Matrix  # to the page, from the field's lower left corner as its text reads
    angle: int
    width: float
    height: float
    font: str
    size: float
    colour: Colour
    align: float
    multiline: bool

    @property
    def padding(self) -> float:
        return 4 if "/BC" in entries(self.widget, "/MK") else 2

    @property
    def base(self) -> float:
        """The baseline of its first line."""
        return (
            self.height - self.padding - 0.85 * self.size
            if self.multiline
            else self.height / 2 - 0.34 * self.size
        )


def holder_of(widget: pikepdf.Object, key: str) -> pikepdf.Object:
    for _ in range(MOST_NESTING):
        if key in widget or "/Parent" not in widget:
            break
        widget = entries(widget, "/Parent")
    return widget


def inherited_number(widget: pikepdf.Object, key: str) -> int:
    found = holder_of(widget, key).get(key)
    return found if isinstance(found, int) else 0


def annotations(page: pikepdf.Page) -> Iterator[tuple[int, pikepdf.Object]]:
    listed = page.obj.get("/Annots")
    for number, annotation in enumerate(listed.as_list() if isinstance(listed, Array) else ()):
        if isinstance(annotation, Dictionary):
            yield number, annotation


def field_boxes(page: pikepdf.Page) -> dict[int, Box]:
    """Where each field that takes text stands, filled or not, by its place among the page's annotations."""
    return {
        number: Box(*map(float, widget.Rect.as_list())).moved(Matrix())
        for number, widget in annotations(page)
        if widget.get("/Subtype") == Name.Widget
        and isinstance(widget.get("/Rect"), Array)
        and len(widget.Rect) == 4
        and holder_of(widget, "/FT").get("/FT") in (Name.Tx, Name.Ch)
    }


def fields_of(pdf: pikepdf.Pdf, page: pikepdf.Page) -> dict[int, FormField]:
    """The fields that show some text, by their place among the page's annotations."""
    fields = {}
    for number, widget in annotations(page):
        if widget.get("/Subtype") != Name.Widget or not isinstance(widget.get("/Rect"), Array):
            continue
        holder, flags = holder_of(widget, "/V"), inherited_number(widget, "/Ff")
        held = holder.get("/V")
        value = str(String(unpack(held).data) if isinstance(held, Stream) else held)
        if not isinstance(held, String | Stream) or not value.strip():
            continue
        if inherited_number(widget, "/F") & _HIDDEN or flags & _PASSWORD:
            continue
        angle = inherited_number(entries(widget, "/MK"), "/R") // 90 * 90 % 360
        box = Box(*map(float, widget.Rect.as_list())).moved(turn(-angle))
        frame = Matrix(1, 0, 0, 1, box.left, box.bottom) @ turn(angle)
        style = str(holder_of(widget, "/DA").get("/DA", entries(pdf.Root, "/AcroForm").get("/DA")))
        name, size = font.groups() if (font := _FONT.search(style)) else ("/Helv", "0")
        multiline = bool(flags & _MULTILINE)
        fitted = float(size) or (10 if multiline else max(4, min(12, 0.75 * box.height)))
        align = min(1, max(0, inherited_number(widget, "/Q") / 2))
        fields[number] = FormField(
            widget,
            holder,
            value,
            frame,
            angle,
            box.width,
            box.height,
            name,
            fitted,
            _colour(style),
            align,
            multiline,
        )
    return fields


def _colour(style: str) -> Colour:
    found = _COLOUR.search(style)
    match [min(1.0, float(part)) for part in found[1].split()] if found else []:
        case [grey]:
            return grey, grey, grey
        case [red, green, blue]:
            return red, green, blue
        case [cyan, magenta, yellow, black]:
            return (1 - cyan) * (1 - black), (1 - magenta) * (1 - black), (1 - yellow) * (1 - black)
    return 0, 0, 0


def field_runs(number: int, field: FormField) -> Iterator[TextRun]:
    """A run for each line of a value. A viewer lays the letters out, so their places are estimates."""
    corner = Box(0, 0, field.width, field.height).moved(field.frame @ turn(-field.angle))
    lines = list(_LINE.finditer(field.value))
    leading = min(LINE_HEIGHT * field.size, field.height / len(lines))
    size = max(0.1, min(field.size, leading))
    room = max(1, field.width - 2 * field.padding)
    for row, line in enumerate(lines):
        count = len(line[0])
        step = min(0.5 * field.size, room / count)
        start = corner.left + field.padding + (room - step * count) * field.align
        sides = array("f", (start + step * at for at in range(count + 1)))
        base = corner.bottom + field.base - row * leading
        text = re.sub(r"\s", " ", line[0])
        yield TextRun(
            text,
            base,
            size,
            field.angle,
            array("i", range(*line.span())),
            sides[:-1],
            sides[1:],
            widget=number,
        )
