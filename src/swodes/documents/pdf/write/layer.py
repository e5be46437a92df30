"""The one layer that holds every change, and the record of them that each page carries."""

import json
from collections.abc import Sequence

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream, String

from swodes.documents.pdf.extract.layers import NAME, VERSION
from swodes.documents.pdf.geometry import Box
from swodes.documents.pdf.source import entries
from swodes.documents.pdf.write.patches import Patch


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
                round(part.run.lefts[part.start], 1),
                round(part.run.base_at(part.run.lefts[part.start]), 1),
                part.end - part.start,
                "" if at else patch.recorded_text,
            )
            for patch in patches
            for at, part in enumerate(patch.parts)
            if part.run.widget is None
        ]
        private = Dictionary(Version=VERSION)
        if forms:
            private.Forms, private.Changes = Array(forms), self._pdf.make_stream(json.dumps(changes).encode())
        # A copy, in font_set pages share the dictionary.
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
