"""Finds rows of results in a book's tables and records."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter

from swodes.entries.roll_tables.listing import Band, ListedRow, Listing, Words, comes_after, read_bands
from swodes.text.shown import ShownText
from swodes.text.structure import Block

_Row = dict[int, Block]  # by column

_NAMES_ROLL = re.compile(r"(?i)\b(?:roll|die|dice|[1-9]?d6{1,2}|[1-9] ?d)\b")
_LONGEST_RESULTS = 30  # characters


def listings_in_cells(shown: ShownText) -> Iterator[Listing]:
    """Yields the listings of each table. One may hold several, side by side or one under another."""
    cells = (block for block in shown.cells if block.kind == "cell")
    for _, table in groupby(cells, key=attrgetter("table")):
        own = list(table)
        if sum(bool(_bands(shown, cell)) for cell in own) > 1:
            rows = _rows(own)
            yield from _listings(shown, _turned(rows) if _runs_across(shown, rows) else rows, own[0].start)


def listings_in_records(shown: ShownText) -> Iterator[Listing]:
    """Yields the lists of records that each have a roll, and the records whose keys are results."""
    fields = [block for block in shown.cells if block.kind == "field" and block.path]
    for path, record in groupby(fields, key=lambda field: field.path[:-1]):
        keyed = [(read_bands(str(one.path[-1])), one) for one in record if isinstance(one.path[-1], str)]
        if rows := [_record_row(bands, [field], []) for bands, field in keyed if bands]:
            yield Listing(rows, rows[0].start, caption=_last_key(path))
    for path, listed in groupby(fields, key=lambda field: field.path[:-2]):
        records = (list(record) for _, record in groupby(listed, key=lambda field: field.path[:-1]))
        if rows := [row for record in records if (row := _rolled_record(shown, record))]:
            yield Listing(rows, rows[0].start, header="roll", caption=_last_key(path))


def _bands(shown: ShownText, cell: Block | None) -> tuple[Band, ...]:
    if not cell or cell.end - cell.start > _LONGEST_RESULTS:
        return ()
    return read_bands(_words(shown, cell))


def _words(shown: ShownText, cell: Block | None) -> str:
    return shown.words(cell.start, cell.end) if cell else ""


def _rows(cells: Sequence[Block]) -> list[_Row]:
    """Returns a table's rows. A merged cell is in each row that it covers."""
    rows: dict[int, _Row] = {cell.row: {} for cell in cells}
    for cell in cells:
        for number in range(cell.row, cell.row + cell.rows):
            if number in rows:
                rows[number][cell.column] = cell
    return list(rows.values())


def _runs_across(shown: ShownText, rows: Sequence[_Row]) -> bool:
    """Returns whether the results are in the top row, after a cell that names the roll."""
    first, *others = rows[0].values()
    is_named = bool(_NAMES_ROLL.search(_words(shown, first)))
    return is_named and len(others) > 1 and len(rows) == 2 and all(_bands(shown, cell) for cell in others)


def _turned(rows: Sequence[_Row]) -> list[_Row]:
    return [{at: row[column] for at, row in enumerate(rows) if column in row} for column in rows[0]]


def _listings(shown: ShownText, rows: Sequence[_Row], start: int) -> list[Listing]:
    """Returns a table's listings. Columns that count on from those to their left are joined to them."""
    edges = [*_result_columns(shown, rows), max(map(max, rows)) + 1]
    listings: list[Listing] = []
    for left, right in pairwise(edges):
        reader = _ColumnReader(shown, range(left, right), start)
        for row in rows:
            reader.add_row({column: row[column] for column in sorted(row) if left <= column < right})
        found = reader.listings
        if listings and found and comes_after(listings[-1].bands, found[0].bands):
            listings[-1] = listings[-1]._replace(rows=[*listings[-1].rows, *found.pop(0).rows])
        listings += found
    if len(edges) > 2 and len(listings) > 1:  # a title above them would not tell them apart
        return [listing._replace(caption=listing.caption or listing.subject) for listing in listings]
    return listings


def _result_columns(shown: ShownText, rows: Sequence[_Row]) -> list[int]:
    """Returns the first column, and any other that holds the results of a table beside the first."""
    first, *others = sorted({column for row in rows for column in row})
    top = next((at for at, row in enumerate(rows) if _bands(shown, row.get(first))), 0)
    header, columns = rows[top - 1] if top else {}, [first]
    for column in others[:-1]:
        cells = [row[column] for row in rows[top:] if column in row]
        if column - columns[-1] < 2 or 2 * sum(bool(_bands(shown, cell)) for cell in cells) <= len(cells):
            continue
        name = _words(shown, header.get(column))
        if name == _words(shown, header.get(first)) or _NAMES_ROLL.search(name):
            columns.append(column)
    return columns


class _ColumnReader:
    """Follows a column of results and its words down a table. Where they begin again, so does a listing."""

    def __init__(self, shown: ShownText, columns: range, start: int) -> None:
        self._shown, self._columns, self._start = shown, columns, start
        self.listings: list[Listing] = []
        self._rows: list[ListedRow] = []  # of the last listing
        self._header: _Row = {}
        self._caption = ""

    def add_row(self, row: _Row) -> None:
        if not row:
            return
        first = row.get(self._columns[0])
        is_more = not first or (bool(self._rows) and first.start == self._rows[-1].start)
        if self._rows and (is_more or (len(row) == 1 and _words(self._shown, first)[:1].islower())):
            self._carry_on(row)
        elif first and (bands := _bands(self._shown, first)):
            self._add_result(bands, first, row)
        elif len(row) > 1:
            self._header = row
        else:
            self._caption = _words(self._shown, first)

    def _add_result(self, bands: tuple[Band, ...], first: Block, row: _Row) -> None:
        if not self._rows or bands[0].low == self._rows[0].bands[0].low:
            self._open_listing(first)
        has_labels = len(self._header) > 2
        words = tuple(
            Words(cell.start, cell.end, _words(self._shown, self._header.get(column)) if has_labels else "")
            for column, cell in row.items()
            if cell is not first
        )
        # In a table that runs across, other results lie between a result and its words.
        end = max(cell.end for cell in row.values() if cell.row == first.row)
        self._rows.append(ListedRow(bands, first.start, end, words))

    def _open_listing(self, first: Block) -> None:
        header, *subjects = (self._header.get(column) for column in self._columns)
        self._rows = []
        listing = Listing(
            rows=self._rows,
            start=first.start if self.listings else self._start,
            header=_words(self._shown, header),
            header_span=(header.start, header.end) if header else None,
            subject=_words(self._shown, subjects[0]) if len(subjects) == 1 else "",
            caption=self._caption,
        )
        self.listings.append(listing)
        self._caption = ""

    def _carry_on(self, row: _Row) -> None:
        """Gives the last result the words of a row that has no result of its own."""
        last = self._rows[-1]
        known = {last.start, *(words.start for words in last.words)}
        more = [Words(cell.start, cell.end) for cell in row.values() if cell.start not in known]
        is_next = bool(more) and not self._shown.blocks_in(last.end, more[0].start)
        self._rows[-1] = last._replace(end=more[-1].end if is_next else last.end, words=(*last.words, *more))


def _rolled_record(shown: ShownText, record: Sequence[Block]) -> ListedRow | None:
    for field in record:
        if _NAMES_ROLL.search(_last_key(field.path[-1:])) and (bands := _bands(shown, field)):
            return _record_row(bands, [one for one in record if one is not field], [field])
    return None


def _record_row(bands: tuple[Band, ...], fields: Sequence[Block], roll: Sequence[Block]) -> ListedRow:
    words = tuple(Words(one.start, one.end, _last_key(one.path) if fields[1:] else "") for one in fields)
    whole = [*fields, *roll]
    return ListedRow(bands, min(one.start for one in whole), max(one.end for one in whole), words)


def _last_key(path: Sequence[str | int]) -> str:
    return next((key.replace("_", " ").capitalize() for key in reversed(path) if isinstance(key, str)), "")
