"""A stretch of a book is found again after a better reading has changed the book's text."""

import random
from dataclasses import replace

import pytest

from swodes.books.convert import read_book
from swodes.library.converted_book import ConvertedBook
from swodes.library.moved_text import MovedText
from swodes.library.search.book_text import pack_passages

WORDS = ["tide", "barge", "salt", "heron", "rope", "lantern", "gate", "reef", "mist", "ferry", "net", "gull"]


def read(paragraphs):
    book = read_book("".join(f"<p>{paragraph}</p>" for paragraph in paragraphs).encode(), "a.html")
    converted = ConvertedBook(book.document.structure, tuple(book.findings), ((0, len(book.document.text)),))
    return replace(converted, search_text=pack_passages(converted))


def paragraphs(rng):
    sentences = (" ".join(rng.choices(WORDS, k=rng.randint(4, 50))).capitalize() for _ in range(60))
    return [f"{sentence}. Hull: {rng.randint(1, 6)}D." for sentence in sentences]


def spans(book):
    return [(block.start, block.end) for block in book.structure.blocks]


@pytest.mark.parametrize("seed", range(5))
def test_each_paragraph_is_found_after_some_have_changed(seed):
    rng = random.Random(seed)
    today = paragraphs(rng)
    misreadings = (
        lambda text: text[1:],
        lambda text: " ".join(text[:5]) + text[5:],
        lambda text: f"2 1 {text}",
    )
    earlier = read(rng.choice(misreadings)(text) if rng.random() < 0.2 else text for text in today)
    moved = MovedText(earlier.search_text, read(today))
    assert [moved.span(*span) for span in spans(earlier)] == spans(read(today))


def test_nothing_moves_in_a_book_that_is_read_as_before():
    book = read(paragraphs(random.Random(1))[:3] * 20)
    moved = MovedText(book.search_text, book)
    stretches = [(start, start + 7) for start in range(0, len(book.text) - 7, 13)]
    assert [moved.span(*span) for span in stretches] == stretches
