"""What the GM has typed and has not yet put into a book.

A draft is a setting that each save overwrites. It is on the disk at once, but it is no action, so it adds
nothing to the history and changes nothing at the table.
"""

import zlib

from swodes.table.books.records import DraftsChanged
from swodes.table.core.line_merge import merge_lines
from swodes.table.core.state import ONLY, Action
from swodes.table.core.storage.store import Store

_TEXT, _BASE = "draft ", "base of draft "  # each is followed by a book's id
_SAVES = "saves of drafts"
_MOST_SAVES = 200  # that are remembered, to know one that is sent again


def drafts_of(store: Store) -> dict[str, str]:
    """Returns each draft's text by its book's id, oldest first. A new adventure is no book yet."""
    names = sorted(name for name in store.settings if name.startswith(_TEXT))
    return {name.removeprefix(_TEXT): store.settings[name] for name in names}


def current_text(store: Store, book_id: str, in_book: str | None) -> str | None:
    """Returns a book's text with its draft, if it has either. Undo may have changed the book meanwhile."""
    draft = store.settings.get(_TEXT + book_id)
    if draft is None or in_book is None:
        return in_book if draft is None else draft
    return _merged(store.settings.get(_BASE + book_id, in_book), draft, in_book)


def save_typing(store: Store, book_id: str, in_book: str | None, save_id: str, base: str, text: str) -> str:
    """Makes the change from `base` to `text` in the draft, once, and returns the draft."""
    current = current_text(store, book_id, in_book)
    saves = store.settings.get(_SAVES, "").split()
    mark = f"{zlib.crc32(save_id.encode(errors='replace')):x}-{zlib.crc32(text.encode()):x}"
    if mark in saves and current is not None:
        return current
    merged = text if current is None else _merged(base, text, current)
    settings = {_SAVES: " ".join([*saves, mark][-_MOST_SAVES:]), _TEXT + book_id: merged}
    if in_book is None:  # the book is new, or Undo has taken it away for now
        settings[_BASE + book_id] = store.settings.get(_BASE + book_id, base)
    elif store.settings.get(_BASE + book_id) != in_book:
        settings[_BASE + book_id] = in_book
    store.update(settings)
    if merged == (in_book or ""):
        drop_draft(store, book_id)
    return merged


def settle_draft(store: Store, book_id: str, in_book: str, typed_since: str) -> None:
    """Notes that the draft is now the book's text. Anything that was typed meanwhile stays a draft."""
    if typed_since == in_book:
        drop_draft(store, book_id)
    else:
        store.update({_BASE + book_id: in_book, _TEXT + book_id: typed_since})


def drop_draft(store: Store, book_id: str) -> None:
    store.unset(_TEXT + book_id)
    store.unset(_BASE + book_id)


def ask_for_backup(act: Action) -> None:
    """Makes the next automatic backup take the drafts as they stand."""
    act.label, act.undoable = "Wrote in a draft", False
    act.put(ONLY, DraftsChanged(act.new_id()))


def _merged(base: str, mine: str, theirs: str) -> str:
    return mine if base == theirs else merge_lines(base, mine, theirs)
