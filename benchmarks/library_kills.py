"""The kills that fall on the app's library: while it is in use, and while an old campaign moves into it.

`benchmarks.kills` calls these, and they add what they find to its tally.
"""

import contextlib
import hashlib
import os
import random
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import httpx

from swodes import convert_text
from swodes.library.records import Book
from swodes.library.store import Library
from swodes.table.features import open_campaign
from tests.app.running import running_app
from tests.table.sample_campaign import restore_dump

_OLD_CAMPAIGN = Path(__file__).parents[1] / "tests" / "table" / "places" / "campaign-v2.sql"
_TRAPS_BOOK = "A trap does 3D damage.\n" * 400
_MOST_DROPPED = 3


@contextlib.contextmanager
def _app_folder():
    with tempfile.TemporaryDirectory() as name, patch.dict(os.environ, SWODES_CACHE=f"{name}/cache"):
        (folder := Path(name, "app")).mkdir()
        yield folder


def kill_app_in_use(rng, tally):
    """Two campaigns correct one book while the first is given more. Both must then have all of it."""
    with _app_folder() as folder:
        corrected, dropped = [], []
        codes = [finding.id for finding in convert_text(_TRAPS_BOOK).findings]
        with running_app(folder) as app, ThreadPoolExecutor(3) as threads:
            first, second = (app.open("/new", name=name) for name in ("First", "Second"))
            app.post("/books?name=traps.txt", origin=first, content=_TRAPS_BOOK).raise_for_status()
            books = [_settled(app, first)]
            app.post("/library/use?all=1", origin=second).raise_for_status()
            books.append(_settled(app, second))
            loads = [
                threads.submit(_correct, app, first, books[0], codes[::2], corrected),
                threads.submit(_correct, app, second, books[1], codes[1::2], corrected),
                threads.submit(_drop, app, first, random.Random(rng.random()), dropped),
            ]
            while not corrected and not loads[0].done():
                time.sleep(0.01)
            time.sleep(rng.uniform(0, 1))
            app.process.kill()
            for load in loads:
                load.result()
        first, second = _reopened(folder, tally, "First", "Second", "First")
        for books in (first, second):
            tally.lost += len(set(corrected) - books["traps.txt"].fixes.keys())
        tally.inconsistent += first["traps.txt"] != second["traps.txt"]
        tally.lost += len(set(dropped) - {book.file for book in first.values()})
        tally.confirmed += len(corrected) + len(dropped)


def _correct(app, table, book, codes, corrected):
    with contextlib.suppress(httpx.TransportError):
        for at in codes:
            app.post(f"/books/{book}/fix", origin=table, at=at, fix="4D").raise_for_status()
            corrected.append(at)


def _drop(app, table, rng, dropped):
    with contextlib.suppress(httpx.TransportError):
        for number in range(_MOST_DROPPED):
            time.sleep(rng.uniform(0, 0.8))
            data = f"Book {number}. A fall does 2D damage.\n\n".encode() * 500
            app.post(f"/books?name={number}.txt", origin=table, content=data).raise_for_status()
            dropped.append(hashlib.sha256(data).hexdigest())


def kill_moving_in(rng, tally):
    """A released campaign is opened in the app for the first time. It must keep every book and correction."""
    with _app_folder() as folder:
        path, twin = (restore_dump(_OLD_CAMPAIGN, place / "Old.swodes") for place in (folder, folder.parent))
        with contextlib.closing(open_campaign(twin)) as unharmed:
            expected = {book.name: book for book in unharmed.state.all(Book).values()}
        with running_app(folder) as app, ThreadPoolExecutor(1) as threads:
            written = path.stat().st_mtime_ns
            threads.submit(app.open, "/open", name="Old")
            # Half fall on the migration of the file, and half on the library's copying.
            has_begun = rng.choice((lambda: path.stat().st_mtime_ns != written, (folder / "Library").exists))
            while not has_begun():
                time.sleep(0.001)
            time.sleep(rng.uniform(0, 0.05))
            app.process.kill()
        tally.mid_move += any(folder.glob("Library/Books/*")) and _is_part_moved(folder, expected)
        (books,) = _reopened(folder, tally, "Old")
        library = Library.beside(folder)
        for name, book in expected.items():
            for kept in (books.get(name), library.entry(book.key).corrected):
                # Reading it again finds its title, which the released campaign did not have.
                tally.lost += not kept or replace(kept, found_title="") != book


def _is_part_moved(folder, books):
    return not all(Library.beside(folder).file(book.file) for book in books.values())


def _reopened(folder, tally, *names):
    """Opens each campaign in turn, and returns the books of each by name. Their files must be sound."""
    with running_app(folder) as app:
        for name in names:
            _settled(app, app.open("/open", name=name))
        app.post("/quit").raise_for_status()
        app.process.wait()
    library, held = Library.beside(folder), []
    tally.copies_left += len(list(library.path.glob(".*.tmp")))
    for name in dict.fromkeys(names):
        with contextlib.closing(open_campaign(folder / f"{name}.swodes")) as campaign:
            held.append({book.name: book for book in campaign.state.all(Book).values()})
            tally.inconsistent += campaign.replayed() != campaign.snapshot()
            for file in (book.file for book in held[-1].values()):
                stored = library.file(file)
                tally.lost += not stored or hashlib.sha256(stored.read_bytes()).hexdigest() != file
                tally.copies_left += file in campaign.store.files
    return held


def _settled(app, table):
    """Waits until no book is being read, opening each, and returns the id of the newest."""
    while "Converting <b>" in (page := app.client.get(f"{table}/books").text):
        time.sleep(0.05)
    books = re.findall(r'id="book-(\w+)"', page)
    for book in books:
        while 'id="opening"' in (shown := app.client.get(f"{table}/books/{book}").text):
            if "notice bad" in shown:
                raise RuntimeError("A book could not be opened")
    return books[0]
