"""Files on their way into the campaign. Each is stored at once, so it outlasts a closed table."""

import json
from dataclasses import dataclass, field

from swodes.library.records import Book
from swodes.table.books.open_book import OpenBook, Work
from swodes.table.core.storage.serialisation import from_plain, to_plain
from swodes.table.core.storage.store import Store

_SETTING = "arriving "


@dataclass(frozen=True)
class Arrival:
    """What the campaign keeps of a dropped file until it has been read, or the GM has seen why it was not."""

    book: Book
    ocr: bool = False
    replaces: str = ""  # the id of the book whose pages OCR is to read
    notice: str = ""  # why it was not added; its file is then gone
    is_refused: bool = False  # the notice tells of a fault


@dataclass(kw_only=True)
class Upload(Work):
    """An arrival while the table runs. `book` is the one to read, which may turn out to be known already."""

    arrival: Arrival
    book: Book
    ocr: bool
    is_waiting: bool = False  # for its turn to be read
    has_had_ocr: bool = False
    preview: OpenBook | None = None  # holds a PDF's first pages, while the rest is read
    readers: list[OpenBook] = field(default_factory=list)

    @classmethod
    def of(cls, arrival: Arrival) -> "Upload":
        return cls(arrival.book.name, arrival=arrival, book=arrival.book, ocr=arrival.ocr)

    def new_reader(self) -> OpenBook:
        """Returns a new worker, which is stopped with the upload."""
        self.readers.append(reader := OpenBook())
        return reader

    def stop_readers(self) -> None:
        self.preview = None
        while self.readers:
            self.readers.pop().worker.close()


def stored_arrivals(store: Store) -> dict[str, Arrival]:
    """Returns the arrivals, oldest first, each by the id that it will have as a book."""
    return {
        name.removeprefix(_SETTING): from_plain(Arrival, json.loads(value))
        for name, value in sorted(store.settings.items())
        if name.startswith(_SETTING)
    }


def store_arrival(store: Store, key: str, arrival: Arrival) -> None:
    store.set(_SETTING + key, json.dumps(to_plain(arrival)))


def forget_arrival(store: Store, key: str) -> None:
    store.unset(_SETTING + key)
