"""Writing the converted file, page by page."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import NamedTuple

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.fields import FormField, fields_of
from swodes.documents.pdf.geometry import Box, Colour, Viewport, around
from swodes.documents.pdf.layout.transcript import RunPart, Transcript, lines_of
from swodes.documents.pdf.source import PageLoader, damage_as_error, open_objects, save
from swodes.documents.pdf.write.backdrop import Backdrops
from swodes.documents.pdf.write.fields import field_style, paper_colours
from swodes.documents.pdf.write.fonts import FontSet
from swodes.documents.pdf.write.layer import Layer
from swodes.documents.pdf.write.overlay import Overlay
from swodes.documents.pdf.write.patches import Patch, patches_of
from swodes.documents.pdf.write.scans import Scan, ScanPlacement
from swodes.documents.pdf.write.text_style import Placement, StyleReader, TextStyle
from swodes.documents.processes import Helpers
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
    """The file with the findings drawn on it. `done` are the pages, from 0, that were converted before."""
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
    tasks = [(number, patches[number]) for number in changed]
    scans = sum(any(patch.run.scanned for patch in some) for _, some in tasks)
    wanted = max(len(tasks) // th.PAGES_TO_A_HELPER, scans // th.SCANS_TO_A_HELPER)
    with ExitStack() as stack, damage_as_error():
        helpers = stack.enter_context(Helpers(min(wanted, th.HELPERS_BYTES // len(data))))
        placer = _Placer(stack.enter_context(closing(PageLoader(data, password))), viewports)
        placed = helpers.map(placer, tasks)
        pdf = stack.enter_context(open_objects(data, password))
        pages, font_set, layer = list(pdf.pages), FontSet(pdf), Layer(pdf)
        maker, backdrops, fields = Backdrops(pdf, font_set), {}, {}
        # Every page is gone through first, since a figure that one page lacks may be printed on another.
        for number in changed:
            with damage_as_error(number + 1):
                backdrops[number] = maker.of_page(pages[number], viewports[number].crop)
                filled = fields_of(pdf, pages[number]).items()
                fields[number] = {at: (field, field_style(pdf, field, font_set)) for at, field in filled}
        if font_set.named:  # the styles must be read with the fonts' new names
            renamed = stack.enter_context(closing(PageLoader(save(pdf, locked=False), password)))
            placed = map(_Placer(renamed, viewports), tasks)
        drawn: dict[str, tuple[int, Box]] = {}
        for number, places in zip(changed, placed, strict=True):
            overlay = Overlay(pdf, pages[number], viewports[number], layer, font_set)
            with damage_as_error(number + 1):
                _draw(overlay, places, patches[number], fields[number], doubtful[number])
                layer.record(pages[number], patches[number], overlay.finish(backdrops.pop(number)))
            drawn |= {name: (number, box) for name, box in overlay.drawn.items()}
        for number in sorted(set(range(len(pages))).difference(changed, done)):
            layer.record(pages[number], [], [])
        return Written(save(pdf), drawn)


class _Places(NamedTuple):
    typed: list[Placement]
    scanned: list[ScanPlacement]
    papers: dict[int, Colour]  # behind each field


@dataclass(frozen=True)
class _Placer:
    """Finds where and how a page prints what its patches cover: in type, in a scan or in a field."""

    loader: PageLoader
    viewports: Sequence[Viewport]

    def __call__(self, task: tuple[int, list[Patch]]) -> _Places:
        number, patches = task
        typed, scanned = _by_kind(patches)
        if not patches:
            return _Places([], [], {})
        filled = {patch.run.widget: patch.parts[0].box for patch in patches if patch.run.widget is not None}
        with self.loader.page(number + 1) as page:
            return _Places(
                list(map(StyleReader(page).placement, typed)) if typed else [],
                Scan(page, self.viewports[number]).placements_of(scanned) if scanned else [],
                paper_colours(page, self.viewports[number], filled) if filled else {},
            )


def _by_kind(patches: Sequence[Patch]) -> tuple[list[Patch], list[Patch]]:
    """Those in type and those in a scan, without those in fields."""
    printed = [patch for patch in patches if patch.run.widget is None]
    return [each for each in printed if not each.run.scanned], [each for each in printed if each.run.scanned]


def _draw(
    overlay: Overlay,
    places: _Places,
    patches: Sequence[Patch],
    fields: dict[int, tuple[FormField, TextStyle]],
    doubtful: Sequence[tuple[Finding, list[RunPart]]],
) -> None:
    typed, scanned = _by_kind(patches)
    overlay.add_words(list(zip(typed, places.typed, strict=True)))
    overlay.add_scanned(list(zip(scanned, places.scanned, strict=True)))
    for at, (field, style) in fields.items():
        if own := [patch for patch in patches if patch.run.widget == at]:
            overlay.add_field(field, own, style, places.papers[at])
    noted = set()
    for finding, parts in doubtful:
        moved = overlay.drawn.get(finding.id)
        if finding.id not in noted and (moved or not finding.edits):
            noted.add(finding.id)
            in_field = moved is not None and parts[0].run.widget is not None
            overlay.add_doubt(finding, moved or around(part.box for part in parts), marked=in_field)
