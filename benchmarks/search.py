"""How fast search answers as a query is typed, over loopback, in a campaign of 30 books.

Run it alone with `python -m benchmarks.search [BOOKS]`.
"""

import contextlib
import itertools
import random
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import httpx

from benchmarks.table import Served, seated_campaign, served

_SYLLABLES = "ka ro the in an vek sul mor é twi'l da os ren tor bla st er un ith ga"
_COMMON = "the of and to a in is that it with for on as they"
_SCENES = 300  # in a book, which makes about 400 KB


@dataclass(frozen=True)
class Searching:
    median: float  # seconds for a query
    p95: float
    queries: int
    first: float  # seconds from the table's start until it first answers with every book
    megabytes: float  # the table's memory at its peak


def make_words(rng):
    """A vocabulary whose words are as unevenly common as a language's."""
    words = [
        *_COMMON.split(),
        *("".join(rng.choices(_SYLLABLES.split(), k=rng.randint(2, 4))) for _ in range(20_000)),
    ]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    return lambda count: " ".join(rng.choices(words, cum_weights=weights, k=count))


def make_book(rng, words):
    """Markdown with a heading for every three paragraphs, 50 stat blocks and 100 weapons."""
    parts = []
    for scene in range(_SCENES):
        parts += [f"## {words(3).title()}", *(f"{words(70).capitalize()}." for _ in range(3))]
        if scene % 6 == 0:
            parts.append(
                f"**{words(2).title()}.** All stats are 2D except: blaster {rng.randint(3, 7)}D. Move: 10."
            )
    rows = (
        f"| {words(2).title()} blaster | {rng.randint(2, 6)}D | {rng.randint(1, 90)}0 |" for _ in range(100)
    )
    return "\n\n".join([*parts, "\n".join(["| Weapon | Damage | Cost |", "|---|---|---|", *rows])])


@contextlib.contextmanager
def gm_client(table: Served, secret):
    options = {"headers": {"Origin": table.url}, "trust_env": False, "verify": False, "timeout": 600}
    with httpx.Client(base_url=table.url, cookies={table.cookie: secret}, **options) as client:
        yield client


def peak_megabytes(table: Served):
    return int(Path(f"/proc/{table.process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1000


def measure(books=30, phrases=40):
    """Every beginning of each phrase is one query, as when it is typed. The table is restarted first."""
    rng = random.Random(1)
    words = make_words(rng)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "bench.swodes"
        secret, _ = seated_campaign(path, 0)
        with served(path) as table, gm_client(table, secret) as client:
            for number in range(books):
                client.post(f"/books?name={number}.md", content=make_book(rng, words)).raise_for_status()
            while (page := client.get("/books").text).count("<article") <= books or "Reading it" in page:
                if "Dismiss" in page:
                    raise RuntimeError("A book could not be added")
                time.sleep(0.5)
        start, times = time.perf_counter(), []
        with served(path) as table, gm_client(table, secret) as client:
            while "cannot be searched yet" in client.get("/search?q=the&part=short").text:
                time.sleep(0.05)
            first = time.perf_counter() - start
            for phrase in (words(rng.randint(1, 3)) for _ in range(phrases)):
                for length in range(1, len(phrase) + 1):
                    start = time.perf_counter()
                    client.get("/search", params={"q": phrase[:length], "part": "short"}).raise_for_status()
                    times.append(time.perf_counter() - start)
            times.sort()
            median, p95 = (times[int(share * (len(times) - 1))] for share in (0.5, 0.95))
            return Searching(median, p95, len(times), first, peak_megabytes(table))


if __name__ == "__main__":
    print(measure(*map(int, sys.argv[1:])))
