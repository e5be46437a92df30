"""Rows that line up as a table."""

import math
import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise, takewhile

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.layout.gutters import between, cuts_of
from swodes.documents.pdf.layout.lines import Line, Row, drop, joined, make_room, plain_lines, words_of

_VALUE = re.compile(r"(?:(?:STR|Str)\s?)?[-+−–—(]?\s?(?:\d[\d\s,.+/dD×x*%)−–-]*\w{0,3})?")
_BETWEEN_WORDS = re.compile(r"(?<=.) (?=.)|(?<=[a-z]{3})(?=[A-Z])")  # a long header may touch the next


def is_value(words: str) -> bool:
    """Returns whether a cell holds a number, a code or a dash, not words."""
    return _VALUE.fullmatch(words) is not None


def _is_list(labels: Sequence[Row], values: Sequence[Row]) -> bool:
    """Returns whether two columns are labels and their values with no header, as in a stat block set with
    tabs.
    """
    pairs = [
        (words_of(one), words_of(other)) for one, other in zip(labels, values, strict=True) if one and other
    ]
    if not pairs or any(is_value(label) for label, _ in pairs):
        return False
    colons = sum(label.endswith(":") for label, _ in pairs)
    numbers = sum(is_value(value) for _, value in pairs)
    return colons > th.VALUE_SHARE * len(pairs) or (
        is_value(pairs[0][1]) and numbers > th.VALUE_SHARE * len(pairs)
    )


def pair_cuts(strips: Sequence[Sequence[Row]]) -> list[int]:
    """Returns the gutters, by number, that have a list of labels and values on each side."""
    lists = [_is_list(*pair) for pair in pairwise(strips)]
    return [at for at in range(1, len(lists) - 1, 2) if lists[at - 1] and lists[at + 1] and lists[0]]


def table_lines(rows: Sequence[Row], em: float) -> list[Line]:
    cuts, body_cuts = _table_cuts(rows, em), _table_cuts(rows[1:], em)
    if len(body_cuts) > len(cuts) and _fills_columns(rows[0], body_cuts):  # its headers nearly touch
        cuts = body_cuts
    rows = [_parted(row, cuts) for row in rows]
    strips = [between(rows, left, right) for left, right in pairwise((-math.inf, *cuts, math.inf))]
    strips = _with_headers_over_cells(strips)
    if len(strips) < 2 or (len(strips) == 2 and _is_list(*strips)):
        return plain_lines(rows)
    for strip in strips:
        _align([cell for cell in strip if cell])
    table = object()
    cells = _join_wrapped([list(row) for row in zip(*strips, strict=True)])
    if len(cells) > 2 and _is_tall_header(*cells[:3]):
        cells[:2] = [_join_rows(*cells[:2])]
    return [Line(row, table=table) for row in cells]


def _parted(row: Row, cuts: Sequence[float]) -> Row:
    """Returns a row with its runs split at the cuts, unless it is a title or has a run for each column."""
    if len(row) == 1 or _fills_columns(row, cuts):
        return row
    return [part for run in row for part in _split_at_cuts(run, cuts)]


def _fills_columns(row: Row, cuts: Sequence[float]) -> bool:
    return len({bisect(cuts, (run.left + run.right) / 2) for run in row}) > len(cuts)


def _with_headers_over_cells(strips: list[list[Row]]) -> list[list[Row]]:
    """Returns the columns, with each that holds only a header joined to a neighbour that has none.

    A gutter parts the two where headers are centred over cells that are set to one side.
    """
    top = islice(zip(*strips, strict=True), 2)
    header_lines = len(list(takewhile(lambda line: not _has_number(line), top)))
    columns: list[list[Row]] = []
    # From the right, because the first column often has no header of its own.
    for strip in reversed(strips):
        if columns and _are_header_and_cells(strip, columns[0], header_lines):
            columns[0] = _join_rows(strip, columns[0])
        else:
            columns.insert(0, strip)
    return columns


def _are_header_and_cells(one: list[Row], other: list[Row], header_lines: int) -> bool:
    parts = {(any(strip[:header_lines]), any(strip[header_lines:])) for strip in (one, other)}
    return parts == {(True, False), (False, True)}


def _has_number(cells: Iterable[Row]) -> bool:
    return any(letter.isdigit() for cell in cells for letter in words_of(cell))


def _join_rows(upper: list[Row], lower: list[Row]) -> list[Row]:
    return [above + below for above, below in zip(upper, lower, strict=True)]


def _join_wrapped(lines: list[list[Row]]) -> list[list[Row]]:
    """Returns a table's rows from its printed lines.

    Unjoined, `cough for 1D / rounds` would read as a level.
    """
    edges = [
        max((cell[-1].right for cell in column if cell), default=0) for column in zip(*lines, strict=True)
    ]
    rows, closest = lines[:1], th.WRAPPED_DROP_SHARE * _row_drop(lines)
    for previous, line in pairwise(lines):
        row = rows[-1]
        shared = [
            (above, cell, edge) for above, cell, edge in zip(row, line, edges, strict=True) if above and cell
        ]
        if _lies_within_row(row, previous, line, closest):
            goes_on = True
        elif not shared:  # a short cell is centred beside a tall one
            goes_on = drop(joined(previous), joined(line)) < th.CENTRED_CELL_DROP
        else:
            ragged = [*map(bool, row)] != [*map(bool, line)]
            lower = sum(cell[0].text[0].islower() for _, cell, _ in shared)
            goes_on = (ragged or 2 * lower >= len(shared)) and all(_wraps(*each) for each in shared)
        if goes_on:
            rows[-1] = _join_rows(row, line)
        else:
            rows.append(line)
    return rows


def _row_drop(lines: list[list[Row]]) -> float:
    """Returns the least drop between two lines that are surely rows of their own, or else the greatest."""
    drops = [(drop(joined(above), joined(below)), _clash(above, below)) for above, below in pairwise(lines)]
    return min((size for size, is_sure in drops if is_sure), default=max(drops, default=(0, 0))[0])


def _clash(above: list[Row], below: list[Row]) -> bool:
    """Returns whether two lines cannot be one row: both are full, or both have a value in one column."""
    shared = [pair for pair in zip(above, below, strict=True) if all(pair)]
    return len(shared) == len(above) or any(
        is_value(words_of(a)) and is_value(words_of(b)) for a, b in shared
    )


def _lies_within_row(row: list[Row], previous: list[Row], line: list[Row], closest: float) -> bool:
    """Returns whether a line lies closer to the last than rows do, and is set like it."""
    above, below = joined(previous), joined(line)
    shared = [(one, other) for one, other in zip(row, line, strict=True) if one and other]
    is_alike = all(_look(one[-1]) == _look(other[0]) for one, other in shared)
    is_close = drop(above, below) < min(closest, th.LINE_DROP) and all(
        drop(one[-1:], other) < th.LINE_DROP for one, other in shared
    )
    return is_close and is_alike and not above[0].scanned and not _clash(row, line)


def _look(run: TextRun) -> tuple[int, int]:
    return round(run.size), run.emphasis[0][1] if run.emphasis else 0


def ends_with_wrapped_cell(rows: Sequence[Row], following: Row) -> bool:
    """Returns whether the line under a table lies closer to it than its rows do, within its first column."""
    last = rows[-1]
    drops = [drop(above, below) for above, below in pairwise(rows) if len(below) > 1]
    closest = min(th.WRAPPED_DROP_SHARE * min(drops, default=0), th.LINE_DROP)
    return (
        following[-1].right < min((row[1].left for row in rows if len(row) > 1), default=-math.inf)
        and _look(following[0]) == _look(last[0])
        and drop(last, following) < max(closest, th.CENTRED_CELL_DROP)
    )


def _wraps(above: Row, cell: Row, edge: float) -> bool:
    """Returns whether a cell's words read on from those above, in a column that reaches to `edge`."""
    last, first = above[-1], cell[0]
    if drop([last], cell) > th.LOOSEST_DROP or is_value(words_of(above)):
        return False
    if first.text[0].islower():
        return not above[0].text[0].islower() or " " in words_of(above)
    word = first.rights[len(first.text.partition(" ")[0]) - 1] - first.left
    full = last.right + th.SPACE_WIDTH * last.size + word > edge
    return (
        full
        and words_of(above).count(" ") >= 2
        and not (is_value(words_of(cell)) and last.text[-1].isdigit())
    )


def crowded_header(above: Row, rows: Sequence[Row], em: float) -> Row | None:
    """Returns the line above a table that lacks headers, parted into them, if it is headers that run
    together.
    """
    words = words_of(above).split()
    is_near = drop(above, rows[0]) <= th.LOOSEST_DROP
    if len(words) > 2 * len(rows[0]) or not is_near or not any(is_value(run.text) for run in rows[0]):
        return None
    lefts = [run.left for row in rows for run in row]
    cuts = [min(left for left in lefts if left > cut) - th.HEADER_LEAD * em for cut in _table_cuts(rows, em)]
    header = [part for run in above for part in _split_at_cuts(run, cuts)]
    is_titled = all(part.text[0].isupper() or part.text[0].isdigit() for part in header)
    return header if is_titled and len(header) == len(cuts) + 1 and words[-1][-1].isalpha() else None


def _table_cuts(rows: Sequence[Row], em: float) -> list[float]:
    """Returns the cuts between the columns that most rows keep to, though a title or a header
    crosses them.
    """
    split = [row for row in rows if cuts_of([row], em)]
    cuts = cuts_of(split, em)
    for left, right in pairwise((-math.inf, *cuts, math.inf)):
        crowded = [cell for cell in between(split, left, right) if len(cell) > 1]
        if len(crowded) >= max(2, len(split) / 2):
            cuts += cuts_of(crowded, em)
    return sorted(cuts)


def _split_at_cuts(run: TextRun, cuts: Sequence[float]) -> list[TextRun]:
    """Returns a run that lies across cuts, parted between the words nearest to them."""
    parts = [run]
    for cut in cuts:
        last = parts[-1]
        breaks = [found.span() for found in _BETWEEN_WORDS.finditer(last.text)]
        if breaks and last.left < cut < last.right:
            end, start = min(breaks, key=lambda span: abs(last.lefts[span[0]] - cut))
            if abs(last.lefts[end] - cut) < th.CUT_REACH * last.size:
                parts[-1:] = last.part(0, end), last.part(start, len(last.text))
    return parts


def _is_tall_header(first: list[Row], second: list[Row], third: list[Row]) -> bool:
    """Returns whether the headers take two lines, as in Fire / Control."""
    ragged = not (all(first) and all(second)) and any(second[1:])
    short = all(words_of(cell).count(" ") < 3 for cell in second)
    return ragged and short and not _has_number(first + second) and _has_number(third)


def _align(cells: Sequence[Row]) -> None:
    """Sets the alignment of a column's runs, and how far they may grow."""
    if not cells:
        return

    def spread(share: float) -> float:
        marks = sorted(cell[0].left + share * (cell[-1].right - cell[0].left) for cell in cells)
        return round(sum(abs(mark - marks[len(marks) // 2]) for mark in marks) / len(marks))

    align = min((0, 0.5, 1), key=spread)
    start, edge = min(cell[0].earliest for cell in cells), max(cell[-1].right for cell in cells)
    for cell in cells:
        make_room(cell, edge + th.SPACE_WIDTH * cell[-1].size)
        if len(cell) == 1:
            cell[0].align, cell[0].earliest = align, start
