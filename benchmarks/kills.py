"""Kill the table at random moments under load. No confirmed action may be lost, and the file must open.

Run it with `python -m benchmarks.kills 200`.
"""

import contextlib
import itertools
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import httpx

from benchmarks.table import seated_campaign, served
from swodes.table.campaign import Campaign
from swodes.table.records.seats import GM

_PLAYERS = 3


@dataclass
class Kills:
    kills: int = 0
    confirmed: int = 0
    lost: int = 0
    mid_write: int = 0  # kills that left a transaction for the next opening to roll back
    inconsistent: int = 0  # replays at which the events and the snapshot disagreed


def kill_under_load(kills, seed=1):
    """A file that will not open raises SwodesError."""
    rng, tally, confirmed, lost = random.Random(seed), Kills(), set(), set()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(_PLAYERS + 1) as threads:
        path = Path(folder) / "kills.swodes"
        gm, players = seated_campaign(path, _PLAYERS)
        for life in range(kills):
            with served(path) as table:
                senders = [(*player, "/roll") for player in players] + [(GM.id, gm, players[0][2], "/award")]
                answered = []
                loads = [
                    threads.submit(_load, table, *sender, f"{life}-{rank}", answered)
                    for rank, sender in enumerate(senders)
                ]
                while not answered and not any(load.done() for load in loads):
                    time.sleep(0.01)
                time.sleep(rng.uniform(0, 0.3))
                table.process.kill()
                table.process.wait()
                for load in loads:
                    load.result()
            confirmed.update(answered)
            tally.kills += 1
            tally.mid_write += _has_hot_journal(path)
            with contextlib.closing(Campaign(path)) as campaign:
                # Each life is checked as it ends, and all of them again at the last.
                last = life == kills - 1
                lost.update(
                    request
                    for request in (confirmed if last else answered)
                    if not campaign.store.events("request = ?", request)
                )
                if last or life % 20 == 0:
                    tally.inconsistent += campaign.replayed() != campaign.snapshot()
    tally.confirmed, tally.lost = len(confirmed), len(lost)
    return tally


def _load(table, seat, secret, member, action, prefix, answered):
    form = {"member": member, "skill": "dodge", "amount": 1, "currency": "skill"}
    options = {"base_url": table.url, "cookies": {table.cookie: secret}, "trust_env": False, "verify": False}
    with httpx.Client(timeout=60, **options) as client, contextlib.suppress(httpx.TransportError):
        for number in itertools.count():
            headers = {"Origin": table.url, "X-Request-Id": f"{prefix}-{number}"}
            client.post(action, data=form, headers=headers).raise_for_status()
            answered.append(f"{seat}:{prefix}-{number}")


def _has_hot_journal(path):
    journal = path.with_name(f"{path.name}-journal")
    return journal.exists() and any(journal.read_bytes()[:8])


if __name__ == "__main__":
    result = kill_under_load(int(sys.argv[1]) if sys.argv[1:] else 200)
    print(result)
    sys.exit(bool(result.lost or result.inconsistent))
