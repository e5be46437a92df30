"""A whole file's pages, read."""

import re
from contextlib import closing
from dataclasses import dataclass, field

import pikepdf
import pypdfium2 as pdfium

from swodes.documents.document import Progress
from swodes.documents.pdf import layer
from swodes.documents.pdf.art import hides_text, read_art
from swodes.documents.pdf.fields import annotations, field_pieces, fields_of
from swodes.documents.pdf.gathering import read_pieces
from swodes.documents.pdf.geometry import Box, View
from swodes.documents.pdf.glyphs import layers_of
from swodes.documents.pdf.heads import without_heads
from swodes.documents.pdf.pieces import Piece
from swodes.documents.pdf.sidebars import page_lines
from swodes.documents.pdf.soundness import check_bytes, check_objects
from swodes.documents.pdf.source import (
    damaged,
    guarded,
    open_objects,
    open_pages,
    pages_at_once,
    saved,
    view_of,
)
from swodes.documents.pdf.transcript import Transcript
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB, MOST_TEXT

_CAPTION = 100  # a page-sized picture with fewer characters than this may be a scan with a buyer's stamp
_CODE = re.compile(r"\dD\b")
_UNKNOWN = re.compile("[\ufffd\ue000-\uf8ff]")
# One such glyph is enough where it may be a code's sign or figure.
_IN_CODE = re.compile(r"\0\d+D\b|(?<![^\W\d])\0D\b|\dD(?:\0\d|\+\0)".replace(r"\0", _UNKNOWN.pattern))


@dataclass(slots=True)
class Page:
    pieces: list[Piece] = field(default_factory=list)
    panels: list[Box] = field(default_factory=list)
    view: View = View(Box(0, 0, 1, 1), 0)  # noqa: RUF009 (it is immutable)
    changes: list[layer.Change] | None = None  # None unless it has been converted
    pictured: bool = False
    textless: bool = False
    garbled: bool = False  # its fonts do not say what they spell
    suspect: bool = False  # its contents may be cut short
    hides_codes: bool = False  # in a layer that is switched off
    commented: bool = False  # a code is typed on it as a comment


def read_pages(data: bytes, password: str | None, progress: Progress | None) -> tuple[list[Page], Transcript]:
    check_bytes(data)
    with open_objects(data, password) as pdf, guarded():
        suspect = check_objects(pdf)
        pages = [_from_objects(pdf, page) for page in pdf.pages]
        for number in suspect:
            pages[number - 1].suspect = True
        hidden = layer.hidden_layers(pdf)
        if any(page.changes is not None for page in pages):
            data = saved(pdf, locked=False)
        elif layer.NAME in layer.all_layers(pdf):
            raise SwodesError(
                "This PDF was converted and then saved by a program that dropped the record of it. "
                "Use the original."
            )
    if not pages:
        raise damaged()
    letters, step = 0, pages_at_once(data, len(pages))
    for start in range(0, len(pages), step):
        with closing(open_pages(data, password)) as shown:
            if len(shown) != len(pages):
                raise damaged()
            for number, page in enumerate(pages[start : start + step], start):
                with guarded(number + 1), closing(shown[number]) as printed:
                    _read(page, printed, hidden)
                letters += sum(len(piece.text) for piece in page.pieces)
                if letters > MOST_TEXT:
                    raise SwodesError(
                        f"This PDF is past the limit of {MOST_TEXT // MB} MB of text. Split it."
                    )
                if progress:
                    progress(number + 1, len(pages))
    with guarded():
        bodies = without_heads([page.pieces for page in pages], [page.view.crop for page in pages])
        for page, body in zip(pages, bodies, strict=True):
            _judge(page, body)
        lines = [
            layer.as_converted(page_lines(body, page.panels), page.changes or ())
            for page, body in zip(pages, bodies, strict=True)
        ]
    return pages, Transcript(lines)


def _from_objects(pdf: pikepdf.Pdf, page: pikepdf.Page) -> Page:
    fields = fields_of(pdf, page)
    return Page(
        [piece for number, filled in fields.items() for piece in field_pieces(number, filled)],
        changes=layer.lift(page) if layer.is_converted(page) else None,
        commented=any(
            note.get("/Subtype") == "/FreeText" and _CODE.search(str(note.get("/Contents")))
            for _, note in annotations(page)
        ),
    )


def _read(page: Page, printed: pdfium.PdfPage, hidden: set[str]) -> None:
    page.view = view_of(printed)
    art = read_art(printed, page.view.crop)
    page.panels, page.pictured = art.panels, art.pictured
    text = printed.get_textpage()
    pieces = read_pieces(text, page.view.crop, covered=False)
    if not any(piece.scanned for piece in pieces) and hides_text(printed, art):
        pieces = read_pieces(text, page.view.crop, covered=True)
    if hidden:
        unseen = {piece for piece in pieces if not hidden.isdisjoint(layers_of(text, piece.glyphs[0]))}
        page.hides_codes = any(_CODE.search(piece.text) for piece in unseen)
        pieces = [piece for piece in pieces if piece not in unseen]
    page.pieces += pieces


def _judge(page: Page, body: list[Piece]) -> None:
    text = "".join(piece.text for piece in body)
    if unknown := len(_UNKNOWN.findall(text)):
        page.garbled = unknown > max(4, 0.1 * len(text)) or any(_IN_CODE.search(each.text) for each in body)
    bare = page.pictured and len(text) < _CAPTION and not any(piece.scanned for piece in body)
    page.textless = not text or (bare and not _CODE.search(text))
