"""Finds the tables that a book has the GM roll on, however they are laid out."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from swodes.entries.results import PrintedTable, TableRow
from swodes.entries.roll_tables.cells import listings_in_cells, listings_in_records
from swodes.entries.roll_tables.copied_columns import listings_in_copied_columns
from swodes.entries.roll_tables.dice import Mention, dice_mentioned, dice_of
from swodes.entries.roll_tables.lines import listing_in_sentence, listings_in_lines
from swodes.entries.roll_tables.listing import ListedRow, Listing, Words
from swodes.entries.roll_tables.titles import title_of
from swodes.reading.doubt_marks import with_doubts_marked
from swodes.reading.findings import Finding, converted_span, findings_in
from swodes.rules.table_dice import results_of
from swodes.text.shown import ShownText
from swodes.text.structure import Span

_LEAD = 350  # characters before a table that may speak of it
_HEADERS = 40  # characters; a cell that is farther from a listing is another table's
_SENTENCE = re.compile(r"[^.!?]{0,200}")
_FOR_THE_GM = re.compile(
    r"(?i)\b(?:[GD]M|game ?master|referee|secrets?|notes?|hidden|spoilers?|truth|true|really|actually)\b"
)
_POINTS_ON = re.compile(r"(?i):|\b(?:below|following|next)\b")


class _Table(NamedTuple):
    listing: Listing
    dice: str
    mentions: list[Mention]
    before: Span


def find_tables(shown: ShownText, findings: Sequence[Finding]) -> list[PrintedTable]:
    """Returns the rollable tables in order, without their pages and lines."""
    in_lines = [one for one in listings_in_lines(shown) if not _is_in_one_table(shown, one)]
    laid_out = [*listings_in_cells(shown), *listings_in_records(shown), *listings_in_copied_columns(shown)]
    listings = [one for one in (*in_lines, *laid_out) if len(one.rows) > 1]
    starts, ends = sorted(one.start for one in listings), sorted(one.end for one in listings)
    found = []
    for listing in listings:
        before, after = _before(shown, listing.start, ends), _after(shown, listing.end, starts)
        if rolled := dice_of(shown, findings, listing, before, after):
            found.append(_Table(listing, *rolled, before))
    found += _in_sentences(shown, findings, ends)
    tables = sorted(_without_repeats(found), key=lambda table: table.listing.rows[0].start)
    return [_printed(shown, findings, table) for table in tables]


def _is_in_one_table(shown: ShownText, listing: Listing) -> bool:
    """Returns whether some lines are rows of cells. A PDF's table may be partly cells and partly lines."""
    first, last = shown.cell_at(listing.start), shown.cell_at(listing.end - 1)
    return bool(first and last and first.table == last.table)


def _before(shown: ShownText, start: int, ends: Sequence[int]) -> Span:
    """Returns the words that lead up to a listing: its headers, a paragraph, and a title over that."""
    earlier = bisect_right(ends, start)
    floor = max(0, start - _LEAD, ends[earlier - 1] if earlier else 0)
    first, has_prose = start, False
    for block in reversed(shown.blocks_in(floor, start)):
        is_prose = block.kind != "heading" and "." in shown.printed[block.start : min(block.end, start)]
        if (is_prose and has_prose) or (block.kind == "cell" and block.end < start - _HEADERS):
            break
        first, has_prose = max(floor, block.start), has_prose or is_prose
        if block.kind == "heading" and (has_prose or not shown.guessed):
            break
    return first, start


def _after(shown: ShownText, end: int, starts: Sequence[int]) -> Span:
    """Returns the sentence after a listing, unless it leads up to another."""
    blocks = shown.blocks_in(end, end + 10)
    if not blocks or blocks[0].kind != "paragraph":
        return end, end
    block, later = blocks[0], bisect_left(starts, end)
    sentence = _SENTENCE.match(shown.printed, max(end, block.start), block.end)
    leads_on = later < len(starts) and starts[later] < block.end + 50
    return (end, end) if leads_on or not sentence or _POINTS_ON.search(sentence[0]) else sentence.span()


def _in_sentences(shown: ShownText, findings: Sequence[Finding], ends: Sequence[int]) -> Iterator[_Table]:
    amounts = [finding for finding in findings if finding.kind == "amount"]
    for mention in dice_mentioned(shown, amounts, (0, len(shown.printed))):
        if listing := listing_in_sentence(shown, mention.end, results_of(mention.dice)):
            yield _Table(listing, mention.dice, [mention], _before(shown, mention.start, ends))


def _without_repeats(tables: Sequence[_Table]) -> Iterator[_Table]:
    """Yields the tables, and of those that share a row only the longest."""
    taken: set[int] = set()
    for table in sorted(tables, key=lambda table: -len(table.listing.rows)):
        starts = {words.start for row in table.listing.rows for words in row.words}
        if taken.isdisjoint(starts):
            taken |= starts
            yield table


def _printed(shown: ShownText, findings: Sequence[Finding], table: _Table) -> PrintedTable:
    listing = table.listing
    rows = [row for listed in listing.rows for row in _rows(shown, findings, listed)]
    start, end = shown.origin_span(listing.start, listing.end)
    return PrintedTable(
        title=title_of(shown, listing, table.before),
        dice=table.dice,
        rows=tuple(sorted(rows, key=lambda row: row.low or 0)),
        start=start,
        end=end,
        dice_at=tuple(sorted(shown.origin(mention.start) for mention in table.mentions)),
    )


def _rows(shown: ShownText, findings: Sequence[Finding], row: ListedRow) -> Iterator[TableRow]:
    """Returns a row once for each band of its results, with the GM's own columns apart from the others."""
    hidden = [words for words in row.words[1:] if _FOR_THE_GM.search(words.label)]
    told = [words for words in row.words if words not in hidden]
    text = _words(shown, findings, told if told[1:] else [told[0]._replace(label="")])
    span, gm_text = shown.origin_span(row.start, row.end), _words(shown, findings, hidden)
    return (TableRow(band.low, band.high, text, *span, gm_text) for band in row.bands)


def _words(shown: ShownText, findings: Sequence[Finding], columns: Sequence[Words]) -> str:
    """Returns words on one line, converted. A doubtful number keeps its code and a question mark."""
    text = ""
    for start, end, label in columns:
        own = findings_in(findings, shown.origin_span(start, end))
        words = converted_span(shown, with_doubts_marked(shown.structure.text, own, set()), start, end)
        joint = "; " if label and text and text[-1] not in ".!?" else " "
        text += f"{joint}{label}: {words}" if label else f"{joint}{words}"
    return " ".join(text.split())
