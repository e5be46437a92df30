"""The structure of Markdown."""

import re
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from swodes.text.inline import Styles
from swodes.text.plain import plain_structure
from swodes.text.structure import Block, Structure, trimmed

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_HEADING = re.compile(r"[ \t>]*+(?:(?:[-+*]|[0-9]{1,9}[.)])[ \t]++)?#{0,6}")
_CLOSING_HASHES = re.compile(r"[ \t]#+\Z")
_ITEM = re.compile(r"(?:[ \t>]*+(?:[-+*]|[0-9]{1,9}[.)])(?=\s))*+[ \t>]*+")
_QUOTE = re.compile(r"^(?: {0,3}> ?)++", re.MULTILINE)
_UNDERLINED = re.compile(r"(?!.*[0-9]D)[^\n|]{1,80}(?<![.:])")
# A line's first characters decide its block. The parser is slow, so it is shown no more than those.
_LINE_HEAD = re.compile(r"(?:[^\w<]|[0-9_]){0,200}+(?:<|\w)?")
_DEEPEST = 60
_FRONT_MATTER = re.compile(r"---\r?\n(?:[\w-]+:[^\n]*\n(?:[ -] [^\n]*\n)*){1,200}(---)(?=\r?\n)")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Indented lines are far more often a stat block than code, and tags leave the text in them readable.
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST})
    return parser.disable(["code", "html_block", "reference", "inline", "text_join"])


def markdown_structure(text: str) -> Structure:
    """Returns all of the structure but its tables, which are found as in any other text."""
    heads, starts = _line_heads(text)
    tokens = _parser().parse("\n".join(heads))
    if any(token.level >= _DEEPEST - 1 for token in tokens):  # the parser drops what lies deeper
        return plain_structure(text)
    reader = _BlockReader(text, heads, starts)
    for token in tokens:
        reader.add(token)
    reader.styles.add_tags()
    reader.styles.add_markdown()
    return replace(reader.styles.finish(), blocks=reader.blocks)


def _line_heads(text: str) -> tuple[list[str], list[int]]:
    """Returns the head of each line that the parser must see, and where each starts and the last ends."""
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    heads = [head[0] for line in lines if (head := _LINE_HEAD.match(line.replace("\r", " ")))]
    if front := _FRONT_MATTER.match(text):
        heads[text.count("\n", 0, front.end())] = "***"  # or it would underline a heading
    # Nor can a line of words end or begin a block where it follows another.
    is_words = [False, *map(str.isalpha, heads)]
    kept = [at for at in range(len(heads)) if not (is_words[at] and is_words[at + 1])]
    return [heads[at] for at in kept], [*(starts[at] for at in kept), starts[-1]]


class _BlockReader:
    """Turns the parser's tokens into blocks."""

    def __init__(self, text: str, heads: list[str], starts: list[int]) -> None:
        self.styles = Styles(text)
        self.blocks: list[Block] = []
        self._text, self._heads, self._starts = text, heads, starts
        self._lists: list[bool] = []  # whether each open list is numbered
        self._quotes, self._opens_item = 0, False

    def add(self, token: "Token") -> None:
        kind = token.type
        if kind.endswith("_list_open"):
            self._lists.append(kind.startswith("ordered"))
        elif kind.endswith("_list_close"):
            self._lists.pop()
        elif kind.startswith("blockquote"):
            self._quotes += token.nesting
        elif kind.startswith("list_item"):
            self._opens_item = token.nesting > 0
        elif token.map and kind != "inline":
            self._add_leaf(token, *token.map)
            self._opens_item = False

    def _add_leaf(self, token: "Token", first: int, last: int) -> None:
        if self._quotes:
            marks = _QUOTE.finditer(self._text, self._starts[first], self._starts[last] - 1)
            self.styles.markup += map(re.Match.span, marks)
        for block in self._leaf_blocks(token, first, last):
            if block.start < block.end or block.kind == "rule":
                self.blocks.append(block._replace(quoted=True) if self._quotes else block)

    def _leaf_blocks(self, token: "Token", first: int, last: int) -> list[Block]:
        text, start, end = self._text, self._starts[first], self._starts[last] - 1
        if token.type == "paragraph_open":
            return [_paragraph(text, start, end, self._lists if self._opens_item else [])]
        if token.type == "heading_open":
            return _heading(text, start, end, int(token.tag[1]), token.markup)
        if token.type == "fence":
            is_closed = last > first + 1 and token.markup in self._heads[last - 1]
            start, end = self._starts[first + 1], self._starts[last - is_closed] - 1
            return [Block("paragraph", *trimmed(text, start, end), preformatted=True)]
        return [Block("rule", start, start)]


def _paragraph(text: str, start: int, end: int, lists: list[bool]) -> Block:
    marker = (_ITEM if lists else _QUOTE).match(text, start, end)
    start, end = trimmed(text, marker.end() if marker else start, end)
    if lists:
        return Block("item", start, end, depth=len(lists), numbered=lists[-1])
    return Block("paragraph", start, end)


def _heading(text: str, start: int, end: int, depth: int, sign: str) -> list[Block]:
    if sign[0] == "#":
        marker = _HEADING.match(text, start, end)
        start, end = trimmed(text, marker.end() if marker else start, end)
        hashes = _CLOSING_HASHES.search(text, start, end)
        return [Block("heading", *trimmed(text, start, hashes.start() if hashes else end), depth=depth)]
    underline = text.rfind("\n", start, end)
    above = _paragraph(text, start, underline, [])
    if _UNDERLINED.fullmatch(text, above.start, above.end):
        return [above._replace(kind="heading", depth=depth)]
    return [above, Block("rule", underline + 1, underline + 1)]  # a rule typed right under a stat block
