"""Giving a filled-in form field its new value."""

import re
from collections.abc import Mapping, Sequence

import pikepdf
import pypdfium2 as pdfium
from pikepdf import Array, Dictionary, Name, String
from PIL import Image, ImageStat

from swodes.documents.pdf.extract.fields import LINE_HEIGHT, FormField, holder_of, inherited_number
from swodes.documents.pdf.geometry import Box, Colour, Viewport
from swodes.documents.pdf.source import entries
from swodes.documents.pdf.write.fonts import FontSet, face_of, name_of
from swodes.documents.pdf.write.patches import Letter, Patch
from swodes.documents.pdf.write.text_style import TextStyle
from swodes.documents.pdf.write.typeset import Drawing, Word, draw, words_of

_SAMPLE_PIXELS = 800  # along the page


def field_style(pdf: pikepdf.Pdf, field: FormField, font_set: FontSet) -> TextStyle:
    """A field's style. Its font joins the font set: it is for typing, so unless subset it is whole."""
    for owner in (field.widget, entries(pdf.Root, "/AcroForm")):
        font = entries(entries(owner, "/DR"), "/Font").get(field.font)
        if isinstance(font, Dictionary):
            font_set.strings_shown_in(font, whole=b"+" not in font.get("/BaseFont", Name.Whole).unparse())
            return TextStyle(face_of(name_of(font), 32), field.size, field.colour)
    return TextStyle(face_of("Helvetica"), field.size, field.colour)


def paper_colours(page: pdfium.PdfPage, viewport: Viewport, boxes: Mapping[int, Box]) -> dict[int, Colour]:
    """The usual colour of the page behind each box."""
    scale = _SAMPLE_PIXELS / max(viewport.size)
    picture = page.render(scale=scale, draw_annots=False, may_draw_forms=False).to_pil().convert("RGB")
    to_picture, colours = viewport.to_picture(*picture.size), {}
    for key, box in boxes.items():
        sample = picture.transform((9, 9), Image.Transform.EXTENT, box.moved(to_picture), fillcolor="white")
        red, green, blue = ImageStat.Stat(sample).median
        colours[key] = red / 255, green / 255, blue / 255
    return colours


def refill(field: FormField, patches: Sequence[Patch], style: TextStyle, font_set: FontSet) -> Drawing:
    """Give a field its new value, and draw it in the field's frame."""
    letters, at = [], 0
    for patch in patches:
        first, last = patch.parts[0], patch.parts[-1]
        letters += [Letter(letter, 0) for letter in field.value[at : first.run.glyphs[first.start]]]
        letters += patch.letters
        at = last.run.glyphs[last.end - 1] + 1
    letters += [Letter(letter, 0) for letter in field.value[at:]]
    value = "".join(letter.text for letter in letters if not letter.drawn_only)
    field.holder.V = String(value)
    if "/RV" in field.holder:  # the same value as rich text, which a viewer would prefer
        del field.holder.RV
    if 0 < inherited_number(field.widget, "/MaxLen") < len(value):
        holder_of(field.widget, "/MaxLen").MaxLen = len(value)
    options = holder_of(field.widget, "/Opt").get("/Opt")
    if isinstance(options, Array) and String(value) not in options.as_list():
        options.append(String(value))
    return _set(field, letters, style, font_set)


def _set(field: FormField, letters: list[Letter], style: TextStyle, font_set: FontSet) -> Drawing:
    room = max(1, field.width - 2 * field.padding)
    lines: list[list[Word]] = [[]]
    for token in re.finditer(r"\r\n?|\n|[^\S\r\n]*\S*", "".join(letter.text for letter in letters)):
        if field.multiline and token[0] in ("\r\n", "\r", "\n"):
            lines.append([])
            continue
        some = [letter._replace(text=letter.text.strip() or " ") for letter in letters[slice(*token.span())]]
        words = words_of(some, [style] * len(some), font_set)
        if field.multiline and lines[-1] and sum(word.width for word in lines[-1] + words) > room:
            lines.append([])
            words = [word for word in words if word.glyphs]
        lines[-1] += words
    leading = min(LINE_HEIGHT * field.size, max(1, field.height - field.padding) / len(lines))
    drawings = []
    for row, words in enumerate(lines):
        width = sum(word.width for word in words)
        left = field.padding + max(0, room - width) * field.align
        shrink = min(1, leading / field.size) if field.multiline else 1
        drawings.append(draw(words, left, field.base - row * leading, min(1, room / max(width, 1)), shrink))
    return Drawing(
        "\n".join(drawing.operators for drawing in drawings), [box for each in drawings for box in each.boxes]
    )
