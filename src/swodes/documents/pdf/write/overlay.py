"""Everything that the layer draws on one page."""

from collections.abc import Sequence
from itertools import groupby

import pikepdf
from pikepdf import Array, Dictionary, Matrix, Name, Stream, String
from PIL import Image

from swodes.documents.pdf.extract.fields import FormField
from swodes.documents.pdf.geometry import Box, Colour, Viewport, around
from swodes.documents.pdf.source import contents_of, entries
from swodes.documents.pdf.write.backdrop import Backdrop
from swodes.documents.pdf.write.fields import refill
from swodes.documents.pdf.write.fonts import FontSet
from swodes.documents.pdf.write.layer import Layer, extend, own
from swodes.documents.pdf.write.patches import Patch
from swodes.documents.pdf.write.pictures import ink_picture, paper_picture
from swodes.documents.pdf.write.scans import ScanPlacement
from swodes.documents.pdf.write.text_style import Placement, TextStyle
from swodes.documents.pdf.write.typeset import Drawing, Word, set_patch, with_original, with_stop, words_of
from swodes.reading.findings import Finding

_TINT = 0.22  # the opacity of a doubt's mark
_AMBER = (1, 0.55, 0)
_PRINTED = 4  # an annotation's flag


class Overlay:
    def __init__(
        self, pdf: pikepdf.Pdf, page: pikepdf.Page, viewport: Viewport, layer: Layer, font_set: FontSet
    ) -> None:
        self._pdf, self._page, self._viewport, self._layer, self._font_set = (
            pdf,
            page,
            viewport,
            layer,
            font_set,
        )
        self._covers: list[str] = []
        self._papers: list[str] = []
        self._marks: list[str] = []
        self._numbers: list[str] = []
        self._old_fields: list[str] = []
        self._objects, self._old_objects = Dictionary(), Dictionary()
        self.drawn: dict[str, Box] = {}  # where each finding's number now stands, by its id

    def add_words(self, placed: Sequence[tuple[Patch, Placement]]) -> None:
        for patch, placement in placed:
            self._covers.append(_outline(placement.cover, placement.frame))
            self._add(patch, placement, words_of(patch.letters, placement.styles, self._font_set))

    def add_scanned(self, placed: Sequence[tuple[Patch, ScanPlacement]]) -> None:
        for patch, (placement, style, paper, original, stop, strongest) in placed:
            cover, name = placement.cover, f"Paper{len(self._papers)}"
            self._objects[f"/{name}"] = paper_picture(self._pdf, paper)
            fit = Matrix(cover.width, 0, 0, cover.height, cover.left, cover.bottom)
            # PDFium draws a tilted picture slightly clear, so the old ink would show through one coat.
            self._papers.append(f"q {_place(fit @ placement.frame)} /{name} Do /{name} Do Q")
            # What OCR made of the code is no check on the number, so only its ink is shown.
            words = [
                word
                for word in words_of(patch.letters, placement.styles, self._font_set)
                if not word.original
            ]
            if stop:
                words = with_stop(words, self._ink("Stop", stop, style, style.colour))
            if original:
                words = with_original(words, self._ink("Original", original, style, strongest))
            self._add(patch, placement, words)

    def _ink(self, kind: str, ink: Image.Image, style: TextStyle, colour: Colour) -> Word:
        """Returns a word that draws some of a scan's own ink."""
        name = f"{kind}{len(self._objects)}"
        self._objects[f"/{name}"] = ink_picture(self._pdf, ink, colour)
        return Word("", [], style._replace(stretch=1), ink.width / ink.height, picture=name)

    def _add(self, patch: Patch, placement: Placement, words: list[Word]) -> None:
        if words:
            drawing = set_patch(patch, placement, words)
            self._numbers.append(f"q {_place(placement.frame)} {drawing.operators} Q")
            self._note_boxes(drawing, placement.frame)

    def _note_boxes(self, drawing: Drawing, frame: Matrix) -> None:
        for name, group in groupby(drawing.boxes, key=lambda pair: pair[0].id):
            self.drawn[name] = around(box for _, box in group).moved(frame)

    def add_field(self, field: FormField, patches: Sequence[Patch], style: TextStyle, paper: Colour) -> None:
        """A field is drawn over its page, so it takes the new value, and the page keeps the old look."""
        drawing = refill(field, patches, style, self._font_set)
        self._note_boxes(drawing, field.frame)
        old = entries(field.widget, "/AP").get("/N")
        if isinstance(old, Stream) and isinstance(old.get("/BBox"), Array):
            turned = Matrix(old.Matrix) if "/Matrix" in old else Matrix()
            shown = Box(*map(float, old.BBox.as_list())).moved(turned)
            box = Box(0, 0, field.width, field.height).moved(field.frame)
            if shown.area:
                fit = Matrix(box.width / shown.width, 0, 0, box.height / shown.height, box.left, box.bottom)
                name = f"/Field{len(self._old_fields)}"
                old.Subtype = Name.Form
                self._old_objects[name] = old
                self._old_fields.append(f"q {_place(fit.translated(-shown.left, -shown.bottom))} {name} Do Q")
        inside = Box(0, 0, field.width, field.height)
        marks = [_doubt_mark(box) for finding, box in drawing.boxes if finding.doubt]
        operators = "\n".join(
            ["/OC /Numbers BDC", _field_frame(field, inside), *marks, drawing.operators, "EMC"]
        )
        resources = self._resources(operators)
        resources.Properties = Dictionary(Numbers=self._layer.on)
        form = self._layer.form(operators, inside, resources)
        form.Matrix = Array(field.frame.shorthand)
        field.widget.AP = Dictionary(N=form)
        # pdf.js shows the value in a box of its own, whatever the layer. A background hides the old one.
        background = entries(field.widget, "/MK").get("/BG")
        if not (isinstance(background, Array) and len(background)):
            field.widget.MK = Dictionary(dict(entries(field.widget, "/MK").items()))
            field.widget.MK.BG = Array([round(part, 3) for part in paper])

    def add_doubt(self, finding: Finding, box: Box, *, marked: bool) -> None:
        if not marked:
            self._marks.append(_doubt_mark(box))
        note = _doubt_note(finding, box, self._layer)
        note.P = self._page.obj
        extend(self._page.obj, "/Annots", [self._pdf.make_indirect(note)])

    def _resources(self, operators: str) -> Dictionary:
        fonts = {
            f"/{name}": font for name, font in self._font_set.fonts.items() if f"/{name} 1 Tf" in operators
        }
        states = Dictionary(Tint=Dictionary(ca=_TINT), Whole=Dictionary(ca=0.9999))
        return Dictionary(Font=Dictionary(fonts), ExtGState=states)

    def finish(self, backdrop: Backdrop) -> list[pikepdf.Object]:
        """Add the drawing to the page, and return its forms."""
        erasing = []
        if self._covers and backdrop.form is None:
            erasing.append(f"q 1 g {' '.join(self._covers)} f Q")
        elif self._covers:
            # Painted one by one through the clip, each sheet of art would leave a seam at its soft edge.
            # A group is laid down in one go, and PDFium makes one only if it is not quite opaque.
            crop, art = self._viewport.crop, Dictionary(XObject=Dictionary(Art=backdrop.form))
            paper = self._layer.form(f"q 1 g {_rectangle(crop)} f Q /Art Do", crop, art)
            paper.Group = Dictionary(S=Name.Transparency, I=True)
            self._objects.Backdrop = paper
            erasing.append(f"q {' '.join(self._covers)} W n /Whole gs /Backdrop Do Q")
        forms: list[pikepdf.Object] = []
        for lines, objects, layer in (
            (self._old_fields, self._old_objects, self._layer.off),
            (erasing + self._papers + self._marks + self._numbers, self._objects, self._layer.on),
        ):
            if operators := "\n".join(lines):
                resources = self._resources(operators)
                resources.XObject, resources.Properties = objects, Dictionary(Numbers=layer)
                # Viewers differ in which of these two ways of joining a layer they heed.
                form = self._layer.form(f"/OC /Numbers BDC\n{operators}\nEMC", self._viewport.crop, resources)
                form.OC = layer
                forms.append(form)
        if forms:
            self._attach(forms, backdrop)
        return forms

    def _attach(self, forms: Sequence[pikepdf.Object], backdrop: Backdrop) -> None:
        objects = own(own(self._page.obj, "/Resources"), "/XObject")
        calls = []
        for form in forms:
            name = f"/Swodes{form.objgen[0]}"
            while name in objects:
                name += "x"
            objects[name] = form
            calls.append(f"{name} Do")
        # The page's own state, however it leaves it, must not reach the layer.
        opening = self._pdf.make_stream(b"q\n" * (1 + backdrop.unopened))
        closing = self._pdf.make_stream(
            b"\nQ" * (1 + backdrop.unclosed) + "\n".join(["", *calls, ""]).encode()
        )
        self._page.obj.Contents = Array([opening, *contents_of(self._page), closing])


def _place(frame: Matrix) -> str:
    return " ".join(f"{part:.4f}" for part in frame.shorthand) + " cm"


def _outline(box: Box, frame: Matrix) -> str:
    if abs(frame.a * frame.b) < 1e-4:
        return _rectangle(box.moved(frame))
    corners = (box.left, box.bottom), (box.right, box.bottom), (box.right, box.top), (box.left, box.top)
    points = (frame.transform(corner) for corner in corners)
    return " ".join(f"{x:.2f} {y:.2f} {step}" for (x, y), step in zip(points, "mlll", strict=True)) + " h"


def _field_frame(field: FormField, inside: Box) -> str:
    """A field's own background and border."""
    operators = []
    width = float(entries(field.widget, "/BS").get("/W", 1))
    for key, paint, box in (("/BG", "f", inside), ("/BC", "S", inside.grown(-width / 2))):
        colour = entries(field.widget, "/MK").get(key)
        if isinstance(colour, Array) and (space := {1: "g", 3: "rg", 4: "k"}.get(len(colour))):
            parts = " ".join(f"{float(part):.3f}" for part in colour.as_list())
            if paint == "f" or width:
                operators.append(
                    f"q {parts} {space} {parts} {space.upper()} {width} w {_rectangle(box)} {paint} Q"
                )
    return "\n".join(operators)


def _doubt_mark(box: Box) -> str:
    """A tinted frame, which shows in black and white too."""
    colour = " ".join(map(str, _AMBER))
    return f"q /Tint gs {colour} rg {colour} RG 0.7 w {_rectangle(box.grown(0.4))} B Q"


def _rectangle(box: Box) -> str:
    return f"{box.left:.2f} {box.bottom:.2f} {box.width:.2f} {box.height:.2f} re"


def _doubt_note(finding: Finding, box: Box, layer: Layer) -> Dictionary:
    """What a viewer shows when the mark is pointed at. The mark itself is drawn with the page."""
    left, bottom, right, top = box
    printed = " ".join(finding.original.split())
    text = f"Printed as {printed}. {finding.doubt} To correct it, use Review or its id, {finding.id}."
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
