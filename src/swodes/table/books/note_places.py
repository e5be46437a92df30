"""Keeps notes and bookmarks on their passages when a book comes to be read differently, as after OCR.

A passage names the text that its offsets count in, and a copy of that text is stored with the books.
"""

import asyncio
import contextlib
import zlib
from collections.abc import Mapping
from dataclasses import replace

from swodes.library.converted_book import ConvertedBook
from swodes.library.moved_text import MovedText
from swodes.rules.errors import SwodesError
from swodes.table.books.book_files import BookFiles
from swodes.table.core.campaign import Campaign
from swodes.table.core.seat import GM
from swodes.table.core.state import Action, State
from swodes.table.core.storage.stored_files import in_parts
from swodes.table.journal.evenings import find_place, keep_place
from swodes.table.journal.records import Note, Passage


async def keep_text(files: BookFiles, converted: ConvertedBook) -> None:
    """Stores the book's text, if it is not stored yet, so that a note can be made on it."""
    await files.put_once(converted.text_id, in_parts(converted.search_text))


def outdated_passages(state: State, book_id: str, text_id: str) -> dict[str, Passage]:
    """Returns the passages of the book's notes that were made on another text, by their notes' ids."""
    passages = {note_id: note.passage for note_id, note in state.all(Note).items() if note.passage}
    return {key: one for key, one in passages.items() if one.book == book_id and one.text != text_id}


async def move_notes(campaign: Campaign, files: BookFiles, book_id: str, converted: ConvertedBook) -> None:
    """Gives each of the book's notes its place in this reading."""
    outdated = outdated_passages(campaign.state, book_id, converted.text_id)
    if outdated:
        await keep_text(files, converted)
        moves = await asyncio.to_thread(_moves, files, set(outdated.values()), converted)
        campaign.do(GM, None, _move, moves)


def move_reading_place(campaign: Campaign, book_id: str, before: ConvertedBook, after: ConvertedBook) -> None:
    """Keeps the place where the GM stopped reading, if it is in this book."""
    if (place := find_place(campaign)) and place.book == book_id:
        start, end = MovedText(before.search_text, after).span(place.start, place.end)
        keep_place(campaign, replace(place, start=start, end=end))


def _moves(files: BookFiles, passages: set[Passage], converted: ConvertedBook) -> dict[Passage, Passage]:
    texts = {name: _moved_text(files, name, converted) for name in {passage.text for passage in passages}}
    moves = {}
    for old in passages:
        text = texts[old.text]
        start, end = text.span(old.start, old.end) if text else (old.start, old.end)
        moves[old] = replace(old, start=start, end=end, text=converted.text_id)
    return moves


def _moved_text(files: BookFiles, name: str, converted: ConvertedBook) -> MovedText | None:
    """Returns the way from an earlier text to this one, or None if its offsets must stay as they are."""
    is_same_file = name.partition("-")[0] == converted.text_id.partition("-")[0]
    if is_same_file and converted.digest:  # a plain text is its file, so no reading can change it
        return None
    with contextlib.suppress(SwodesError, zlib.error):
        return MovedText(b"".join(files.parts(name)), converted)
    return None


def _move(act: Action, moves: Mapping[Passage, Passage]) -> None:
    act.label, act.undoable = "Found the notes' passages again", False
    for note_id, note in act.all(Note).items():
        if note.passage and note.passage in moves:
            act.put(note_id, replace(note, passage=moves[note.passage]))
