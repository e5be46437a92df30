"""All that is extracted from one page, by each of the two libraries."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import pikepdf
import pypdfium2 as pdfium

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract import layers
from swodes.documents.pdf.extract.art import hides_text, read_art
from swodes.documents.pdf.extract.covered import without_covered
from swodes.documents.pdf.extract.fields import annotations, field_boxes, field_runs, fields_of
from swodes.documents.pdf.extract.glyphs import layers_of
from swodes.documents.pdf.extract.mends import Mends
from swodes.documents.pdf.extract.ocr_records import layer_record, recorded_mends
from swodes.documents.pdf.extract.straightening import share_one_angle, straighten
from swodes.documents.pdf.extract.text import extract_runs
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.geometry import Box, Viewport
from swodes.documents.pdf.source import viewport_of

_CODE = re.compile(r"\dD\b")
_UNKNOWN = re.compile("[\ufffd\ue000-\uf8ff]")
# One such glyph is enough where it may be a code's sign or figure.
_IN_CODE = re.compile(r"\0\d+D\b|(?<![^\W\d])\0D\b|\dD(?:\0\d|\+\0)".replace(r"\0", _UNKNOWN.pattern))


@dataclass(slots=True)
class ExtractedPage:
    number: int  # from 1
    runs: list[TextRun]
    fields: dict[int, Box]  # of every text field, filled or not, by its place among the annotations
    changes: list[layers.Change] | None  # None unless it has been converted
    commented: bool  # a code is typed on it as a comment
    suspect: bool  # its contents may be cut short
    panels: list[Box] = field(default_factory=list)
    viewport: Viewport = Viewport(Box(0, 0, 1, 1), 0)  # noqa: RUF009 (it is immutable)
    drawn: bool = False  # it has something besides text
    pictured: bool = False  # a picture fills it
    textless: bool = False
    garbled: bool = False  # its fonts do not say what they spell
    hides_codes: bool = False  # in a layer that is switched off
    own_layer: bool = False  # swodes' own OCR gave it its text
    read_once: bool = False  # it may have scanned codes whose ink was not read again
    unread_ink: bool = False  # it has print that OCR could not read
    mends: Mends | None = None  # None unless its ink was read again


def extract_objects(pdf: pikepdf.Pdf, page: pikepdf.Page, number: int, *, suspect: bool) -> ExtractedPage:
    """Returns a page's fields, comments and record. If it is converted, its layer is emptied."""
    own_layer, unread_ink = layer_record(page)
    return ExtractedPage(
        number,
        [run for at, filled in fields_of(pdf, page).items() for run in field_runs(at, filled)],
        field_boxes(page),
        layers.remove_layer(page) if layers.is_converted(page) else None,
        commented=any(
            note.get("/Subtype") == "/FreeText" and _CODE.search(str(note.get("/Contents")))
            for _, note in annotations(page)
        ),
        suspect=suspect,
        own_layer=own_layer,
        unread_ink=unread_ink,
        mends=recorded_mends(page) if layers.is_converted(page) else None,
    )


def extract_print(page: ExtractedPage, printed: pdfium.PdfPage, hidden: set[str]) -> None:
    """Adds the page's text and panels, less the text in the `hidden` layers."""
    page.viewport = viewport_of(printed)
    art = read_art(printed, page.viewport.crop)
    page.panels, page.drawn, page.pictured = art.panels, art.drawn, art.pictured
    text = printed.get_textpage()
    runs = extract_runs(text, page.viewport.crop, covered=False)
    if not any(run.scanned for run in runs) and hides_text(printed, art):
        runs = extract_runs(text, page.viewport.crop, covered=True)
    if hidden:
        unseen = {run for run in runs if not hidden.isdisjoint(layers_of(text, run.glyphs[0]))}
        page.hides_codes = any(_CODE.search(run.text) for run in unseen)
        runs = [run for run in runs if run not in unseen]
    # A page that was converted with no record of mends has its changes recorded at each run's own angle.
    if page.changes is None or page.mends:
        share_one_angle(runs)
    straighten(runs)
    page.runs += without_covered(runs, printed, text, art)


def check_readable(page: ExtractedPage, body: Sequence[TextRun]) -> None:
    """Sets `garbled` and `textless`, from the page's text without its running heads."""
    text = "".join(run.text for run in body)
    unknown = len(_UNKNOWN.findall(text))
    page.garbled = unknown > max(th.GARBLED_GLYPHS, th.GARBLED_SHARE * len(text)) or (
        unknown > 0 and any(_IN_CODE.search(run.text) for run in body)
    )
    bare = page.pictured and len(text) < th.STAMP_LETTERS and not any(run.scanned for run in body)
    page.textless = not text or (bare and not _CODE.search(text))
