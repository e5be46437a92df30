"""A whole page in reading order, with its sidebars and sideways text kept out of the flow."""

from collections import Counter
from collections.abc import Mapping, Sequence

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.geometry import Box, around, turn
from swodes.documents.pdf.layout.captions import captioned_fields, insert_captioned
from swodes.documents.pdf.layout.columns import arrange
from swodes.documents.pdf.layout.lines import Line, body_size, by_angle

Panel = tuple[Box, list[TextRun]]


def page_lines(runs: Sequence[TextRun], panels: Sequence[Box], fields: Mapping[int, Box]) -> list[Line]:
    if not runs:
        return []
    main, *sideways = by_angle(runs)
    upright = turn(-main[0].angle)
    panels = [panel.moved(upright) for panel in panels]
    captioned = captioned_fields(main, {at: box.moved(upright) for at, box in fields.items()})
    taken = {run for row in captioned for run in row}
    flow, boxed = _split_by_panel([run for run in main if run not in taken], panels)
    if sum(run.widget is not None for run in main) > th.FORM_FIELDS:
        lines = _form_lines([*(inside for _, inside in boxed), flow, *sideways])
    else:
        flow, asides = _separate_asides(flow, boxed)
        lines = _book_lines(flow, asides + sideways)
    for panel in panels:  # a longer number must not run out of its panel, or into the next
        for run in main:
            if run.limit > run.right and panel.bottom < run.base < panel.top:
                for edge in (panel.left, panel.right):
                    if edge > run.right:
                        run.limit = max(run.right, min(run.limit, edge - 1))
    return insert_captioned(lines, captioned) if captioned else lines


def _book_lines(flow: Sequence[TextRun], asides: Sequence[list[TextRun]]) -> list[Line]:
    lines = arrange(flow)
    # A block may run on from the last page and on to the next, so asides go where a section ends.
    at = _last_heading(lines, body_size(flow))
    for aside in asides:
        extra = arrange(aside)
        extra[0].parted = True
        lines[at:at] = extra
        at += len(extra)
        if at < len(lines):
            lines[at].parted = True
    return lines


def _last_heading(lines: Sequence[Line], body: float) -> int:
    large = [line.table is None and body_size(line.runs) > th.HEADING_SIZE * body for line in lines]
    starts = [at for at in range(len(lines)) if large[at] and not (at and large[at - 1])]
    return starts[-1] if starts else len(lines)


def _form_lines(sections: Sequence[list[TextRun]]) -> list[Line]:
    """Returns a form's lines: each panel is read by itself, and those that are filled in come first."""
    lines: list[Line] = []
    ordered = sorted(filter(None, sections), key=lambda inside: all(each.widget is None for each in inside))
    for section in ordered:
        lines += (extra := arrange(section))
        extra[0].parted = True
    return lines


def _split_by_panel(runs: list[TextRun], panels: Sequence[Box]) -> tuple[list[TextRun], list[Panel]]:
    """Returns the runs that stand in no panel, and the panels that hold some lines, from the top down."""
    boxed, flow = [], runs
    for panel in panels:
        inside = [run for run in flow if _within(run, panel.grown(th.PANEL_SLACK))]
        if len({round(run.base) for run in inside}) >= 2 and len(inside) < th.PANEL_TEXT_SHARE * len(runs):
            boxed.append((panel, inside))
            taken = set(inside)
            flow = [run for run in flow if run not in taken]
    return flow, sorted(boxed, key=lambda pair: (-round(pair[0].top), pair[0].left))


def _separate_asides(
    flow: list[TextRun], boxed: Sequence[Panel]
) -> tuple[list[TextRun], list[list[TextRun]]]:
    """Returns the flow, and the panels that interrupt it.

    A panel that keeps to its column stays in the flow.
    """
    cuts: list[float] = []
    # Finding the columns is slow, and is needed only if many lines start under the middle of a panel.
    starts = [
        left
        for left, count in Counter(run.left // 4 * 4 for run in flow).items()
        if count >= th.COLUMN_STARTS
    ]
    if any(
        panel.left + th.PANEL_INSET < left < panel.right - th.PANEL_END_INSET
        for panel, _ in boxed
        for left in starts
    ):
        arrange(flow, cuts)
    kept, asides = list(flow), []
    for panel, inside in boxed:
        text = around(run.box(0, len(run.text)) for run in inside)
        across = any(panel.left + th.PANEL_INSET < cut < panel.right - th.PANEL_INSET for cut in cuts)
        if across or _is_wrapped(panel, text, flow):
            asides.append(inside)
        else:
            kept += inside
    return kept, asides


def _within(run: TextRun, panel: Box) -> bool:
    return panel.left <= run.left and run.right <= panel.right and panel.bottom < run.base < panel.top


def _is_wrapped(panel: Box, text: Box, flow: Sequence[TextRun]) -> bool:
    """Returns whether a column's text runs round the panel: beside it, and then under or over it as well."""
    beside = [run for run in flow if text.bottom < run.base < text.top]
    near = [
        run
        for run in flow
        if panel.bottom - th.WRAP_BELOW * run.size < run.base < panel.top + th.WRAP_ABOVE * run.size
        and run.left < text.right
        and run.right > text.left
    ]
    return any(sum(one.left < other.right and other.left < one.right for other in beside) > 1 for one in near)
