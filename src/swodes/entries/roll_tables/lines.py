"""Finds rows of results in lines, in numbered lists and in a sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from swodes.entries.roll_tables.listing import (
    RESULTS,
    Band,
    ListedRow,
    Listing,
    Words,
    comes_after,
    read_bands,
)
from swodes.entries.roll_tables.side_by_side import parted
from swodes.text.shown import ShownText
from swodes.text.structure import Block, trimmed

_OPENING = re.compile(
    rf"\n[ \t>|•*#=-]{{0,8}}(?P<results>{RESULTS})(?P<gap>[.:)]\s+|\s?[-–—=|]\s+|\s+)(?=[^\s|])"
)
_IN_SENTENCE = re.compile(
    rf"(?:(?:[.;:,]|\bResult|\bEffect)\s|\()(?:(?:and |or )?[Oo]n (?:an? )?)?(?P<results>{RESULTS})"
    r"(?:[.:,)]| ?[-–—=])?\s"
)
_TYPED_NUMBER = re.compile(r"([0-9]{1,2})[.)]\s*\Z")
_FIRST_RESULTS = (None, 0, 1, 2, 3, 4, 11)
_MOST_SKIPPED = 6  # results between two rows
_FARTHEST = 2500  # characters from one row to the next, where each is explained at length
_NEAR = 80


class _Opening(NamedTuple):
    """The results at the start of a row."""

    bands: tuple[Band, ...]
    start: int
    words: int  # where its words start
    block: Block  # that holds its words
    is_alone: bool = False  # its words are on the next line


def listings_in_lines(shown: ShownText) -> Iterator[Listing]:
    """Yields each series of lines or items whose results count upwards."""
    openings = {one.words: one for one in (*_typed_openings(shown), *_numbered_items(shown))}
    for series in _series(shown, [openings[at] for at in sorted(openings)]):
        steps = [_step(one, following) for one, following in pairwise(series)]
        alone = sum(one.is_alone for one in series)
        # Cells that are each on a line may have been copied out of order, which leaves the rows uneven.
        if not steps or (alone and (max(steps) > 1 or alone < len(series))):
            continue
        limits = [*(one.start for one in series[1:]), None]
        rows = [_row(shown, one, limit) for one, limit in zip(series, limits, strict=True)]
        yield from parted(shown, Listing(_with_first_lines(shown, rows), rows[0].start, is_list=True))


def listing_in_sentence(shown: ShownText, start: int, results: Sequence[int]) -> Listing | None:
    """Returns the rows that are run together after some dice, if they cover just these results."""
    block = shown.block_at(start - 1)
    if not block:
        return None
    reach = min(block.end, start + _FARTHEST)
    found: list[re.Match[str]] = []
    wanted: int | None = results[0]
    for opening in _IN_SENTENCE.finditer(shown.printed, start, reach):
        if not found and opening.start() - start > _NEAR:
            break
        bands = read_bands(opening["results"])
        if wanted in results and bands and bands[0].low == wanted:
            found.append(opening)
            wanted = None if bands[-1].high is None else bands[-1].high + 1
    if len(found) < 2 or wanted not in (None, results[-1] + 1):
        return None
    ends = [one.start() + (shown.printed[one.start()] == ".") for one in found[1:]]
    ends.append(_end_of_run(shown.printed, found, block.end))
    rows = [
        ListedRow(read_bands(one["results"]), one.start("results"), end, (Words(one.end(), end),))
        for one, end in zip(found, ends, strict=True)
    ]
    return Listing(rows, rows[0].start, is_list=True)


def _end_of_run(printed: str, openings: Sequence[re.Match[str]], limit: int) -> int:
    """Returns where some rows that are run together end: with their bracket, sentence or block."""
    last = openings[-1]
    if printed[openings[0].start()] == "(" and (bracket := printed.find(")", last.end(), limit)) >= 0:
        return bracket
    stop = printed.find(". ", last.end(), limit)
    return limit if stop < 0 or printed[last.start()] == "." else stop + 1


def _typed_openings(shown: ShownText) -> Iterator[_Opening]:
    printed = shown.printed
    for found in _OPENING.finditer(f"\n{printed}"):
        start, words, gap = found.start("results") - 1, found.end() - 1, found["gap"]
        bands, block = read_bands(found["results"]), shown.block_at(words)
        if not (bands and block) or block.kind == "field":
            continue
        is_alone = "\n" in gap
        if is_alone and read_bands(printed[words : words + _NEAR].partition("\n")[0]):
            continue
        is_quantity = gap == " " and printed[words].islower() and bands[0].low == bands[0].high
        if not is_quantity:  # such as "10 meters", where a line happens to break
            yield _Opening(bands, start, words, block, is_alone)


def _numbered_items(shown: ShownText) -> Iterator[_Opening]:
    """Yields the items of numbered lists. Their numbers may be left unwritten, or all be written as 1."""
    counts: dict[int, int] = {}  # by depth
    for block in shown.blocks:
        if block.kind != "item":
            counts = {}
        elif block.numbered:
            typed = _TYPED_NUMBER.search(shown.printed, max(0, block.start - 6), block.start)
            counts = {depth: count for depth, count in counts.items() if depth <= block.depth}
            number = counts[block.depth] = max(counts.get(block.depth, 0) + 1, int(typed[1]) if typed else 1)
            yield _Opening(
                (Band(number, number),), typed.start() if typed else block.start, block.start, block
            )


def _series(shown: ShownText, openings: Sequence[_Opening]) -> Iterator[list[_Opening]]:
    series: list[_Opening] = []
    for opening in openings:
        if series and _is_nested(shown, series[-1], opening):
            continue
        if series and _follows(shown, series[-1], opening):
            series.append(opening)
        elif opening.bands[0].low in _FIRST_RESULTS:
            yield series
            series = [opening]
    yield series


def _is_nested(shown: ShownText, last: _Opening, opening: _Opening) -> bool:
    """Returns whether an opening is in a list within the last row."""
    if last.block.kind != "item" or not 0 < opening.words - last.block.end < _FARTHEST:
        return False
    under = shown.blocks_in(last.block.end, opening.words + 1)
    return all(block.kind == "item" and block.depth > last.block.depth for block in under)


def _follows(shown: ShownText, last: _Opening, opening: _Opening) -> bool:
    if not comes_after(last.bands, opening.bands) or opening.start - last.words > _FARTHEST:
        return False
    between = shown.blocks_in(last.block.end, opening.start)
    # A PDF's table may repeat its header on the next page, where it is read as a heading.
    may_be_header = shown.structure.full_lines is not None and opening.start - last.block.end < _NEAR
    if not (shown.guessed or may_be_header) and any(
        block.kind == "heading" and block.end < opening.start for block in between
    ):
        return False
    step = _step(last, opening)
    return step == 1 or (step <= _MOST_SKIPPED and opening.start - last.block.end < _NEAR)


def _step(last: _Opening, opening: _Opening) -> int:
    """Returns how far the results go up from one row to the next. With tens and ones, 21 follows 16."""
    high, low = last.bands[-1].high or 0, opening.bands[0].low or 0
    return 1 if high > 10 and high % 10 == 6 and low == high + 5 else low - high


def _row(shown: ShownText, opening: _Opening, limit: int | None) -> ListedRow:
    """Returns the row that starts here. `limit` is where the next one starts, if there is one."""
    block = opening.block
    end = min(block.end, limit) if limit else _end_of_line(shown, opening)
    words = [Words(*trimmed(shown.printed, opening.words, end))]
    for following in shown.blocks_in(block.end, limit or block.end + _FARTHEST) if end == block.end else ():
        if not _carries_on(shown, opening.block, block, following):
            break
        block = following
        words.append(Words(*trimmed(shown.printed, block.start, min(block.end, limit or block.end))))
    return ListedRow(opening.bands, opening.start, words[-1].end, tuple(words))


def _with_first_lines(shown: ShownText, rows: Sequence[ListedRow]) -> list[ListedRow]:
    """Returns the rows with the lines above their results, where a PDF sets a result low in its cell."""
    printed, whole = shown.printed, [rows[0]]
    for row in rows[1:]:
        last = whole[-1]
        is_broken = printed[row.words[0].start].islower() and printed[last.words[0].start].isupper()
        stop = printed.rfind(".\n", last.words[-1].start, row.start) if is_broken else -1
        start, end = trimmed(printed, stop + 1, row.start) if stop >= 0 else (0, 0)
        if start < end and shown.structure.full_lines is not None:
            closing = last.words[-1]._replace(end=min(last.end, stop + 1))
            whole[-1] = last._replace(end=closing.end, words=(*last.words[:-1], closing))
            whole.append(row._replace(start=start, words=(Words(start, end), *row.words)))
        else:
            whole.append(row)
    return whole


def _end_of_line(shown: ShownText, opening: _Opening) -> int:
    """Returns where the last row ends, since the prose after it may be in the same block."""
    block, printed = opening.block, shown.printed
    wraps, end = shown.wraps(block), printed.find("\n", opening.words, block.end)
    while end >= 0 and (end in wraps or printed[end + 1].islower()):
        end = printed.find("\n", end + 1, block.end)
    return block.end if end < 0 else end


def _carries_on(shown: ShownText, first: Block, last: Block, block: Block) -> bool:
    """Returns whether a block belongs to the row whose words so far are from `first` to `last`."""
    if block.kind == "cell":
        return last.kind == "cell" and block.table == last.table and block.column >= first.column
    if block.kind == "item":
        return first.kind == "item" and block.depth > first.depth
    is_under_title = last.kind == "heading" and not shown.guessed
    return block.kind == "paragraph" and (is_under_title or shown.printed[block.start].islower())
