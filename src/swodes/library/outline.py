"""Divides a book for reading: its headings, its pages, and the contents that are shown beside a page."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter, itemgetter

from swodes.library.converted_book import Heading
from swodes.text.shown import ShownText, shown_text
from swodes.text.structure import Block, Span, Structure, covers

_PAGE = 12_000  # characters to a page, for a book that has no pages of its own
_MOST_LISTED = 120  # headings in the contents
_LONGEST_TITLE = 100


def with_record_headings(structure: Structure) -> Structure:
    """Returns the structure with the names of its outer records made headings, as records have none."""
    names = Counter(len(block.path) for block in structure.blocks if _is_name(block))
    if not names:
        return structure  # which keeps its shown text
    levels = sorted(names)
    # Under the name of a whole module come its records; under a list of records, only their weapons.
    levels = levels[: 2 if names[levels[0]] == 1 else 1]
    blocks = tuple(
        block._replace(kind="heading", depth=levels.index(len(block.path)) + 1)
        if _is_name(block) and len(block.path) in levels
        else block
        for block in structure.blocks
    )
    return replace(structure, blocks=blocks)


def list_headings(structure: Structure, minor: Container[int]) -> tuple[Heading, ...]:
    """Returns the headings that do not start at a `minor` origin, with their depths renumbered from 1."""
    shown = shown_text(structure)
    blocks = zip(shown.blocks, shown.block_origins, strict=True)
    headings = [
        (block, origins) for block, origins in blocks if block.kind == "heading" and origins[0] not in minor
    ]
    depths = sorted({block.depth for block, _ in headings})
    return tuple(
        Heading(origin, depths.index(block.depth) + 1, shown.words(block.start, block.end)[:_LONGEST_TITLE])
        for block, (origin, _) in headings
    )


def contents(headings: Sequence[Heading], page: Span) -> list[Heading]:
    """Returns as many levels of headings as make a short list, and all those on the page."""
    fitting = (deep for deep in (3, 2) if sum(one.depth <= deep for one in headings) <= _MOST_LISTED)
    depth = next(fitting, 1)
    listed = [one for one in headings if one.depth <= depth or page[0] <= one.start < page[1]]
    here = bisect_left(listed, page[0], key=attrgetter("start"))
    return listed[max(0, here - _MOST_LISTED) : here + _MOST_LISTED]


def split_pages(structure: Structure, kept_whole: Sequence[Span]) -> tuple[Span, ...]:
    """Returns the origins of the pages of a book that has none. If it can, no page ends in `kept_whole`."""
    shown, cuts = shown_text(structure), [0]
    while len(structure.text) - cuts[-1] > _PAGE * 3 // 2:
        cuts.append(_page_end(shown, cuts[-1] + _PAGE // 2, cuts[-1] + _PAGE, kept_whole))
    return tuple(pairwise([*cuts, len(structure.text)]))


def _page_end(shown: ShownText, least: int, most: int, kept_whole: Sequence[Span]) -> int:
    """Returns the origin of the highest heading in reach, or else of a block, line, sentence or word."""
    blocks, origins = shown.blocks, shown.block_origins
    near = range(bisect_left(origins, (least,)) + 1, bisect_right(origins, most, key=itemgetter(0)))
    if openings := [at for at in near if _may_part(blocks[at - 1], blocks[at])]:
        openings = [at for at in openings if not covers(kept_whole, origins[at][0] - 1)] or openings
        best = min(openings, key=lambda at: (blocks[at].depth if blocks[at].kind == "heading" else 99, -at))
        return origins[best][0]
    found = (shown.printed.rfind(mark, *shown.span(least, most)) for mark in ("\n", ". ", " "))
    return next((shown.origin(at) + 1 for at in found if at >= 0), most)


def _may_part(before: Block, block: Block) -> bool:
    same_row = before.kind == block.kind == "cell" and (before.table, before.row) == (block.table, block.row)
    return not same_row and before.kind != "heading"


def _is_name(block: Block) -> bool:
    return block.kind == "field" and bool(block.path) and str(block.path[-1]).lower() in ("name", "title")
