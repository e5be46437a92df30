"""Counts what becomes of the entries in each way of printing them.

python -m tests.layouts.measure [--books 20] [--faults 5] [--keep FOLDER] [PRINTING ...]
"""

import argparse
import random
import tempfile
from pathlib import Path

from tests.layouts.judging import Tally, judge
from tests.layouts.printings import PRINTINGS

FAULTS = ("marked", "wrong", "shared", "misconverted")


def measure(printing, books, folder):
    """Prints books in one way, saves them in a folder, and returns their tally."""
    tally = Tally()
    for seed in range(books):
        book = PRINTINGS[printing](random.Random(f"{printing} {seed}"))
        judge(book, folder / f"{printing}-{seed}-{book.name}".replace(" ", "-"), tally)
    return tally


def _print_row(title, counts):
    print(f"{title:28}" + "".join(f"{count:13}" for count in counts), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("printings", nargs="*", default=list(PRINTINGS))
    parser.add_argument("--books", type=int, default=20, help="how many books to print in each way")
    parser.add_argument("--faults", type=int, default=0, help="how many faults of each sort to list")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the books")
    options = parser.parse_args()
    print(f"{'':28}{'whole':>13}" + "".join(f"{sort:>13}" for sort in FAULTS))
    rows, converted = [], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for printing in options.printings:
            tally = measure(printing, options.books, folder)
            rows.append([tally.whole, *(len(getattr(tally, sort)) for sort in FAULTS)])
            converted.append([tally.converted.whole, len(tally.converted.marked), len(tally.converted.wrong)])
            _print_row(printing, rows[-1])
            for sort in FAULTS:
                for fault in getattr(tally, sort)[: options.faults]:
                    print(f"    {sort}: {fault.removeprefix(f'{folder}/')}")
    _print_row("all", map(sum, zip(*rows, strict=True)))
    _print_row("all, read once converted", map(sum, zip(*converted, strict=True)))


if __name__ == "__main__":
    main()
