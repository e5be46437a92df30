"""Reading a PDF's pages with the `ocr` extra, and laying what it reads over them as invisible text."""

import io
import math
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

import pikepdf
import pypdfium2 as pdfium
from pikepdf import Array, Dictionary, Matrix, Name
from PIL import Image, ImageDraw

from swodes.documents.document import Progress
from swodes.documents.ocr.detector import Detector
from swodes.documents.ocr.page_lines import TextLine, read_lines
from swodes.documents.ocr.recogniser import Recogniser
from swodes.documents.ocr.threads import map_in_threads
from swodes.documents.pdf.extract.ocr_records import record_layer
from swodes.documents.pdf.geometry import Box, Viewport, inverse
from swodes.documents.pdf.source import PageLoader, damage_as_error, open_objects, save, viewport_of
from swodes.documents.pdf.write.fonts import standard_widths
from swodes.documents.pdf.write.layer import own
from swodes.documents.processes import cores

_SCALE = 250 / 72
_MOST_PIXELS = 12_000_000
_MOST_AT_ONCE = 4  # pages; each takes some hundreds of megabytes
_FONT = "Helvetica"
_WIDER = 1.05  # most books' type is a little narrower than that font


class _Shown(NamedTuple):
    """A page as a picture."""

    picture: Image.Image
    viewport: Viewport
    is_garbled: bool


class _ReadPage(NamedTuple):
    turn: int  # clockwise, to be upright
    operators: str
    has_unread: bool
    picture: bytes  # a JPEG of the page, if it is to replace its drawing
    viewport: Viewport


def add_text_layer(
    data: bytes, textless: Sequence[int], garbled: Sequence[int], progress: Progress | None
) -> bytes:
    """Returns the PDF with text on these pages, which count from 1. `data` has no lock."""
    numbers = sorted({*textless, *garbled})
    at_once = min(len(numbers), cores(), _MOST_AT_ONCE)
    threads = cores() // at_once
    read_page = partial(_read_page, detector=Detector(threads), recogniser=Recogniser(threads))
    with closing(PageLoader(data, None)) as loader, open_objects(data, None) as pdf:
        shown = (_show(loader, number, is_garbled=number in garbled) for number in numbers)
        results = map_in_threads(read_page, shown, at_once)
        for done, (number, read) in enumerate(zip(numbers, results, strict=True), 1):
            with damage_as_error(number):
                _add(pdf, pdf.pages[number - 1], read)
            if progress:
                progress(done, len(numbers))
        with damage_as_error():
            return save(pdf)


def _show(loader: PageLoader, number: int, *, is_garbled: bool) -> _Shown:
    with loader.page(number) as page:
        viewport = viewport_of(page)
        scale = min(_SCALE, math.sqrt(_MOST_PIXELS / viewport.crop.area))
        picture = page.render(scale=scale, draw_annots=False, may_draw_forms=False).to_pil().convert("RGB")
        if not is_garbled:
            _erase_text(picture, page, viewport.to_picture(*picture.size))
    return _Shown(picture, viewport, is_garbled)


def _read_page(shown: _Shown, detector: Detector, recogniser: Recogniser) -> _ReadPage:
    packed = io.BytesIO()
    if shown.is_garbled:
        shown.picture.save(packed, "JPEG", quality=85)
    turn, lines, has_unread = read_lines(shown.picture, detector, recogniser)
    to_page = inverse(shown.viewport.to_picture(*shown.picture.size))
    operators = "\n".join(_line_operators(line, to_page) for line in lines)
    return _ReadPage(turn, operators, has_unread, packed.getvalue(), shown.viewport)


def _erase_text(picture: Image.Image, page: pdfium.PdfPage, to_picture: Matrix) -> None:
    """A scan may carry a little real text, such as a buyer's stamp, which must not be read twice."""
    text, pen = page.get_textpage(), ImageDraw.Draw(picture)
    for index in range(text.count_rects()):
        pen.rectangle(Box(*text.get_rect(index)).grown(1).moved(to_picture), fill="white")


def _line_operators(line: TextLine, to_page: Matrix) -> str:
    """Each word is stretched over its ink, in the size at which the whole line needs no stretching."""
    widths = standard_widths(_FONT)
    spelt = [word.text.encode("cp1252") for word in line.words]
    ems = [max(0.1, sum(widths.get(code, 0) for code in codes)) for codes in spelt]
    size = _WIDER * sum(word.end - word.start for word in line.words) / sum(ems)
    size = min(max(size, line.height / 2.5), 1.2 * line.height)
    along, origin = line.direction, line.origin
    frame = Matrix(along.real, along.imag, along.imag, -along.real, origin.real, origin.imag) @ to_page
    operators = []
    for word, codes, em in zip(line.words, spelt, ems, strict=True):
        # The space is narrow, so that it is never taken for a part of the word's box.
        for shown, start, wide in (
            (codes, word.start, (word.end - word.start) / em),
            (b" ", word.end, size / 10),
        ):
            matrix = " ".join(
                f"{part:.3f}" for part in (Matrix(wide, 0, 0, size, start, 0) @ frame).shorthand
            )
            operators.append(f"{matrix} Tm <{shown.hex()}> Tj")
    return " ".join(operators)


def _add(pdf: pikepdf.Pdf, page: pikepdf.Page, read: _ReadPage) -> None:
    if read.picture:
        _replace_with_picture(pdf, page, read)
    record_layer(page, has_unread=read.has_unread)
    if not read.operators:
        return
    font = Dictionary(
        Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(f"/{_FONT}"), Encoding=Name.WinAnsiEncoding
    )
    form = pdf.make_stream(
        f"BT 3 Tr /F 1 Tf\n{read.operators}\nET".encode(),
        Type=Name.XObject,
        Subtype=Name.Form,
        BBox=Array(read.viewport.crop),
        Resources=Dictionary(Font=Dictionary(F=font)),
    )
    name = f"/Ocr{form.objgen[0]}"
    own(own(page.obj, "/Resources"), "/XObject")[name] = form
    # Drawn first, it is safe from whatever state the page's own drawing leaves.
    page.contents_add(f"q {name} Do Q\n".encode(), prepend=True)
    page.obj.Rotate = (read.viewport.rotation + read.turn) % 360


def _replace_with_picture(pdf: pikepdf.Pdf, page: pikepdf.Page, read: _ReadPage) -> None:
    width, height = Image.open(io.BytesIO(read.picture)).size
    picture = pdf.make_stream(
        read.picture,
        Subtype=Name.Image,
        Width=width,
        Height=height,
        ColorSpace=Name.DeviceRGB,
        BitsPerComponent=8,
        Filter=Name.DCTDecode,
    )
    place = Matrix(1, 0, 0, -1, 0, 1) @ inverse(read.viewport.to_picture(1, 1))
    page.obj.Resources = Dictionary(XObject=Dictionary(Scan=picture))
    page.obj.Contents = pdf.make_stream(b"q " + place.encode() + b" cm /Scan Do Q")
