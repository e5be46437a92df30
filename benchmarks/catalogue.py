"""The catalogue's time and memory at one size and at ten times it: `python -m benchmarks.catalogue`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

ENTRIES = 1000
_MEASURE = """
import re, sys, time
from pathlib import Path
from swodes.books.catalogue import catalogue_data
start = time.process_time()
found = catalogue_data(Path(sys.argv[1]).read_bytes(), sys.argv[1])
peak = int(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]) / 1000
print(len(found.items), time.process_time() - start, peak)
"""


def _labelled(number):
    if number % 4 == 0:
        return f"Calm {number}\n\nControl Difficulty: Easy. Effect: She adds +1D to willpower.\n\n"
    return (
        f"Dock Pistol {number}\n\nModel: DP-{number}\nCost: {number}\nRange: 3-10/30/120\nDamage: 4D+1\n"
        "Game Notes: Clearing a jam takes an Easy blaster repair roll.\n\n"
    )


def _table(count):
    return "Name,Damage,Range,Cost\n" + "".join(f"Pistol {n},4D+1,3-10/30/120,{n}\n" for n in range(count))


BOOKS = {
    "labelled.txt": lambda count: "".join(map(_labelled, range(count))),
    "table.csv": _table,
    "records.json": lambda count: json.dumps(
        [{"name": f"Pistol {n}", "damage": "4D", "cost": n} for n in range(count)]
    ),
}


def measure(name, count):
    """The CPU seconds and peak megabytes for a book of that many entries, the best of three."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_text(BOOKS[name](count), encoding="utf-8")
        runs = [subprocess.check_output([sys.executable, "-c", _MEASURE, path]).split() for _ in range(3)]
    assert all(int(run[0]) == count for run in runs), runs
    return min((float(seconds), float(megabytes)) for _, seconds, megabytes in runs)


def growth():
    """Each book's name, and its figures once and at ten times the size."""
    return [(name, measure(name, ENTRIES), measure(name, 10 * ENTRIES)) for name in BOOKS]


if __name__ == "__main__":
    for name, (time, memory), (tenfold_time, tenfold_memory) in growth():
        print(
            f"{name}: {time:.2f} s and {memory:.0f} MB; "
            f"at ten times the size, {tenfold_time / time:.1f} and {tenfold_memory / memory:.1f} times those"
        )
