"""A page of a book as HTML. The text is only ever escaped: none of its own markup reaches the browser."""

from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from swodes.entries.layout import SetApart
from swodes.library.converted_book import ConvertedBook
from swodes.reading.grid import GridCell, lay_out
from swodes.reading.runs import ShownBlock, show_blocks
from swodes.table.books.page import BookPage
from swodes.text.structure import Block, Span
from swodes.web.rendering import render
from swodes.web.routes.books.inline_html import InlineWriter, Marks

_NOTHING = Markup()
_DEEPEST = 4  # styles of heading, and indents of a record's fields
_LONG_STAT_BLOCK = 12  # lines; one with more is set in columns


class Section(NamedTuple):
    """A heading, a paragraph, a list, a table or a stat block. A page's sections leave out no offset."""

    start: int
    end: int
    html: Markup


class PageWriter:
    def __init__(self, book_id: str, converted: ConvertedBook, page: BookPage, marks: Marks) -> None:
        self._book_id, self._converted, self._page, self._marks = book_id, converted, page, marks
        self._inline = InlineWriter(f"/books/{book_id}", page, marks, converted.layout)
        self._tables = sorted(
            page.tables, key=lambda table: table.printed.start
        )  # those still without buttons
        self._stat_blocks = sorted(page.stat_blocks)  # those whose buttons are still to be placed
        self._open_headings: list[int] = []  # their depths
        self._path: tuple[str | int, ...] = ()  # of the last field
        self._record: tuple[str | int, ...] = ()  # of the last record that had a heading

    def sections(self) -> list[Section]:
        converted, (start, end) = self._converted, self._page.span
        blocks = show_blocks(converted.structure, converted.findings, (start, end), self._inline.cuts)
        keyed = groupby(blocks, key=lambda shown: self._stat_block_of(shown) or _section_key(shown))
        groups = [list(group) for _, group in keyed]
        starts = [start, *(group[0].block.start for group in groups[1:])]
        return [
            Section(first, last, self._section(group))
            for first, last, group in zip(starts, [*starts[1:], end], groups, strict=False)
        ]

    def _section(self, blocks: list[ShownBlock]) -> Markup:
        html = _NOTHING.join(self._group(list(group)) for _, group in groupby(blocks, key=_section_key))
        if stat_block := self._stat_block_of(blocks[0]):
            style = "stat-block long" if stat_block.lines > _LONG_STAT_BLOCK else "stat-block"
            return Markup('<div class="{}">{}</div>').format(style, html)
        return html

    def _group(self, group: list[ShownBlock]) -> Markup:
        block, bars = group[0].block, self._table_bars(group)
        if block.kind == "cell":
            return bars + self._table(group)
        html = self._list(group) if block.kind == "item" else _NOTHING.join(map(self._block, group))
        return bars + (Markup("<blockquote>{}</blockquote>").format(html) if block.quoted else html)

    def _block(self, shown: ShownBlock) -> Markup:
        block = shown.block
        if block.kind == "rule":
            return Markup("<hr>")
        if block.kind == "picture":
            size = self._converted.pictures.get(block.picture)
            return render("books/figure.html", id=self._book_id, block=block, size=size) if size else _NOTHING
        if block.start in self._converted.layout.minor_headings:
            return self._element("p", shown, "minor")
        if block.kind == "heading":
            depth, self._path = self._converted.heading_depths.get(block.start, 1), block.path
            self._record = block.path[:-1]
            # The tag goes by the page's own outline, so that no level is skipped; the style by the book's.
            self._open_headings = [*(one for one in self._open_headings if one < depth), depth]
            return self._element(
                f"h{min(len(self._open_headings) + 1, 6)}", shown, f"depth-{min(depth, _DEEPEST)}"
            )
        if block.kind == "field":
            return self._field(shown)
        return self._element("p", shown, "verbatim" if block.preformatted else "")

    def _field(self, shown: ShownBlock) -> Markup:
        """Returns a record's field, after a line for each key above it that is new."""
        path, earlier, lines = shown.block.path, self._path, []
        self._path, depth = path, 0
        for length, key in enumerate(path[:-1], 1):
            if isinstance(key, str) and path[:length] != self._record[:length]:
                if path[:length] != earlier[:length]:
                    line = Markup('<p class="field group indent-{}">{}</p>')
                    lines.append(line.format(min(depth, _DEEPEST), key.replace("_", " ")))
                depth += 1
        label = shown.label
        lead = Markup('<b class="label" data-extra>{}</b> ').format(label) if label else _NOTHING
        opens = (
            " opens"
            if label and isinstance(path[-2:][0], int) and path[:-1] != earlier[: len(path) - 1]
            else ""
        )
        return _NOTHING.join(
            [*lines, self._element("p", shown, f"field indent-{min(depth, _DEEPEST)}{opens}", lead)]
        )

    def _list(self, items: list[ShownBlock]) -> Markup:
        parts: list[Markup] = []
        opened: list[Block] = []  # the last item of each open list
        for shown in items:
            block = shown.block
            while opened and (opened[-1].depth, opened[-1].numbered != block.numbered) > (block.depth, False):
                parts.append(Markup("</li></ol>" if opened.pop().numbered else "</li></ul>"))
            if opened and opened[-1].depth == block.depth:
                parts.append(Markup("</li>"))
                opened.pop()
            else:
                parts.append(
                    Markup('<ol start="{}">').format(self._number_of(block))
                    if block.numbered
                    else Markup("<ul>")
                )
            opened.append(block)
            parts.append(Markup(self._element("li", shown).removesuffix("</li>")))
        parts += (Markup("</li></ol>" if block.numbered else "</li></ul>") for block in reversed(opened))
        return _NOTHING.join(parts)

    def _number_of(self, item: Block) -> int:
        """Returns the number typed before an item, so that a list counts on after a paragraph or a page."""
        typed = self._converted.text[max(0, item.start - 8) : item.start].rpartition("\n")[2].strip(" \t.)>")
        return int(typed) if typed.isascii() and typed.isdigit() else 1

    def _table(self, cells: list[ShownBlock]) -> Markup:
        first, grid = cells[0].block, lay_out(cells)
        rows = [_NOTHING.join(map(self._cell, row)) for row in grid.rows]
        if first.column_header:  # the table began on the page before
            headers = {cell.block.column: cell.block.column_header for cell in reversed(cells)}
            repeated = [headers.get(column, "") for column in grid.columns]
            cell = {True: Markup("<th>{}</th>"), False: Markup("<td>{}</td>")}
            rows.insert(0, _NOTHING.join(cell[bool(header)].format(header) for header in repeated))
        html = _NOTHING.join(Markup("<tr>{}</tr>").format(row) for row in rows)
        return Markup('<div class="wide" tabindex="0"><table>{}</table></div>').format(html)

    def _cell(self, cell: GridCell) -> Markup:
        if not cell.shown:
            return Markup("<td></td>")
        block = cell.shown.block
        spans = Markup(' colspan="{}"').format(cell.columns) if cell.columns > 1 else _NOTHING
        spans += Markup(' rowspan="{}"').format(cell.rows) if cell.rows > 1 else _NOTHING
        tag = "th" if block.is_header or block.is_title else "td"
        return self._element(tag, cell.shown, "title" if block.is_title else "", spans=spans)

    def _element(
        self, tag: str, shown: ShownBlock, style: str = "", lead: Markup = _NOTHING, spans: Markup = _NOTHING
    ) -> Markup:
        block, passage = shown.block, self._marks.passage
        if passage and block.start < passage[1] and passage[0] < block.end:
            style = f"{style} marked".strip()
        rolled = next(
            (row for row in self._page.rolled_rows if row[0] < block.end and block.start < row[1]), None
        )
        if rolled and block.kind in ("cell", "item", "field"):
            style, rolled = f"{style} rolled".strip(), None
            spans += Markup(' aria-current="true"')
        attributes = Markup(' data-start="{}" data-end="{}"').format(block.start, block.end)
        attributes += Markup(' class="{}"').format(style) if style else _NOTHING
        attributes += spans
        fights = _NOTHING
        while self._stat_blocks and self._stat_blocks[0].start < block.end:
            fights += render("books/fight_button.html", stat_block=self._stat_blocks.pop(0))
        html, words = Markup("<{0}{1}>{2}</{0}>"), lead + self._words(shown, rolled)
        if block.kind == "heading":  # outside it, or the button's words would be part of the heading
            return fights + html.format(tag, attributes, words)
        return html.format(tag, attributes, words + fights if block.kind == "cell" else fights + words)

    def _words(self, shown: ShownBlock, rolled: Span | None) -> Markup:
        """Returns a block's words, with those of a rolled row marked if the block holds more than that."""
        if not rolled:
            return self._inline.write(shown.runs)
        parts = groupby(shown.runs, key=lambda run: rolled[0] <= run.start < rolled[1])
        marked = Markup('<span class="rolled" aria-current="true">{}</span>')
        written = ((is_rolled, self._inline.write(runs)) for is_rolled, runs in parts)
        return _NOTHING.join(marked.format(html) if is_rolled else html for is_rolled, html in written)

    def _table_bars(self, group: list[ShownBlock]) -> Markup:
        """Returns the buttons of the rollable tables whose first row on this page is among these blocks."""
        bars = _NOTHING
        while self._tables and self._tables[0].printed.start < group[-1].block.end:
            bars += render("books/table_bar.html", table=self._tables.pop(0))
        return bars

    def _stat_block_of(self, shown: ShownBlock) -> SetApart | None:
        return self._converted.layout.stat_block_at(shown.block.start)


def _section_key(shown: ShownBlock) -> object:
    """Returns the same key for the blocks that make one list, one table or one quotation."""
    block = shown.block
    if block.kind in ("item", "cell"):
        return block.kind, block.table, block.quoted
    return "quotation" if block.quoted else block
