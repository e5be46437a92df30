"""The app with a full library: going back to a large scan, and starting a second campaign, over loopback.

Run it alone with `python -m benchmarks.library [BOOKS [PAGES]]`.
"""

import io
import os
import random
import re
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pikepdf
import pypdfium2
from PIL import Image, ImageChops

from benchmarks import pdf, search
from tests.app.running import running_app

_READING_TIME = 2  # seconds that the GM looks at a page before turning it
_TURNS = 8


@dataclass(frozen=True)
class Figures:
    """Times are in seconds, and a page counts as shown once its buttons and its picture have been fetched."""

    library_megabytes: float
    scan_megabytes: float
    opening: float  # the campaign with every book, in an app that has just started
    start: float  # and then the scan, at the page where it was left
    turn_back: float  # the median, to pages that were never shown
    jump: float  # the median, to such pages far away
    second_campaign: float  # from ticking every book until all are there
    searchable: float  # until the first search of them all has been answered too
    backup_megabytes: float  # of that campaign's automatic backup


def make_scan(pages):
    """Returns a scan with a layer of invisible text, at about a megabyte a page."""
    printed, rng = pdf.make_book(pages), random.Random(1)
    book, target = pikepdf.open(io.BytesIO(printed)), io.BytesIO()
    for page, shown in zip(book.pages, pypdfium2.PdfDocument(printed), strict=True):
        ink = shown.render(scale=200 / 72, grayscale=True).to_pil().convert("L")
        grain = Image.frombytes("L", ink.size, rng.randbytes(ink.width * ink.height)).point(lambda v: v // 16)
        ImageChops.subtract(ink, grain).save(jpeg := io.BytesIO(), "JPEG", quality=83)
        picture = book.make_stream(
            jpeg.getvalue(),
            Subtype=pikepdf.Name.Image,
            Width=ink.width,
            Height=ink.height,
            ColorSpace=pikepdf.Name.DeviceGray,
            BitsPerComponent=8,
            Filter=pikepdf.Name.DCTDecode,
        )
        page.Resources.XObject = pikepdf.Dictionary(Scan=picture)
        text = b"".join(re.findall(rb"BT.*?ET\s", page.Contents.read_bytes(), re.DOTALL))
        page.Contents = book.make_stream(b"q 612 0 0 792 0 0 cm /Scan Do Q 3 Tr " + text)
    book.save(target)
    return target.getvalue()


def other_books(count):
    """Yields Markdown books of 400 KB and PDFs of 20 pages, named. Each has about 50 stat blocks."""
    rng = random.Random(1)
    words = search.make_words(rng)
    for number in range(count):
        if number % 2:
            yield f"{number}.pdf", pdf.make_book(20, seed=number + 1)
        else:
            yield f"{number}.md", search.make_book(rng, words).encode()


def measure(books=60, pages=150):
    with tempfile.TemporaryDirectory() as name, patch.dict(os.environ, SWODES_CACHE=f"{name}/cache"):
        folder, scan, left_at = Path(name, "app"), make_scan(pages), pages * 2 // 3
        with running_app(folder) as app:
            table = app.open("/new", name="First")
            for title, data in (*other_books(books - 1), ("scan.pdf", scan)):
                app.post(f"/books?name={title}", origin=table, content=data).raise_for_status()
            listed = _wait_for_books(app, table, books, 1)
            address = re.findall(r'id="book-(\w+)"', listed.partition("<span>scan.pdf")[0])[-1]
            _show(app, table, address, left_at)
            _quit(app)
        with running_app(folder) as app:
            time.sleep(_READING_TIME)
            began = time.perf_counter()
            table = app.open("/open", name="First")
            opening = time.perf_counter() - began
            _show(app, table, address, left_at)
            start = time.perf_counter() - began - opening
            turns = [_read_then_show(app, table, address, left_at - turn) for turn in range(1, _TURNS + 1)]
            jumps = [
                _read_then_show(app, table, address, page) for page in range(1, left_at // 2, 4)[:_TURNS]
            ]
            second_campaign, searchable = _start_second_campaign(app, books)
            _quit(app)
        backups = [path for path in (folder / "Backups").rglob("*.swodes") if "Second" in str(path)]
        return Figures(
            library_megabytes=sum(path.stat().st_size for path in folder.glob("Library/Files/*")) / 1e6,
            scan_megabytes=len(scan) / 1e6,
            opening=opening,
            start=start,
            turn_back=statistics.median(turns),
            jump=statistics.median(jumps),
            second_campaign=second_campaign,
            searchable=searchable,
            backup_megabytes=max(path.stat().st_size for path in backups) / 1e6,
        )


def _start_second_campaign(app, books):
    table = app.open("/new", name="Second")
    began = time.perf_counter()
    app.post("/library/use?all=1", origin=table).raise_for_status()
    _wait_for_books(app, table, books, 0.25)
    ready = time.perf_counter() - began
    while "cannot be searched yet" in app.client.get(f"{table}/search?q=hatch").text:
        time.sleep(0.1)
    return ready, time.perf_counter() - began


def _wait_for_books(app, table, count, pause):
    while (page := app.client.get(f"{table}/books").text).count("in its cast") < count:
        if "Dismiss" in page:
            raise RuntimeError("A book could not be added")
        time.sleep(pause)
    return page


def _read_then_show(app, table, book, page):
    time.sleep(_READING_TIME)
    began = time.perf_counter()
    _show(app, table, book, page)
    return time.perf_counter() - began


def _show(app, table, book, page):
    while 'class="leaf"' not in app.client.get(f"{table}/books/{book}?page={page}").raise_for_status().text:
        time.sleep(0.05)
    app.client.get(f"{table}/books/{book}/picture?page={page}").raise_for_status()


def _quit(app):
    app.post("/quit").raise_for_status()
    app.process.wait()


if __name__ == "__main__":
    print(measure(*map(int, sys.argv[1:])))
