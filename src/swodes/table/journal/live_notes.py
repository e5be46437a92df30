"""The numbers and checks in the GM's notes, which are read as a book's are."""

from functools import lru_cache
from typing import NamedTuple

from swodes.library.converted_book import ConvertedBook
from swodes.library.jobs import read_short_text
from swodes.library.records import BookCheck
from swodes.table.books.checks import party_check
from swodes.table.books.page import BookPage, number_of
from swodes.table.core.state import State
from swodes.table.journal.records import Note

_reading_of = lru_cache(maxsize=2048)(read_short_text)


class LiveNote(NamedTuple):
    converted: ConvertedBook
    page: BookPage


def live_note(state: State, note: Note) -> LiveNote:
    """Returns a note as one page. It has no corrections, since the GM can change its words instead."""
    converted = _reading_of(note.text)
    numbers = {one.id: number_of(converted, one)._replace(other_kind="") for one in converted.findings}
    page = BookPage(
        span=converted.pages[0],
        numbers={key: number for key, number in numbers.items() if number.value},
        checks=[party_check(state, check) for check in converted.checks],
        mentions=[],
        stat_blocks=[],
        tables=[],
    )
    return LiveNote(converted, page)


def checks_in_note(note: Note) -> tuple[BookCheck, ...]:
    return _reading_of(note.text).checks
