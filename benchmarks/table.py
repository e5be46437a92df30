"""How fast the table is, on loopback: a roll reaching its listeners, and opening a long campaign.

Run it alone with `python -m benchmarks.table`.
"""

import asyncio
import contextlib
import io
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import httpx

from swodes.table.core.seat import GM
from swodes.table.demo import stock_demo
from swodes.table.features import open_campaign
from swodes.table.rolls import commands as rolling
from swodes.table.seats import commands as seats

_UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}
_OPEN = """
import json, sys, time, tracemalloc
from pathlib import Path
from swodes.table.features import open_campaign
from swodes.table.core.seat import GM
from swodes.table.rolls.view import log_of
from swodes.table.view import view_of

def opened():
    campaign = open_campaign(Path(sys.argv[1]))
    view_of(campaign.state, GM), log_of(campaign, GM), campaign.last_action()
    in_sqlite = campaign.store.memory.size()
    campaign.close()
    return in_sqlite

start = time.perf_counter()
opened()
seconds = time.perf_counter() - start
tracemalloc.start()
in_sqlite = opened()
print(json.dumps([seconds, in_sqlite + tracemalloc.get_traced_memory()[1]]))
"""


@dataclass(frozen=True)
class Latency:
    """Milliseconds from sending a roll until the last of the listeners has it."""

    median: float
    p95: float
    worst: float
    rolls: int


@dataclass(frozen=True)
class Opening:
    """`memory` is the peak of Python's allocations and SQLite's copy of the campaign, in bytes."""

    events: int
    seconds: float
    memory: int
    file_size: int


@dataclass(frozen=True)
class Served:
    process: subprocess.Popen
    url: str
    cookie: str


def seated_campaign(path, players):
    """The demo with so many players. Gives the GM's secret, and each one's seat, secret and character."""
    with contextlib.closing(open_campaign(path)) as campaign:
        stock_demo(campaign)
        party = [key for key, member in campaign.state.party.items() if member.character]
        seated = []
        for number in range(players):
            secret, member = seats.new_secret(), party[number % len(party)]
            seat = campaign.do(GM, None, seats.request_seat, f"Player {number}", secret)
            campaign.do(GM, None, seats.admit, seat, [member])
            seated.append((seat, secret, member))
        return campaign.store.settings["secret"], seated


@contextlib.contextmanager
def served(path, *flags, **environment):
    """`swodes play` in a process of its own. It keeps its readings beside the campaign."""
    environment = {"SWODES_CACHE": str(path.with_name("cache")), **environment}
    command = [sys.executable, "-m", "swodes", "play", str(path), "--port", "0", "--no-browser", *flags]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            link = next(
                (found for line in process.stdout if (found := re.search(r"(http\S+)/gm/\S+", line))), None
            )
            if not link:
                raise RuntimeError(f"swodes could not open {path}")
            cookie = next(iter(httpx.get(link[0], trust_env=False, verify=False, timeout=60).cookies))
            yield Served(process, link[1], cookie)
        finally:
            process.terminate()


def large_pdf(pages=400):
    """With a stat block on each page, and half a megabyte of art on one page in twenty."""
    from PIL import Image
    from reportlab.lib.utils import ImageReader
    from reportlab.pdfgen.canvas import Canvas

    made, rng = io.BytesIO(), random.Random(1)
    canvas = Canvas(made)
    for page in range(pages):
        text = canvas.beginText(50, 790)
        text.textLine(f"Deckhand {page}. All stats are 2D except: blaster 4D+1, dodge 3D+2. Move: 10.")
        for line in range(48):
            code = f"A fall here does {rng.randint(2, 7)}D damage." if line % 8 == 0 else "Nothing moves."
            text.textLine(f"Corridor {page}-{line} runs on past lockers, pipes and frost. {code}")
        canvas.drawText(text)
        if page % 20 == 0:
            art = Image.frombytes("RGB", (400, 400), rng.randbytes(480_000))
            canvas.drawImage(ImageReader(art), 50, 30, 40, 40)
        canvas.showPage()
    canvas.save()
    return made.getvalue()


def roll_latency(listeners=20, rolls=200, *, pdf=None):
    """With `pdf` (bytes), the rolls are those made from its upload until it is on the shelf."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "bench.swodes"
        gm, players = seated_campaign(path, listeners)
        with served(path) as table:
            times = sorted(asyncio.run(_timed_rolls(table, gm, players, rolls, pdf)))
    return Latency(*(1000 * times[int(share * (len(times) - 1))] for share in (0.5, 0.95, 1)), len(times))


async def _timed_rolls(table, gm, players, rolls, pdf):
    async def connect(secret):
        """A WebSocket read as plain bytes, so that twenty clients in one process cost next to nothing."""
        host = table.url.removeprefix("http://")
        reader, writer = await asyncio.open_connection(*host.split(":"), limit=2**22)
        headers = {"Host": host, "Origin": table.url, "Cookie": f"{table.cookie}={secret}"} | _UPGRADE
        lines = ["GET /socket HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        writer.write("\r\n".join(lines).encode())
        await reader.readuntil(b'"change"')
        return reader, writer

    async def convert(client):
        (await client.post("/books?name=large.pdf", content=pdf)).raise_for_status()
        while "<span>large.pdf" not in (page := (await client.get("/books")).text):
            if "Dismiss" in page:
                raise RuntimeError("The PDF could not be converted")
            await asyncio.sleep(0.25)  # as often as the GM's page shows progress

    streams, times = [await connect(secret) for _, secret, _ in players], []
    options = {"base_url": table.url, "headers": {"Origin": table.url}, "trust_env": False, "timeout": 120}
    async with httpx.AsyncClient(cookies={table.cookie: gm}, **options) as client:
        converting = asyncio.create_task(convert(client)) if pdf else None
        while not converting.done() if converting else len(times) < rolls:
            mark, start = 1000 + len(times), time.perf_counter()
            form = {"member": players[len(times) % len(players)][2], "skill": "blaster", "modifier": mark}
            heard = (reader.readuntil(f"<b>+{mark}</b>".encode()) for reader, _ in streams)
            await asyncio.wait_for(asyncio.gather(client.post("/roll", data=form), *heard), 60)
            times.append(time.perf_counter() - start)
            await asyncio.sleep(0.02)
        if converting:
            await converting
    for _, writer in streams:
        writer.close()
    return times


def opening(events=100_000):
    """Open a campaign of so many rolls in a new process, as far as its first page's data. Best of three."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "long.swodes"
        with contextlib.closing(open_campaign(path, rng=random.Random(1))) as campaign:
            stock_demo(campaign)
            party = list(campaign.state.party)
            with campaign.store.transaction():  # one flush to the disk, where play has one an event
                for number in range(events):
                    campaign.do(GM, f"request-{number}", rolling.roll_skill, party[number % 4], "blaster")
        runs = [json.loads(subprocess.check_output([sys.executable, "-c", _OPEN, path])) for _ in range(3)]
        return Opening(events, *min(runs), path.stat().st_size)


def scaling(events=10_000):
    """At a size, and at ten times it."""
    return opening(events), opening(10 * events)


if __name__ == "__main__":
    print("A roll to 20 listeners:", roll_latency())
    print("While a PDF converts:  ", roll_latency(pdf=large_pdf()))
    print(*scaling(), sep="\n")
