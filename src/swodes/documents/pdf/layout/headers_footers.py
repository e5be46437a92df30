"""Running heads, feet and page numbers, which would cut into a block that crosses a page."""

import re
from collections import Counter
from collections.abc import Sequence

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.geometry import Box, turn
from swodes.documents.pdf.layout.lines import Row, body_size, by_angle, drop, rows_of, words_of

_FOLIO = re.compile(r"(?:page\s)?[-–—\s]*(?:\d{1,4}|[ivx]{1,6})(?:\s?(?:/|of)\s?\d+)?[-–—\s]*", re.IGNORECASE)
# Whatever might be converted stays, however often it is printed.
_RULES = re.compile(r"\d\s?D(?![a-z])|\dd\b|Points\b|:\s*[+-]?\d+$")
_DIGITS = re.compile(r"\d+")

# The runs that stand apart at the top or foot of a page, each with what it must share with other pages'.
Margin = list[tuple[TextRun, tuple[str, int]]]


def without_headers_footers(pages: Sequence[list[TextRun]], margins: Sequence[Margin]) -> list[list[TextRun]]:
    counts = Counter(key for margin in margins for key in {key for _, key in margin})
    often = th.LEAFLET_HEAD_REPEATS if len(pages) < th.LEAFLET_PAGES else th.HEAD_REPEATS
    kept = []
    for runs, margin in zip(pages, margins, strict=True):
        heads = {
            run
            for run, (words, height) in margin
            if sum(counts[words, height + step] for step in (-1, 0, 1)) >= often or _FOLIO.fullmatch(run.text)
        }
        kept.append([run for run in runs if run not in heads])
    return kept


def margin_of(runs: Sequence[TextRun], crop: Box) -> Margin:
    margin = []
    for group in by_angle(runs):
        page, rows, body = crop.moved(turn(-group[0].angle)), rows_of(group), body_size(group)
        for inward, edge in ((rows, page.top), (rows[::-1], page.bottom)):
            outer = [
                row
                for row in inward[: th.HEAD_ROWS]
                if abs(row[0].base - edge) < th.HEAD_MARGIN * page.height
            ]
            while (
                outer and len(outer) < len(inward) and abs(drop(outer[-1], inward[len(outer)])) < th.HEAD_DROP
            ):
                outer.pop()
            for row in outer:
                if any(run.widget is not None or _RULES.search(run.text) for run in row):
                    break
                for run in row:
                    height = round((run.base - edge) / th.HEAD_HEIGHT_STEP)
                    margin.append((run, (_repeating_words(run, row, body), height)))
    return margin


def _repeating_words(run: TextRun, row: Row, body: float) -> str:
    """Returns what other pages must repeat for a run to be a running head."""
    if run.size <= th.NUMBERED_HEADING_SIZE * body:
        return _DIGITS.sub("", run.text).strip()
    # A large line may be a heading, such as Episode 2. If it is set wide, each word is a run.
    reach = th.HEADING_WORD_GAP * run.size
    return words_of([other for other in row if max(other.left - run.right, run.left - other.right) < reach])
