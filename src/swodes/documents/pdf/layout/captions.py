"""A form's captions: labels that are printed under their fields, and must be read before them."""

import math
from collections.abc import Mapping, Sequence

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.geometry import Box
from swodes.documents.pdf.layout.lines import Line, Row, make_room, rows_of


def captioned_fields(runs: Sequence[TextRun], fields: Mapping[int, Box]) -> list[Row]:
    """Each caption with the value above it, from the top down. The boxes are in the runs' frame."""
    printed = [run for run in runs if run.widget is None]
    values: dict[int, Row] = {}
    for run in runs:
        if run.widget is not None and run.widget in fields:
            values.setdefault(run.widget, []).append(run)
    found: dict[TextRun, Row] = {}
    for widget, value in values.items():
        box = fields[widget]
        under = [run for run in printed if _is_under(run, box) and run not in found]
        labelled = any(_is_before(run, box) for run in printed)
        if len(under) == 1 and not labelled and not _labels_another(under[0], box, fields, printed):
            found[under[0]] = value
    return [[caption, *found[caption]] for row in rows_of(found) for caption in row]


def _is_under(run: TextRun, box: Box) -> bool:
    slack = th.CAPTION_OVERHANG * run.size
    return (
        0 < box.bottom - run.base < th.CAPTION_DROP * run.size
        and box.left - slack < run.left
        and run.right < box.right + slack
        and run.text[0].isalpha()
        and not run.text.endswith(":")
    )


def _is_before(run: TextRun, box: Box) -> bool:
    """Whether the run labels the field from its left."""
    return box.bottom < run.base < box.top and -run.size < box.left - run.right < th.LABEL_GAP * run.size


def _labels_another(run: TextRun, own: Box, fields: Mapping[int, Box], printed: Sequence[TextRun]) -> bool:
    """Whether the run stands before a field, or over one that is nearer and has no caption of its own."""
    gap = own.bottom - run.base - th.CAPITAL_HEIGHT * run.size
    column = [box for box in fields.values() if box.left < run.right and run.left < box.right]
    below = [box for box in column if box.top < run.base + run.size and box != own]
    if any(_is_before(run, box) for box in fields.values()):
        return True
    if not any(run.base - box.top < gap + th.CAPTION_OVERHANG * run.size for box in below):
        return False
    # Evenly spaced, labels over their fields look like captions, until the last field has none.
    last = min(below, key=lambda box: box.bottom)
    return not any(_is_under(other, last) for other in printed)


def insert_captioned(lines: list[Line], captioned: Sequence[Row]) -> list[Line]:
    """The lines, with each caption and its value as a line after the text that is nearest above them."""
    placed = [(at, run) for at, line in enumerate(lines, 1) for run in line.runs]
    after: dict[int, list[Line]] = {}
    for row in captioned:
        caption = row[0]
        make_room([caption], caption.right)
        above = (
            (
                math.hypot(
                    max(0, run.left - caption.right, caption.left - run.right), run.base - caption.base
                ),
                at,
            )
            for at, run in placed
            if run.angle == caption.angle and run.base > row[1].base + row[1].size / 2
        )
        at = min(above, default=(0, 0))[1]
        while 0 < at < len(lines) and lines[at].table is not None and lines[at].table is lines[at - 1].table:
            at += 1
        after.setdefault(at, []).append(Line([row]))
    return after.get(0, []) + [
        each for at, line in enumerate(lines, 1) for each in (line, *after.get(at, ()))
    ]
