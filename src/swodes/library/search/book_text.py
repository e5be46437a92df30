"""A book's converted text in passages to search, packed for the campaign's cache."""

import json
import zlib
from collections.abc import Iterator
from itertools import pairwise

from swodes.library.converted_book import ConvertedBook, heading_above
from swodes.library.search.index import SearchEntry
from swodes.reading.runs import ShownBlock, show_blocks
from swodes.text.shown import ShownText, shown_text
from swodes.text.structure import Block, Span

_LONGEST = 1500  # characters in a passage
_SHORTEST = 200
_PARTINGS = (".\n", ". ", "\n", " ")


def pack_passages(book: ConvertedBook) -> bytes:
    """Returns a row for each passage of the book, compressed."""
    rows = []
    for page, span in enumerate(book.pages, 1):
        for blocks in _passages(book, span):
            start, end = blocks[0].block.start, blocks[-1].block.end
            heading, is_heading = heading_above(book.headings, start), start in book.heading_depths
            text = "\n".join(f"{shown.label} {shown.text}".strip() for shown in blocks)
            body = text.removeprefix(heading) if is_heading else text
            rows.append((start, end, is_heading, heading, f"page {page}" if book.sizes else "", body))
    return zlib.compress(json.dumps(rows).encode(), 1)


def unpack_passages(book_id: str, packed: bytes) -> Iterator[SearchEntry]:
    for start, end, is_heading, heading, page, text in json.loads(zlib.decompress(packed)):
        title, place = (heading, page) if is_heading else ("", ", ".join(filter(None, (heading, page))))
        yield SearchEntry("passage", book_id, title, text, place, book_id, start, end)


def _passages(book: ConvertedBook, page: Span) -> Iterator[list[ShownBlock]]:
    """Yields a page's passages. A heading opens one, and short blocks or the cells of a row go together."""
    passage: list[ShownBlock] = []
    for shown in _short_blocks(book, page):
        if passage:
            first, last, block = passage[0].block, passage[-1].block, shown.block
            same_row = last.kind == block.kind == "cell" and last.row == block.row
            is_long = last.end - first.start > (_LONGEST if same_row else _SHORTEST)
            if block.start in book.heading_depths or is_long or (block.kind == "cell" and not same_row):
                yield passage
                passage = []
        passage.append(shown)
    if passage:
        yield passage


def _short_blocks(book: ConvertedBook, page: Span) -> Iterator[ShownBlock]:
    """Yields the page's blocks, with each long one cut into parts."""
    for shown in show_blocks(book.structure, book.findings, page):
        if shown.block.end - shown.block.start <= _LONGEST:
            yield from [shown] if shown.runs else []
            continue
        for span in pairwise(_cuts(shown_text(book.structure), shown.block)):
            yield from show_blocks(book.structure, book.findings, span)


def _cuts(shown: ShownText, block: Block) -> Iterator[int]:
    """Yields the origins that part a long block, at the ends of sentences where it has them."""
    at, end = shown.span(block.start, block.end)
    yield block.start
    while end - at > _LONGEST // 2:
        found = (shown.printed.rfind(mark, at + _SHORTEST, at + _LONGEST // 2) for mark in _PARTINGS)
        at = next((place + 1 for place in found if place >= 0), at + _LONGEST // 2)
        yield shown.origin(at)
    yield block.end
