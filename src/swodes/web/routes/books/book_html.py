"""A page of a book as HTML. The text is only ever escaped: none of its own markup reaches the browser."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup, escape

from swodes.library.converted_book import ConvertedBook
from swodes.reading.grid import GridCell, lay_out
from swodes.reading.runs import Run, ShownBlock, show_blocks
from swodes.table.books.checks import PartyCheck
from swodes.table.books.mentions import Mention
from swodes.table.books.page import BookPage, Number
from swodes.text.structure import Block, Span, covers
from swodes.web.rendering import render

_NOTHING = Markup()
_DEEPEST = 4  # styles of heading, and indents of a record's fields


class Marks(NamedTuple):
    target: Span | None = None  # what the page scrolls to
    words: Sequence[Span] = ()
    passage: Span | None = None

    def within(self, page: Span) -> "Marks":
        return self._replace(words=[span for span in self.words if span[1] > page[0] and span[0] < page[1]])


class Section(NamedTuple):
    """A heading, a paragraph, a whole list or a whole table. A page's sections leave out no offset."""

    start: int
    end: int
    html: Markup


class PageWriter:
    def __init__(self, book_id: str, converted: ConvertedBook, page: BookPage, marks: Marks) -> None:
        self._book_id, self._converted, self._page, self._marks = book_id, converted, page, marks
        links: list[tuple[Span, PartyCheck | Mention]] = [
            *(((one.check.start, one.check.end), one) for one in page.checks),
            *(((one.start, one.end), one) for one in page.mentions),
        ]
        self._links = {offset: link for span, link in links for offset in range(*span)}
        self._cuts = [edge for span in (*(span for span, _ in links), *marks.words) for edge in span]
        self._depths = {heading.start: heading.depth for heading in converted.headings}
        self._stat_blocks = sorted(page.stat_blocks)  # those whose buttons are still to be placed
        self._open_headings: list[int] = []  # their depths
        self._path: tuple[str | int, ...] = ()  # of the last field
        self._record: tuple[str | int, ...] = ()  # of the last record that had a heading

    def sections(self) -> list[Section]:
        converted, (start, end) = self._converted, self._page.span
        blocks = show_blocks(converted.structure, converted.findings, (start, end), self._cuts)
        groups = [list(group) for _, group in groupby(blocks, key=_section_key)]
        starts = [start, *(group[0].block.start for group in groups[1:])]
        return [
            Section(first, last, self._section(group))
            for first, last, group in zip(starts, [*starts[1:], end], groups, strict=False)
        ]

    def _section(self, group: list[ShownBlock]) -> Markup:
        block = group[0].block
        if block.kind == "cell":
            return self._table(group)
        html = self._list(group) if block.kind == "item" else _NOTHING.join(map(self._block, group))
        return Markup("<blockquote>{}</blockquote>").format(html) if block.quoted else html

    def _block(self, shown: ShownBlock) -> Markup:
        block = shown.block
        if block.kind == "rule":
            return Markup("<hr>")
        if block.kind == "picture":
            size = self._converted.pictures.get(block.picture)
            return render("books/figure.html", id=self._book_id, block=block, size=size) if size else _NOTHING
        if block.kind == "heading":
            depth, self._path = self._depths.get(block.start, 1), block.path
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
        attributes = Markup(' data-start="{}" data-end="{}"').format(block.start, block.end)
        attributes += Markup(' class="{}"').format(style) if style else _NOTHING
        attributes += spans
        fights = _NOTHING
        while self._stat_blocks and self._stat_blocks[0].start < block.end:
            fights += render("books/fight_button.html", stat_block=self._stat_blocks.pop(0))
        html, words = Markup("<{0}{1}>{2}</{0}>"), lead + self._inline(shown.runs)
        if block.kind == "heading":  # outside it, or the button's words would be part of the heading
            return fights + html.format(tag, attributes, words)
        return html.format(tag, attributes, words + fights if block.kind == "cell" else fights + words)

    def _inline(self, runs: Iterable[Run]) -> Markup:
        groups = [(use, list(used)) for use, used in groupby(runs, key=self._use_of)]
        parts = []
        for at, (use, used) in enumerate(groups):
            words = _NOTHING.join(map(self._run, used))
            if isinstance(use, Number):
                words = render("books/number.html", id=self._book_id, number=use, words=words)
                if use.value:  # a line may break beside a button, where it would not beside a word
                    following = groups[at + 1][1] if groups[at + 1 :] and not groups[at + 1][0] else []
                    words = Markup('<span class="unbroken">{}{}</span>').format(
                        words, self._take_stop(following)
                    )
            elif isinstance(use, PartyCheck):
                words = render("books/check.html", id=self._book_id, one=use, words=words)
            elif use:
                words = Markup(
                    '<a class="name" id="name-{0}" href="/cast/{1}" data-sheet="{1}">{2}</a>'
                ).format(used[0].start, use.member, words)
            parts.append(words)
        return _NOTHING.join(parts)

    def _take_stop(self, runs: list[Run]) -> Markup:
        """Takes the punctuation off the start of the runs, and returns it."""
        if not runs or not (length := len(runs[0].text) - len(runs[0].text.lstrip(",.;:)"))):
            return _NOTHING
        stop, runs[0] = (
            runs[0]._replace(text=runs[0].text[:length]),
            runs[0]._replace(text=runs[0].text[length:]),
        )
        return self._run(stop)

    def _use_of(self, run: Run) -> Number | PartyCheck | Mention | None:
        return self._page.numbers.get(run.finding.id) if run.finding else self._links.get(run.start)

    def _run(self, run: Run) -> Markup:
        html = escape(run.text).replace("\n", Markup("<br>\n"))
        html = Markup("<b>{}</b>").format(html) if run.bold else html
        html = Markup("<i>{}</i>").format(html) if run.italic else html
        words, target = self._marks.words, self._marks.target
        if covers(words, run.start) or covers(words, run.end - 1):
            is_target = target and run.start < target[1] and target[0] < run.end
            html = Markup('<mark class="current">{}</mark>' if is_target else "<mark>{}</mark>").format(html)
        return html


def _section_key(shown: ShownBlock) -> object:
    """Returns the same key for the blocks that make one list, one table or one quotation."""
    block = shown.block
    if block.kind in ("item", "cell"):
        return block.kind, block.table, block.quoted
    return "quotation" if block.quoted else block
