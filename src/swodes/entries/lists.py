"""Splits the running lists of skills and equipment."""

import re
from collections.abc import Iterator

from swodes.entries.marked import BULLET

# A comma inside a number parts nothing, and nor does the stop of an abbreviation.
_BREAK = re.compile(rf"[()\[\];{BULLET}|\t,.]")
_IN_A_NUMBER = re.compile(r"(?<=[0-9]),[0-9]{3}\b")
_STOP = re.compile(
    r"(?i)(?<!\b[a-z])(?<!\b(?:vs|mk|no|op))(?<!\b(?:max|ops|rep))(?<!\b(?:prog|comp))\.(?=\s|\Z)"
)


def split_list(text: str) -> Iterator[tuple[str, str]]:
    """Each item, and the mark that ends it. Brackets keep their contents together."""
    unclosed = _unclosed(text) if "(" in text or "[" in text else set()
    depth = start = 0
    for mark in _BREAK.finditer(text):
        if mark[0] in "([":
            depth += mark.start() not in unclosed
        elif mark[0] in ")]":
            depth = max(0, depth - 1)
        elif not depth and _parts(text, mark):
            if item := text[start : mark.start()].strip():
                yield item, mark[0]
            start = mark.end()
    if item := text[start:].strip():
        yield item, ""


def _parts(text: str, mark: re.Match[str]) -> bool:
    if mark[0] == ",":
        return not _IN_A_NUMBER.match(text, mark.start())
    return mark[0] != "." or bool(_STOP.match(text, mark.start()))


def _unclosed(text: str) -> set[int]:
    opened: list[int] = []
    for bracket in re.finditer(r"[()\[\]]", text):
        if bracket[0] in "([":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
    return set(opened)
