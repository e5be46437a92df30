"""Gives a book's items their ids. The shop's prices hang on an id, so it outlasts each new reading."""

import hashlib
import json
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from operator import attrgetter

from swodes.library.records import CatalogueItem
from swodes.text.vocabulary import fold

_NEIGHBOURS = 3  # earlier items on each side of a place that may overlap it


def with_ids(
    book_id: str, items: Sequence[CatalogueItem], earlier: Sequence[CatalogueItem]
) -> tuple[CatalogueItem, ...]:
    """Returns the items with ids. One that is among the `earlier` keeps its id, even under another name."""
    ids: dict[int, str] = {}
    for evidence, at_same_place in _EVIDENCE if earlier else ():
        taken = set(ids.values())
        waiting: defaultdict[Hashable, deque[CatalogueItem]] = defaultdict(deque)
        for old in sorted((old for old in earlier if old.id not in taken), key=attrgetter("start")):
            waiting[evidence(old)].append(old)
        for number, item in enumerate(items):
            alike = waiting[evidence(item)] if number not in ids else None
            if alike and (same := _overlapping(item, alike) if at_same_place else alike[0]):
                alike.remove(same)
                ids[number] = same.id
    used = {old.id for old in earlier}
    namesakes: dict[tuple[str, str], Iterator[str]] = {}
    for number, item in enumerate(items):
        if number not in ids:
            fresh = namesakes.setdefault((item.kind, item.name), _fresh_ids(book_id, item))
            ids[number] = next(item_id for item_id in fresh if item_id not in used)
    return tuple(replace(item, id=ids[number], book=book_id) for number, item in enumerate(items))


def _fresh_ids(book_id: str, item: CatalogueItem) -> Iterator[str]:
    """Yields ids for items of this kind and name. Players see them, so they name no book."""
    for number in count(1):
        yield hashlib.sha256(json.dumps([book_id, item.kind, item.name, number]).encode()).hexdigest()[:16]


def _overlapping(item: CatalogueItem, earlier: deque[CatalogueItem]) -> CatalogueItem | None:
    """Returns the earlier item, of those in the book's order, that shares most of this one's text."""

    def shared(old: CatalogueItem) -> int:
        return min(old.end, item.end) - max(old.start, item.start)

    at = bisect_left(earlier, item.start, key=attrgetter("start"))
    near = (earlier[index] for index in range(max(0, at - _NEIGHBOURS), min(len(earlier), at + _NEIGHBOURS)))
    best = max(near, key=shared)
    return best if shared(best) > 0 else None


def _letters(item: CatalogueItem) -> str:
    return "".join(filter(str.isalnum, fold(item.name)))


# What two readings of one item have in common, and whether their text must overlap too. The surest is first.
# The text of a PDF or a spreadsheet may move when it is read better, so a name counts for more than a place.
_EVIDENCE: tuple[tuple[Callable[[CatalogueItem], Hashable], bool], ...] = (
    (lambda item: (_letters(item), item.cost), True),
    (lambda item: (_letters(item), item.cost, item.kind, item.page), False),
    (_letters, True),
    (_letters, False),
    (lambda item: (item.name.partition(" ")[0], item.cost, item.kind, item.page), False),
    (lambda item: (item.cost, item.page), True),
    (lambda item: (item.kind, item.page), True),
)
