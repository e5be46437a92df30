"""Tables: which headers a cell stands under, in a document's grid or in a table typed as text."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from swodes.reading.codes import Printed
from swodes.reading.context import clean
from swodes.reading.findings import Cell, Span
from swodes.reading.labels import is_label
from swodes.reading.vocabulary import WEAK_LABELS, Role, labels_in

_CODE = re.compile(r"[0-9] ?[DdW](?![^\W\d_])")
_DIGIT = re.compile(r"[0-9]")
_LINE = re.compile(r"[^\r\n]+")
_WIKI_TABLE = re.compile(r"^\{\|.*?(?:^\|\}|\Z)", re.MULTILINE | re.DOTALL)
_WIKI_CELL = re.compile(
    r"(?:^[|!](?![-+}])|\|\||!!)(?:[^|!\n\[=]{0,30}=[^|\n]{0,80}\|(?!\|))?((?:(?!\|\||!!)[^\n])*)|^\|-",
    re.MULTILINE,
)
_HTML_PART = re.compile(r"<(/?table|tr|t[dh])\b[^<>]{0,200}>", re.IGNORECASE)
_ROLL_ROWS = re.compile(
    r"[^\n0-9.,]{0,30}\n\s*(?:[^0-9\n.]{1,40}\n\s*){0,4}([0-9])(?:[-–][0-9]+)?(?![\w/+,]|\.[0-9])"
)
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
    labelled = False
    for row in rows:
        words = [text[start : min(end, start + _LONGEST_HEADER)].strip() for start, end in row]
        filled = [word for word in words if word.strip("-:")]
        if not filled:
            continue
        if len(filled) > 1 or len(words) == 1 or not words[0]:
            has_labels = any(map(is_label, words[1:] or words))
            plain = not any(_CODE.search(word) for word in words[1:] or words)
            numbers = sum(word[0].isdigit() or word[0] in "+-" for word in filled[1:])
            if (
                plain
                and numbers * 2 <= len(filled) - 1
                and (not header or (has_labels and (not labelled or _repeats(words, header))))
            ):
                header, labelled = words, has_labels
                cells += [Cell(*span, ()) for span, word in zip(row, words, strict=True) if word]
                continue
        for column, (start, end) in enumerate(row):
            if words[column]:
                above = header[column] if column < len(header) else ""
                beside = (
                    words[column - 1]
                    if column > 1 and not is_label(above) and is_label(words[column - 1])
                    else ""
                )
                first = filled[0] if filled[0] is not words[column] else ""
                cells.append(Cell(start, end, tuple(name for name in (above, beside, first) if name)))
    return cells


def _repeats(words: list[str], header: list[str]) -> bool:
    """Whether a row starts a new table below the last: most of it is labels, or it shares the old headers."""
    return sum(is_label(word) or (word != "" and word in header) for word in words) * 2 > sum(
        map(bool, words)
    )


def typed_cells(text: str) -> list[Cell]:
    """The cells of Markdown, wiki, HTML and tab-separated tables in plain text."""
    grids = [*_line_grids(text)] if "|" in text or "\t" in text else []
    if "{|" in text:
        grids += _wiki_grids(text)
    if "<t" in text or "<T" in text:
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
    for table in _WIKI_TABLE.finditer(text):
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


def heads_roll_table(text: str, printed: Printed) -> bool:
    """Whether the code is the heading of a column of results that starts near its lowest roll."""
    rows = _ROLL_ROWS.match(text, printed.end)
    return bool(
        rows and printed.code and not printed.code.pips and 0 < int(rows[1]) <= printed.code.dice <= 3
    )


def loose_header(text: str, offset: int) -> tuple[str, Role] | None:
    """The label over a code in a table with no lines, where a row has one code for each label above."""
    floor = max(0, offset - 2000)
    start = text.rfind("\n", floor, offset) + 1
    end = text.find("\n", offset, offset + 200)
    row = text[start : end if end >= 0 else offset + 200]
    if not start or len(row) > 160 or ":" in row or ", " in row:
        return None
    for line in reversed(text[floor:start].split("\n")[-40:]):
        if ". " in line or ":" in line or len(line) > 160:
            return None
        if _DIGIT.search(line) or not any(map(str.isalpha, line)):
            continue
        cleaned = clean(line)
        labels = [
            label
            for label in labels_in(cleaned)
            if label[1] not in ("weapon", "general")
            and (label[0] not in WEAK_LABELS or label[0] == "per")
            and label[0] != "scale"
        ]
        codes = len(re.findall(r"[0-9][Dd](?![a-z])(?![+0-9]*/[0-9]+[Dd])", row))
        if len(labels) != codes or len(cleaned.split()) > 4 * len(labels) + 3 or line.rstrip().endswith("."):
            return None
        index = len(re.findall(r"[0-9][Dd](?![a-z])(?![+0-9]*/[0-9]+[Dd])", text[start:offset]))
        return labels[index] if index < len(labels) else None
    return None
