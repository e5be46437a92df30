"""The one layer that holds every change, and the record by which a converted page is known again."""

import json
from array import array
from collections.abc import Sequence

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream, String

from swodes.documents.pdf.geometry import Box
from swodes.documents.pdf.lines import Line
from swodes.documents.pdf.patches import Patch
from swodes.documents.pdf.pieces import Piece
from swodes.documents.pdf.source import entries
from swodes.rules.errors import SwodesError

VERSION = 1
NAME = "SWODES numbers"

# Where some printed characters start (along and across), how many they are, and what now stands there.
Change = tuple[float, float, int, str]


class Layer:
    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self.on = pdf.make_indirect(Dictionary(Type=Name.OCG, Name=String(NAME)))
        self.off = pdf.make_indirect(Dictionary(Type=Name.OCMD, OCGs=Array([self.on]), P=Name.AllOff))
        properties = own(pdf.Root, "/OCProperties")
        shown = own(properties, "/D")
        for owner, key in ((properties, "/OCGs"), (shown, "/Order"), (shown, "/ON")):
            extend(owner, key, [self.on])

    def form(self, operators: str, box: Box, resources: Dictionary) -> Stream:
        return self._pdf.make_stream(
            operators.encode(), Type=Name.XObject, Subtype=Name.Form, BBox=Array(box), Resources=resources
        )

    def record(self, page: pikepdf.Page, patches: Sequence[Patch], forms: Sequence[pikepdf.Object]) -> None:
        changes = [
            (
                round(part.piece.lefts[part.start], 1),
                round(part.piece.base_at(part.piece.lefts[part.start]), 1),
                part.end - part.start,
                "" if at else patch.text,
            )
            for patch in patches
            for at, part in enumerate(patch.parts)
            if part.piece.widget is None
        ]
        private = Dictionary(Version=VERSION)
        if forms:
            private.Forms, private.Changes = Array(forms), self._pdf.make_stream(json.dumps(changes).encode())
        # A copy, in case pages share the dictionary.
        page.obj.PieceInfo = Dictionary(dict(entries(page.obj, "/PieceInfo").items()))
        page.obj.PieceInfo.Swodes = Dictionary(Private=private)


def own(owner: pikepdf.Object, key: str) -> pikepdf.Object:
    """The dictionary under a key, made if need be."""
    if not isinstance(owner.get(key), Dictionary):
        owner[key] = Dictionary()
    return owner[key]


def extend(owner: pikepdf.Object, key: str, items: Sequence[pikepdf.Object]) -> None:
    """Add to a copy of the array under a key, since other owners may share it."""
    held = owner.get(key)
    owner[key] = Array([*(held.as_list() if isinstance(held, Array) else ()), *items])


def _names(layers: pikepdf.Object | None) -> list[str]:
    listed = layers.as_list() if isinstance(layers, Array) else ()
    return [str(each.get("/Name")) for each in listed if isinstance(each, Dictionary)]


def all_layers(pdf: pikepdf.Pdf) -> list[str]:
    return _names(entries(pdf.Root, "/OCProperties").get("/OCGs"))


def hidden_layers(pdf: pikepdf.Pdf) -> set[str]:
    """The names that belong only to layers that are switched off."""
    off, every = _names(entries(entries(pdf.Root, "/OCProperties"), "/D").get("/OFF")), all_layers(pdf)
    return {name for name in off if off.count(name) >= every.count(name)}


def is_converted(page: pikepdf.Page) -> bool:
    return "/Version" in _record(page)


def _record(page: pikepdf.Page) -> pikepdf.Object:
    return entries(entries(entries(page.obj, "/PieceInfo"), "/Swodes"), "/Private")


def lift(page: pikepdf.Page) -> list[Change]:
    """Empty a converted page's layer, so that the page reads as it first did, and say what it had changed."""
    record = _record(page)
    if record.get("/Version") != VERSION:
        raise SwodesError("This PDF was converted by a newer swodes. Update swodes, or use the original.")
    if "/Changes" not in record:
        return []
    for form in record.Forms.as_list():
        form.write(b"")
    listed = json.loads(record.Changes.read_bytes())
    return [(float(along), float(across), int(count), str(text)) for along, across, count, text in listed]


def as_converted(lines: list[Line], changes: Sequence[Change]) -> list[Line]:
    """The lines as the layer shows them."""
    if not changes:
        return lines
    pieces = [piece for line in lines for piece in line.pieces if piece.widget is None]
    for along, across, count, text in reversed(changes):
        for piece in pieces:
            if (
                piece.text
                and piece.lefts[0] - 0.3 < along < piece.rights[-1]
                and abs(piece.base_at(along) - across) < 0.3
            ):
                start = min(range(len(piece.text)), key=lambda at: (abs(piece.lefts[at] - along), -at))
                _replace(piece, start, min(len(piece.text), start + max(1, count)), text)
                break
    for line in lines:
        line.cells = [[piece for piece in cell if piece.text] for cell in line.cells]
    return lines


def _replace(piece: Piece, start: int, end: int, text: str) -> None:
    left, step = piece.lefts[start], (piece.rights[end - 1] - piece.lefts[start]) / max(1, len(text))
    sides = array("f", (left + step * at for at in range(len(text) + 1)))
    piece.text = piece.text[:start] + text + piece.text[end:]
    piece.glyphs[start:end] = array("i", [piece.glyphs[start]] * len(text))
    piece.lefts[start:end], piece.rights[start:end] = sides[:-1], sides[1:]
