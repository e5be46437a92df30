"""A converted text, Markdown or wiki book, set as a PDF from its structure."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import IntFlag
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any

from swodes.documents.pdf.write.patches import inferred_code
from swodes.entries.contents import Contents
from swodes.entries.layout import Layout, layout_of
from swodes.printing.pages import Printed, print_layout
from swodes.reading.findings import Finding
from swodes.reading.grid import GridCell, lay_out
from swodes.reading.runs import Run, ShownBlock, show_blocks
from swodes.reading.writing import SHOWN_ORIGINAL
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB
from swodes.text.structure import Block, Structure, covers

MOST_BOOK = 3 * MB  # of text; typst holds every page in memory

_CONTENTS_HEADINGS, _CONTENTS_LETTERS = 4, 8000  # a book with fewer of either has no contents
_CONTENTS_ENTRIES = 200  # deeper headings are listed only while they stay within this
_MOST_COLUMNS = 24
_MOST_KEPT_LINES, _MOST_KEPT_LETTERS = 26, 1500  # of what is kept on one page
_LEAD_IN = 200  # characters; a shorter paragraph stays on the page of what it introduces
_SHORT_ITEM = 65  # a shorter item in bold may be a title
_EMOJI = re.compile("[\U0001f300-\U0001faff]")
_STAND_INS = {0x2705: "✓", 0x274C: "✗", 0xFE0F: ""}  # for what the fonts lack
_ITEM_NUMBER = re.compile(r"(\d{1,4})[.)][ \t*_]*\Z")


class _Style(IntFlag):
    """The layout knows these by their numbers."""

    BOLD = 1
    ITALIC = 2
    NUMBER = 4
    ORIGINAL = 8
    DOUBT = 16


_Text = list[tuple[str, int]]


def text_book(structure: Structure, findings: Sequence[Finding], *, title: str, paper: str = "a4") -> Printed:
    """Returns the book as a PDF. It bears `title`, unless it opens with a heading above all the others."""
    if len(structure.text) > MOST_BOOK:
        raise SwodesError(
            f"This text is past the limit of {MOST_BOOK // MB} MB for a PDF. Split it into parts."
        )
    layout = layout_of(Contents(structure, findings, title))
    setter, blocks = _Setter(structure.text, layout), _shown_blocks(structure, findings, layout)
    heading: _Text = [(title, 0)]
    depths = [shown.block.depth for shown in blocks if shown.block.kind == "heading"]
    if blocks and blocks[0].block.kind == "heading" and depths[0] < min(depths[1:], default=99):
        heading, depths = setter.text_of(blocks.pop(0)), depths[1:]
    levels = {depth: level for level, depth in enumerate(sorted(set(depths)), 1)}
    listed = [sum(levels[depth] <= level for depth in depths) for level in (1, 2, 3)]
    has_contents = len(depths) >= _CONTENTS_HEADINGS and len(structure.text) >= _CONTENTS_LETTERS
    data = {
        "title": heading,
        "name": "".join(text for text, _ in heading),
        "contents": max(1, bisect_right(listed, _CONTENTS_ENTRIES)) if has_contents else 0,
        # A guessed heading is often only a short line, so it is set smaller unless it is a chapter's.
        "smaller": int(structure.guessed and 1 not in levels),
        "converted": any(finding.edits for finding in findings),
        "doubts": any(finding.doubt for finding in findings),
        "blocks": _spaced(list(setter.blocks(blocks, levels))),
    }
    printed = print_layout("text_book", data, paper)
    if _EMOJI.search(structure.text):
        return Printed(printed.pdf, (*printed.warnings, "Emoji are left out, since the fonts lack them."))
    return printed


def _shown_blocks(structure: Structure, findings: Sequence[Finding], layout: Layout) -> list[ShownBlock]:
    """Returns the book's blocks. A minor heading is a paragraph in bold."""
    whole, blocks = (0, len(structure.text)), []
    for shown in show_blocks(structure, findings, whole, layout.cuts_in(whole)):
        block, runs = shown.block, shown.runs
        if block.start in layout.minor_headings:
            block, runs = block._replace(kind="paragraph"), tuple(run._replace(bold=True) for run in runs)
        if block.kind != "heading":
            runs = tuple(_in_stat_style(run, layout) for run in runs)
        blocks.append(shown._replace(block=block, runs=runs))
    return blocks


def _in_stat_style(run: Run, layout: Layout) -> Run:
    """Returns a run in bold if it is a stat block's label, and in bold italics if it is a name there."""
    if covers(layout.names, run.start):
        return run._replace(bold=True, italic=True)
    return run._replace(bold=True) if covers(layout.labels, run.start) else run


def _spaced(blocks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Returns the blocks, marked where one `leads` into the next and where the next follows it `close`."""
    for block, following in pairwise([*blocks, {"kind": None}]):
        parts = block.get("text", ())
        words = "".join(text for text, _ in parts)
        lists, is_item = following["kind"] == "item", block["kind"] == "item"
        bold = [bool(style & _Style.BOLD) for _, style in parts]
        if is_item:  # a bold item may be the title of the lines under it, as a weapon's name is
            block["leads"] = following["kind"] == "paragraph" and len(words) < _SHORT_ITEM and bold[0]
        elif "\n" in words:
            block["leads"] = lists and (words.endswith(":") or bold[-1])
        else:
            block["leads"] = len(words) < _LEAD_IN and (lists or all(bold))
        block["close"] = block["leads"] or (is_item and lists)
    return blocks


class _Setter:
    """Turns shown blocks into the layout's data. `typed` is the book's own text."""

    def __init__(self, typed: str, layout: Layout) -> None:
        self._typed, self._layout = typed, layout

    def blocks(self, blocks: Sequence[ShownBlock], levels: dict[int, int]) -> Iterator[dict[str, object]]:
        counts: dict[int, int] = {}  # of the numbered items so far, at each depth
        for table, group in groupby(blocks, key=_table_of):
            if table is not None:
                cells = list(group)
                yield self._table(cells) | self._stat_block(cells[0])
                continue
            for shown in group:
                deepest = shown.block.depth if shown.block.kind == "item" else -1
                counts = {depth: count for depth, count in counts.items() if depth <= deepest}
                if laid := self._block(shown, levels, counts):
                    yield laid | self._stat_block(shown)

    def _stat_block(self, shown: ShownBlock) -> dict[str, object]:
        """Returns what the layout must know of the stat block that a block is in. Its start names it."""
        own = self._layout.stat_block_at(shown.block.start)
        return {
            "stat_block": own.start if own else None,
            "breaks": bool(own and _is_long(own.lines, own.end - own.start)),
        }

    def _block(
        self, shown: ShownBlock, levels: dict[int, int], counts: dict[int, int]
    ) -> dict[str, object] | None:
        block, text = shown.block, self.text_of(shown)
        if block.kind == "rule":
            return {"kind": "rule"}
        if not any(words.strip() for words, _ in text):
            return None
        if block.kind == "heading":
            return {"kind": "heading", "text": text, "level": levels[block.depth]}
        if block.kind == "item":
            marker = self._marker(block, counts)
            return {"kind": "item", "text": text, "depth": min(block.depth, 6), "marker": marker}
        if shown.label:
            return {"kind": "field", "text": [(f"{shown.label}: ", _Style.BOLD), *text]}
        kind = "preformatted" if block.preformatted else "quote" if block.quoted else block.kind
        return {"kind": kind, "text": text}

    def _marker(self, item: Block, counts: dict[int, int]) -> str:
        """Returns an item's bullet or number. A list keeps its own numbers, unless they repeat."""
        if not item.numbered:
            return "•" if item.depth % 2 else "–"
        printed = _ITEM_NUMBER.search(self._typed, max(0, item.start - 12), item.start)
        following = counts.get(item.depth, 0) + 1
        counts[item.depth] = max(following, int(printed[1])) if printed else following
        return f"{counts[item.depth]}."

    def _table(self, cells: Sequence[ShownBlock]) -> dict[str, object]:
        grid = lay_out(cells)
        if len(grid.columns) <= _MOST_COLUMNS:
            return {
                "kind": "table",
                "columns": len(grid.columns),
                "rows": list(map(self._row, grid.rows)),
                "is_long": _is_long(len(grid.rows), cells[-1].block.end - cells[0].block.start),
            }
        # No page is wide enough, so each row becomes a line.
        rows = ([cell.shown for cell in row if cell.shown] for row in grid.rows)
        lines = [[part for cell in row for part in (*self.text_of(cell), (" | ", 0))][:-1] for row in rows]
        return {"kind": "paragraph", "text": [part for line in lines for part in (*line, ("\n", 0))][:-1]}

    def _row(self, row: Sequence[GridCell]) -> dict[str, object]:
        first = next(cell.shown.block for cell in row if cell.shown)
        cells = [(self.text_of(cell.shown) if cell.shown else [], cell.columns, cell.rows) for cell in row]
        return {"header": first.is_header, "title": first.is_title, "cells": cells}

    def text_of(self, shown: ShownBlock) -> _Text:
        """Returns a block's words in their styles, without the characters that the fonts lack."""
        parts = [part for run in shown.runs for part in self._parts(run)]
        text: _Text = []
        for style, group in groupby(parts, key=itemgetter(1)):
            words = _EMOJI.sub("", "".join(words for words, _ in group).translate(_STAND_INS))
            spaced = words.expandtabs(4) if shown.block.preformatted else words.replace("\t", " ")
            text.append((spaced, style))
        return [part for part in text if part[0]]

    def _parts(self, run: Run) -> Iterator[tuple[str, int]]:
        """Yields a run in its style, and after a new number its code, if that is asked for or inferred."""
        is_doubtful = bool(run.finding and run.finding.doubt)
        style = _Style.BOLD * run.bold + _Style.ITALIC * run.italic + _Style.DOUBT * is_doubtful
        if not (run.edit and run.finding):
            yield run.text, style
            return
        original = SHOWN_ORIGINAL.search(run.text)
        words = run.text[: original.start()] if original else run.text
        yield words, style + _Style.NUMBER * words[-1:].isdigit()
        if original:
            yield original[0].replace(" ", "\xa0", 1), _Style.ORIGINAL
        elif code := inferred_code(self._typed, run.edit, run.finding):
            yield f"\xa0[{code}]", _Style.ORIGINAL


def _is_long(lines: int, letters: int) -> bool:
    """Returns whether a stat block or a table may run on to the next page."""
    return lines > _MOST_KEPT_LINES or letters > _MOST_KEPT_LETTERS


def _table_of(shown: ShownBlock) -> int | None:
    return shown.block.table if shown.block.kind == "cell" else None
