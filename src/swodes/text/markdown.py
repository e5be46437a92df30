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
    """All but its tables, which are found as in any other text."""
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    heads = [head[0] for line in lines if (head := _LINE_HEAD.match(line.replace("\r", " ")))]
    if front := _FRONT_MATTER.match(text):
        heads[text.count("\n", 0, front.end())] = "***"  # or it would underline a heading
    # Nor can a line of words end or begin a block where it follows another.
    is_words = [False, *map(str.isalpha, heads)]
    shown = [at for at in range(len(heads)) if not (is_words[at] and is_words[at + 1])]
    heads, starts = [heads[at] for at in shown], [*(starts[at] for at in shown), starts[-1]]
    styles = Styles(text)
    blocks: list[Block] = []
    lists: list[bool] = []  # whether each open list is numbered
    quotes, opens_item = 0, False
    for token in _parser().parse("\n".join(heads)):
        kind = token.type
        if token.level >= _DEEPEST - 1:  # the parser drops what lies deeper
            return plain_structure(text)
        if kind.endswith("_list_open"):
            lists.append(kind.startswith("ordered"))
        elif kind.endswith("_list_close"):
            lists.pop()
        elif kind.startswith("blockquote"):
            quotes += token.nesting
        elif kind.startswith("list_item"):
            opens_item = token.nesting > 0
        elif token.map and kind != "inline":
            start, end = starts[token.map[0]], starts[token.map[1]] - 1
            if quotes:
                styles.markup += map(re.Match.span, _QUOTE.finditer(text, start, end))
            if kind == "paragraph_open":
                found = [_paragraph(text, start, end, lists if opens_item else [])]
            elif kind == "heading_open":
                found = _heading(text, start, end, int(token.tag[1]), token.markup)
            elif kind == "fence":
                closed = token.map[1] > token.map[0] + 1 and token.markup in heads[token.map[1] - 1]
                start, end = starts[token.map[0] + 1], starts[token.map[1] - closed] - 1
                found = [Block("paragraph", *trimmed(text, start, end), preformatted=True)]
            else:
                found = [Block("rule", start, start)]
            kept = (block for block in found if block.start < block.end or block.kind == "rule")
            blocks += (block._replace(quoted=True) if quotes else block for block in kept)
            opens_item = False
    styles.add_tags()
    styles.add_markdown()
    return replace(styles.finish(), blocks=blocks)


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
