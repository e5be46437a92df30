"""CSV and TSV. The separator, quoting and line ends stay as they were."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from swodes.documents.decoding import Decoded
from swodes.documents.formulas import Formulas
from swodes.documents.source_map import (
    LOOKS_LIKE_DICE,
    SourceMap,
    SplicedDocument,
    check_pieces,
    edits_by_span,
)
from swodes.reading.findings import Edit, Finding, apply_edits
from swodes.rules.errors import SwodesError
from swodes.text.structure import Span

_SAMPLE = 50_000
_HINT = re.compile(r'"?sep=([^\r\n])"?\r?\n', re.IGNORECASE)  # Excel's own first line
_HEADER = re.compile(rf' *"?(?!.*{LOOKS_LIKE_DICE.pattern})[^\W\d][\w /()#%&.-]{{0,40}}"?')
_ONE_COLUMN = re.compile(r'[^\d\n,]{1,40}\n\s*+(?:"?[-+]?\d[^\s,]*+\s++)++')
# What a spreadsheet would open as a formula or a date, or as a number without its plus sign.
_MISREAD = re.compile(r" *(?:(?!-\d+ *$)[-+=@]|\d{1,4} *[-/:] *\d{1,4}(?: *[-/:] *-?\d{1,4})? *$)")
_GUARD = "\t"  # LibreOffice sees through a space or a quotation mark
_EARLIER_GUARD = re.compile(rf'(?<=[,;|]"){_GUARD}')


def separator_of(text: str, *, named: bool) -> str | None:
    """Returns the separator of the cells, or None for prose.

    With no CSV name, it takes a header and regular rows.
    """
    if hint := _HINT.match(text):
        return hint[1]
    sample = _EARLIER_GUARD.sub("", text[:_SAMPLE])
    scores = {mark: score for mark in "\t;,|" if (score := _likeness(sample, mark, named=named))}
    if scores:
        return max(scores, key=scores.__getitem__)
    return "," if named and _ONE_COLUMN.fullmatch(sample.rpartition("\n")[0] + "\n") else None


def _likeness(sample: str, separator: str, *, named: bool) -> tuple[float, int] | None:
    """Returns how regular the rows are and how wide, or None if they are no table."""
    # The reader finds tables of tabs and bars in plain text by itself, unless their cells are quoted.
    if separator not in sample or (not named and separator in "\t|" and f'{separator}"' not in sample):
        return None
    rows = [row for row in islice(_rows(sample, separator), 200) if any(row)]
    if not (widths := Counter(len(row) for row in rows if len(row) > 1)):
        return None
    width, count = widths.most_common(1)[0]
    later = [cell for row in rows for cell in row[1:]]
    spaced = (
        separator != "\t" and sum(cell.startswith(" ") for cell in later) > len(later) / 2
    )  # as in a sentence
    regular = count > 1 and count >= 0.6 * len(rows)
    if named and not spaced and separator != "|":
        return count / len(rows), width
    header = next((row for row in rows if len(row) == width and all(row[1:])), [""])
    headed = all(map(_HEADER.fullmatch, header[1:] or header))
    return (count / len(rows) - spaced, width) if regular and headed and (named or not spaced) else None


def _fields(text: str, separator: str, start: int = 0) -> Iterator[re.Match[str]]:
    """Yields each cell, with what ends it. As in a spreadsheet, text may follow a closing quote."""
    mark = re.escape(separator)
    pattern = (
        rf"""(?P<cell>(?: *+"(?P<quoted>(?:[^"]++|"")*+)(?P<closed>"?))?(?P<plain>[^{mark}\r\n]*+))"""
        rf"(?:(?P<more>{mark})|\r?\n|\Z)"
    )
    return re.compile(pattern).finditer(text, start)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    row = []
    for field in _fields(text, separator):
        row.append(field["cell"])
        if not field["more"]:
            yield row
            row = []


def cell_name(row: int, column: int) -> str:
    """Returns a cell's name as a spreadsheet shows it, such as C4. Rows and columns count from 1."""
    letters = ""
    while column > 0:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"


class Delimited(SplicedDocument):
    def __init__(self, source: Decoded, separator: str) -> None:
        # Where each cell's own text lies in the file.
        self._starts, self._ends = array("q"), array("q")
        self._formulas = Formulas()
        check_pieces(source.text.count(separator))
        text_map: SourceMap[Span] = SourceMap()
        text, hint = source.text, _HINT.match(source.text)
        rows: list[list[Span]] = [[]]
        for field in _fields(text, separator, hint.end() if hint else 0):
            if field["closed"] == "":
                line = text.count("\n", 0, field.start()) + 1
                raise SwodesError(
                    f"line {line}: a quotation mark is never closed. The file may be cut short."
                )
            if field.start() == len(text) and not rows[-1]:
                break
            start = text_map.length
            self._add(text_map, field, len(rows), len(rows[-1]) + 1)
            rows[-1].append((start, text_map.length))
            text_map.gap("\t" if field["more"] else "\n")
            if not field["more"]:
                rows.append([])
        text_map.layout.grids.append(rows[:-1])
        super().__init__(source, text_map)
        self.warnings += self._formulas.warnings()

    def _add(self, text_map: SourceMap[Span], field: re.Match[str], row: int, column: int) -> None:
        quoted, plain = field["quoted"], field["plain"]
        if not (content := quoted or plain):
            return
        if content.startswith("="):
            self._formulas.add(cell_name(row, column), content, None)
            return
        self._starts.append(field.start("quoted" if quoted else "plain"))
        self._ends.append(field.end("plain" if plain else "quoted"))
        at = field.start("quoted")
        for piece in re.split('(""|\r\n)', quoted) if quoted else ():
            text_map.run(piece[1] if piece in ('""', "\r\n") else piece, (at, at + len(piece)))
            at += len(piece)
        text_map.run(plain, field.span("plain"))

    def write(self, findings: Sequence[Finding]) -> bytes:
        edits = self.source_edits(findings, lambda new, _at: new.replace('"', '""'))
        text, cells = self.source.exact, []
        for index, own in edits_by_span(self._starts, edits).items():
            start, end = self._starts[index], self._ends[index]
            new = apply_edits(text[start:end], own)
            if _MISREAD.match(new):
                new = _GUARD + new if text[start - 1 : start] == '"' else _quoted(_GUARD + new)
            cells.append(Edit(start, end, new))
        return self.spliced(cells)


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
