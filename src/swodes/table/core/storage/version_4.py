"""The migration of a campaign from version 3 to version 4."""

import hashlib
import sqlite3
import zlib
from dataclasses import dataclass, field

from swodes.table.core.state import Change
from swodes.table.core.storage.marks import add_mark
from swodes.table.core.storage.rewriting import Plain, rewrite_campaign, stored_events


def to_version_4(db: sqlite3.Connection) -> None:
    """Names each book's file by its content, takes passwords out of the records, and adds the mark.

    A note on a passage gets a copy of the text that its offsets count in, which the cache held.
    """
    books = _Books()
    for _, changes in stored_events(db):
        for change in changes:
            for book in (change.before, change.after) if change.kind == "book" else ():
                if book:
                    books.learn(db, change.id, book)
            if change.kind == "book":
                books.removed[change.id] = None if change.after else change.before
            if change.kind == "note" and change.after and "passage" in change.after:
                books.noted.add(change.after["passage"]["book"])
    for book_id in books.noted & books.last_files.keys():
        books.keep_text(db, book_id)
    rewrite_campaign(db, lambda latest: books.rewrite)
    db.execute("DROP TABLE cache")
    add_mark(db)


@dataclass
class _Books:
    """What the events say of the campaign's books. A `file` is one's id in version 3."""

    digests: dict[str, str] = field(default_factory=dict)  # by file
    first_files: dict[str, str] = field(default_factory=dict)  # by book; OCR gives a book a second one
    last_files: dict[str, str] = field(default_factory=dict)
    removed: dict[str, Plain | None] = field(default_factory=dict)  # the last record of each that has gone
    noted: set[str] = field(default_factory=set)
    texts: dict[str, str] = field(default_factory=dict)  # the name of the text for each book's notes

    def learn(self, db: sqlite3.Connection, book_id: str, book: Plain) -> None:
        file = book["file"]
        self.first_files.setdefault(book_id, file)
        self.last_files[book_id] = file
        if file not in self.digests:
            self.digests[file] = _name_by_content(db, file)
        if book.get("password"):
            db.execute("REPLACE INTO settings VALUES (?, ?)", (f"password {book_id}", book["password"]))

    def keep_text(self, db: sqlite3.Connection, book_id: str) -> None:
        file = self.last_files[book_id]
        row = db.execute("SELECT data, crc FROM cache WHERE file = ?", (file,)).fetchone()
        if row and zlib.crc32(row[0]) == row[1]:
            name = self.texts[book_id] = f"{self.digests[file][:32]}-{file}"
            packed = row[0].partition(b"\n")[2]
            db.execute("REPLACE INTO parts VALUES (?, 0, ?, ?)", (name, packed, zlib.crc32(packed)))
            db.execute("REPLACE INTO files VALUES (?)", (name,))

    def rewrite(self, changes: list[Change]) -> list[Change]:
        return [
            Change(kind, key, self._record(kind, key, before), self._record(kind, key, after))
            for kind, key, before, after in changes
        ]

    def _record(self, kind: str, record_id: str, plain: Plain | None) -> Plain | None:
        if plain and kind == "book":
            return self._book(record_id, plain)
        if plain and kind == "book summary" and (removed := self.removed.get(record_id)):
            return {**plain, "removed": self._book(record_id, removed)}
        if plain and kind == "note" and (text := self.texts.get(plain.get("passage", {}).get("book"))):
            return {**plain, "passage": {**plain["passage"], "text": text}}
        return plain

    def _book(self, book_id: str, book: Plain) -> Plain:
        file, first = self.digests[book["file"]], self.digests[self.first_files[book_id]]
        kept = {name: value for name, value in book.items() if name != "password"}
        return {**kept, "file": file, **({"original": first} if first != file else {})}


def _name_by_content(db: sqlite3.Connection, file: str) -> str:
    """Renames a stored file to its SHA-256, and returns that. A file that is gone keeps its name."""
    digest, count, is_sound = hashlib.sha256(), 0, True
    for data, crc in db.execute("SELECT data, crc FROM parts WHERE file = ? ORDER BY number", (file,)):
        digest.update(data)
        count, is_sound = count + 1, is_sound and zlib.crc32(data) == crc
    if not (count and is_sound):
        return file
    name = digest.hexdigest()
    # A book that was removed and added again is stored twice, and one copy is enough.
    if db.execute("SELECT 1 FROM files WHERE id = ?", (name,)).fetchone():
        db.execute("DELETE FROM parts WHERE file = ?", (file,))
    else:
        db.execute("UPDATE parts SET file = ? WHERE file = ?", (name, file))
        db.execute("INSERT INTO files VALUES (?)", (name,))
    db.execute("DELETE FROM files WHERE id = ?", (file,))
    return name
