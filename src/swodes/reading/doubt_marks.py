"""The mark that follows a doubtful number in a file that cannot frame it: `rated 6 [3D?]`."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace

from swodes.reading.findings import Edit, Finding
from swodes.rules.dice import DiceCode
from swodes.rules.errors import SwodesError
from swodes.text.structure import Structure, outermost

_SIGNS = ("+", "-", "−", "–")
_DASH = re.compile(r" ?[-−–—‑] ?")
_MARK = re.compile(r"(?<=\d) \[[^][\n]{0,60}\?\]")
_KEPT = re.compile(r" \[([^][\n]{1,60}?)(\?)?\]")
_ORIGINALS = (
    re.compile(r"( \[(?<=[0-9] \[)[-+−–]?[0-9]{1,2}[DdW]6?(?:[-+][0-9])?\])"),
    re.compile(r"oints:?[*' ]{1,6}[0-9]+( \[[0-9]+\])"),
)
_LONGEST_CODE = 24
_MARKUP = re.compile(r"<[^<>]*>|&\w+;|[\s*_'\xad\[\]]")


def with_doubts_marked(
    text: str, findings: Sequence[Finding], read_once: Container[int] = ()
) -> list[Finding]:
    """Returns the findings, with each doubtful number followed by its code and a question mark.

    So is each number on the pages of a scan that were `read_once`.
    """
    marked = list(findings)
    for index, finding in enumerate(findings):
        if (finding.doubt or finding.page in read_once) and _number_edits(finding):
            # A mark in the middle of `2-9` would leave a dash that reads as a minus sign.
            first = index - _is_range(text, findings[max(index - 1, 0) : index + 1])
            last = index + _is_range(text, findings[index : index + 2])
            low, *high = (printed_code(text, end) for end in findings[first : last + 1])
            code = "-".join((low, *(end.lstrip("-−–") for end in high)))
            marked[last] = _with_mark(text, findings[last], code)
        elif _is_untripled_cell(text, finding):
            new = f"{finding.original} [CP?]"
            last_figure = Edit(finding.end - 1, finding.end, new[len(finding.original) - 1 :])
            marked[index] = replace(finding, replacement=new, edits=(last_figure,))
    return marked


def with_marks_hidden(book: Structure) -> Structure:
    """Returns the book with its marks as markup, so that a marked text reads as a bare one does."""
    if "?]" not in book.text:
        return book
    marks = [mark.span() for mark in _MARK.finditer(book.text)]
    return replace(book, markup=outermost([*book.markup, *marks]))


def with_originals_hidden(book: Structure) -> Structure:
    """Returns the book with its marks as markup, and the originals that `--show-original` wrote too."""
    if "]" not in book.text:
        return book
    found = [one.span(1) for search in _ORIGINALS for one in search.finditer(book.text)]
    return with_marks_hidden(replace(book, markup=outermost([*book.markup, *found])) if found else book)


def kept_code(text: str, offset: int) -> tuple[DiceCode | None, str]:
    """Returns the code that a converted number has kept after it, and its words if it was doubtful."""
    kept = _KEPT.match(text, offset)
    if not kept:
        return None, ""
    doubted = kept[1] if kept[2] else ""
    try:
        return DiceCode.parse(kept[1]), doubted
    except SwodesError:
        return None, doubted


def printed_code(text: str, finding: Finding) -> str:
    """Returns what a finding's number replaces: the code with its sign, but without a range's dash."""
    edits = _number_edits(finding)
    first, last = edits[0], edits[-1]
    signed = finding.start < first.start and text.startswith(_SIGNS, first.start - 1)
    code = _MARKUP.sub("", text[first.start - signed : last.end])[:_LONGEST_CODE]
    return code.lstrip("-−–—") if first.text.startswith(" to ") else code


def _number_edits(finding: Finding) -> list[Edit]:
    """Returns the edits that write a number. The others rename a label."""
    return [edit for edit in finding.edits if any(map(str.isdigit, edit.text))]


def _is_untripled_cell(text: str, finding: Finding) -> bool:
    """Returns whether it is a number of Character Points that stays, though its header is renamed."""
    is_bare = finding.original[0].isdigit() and finding.original[-1].isdigit()
    is_kept = finding.kind == "points" and finding.doubt is not None and not finding.edits
    return is_kept and is_bare and not _MARK.match(text, finding.end)


def _is_range(text: str, pair: Sequence[Finding]) -> bool:
    """Returns whether two findings are written as numbers with only a dash between them."""
    edits = [own[-1] for own in map(_number_edits, pair) if own]
    if len(edits) < 2 or edits[0].text.endswith("]"):
        return False
    return _DASH.fullmatch(text, edits[0].end, edits[1].start) is not None


def _with_mark(text: str, finding: Finding, code: str) -> Finding:
    old = _number_edits(finding)[-1]
    number = old.text.rstrip()
    # --show-original has put the code there already.
    mark = f"{number[:-1]}?]" if number.endswith("]") else f"{number} [{code}?]"
    # In Markdown, brackets that touch a parenthesis make a link.
    after = old.text[len(number) :] or " " * text.startswith("(", old.end)
    edits = tuple(edit._replace(text=mark + after) if edit is old else edit for edit in finding.edits)
    replacement = finding.original
    for start, end, new in reversed(edits):
        replacement = replacement[: start - finding.start] + new + replacement[end - finding.start :]
    return replace(finding, edits=edits, replacement=replacement)
