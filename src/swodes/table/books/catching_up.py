"""Looks over a campaign's books in the background: at the start, and whenever one of them changes."""

import asyncio
import contextlib

from swodes.library import readings
from swodes.library.records import Book, damaged, missing
from swodes.library.store import Library
from swodes.rules.errors import SwodesError
from swodes.table.books import sharing
from swodes.table.books.note_places import follow_edit, outdated_passages
from swodes.table.books.open_book import Work, is_summary_of
from swodes.table.books.records import BookSummary
from swodes.table.books.shelf import Shelf
from swodes.table.core.seat import GM
from swodes.table.core.state import Change
from swodes.table.core.storage.serialisation import from_plain
from swodes.table.core.storage.store import Event
from swodes.table.journal.records import Note


class CatchingUp:
    """Gives search each book's text, and opens the books of which anything is out of date."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._campaign, self._library = shelf, shelf.campaign, shelf.library
        # The ids of the books to look at, and of those that must then be opened. The last is taken first.
        self._unseen: dict[str, None] = {}
        self._to_open: dict[str, None] = {}
        self._is_running = False

    def start(self) -> None:
        self._campaign.watchers.append(self._campaign_changed)
        if self._library:
            self._library.watchers.append(self.book_changed)
        if held := sorted(self._campaign.state.all(Book)):
            self.look_over(*held)
            self._shelf.start_work(self._check_files(*held), Work("The books"))
            self._shelf.start_work(asyncio.to_thread(readings.trim), Work("The readings", is_shown=False))

    def close(self) -> None:
        with contextlib.suppress(ValueError):
            self._campaign.watchers.remove(self._campaign_changed)
            if self._library:
                self._library.watchers.remove(self.book_changed)

    def is_waiting(self, book_id: str) -> bool:
        return book_id in self._unseen or book_id in self._to_open

    def book_changed(self, key: str) -> None:
        """Looks at the campaign's book that has this key, since its file or its corrections have changed."""
        held = self._campaign.state.all(Book)
        self.look_over(*(book_id for book_id, book in held.items() if book.key == key))
        self._shelf.notify()

    def notice_missing(self) -> None:
        """Notices the books whose files have been taken away while the table runs."""
        for book_id, book in self._campaign.state.all(Book).items():
            if not self._shelf.is_lost(book_id) and book.file not in self._shelf.files:
                self._shelf.note_failure(book_id, missing(book))

    def look_over(self, *book_ids: str) -> None:
        shelf = self._shelf
        for book_id in book_ids:
            was_lost, self._unseen[book_id] = shelf.is_lost(book_id), None
            shelf.failures.pop(book_id, None)
            if (book := self._campaign.state.get(Book, book_id)) and book.file not in shelf.files:
                shelf.failures[book_id] = missing(book)
            elif was_lost:
                shelf.start_work(self._check_files(book_id), Work("The book"))
        if self._unseen and not self._is_running:
            self._is_running = True
            shelf.start_work(self._catch_up(), Work("The books"))

    def _campaign_changed(self, event: Event) -> None:
        for change in event.changes:
            if change.kind == Book.KIND and self._library:
                with contextlib.suppress(SwodesError):  # looking the book over says what is wrong
                    self._tell_library(self._library, change)
            if change.kind == Book.KIND and change.before and change.after:
                before, after = from_plain(Book, change.before), from_plain(Book, change.after)
                follow_edit(self._campaign, self._shelf.files, change.id, before, after)
            if change.kind in (Book.KIND, BookSummary.KIND):
                self.look_over(change.id)
            elif change.kind == Note.KIND and "passage" in (change.after or {}):
                self.look_over(change.after["passage"]["book"])

    def _tell_library(self, library: Library, change: Change) -> None:
        """Shares a correction before it is confirmed, so that closing the table cannot keep it back."""
        book = self._campaign.state.get(Book, change.id)
        if book and not book.is_written:
            self._shelf.corrections_to_take(change.id, book)
            if not change.before or from_plain(Book, change.before).title != book.title:
                sharing.share_title(library, book)
        elif change.before and not (before := from_plain(Book, change.before)).is_written:
            sharing.stop_using(self._campaign, library, before)

    async def _catch_up(self) -> None:
        search = self._shelf.search
        try:
            while self._unseen or self._to_open:
                search.keep_books(self._campaign.state.all(Book))
                book_id = next(reversed(self._unseen or self._to_open))
                try:
                    await (self._look_at(book_id) if self._unseen else self._open(book_id))
                except SwodesError as error:
                    del self._to_open[book_id]
                    self._shelf.note_failure(book_id, error)
        finally:
            self._is_running = False
        if search.stamps:
            await search.find(self._campaign.state, GM, "", 0)  # so that the first search is quick

    async def _look_at(self, book_id: str) -> None:
        """Indexes a book from what is kept on disk, and leaves it to be opened if that is not enough."""
        del self._unseen[book_id]
        self._to_open = {book_id: None, **self._to_open}
        shelf, state = self._shelf, self._campaign.state
        source = shelf.source(book_id)
        kept = await asyncio.to_thread(source.kept_search_text)
        if not kept or state.get(Book, book_id) != source.book:
            return
        text_id, search_text = kept
        shelf.index(book_id, source.book, text_id, search_text)
        if (
            is_summary_of(state.get(BookSummary, book_id), source.book)
            and not outdated_passages(state, book_id, text_id)
            and not shelf.corrections_to_take(book_id, source.book)
        ):
            del self._to_open[book_id]

    async def _open(self, book_id: str) -> None:
        shelf = self._shelf
        was_running = shelf.reader(shelf.source(book_id).book).worker.is_running
        async with shelf.opened(book_id) as (reader, _, _):
            if not (was_running or reader.work):
                reader.worker.stop()
        del self._to_open[book_id]
        shelf.notify()

    async def _check_files(self, *book_ids: str) -> None:
        """Notices a damaged book before the evening that it is needed."""
        files = self._shelf.files
        for book_id in book_ids:
            book = self._campaign.state.get(Book, book_id)
            if book and book.file in files and not await asyncio.to_thread(files.is_sound, book.file):
                self._shelf.note_failure(book_id, damaged(book))
