"""How a roll fares while strangers and one player flood a table that is online. All of it is on loopback.

Run it with `python -m benchmarks.flood`.
"""

import collections
import contextlib
import http.client
import multiprocessing
import re
import statistics
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

import httpx

from benchmarks.table import seated_campaign, served

_MOST_REQUESTS = 200_000


@dataclass
class Flood:
    statuses: collections.Counter = field(default_factory=collections.Counter)
    refused: threading.Event = field(default_factory=threading.Event)  # set at the first refusal


@contextlib.contextmanager
def flooding(port, host, cookies, connections):
    """Each connection asks for pages as fast as they come, with one of the cookies, until this ends."""
    flood, stop = Flood(), threading.Event()

    def ask(cookie):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            for _ in range(_MOST_REQUESTS // connections):
                if stop.is_set():
                    return
                try:
                    connection.request(
                        "GET", "/" if cookie else "/join", headers={"Host": host, "Cookie": cookie}
                    )
                    (answer := connection.getresponse()).read()
                except (OSError, http.client.HTTPException):
                    connection.close()
                    continue
                flood.statuses[answer.status] += 1
                if answer.status == 429:
                    flood.refused.set()

    threads = [threading.Thread(target=ask, args=(cookies[n % len(cookies)],)) for n in range(connections)]
    for thread in threads:
        thread.start()
    try:
        yield flood
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def rolls_in_a_flood(rolls=100, connections=100):
    """The median and the worst milliseconds until a player's roll is confirmed, and the flood's answers."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "flood.swodes"
        _, ((_, secret, member), (_, rude, _)) = seated_campaign(path, 2)
        with served(path, "--public-url", "https://table.example") as table:
            port = int(re.search(r":(\d+)\.$", table.process.stdout.readline())[1])
            with (
                multiprocessing.get_context("spawn").Pool(1) as player,  # apart from the flood's threads
                flooding(port, "table.example", ["", f"{table.cookie}={rude}"], connections) as flood,
            ):
                times = player.apply(_timed_rolls, (port, f"{table.cookie}={secret}", member, rolls))
    return statistics.median(times), max(times), dict(flood.statuses)


def _timed_rolls(port, cookie, member, rolls):
    headers, times = {"Host": "table.example", "Origin": "https://table.example", "Cookie": cookie}, []
    with httpx.Client(
        base_url=f"http://127.0.0.1:{port}", headers=headers, trust_env=False, timeout=60
    ) as player:
        for _ in range(rolls):
            start = time.perf_counter()
            player.post("/roll", data={"member": member, "skill": "dodge"}).raise_for_status()
            times.append(1000 * (time.perf_counter() - start))
            time.sleep(0.05)
    return times


if __name__ == "__main__":
    print(
        "A roll in a flood: median {:.0f} ms, worst {:.0f} ms. The flood got {}".format(*rolls_in_a_flood())
    )
