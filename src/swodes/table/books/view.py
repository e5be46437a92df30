"""The rollable tables of the campaign's books. They are the GM's alone."""

from typing import NamedTuple

from swodes.entries.results import PrintedTable, TableRow
from swodes.library.records import Book
from swodes.table.books.records import BookSummary, LastResult, Pin
from swodes.table.core.log import Entry
from swodes.table.core.state import State


class RollableTable(NamedTuple):
    id: str
    book: str  # its book's id
    printed: PrintedTable
    is_pinned: bool
    rolled: TableRow | None  # the row that its last roll gave


def rollable_tables(state: State) -> dict[str, RollableTable]:
    """Returns the tables of all the campaign's books by their ids, book by book and in each book's order."""
    return {table.id: table for book_id in state.all(Book) for table in tables_of(state, book_id)}


def tables_of(state: State, book_id: str) -> list[RollableTable]:
    summary, tables = state.get(BookSummary, book_id), []
    for table_id, printed in summary.tables if summary else ():
        last = state.get(LastResult, table_id)
        rolled = printed.row_for(last.result) if last else None
        tables.append(RollableTable(table_id, book_id, printed, bool(state.get(Pin, table_id)), rolled))
    return tables


def pinned_tables(state: State) -> list[RollableTable]:
    return [table for table in rollable_tables(state).values() if table.is_pinned] if state.all(Pin) else []


def is_unshown_row(entry: Entry) -> bool:
    """Returns whether a line of the log is a table's result that only the GM has seen."""
    # No other line has both words and dice that are rolled as printed.
    return entry.secret and bool(entry.text) and len(entry.throws) == 1 and bool(entry.throws[0].working)
