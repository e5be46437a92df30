"""Every figure beside its target, in one run: `make bench`. Exits 1 if a target is missed.

It needs Linux, and a machine that is doing nothing else.
"""

import argparse
import sys
from pathlib import Path

from benchmarks import books, catalogue, fight, handouts, library, limits, pdf, peers, search, table

MEGABYTE = 1_000_000
GROWTH = 11


def shown(number, unit):
    if unit != "s":
        return f"{number:,.0f} {unit}" if number >= 10 else f"{number:.1f} {unit}"
    scale, name = (1, "s") if number >= 1 else (1e3, "ms") if number >= 1e-3 else (1e6, "µs")
    return shown(number * scale, name) if name != "s" else f"{number:.1f} s"


def beside(work, ours, theirs, peer, most, unit="s"):
    ratio = ours / theirs
    return (
        work,
        shown(ours, unit),
        f"{peer}: {shown(theirs, unit)}",
        f"{ratio:.2g}",
        f"{most:.2g}",
        ratio <= most,
    )


def under(work, ours, most, unit="s"):
    return work, shown(ours, unit), "", "", shown(most, unit), ours <= most


def growth(what, small, large):
    for measure, unit, usual, tenfold in zip(("time", "memory"), ("s", "MB"), small, large, strict=True):
        yield beside(f"Ten times {what}: {measure}", tenfold, usual, "once", GROWTH, unit)


def rolls():
    yield beside("A stressed roll", *peers.one_roll(), "d20", 1 / 2)
    yield beside("`swodes roll 5`, whole process", *peers.roll_process(), "d20", 0.7)
    yield beside("Stressed odds, 50 levels x 50 difficulties", *peers.odds_grid(), "icepool", 1 / 5)
    yield beside("Opposed odds, first call", *peers.opposed_odds(), "icepool", 1 / 10)
    yield under("A character sheet, whole process", peers.sheet_process(), 1)


def texts(text):
    convert, one_regex, cast, catalogue = peers.text_process(text)
    yield beside(f"Converting {len(text) / MEGABYTE:.1f} MB of text", convert, one_regex, "one regex", 5)
    yield beside("Lifting its cast", cast, convert, "converting", 2)
    yield beside("Listing its catalogue", catalogue, convert, "converting", 1.7)
    yield from growth("the text", *peers.text_growth(text))


def pdfs(given):
    book = pdf.make_book(50)
    usual, long = pdf.measure_swodes(book), pdf.measure_swodes(pdf.make_book(500))
    ours = pdf.measure_swodes(given) if given else usual
    work = "Converting the given PDF" if given else "Converting a 50-page PDF"
    yield beside(
        work, ours.seconds, pdf.measure_pdfplumber(given or book).seconds, "pdfplumber reading", 1 / 3
    )
    yield beside("The same by the clock", *pdf.beside_pypdfium2(given or book), "pypdfium2's boxes", 1.3)
    yield under("A 500-page PDF: memory", long.megabytes, 1000, "MB")
    yield from growth("the pages", usual[:2], long[:2])
    one_core, two_cores = pdf.ocr_on_one_core_and_two(8)
    yield beside("OCR of 8 pages on two cores", two_cores, one_core, "one core", 1 / 1.6)
    yield under("Checking a scanned page of stat blocks, by CPU", pdf.second_reading(), 1.5)


def compendium():
    yield under("A 300-page PDF on Books: its first page", books.measure(pdf.make_book(300)).first_page, 2)
    few, many = search.measure(3), search.measure(30)
    yield under("A search of 30 books, 95th percentile", 1000 * many.p95, 50, "ms")
    yield from growth("the books searched", *((each.p95, each.megabytes) for each in (few, many)))
    _, usual, long = max(catalogue.growth(), key=lambda sizes: sizes[2][0] / sizes[1][0])
    yield from growth("the catalogue", usual, long)
    yield from growth("the handouts", *handouts.growth())


def full_library():
    figures = library.measure()
    yield under("A 150 MB scan after a start: the page last read", figures.start, 1)
    yield under("Turning that scan back a page", figures.turn_back, 0.3)
    yield under("A second campaign with 60 books", figures.second_campaign, 5)
    yield under("Its automatic backup", figures.backup_megabytes, 20, "MB")


def tables():
    yield under("A roll to 20 listeners, 95th percentile", table.roll_latency().p95, 20, "ms")
    yield under("The same while a PDF converts", table.roll_latency(pdf=table.large_pdf()).p95, 50, "ms")
    yield under("An action in a fight of 50, 95th percentile", fight.fight_latency()["any"].p95, 25, "ms")
    usual, long = table.scaling(10_000)
    yield under("Opening a campaign of 100,000 events", long.seconds, 1)
    yield from growth("the events", *((each.seconds, each.memory / MEGABYTE) for each in (usual, long)))


def refusals():
    yield under(
        "The slowest refusal of a limit, in 2 GB", max(seconds for seconds, _ in limits.refusals()), 2
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, help="a UTF-8 text to use in place of a generated one")
    parser.add_argument("--pdf", type=Path, help="a PDF to use in place of a generated one")
    options = parser.parse_args()
    text = options.text.read_text(encoding="utf-8") if options.text else peers.make_text(MEGABYTE)
    print("| Work | swodes | Beside | Ratio | At most | Met |\n|---|---|---|---|---|---|")
    missed = 0
    given = options.pdf and options.pdf.read_bytes()
    for rows in (rolls(), texts(text), pdfs(given), compendium(), full_library(), tables(), refusals()):
        for *cells, met in rows:
            print(f"| {' | '.join(cells)} | {'yes' if met else 'NO'} |", flush=True)
            missed += not met
    return missed


if __name__ == "__main__":
    sys.exit(main() > 0)
