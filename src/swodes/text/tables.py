"""Tables: the headers that each cell of a grid stands under, and the grids of tables typed as text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest
from operator import attrgetter

from swodes.text.structure import Block, Span, Structure, trimmed
from swodes.text.vocabulary import term_of

# A span for each column of each row. A merged cell repeats its span.
Grid = Sequence[Sequence[Span]]

_CODE = re.compile(r"[0-9] ?[DdW](?![^\W\d_])")
_NUMBER = re.compile(r"[-+]?[0-9]+(?:[-–][0-9]+|\+)?")
_SKILL_HEADER = re.compile(r"(?i)\W*skills?\W+(?:(?:dice|die|code|level|rating|value)\W*)+")
_LONGEST_HEADER = 120
_LONGEST_LABEL = 40
# Labels of these roles say what a code is. Those of the second kind are as often a cell's value.
_RATED = ("statistic", "skill", "general", "damage", "body", "weapon", "device", "armour", "either", "budget")
_VALUES = ("", "skill", "weapon", "either", "armour")

_BAR_OR_TAB = re.compile(r"[|\t]")
_BAR = re.compile(r"(?<!\\)\|")
_NOT_A_ROW = re.compile(r"\[\[|^\{[|{]|^\|[^|]*$|^#{1,6} ")
_TABBED_ITEM = re.compile(r"(?:[-*•▪◦]|[0-9]{1,3}[.)])\t[^\t]*")
_DIVIDER = re.compile(r"[ \t|:>]*+-[-|: \t\r]*")
_BETWEEN_ROWS = re.compile(r"\s{0,8}(?:[^\n.:#=]{1,40}:?\s{1,8})?")
_ALIGNED_HEADER = re.compile(r"\n *+(?:[A-Z][^\s:]*+(?: [^\s:]++){0,2}+(?:   *+| ?\r?(?=\n))){3,12}+(?=\n)")
_ALIGNED_CELL = re.compile(r"\S++(?: \S++)*+")
_NEXT_LINE = re.compile(r"\n(?:[-= ]{3,}+\r?\n)?([^\n]*+)")
_WIKI_TABLE = re.compile(r"^\{\|.*?(?:^\|\}|\Z)", re.MULTILINE | re.DOTALL)
_WIKI_CELL = re.compile(
    r"(?:^[|!](?![-+}])|^\|\+|\|\||!!)(?:[^|!\n\[=]{0,30}=[^|\n]{0,80}\|(?!\|))?"
    r"((?:(?!\|\||!!)[^\n]|\n(?![|!]|\{\|))*+)|^\|-",
    re.MULTILINE,
)
_HTML_PART = re.compile(r"<(/?table|tr|t[dh])\b[^<>]{0,200}>", re.IGNORECASE)


def table_cells(book: Structure, grid: Grid, table: int) -> list[Block]:
    """Each filled cell with its headers: its column's, a label to its left, its row's, then its group's."""
    cells: list[Block] = []
    placed: dict[Span, int] = {}  # where each span's block is, since a merged cell's span comes again
    header: list[str] = []
    has_data, group = False, ""
    wide = any(len(row) > 1 for row in grid)
    margin = min((at for row in grid for at, (start, end) in enumerate(row) if start < end), default=0)
    for number, row in enumerate(grid):
        words = [book.shown(start, min(end, start + _LONGEST_HEADER)).strip() for start, end in row]
        filled = [column for column, word in enumerate(words) if word]
        own = [column for column in filled if row[column] not in placed]
        if not any(words[column].strip("-:") for column in own):
            continue
        first = filled[0]
        alone = wide and row[first] == row[filled[-1]]
        is_title = alone and (first == margin or not header) and not _CODE.search(words[first])
        is_header = not is_title and _is_header(words, header, has_data)
        if is_header:
            # Below a row of group names, a column with no name of its own keeps its group's.
            pairs = zip_longest(words, header, fillvalue="")
            header = [word or ("" if has_data else old) for word, old in pairs]
            group = group if cells and cells[-1].is_title else ""
        group = words[first] if is_title else group
        has_data = bool(header) and not is_header
        for column in filled:
            if (index := placed.get(row[column])) is not None:
                cells[index] = _reaching(cells[index], number, column)
                continue
            placed[row[column]] = len(cells)
            above = header[column] if column < len(header) and not (is_header or is_title) else ""
            headers = () if is_header or is_title else _headers(words, column, first, above, header, group)
            start, end = trimmed(book.text, *row[column])
            cells.append(
                Block("cell", start, end, headers, (), table, number, column, 1, above, is_header, is_title)
            )
    return cells


def _reaching(cell: Block, row: int, column: int) -> Block:
    """Returns a merged cell, grown to cover this place."""
    return cell._replace(rows=row - cell.row + 1, columns=max(cell.columns, column - cell.column + 1))


def _headers(
    words: list[str], column: int, first: int, above: str, header: list[str], group: str
) -> tuple[str, ...]:
    if header and _SKILL_HEADER.fullmatch(f"{header[0]} {above}"):
        above = "skill"  # so that a row called Shields is read as the skill
    left = words[column - 1] if column > first + 1 else ""
    if _role(above) in _RATED:
        left = group = ""
    beside, over = (name if _role(name) in _RATED else "" for name in (left, group))
    return tuple(filter(None, (above, beside, words[first] if column > first else "", over)))


def _is_header(words: list[str], header: list[str], has_data: bool) -> bool:
    names = [word for word in words[1:] or words if word]
    if not names or _NUMBER.fullmatch(words[0]) or any(_CODE.search(name) for name in names):
        return False
    if 2 * sum(name[0].isdigit() or name[0] in "+-" or len(name) > 60 for name in names) > len(names):
        return False
    if not header:
        return True
    roles = [_role(word) for word in words if word]
    if words[0] != header[0] and all(role in _VALUES for role in roles[1:]) and roles[0] != "identity":
        return False
    labels = sum(map(bool, roles))
    if not any(map(_role, header)) and labels and (not has_data or 2 * labels > len(roles) > 1):
        return True
    # A second row of headers stands under one with gaps. A new table is mostly labels or the old headers.
    if not has_data:
        return labels > 1 and len(set(header) - {""}) < len(words)
    return 2 * sum(bool(_role(word)) or word in header for word in words if word) > len(names) + 1


@lru_cache(maxsize=4096)
def _role(words: str) -> str:
    term = term_of(words.partition("(")[0]) if words[:1].isalpha() and len(words) < _LONGEST_LABEL else None
    return term.role if term else ""


def with_typed_tables(book: Structure) -> Structure:
    """The structure with the Markdown, wiki, HTML, tabbed and aligned tables in its paragraphs made cells."""
    text = book.text
    found = [*_wiki_grids(text), *_html_grids(text), *_line_grids(book), *_aligned_grids(text)]
    if not found:
        return book
    number = max((block.table for block in book.blocks), default=0) + 1
    cells: list[Block] = []
    extents: list[Span] = []
    for (start, end), grid in sorted(found, key=lambda table: table[0]):
        holders = (book.block_at(at) for row in grid for at, _ in row[:1])
        stated = any(holder and holder.kind in ("cell", "field") for holder in holders)
        if not stated and start >= (extents[-1][1] if extents else 0):
            cells += table_cells(book, grid, number + len(extents))
            extents.append((start, end))
    blocks = sorted([*_outside(text, book.blocks, extents), *cells], key=attrgetter("start", "end"))
    return replace(book, blocks=blocks)


def _outside(text: str, blocks: Sequence[Block], extents: list[Span]) -> Iterator[Block]:
    """The blocks, less what lies in the extents."""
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


def _line_grids(book: Structure) -> Iterator[tuple[Span, Grid]]:
    text = book.text
    grid: list[list[Span]] = []
    first = last = 0
    separator, ruled = "", False
    for start, end, mark in _marked_lines(book):
        line = text[start:end]
        if mark == "|" and _DIVIDER.fullmatch(line):
            if grid and start - last == 1:
                last, ruled = end, True
            continue
        row = _row(line, start, mark)
        if grid and start - last > 1 and mark == separator and _continues(book, grid, row, last, start, end):
            grid.append([trimmed(text, last, start)])
        elif grid and (start - last > 1 or mark != separator):
            if _is_table(text, grid, ruled or separator == "\t"):
                yield (first, last), grid
            grid = []
        if not grid:
            first, separator, ruled = start, mark, line.lstrip(" >")[:1] == "|"
        grid.append(row)
        last = end
    if grid and _is_table(text, grid, ruled or separator == "\t"):
        yield (first, last), grid


def _marked_lines(book: Structure) -> Iterator[tuple[int, int, str]]:
    """The span and the separator of each line that may be a row."""
    text = book.text
    at = min((found for mark in "|\t" if (found := text.find(mark)) >= 0), default=len(text))
    while sign := _BAR_OR_TAB.search(text, at):
        holder = book.block_at(sign.start())
        start = text.rfind("\n", 0, sign.start()) + 1
        at = end if (end := text.find("\n", sign.start())) >= 0 else len(text)
        body = text[start:at].strip()
        if holder and holder.kind in ("cell", "field"):
            continue
        if "\t" in body or (not body and sign[0] == "\t") or text[start:at].rstrip("\r").endswith("\t\t"):
            if not _TABBED_ITEM.fullmatch(body):
                yield start, at, "\t"
        elif "|" in body and not _NOT_A_ROW.search(body):
            yield start, at, "|"


def _row(line: str, at: int, mark: str) -> list[Span]:
    row = []
    for piece in _BAR.split(line) if mark == "|" else line.split(mark):
        row.append((at, at + len(piece)))
        at += len(piece) + 1
    if mark == "\t":
        return row
    return row[line.lstrip(" >").startswith("|") : len(row) - line.rstrip().endswith("|")]


def _continues(book: Structure, grid: Grid, row: list[Span], last: int, start: int, end: int) -> bool:
    """Whether a row goes on with the table after an empty line, or after the name of a group."""
    between = _BETWEEN_ROWS.fullmatch(book.text, last, start)
    if not between or len(row) != len(grid[-1]) or (len(row) < 3 and not between[0].isspace()):
        return False
    if _DIVIDER.fullmatch(book.text[end + 1 : end + 400].partition("\n")[0]):
        return False
    top, words = ([book.shown(*span).strip() for span in spans] for spans in (grid[0], row))
    if _is_header(top, [], False):
        return not _is_header(words, top, True) and (between[0].isspace() or not _is_header(words, [], False))
    return len(grid) > 1 and not _is_header(words, [], False)


def _is_table(text: str, grid: Grid, certain: bool) -> bool:
    """Bars also part the fields of a stat block, so without a rule or an edge they need a header."""
    top = text[grid[0][0][0] : grid[0][-1][1]] if grid[0] else ""
    return len(grid) > 1 and (certain or not (":" in top or _CODE.search(top)))


def _aligned_grids(text: str) -> Iterator[tuple[Span, Grid]]:
    """Tables lined up with spaces. Justified prose has runs of spaces too, so these need labels."""
    for header in _ALIGNED_HEADER.finditer(f"\n{text}" if "  " in text else ""):
        start, end = header.start(), header.end() - 1
        grid = [[cell.span() for cell in _ALIGNED_CELL.finditer(text, start, end)]]
        words = [text[slice(*span)] for span in grid[0]]
        if sum(_role(word) not in _VALUES for word in words) < 2 or not _is_header(words, [], False):
            continue
        while line := _NEXT_LINE.match(text, end):
            row = [cell.span() for cell in _ALIGNED_CELL.finditer(text, *line.span(1))]
            if len(row) != len(words) or _ALIGNED_HEADER.match(text, line.start(1) - 1):
                break
            grid.append(row)
            end = line.end()
        if len(grid) > 1:
            yield (start, end), grid


def _wiki_grids(text: str) -> Iterator[tuple[Span, Grid]]:
    for table in _WIKI_TABLE.finditer(text) if "{|" in text else ():
        grid: list[list[Span]] = [[]]
        for cell in _WIKI_CELL.finditer(text, *table.span()):
            if cell[1] is None:
                grid.append([])
            elif cell[0].startswith("|+"):
                grid += ([cell.span(1)], [])
            else:
                grid[-1].append(cell.span(1))
        yield table.span(), grid


def _html_grids(text: str) -> Iterator[tuple[Span, Grid]]:
    grid: list[list[Span]] = [[]]
    opened, first = None, 0
    for tag in _HTML_PART.finditer(text):
        if opened is not None:
            closing = text.find("</t", opened, tag.start())
            grid[-1].append((opened, closing if closing >= 0 else tag.start()))
        name = tag[1].lower()
        first = first if any(grid[:3]) or name == "/table" or len(grid) > 3 else tag.start()
        opened = tag.end() if name in ("td", "th") else None
        if name == "tr":
            grid.append([])
        elif name.endswith("table"):
            if any(grid):
                yield (first, tag.end()), grid
            grid = [[]]
