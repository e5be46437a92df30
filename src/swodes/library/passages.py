"""A stretch of a book as it is read: converted, without its markup, in runs of one style."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

from swodes.reading.findings import Finding
from swodes.text.structure import Block, Span, Structure, covers

_WRAPPED_WIDTHS = range(30, 200)  # characters in the longest line of a paragraph that may be wrapped
_NEARBY = 20_000  # characters
_LINE_BREAK = re.compile(r"((?<=\w)-|)(?:\r?\n|\r)")
_OWN_LINE = re.compile(r"\W{0,3}(?:[A-Z][\w ()/-]{1,24}\W{0,3}:|[A-Z]{3})")
_ENDS_IN_CODE = re.compile(r"[0-9]D(?:\+[0-9])?\W{0,3}$")
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>|#&~]|(?<![^\n])[-+=]|(?<=[0-9])[.)](?= )")


class Run(NamedTuple):
    """Converted text in one style. `start` and `end` are offsets in the original."""

    text: str
    start: int
    end: int
    bold: bool = False
    italic: bool = False
    finding: Finding | None = None


class ShownBlock(NamedTuple):
    block: Block  # cut down to the stretch that was asked for
    runs: tuple[Run, ...]

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


def show_blocks(
    structure: Structure, findings: Sequence[Finding], span: Span, cuts: Iterable[int] = ()
) -> list[ShownBlock]:
    """The blocks in the span, with nothing from outside it. A run also ends at each offset in `cuts`."""
    (start, end), blocks, cuts = span, structure.blocks, sorted(cuts)
    first = bisect_left(blocks, start, key=attrgetter("end"))
    shown = []
    for block in blocks[first : bisect_right(blocks, end, key=attrgetter("start"))]:
        clipped = block._replace(start=max(block.start, start), end=min(block.end, end))
        if block.kind in ("picture", "rule"):
            if start <= block.start < end or block.start == end == len(structure.text):
                shown.append(ShownBlock(clipped, ()))
        elif clipped.start < clipped.end and (runs := tuple(_runs(structure, findings, clipped, cuts))):
            shown.append(ShownBlock(clipped, runs))
    return shown


def findings_in(findings: Sequence[Finding], span: Span) -> Sequence[Finding]:
    """Those that lie in the span, wholly or in part."""
    first = bisect_right(findings, span[0], key=attrgetter("end"))
    return findings[first : bisect_left(findings, span[1], key=attrgetter("start"))]


def field_label(block: Block) -> str:
    """The key of a record's field, or nothing for an entry of a list."""
    key = block.path[-1] if block.path else ""
    return key.replace("_", " ") if isinstance(key, str) else ""


def as_markdown(blocks: Iterable[ShownBlock]) -> str:
    """Markdown that shows the blocks' words and styles, and takes none of their own signs for markup."""
    parts: list[str] = []
    for table, group in groupby(
        blocks, key=lambda shown: shown.block.kind == "cell" and (shown.block.table,)
    ):
        grouped = list(group)
        parts += [_markdown_table(grouped)] if table else map(_markdown_block, grouped)
    return "\n\n".join(filter(None, parts))


def _runs(structure: Structure, findings: Sequence[Finding], block: Block, cuts: list[int]) -> Iterator[Run]:
    start, end = block.start, block.end
    found = findings_in(findings, (start, end))
    edits = {edit.start: edit for finding in found for edit in finding.edits}
    edited = [(edit.start, edit.end) for edit in edits.values()]
    wraps = set() if block.preformatted else set(_wraps(structure.text, start, end))
    edges = {start, end, *cuts[bisect_left(cuts, start) : bisect_right(cuts, end)]}
    edges.update(*edited, *((finding.start, finding.end) for finding in found))
    for spans in (structure.bold, structure.italic):
        edges.update(*spans[bisect_left(spans, start, key=itemgetter(1)) : bisect_left(spans, (end,))])
    for at, to in pairwise(sorted(edge for edge in edges if start <= edge <= end)):
        if covers(edited, at):
            text, to = (edits[at].text, edits[at].end) if at in edits else ("", to)
        else:
            text = "".join(
                _unwrap(structure.text, piece, origin, wraps) for origin, piece in structure.pieces(at, to)
            )
        if text:
            finding = next(iter(findings_in(found, (at, at + 1))), None)
            yield Run(text, at, to, covers(structure.bold, at), covers(structure.italic, at), finding)


def _wraps(text: str, start: int, end: int) -> Iterator[int]:
    """The offset of each line break that is there only because the line was full. A stat block has none."""
    lines = text[start:end].split("\n")
    width = max(map(len, lines))
    for line, following in pairwise(lines) if width in _WRAPPED_WIDTHS else ():
        start += len(line) + 1
        is_full = len(line) + len(following.strip().partition(" ")[0]) >= 0.8 * width
        continues = following.lstrip("> ")[:1].islower()
        if (continues and len(line) >= 0.5 * width and not _ENDS_IN_CODE.search(line[-12:])) or (
            is_full and not _OWN_LINE.match(following) and (continues or not _ENDS_IN_CODE.search(line[-12:]))
        ):
            yield start - 1


def _unwrap(text: str, piece: str, origin: int, wraps: set[int]) -> str:
    """A piece of the text with its wrapped lines joined."""

    def replacement(line_break: re.Match[str]) -> str:
        hyphen, start, end = line_break[1], origin + line_break.start(), origin + line_break.end()
        if end - 1 not in wraps:
            return f"{hyphen}\n"
        if not hyphen:
            return " "
        # The hyphen is the word's own if the pages around spell the word with one too.
        whole = f"{text[max(0, start - 3) : start]}-{text[end : end + 3]}"
        is_own = (
            not text[end : end + 1].islower() or text.find(whole, max(0, start - _NEARBY), end + _NEARBY) >= 0
        )
        return hyphen if is_own else ""

    return _LINE_BREAK.sub(replacement, piece) if "\n" in piece or "\r" in piece else piece


def _markdown_block(shown: ShownBlock) -> str:
    block, text = shown.block, _markdown_runs(shown.runs).replace("\n", "  \n")
    if block.kind == "heading":
        return f"{'#' * min(block.depth + 1, 6)} {' '.join(text.split())}"
    if block.kind == "item":
        return f"{'1.' if block.numbered else '-'} {text}"
    if label := field_label(block):
        return f"**{_escape(label)}:** {text}"
    return f"> {text}" if block.quoted and text else text


def _markdown_table(cells: list[ShownBlock]) -> str:
    columns = sorted({cell.block.column for cell in cells})
    rows = [
        {cell.block.column: " ".join(_markdown_runs(cell.runs).split()) for cell in row}
        for _, row in groupby(cells, key=lambda cell: cell.block.row)
    ]
    if not cells[0].block.is_header:
        rows.insert(0, {})
    rows.insert(1, dict.fromkeys(columns, "---"))
    return "\n".join(f"| {' | '.join(row.get(column, '') for column in columns)} |" for row in rows)


def _markdown_runs(runs: Iterable[Run]) -> str:
    parts = []
    for (bold, italic), styled in groupby(runs, key=lambda run: (run.bold, run.italic)):
        text, stars = _escape("".join(run.text for run in styled)), "*" * (2 * bold + italic)
        parts.append(text.replace(text.strip(), f"{stars}{text.strip()}{stars}") if text.strip() else text)
    return "".join(parts)


def _escape(text: str) -> str:
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", text)
