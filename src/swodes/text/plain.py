"""The structure of plain text, guessed from its lines."""

import re
from collections.abc import Iterator
from dataclasses import replace

from swodes.text.inline import Styles
from swodes.text.structure import Block, Structure, trimmed
from swodes.text.titles import has_title_shape, is_title

_LINES = re.compile(r"\S[^\n]*+(?:\n[ \t\xa0]*+\S[^\n]*+)*+")
_RULE = r"(?:[-_=*~─] ?){3,200}+[ \r]*+$"
_BULLET = r"(?:[•▪◦●■]|\[\*\]|[-*+–](?= +[^\d\s])|(?P<number>[0-9]{1,2}[.)])(?=[ \t]+[^\d\s]))"
_BREAK = re.compile(rf"^(?P<indent>[ \t]*+)(?:(?P<rule>{_RULE})|{_BULLET})", re.MULTILINE)
_CHAPTER = re.compile(
    r"(?i)(?:chapter|episode|part|appendix|act) (?:[0-9]+|[a-z]{1,9})(?:[:.] [^\n.]{1,60})?"
)


def plain_structure(text: str) -> Structure:
    """Paragraphs end at empty lines. A short line in title case that opens one is a heading."""
    styles = Styles(text)
    styles.add_tags()
    return replace(styles.finish(), blocks=list(_blocks(text)), guessed=True)


def _blocks(text: str) -> Iterator[Block]:
    breaks = _BREAK.finditer(text)
    mark = next(breaks, None)
    for lines in _LINES.finditer(text):
        start, end = lines.span()
        opened: re.Match[str] | None = None
        while mark and mark.end("indent") < end:
            before = list(_stretch(text, start, mark.start(), opened))
            if mark["rule"] and len(before) == 1 and _underlines(text, before[0], mark):
                yield before[0]._replace(kind="heading", depth=1 if mark["rule"][0] == "=" else 2)
            else:
                yield from before
                if mark["rule"]:
                    yield Block("rule", mark.start(), mark.start())
            start, opened, mark = mark.end(), mark, next(breaks, None)
        yield from _stretch(text, start, end, opened)


def _stretch(text: str, start: int, end: int, opened: re.Match[str] | None) -> Iterator[Block]:
    start, end = trimmed(text, start, end)
    if start >= end:
        return
    if opened and not opened["rule"]:
        depth = min(len(opened["indent"].expandtabs(4)) // 2, 5) + 1
        yield Block("item", start, end, depth=depth, numbered=bool(opened["number"]))
        return
    line_end = found if (found := text.find("\n", start, end)) >= 0 else end
    if line_end - start < 80 and (
        depth := _heading_depth(text[start:line_end].rstrip(), text, line_end, end)
    ):
        yield Block("heading", *trimmed(text, start, line_end), depth=depth)
        start, end = trimmed(text, line_end, end)
    if start < end:
        yield Block("paragraph", start, end)


def _heading_depth(line: str, text: str, line_end: int, end: int) -> int:
    """0 where the line is no heading."""
    if line[0].islower() or (line_end < end and text[line_end : line_end + 9].lstrip()[:1].islower()):
        return 0
    if _CHAPTER.fullmatch(line):
        return 1
    return 2 if is_title(line) else 0


def _underlines(text: str, above: Block, rule: re.Match[str]) -> bool:
    line = text[above.start : above.end]
    fits = above.kind != "item" and rule["rule"][0] in "=-" and abs(len(rule["rule"]) - len(line)) < 6
    return fits and has_title_shape(line)
