"""Finds the markup in a scanned printout that OCR has misread, such as quotation marks for bold type."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from swodes.text.structure import Span

_QUOTES = "\"'“”‘’™"
MISREAD_BOLD_LABEL = re.compile(rf"[{_QUOTES}][A-Z][A-Za-z ]{{2,24}}(?::[{_QUOTES}]|[{_QUOTES}]+:)")

_UNEVEN_STARS = re.compile(r'(?<![^\s(])(\*[*“‘]?|[“"])([A-Z][^*\n"”]{0,60}(?<! ))(\*[*”’™]?)(?![\w*])')
_PICTURE_LINK = re.compile(r"[\[|]{0,2}\bFile:[^\[\]\n]{1,200}\]{1,2}")
_RUN = re.compile(rf"[{_QUOTES}]+")
_APOSTROPHE = re.compile(r"(?<=[^\W_])['’](?=[^\W_])|(?<=[sS])['’](?= [^\W_])")
_FIELD_START = re.compile(r"(?:\n[*#:; ]*|[>=]|&nbsp;) *\Z")
_FIELD_END = re.compile(r":| *(?:<|=|&nbsp)")
_LONGEST_BOLD = 120  # characters


class MisreadBold(NamedTuple):
    """What OCR left of the marks, and the words that they make bold."""

    marks: list[Span]
    words: list[Span]


def misread_markdown_bold(text: str, scanned: Sequence[Span]) -> MisreadBold:
    """Returns the bold words with two stars on one side, and one star or a quotation mark on the other."""
    found = [bold for first, last in scanned for bold in _UNEVEN_STARS.finditer(text, first, last)]
    uneven = [bold for bold in found if (bold[1] == "**") != (bold[3] == "**")]
    return MisreadBold(
        [bold.span(side) for bold in uneven for side in (1, 3)], [bold.span(2) for bold in uneven]
    )


def misread_wiki_bold(text: str, scanned: Sequence[Span]) -> MisreadBold:
    """Returns the bold words between quotation marks that stand for a wiki's three apostrophes."""
    marks, bold = list[Span](), list[Span]()
    opened: int | None = None  # where the bold words start
    is_quoting = False  # a true quotation is open
    last = 0
    for start, end in _runs(text, scanned):
        if start - last > _LONGEST_BOLD or re.search("[\n<]", text[last:start]):
            opened, is_quoting = None, False
        last = end
        if text[start - 1 : start].isalpha() and text[end : end + 1].isalpha() and opened is None:
            marks.append((start + 1, end))  # an apostrophe that was read twice
            continue
        if _opens_field(text, start) or (opened is None and MISREAD_BOLD_LABEL.match(text, end - 1)):
            opened = end
        elif _opens_word(text, start, end) and (opened is not None or end - start == 1):
            is_quoting = True
            continue
        elif _opens_word(text, start, end):
            opened = end
        elif is_quoting and (opened is None or not _FIELD_END.match(text, end)):
            is_quoting = False
            continue
        else:
            start += is_quoting  # the first mark ends the quotation, as in '''TIE "Wasp"'''
            bold += [] if opened is None else [(opened, start)]
            opened, is_quoting = None, False
        marks.append((start, end))
    return MisreadBold(marks, bold)


def picture_links(text: str, scanned: Sequence[Span]) -> list[Span]:
    """Returns the span of each of a wiki's links to a picture, even if OCR has lost some of its brackets."""
    return [link.span() for first, last in scanned for link in _PICTURE_LINK.finditer(text, first, last)]


def _runs(text: str, scanned: Sequence[Span]) -> Iterator[Span]:
    """Yields each run of quotation marks in the scanned text, but no apostrophe."""
    for first, last in scanned:
        for run in _RUN.finditer(text, first, last):
            if not _APOSTROPHE.match(text, run.start()):
                yield run.span()


def _opens_field(text: str, start: int) -> bool:
    return _FIELD_START.search(f"\n{text[:start]}" if start < 12 else text[start - 12 : start]) is not None


def _opens_word(text: str, start: int, end: int) -> bool:
    return text[start - 1] in " ([" and not (text[end : end + 1].isspace() or _FIELD_END.match(text, end))
