"""Keeps a book's corrections the same in the library and in every campaign that uses it.

A campaign has its own copy of them, so that Undo works and a backup is whole. It also remembers what both
copies were when they were last compared, which tells on which side each correction has changed since.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from swodes.library.records import Book
from swodes.library.store import Library, LibraryEntry
from swodes.table.books.records import BookSummary
from swodes.table.core.campaign import Campaign
from swodes.table.core.storage.schema import PASSWORD
from swodes.table.core.storage.serialisation import from_plain, to_plain

Fixes = Mapping[str, str]


@dataclass(frozen=True)
class BothCopies:
    """A book's corrections in a campaign and in the library. There, one that was taken back is empty."""

    own: Fixes = field(default_factory=dict)
    library: Fixes = field(default_factory=dict)


def merged(last: BothCopies, now: BothCopies) -> BothCopies:
    """Returns both copies, each with the other's changes. Where both changed one code, each keeps its own."""
    own, library = dict(now.own), dict(now.library)
    for key in sorted({*now.own, *last.own, *now.library}):
        fix = now.own.get(key, "")
        is_changed_here = fix != last.own.get(key, "")
        if key not in now.library:  # a new library, or one that has lost its entry, has taken nothing back
            library |= {key: fix} if fix else {}
        elif now.library[key] == last.library.get(key):
            library |= {key: fix} if is_changed_here else {}
        elif not is_changed_here:
            own[key] = now.library[key]
    return BothCopies({key: fix for key, fix in own.items() if fix}, library)


def share(campaign: Campaign, library: Library, book_id: str, book: Book) -> BothCopies:
    """Gives the library what the campaign knows of a book, and returns the corrections that both should have.

    Call `remember` once the campaign has them too.
    """
    last, store = _last_compared(campaign, book_id, book), campaign.store
    summary, agreed = campaign.state.get(BookSummary, book_id), last

    def add(entry: LibraryEntry) -> LibraryEntry:
        nonlocal agreed
        agreed = merged(last, BothCopies(book.fixes, entry.book.fixes))
        return LibraryEntry(
            book=replace(entry.book, fixes=agreed.library),
            digests=tuple(dict.fromkeys((*entry.digests, *(summary.digests if summary else ())))),
            password=store.settings.get(PASSWORD + book_id) or entry.password,
            campaigns={**entry.campaigns, store.settings["id"]: campaign.name},
        )

    earlier = library.change(book, add)
    if not earlier or earlier.book.fixes != agreed.library:
        library.tell(book.key)
    return agreed


def remember(campaign: Campaign, book_id: str, book: Book, agreed: BothCopies) -> None:
    if agreed != _last_compared(campaign, book_id, book):
        campaign.store.set(_setting(book_id, book), json.dumps(to_plain(agreed)))


def stop_using(campaign: Campaign, library: Library, book: Book) -> None:
    """Tells the library that the campaign no longer has this book."""

    def leave(entry: LibraryEntry) -> LibraryEntry:
        others = {key: name for key, name in entry.campaigns.items() if key != campaign.store.settings["id"]}
        return replace(entry, campaigns=others)

    library.change(book, leave)


def _last_compared(campaign: Campaign, book_id: str, book: Book) -> BothCopies:
    return from_plain(BothCopies, json.loads(campaign.store.settings.get(_setting(book_id, book), "{}")))


def _setting(book_id: str, book: Book) -> str:
    return f"shared {book_id} {book.key}"
