"""Tables: which headers a cell stands under, in a document's grid or in a table typed as text."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from swodes.reading.findings import Cell, Span
from swodes.reading.headers import is_label

_CODE = re.compile(r"[0-9] ?[DdW](?![^\W\d_])")
_LINE = re.compile(r"[^\r\n]+")
_WIKI_TABLE = re.compile(r"^\{\|.*?(?:^\|\}|\Z)", re.MULTILINE | re.DOTALL)
_WIKI_CELL = re.compile(
    r"(?:^[|!](?![-+}])|\|\||!!)(?:[^|!\n\[=]{0,30}=[^|\n]{0,80}\|(?!\|))?((?:(?!\|\||!!)[^\n])*)|^\|-",
    re.MULTILINE,
)
_HTML_PART = re.compile(r"<(/?table|tr|t[dh])\b[^<>]{0,200}>", re.IGNORECASE)
_SKILL_HEADER = re.compile(r"(?i)\W*skills?\W+(?:(?:dice|die|code|level|rating|value)\W*)+")
_LONGEST_HEADER = 120


class CellFinder:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self.cells = cells
        self.starts = [cell.start for cell in cells]

    def at(self, offset: int) -> Cell | None:
        index = bisect_right(self.starts, offset) - 1
        return self.cells[index] if index >= 0 and offset < self.cells[index].end else None


def cells_of(text: str, rows: Sequence[Sequence[Span]]) -> list[Cell]:
    """Each filled cell of a grid with its headers: its column's, then a label to its left, then its row's."""
    cells = []
    header: list[str] = []
    has_data = False
    for row in rows:
        words = [text[start : min(end, start + _LONGEST_HEADER)].strip() for start, end in row]
        filled = [column for column, word in enumerate(words) if word.strip("-:")]
        if not filled:
            continue
        if _is_header(words, header, has_data):
            # Below a row of group names, a column with no name of its own keeps its group's.
            header = [
                word or ("" if has_data else old) for word, old in zip_longest(words, header, fillvalue="")
            ]
            has_data = False
            cells += [Cell(*row[column], ()) for column in filled]
            continue
        has_data = bool(header)
        for column in filled:
            above = header[column] if column < len(header) else ""
            if header and _SKILL_HEADER.fullmatch(f"{header[0]} {above}"):
                above = "skill"  # so that a row called Shields is read as the skill
            left = words[column - 1] if column > filled[0] + 1 else ""
            beside = left if is_label(left) and not is_label(above) else ""
            first = words[filled[0]] if column > filled[0] else ""
            cells.append(Cell(*row[column], tuple(name for name in (above, beside, first) if name)))
    return cells


def _is_header(words: list[str], header: list[str], has_data: bool) -> bool:
    names = [word for word in words[1:] or words if word]
    if not names or any(_CODE.search(name) for name in names):  # a title, or data
        return False
    if 2 * sum(name[0].isdigit() or name[0] in "+-" for name in names) > len(names):
        return False
    if not header:
        return True
    labels = sum(map(is_label, names))
    if labels and not any(map(is_label, header)):
        return True
    # A new table, or a second header row, is mostly labels or repeats the old headers.
    like_header = sum(is_label(word) or word in header for word in words if word)
    return bool(labels) and (2 * like_header > len(names) + 1 or (not has_data and labels > 1))


def typed_cells(text: str) -> list[Cell]:
    """The cells of Markdown, wiki, HTML and tab-separated tables in plain text."""
    grids = [*_line_grids(text), *_wiki_grids(text)] if "|" in text or "\t" in text else []
    if "<" in text:
        grids += _html_grids(text)
    cells: list[Cell] = []
    for cell in sorted(cell for grid in grids for cell in cells_of(text, grid)):
        if not cells or cell.start >= cells[-1].end:
            cells.append(cell)
    return cells


def _line_grids(text: str) -> Iterator[list[list[Span]]]:
    grid: list[list[Span]] = []
    last_end = 0
    for line in _LINE.finditer(text):
        body = line[0].strip()
        mark = (
            "\t"
            if "\t" in body
            else "|"
            if "|" in body and not re.search(r"\|\||\[\[|^\{\||^\|[^|]*$", body)
            else ""
        )
        if grid and (not mark or line.start() - last_end > 2):
            if len(grid) > 1:
                yield grid
            grid = []
        if mark:
            at, row = line.start(), []
            for piece in line[0].split(mark):
                row.append((at, at + len(piece)))
                at += len(piece) + 1
            grid.append(row[1:] if body[0] == "|" else row)
            last_end = line.end()
    if len(grid) > 1:
        yield grid


def _wiki_grids(text: str) -> Iterator[list[list[Span]]]:
    for table in _WIKI_TABLE.finditer(text) if "{|" in text else ():
        grid: list[list[Span]] = [[]]
        for cell in _WIKI_CELL.finditer(text, *table.span()):
            if cell[1] is None:
                grid.append([])
            else:
                grid[-1].append(cell.span(1))
        yield grid


def _html_grids(text: str) -> Iterator[list[list[Span]]]:
    grid: list[list[Span]] = [[]]
    opened = None
    for tag in _HTML_PART.finditer(text):
        if opened is not None:
            closing = text.rfind("</t", opened, tag.start())
            grid[-1].append((opened, text.find("</t", opened) if closing >= 0 else tag.start()))
        name = tag[1].lower()
        opened = tag.end() if name in ("td", "th") else None
        if name == "tr":
            grid.append([])
        elif name.endswith("table"):
            yield grid
            grid = [[]]
