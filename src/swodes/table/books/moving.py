"""Moves a campaign's books into the library, and packs them into a copy that must open alone.

Both take long, so call them from a thread.
"""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from swodes.library.records import Book
from swodes.library.store import Library, LibraryEntry
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB
from swodes.table.books.arrivals import stored_arrivals
from swodes.table.books.book_files import has_digest, parts_of
from swodes.table.books.records import BookSummary
from swodes.table.books.sharing import Shared, corrections_as_last_shared, merged
from swodes.table.core.campaign import Campaign
from swodes.table.core.storage.backed_up_books import is_book
from swodes.table.core.storage.serialisation import from_plain
from swodes.table.core.storage.store import Store
from swodes.table.journal.records import Note

_IN_LIBRARY = "library"  # a setting: the campaign's books are in the library beside it


def library_beside(campaign: Campaign) -> Library | None:
    """Returns the app's library, if this is one of the app's campaigns and is still in its folder."""
    path = campaign.store.path
    library = Library.beside(path.parent) if path and _IN_LIBRARY in campaign.store.settings else None
    return library if library and library.path.is_dir() else None


def move_into_library(campaign: Campaign, library: Library) -> None:
    """Gives the library the campaign's books. A file leaves the campaign only once the library has it safe.

    On a full disk, what is left stays in the campaign, where it still works, until the next opening.
    """
    store = campaign.store
    with contextlib.suppress(SwodesError):
        if _IN_LIBRARY not in store.settings:
            store.set(_IN_LIBRARY, "beside")
        books = _books_ever_held(campaign) if any(map(is_book, store.files.sizes)) else []
        for book_id, book in books:
            if book.file in store.files and not book.is_written:
                _list_in_library(campaign, library, book_id, book)
        contents = {file for _, book in books for file in book.files} | set(_arriving_files(store))
        for file in contents - {book.file for _, book in books if book.is_written}:
            _move(store, library, file, is_named_by_content=True)
        for file in set(_texts_of_notes(store.records)):
            _move(store, library, file, is_named_by_content=False)
    with contextlib.suppress(SwodesError):
        if store.free_size() > min(MB, store.size() // 10):
            store.shrink()


def pack_books_into(copy: Path, library: Library) -> None:
    """Adds to a copy of a campaign all that it needs of the library."""
    with contextlib.closing(Store(copy)) as store:
        books = [from_plain(Book, plain) for plain in store.records.get(Book.KIND, {}).values()]
        files = [file for book in books for file in book.files]
        for file in dict.fromkeys([*files, *_arriving_files(store), *_texts_of_notes(store.records)]):
            if file not in store.files and (path := library.file(file)):
                store.files.write(file, parts_of(path))
        store.unset(_IN_LIBRARY)


def _books_ever_held(campaign: Campaign) -> list[tuple[str, Book]]:
    """Returns the last record that each book had for each of its files, since Undo may bring any back."""
    last: dict[tuple[str, str], Book] = {}
    for event in reversed(campaign.store.events("instr(body, ?)", f'["{Book.KIND}",')):
        for change in event.changes:
            if change.kind == Book.KIND:
                book = from_plain(Book, change.after or change.before)
                last[change.id, book.file] = book
    return [(book_id, book) for (book_id, _), book in last.items()]


def _list_in_library(campaign: Campaign, library: Library, book_id: str, book: Book) -> None:
    summary = campaign.state.get(BookSummary, book_id)
    own = Shared(corrections_as_last_shared(campaign, book_id, book))

    def add(entry: LibraryEntry) -> LibraryEntry:
        return replace(
            entry,
            corrections=merged(own, entry.corrections)[1],
            digests=tuple(dict.fromkeys((*entry.digests, *(summary.digests if summary else ())))),
        )

    library.change(book, add)


def _move(store: Store, library: Library, file: str, *, is_named_by_content: bool) -> None:
    if file not in store.files:
        return
    there = library.file(file)
    if not (there and (not is_named_by_content or has_digest(parts_of(there), file))):
        if is_named_by_content and not has_digest(store.files.parts(file), file):
            return  # it is damaged, and its card says so
        library.write_file(file, store.files.parts(file))
    store.files.drop([file])


def _arriving_files(store: Store) -> Iterator[str]:
    return (file for arrival in stored_arrivals(store).values() for file in arrival.book.files)


def _texts_of_notes(records: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    notes = (from_plain(Note, plain) for plain in records.get(Note.KIND, {}).values())
    return (note.passage.text for note in notes if note.passage and note.passage.text)
