"""However a book is printed, the same entries come back from it. `measure.py` tries more books."""

import pytest

from swodes.reading.numbers.doubts import MAY_BE_PIPS
from tests.layouts.measure import measure
from tests.layouts.printings import PRINTINGS

BOOKS = 10


@pytest.fixture(scope="module", params=list(PRINTINGS))
def tally(request, tmp_path_factory):
    return measure(request.param, BOOKS, tmp_path_factory.mktemp("books"))


def test_an_entry_comes_back_the_same_or_is_marked_to_check(tally):
    assert tally.wrong == []


def test_nearly_every_entry_comes_back_whole_and_unmarked(tally):
    assert len(tally.marked) <= 0.05 * tally.whole, tally.marked


def test_the_converted_book_gives_the_same_entries_or_marks_them(tally):
    assert tally.converted.wrong == []
    # A file of bare numbers is marked because they may be pips, and comes back right all the same.
    misread = [
        words for words in tally.converted.marked if not (MAY_BE_PIPS in words and words.endswith("[]"))
    ]
    assert len(misread) <= 0.05 * tally.whole, misread


def test_no_entry_holds_the_words_of_another(tally):
    assert tally.shared == []


def test_converting_gives_the_right_numbers_and_doubts_few(tally):
    assert tally.misconverted == []
    assert tally.doubted_codes < 0.02 * tally.codes
