"""The strong mark on a doubtful finding, and its note."""

from pikepdf import Array, Dictionary, Name, String

from swodes.documents.pdf.geometry import Box
from swodes.documents.pdf.layer import Layer
from swodes.reading.findings import Finding

TINT = 0.22  # the opacity of the graphics state that `mark` calls for
_AMBER = (1, 0.55, 0)
_PRINTED = 4


def mark(box: Box) -> str:
    """A tinted frame, which shows in black and white too."""
    colour = " ".join(map(str, _AMBER))
    return f"q /Tint gs {colour} rg {colour} RG 0.7 w {rectangle(box.grown(0.4))} B Q"


def rectangle(box: Box) -> str:
    return f"{box.left:.2f} {box.bottom:.2f} {box.width:.2f} {box.height:.2f} re"


def note(finding: Finding, box: Box, layer: Layer) -> Dictionary:
    """What a viewer shows when the mark is pointed at. The mark itself is drawn with the page."""
    left, bottom, right, top = box
    printed = " ".join(finding.original.split())
    text = f"Printed as {printed}. {finding.doubt} Its id for --fix is {finding.id}"
    return Dictionary(
        Type=Name.Annot,
        Subtype=Name.Underline,
        Rect=Array(box),
        QuadPoints=Array([left, top, right, top, left, bottom, right, bottom]),
        T=String("SWODES: check this number"),
        Contents=String(text),
        C=Array(_AMBER),
        F=_PRINTED,
        OC=layer.on,
        AP=Dictionary(N=layer.form("", box, Dictionary())),
    )
