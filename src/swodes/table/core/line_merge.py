"""Merges two people's edits of one text, line by line. It is the part of `merge` that handles texts."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher


@dataclass
class _Edit:
    """What an edit did to a text, by the numbers that the lines had before it."""

    cut: set[int] = field(default_factory=set)
    inserted: dict[int, list[str]] = field(default_factory=dict)  # before that line
    replacements: dict[int, list[str]] = field(default_factory=dict)  # of the cut lines from there on


def merge_lines(base: str, mine: str, theirs: str) -> str:
    """Returns the text with both edits made. Where both wrote in one place, both are kept, theirs first."""
    if mine == theirs:
        return mine
    lines = _lines(base)
    edits = [_edit(lines, _lines(text)) for text in (theirs, mine)]
    merged = []
    for at in range(len(lines) + 1):
        merged += [line for edit in edits for line in edit.inserted.get(at, [])]
        merged += [line for edit in edits for line in edit.replacements.get(at, [])]
        if not any(at in edit.cut for edit in edits):
            merged += lines[at : at + 1]
    return "\n".join(merged)


def edits_overlap(base: str, mine: str, theirs: str) -> bool:
    """Says whether both edits change or remove one line, or both add the same line in the same place."""
    first, second = (_edit(_lines(base), _lines(text)) for text in (mine, theirs))
    places = first.inserted.keys() & second.inserted.keys()
    shared = (line for at in places for line in {*first.inserted[at]} & {*second.inserted[at]})
    return mine == theirs or bool(first.cut & second.cut) or any(map(str.strip, shared))


def _lines(text: str) -> list[str]:
    return text.split("\n") if text else []


def _edit(base: list[str], edited: list[str]) -> _Edit:
    edit = _Edit()
    for change, start, end, new_start, new_end in SequenceMatcher(None, base, edited).get_opcodes():
        if change == "insert":
            edit.inserted[start] = edited[new_start:new_end]
        elif change != "equal":
            edit.cut.update(range(start, end))
            edit.replacements[start] = edited[new_start:new_end]
    return edit
