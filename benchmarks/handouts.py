"""Showing handouts to a player, once and ten times as many: `python -m benchmarks.handouts`."""

import io
import re
import tempfile
import time
from pathlib import Path

from PIL import Image

from benchmarks.search import gm_client, peak_megabytes
from benchmarks.table import seated_campaign, served

HANDOUTS = 30


def measure(count):
    """The seconds to show that many pictures and for the player to fetch them, and the table's megabytes."""
    Image.effect_noise((1000, 700), 40).save(picture := io.BytesIO(), "JPEG")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "bench.swodes"
        secret, ((seat, own, _),) = seated_campaign(path, 1)
        with served(path) as table, gm_client(table, secret) as gm, gm_client(table, own) as player:

            def show(title):
                options = {"params": {"title": title, "seat": seat}, "content": picture.getvalue()}
                gm.post("/handouts/upload", **options).raise_for_status()

            show("The first starts the worker")
            start = time.perf_counter()
            for number in range(count):
                show(f"Map {number}")
            shown = set(re.findall(r"/handouts/\w+/picture", player.get("/journal").text))
            assert len(shown) == count + 1
            for address in shown:
                player.get(address).raise_for_status()
            return time.perf_counter() - start, peak_megabytes(table)


def growth():
    return measure(HANDOUTS), measure(10 * HANDOUTS)


if __name__ == "__main__":
    for seconds, megabytes in growth():
        print(f"{seconds:.2f} s, {megabytes:.0f} MB")
