"""Finds a book's entries in its lines, tables and records. No stretch of a book belongs to two of them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from swodes.entries.entry import Entry, Found
from swodes.entries.find.item_records import items_in
from swodes.entries.find.item_tables import items_in_table
from swodes.entries.find.labels import FieldLabel, find_field_labels, in_order
from swodes.entries.find.lines import find_in_lines
from swodes.entries.find.nodes import Node, record_node
from swodes.entries.find.records import RecordFinder, with_plain_ratings
from swodes.entries.find.tables import TableFinder
from swodes.entries.find.title_places import TitleHints, find_title
from swodes.entries.rated_text import RatedText
from swodes.entries.titles import item_title
from swodes.text.records import record_tree
from swodes.text.structure import Span, Structure, between, joined
from swodes.text.table_records import Table, tables_of


def find_entries(book: RatedText, title: str) -> Found:
    """Returns the book's entries in order. `title` is its file's name, which may say what it lists."""
    labels = find_field_labels(book)
    records = record_node(book, record_tree(Structure(book.text, book.blocks)))
    listed = [entry for record in records.children for entry in items_in(record, title)]
    if book.blocks and all(block.kind == "field" and block.path for block in book.blocks):
        found = _find_in_records(book, labels, records)
    else:
        tables = [(table, items_in_table(book, table, title)) for table in tables_of(book.shown)]
        listed += (entry for _, items in tables for entry in items)
        found = _find_in_text(book, labels, tables, sorted(entry.start for entry in listed))
    entries = [*found.entries, *_unclaimed(book, listed, found.entries)]
    return Found(sorted(entries, key=attrgetter("start")), found.strays)


def _find_in_records(book: RatedText, labels: list[FieldLabel], records: Node) -> Found:
    finder = RecordFinder(book, labels)
    return Found(list(finder.entries(with_plain_ratings(records))), finder.strays)


def _find_in_text(
    book: RatedText, labels: list[FieldLabel], tables: Iterable[tuple[Table, list[Entry]]], stops: list[int]
) -> Found:
    """Returns the stat blocks of the tables, and the entries of the text around those tables."""
    finder = TableFinder(book, labels)
    for table, items in tables:
        finder.read_table(table, lists_items=bool(items))
    for block in book.blocks:
        if block.kind == "field" and block.headers:
            finder.read_form_field(block)
    labels = in_order([*finder.labels, *labels])
    found = Found(finder.entries, finder.records.strays if finder.entries else [])
    for span in between(joined(finder.taken), 0, len(book.text)):
        if book.shape[span[0] : span[1]].strip():
            entries, strays = find_in_lines(book, labels, span, stops=stops)
            found.entries.extend(entries)
            found.strays.extend(strays)
    return found


def _unclaimed(book: RatedText, listed: list[Entry], others: Sequence[Entry]) -> Iterator[Entry]:
    """Yields the items of tables and records that are no part of another entry, such as its weapons."""
    taken = joined([span for entry in others for span in entry.spans])
    floor = 0
    for entry in sorted(listed, key=attrgetter("start")):
        if not any(_overlaps(taken, span) for span in entry.spans):
            index = bisect_left(taken, (entry.start,))
            yield _with_heading(book, entry, max(floor, taken[index - 1][1] if index else 0))
        floor = max(floor, entry.end)


def _overlaps(taken: Sequence[Span], span: Span) -> bool:
    index = bisect_left(taken, (span[1],))
    return index > 0 and taken[index - 1][1] > span[0]


def _with_heading(book: RatedText, entry: Entry, floor: int) -> Entry:
    """Returns the one item of a sideways table with the title over that table, or else its model's name."""
    first, last = book.shown.block_at(entry.start), book.shown.block_at(entry.end - 1)
    if entry.title.name or not first or not last or first.kind != "cell" or first.row == last.row:
        return entry
    cells = (
        one
        for one in book.shown.blocks_in(floor, entry.end)
        if one.kind == "cell" and one.table == first.table
    )
    place = find_title(book, floor, next(cells, first).start, TitleHints(is_listing=True))
    if not place:
        return replace(entry, title=item_title(" ".join(field.value.text for field in entry.having("model"))))
    title = item_title(book.text[place.start : place.end])
    return replace(entry, title=title, spans=[(place.start, place.end), *entry.spans])
