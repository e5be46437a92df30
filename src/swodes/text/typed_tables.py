"""Finds the tables that are typed as text: with bars, tabs or spaces, or in wiki or HTML syntax."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter, itemgetter

from swodes.text.cleaning import shown_stretch
from swodes.text.structure import Block, Span, Structure, trimmed
from swodes.text.tables import Grid, has_code, heads_table, names_field, table_cells

# Few books have a table of each kind, so these are compiled only when they are used.
_BAR_OR_TAB = r"[|\t]"
_BAR = r"(?<!\\)\|"
_NOT_A_ROW = r"\[\[|^\{[|{]|^\|[^|]*$|^#{1,6} "
_TABBED_ITEM = r"(?:[-*•▪◦]|[0-9]{1,3}[.)])\t[^\t]*"
_DIVIDER = r"[ \t|:>]*+-[-|: \t\r]*"
_BETWEEN_ROWS = r"\s{0,8}(?:[^\n.:#=]{1,40}:?\s{1,8})?"
_ALIGNED_HEADER = r"\n *+(?:[A-Z][^\s:]*+(?: [^\s:]++){0,2}+(?:   *+| ?\r?(?=\n))){3,12}+(?=\n)"
_ALIGNED_CELL = r"\S++(?: \S++)*+"
_NEXT_LINE = r"\n(?:[-= ]{3,}+\r?\n)?([^\n]*+)"
_WIKI_TABLE = r"(?ms)^\{\|.*?(?:^\|\}|\Z)"
_WIKI_CELL = (
    r"(?m)(?:^[|!](?![-+}])|^\|\+|\|\||!!)(?P<attributes>[^|!\n\[=<]{0,30}=[^|\n]{0,120}\|(?!\|))?"
    r"(?P<text>(?:(?!\|\||!!)[^\n]|\n(?![|!]|\{\|))*+)|^\|-"
)
_HTML_PART = r"<(?i:(/?table|tr|t[dh]))\b([^<>]{0,200})>"
_SPAN_ATTRIBUTE = r"(?i)(row|col)span\s*=\s*[\"']?([0-9]{1,4})"
_MOST_MERGED_COLUMNS = 64


def with_typed_tables(book: Structure) -> Structure:
    """Returns the structure with the tables that are typed in its paragraphs made into cells."""
    text = book.text
    found = [*_wiki_grids(text), *_html_grids(text), *_LineGrids(book).find(), *_aligned_grids(text)]
    if not found:
        return book
    number = max((block.table for block in book.blocks), default=0) + 1
    cells: list[Block] = []
    extents: list[Span] = []
    for (start, end), grid in sorted(found, key=itemgetter(0)):
        is_stated = any(_is_in_cell(book, row[0][0]) for row in grid if row)
        if not is_stated and start >= (extents[-1][1] if extents else 0):
            cells += table_cells(book, grid, number + len(extents))
            extents.append((start, end))
    blocks = sorted([*_outside(text, book.blocks, extents), *cells], key=attrgetter("start", "end"))
    return replace(book, blocks=blocks)


def _is_in_cell(book: Structure, offset: int) -> bool:
    holder = book.block_at(offset) if book.has_cells else None
    return holder is not None and holder.kind in ("cell", "field")


def _outside(text: str, blocks: Sequence[Block], extents: list[Span]) -> Iterator[Block]:
    """Yields the blocks, less what lies in the extents."""
    index = 0
    for block in blocks:
        while index < len(extents) and extents[index][1] <= block.start:
            index += 1
        if index == len(extents) or extents[index][0] >= block.end:
            yield block
            continue
        edges, following = [block.start], index
        while following < len(extents) and extents[following][0] < block.end:
            edges += extents[following]
            following += 1
        for start, end in zip(edges[::2], [*edges[1::2], block.end], strict=True):
            start, end = trimmed(text, start, end)
            if start < end:
                yield block._replace(start=start, end=end)


class _LineGrids:
    """Gathers the tables whose rows are lines with bars or tabs."""

    def __init__(self, book: Structure) -> None:
        self._book, self._text = book, book.text
        self._grid: list[list[Span]] = []
        self._first = self._last = 0  # where the open table starts and ends
        self._separator = ""
        self._is_ruled = False

    def find(self) -> Iterator[tuple[Span, Grid]]:
        for start, end, separator in _marked_lines(self._book):
            line = self._text[start:end]
            if separator == "|" and re.fullmatch(_DIVIDER, line):
                if self._grid and start - self._last == 1:
                    self._last, self._is_ruled = end, True
                continue
            row = _row(line, start, separator)
            if self._grid and not self._takes_row(row, start, end, separator):
                yield from self._close()
            if not self._grid:
                self._first, self._separator, self._is_ruled = start, separator, line.lstrip(" >")[:1] == "|"
            self._grid.append(row)
            self._last = end
        yield from self._close()

    def _takes_row(self, row: list[Span], start: int, end: int, separator: str) -> bool:
        """Returns whether the open table goes on with this row, and adds any group's name above the row."""
        if separator != self._separator:
            return False
        if start - self._last <= 1:
            return True
        between = self._text[self._last : min(start, self._last + 60)]
        opens_table = re.fullmatch(_DIVIDER, self._text[end + 1 : end + 400].partition("\n")[0])
        if opens_table or not re.fullmatch(_BETWEEN_ROWS, between):
            return False
        if not self._fits(row, has_name=not between.isspace()):
            return False
        self._grid.append([trimmed(self._text, self._last, start)])
        return True

    def _fits(self, row: list[Span], *, has_name: bool) -> bool:
        """Returns whether a row goes on with the table after an empty line, or after the name of a group."""
        if len(row) != len(self._grid[-1]) or (len(row) < 3 and has_name):
            return False
        top, words = self._words(self._grid[0]), self._words(row)
        if heads_table(top):
            return not heads_table(words, top, has_data=True) and not (has_name and heads_table(words))
        return len(self._grid) > 1 and not heads_table(words)

    def _words(self, row: list[Span]) -> list[str]:
        return [shown_stretch(self._book, *span) for span in row]

    def _close(self) -> Iterator[tuple[Span, Grid]]:
        grid, self._grid = self._grid, []
        if len(grid) < 2:
            return
        # Bars also part the fields of a stat block, so without a rule or an edge they need a header.
        top = self._text[grid[0][0][0] : grid[0][-1][1]] if grid[0] else ""
        if self._is_ruled or self._separator == "\t" or not (":" in top or has_code(top)):
            yield (self._first, self._last), grid


def _marked_lines(book: Structure) -> Iterator[tuple[int, int, str]]:
    """Yields the span and the separator of each line that may be a row."""
    text, search = book.text, re.compile(_BAR_OR_TAB).search
    at = min((found for mark in "|\t" if (found := text.find(mark)) >= 0), default=len(text))
    while sign := search(text, at):
        start = text.rfind("\n", 0, sign.start()) + 1
        at = end if (end := text.find("\n", sign.start())) >= 0 else len(text)
        if not _is_in_cell(book, sign.start()) and (separator := _separator_of(text[start:at])):
            yield start, at, separator


def _separator_of(line: str) -> str:
    body = line.strip()
    if "\t" in body or not body or line.rstrip("\r").endswith("\t\t"):
        return "" if re.fullmatch(_TABBED_ITEM, body) else "\t"
    return "|" if "|" in body and not re.search(_NOT_A_ROW, body) else ""


def _row(line: str, at: int, mark: str) -> list[Span]:
    row = []
    for piece in re.split(_BAR, line) if mark == "|" else line.split(mark):
        row.append((at, at + len(piece)))
        at += len(piece) + 1
    if mark == "\t":
        return row
    return row[line.lstrip(" >").startswith("|") : len(row) - line.rstrip().endswith("|")]


def _aligned_grids(text: str) -> Iterator[tuple[Span, Grid]]:
    """Yields the tables that are lined up with spaces. Justified prose has runs too, so these need labels."""
    for header in re.finditer(_ALIGNED_HEADER, f"\n{text}") if "  " in text else ():
        start, end = header.start(), header.end() - 1
        grid = [_aligned_row(text, start, end)]
        words = [text[slice(*span)] for span in grid[0]]
        if sum(map(names_field, words)) < 2 or not heads_table(words):
            continue
        while line := re.compile(_NEXT_LINE).match(text, end):
            row = _aligned_row(text, *line.span(1))
            if len(row) != len(words) or header.re.match(text, line.start(1) - 1):
                break
            grid.append(row)
            end = line.end()
        if len(grid) > 1:
            yield (start, end), grid


def _aligned_row(text: str, start: int, end: int) -> list[Span]:
    return [cell.span() for cell in re.compile(_ALIGNED_CELL).finditer(text, start, end)]


class _MergingGrid:
    """A grid whose cells may have `rowspan` and `colspan`."""

    def __init__(self) -> None:
        self.rows: list[list[Span]] = [[]]
        self._from_above: dict[int, tuple[Span, int]] = {}  # by column: a cell, and the last row it covers

    def end_row(self) -> None:
        if self.rows[-1]:
            self._fill_from_above()
            self.rows.append([])

    def add_cell(self, span: Span, attributes: str) -> None:
        self._fill_from_above()
        sizes = {name.lower(): int(size) for name, size in re.findall(_SPAN_ATTRIBUTE, attributes)}
        row = self.rows[-1]
        for _ in range(min(sizes.get("col") or 1, _MOST_MERGED_COLUMNS)):
            if len(row) < _MOST_MERGED_COLUMNS:
                self._from_above[len(row)] = (span, len(self.rows) + sizes.get("row", 1) - 1)
            row.append(span)

    def _fill_from_above(self) -> None:
        row = self.rows[-1]
        while (above := self._from_above.get(len(row))) and above[1] >= len(self.rows):
            row.append(above[0])


def _wiki_grids(text: str) -> Iterator[tuple[Span, Grid]]:
    for table in re.finditer(_WIKI_TABLE, text) if "{|" in text else ():
        grid = _MergingGrid()
        for cell in re.compile(_WIKI_CELL).finditer(text, *table.span()):
            is_caption = cell[0].startswith("|+")
            if cell["text"] is None or is_caption:
                grid.end_row()
            if cell["text"] is not None:
                grid.add_cell(cell.span("text"), cell["attributes"] or "")
            if is_caption:
                grid.end_row()
        grid.end_row()
        yield table.span(), grid.rows


def _html_grids(text: str) -> Iterator[tuple[Span, Grid]]:
    grid, first = _MergingGrid(), 0
    cell: re.Match[str] | None = None  # the tag that opened it
    for tag in re.finditer(_HTML_PART, text) if "<" in text else ():
        if cell:
            closing = text.find("</t", cell.end(), tag.start())
            grid.add_cell((cell.end(), closing if closing >= 0 else tag.start()), cell[2])
        name = tag[1].lower()
        first = first if grid.rows[0] else tag.start()
        cell = tag if name in ("td", "th") else None
        if not cell:
            grid.end_row()
        if name.endswith("table") and grid.rows[0]:
            yield (first, tag.end()), grid.rows
            grid = _MergingGrid()
