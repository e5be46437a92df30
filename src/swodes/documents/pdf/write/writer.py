"""The converted file."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import closing
from typing import NamedTuple

import pypdfium2 as pdfium

from swodes.documents.pdf.extract.fields import FormField, fields_of
from swodes.documents.pdf.geometry import Box, Viewport, around
from swodes.documents.pdf.layout.transcript import RunPart, Transcript, lines_of
from swodes.documents.pdf.source import PageLoader, damage_as_error, open_objects, save
from swodes.documents.pdf.write.backdrop import Backdrops
from swodes.documents.pdf.write.fields import field_style
from swodes.documents.pdf.write.fonts import FontSet
from swodes.documents.pdf.write.layer import Layer
from swodes.documents.pdf.write.overlay import Overlay
from swodes.documents.pdf.write.patches import Patch, patches_of
from swodes.documents.pdf.write.text_style import TextStyle
from swodes.reading.findings import Finding


class Written(NamedTuple):
    data: bytes
    drawn: dict[str, tuple[int, Box]]  # the page and place of each finding's number, by its id


def write_layer(
    data: bytes,
    password: str | None,
    viewports: Sequence[Viewport],
    transcript: Transcript,
    findings: Sequence[Finding],
    done: Collection[int],
) -> Written:
    """`done` are the pages that were converted before."""
    patches: dict[int, list[Patch]] = defaultdict(list)
    for patch in patches_of(transcript, findings):
        patches[patch.page].append(patch)
    doubtful: dict[int, list[tuple[Finding, list[RunPart]]]] = defaultdict(list)
    for finding in findings:
        for parts in lines_of(transcript, finding.start, finding.end) if finding.doubt else ():
            doubtful[parts[0].page].append((finding, parts))
    changed = sorted({*patches, *doubtful}.difference(done))
    if not changed:
        return Written(data, {})
    with open_objects(data, password) as pdf, damage_as_error():
        pages, font_set, layer = list(pdf.pages), FontSet(pdf), Layer(pdf)
        maker, backdrops, fields = Backdrops(pdf, font_set), {}, {}
        # Every page is gone through first, since a figure that one page lacks may be printed on another.
        for number in changed:
            with damage_as_error(number + 1):
                backdrops[number] = maker.of_page(pages[number], viewports[number].crop)
                filled = fields_of(pdf, pages[number]).items()
                fields[number] = {at: (field, field_style(pdf, field, font_set)) for at, field in filled}
        if font_set.named:
            data = save(pdf, locked=False)
        drawn: dict[str, tuple[int, Box]] = {}
        with closing(PageLoader(data, password)) as loader:
            for number in changed:
                overlay = Overlay(pdf, pages[number], viewports[number], layer, font_set)
                with loader.page(number + 1) as page:
                    _draw(overlay, page, patches[number], fields[number], doubtful[number])
                    layer.record(pages[number], patches[number], overlay.finish(backdrops.pop(number)))
                drawn |= {name: (number, box) for name, box in overlay.drawn.items()}
        for number in sorted(set(range(len(pages))).difference(changed, done)):
            layer.record(pages[number], [], [])
        return Written(save(pdf), drawn)


def _draw(
    overlay: Overlay,
    page: pdfium.PdfPage,
    patches: Sequence[Patch],
    fields: dict[int, tuple[FormField, TextStyle]],
    doubtful: Sequence[tuple[Finding, list[RunPart]]],
) -> None:
    places: dict[int | None, list[Patch]] = defaultdict(list)
    for patch in patches:
        places[patch.parts[0].run.widget].append(patch)
    printed = places.pop(None, [])
    if words := [patch for patch in printed if not patch.parts[0].run.scanned]:
        overlay.add_words(page, words)
    if scanned := [patch for patch in printed if patch.parts[0].run.scanned]:
        overlay.add_scanned(page, scanned)
    for at, (field, style) in fields.items():
        if at in places:
            overlay.add_field(field, places[at], style)
    noted = set()
    for finding, parts in doubtful:
        moved = overlay.drawn.get(finding.id)
        if finding.id not in noted and (moved or not finding.edits):
            noted.add(finding.id)
            in_field = moved is not None and parts[0].run.widget is not None
            overlay.add_doubt(finding, moved or around(part.box for part in parts), marked=in_field)
