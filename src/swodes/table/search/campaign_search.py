"""A campaign's indexes. All work on them is done in one thread of their own, in the order asked."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple
from weakref import WeakKeyDictionary

from swodes.library.records import Book
from swodes.library.search.book_text import unpack_passages
from swodes.library.search.index import Index, SearchEntry
from swodes.library.search.words import excerpt
from swodes.table.core.campaign import Campaign
from swodes.table.core.member import Member
from swodes.table.core.seat import GM, Seat
from swodes.table.core.state import State
from swodes.table.search.entries import MEMBER_KINDS, Source, entries_of, visible_sources


class Hit(NamedTuple):
    """`title` and `text` are in pieces: every second one is a word that was found."""

    entry: SearchEntry
    title: list[str]
    text: list[str]
    book_title: str


class Results(NamedTuple):
    hits: list[Hit]
    more: bool
    unread: int  # books whose text cannot be searched yet


class Search:
    def __init__(self) -> None:
        self.stamps: dict[str, str] = {}  # of the books whose text has been given
        self._thread = ThreadPoolExecutor(1, "search")
        self._passages = Index()
        self._things: defaultdict[str, Index] = defaultdict(Index)  # each seat has its own
        self._followed: dict[str, Mapping[str, Source]] = {}

    def close(self) -> None:
        """Drop the work that is still waiting."""
        self._thread.shutdown(wait=False, cancel_futures=True)

    def put_book(self, book_id: str, stamp: str, packed: bytes) -> None:
        """Index a book's passages in the background."""
        self.stamps[book_id] = stamp
        self._thread.submit(
            self._passages.put, book_id, stamp, unpack_passages(book_id, packed) if packed else ()
        )

    def keep_books(self, book_ids: Collection[str]) -> None:
        for book_id in self.stamps.keys() - book_ids:
            del self.stamps[book_id]
            self._thread.submit(self._passages.remove, book_id)

    async def find(self, state: State, seat: Seat, query: str, most: int) -> Results:
        books = state.all(Book) if seat.gm else {}
        sources = state.derived(_gm_sources) if seat.gm else visible_sources(state, seat)
        members = state.all(Member) if seat.gm else {}

        def hit(entry: SearchEntry) -> Hit:
            title = entry.title or (members[entry.id].name if entry.id in members else "")
            book = books.get(entry.book)
            return Hit(entry, excerpt(query, title), excerpt(query, entry.text), book.title if book else "")

        def search() -> Results:
            if self._followed.get(seat.id) is not sources:
                self._things[seat.id].follow(sources, entries_of)
                self._followed[seat.id] = sources
            things = self._things[seat.id].find(query, most + 1)
            passages = (
                [one for one in self._passages.find(query, most + 1) if one.book in books] if books else []
            )
            more = len(things) > most or len(passages) > most
            hits = sorted(map(hit, [*things[:most], *passages[:most]]), key=_rank)
            return Results(hits, more, unread)

        unread = len(books.keys() - self.stamps)
        return await asyncio.get_running_loop().run_in_executor(self._thread, search)


def _rank(hit: Hit) -> tuple[bool, bool]:
    """First whatever is named by the words. Of the rest, sheets come last, as they mention so much."""
    is_named = len(hit.title) > 1
    return not is_named, not is_named and hit.entry.kind in MEMBER_KINDS


def _gm_sources(state: State) -> dict[str, Source]:
    return visible_sources(state, GM)


_SEARCHES: WeakKeyDictionary[Campaign, Search] = WeakKeyDictionary()


def search_of(campaign: Campaign) -> Search:
    if campaign not in _SEARCHES:
        _SEARCHES[campaign] = Search()
    return _SEARCHES[campaign]


async def find(campaign: Campaign, seat: Seat, query: str, most: int) -> Results:
    """The best matches among all that the seat may see: at most `most` things, and as many passages."""
    return await search_of(campaign).find(campaign.state, seat, query, most)
