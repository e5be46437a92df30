"""Keeps notes and bookmarks on their passages when a book comes to be read differently, as after OCR.

A passage names the text that its offsets count in, and a copy of that text is stored with the books.
A book that was written at the table needs no copy, since its file is its text.
"""

import asyncio
import contextlib
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from swodes.library.converted_book import ConvertedBook
from swodes.library.edited_text import EditedText
from swodes.library.moved_text import MovedText
from swodes.library.records import Book
from swodes.rules.errors import SwodesError
from swodes.table.books.book_files import BookFiles
from swodes.table.core.campaign import Campaign
from swodes.table.core.seat import GM
from swodes.table.core.state import Action, State
from swodes.table.core.storage.serialisation import from_plain
from swodes.table.core.storage.stored_files import in_parts
from swodes.table.journal.evenings import find_place, keep_place
from swodes.table.journal.records import Note, Passage


async def keep_text(files: BookFiles, book: Book, converted: ConvertedBook) -> None:
    """Stores the book's text, if it is not stored yet, so that a note can be made on it."""
    if not book.is_written:
        await files.put_once(converted.text_id, in_parts(converted.search_text))


def outdated_passages(state: State, book_id: str, text_id: str) -> dict[str, Passage]:
    """Returns the passages of the book's notes that were made on another text, by their notes' ids."""
    passages = {note_id: note.passage for note_id, note in state.all(Note).items() if note.passage}
    return {key: one for key, one in passages.items() if one.book == book_id and one.text != text_id}


async def move_notes(
    campaign: Campaign, files: BookFiles, book_id: str, book: Book, converted: ConvertedBook
) -> None:
    """Gives each of the book's notes its place in this reading."""
    outdated = outdated_passages(campaign.state, book_id, converted.text_id)
    if outdated:
        await keep_text(files, book, converted)
        written = _written_versions(campaign, book_id)
        moves = await asyncio.to_thread(_moves, files, written, set(outdated.values()), converted)
        campaign.do(GM, None, _move, moves)


def move_reading_place(campaign: Campaign, book_id: str, before: ConvertedBook, after: ConvertedBook) -> None:
    """Keeps the place where the GM stopped reading, if it is in this book."""
    if (place := find_place(campaign)) and place.book == book_id:
        start, end = MovedText(before.search_text, after).span(place.start, place.end)
        keep_place(campaign, replace(place, start=start, end=end))


def follow_edit(campaign: Campaign, files: BookFiles, book_id: str, before: Book, after: Book) -> None:
    """Keeps the place where the GM stopped reading when a book is edited, or an edit is undone."""
    is_edit = before.file != after.file and (before.is_written or after.is_written)
    if is_edit and (place := find_place(campaign)) and place.book == book_id:
        with contextlib.suppress(SwodesError):  # a lost file is told of when the book is opened
            start, end = EditedText(files.text(before), files.text(after)).span(place.start, place.end)
            keep_place(campaign, replace(place, start=start, end=end))


def _written_versions(campaign: Campaign, book_id: str) -> list[Book]:
    changes = campaign.store.changes_of(Book.KIND, book_id)
    versions = (from_plain(Book, change.after) for _, change in changes if change.after)
    return [book for book in versions if book.is_written]


def _moves(
    files: BookFiles, written: Sequence[Book], passages: set[Passage], converted: ConvertedBook
) -> dict[Passage, Passage]:
    texts = {
        name: _moved_text(files, written, name, converted) for name in {passage.text for passage in passages}
    }
    moves = {}
    for old in passages:
        text = texts[old.text]
        start, end = text.span(old.start, old.end) if text else (old.start, old.end)
        moves[old] = replace(old, start=start, end=end, text=converted.text_id)
    return moves


def _moved_text(
    files: BookFiles, written: Sequence[Book], name: str, converted: ConvertedBook
) -> MovedText | EditedText | None:
    """Returns the way from an earlier text to this one, or None if its offsets must stay as they are."""
    file = name.partition("-")[0]
    is_same_file = file == converted.text_id.partition("-")[0]
    if is_same_file and converted.is_plain_text:  # a plain text is its file, so no reading can change it
        return None
    with contextlib.suppress(SwodesError, zlib.error):
        if file and (book := next((one for one in written if one.file.startswith(file)), None)):
            return EditedText(files.text(book), converted.text)
        return MovedText(b"".join(files.parts(name)), converted)
    return None


def _move(act: Action, moves: Mapping[Passage, Passage]) -> None:
    act.label, act.undoable = "Found the notes' passages again", False
    for note_id, note in act.all(Note).items():
        if note.passage and note.passage in moves:
            act.put(note_id, replace(note, passage=moves[note.passage]))
