"""Keeps a book's corrections the same in the library and in every campaign that uses it.

A campaign has its own copy of them, so that Undo works and a backup is whole. Each correction has a time,
and of two for one code, the later holds. So an old backup, or a library that is made anew, takes none back.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from swodes.library.records import Book
from swodes.library.store import Correction, Corrections, Library, LibraryEntry, standing
from swodes.table.books.commands import TOOK_CORRECTIONS
from swodes.table.books.records import BookSummary
from swodes.table.core.campaign import Campaign
from swodes.table.core.storage.schema import PASSWORD
from swodes.table.core.storage.serialisation import from_plain, to_plain
from swodes.table.core.storage.store import UNDID

_NONE = Correction("", 0)


@dataclass(frozen=True)
class Shared:
    """A campaign's corrections of a book, as they were when last compared with the library's."""

    own: Corrections = field(default_factory=dict)
    taken: Mapping[str, str] = field(default_factory=dict)  # the last fix of each code that came from outside

    @property
    def fixes(self) -> dict[str, str]:
        return standing(self.own)


def with_changes(last: Shared, fixes: Mapping[str, str], now: int, *, is_undo: bool) -> Shared:
    """Returns the corrections with those that the campaign has changed since.

    Undo takes back only the campaign's own corrections, and not one that another campaign has made since.
    """
    own = dict(last.own)
    for key in {*fixes, *own}:
        was, fix = own.get(key, _NONE), fixes.get(key, "")
        if fix != was.fix and not (is_undo and last.taken.get(key) == was.fix):
            own[key] = Correction(fix, max(now, was.time + 1))
    return replace(last, own=own)


def merged(shared: Shared, library: Corrections) -> tuple[Shared, Corrections]:
    """Returns the campaign's and the library's corrections, each with the other's later ones.

    Those of older campaigns have no time, so where two of them differ, each keeps its own.
    """
    later = {
        key: one for key, one in library.items() if key not in shared.own or one.time > shared.own[key].time
    }
    given = {
        key: one for key, one in shared.own.items() if key not in library or one.time > library[key].time
    }
    taken = {key: one.fix for key, one in later.items() if one.fix != shared.own.get(key, _NONE).fix}
    return Shared({**shared.own, **later}, {**shared.taken, **taken}), {**library, **given}


def share(campaign: Campaign, library: Library, book_id: str, book: Book) -> Shared:
    """Gives the library what the campaign knows of a book, and returns the corrections that it should have.

    Call `remember` once the campaign has them.
    """
    shared, store = _as_they_stand(campaign, book_id, book), campaign.store
    summary, is_news = campaign.state.get(BookSummary, book_id), False

    def add(entry: LibraryEntry) -> LibraryEntry:
        nonlocal shared, is_news
        shared, corrections = merged(shared, entry.corrections)
        is_news = corrections != entry.corrections or not entry.campaigns
        return LibraryEntry(
            book=entry.book,
            corrections=corrections,
            digests=tuple(dict.fromkeys((*entry.digests, *(summary.digests if summary else ())))),
            password=store.settings.get(PASSWORD + book_id) or entry.password,
            campaigns={**entry.campaigns, store.settings["id"]: campaign.name},
        )

    library.change(book, add)
    if is_news:
        library.tell(book.key)
    return shared


def remember(campaign: Campaign, book_id: str, shared: Shared) -> None:
    if shared != _remembered(campaign, book_id):
        campaign.store.set(f"shared {book_id}", json.dumps(to_plain(shared)))


def share_title(library: Library, book: Book) -> None:
    """Lists a book in the library under its new title. Campaigns that have it already keep their own."""
    library.change(book, lambda entry: replace(entry, book=entry.book.titled_as(book)))


def stop_using(campaign: Campaign, library: Library, book: Book) -> None:
    """Tells the library that the campaign no longer has this book."""

    def leave(entry: LibraryEntry) -> LibraryEntry:
        others = {key: name for key, name in entry.campaigns.items() if key != campaign.store.settings["id"]}
        return replace(entry, campaigns=others)

    library.change(book, leave)


def corrections_as_last_shared(campaign: Campaign, book_id: str, book: Book) -> Corrections:
    """Returns a book's corrections with their times. They have none until they have first been shared."""
    last = _remembered(campaign, book_id)
    return last.own if last else {key: Correction(fix, 0) for key, fix in book.fixes.items()}


def _as_they_stand(campaign: Campaign, book_id: str, book: Book) -> Shared:
    """Returns the campaign's corrections, and remembers the time of any that are new."""
    last = _remembered(campaign, book_id) or Shared(corrections_as_last_shared(campaign, book_id, book))
    if last.fixes != book.fixes:
        event, _ = campaign.store.changes_of(Book.KIND, book_id)[0]
        if not event.label.startswith(TOOK_CORRECTIONS):
            last = with_changes(last, book.fixes, event.stamp, is_undo=event.label.startswith(UNDID))
    remember(campaign, book_id, last)
    return last


def _remembered(campaign: Campaign, book_id: str) -> Shared | None:
    stored = campaign.store.settings.get(f"shared {book_id}")
    return from_plain(Shared, json.loads(stored)) if stored else None
