"""Kill the table at random moments. Nothing confirmed may be lost, and no copy of a book may be left.

Players roll all the while, and the GM in turn awards points, takes backups, shows pictures and adds books.
Other kills fall on the migration of a version 1 file, and on the app with its library.
Run it with `python -m benchmarks.kills 200`.
"""

import collections
import contextlib
import io
import itertools
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import httpx
from PIL import Image

from benchmarks.library_kills import kill_app_in_use, kill_moving_in
from benchmarks.table import seated_campaign, served
from swodes.library.records import Book
from swodes.table.books.arrivals import stored_arrivals
from swodes.table.core.seat import GM
from swodes.table.core.storage.stored_files import in_parts
from swodes.table.features import open_campaign
from swodes.table.journal.records import Handout
from tests.table.sample_campaign import restore_sample

_PLAYERS = 3
_WORK = ("award", "backup", "picture", "book", "migration", "library", "moving in")
_KILLS_A_CAMPAIGN = 50  # pictures and books make it grow
_BOOK = b"".join(b"Corridor %d of the wreck. A fall here does 3D damage.\n\n" % n for n in range(2000))
_BOOK_MARK = b"of the wreck. A fall"
_MIGRATE = """
import pathlib, sys, time
from swodes.table.core.storage import store
migrate = store.migrate
def slowed(db):
    db.set_trace_callback(lambda _: time.sleep(0.0002))
    print(flush=True)
    migrate(db)
store.migrate = slowed
store.Store(pathlib.Path(sys.argv[1]))
sys.stdin.read()
"""


@dataclass
class Kills:
    kills: int = 0
    confirmed: int = 0
    lost: int = 0
    inconsistent: int = 0  # replays at which the events and the snapshot disagreed
    copies_left: int = 0  # files that still held a book once the campaign had been opened again
    mid_write: int = 0  # kills that left a transaction for the next opening to roll back
    mid_backup: int = 0
    mid_migration: int = 0
    mid_move: int = 0  # kills that left some of a campaign's books in the library, and some not
    during: collections.Counter = field(default_factory=collections.Counter)


def kill_under_load(kills, seed=1):
    """A file that will not open raises SwodesError."""
    rng, tally = random.Random(seed), Kills()
    for first in range(0, kills, _KILLS_A_CAMPAIGN):
        with tempfile.TemporaryDirectory() as folder:
            _kill_one_campaign(Path(folder), min(_KILLS_A_CAMPAIGN, kills - first), rng, tally)
    return tally


def _kill_one_campaign(folder, kills, rng, tally):
    path, confirmed, lost = folder / "kills.swodes", set(), set()
    (folder / "temporary").mkdir()
    gm, players = seated_campaign(path, _PLAYERS)
    with contextlib.closing(
        open_campaign(path)
    ) as campaign:  # so that a backup takes a while, and holds a book
        campaign.store.files.write(file := campaign.new_id(), in_parts(_BOOK * 100))
        campaign.do(GM, None, lambda act: act.add(Handout("Ballast", "", file)))
    for life, work in zip(range(kills), itertools.cycle(_WORK)):
        tally.kills += 1
        tally.during[work] += 1
        if work == "migration":
            _kill_migration(rng, tally)
            continue
        if work in ("library", "moving in"):
            (kill_app_in_use if work == "library" else kill_moving_in)(rng, tally)
            continue
        confirmed |= _kill_table(path, gm, players, work, life, rng)
        tally.mid_write += _has_hot_journal(path)
        tally.mid_backup += any(folder.glob(".*.tmp"))
        with contextlib.closing(open_campaign(path)) as campaign:
            kept = _books_kept(campaign)
            lost.update(one for one in confirmed - kept if not campaign.store.events("request = ?", one))
            for record_id, handout in campaign.state.all(Handout).items():
                lost.update([] if campaign.store.files.read(handout.picture) else [record_id])
            tally.inconsistent += campaign.replayed() != campaign.snapshot()
        tally.copies_left += _copies_left(folder, path)
    tally.confirmed += len(confirmed)
    tally.lost += len(lost)


def _kill_table(path, gm, players, work, life, rng):
    """Gives the requests that were confirmed."""
    rolled, worked = [], []
    temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(path.with_name("temporary")))
    with served(path, **temporary) as table, ThreadPoolExecutor(_PLAYERS + 1) as threads:
        loads = [threads.submit(_load, table, *player, "roll", life, rolled) for player in players]
        loads.append(threads.submit(_load, table, GM.id, gm, players[0][2], work, life, worked))
        while not (rolled and worked) and not any(load.done() for load in loads):
            time.sleep(0.01)
        time.sleep(rng.uniform(0, 1.5 if work == "book" else 0.3))
        table.process.kill()
        table.process.wait()
        for load in loads:
            load.result()
    return {*rolled, *(worked if work != "backup" else ())}  # a backup changes nothing


def _books_kept(campaign):
    """Returns the requests whose books the campaign holds whole, whether or not they have been read yet."""
    arriving = (arrival.book for arrival in stored_arrivals(campaign.store).values())
    books = {book.name.removesuffix(".txt"): book for book in (*campaign.state.all(Book).values(), *arriving)}
    read = campaign.store.files.read
    return {f"{GM.id}:{name}" for name, book in books.items() if read(book.file) == _BOOK + name.encode()}


def _load(table, seat, secret, member, work, life, answered):
    form, rng = {"member": member, "skill": "dodge", "amount": 1, "currency": "skill"}, random.Random(life)
    options = {"base_url": table.url, "cookies": {table.cookie: secret}, "trust_env": False, "verify": False}
    with httpx.Client(timeout=60, **options) as client, contextlib.suppress(httpx.TransportError):
        for number in range(1 if work == "book" else sys.maxsize):
            request = f"{life}-{number}"
            client.headers.update({"Origin": table.url, "X-Request-Id": request})
            if work == "backup":
                answer = client.get("/campaign/backup")
            elif work == "picture":
                answer = client.post("/handouts/upload?seat=everyone&title=Map", content=_picture(rng))
            elif work == "book":
                answer = client.post(f"/books?name={request}.txt", content=_BOOK + request.encode())
            else:
                answer = client.post(f"/{work}", data=form)
            answer.raise_for_status()
            answered.append(f"{seat}:{request}")


def _picture(rng):
    Image.frombytes("RGB", (300, 300), rng.randbytes(270_000)).save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def _kill_migration(rng, tally):
    with tempfile.TemporaryDirectory() as folder:
        path, twin = (restore_sample(1, Path(folder) / name) for name in ("old.swodes", "twin.swodes"))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", _MIGRATE, path], **pipes) as process:
            process.stdout.readline()
            time.sleep(rng.uniform(0, 0.1))
            process.kill()
        look = Path(shutil.copytree(folder, Path(folder) / "look")) / path.name
        with contextlib.closing(sqlite3.connect(look)) as db:
            tally.mid_migration += db.execute("PRAGMA user_version").fetchone() == (1,)
        with contextlib.closing(open_campaign(twin)) as unharmed:
            events = unharmed.store.events()
        with contextlib.closing(open_campaign(path)) as campaign:
            tally.inconsistent += campaign.replayed() != campaign.snapshot()
            kept = campaign.store.events()
        tally.lost += sum(event not in kept for event in events)


def _copies_left(folder, campaign):
    """Workers tidy up when they find the table gone, so they are given a moment."""
    for _ in range(100):
        with contextlib.suppress(FileNotFoundError):
            files = [
                path for path in folder.rglob("*") if path.is_file() and not _may_hold_books(path, campaign)
            ]
            if not (copies := [path for path in files if _BOOK_MARK in path.read_bytes()]):
                return 0
        time.sleep(0.05)
    for path in copies:
        path.unlink()
    return len(copies)


def _may_hold_books(path, campaign):
    """Returns whether it is the campaign, a part of its finished backups, or among the readings."""
    kept_for_backups = campaign.parent / "Backups" / "Books"
    return path.suffix == campaign.suffix or bool(
        {campaign.with_name("cache"), kept_for_backups} & {*path.parents}
    )


def _has_hot_journal(path):
    journal = path.with_name(f"{path.name}-journal")
    return journal.exists() and any(journal.read_bytes()[:8])


if __name__ == "__main__":
    result = kill_under_load(int(sys.argv[1]) if sys.argv[1:] else 200)
    print(result)
    sys.exit(bool(result.lost or result.inconsistent or result.copies_left))
