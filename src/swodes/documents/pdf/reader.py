"""A whole file's pages, read."""

import re
from contextlib import closing
from dataclasses import dataclass, field

import pikepdf
import pypdfium2 as pdfium

from swodes.documents.document import Progress
from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract import layers
from swodes.documents.pdf.extract.art import hides_text, read_art
from swodes.documents.pdf.extract.fields import annotations, field_runs, fields_of
from swodes.documents.pdf.extract.glyphs import layers_of
from swodes.documents.pdf.extract.text import extract_runs
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.extract.validate import check_bytes, check_objects
from swodes.documents.pdf.geometry import Box, Viewport
from swodes.documents.pdf.layout.headers_footers import without_headers_footers
from swodes.documents.pdf.layout.sidebars import page_lines
from swodes.documents.pdf.layout.transcript import Transcript, as_converted
from swodes.documents.pdf.source import (
    damage_as_error,
    damaged,
    open_objects,
    open_pages,
    pages_at_once,
    save,
    viewport_of,
)
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB, MOST_TEXT

_CODE = re.compile(r"\dD\b")
_UNKNOWN = re.compile("[\ufffd\ue000-\uf8ff]")
# One such glyph is enough where it may be a code's sign or figure.
_IN_CODE = re.compile(r"\0\d+D\b|(?<![^\W\d])\0D\b|\dD(?:\0\d|\+\0)".replace(r"\0", _UNKNOWN.pattern))


@dataclass(slots=True)
class Page:
    runs: list[TextRun] = field(default_factory=list)
    panels: list[Box] = field(default_factory=list)
    viewport: Viewport = Viewport(Box(0, 0, 1, 1), 0)  # noqa: RUF009 (it is immutable)
    changes: list[layers.Change] | None = None  # None unless it has been converted
    pictured: bool = False
    textless: bool = False
    garbled: bool = False  # its fonts do not say what they spell
    suspect: bool = False  # its contents may be cut short
    hides_codes: bool = False  # in a layer that is switched off
    commented: bool = False  # a code is typed on it as a comment


def read_pages(data: bytes, password: str | None, progress: Progress | None) -> tuple[list[Page], Transcript]:
    check_bytes(data)
    with open_objects(data, password) as pdf, damage_as_error():
        suspect = check_objects(pdf)
        pages = [_from_objects(pdf, page) for page in pdf.pages]
        for number in suspect:
            pages[number - 1].suspect = True
        hidden = layers.hidden_layers(pdf)
        if any(page.changes is not None for page in pages):
            data = save(pdf, locked=False)
        elif layers.NAME in layers.all_layers(pdf):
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
                with damage_as_error(number + 1), closing(shown[number]) as printed:
                    _read(page, printed, hidden)
                letters += sum(len(run.text) for run in page.runs)
                if letters > MOST_TEXT:
                    raise SwodesError(
                        f"This PDF is past the limit of {MOST_TEXT // MB} MB of text. Split it."
                    )
                if progress:
                    progress(number + 1, len(pages))
    with damage_as_error():
        bodies = without_headers_footers(
            [page.runs for page in pages], [page.viewport.crop for page in pages]
        )
        for page, body in zip(pages, bodies, strict=True):
            _check_readable(page, body)
        lines = [
            as_converted(page_lines(body, page.panels), page.changes or ())
            for page, body in zip(pages, bodies, strict=True)
        ]
    return pages, Transcript(lines)


def _from_objects(pdf: pikepdf.Pdf, page: pikepdf.Page) -> Page:
    fields = fields_of(pdf, page)
    return Page(
        [run for number, filled in fields.items() for run in field_runs(number, filled)],
        changes=layers.remove_layer(page) if layers.is_converted(page) else None,
        commented=any(
            note.get("/Subtype") == "/FreeText" and _CODE.search(str(note.get("/Contents")))
            for _, note in annotations(page)
        ),
    )


def _read(page: Page, printed: pdfium.PdfPage, hidden: set[str]) -> None:
    page.viewport = viewport_of(printed)
    art = read_art(printed, page.viewport.crop)
    page.panels, page.pictured = art.panels, art.pictured
    text = printed.get_textpage()
    runs = extract_runs(text, page.viewport.crop, covered=False)
    if not any(run.scanned for run in runs) and hides_text(printed, art):
        runs = extract_runs(text, page.viewport.crop, covered=True)
    if hidden:
        unseen = {run for run in runs if not hidden.isdisjoint(layers_of(text, run.glyphs[0]))}
        page.hides_codes = any(_CODE.search(run.text) for run in unseen)
        runs = [run for run in runs if run not in unseen]
    page.runs += runs


def _check_readable(page: Page, body: list[TextRun]) -> None:
    text = "".join(run.text for run in body)
    if unknown := len(_UNKNOWN.findall(text)):
        page.garbled = unknown > max(th.GARBLED_GLYPHS, th.GARBLED_SHARE * len(text)) or any(
            _IN_CODE.search(each.text) for each in body
        )
    bare = page.pictured and len(text) < th.STAMP_LETTERS and not any(run.scanned for run in body)
    page.textless = not text or (bare and not _CODE.search(text))
