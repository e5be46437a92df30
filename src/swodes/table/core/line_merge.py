"""Merging two people's edits of one text, line by line."""

from difflib import SequenceMatcher


def merge_lines(base: str, mine: str, theirs: str) -> str:
    """The text with both edits made. Where both wrote in one place, both are kept, theirs first."""
    if mine == theirs:
        return mine
    lines = _lines(base)
    my_cuts, my_additions = _changes(lines, _lines(mine))
    their_cuts, their_additions = _changes(lines, _lines(theirs))
    merged, cuts = [], my_cuts | their_cuts
    for at in range(len(lines) + 1):
        merged += their_additions.get(at, []) + my_additions.get(at, [])
        if at not in cuts:
            merged += lines[at : at + 1]
    return "\n".join(merged)


def _lines(text: str) -> list[str]:
    return text.split("\n") if text else []


def _changes(base: list[str], edited: list[str]) -> tuple[set[int], dict[int, list[str]]]:
    """The numbers of the lines that were removed, and the lines that were put before each number."""
    cuts, additions = set[int](), {}
    for change, start, end, new_start, new_end in SequenceMatcher(None, base, edited).get_opcodes():
        if change != "equal":
            cuts.update(range(start, end))
            additions[end] = edited[new_start:new_end]
    return cuts, additions
