"""A whole page in reading order, with its sidebars and sideways text kept out of the flow."""

from collections import Counter
from collections.abc import Sequence

from swodes.documents.pdf.columns import arrange
from swodes.documents.pdf.geometry import Box, around, turn
from swodes.documents.pdf.lines import Line, body_size
from swodes.documents.pdf.pieces import Piece

Panel = tuple[Box, list[Piece]]

_FORM = 5  # a page with more filled fields than this is a form


def by_angle(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """The pieces that read the same way, the main text first."""
    groups: dict[int, list[Piece]] = {}
    for piece in pieces:
        groups.setdefault(piece.angle, []).append(piece)
    return sorted(groups.values(), key=lambda group: -sum(len(piece.text) for piece in group))


def page_lines(pieces: Sequence[Piece], panels: Sequence[Box]) -> list[Line]:
    if not pieces:
        return []
    main, *sideways = by_angle(pieces)
    upright = turn(-main[0].angle)
    panels = [panel.moved(upright) for panel in panels]
    flow, boxed = _boxed(main, panels)
    if sum(piece.widget is not None for piece in main) > _FORM:
        lines = _form_lines([*(inside for _, inside in boxed), flow, *sideways])
    else:
        flow, asides = _lift(flow, boxed)
        lines = _book_lines(flow, asides + sideways)
    for panel in panels:  # a longer number must not run out of its panel, or into the next
        for piece in main:
            if piece.limit > piece.right and panel.bottom < piece.base < panel.top:
                for edge in (panel.left, panel.right):
                    if edge > piece.right:
                        piece.limit = max(piece.right, min(piece.limit, edge - 1))
    return lines


def _book_lines(flow: Sequence[Piece], asides: Sequence[list[Piece]]) -> list[Line]:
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
    large = [line.table is None and line.pieces[0].size > 1.12 * body for line in lines]
    starts = [at for at in range(len(lines)) if large[at] and not (at and large[at - 1])]
    return starts[-1] if starts else len(lines)


def _form_lines(sections: Sequence[list[Piece]]) -> list[Line]:
    """A form has no flow: each panel is read by itself, and those that are filled in come first."""
    lines: list[Line] = []
    ordered = sorted(filter(None, sections), key=lambda inside: all(each.widget is None for each in inside))
    for section in ordered:
        lines += (extra := arrange(section))
        extra[0].parted = True
    return lines


def _boxed(pieces: list[Piece], panels: Sequence[Box]) -> tuple[list[Piece], list[Panel]]:
    """The pieces that stand in no panel, and the panels that hold some lines, from the top down."""
    boxed, flow = [], pieces
    for panel in panels:
        inside = [piece for piece in flow if _within(piece, panel.grown(2))]
        if len({round(piece.base) for piece in inside}) >= 2 and len(inside) < 0.9 * len(pieces):
            boxed.append((panel, inside))
            taken = set(inside)
            flow = [piece for piece in flow if piece not in taken]
    return flow, sorted(boxed, key=lambda pair: (-round(pair[0].top), pair[0].left))


def _lift(flow: list[Piece], boxed: Sequence[Panel]) -> tuple[list[Piece], list[list[Piece]]]:
    """Part the flow from the panels that interrupt it. A panel that keeps to its column stays in the flow."""
    cuts: list[float] = []
    # Finding the columns is slow, and is needed only if many lines start under the middle of a panel.
    starts = [left for left, count in Counter(piece.left // 4 * 4 for piece in flow).items() if count >= 3]
    if any(panel.left + 20 < left < panel.right - 10 for panel, _ in boxed for left in starts):
        arrange(flow, cuts)
    kept, asides = list(flow), []
    for panel, inside in boxed:
        text = around(piece.box(0, len(piece.text)) for piece in inside)
        across = any(panel.left + 20 < cut < panel.right - 20 for cut in cuts)
        if across or _is_wrapped(panel, text, flow):
            asides.append(inside)
        else:
            kept += inside
    return kept, asides


def _within(piece: Piece, panel: Box) -> bool:
    return panel.left <= piece.left and piece.right <= panel.right and panel.bottom < piece.base < panel.top


def _is_wrapped(panel: Box, text: Box, flow: Sequence[Piece]) -> bool:
    """Whether a column's text runs round the panel: beside it, and then under or over it as well."""
    beside = [piece for piece in flow if text.bottom < piece.base < text.top]
    near = [
        piece
        for piece in flow
        if panel.bottom - 4 * piece.size < piece.base < panel.top + 3 * piece.size
        and piece.left < text.right
        and piece.right > text.left
    ]
    return any(sum(one.left < other.right and other.left < one.right for other in beside) > 1 for one in near)
