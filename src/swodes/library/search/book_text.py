"""A book's converted text in passages to search, packed for the campaign's cache."""

import json
import zlib
from collections.abc import Iterator

from swodes.library.converted_book import ConvertedBook, heading_above
from swodes.library.passages import ShownBlock, field_label, show_blocks
from swodes.library.search.index import SearchEntry
from swodes.text.structure import Span

_LONGEST = 1500  # characters in a passage
_SHORTEST = 200


def pack_passages(book: ConvertedBook) -> bytes:
    rows = []
    for page, span in enumerate(book.pages, 1):
        for blocks in _passages(book, span):
            start, end = blocks[0].block.start, blocks[-1].block.end
            text = "\n".join(f"{field_label(shown.block)} {shown.text}".strip() for shown in blocks)
            heading = heading_above(book.headings, start)
            place = f"page {page}" if book.sizes else ""
            is_heading = blocks[0].block.kind == "heading"
            rows.append(
                (
                    start,
                    end,
                    is_heading,
                    heading,
                    place,
                    text[len(heading) :] if is_heading and text.startswith(heading) else text,
                )
            )
    return zlib.compress(json.dumps(rows).encode(), 1)


def unpack_passages(book_id: str, packed: bytes) -> Iterator[SearchEntry]:
    for start, end, is_heading, heading, page, text in json.loads(zlib.decompress(packed)):
        title, place = (heading, page) if is_heading else ("", ", ".join(filter(None, (heading, page))))
        yield SearchEntry("passage", book_id, title, text, place, book_id, start, end)


def _passages(book: ConvertedBook, page: Span) -> Iterator[list[ShownBlock]]:
    """A heading opens a passage. Short blocks and the cells of a row go together, and long ones are cut."""
    passage: list[ShownBlock] = []
    for shown in _short_blocks(book, page):
        if passage:
            first, last, block = passage[0].block, passage[-1].block, shown.block
            same_row = last.kind == block.kind == "cell" and last.row == block.row
            is_long = last.end - first.start > (_LONGEST if same_row else _SHORTEST)
            if block.kind == "heading" or is_long or (block.kind == "cell" and not same_row):
                yield passage
                passage = []
        passage.append(shown)
    if passage:
        yield passage


def _short_blocks(book: ConvertedBook, page: Span) -> Iterator[ShownBlock]:
    for shown in show_blocks(book.structure, book.findings, page):
        start, end = shown.block.start, shown.block.end
        if end - start <= _LONGEST:
            yield from [shown] if shown.runs else []
            continue
        while start < end:
            found = (
                book.text.rfind(mark, start + _SHORTEST, start + _LONGEST // 2)
                for mark in (".\n", ". ", "\n", " ")
            )
            cut = next((at + 1 for at in found if at >= 0), end) if end - start > _LONGEST // 2 else end
            yield from show_blocks(book.structure, book.findings, (start, cut))
            start = cut
