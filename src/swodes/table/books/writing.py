"""Writing a book at the table: its draft, a preview of that, and putting the draft into the book."""

import asyncio
import contextlib
import hashlib
import random
import re
import time
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from swodes.library import jobs
from swodes.library.converted_book import ConvertedBook
from swodes.library.edited_text import EditedText
from swodes.library.records import Book
from swodes.library.titles import stem_of
from swodes.library.worker import Worker
from swodes.printing.text_book import MOST_BOOK
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.rules.limits import MB
from swodes.table.books import drafts
from swodes.table.books.edits import Edit, edit_book, placed_fixes
from swodes.table.books.history import untouched_members
from swodes.table.books.open_book import OpenBook
from swodes.table.books.shelf import Shelf
from swodes.table.core.seat import GM
from swodes.table.core.state import Action, State
from swodes.table.core.storage.stored_files import in_parts

_BOOK_ID = re.compile(r"[0-9a-f]{14}")
_TITLE = re.compile(r"\s*#{1,6}[ \t]+([^\n]{1,100})")
_UNTITLED = "Untitled adventure"
_BACKUP_GAP = 10 * 60  # seconds of typing, after which a backup is asked for


class Preview(NamedTuple):
    """A book and its campaign as they would be with the draft put in."""

    state: State
    book: Book
    converted: ConvertedBook


class Writing:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._campaign, self._store = shelf, shelf.campaign, shelf.campaign.store
        self._worker, self._turn = Worker(), asyncio.Lock()
        self._last: tuple[object, Edit] | None = None  # the latest edit that was read, after what it is of
        self._typing_began: float | None = None  # since a backup was last asked for

    def close(self) -> None:
        if self._typing_began is not None and drafts.drafts_of(self._store):
            self._ask_for_backup()
        self._worker.close()

    def draft_names(self) -> dict[str, str]:
        """Returns the title that each draft's heading gives it, by its book's id."""
        return {book_id: stem_of(_name_of(text)) for book_id, text in drafts.drafts_of(self._store).items()}

    def has_draft(self, book_id: str) -> bool:
        return book_id in drafts.drafts_of(self._store)

    async def is_unmarked(self, book_id: str) -> bool:
        """Returns whether the book is a text with no markup, whose headings are known by their look."""
        return (await self._reading(book_id)).structure.guessed

    async def text(self, book_id: str) -> str | None:
        """Returns the text to go on writing from, or None if there is neither a book nor a draft."""
        return drafts.current_text(self._store, book_id, await self._text_in_book(book_id))

    async def save(self, book_id: str, save_id: str, base: str, text: str) -> str:
        """Keeps what one window has typed since `base`, and returns the text with every window's typing."""
        if len(text) > MOST_BOOK:
            raise SwodesError(f"That is past the limit of {MOST_BOOK // MB} MB. Split the adventure in two.")
        in_book, had_draft = await self._text_in_book(book_id), self.has_draft(book_id)
        merged = drafts.save_typing(self._store, book_id, in_book, save_id, _tidied(base), _tidied(text))
        if had_draft != self.has_draft(book_id):
            self._shelf.notify()
        if self._typing_began is None:
            self._typing_began = time.monotonic()
        elif time.monotonic() - self._typing_began > _BACKUP_GAP:
            self._ask_for_backup()
        return merged

    async def preview(self, book_id: str) -> Preview | None:
        """Returns what `finish` would make of the draft, and changes nothing. A blank text has no preview."""
        async with self._turn:
            text = await self.text(book_id)
            if not (text and text.strip()):
                return None
            if not self.has_draft(book_id):
                converted = await self._reading(book_id)
                return Preview(self._campaign.state, self._shelf.source(book_id).book, converted)
            edit = await self._read(book_id, text)
        state, ids = self._campaign.state, (f"unsaved-{number}" for number in count())
        trial = Action(state, GM, random.Random(), ids.__next__)
        edit_book(trial, book_id, edit)
        return Preview(state.with_changes(trial.changes()), edit.book, edit.after)

    async def finish(self, book_id: str, request: str | None) -> None:
        """Puts the draft into the book, as one action. A blank draft is dropped, and the book stays."""
        async with self._turn:
            in_book = await self._text_in_book(book_id)
            text = drafts.current_text(self._store, book_id, in_book)
            if text and text.strip() and text != in_book:
                await self._put_in(book_id, text, in_book, request)
            elif self.has_draft(book_id):
                drafts.drop_draft(self._store, book_id)
                self._shelf.notify()

    def _ask_for_backup(self) -> None:
        with contextlib.suppress(SwodesError):  # the draft itself is saved, and the next save tries again
            self._campaign.do(GM, None, drafts.ask_for_backup)
            self._typing_began = None

    async def _put_in(self, book_id: str, text: str, in_book: str | None, request: str | None) -> None:
        campaign, old = self._campaign, self._campaign.state.get(Book, book_id)
        edit = await self._read(book_id, text)
        if campaign.state.get(Book, book_id) != old:
            raise OutOfDate("The book was changed meanwhile. Your draft is kept, so try again.")
        # It goes in the campaign's own file, where no other campaign can change it and backups find it.
        self._store.files.write(edit.book.file, in_parts(text.encode()))
        typed_since = drafts.current_text(self._store, book_id, in_book)
        campaign.do(GM, request, edit_book, book_id, edit, untouched_members(campaign, book_id))
        if campaign.state.get(Book, book_id) == edit.book:  # a retried request changes nothing
            drafts.settle_draft(self._store, book_id, text, text if typed_since is None else typed_since)
            self._shelf.adopt(edit.book, edit.after, OpenBook())
            await asyncio.to_thread(self._shelf.source(book_id).keep, edit.after)

    async def _read(self, book_id: str, text: str) -> Edit:
        state = self._campaign.state
        old = state.get(Book, book_id)
        before = await self._reading(book_id)
        if not self._last or self._last[0] != (book_id, old, text):
            edited = await asyncio.to_thread(EditedText, before.text, text)
            # A name that came from the heading goes on following it.
            name = _name_of(text) if not old or old.name == _name_of(before.text) else old.name
            book = Book(name, hashlib.sha256(text.encode()).hexdigest(), is_written=True)
            fixes = placed_fixes(state, book_id, before, edited)
            found, idle, after = await self._worker.run(jobs.read_written, book, text, fixes)
            book = replace(book, fixes=found, found_title=after.title, own_title=old.own_title if old else "")
            self._last = (book_id, old, text), Edit(book, before, after, edited, idle)
        return self._last[1]

    async def _reading(self, book_id: str) -> ConvertedBook:
        """Returns the book as it stands, which is empty if the campaign does not have it."""
        if not _BOOK_ID.fullmatch(book_id):
            raise SwodesError("There is no such book.")
        if not self._campaign.state.get(Book, book_id):
            return ConvertedBook()
        async with self._shelf.opened(book_id) as (_, source, converted):
            if not converted.is_plain_text:
                raise SwodesError(
                    f"{source.book.title} is no plain text or Markdown, so it cannot be edited."
                )
            return converted

    async def _text_in_book(self, book_id: str) -> str | None:
        converted = await self._reading(book_id)
        return _tidied(converted.text) if converted.is_plain_text else None


def _tidied(text: str) -> str:
    """Returns a text as a browser's text box holds it."""
    text = text.encode(errors="replace").decode().lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")


def _name_of(text: str) -> str:
    """Returns the name of a file with this text, from the heading that it opens with."""
    heading = _TITLE.match(text)
    words = re.sub(r"[*#]", "", heading[1]).split() if heading else []
    return f"{' '.join(words) or _UNTITLED}.md"
