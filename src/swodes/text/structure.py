"""The structure of a book, which every format gives and everything that reads a book works from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Span = tuple[int, int]
BlockKind = Literal["heading", "paragraph", "item", "cell", "field", "picture"]


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, paragraph, list item, table cell, record field or picture, by its offsets in the text.

    A paragraph keeps its line breaks. An empty cell and a picture may have no length.
    """

    kind: BlockKind
    start: int
    end: int
    depth: int = 0  # of a heading or a list item, from 1
    numbered: bool = False  # an item of a numbered list
    headers: tuple[str, ...] = ()  # a cell's headers or a field's keys, the nearest first
    path: tuple[str | int, ...] = ()  # a field's keys and list positions, from the top of the file
    table: int = 0  # a cell's table, row and column, each counted from 0
    row: int = 0
    column: int = 0
    is_header: bool = False  # a cell that heads its column
    picture: str = ""  # the name by which the document gives the picture's bytes


@dataclass(frozen=True)
class Structure:
    """A book's text with its blocks and styles. Each sequence is in order, and has no overlaps."""

    text: str
    blocks: Sequence[Block] = ()
    bold: Sequence[Span] = ()
    italic: Sequence[Span] = ()
    markup: Sequence[Span] = ()  # syntax that stays in the text and is not shown, such as ** or '''
    scanned: Sequence[Span] = ()  # what came from OCR
    guessed: bool = False  # plain text states no structure, so its blocks are a guess
