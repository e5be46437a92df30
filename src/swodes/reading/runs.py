"""A stretch of a book's shown text, converted, in runs of one style. Whatever displays a book uses this."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from swodes.reading.findings import Edit, Finding, apply_edits, findings_in
from swodes.text.shown import ShownText, shown_text
from swodes.text.structure import Block, Span, Structure, covers

_KEY_GAP = 40  # characters from a field's key to its value


class Run(NamedTuple):
    """Converted text in one style. `start` and `end` are origins."""

    text: str
    start: int
    end: int
    bold: bool = False
    italic: bool = False
    finding: Finding | None = None
    edit: Edit | None = None  # the one that gave its text, if it is not as printed


class ShownBlock(NamedTuple):
    block: Block  # by its origins, cut down to the stretch that was asked for
    runs: tuple[Run, ...]
    label: str = ""  # the key of a record's field, converted

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


def show_blocks(
    structure: Structure, findings: Sequence[Finding], span: Span, cuts: Iterable[int] = ()
) -> list[ShownBlock]:
    """Returns the blocks between two origins, with nothing from outside them.

    A run also ends at each origin in `cuts`.
    """
    shown, (start, end) = shown_text(structure), span
    cut_offsets = sorted(map(shown.offset, cuts))
    first = bisect_left(shown.block_origins, start, key=itemgetter(1))
    last = bisect_right(shown.block_origins, end, key=itemgetter(0))
    blocks = []
    for block, (opens, closes) in zip(shown.blocks[first:last], shown.block_origins[first:last], strict=True):
        placed = block._replace(start=max(opens, start), end=min(closes, end))
        if block.kind in ("picture", "rule"):
            if start <= opens < end or opens == end == len(structure.text):
                blocks.append(ShownBlock(placed, _alternative_text(shown, block)))
            continue
        low, high = shown.span(placed.start, placed.end)
        inside = max(low, block.start), min(high, block.end)
        if inside[0] < inside[1]:
            own = findings_in(findings, (placed.start, placed.end))
            runs = tuple(_runs(shown, own, placed, inside, cut_offsets))
            blocks.append(ShownBlock(placed, runs, _label(structure, findings, block, opens)))
    return blocks


def _alternative_text(shown: ShownText, block: Block) -> tuple[Run, ...]:
    """Returns the words that stand for a picture."""
    words = shown.words(block.start, block.end) if block.kind == "picture" else ""
    return (Run(words, *shown.origin_span(block.start, block.end)),) if words else ()


def _runs(
    shown: ShownText, findings: Sequence[Finding], block: Block, inside: Span, cuts: list[int]
) -> Iterator[Run]:
    """Yields the runs of one block. `inside` and `cuts` are offsets in the shown text."""
    edits = _shown_edits(shown, findings)
    edited, start = list(edits), inside[0]
    text, typed_to = shown.text_in(*inside), block.start
    for at, to in pairwise(_run_edges(shown, findings, edited, inside, cuts)):
        first, last = shown.origin_span(at, to)
        finding = next(iter(findings_in(findings, (first, first + 1))), None)
        edit = edits[edited[bisect_right(edited, at, key=itemgetter(0)) - 1]] if covers(edited, at) else None
        if edit:
            words = edit.text if _opens_edit(shown, edit, at) else ""
        else:
            words = shown.as_typed(at, to) if block.preformatted else text[at - start : to - start]
        if block.preformatted and (spaces := _spaces_between(shown.structure, typed_to, first)):
            yield Run(spaces, typed_to, first)
        if words:
            yield Run(words, first, last, covers(shown.bold, at), covers(shown.italic, at), finding, edit)
        typed_to = last


def _shown_edits(shown: ShownText, findings: Sequence[Finding]) -> dict[Span, Edit]:
    """Returns each edit by its span in the shown text. One inside a comment is left out."""
    edits = {shown.span(edit.start, edit.end): edit for finding in findings for edit in finding.edits}
    return {span: edit for span, edit in edits.items() if span[0] < span[1]}


def _run_edges(
    shown: ShownText, findings: Sequence[Finding], edited: list[Span], inside: Span, cuts: list[int]
) -> list[int]:
    """Returns the offsets at which a run starts or ends, in order. None is inside an edit."""
    start, end = inside
    edges = {*cuts[bisect_left(cuts, start) : bisect_right(cuts, end)], *_style_edges(shown, inside)}
    edges.update(*(shown.span(finding.start, finding.end) for finding in findings))
    edges = {edge for edge in edges if not covers(edited, edge)}.union(*edited, inside)
    return sorted(edge for edge in edges if start <= edge <= end)


def _style_edges(shown: ShownText, inside: Span) -> Iterator[int]:
    for spans in (shown.bold, shown.italic):
        for span in spans[bisect_left(spans, inside[0], key=itemgetter(1)) : bisect_left(spans, inside[1:])]:
            yield from span


def _opens_edit(shown: ShownText, edit: Edit, offset: int) -> bool:
    """Returns whether an edit's text belongs at this offset, and not in an earlier block or stretch."""
    start = shown.offset(edit.start)
    return start == offset or shown.block_at(start) is None


def _spaces_between(structure: Structure, start: int, end: int) -> str:
    """Returns the spaces that were typed between two runs, which a preformatted block keeps."""
    typed = (structure.text[at] for at in range(start, end) if not covers(structure.markup, at))
    return "".join(character for character in typed if character in " \xa0")


def _label(structure: Structure, findings: Sequence[Finding], block: Block, origin: int) -> str:
    """Returns a field's key, or nothing for an entry of a list. Character Points is converted there too."""
    key = block.path[-1] if block.path else ""
    if not isinstance(key, str) or not key:
        return ""
    start = structure.text.rfind(key, max(0, origin - len(key) - _KEY_GAP), origin)
    edits = [
        Edit(edit.start - start, edit.end - start, edit.text)
        for finding in (findings_in(findings, (start, start + len(key))) if start >= 0 else ())
        for edit in finding.edits
        if start <= edit.start and edit.end <= start + len(key)
    ]
    return apply_edits(key, edits).replace("_", " ")
