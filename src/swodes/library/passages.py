"""Writes a passage of a book as Markdown, which is what a handout holds."""

import re
from collections.abc import Iterable
from itertools import groupby

from swodes.reading.runs import Run, ShownBlock

_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>|#&~]|(?<![^\n])[-+=]|(?<=[0-9])[.)](?= )")


def as_markdown(blocks: Iterable[ShownBlock]) -> str:
    """Returns Markdown that shows the blocks' words and styles, with their own signs escaped."""
    parts: list[str] = []
    for table, group in groupby(
        blocks, key=lambda shown: shown.block.kind == "cell" and (shown.block.table,)
    ):
        grouped = list(group)
        parts += [_markdown_table(grouped)] if table else map(_markdown_block, grouped)
    return "\n\n".join(filter(None, parts))


def _markdown_block(shown: ShownBlock) -> str:
    block, text = shown.block, _markdown_runs(shown.runs).replace("\n", "  \n")
    if block.kind == "heading":
        return f"{'#' * min(block.depth + 1, 6)} {' '.join(text.split())}"
    if block.kind == "item":
        return f"{'1.' if block.numbered else '-'} {text}"
    if block.kind == "picture":
        return ""
    if shown.label:
        return f"**{_escape(shown.label)}:** {text}"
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
