"""Divides a book for reading: its headings, its pages, and the contents that are shown beside a page."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

from swodes.library.converted_book import Heading
from swodes.text.structure import Block, Span, Structure

_PAGE = 12_000  # characters to a page, for a book that has no pages of its own
_MOST_LISTED = 120  # headings in the contents
_LONGEST_TITLE = 100


def with_record_headings(structure: Structure) -> Structure:
    """The structure with the names of its outer records made headings, as JSON and YAML have none."""
    names = Counter(len(block.path) for block in structure.blocks if _is_name(block))
    levels = sorted(names)
    # Under the name of a whole module come its records; under a list of records, only their weapons.
    levels = levels[: 2 if levels and names[levels[0]] == 1 else 1]
    blocks = tuple(
        block._replace(kind="heading", depth=levels.index(len(block.path)) + 1)
        if _is_name(block) and len(block.path) in levels
        else block
        for block in structure.blocks
    )
    return replace(structure, blocks=blocks)


def list_headings(structure: Structure) -> tuple[Heading, ...]:
    """The headings, with their depths renumbered from 1."""
    blocks = [block for block in structure.blocks if block.kind == "heading"]
    depths = sorted({block.depth for block in blocks})
    titles = (" ".join(structure.shown(block.start, block.end).split())[:_LONGEST_TITLE] for block in blocks)
    return tuple(
        Heading(block.start, depths.index(block.depth) + 1, title)
        for block, title in zip(blocks, titles, strict=True)
        if title
    )


def contents(headings: Sequence[Heading], page: Span) -> list[Heading]:
    """As many levels of headings as make a short list, and all those on the page."""
    fitting = (deep for deep in (3, 2) if sum(one.depth <= deep for one in headings) <= _MOST_LISTED)
    depth = next(fitting, 1)
    listed = [one for one in headings if one.depth <= depth or page[0] <= one.start < page[1]]
    here = bisect_left(listed, page[0], key=attrgetter("start"))
    return listed[max(0, here - _MOST_LISTED) : here + _MOST_LISTED]


def split_pages(structure: Structure) -> tuple[Span, ...]:
    """Cut at the highest heading in reach; else between blocks or rows, lines, sentences or words."""
    text, blocks, cuts = structure.text, structure.blocks, [0]
    while len(text) - cuts[-1] > _PAGE * 3 // 2:
        least, most = cuts[-1] + _PAGE // 2, cuts[-1] + _PAGE
        near = blocks[
            bisect_left(blocks, least, key=attrgetter("start")) : bisect_right(
                blocks, most, key=attrgetter("start")
            )
        ]
        starts = [block for before, block in pairwise(near) if _may_part(before, block)]
        if starts:
            cuts.append(
                min(starts, key=lambda one: (one.depth if one.kind == "heading" else 99, -one.start)).start
            )
        else:
            found = (text.rfind(mark, least, most) for mark in ("\n", ". ", " "))
            cuts.append(next((at + 1 for at in found if at >= 0), most))
    return tuple(pairwise([*cuts, len(text)]))


def _may_part(before: Block, block: Block) -> bool:
    same_row = before.kind == block.kind == "cell" and (before.table, before.row) == (block.table, block.row)
    return not same_row and before.kind != "heading"


def _is_name(block: Block) -> bool:
    return block.kind == "field" and bool(block.path) and str(block.path[-1]).lower() in ("name", "title")
