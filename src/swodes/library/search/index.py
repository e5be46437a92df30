"""A full-text index in memory, on SQLite's FTS5. It holds nothing that cannot be rebuilt."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Any, NamedTuple, TypeVar

from swodes.library.search.words import indexed_text, query_words

T = TypeVar("T")

_SCHEMA = """CREATE VIRTUAL TABLE entries USING fts5(
    title, body, content='', prefix='1 2 3', tokenize='unicode61 remove_diacritics 2'
)"""
# A letter or two match nearly everything, so only the first matches are ranked.
_QUERY = """SELECT rowid FROM (
    SELECT rowid, bm25(entries, 10, 1) AS score FROM entries WHERE entries MATCH ? LIMIT 1500
) ORDER BY score LIMIT ?"""


class SearchEntry(NamedTuple):
    """One thing that can be found. `title` and `text` are searched, and `place` says where it is."""

    kind: str
    id: str  # of its record; a passage's is its book's
    title: str
    text: str = ""
    place: str = ""
    book: str = ""
    start: int = 0
    end: int = 0


class Index:
    """Use it from one thread at a time."""

    def __init__(self) -> None:
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute(_SCHEMA)
        self._entries: dict[int, SearchEntry] = {}
        self._sources: dict[str, tuple[Any, list[int]]] = {}  # by key, each with its entries' rows
        self._rows = count(1)

    def put(self, key: str, source: object, entries: Iterable[SearchEntry]) -> None:
        """Replace the entries under the key. `source` is whatever they were made from."""
        self.remove(key)
        numbered = {next(self._rows): entry for entry in entries}
        self._write(None, numbered)
        self._entries |= numbered
        self._sources[key] = (source, list(numbered))

    def remove(self, key: str) -> None:
        if key in self._sources:
            self._write("delete", {row: self._entries.pop(row) for row in self._sources.pop(key)[1]})

    def follow(self, sources: Mapping[str, T], entries_of: Callable[[T], Iterable[SearchEntry]]) -> None:
        """Hold these sources and no others. Only those that have changed are indexed again."""
        for key in self._sources.keys() - sources:
            self.remove(key)
        for key, source in sources.items():
            if key not in self._sources or self._sources[key][0] != source:
                self.put(key, source, entries_of(source))

    def find(self, query: str, most: int) -> list[SearchEntry]:
        """The entries with every word: first by their titles, then those with the words in order."""
        words = query_words(query)
        if not words:
            return []
        phrase = '"{}"*'.format(" ".join(words))
        each = " AND ".join(
            '("{}"* OR "{}"*)'.format(word, word.replace("'", "")) if "'" in word else f'"{word}"*'
            for word in words
        )
        self._db.commit()
        found: dict[int, SearchEntry] = {}
        for match in dict.fromkeys((f"title : ({each})", phrase, each)):
            if len(found) < most:
                found |= {row: self._entries[row] for (row,) in self._db.execute(_QUERY, (match, most))}
        return list(found.values())[:most]

    def _write(self, command: str | None, entries: Mapping[int, SearchEntry]) -> None:
        """FTS5 keeps no copy of the text here, so deleting an entry takes the same words again."""
        rows = (
            (command, row, indexed_text(one.title), indexed_text(one.text)) for row, one in entries.items()
        )
        self._db.executemany("INSERT INTO entries (entries, rowid, title, body) VALUES (?, ?, ?, ?)", rows)
