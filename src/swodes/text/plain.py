"""The structure of plain text, guessed from its lines."""

import re
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from swodes.text.inline import Styles
from swodes.text.labels import label_before
from swodes.text.structure import Block, GuessedBlocks, Structure, trimmed
from swodes.text.titles import has_title_shape, is_title

_LINES = re.compile(r"\S[^\n]*+(?:\n[ \t\xa0]*+\S[^\n]*+)*+")
_RULE = r"(?:[-_=*~─] ?){3,200}+[ \r]*+$"
_BULLET = r"(?:[•▪◦●■]|\[\*\]|[-*+–](?= +[^\d\s])|(?P<number>[0-9]{1,2}[.)])(?=[ \t]+[^\d\s]))"
_BREAK = re.compile(rf"\n(?P<indent>[ \t]*+)(?=[^A-Za-z\n])(?:(?P<rule>{_RULE})|{_BULLET})", re.MULTILINE)
# It is a short first line that the next one does not carry on.
_MAY_BE_HEADING = re.compile(r"[^\na-z][^\n]{0,78}+(?=\Z|\n(?!\s{0,7}+[a-zß-ÿ\u0430-\u044f]))")
_CHAPTER = re.compile(
    r"(?i)(?:chapter|episode|part|appendix|act) (?:[0-9]+|[a-z]{1,9})(?:[:.] [^\n.]{1,60})?"
)


def plain_structure(text: str) -> Structure:
    """Returns paragraphs that end at empty lines. A short line in title case that opens one is a heading."""
    styles = Styles(text)
    styles.add_tags()
    return replace(styles.finish(), blocks=GuessedBlocks(partial(_blocks, text)), guessed=True)


class _Mark(NamedTuple):
    """A rule or a bullet at the start of a line."""

    start: int  # of its line
    end: int
    indent: str
    rule: str | None
    number: str | None


def _blocks(text: str) -> list[Block]:
    # A search that opens with a line break is many times quicker than one that opens with `^`.
    found = _BREAK.finditer(f"\n{text}")
    every = (_Mark(mark.start(), mark.end() - 1, *mark.group("indent", "rule", "number")) for mark in found)
    marks = (mark for mark in every if not (mark.number and _is_value(text, mark.start)))
    blocks: list[Block] = []
    mark = next(marks, None)
    for lines in _LINES.finditer(text):
        start, end = lines.span()
        opened: _Mark | None = None
        while mark and mark.start + len(mark.indent) < end:
            blocks += _up_to_mark(text, _stretch(text, start, mark.start, opened), mark)
            start, opened, mark = mark.end, mark, next(marks, None)
        blocks += _stretch(text, start, end, opened)
    return blocks


def _is_value(text: str, line: int) -> bool:
    """Returns whether a number that opens a line is the value of a label above it, such as `Move:`."""
    label = label_before(text, line)
    return bool(label and label.term and label.term.role in ("count", "detail", "weapon detail"))


def _up_to_mark(text: str, before: list[Block], mark: _Mark) -> list[Block]:
    if not mark.rule:
        return before
    if len(before) == 1 and _underlines(text, before[0], mark.rule):
        return [before[0]._replace(kind="heading", depth=1 if mark.rule[0] == "=" else 2)]
    return [*before, Block("rule", mark.start, mark.start)]


def _stretch(text: str, start: int, end: int, opened: _Mark | None) -> list[Block]:
    start, end = trimmed(text, start, end)
    if start >= end:
        return []
    if opened and not opened.rule:
        depth = min(len(opened.indent.expandtabs(4)) // 2, 5) + 1
        return [Block("item", start, end, depth=depth, numbered=bool(opened.number))]
    first = _MAY_BE_HEADING.match(text, start, end)
    if not first or not (depth := _heading_depth(first[0].rstrip())):
        return [Block("paragraph", start, end)]
    heading = Block("heading", start, start + len(first[0].rstrip()), depth=depth)
    return (
        [heading] if first.end() == end else [heading, Block("paragraph", *trimmed(text, first.end(), end))]
    )


def _heading_depth(line: str) -> int:
    """Returns 0 where the line is no heading."""
    if line[0].islower():
        return 0
    if _CHAPTER.fullmatch(line):
        return 1
    return 2 if is_title(line) else 0


def _underlines(text: str, above: Block, rule: str) -> bool:
    line = text[above.start : above.end]
    fits = above.kind != "item" and rule[0] in "=-" and abs(len(rule) - len(line)) < 6
    return fits and has_title_shape(line)
