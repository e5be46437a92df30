"""Filled-in form fields: read as pieces among the page's own, and given their new values."""

import re
from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Matrix, Name, Stream, String

from swodes.documents.pdf.fonts import Typecase, face_of, name_of
from swodes.documents.pdf.geometry import Box, turn
from swodes.documents.pdf.looks import Colour, Look
from swodes.documents.pdf.patches import Letter, Patch
from swodes.documents.pdf.pieces import Piece
from swodes.documents.pdf.source import entries
from swodes.documents.pdf.typeset import Setting, Word, draw, words_of
from swodes.rules.limits import MOST_NESTING

_HIDDEN = 2 | 32
_MULTILINE, _PASSWORD = 1 << 12, 1 << 13
_LEADING = 1.15
_NUMBER = r"\d*\.?\d+"
_FONT = re.compile(rf"(/[^\s/]+)\s+({_NUMBER})\s+Tf")
_COLOUR = re.compile(rf"((?:{_NUMBER}\s+){{1,4}})(?:g|rg|k)\b")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


class Field(NamedTuple):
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
        """Of its first line."""
        return (
            self.height - self.padding - 0.85 * self.size
            if self.multiline
            else self.height / 2 - 0.34 * self.size
        )


def _holder(widget: pikepdf.Object, key: str) -> pikepdf.Object:
    for _ in range(MOST_NESTING):
        if key in widget or "/Parent" not in widget:
            break
        widget = entries(widget, "/Parent")
    return widget


def _whole(widget: pikepdf.Object, key: str) -> int:
    found = _holder(widget, key).get(key)
    return found if isinstance(found, int) else 0


def annotations(page: pikepdf.Page) -> Iterator[tuple[int, pikepdf.Object]]:
    listed = page.obj.get("/Annots")
    for number, annotation in enumerate(listed.as_list() if isinstance(listed, Array) else ()):
        if isinstance(annotation, Dictionary):
            yield number, annotation


def fields_of(pdf: pikepdf.Pdf, page: pikepdf.Page) -> dict[int, Field]:
    """The fields that show some text, by their place among the page's annotations."""
    fields = {}
    for number, widget in annotations(page):
        if widget.get("/Subtype") != Name.Widget or not isinstance(widget.get("/Rect"), Array):
            continue
        holder, flags = _holder(widget, "/V"), _whole(widget, "/Ff")
        held = holder.get("/V")
        value = str(String(held.read_bytes()) if isinstance(held, Stream) else held)
        if not isinstance(held, String | Stream) or not value.strip():
            continue
        if _whole(widget, "/F") & _HIDDEN or flags & _PASSWORD:
            continue
        angle = _whole(entries(widget, "/MK"), "/R") // 90 * 90 % 360
        box = Box(*map(float, widget.Rect.as_list())).moved(turn(-angle))
        frame = Matrix(1, 0, 0, 1, box.left, box.bottom) @ turn(angle)
        style = str(_holder(widget, "/DA").get("/DA", entries(pdf.Root, "/AcroForm").get("/DA")))
        name, size = font.groups() if (font := _FONT.search(style)) else ("/Helv", "0")
        multiline = bool(flags & _MULTILINE)
        fitted = float(size) or (10 if multiline else max(4, min(12, 0.75 * box.height)))
        align = min(1, max(0, _whole(widget, "/Q") / 2))
        fields[number] = Field(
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


def field_pieces(number: int, field: Field) -> Iterator[Piece]:
    """A piece for each line of a value. A viewer lays the letters out, so their places are estimates."""
    corner = Box(0, 0, field.width, field.height).moved(field.frame @ turn(-field.angle))
    lines = list(_LINE.finditer(field.value))
    leading = min(_LEADING * field.size, field.height / len(lines))
    size = max(0.1, min(field.size, leading))
    room = max(1, field.width - 2 * field.padding)
    for row, line in enumerate(lines):
        count = len(line[0])
        step = min(0.5 * field.size, room / count)
        start = corner.left + field.padding + (room - step * count) * field.align
        sides = array("f", (start + step * at for at in range(count + 1)))
        base = corner.bottom + field.base - row * leading
        text = re.sub(r"\s", " ", line[0])
        yield Piece(
            text,
            base,
            size,
            field.angle,
            array("i", range(*line.span())),
            sides[:-1],
            sides[1:],
            widget=number,
        )


def offer_font(pdf: pikepdf.Pdf, field: Field, case: Typecase) -> Look:
    """Tell the typecase of a field's font. It is there for typing, so unless subset it has every letter."""
    for owner in (field.widget, entries(pdf.Root, "/AcroForm")):
        font = entries(entries(owner, "/DR"), "/Font").get(field.font)
        if isinstance(font, Dictionary):
            case.shown_in(font, whole=b"+" not in font.get("/BaseFont", Name.Whole).unparse())
            return Look(face_of(name_of(font), 32), field.size, field.colour)
    return Look(face_of("Helvetica"), field.size, field.colour)


def refill(field: Field, patches: Sequence[Patch], look: Look, case: Typecase) -> Setting:
    """Give a field its new value, and draw it in the field's frame."""
    letters, at = [], 0
    for patch in patches:
        first, last = patch.parts[0], patch.parts[-1]
        letters += [Letter(letter, 0) for letter in field.value[at : first.piece.glyphs[first.start]]]
        letters += patch.letters
        at = last.piece.glyphs[last.end - 1] + 1
    letters += [Letter(letter, 0) for letter in field.value[at:]]
    value = "".join(letter.text for letter in letters)
    field.holder.V = String(value)
    if "/RV" in field.holder:  # the same value as rich text, which a viewer would prefer
        del field.holder.RV
    if 0 < _whole(field.widget, "/MaxLen") < len(value):
        _holder(field.widget, "/MaxLen").MaxLen = len(value)
    options = _holder(field.widget, "/Opt").get("/Opt")
    if isinstance(options, Array) and String(value) not in options.as_list():
        options.append(String(value))
    return _set(field, letters, look, case)


def _set(field: Field, letters: list[Letter], look: Look, case: Typecase) -> Setting:
    room = max(1, field.width - 2 * field.padding)
    lines: list[list[Word]] = [[]]
    for token in re.finditer(r"\r\n?|\n|[^\S\r\n]*\S*", "".join(letter.text for letter in letters)):
        if field.multiline and token[0] in ("\r\n", "\r", "\n"):
            lines.append([])
            continue
        some = [letter._replace(text=letter.text.strip() or " ") for letter in letters[slice(*token.span())]]
        words = words_of(some, [look] * len(some), case)
        if field.multiline and lines[-1] and sum(word.width for word in lines[-1] + words) > room:
            lines.append([])
            words = [word for word in words if word.sorts]
        lines[-1] += words
    leading = min(_LEADING * field.size, max(1, field.height - field.padding) / len(lines))
    settings = []
    for row, words in enumerate(lines):
        width = sum(word.width for word in words)
        left = field.padding + max(0, room - width) * field.align
        shrink = min(1, leading / field.size) if field.multiline else 1
        settings.append(draw(words, left, field.base - row * leading, min(1, room / max(width, 1)), shrink))
    return Setting(
        "\n".join(setting.operators for setting in settings), [box for each in settings for box in each.boxes]
    )
