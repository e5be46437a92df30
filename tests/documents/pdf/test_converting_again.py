"""The text of a converted PDF is the converted text of its original."""

from pathlib import Path

from tests.documents.pdf.making import SHIP, book, make


def test_a_doubt_keeps_its_mark_and_a_second_conversion_changes_nothing():
    original = book(make([*SHIP, "", "The gizmo is rated 3D, they say."]))
    again = book(converted := original.written())
    text = again.written_for(Path("book.txt"))
    assert b"rated 6 [3D?], they say" in text
    assert text == original.written_for(Path("book.txt"))
    assert again.written() == converted
