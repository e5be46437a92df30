"""How soon a long PDF dropped on Books can be read, over loopback.

Run it alone with `python -m benchmarks.books [PAGES or FILE]`.
"""

import re
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.pdf import make_book
from benchmarks.search import gm_client
from benchmarks.table import seated_campaign, served


@dataclass(frozen=True)
class Arrival:
    """Seconds from the start of the upload."""

    first_page: float  # its buttons and its converted picture have both been fetched
    whole: float


def measure(pdf):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "bench.swodes"
        secret, _ = seated_campaign(path, 0)
        with served(path) as table, gm_client(table, secret) as client:

            def wait_for(pattern):
                while not (found := re.search(pattern, page := client.get("/books").text, re.DOTALL)):
                    if "Dismiss" in page:
                        raise RuntimeError("The PDF could not be converted")
                    time.sleep(0.05)
                return found

            wait_for("codes found")  # the demo's own book is catalogued first
            start = time.perf_counter()
            client.post("/books?name=long.pdf", content=pdf).raise_for_status()
            address = wait_for(r'href="(/books/\w+)"(?=>Read the first|.*<span>long\.pdf)')[1]
            if 'class="leaf"' not in client.get(address).text:
                raise RuntimeError("The first page was not shown")
            client.get(f"{address}/picture?page=1").raise_for_status()
            first_page = time.perf_counter() - start
            wait_for(r"<span>long\.pdf")
            return Arrival(first_page, time.perf_counter() - start)


if __name__ == "__main__":
    wanted = sys.argv[1] if sys.argv[1:] else "300"
    print(measure(make_book(int(wanted)) if wanted.isdigit() else Path(wanted).read_bytes()))
