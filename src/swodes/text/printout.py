"""The structure of pages on which a Markdown or wiki file was printed with its marks showing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from swodes.text import parse
from swodes.text.misread_marks import (
    MISREAD_BOLD_LABEL,
    misread_markdown_bold,
    misread_wiki_bold,
    picture_links,
)
from swodes.text.structure import Span, Structure, joined, outermost

_SAMPLE = 50_000
_MOST_TO_A_SIGN = 2000  # characters
_BREAK_TAG = re.compile(r"<br\b")
_SOURCE_LINE = re.compile(r".+")
_WRAP = re.compile(r"(?<![-\xad])\n")
_OPENS_BLOCK = re.compile(r"[-+*:;] |#{1,6} |=|\*+[^*]*\Z|[0-9]{1,2}\. [A-Z*]|```|---|[{|]")
_CLOSES_BLOCK = re.compile(r"(?:=|<br ?/?>)\Z|\A\[\[File:.*\]\]\Z")


def printout_structure(pages: Structure) -> Structure | None:
    """Returns the structure that the marks give, or None if the pages are no such printout."""
    suffix = _suffix_of(pages.text[:_SAMPLE], is_scanned=bool(pages.scanned))
    if not suffix:
        return None
    source = _unwrapped(pages.text, pages.full_lines or frozenset())
    misread = (misread_wiki_bold if suffix in parse.WIKI else misread_markdown_bold)(source, pages.scanned)
    book = parse.structure_of(_without(source, misread.marks), suffix)
    unshown = [*misread.marks, *picture_links(source, pages.scanned), *_wraps_among_tags(pages.text, source)]
    return replace(
        pages,
        blocks=book.blocks,
        bold=joined([*book.bold, *misread.words]),
        italic=book.italic,
        markup=outermost([*book.markup, *unshown]),
    )


def _without(text: str, marks: Sequence[Span]) -> str:
    """Returns the text with these marks changed to a character that is no markup."""
    pieces, at = list[str](), 0
    for start, end in marks:
        pieces += (text[at:start], '"' * (end - start))
        at = end
    return "".join((*pieces, text[at:]))


def _wraps_among_tags(text: str, source: str) -> Iterator[Span]:
    """Yields each line break of the page in a paragraph that says with `<br>` where its lines end.

    A break after a hyphen is left, since it is needed to make the split word whole.
    """
    for line in _SOURCE_LINE.finditer(source):
        if _BREAK_TAG.search(line[0]):
            yield from map(re.Match.span, _WRAP.finditer(text, *line.span()))


def _suffix_of(sample: str, *, is_scanned: bool) -> str:
    """Returns the suffix of the kind of file whose marks come every few lines, or an empty string."""
    markdown, wiki = parse.count_signs(sample)
    breaks = len(_BREAK_TAG.findall(sample))
    if is_scanned and (wiki or breaks):
        wiki += len(MISREAD_BOLD_LABEL.findall(sample))
    if max(markdown, wiki) + breaks <= max(1, len(sample) // _MOST_TO_A_SIGN):
        return ""
    return parse.MARKDOWN[0] if markdown > wiki else parse.WIKI[0]


def _unwrapped(text: str, full_lines: frozenset[int]) -> str:
    """Returns the text with a space for each line break that the file itself did not have."""
    lines = text.split("\n")
    ends = accumulate(len(line) + 1 for line in lines)
    pieces, opening = [lines[0]], lines[0]
    for above, below, end in zip(lines, lines[1:], ends, strict=False):
        is_wrapped = end - 1 in full_lines and _carries_on(opening, above.strip(), below.strip())
        pieces += (" " if is_wrapped else "\n", below)
        opening = opening if is_wrapped else below
    return "".join(pieces)


def _carries_on(opening: str, above: str, below: str) -> bool:
    """Returns whether a line goes on from the full line above. `opening` is the first that they follow."""
    if not above or not below or _CLOSES_BLOCK.search(above):
        return False
    if opening.startswith("|"):  # a table's row ends only at a bar
        return not (above.endswith("|") and below.startswith("|")) and ("|" in below or above[-1] != "|")
    if opening.startswith("#"):  # a heading may fill its line by chance
        return below[0].islower()
    return not _OPENS_BLOCK.match(below)
